/* The FPGA memory attributes of offze/kernel/memory.h. */
#ifndef OFZ_COMPILE_FRONTEND_ATTRIBUTES_H
#define OFZ_COMPILE_FRONTEND_ATTRIBUTES_H

#include <stdio.h>

#include "compile/frontend/syntax.h"
#include "spirv/index.h"
#include "spirv/writer.h"

#define OFZ_FPGA_MEMORY_EXTENSION "SPV_INTEL_fpga_memory_attributes"

/* Prints each error and warning with its file and line. Fails with BUILD. */
offze_status ofz_attributes_check(const ofz_syntax *syntax);

/* Prints the macros with which checked source is compiled again. They give variables annotations
 * that the translator turns into decorations. */
void ofz_attributes_print_macros(FILE *out, const ofz_syntax *syntax);

/* Copies the module, and completes what llvm-spirv made of them: it decorates fields, adds the
 * memory kind that is implied, and drops repeats. */
offze_status ofz_attributes_decorate(const ofz_spirv_index *index, const ofz_syntax *syntax,
                                     ofz_spirv_writer *out);

#endif
