/* The lists that clang keeps for itself in a module of CUDA. */
#ifndef OFZ_COMPILE_BITCODE_ANNOTATIONS_H
#define OFZ_COMPILE_BITCODE_ANNOTATIONS_H

#include "compile/bitcode/bitcode.h"

/* Gives each symbol what its annotations say, and hides the lists from llvm-spirv, which cannot
 * translate the addresses of functions in them. */
void ofz_take_annotations(ofz_bitcode *self);

/* Whether any function has an `asm` statement. */
bool ofz_has_assembly(const ofz_bitcode *bitcode);

#endif
