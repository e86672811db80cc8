/* The FPGA memory attributes of a module's variables and struct fields. */
#ifndef OFZ_SPIRV_HINTS_H
#define OFZ_SPIRV_HINTS_H

#include "spirv/spirv.h"

/* One attribute. Its strings point into the module, and each name is NULL if there is none. */
typedef struct ofz_memory_hint {
    uint32_t id;   /* of the variable or struct */
    int64_t field; /* the index of a struct's field, or -1 */
    const char *name, *field_name;
    const char *function; /* that a private variable is in */
    const char *space;    /* "private", "local", "constant", "global" or "field" */
    const char *attribute;
    const char *text; /* the attribute's value, if that is a string */
    int64_t number;   /* its value if that is a number, or -1 */
} ofz_memory_hint;

typedef OFZ_VECTOR(ofz_memory_hint) ofz_memory_hints;

/* Those of one variable or field come together. On failure there is nothing to free. */
offze_status ofz_spirv_read_hints(const ofz_spirv *module, ofz_memory_hints *hints);

/* Orders hints by their variable or field. */
int ofz_memory_hint_compare_targets(const void *a, const void *b);

#endif
