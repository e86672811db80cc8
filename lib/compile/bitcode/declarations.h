/* How the source declares its CUDA kernels. Code has lost that: a pointer there need not say what
 * it points to, and no integer has a sign. So it is read from the information for debuggers. */
#ifndef OFZ_COMPILE_BITCODE_DECLARATIONS_H
#define OFZ_COMPILE_BITCODE_DECLARATIONS_H

#include "compile/bitcode/bitcode.h"

/* Gives the kernels of `bitcode` their declarations, from the same file compiled with -g. */
void ofz_read_declarations(ofz_bitcode *bitcode, const ofz_bitcode *with_debug_info);

#endif
