/* The library's own kernels. Each use of one has bindings of its own, so that their handles keep
 * that use's arguments from one call to the next. */
#ifndef OFZ_RUNTIME_PROGRAM_OWN_KERNEL_H
#define OFZ_RUNTIME_PROGRAM_OWN_KERNEL_H

#include "runtime/program/parts.h"

/* A static object, which lasts as long as its program. Its owner sets the first two. */
typedef struct ofz_own_kernel {
    offze_status (*get_program)(offze_program **);
    const char *name;
    atomic_bool is_found;
    offze_kernel kernel; /* a copy of the program's */
} ofz_own_kernel;

/* Loads its program. Call with no lock held. */
offze_status ofz_own_kernel_find(ofz_own_kernel *own);

static inline offze_status ofz_own_kernel_get(ofz_own_kernel *own, offze_kernel **kernel)
{
    *kernel = &own->kernel;
    return own->is_found ? OFFZE_OK : ofz_own_kernel_find(own);
}

#endif
