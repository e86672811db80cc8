/* What copy.cl and the host code that launches it agree on. */
#ifndef OFZ_KERNELS_COPY_SHAPE_H
#define OFZ_KERNELS_COPY_SHAPE_H

enum { OFZ_COPY_MAX_UNIT = 16 };

/* A unit is the power of two bytes that a work-item moves at once. */
typedef struct ofz_copy_plan {
    unsigned long unit_bytes;
    unsigned long extent[3];                  /* units in a row, rows in a plane, and planes */
    unsigned long items[3];                   /* the work-items that share each of those */
    unsigned long to_pitch[2], from_pitch[2]; /* of rows and of planes, in units */
} ofz_copy_plan;

#endif
