/* The sizes of the structs that parameters point to. With opaque pointers a module need not have
 * those types, so clang is asked for them, and a stub can still check its arguments. */
#ifndef OFZ_COMPILE_FRONTEND_LAYOUTS_H
#define OFZ_COMPILE_FRONTEND_LAYOUTS_H

#include "compile/frontend/compilation.h"
#include "spirv/writer.h"

/* Adds a string, "kernel_arg_layout.KERNEL.SIZE:ALIGNMENT,,", for each of the compilation's kernels
 * that needs one. */
offze_status ofz_add_layouts(const ofz_compilation *from, const ofz_spirv *module,
                             ofz_spirv_writer *out);

#endif
