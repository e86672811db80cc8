/* What guard.cl and the host code that launches it agree on. */
#ifndef OFZ_KERNELS_GUARD_SHAPE_H
#define OFZ_KERNELS_GUARD_SHAPE_H

#include <offze/kernel/failure.h>

enum { OFZ_GUARD_BYTES = 4096, OFZ_GUARD_ITEMS = 64, OFZ_GUARD_PAINT = 0xa5 };

typedef struct ofz_stray {
    unsigned long subject; /* the address of a text on the host, or 0 if all is well */
    long offset;           /* in bytes, from the argument */
} ofz_stray;

/* Pinned memory of a queue's, in which kernels leave what a host task then reports. */
typedef struct ofz_reports {
    ofz_stray stray;
    offze_detail_failure failure;
} ofz_reports;

#endif
