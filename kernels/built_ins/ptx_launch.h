/* What the NVIDIA driver and the code of its native images agree on. Both are compiled with this
 * file, so a change to it needs a new version of the images.
 *
 * An entry takes its kernel's parameters and then an ofz_ptx_launch. A `local` pointer is passed as
 * a 32-bit offset into dynamic shared memory. */
#ifndef OFZ_KERNELS_BUILT_INS_PTX_LAUNCH_H
#define OFZ_KERNELS_BUILT_INS_PTX_LAUNCH_H

/* Of the start of dynamic shared memory: that of the widest type, double16. */
enum { OFZ_PTX_LOCAL_ALIGNMENT = 128 };

/* A range is launched as several grids if it has more groups than one may have, or more work-items
 * along an axis than 32 bits can count. */
typedef struct ofz_ptx_launch {
    unsigned long long first_item[3]; /* the global id of this grid's first work-item */
    unsigned first_group[3];          /* the id of this grid's first group */
    unsigned group_count[3];          /* of the whole range */
    unsigned offset[3];
    unsigned dimensions;
    unsigned char *data; /* the module's */
} ofz_ptx_launch;

/* A small kernel spends much of its time on its ids, so it may have entries for the usual launches.
 * Their symbols end with their numbers. */
enum {
    OFZ_PTX_ANY,
    OFZ_PTX_BOX,  /* one grid, with no offset and under 2^31 work-items along each axis */
    OFZ_PTX_LINE, /* the same, in one dimension */
    OFZ_PTX_SHAPES
};

/* What is left for a kernel of CUDA's 4096, with room for the padding that CUDA may add. */
enum { OFZ_PTX_ARGUMENT_BYTES = 4096 - sizeof(ofz_ptx_launch) - OFZ_PTX_LOCAL_ALIGNMENT };

#endif
