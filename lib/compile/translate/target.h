/* What differs between the devices that a module is translated for. */
#ifndef OFZ_COMPILE_TARGET_H
#define OFZ_COMPILE_TARGET_H

#include "spirv/definition.h"

struct ofz_translator;

/* A kernel whose functions have been written, and that now needs its entry. */
typedef struct ofz_entry {
    const ofz_definition *function;
    const ofz_spirv_kernel *kernel;
    size_t number;                  /* its place in the image */
    const ofz_definitions *reached; /* all that it uses */
} ofz_entry;

typedef struct ofz_target {
    /* Texts of kernels/built_ins. */
    const char *const *built_ins; /* the list ends with NULL */
    const char *reals, *before_entries;

    void (*define_entry)(struct ofz_translator *translator, const ofz_entry *entry);

    bool has_vector_operators; /* C's own operators take whole vectors */
    bool has_half_arithmetic;  /* see half_arithmetic.c */
    bool has_cuda_atomics;     /* those that wrap, and sums of halves */
    bool has_debugger;         /* with -g and -O0, variables have their names */
    bool has_constant_bank;    /* for the tables that the host sets */
    bool tracks_masks;         /* see masks.c */
    bool keeps_constants_open; /* or else a specialization constant is its default */
} ofz_target;

#endif
