/* What reduce.cl and the host code that launches it agree on. */
#ifndef OFZ_KERNELS_REDUCE_SHAPE_H
#define OFZ_KERNELS_REDUCE_SHAPE_H

enum { OFZ_REDUCE_MAX_GROUP_SIZE = 256, OFZ_REDUCE_VECTOR_BYTES = 16, OFZ_REDUCE_UNROLL = 4 };

/* Only OFZ_REDUCE_LEAST may have a `flip` that changes anything. */
enum { OFZ_REDUCE_SUM, OFZ_REDUCE_PRODUCTS, OFZ_REDUCE_LEAST };

#endif
