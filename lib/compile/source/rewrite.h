/* Writing a preprocessed file again, with what clang needs to hear of its kernels' parameters.
 * Every line keeps its number. The text is compiled after offze/kernel/rewritten.h. */
#ifndef OFZ_COMPILE_SOURCE_REWRITE_H
#define OFZ_COMPILE_SOURCE_REWRITE_H

#include <stdio.h>

#include "compile/source/outline.h"

/* The name of a carrier is this and that of its parameter. */
#define OFZ_CARRIER_PREFIX "offze_detail_carrier_"

enum {
    /* clang refuses a kernel's struct parameter that holds pointers: before version 17 always, and
     * since then in OpenCL C 1.2. So the kernel takes a carrier, which is a pointer to the struct,
     * and starts by copying from that. A pass makes the copy a parameter again. */
    OFZ_WITH_CARRIERS = 1 << 0,
    /* SPIR-V's integers have no sign, and a module need not have the type that a pointer points to.
     * So a kernel that takes a type of the user's starts with a call for each of its parameters, by
     * which clang tells a pass what that type is. */
    OFZ_WITH_DESCRIPTIONS = 1 << 1,
    /* Those calls say that the type is unknown. This compiles even if it is incomplete. */
    OFZ_WITH_EMPTY_DESCRIPTIONS = 1 << 2
};

/* Those of the first two that would change the file. */
unsigned ofz_possible_rewrites(const ofz_outline *outline);

void ofz_rewrite(FILE *out, const ofz_outline *outline, unsigned rewrites);

#endif
