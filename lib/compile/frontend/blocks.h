/* LLVM keeps a function's blocks in any order, but in SPIR-V each must follow those that dominate
 * it. */
#ifndef OFZ_COMPILE_FRONTEND_BLOCKS_H
#define OFZ_COMPILE_FRONTEND_BLOCKS_H

#include "compile/frontend/edit.h"

/* It may leave blanks to remove. */
offze_status ofz_blocks_sort(ofz_words *module);

#endif
