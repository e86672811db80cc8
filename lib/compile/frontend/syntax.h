/* The memory attributes of a file and the structs that they are in, read from clang's dump of its
 * syntax tree. */
#ifndef OFZ_COMPILE_FRONTEND_SYNTAX_H
#define OFZ_COMPILE_FRONTEND_SYNTAX_H

#include "base/vector.h"

/* How the annotation starts that each attribute leaves in the preprocessed source. */
#define OFZ_ATTRIBUTE_MARK "\"offze-memory|"

typedef enum ofz_subject { OFZ_ON_VARIABLE, OFZ_ON_FIELD, OFZ_ON_OTHER } ofz_subject;

/* One of the macros of offze/kernel/memory.h, on one declaration. */
typedef struct ofz_attribute {
    const char *name; /* without OFFZE_ */
    const char *kind; /* the argument of OFFZE_MEMORY */
    long long value;  /* the argument of OFFZE_NUMBANKS or OFFZE_BANKWIDTH */
    const char *use;  /* the number of the macro's expansion */
    const char *file, *line;
    ofz_subject subject;
    const char *subject_name; /* the same pointer for all attributes of one declaration */
    size_t record, field;     /* for a field: the indices of its struct and of itself */
} ofz_attribute;

typedef struct ofz_record {
    const char *name; /* as clang names the type in LLVM IR, less "struct." */
    size_t field_count;
} ofz_record;

typedef struct ofz_syntax {
    char *dump; /* which the strings point into */
    OFZ_VECTOR(ofz_attribute) attributes;
    OFZ_VECTOR(ofz_record) records;
} ofz_syntax;

/* Takes over `dump`. Free the result whether or not this succeeds. */
offze_status ofz_syntax_read(char *dump, ofz_syntax *syntax);
void ofz_syntax_free(ofz_syntax *syntax);

#endif
