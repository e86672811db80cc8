/* The memory attributes of a file and the structs that they are in, read from clang's dump of its
 * syntax tree. */
#ifndef OFZ_COMPILE_SOURCE_SYNTAX_H
#define OFZ_COMPILE_SOURCE_SYNTAX_H

#include "compile/source/outline.h"

typedef enum ofz_subject { OFZ_ON_VARIABLE, OFZ_ON_FIELD, OFZ_ON_OTHER } ofz_subject;

/* One of the macros of offze/kernel/memory.h, on one declaration. In a template it counts once for
 * each instance. */
typedef struct ofz_attribute {
    const char *name;  /* without OFFZE_ */
    const char *kind;  /* the argument of OFFZE_MEMORY */
    long long value;   /* the argument of OFFZE_NUMBANKS or OFFZE_BANKWIDTH */
    bool has_value;    /* a template itself has none, if the value depends on its parameters */
    unsigned long use; /* the number of the macro's expansion */
    ofz_place place;
    ofz_subject subject;
    const char *subject_name; /* the same pointer for all attributes of one declaration */
    size_t record, field;     /* for a field: the indices of its struct and of itself */
} ofz_attribute;

typedef struct ofz_record {
    const char *name; /* without its scopes */
    size_t field_count;
    bool is_instance; /* of a template */
} ofz_record;

typedef struct ofz_syntax {
    OFZ_VECTOR(ofz_attribute) attributes;
    OFZ_VECTOR(ofz_record) records;
} ofz_syntax;

/* The result points into `dump`, which is changed. */
ofz_syntax ofz_read_syntax(ofz_arena *arena, char *dump, const ofz_outline *outline);

#endif
