/* What guard.cl and the host code that launches it agree on. */
#ifndef OFZ_KERNELS_GUARD_SHAPE_H
#define OFZ_KERNELS_GUARD_SHAPE_H

enum { OFZ_GUARD_BYTES = 4096, OFZ_GUARD_ITEMS = 64, OFZ_GUARD_PAINT = 0xa5 };

typedef struct ofz_stray {
    unsigned long is_found;
    long offset; /* in bytes, from the argument */
} ofz_stray;

#endif
