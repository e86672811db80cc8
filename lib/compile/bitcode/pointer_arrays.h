/* llvm-spirv 19 makes two types of one array of pointers. Where it is built with its assertions, as
 * Debian's is, it then stops at an initializer that is all nulls or that two variables share. */
#ifndef OFZ_COMPILE_BITCODE_POINTER_ARRAYS_H
#define OFZ_COMPILE_BITCODE_POINTER_ARRAYS_H

#include "compile/bitcode/bitcode.h"

/* Makes each such array in a variable a struct of as many members, which has the same bytes. Code
 * is not touched, since an opaque pointer does not tell what it points to. Gives false if there is
 * none. */
bool ofz_unroll_pointer_arrays(ofz_bitcode *self);

#endif
