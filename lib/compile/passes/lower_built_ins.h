#ifndef OFZ_COMPILE_PASSES_LOWER_BUILT_INS_H
#define OFZ_COMPILE_PASSES_LOWER_BUILT_INS_H

#include <stdbool.h>

/* Whether this symbol is one of the built-in functions that llvm-spirv must leave to the pass. */
bool ofz_lowers_built_in(const char *symbol);

#endif
