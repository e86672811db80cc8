/* Turning a kernel's IR, and that of the functions that it calls, into the machine's code. */
#ifndef EXECUTE_DECODE_KERNEL_H
#define EXECUTE_DECODE_KERNEL_H

#include "ir/module.h"

/* Takes the kernel from the compiler's latest attempt at it. The code lasts as long as the module.
 */
const kernel *decode_kernel(module *module, const char *name);

#endif
