/* What lowered PTX expects of the driver that launches it.
 *
 * An entry takes its kernel's parameters and then an ofz_ptx_launch. A `local` pointer is passed as
 * a 32-bit offset into dynamic shared memory. */
#ifndef OFZ_IMAGE_PTX_H
#define OFZ_IMAGE_PTX_H

#include <stdint.h>

/* Of the start of dynamic shared memory: that of the widest type, double16. */
enum { OFZ_PTX_LOCAL_ALIGNMENT = 128 };

/* A range with more groups than a CUDA grid may have is launched as several grids. */
typedef struct ofz_ptx_launch {
    uint64_t first_item[3];  /* the global id of this grid's first work-item */
    uint32_t first_group[3]; /* the id of this grid's first group */
    uint32_t group_count[3]; /* of the whole range */
    uint32_t offset[3];
    uint32_t dimensions;
    uint64_t data; /* the address of the module's; code of release 1.0 ends before it */
} ofz_ptx_launch;

/* The name of a kernel's entry, the caller's to free(): its own, with $XX for each byte that PTX
 * does not allow. NULL if memory ran out. */
char *ofz_ptx_entry_name(const char *kernel);

/* Each use of a specialization constant is a literal of fixed width, then its id and its size. */
#define OFZ_PTX_CONSTANT_VALUE "0x%016llX"
#define OFZ_PTX_CONSTANT_ID "/*%u:"
#define OFZ_PTX_CONSTANT OFZ_PTX_CONSTANT_VALUE OFZ_PTX_CONSTANT_ID "%u*/"

/* Gives a specialization constant another value, in place. */
void ofz_ptx_specialize(char *ptx, uint32_t id, const void *value);

/* The same code for compute capability 9.0, the caller's to free(), whose kernels may be started
 * before the previous one has ended: each waits for that itself. NULL if memory ran out, or if the
 * code has global variables, of which two modules would have two sets. */
char *ofz_ptx_for_early_start(const char *ptx);

#endif
