/* No kernel can call through a pointer, but the device's half of a CUDA file has such pointers all
 * the same: in structs that it shares with the host, in copies of the host's constants, and in
 * tables of virtual functions. llvm-spirv refuses even their types. */
#ifndef OFZ_COMPILE_BITCODE_FUNCTION_POINTERS_H
#define OFZ_COMPILE_BITCODE_FUNCTION_POINTERS_H

#include "compile/bitcode/bitcode.h"

/* Makes them pointers to data, and leaves undefined each variable that leads to a function. Code
 * that calls through one, or uses such a variable, is still refused. */
void ofz_hide_function_pointers(ofz_bitcode *self);

#endif
