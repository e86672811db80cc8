/* The system's C compiler. */
#ifndef OFZ_COMPILE_CPU_COMPILER_H
#define OFZ_COMPILE_CPU_COMPILER_H

#include "compile/cache.h"

/* Makes a shared object of the recipe's text. Fails with NOT_FOUND if there is no compiler, and
 * with BUILD and its output if it fails. */
offze_status ofz_compile_c(const ofz_recipe *recipe, void **bytes, size_t *size);

#endif
