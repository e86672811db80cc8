/* The functions and variables of a user's files, as bitcode knows them and SPIR-V does not. */
#ifndef OFZ_COMPILE_BITCODE_SYMBOL_H
#define OFZ_COMPILE_BITCODE_SYMBOL_H

#include <stdbool.h>

#include "base/vector.h"

/* llvm-spirv sees a symbol under this and its place among all symbols. */
#define OFZ_SYMBOL_PREFIX "offze."

/* Of those that have one name, the last of these kinds wins. */
typedef enum ofz_linkage {
    OFZ_LOCAL,     /* no other file sees it */
    OFZ_UNDEFINED, /* the file only declares it */
    OFZ_INLINE,    /* every file that uses it may define it, as with a template */
    OFZ_WEAK,
    OFZ_STRONG
} ofz_linkage;

typedef enum ofz_symbol_role {
    OFZ_OF_SOURCE,
    OFZ_STAND_IN,   /* a variable that is used in the place of `subject`, to get past a cast */
    OFZ_FIRST_VALUE /* a variable that has the initializer of `subject`, to break a circle */
} ofz_symbol_role;

/* A parameter of a CUDA kernel, in the words of the lists that spirv/signature.c reads. */
typedef struct ofz_declared_parameter {
    const char *type, *layout; /* of itself, or of what it points to */
    bool is_pointer, is_const;
} ofz_declared_parameter;

typedef struct ofz_declaration {
    const char *identifier; /* made of the kernel's scopes, name and template arguments */
    OFZ_VECTOR(ofz_declared_parameter) parameters;
} ofz_declaration;

typedef struct ofz_symbol {
    const char *name;
    ofz_linkage linkage;
    ofz_symbol_role role;
    size_t subject;
    size_t file;
    struct ofz_inst *inst; /* once the passes have found it; NULL if llvm-spirv left it out */

    /* What the annotations of CUDA's headers say. */
    bool is_exact;    /* a function whose divisions no option relaxes */
    bool is_constant; /* a variable that is `__constant__` */

    /* Of a CUDA kernel. */
    ofz_declaration *declaration; /* NULL unless it is to get a stub */
    uint32_t launch_bounds[2];    /* the most threads of a block, and the fewest blocks; or zeros */
} ofz_symbol;

typedef OFZ_VECTOR(ofz_symbol) ofz_symbols;

#endif
