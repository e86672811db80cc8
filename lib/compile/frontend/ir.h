/* Preparing clang's IR for llvm-spirv, which has faults that no option avoids.
 *
 * It is done on the text, which clang prints with one item to a line. LLVM's own API would tie the
 * `offze` program to one version of LLVM, and it has to work with the one that the user has. */
#ifndef OFZ_COMPILE_FRONTEND_IR_H
#define OFZ_COMPILE_FRONTEND_IR_H

#include <stdio.h>

#include "base/vector.h"
#include "spirv/options.h"

typedef struct ofz_ir_facts {
    /* For each kernel, "kernel_arg_base_type.KERNEL.TYPE,TYPE*,". SPIR-V's integers have no sign,
     * and in the list that llvm-spirv keeps, a typedef can hide it. */
    OFZ_VECTOR(char *) base_types;
    bool needs_spirv_1_3; /* for the newer functions of sub-groups */
    ofz_options options;  /* that the code calls for */
} ofz_ir_facts;

/* Puts `suffix` after each name that the IR defines, and adds to the facts. Free those whether or
 * not this succeeds. */
offze_status ofz_ir_prepare(FILE *out, const char *ir, const char *suffix, ofz_ir_facts *facts);
void ofz_ir_facts_free(ofz_ir_facts *facts);

#endif
