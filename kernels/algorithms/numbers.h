/* The operations on T, which each variant defines as one of the six types of number. */
#ifndef OFZ_KERNELS_ALGORITHMS_NUMBERS_H
#define OFZ_KERNELS_ALGORITHMS_NUMBERS_H

#include "chunks.h"

/* A type in which sums wrap, its least and greatest values, and its min and max. */
#define ABOUT_int uint, INT_MIN, INT_MAX, min, max
#define ABOUT_uint uint, 0, UINT_MAX, min, max
#define ABOUT_long ulong, LONG_MIN, LONG_MAX, min, max
#define ABOUT_ulong ulong, 0, ULONG_MAX, min, max
#define ABOUT_float float, -INFINITY, INFINITY, fmin, fmax
#define ABOUT_double double, -INFINITY, INFINITY, fmin, fmax

#define DEFINE_OPERATIONS(Wrapping, least, greatest, lesser, greater)                              \
    typedef Wrapping wrapping;                                                                     \
    static inline T identity_of(uint operation)                                                    \
    {                                                                                              \
        return operation == OFZ_MIN ? (T)greatest : operation == OFZ_MAX ? (T)least : 0;           \
    }                                                                                              \
    static inline T combine(uint operation, T a, T b)                                              \
    {                                                                                              \
        return operation == OFZ_MIN   ? lesser(a, b)                                               \
               : operation == OFZ_MAX ? greater(a, b)                                              \
                                      : (T)((wrapping)a + (wrapping)b);                            \
    }
#define CALL(macro, ...) macro(__VA_ARGS__)
CALL(DEFINE_OPERATIONS, JOIN(ABOUT_, T))

/* Over the sub-group. No value may be NaN in a min or max. */
#define REDUCE(operation, value)                                                                   \
    ((operation) == OFZ_MIN   ? sub_group_reduce_min(value)                                        \
     : (operation) == OFZ_MAX ? sub_group_reduce_max(value)                                        \
                              : (T)sub_group_reduce_add((wrapping)(value)))

#endif
