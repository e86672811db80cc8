/* How a C stub spells and checks the type of a kernel's parameter. */
#ifndef OFZ_TOOL_HOST_TYPE_H
#define OFZ_TOOL_HOST_TYPE_H

#include "spirv/spirv.h"

typedef enum ofz_passing {
    OFZ_PASS_POINTER,   /* a buffer or a pointer, which a macro checks */
    OFZ_PASS_CHECKED,   /* a struct or vector, which a macro checks */
    OFZ_PASS_PROTOTYPE, /* a scalar or vector, which converts as in any call */
    OFZ_PASS_ARG        /* an offze_arg, as for local memory */
} ofz_passing;

typedef struct ofz_host_type {
    ofz_passing passing;
    bool may_be_literal; /* a struct or vector by value, whose argument may hold bare commas */
    bool writes;         /* the pointer is not to const */
    const char *like;    /* what follows OFFZE_DETAIL_LIKE_ in offze/stub.h */
    char name[32];       /* of the value or the elements; for a struct, an array as large */
    char wanted[48];     /* the same, for people */
} ofz_host_type;

ofz_host_type ofz_host_type_of(const ofz_spirv_parameter *parameter);

#endif
