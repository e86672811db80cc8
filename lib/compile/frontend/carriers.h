/* clang refuses a kernel's struct parameter that holds pointers: before version 17 always, and
 * since then in OpenCL C 1.2. Such a parameter is replaced by a carrier, which is a struct of as
 * many bytes, and the kernel starts by copying that into a variable of the parameter's own name. */
#ifndef OFZ_COMPILE_FRONTEND_CARRIERS_H
#define OFZ_COMPILE_FRONTEND_CARRIERS_H

#include <stdio.h>

#include "base/error.h"

#define OFZ_REFUSED_POINTERS "kernel parameters may not contain pointers"

/* This, a number and a letter come before the name of a carrier and of its type. Users must not see
 * them. */
#define OFZ_CARRIER_PREFIX "offze_detail_carrier_"

/* Copies preprocessed `text`, with a carrier for each parameter that clang refused in `log`, whose
 * lines start with `path` and the place in that text. Every line keeps its number. The definitions
 * of macros in `text` are overwritten. */
offze_status ofz_write_with_carriers(FILE *out, char *text, const char *path, const char *log);

#endif
