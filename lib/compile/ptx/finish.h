#ifndef OFZ_COMPILE_PTX_FINISH_H
#define OFZ_COMPILE_PTX_FINISH_H

#include <stdio.h>

#include "image/native.h"

/* Copies llc's output as image/ptx.h wants it: each entry under its kernel's name and with its
 * required size, and no comments or indentation. It changes `assembly`. Fails with BUILD if the
 * code calls a function that it lacks. */
offze_status ofz_ptx_finish(FILE *out, char *assembly, const ofz_native_contents *contents);

#endif
