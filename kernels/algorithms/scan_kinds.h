/* What a scan's variant combines, and how. KIND is a type of number, and then _sum or _min. Signed
 * integers and maxima need no variants: flipping some of their bits gives them the order of these.
 */
#ifndef OFZ_KERNELS_ALGORITHMS_SCAN_KINDS_H
#define OFZ_KERNELS_ALGORITHMS_SCAN_KINDS_H

#include "chunks.h"

#define REAL 1
#define LONG 2
#define LEAST 4

#define KIND_uint_sum 0
#define KIND_ulong_sum LONG
#define KIND_float_sum REAL
#define KIND_double_sum (REAL | LONG)
#define KIND_uint_min LEAST
#define KIND_ulong_min (LONG | LEAST)
#define KIND_float_min (REAL | LEAST)
#define KIND_double_min (REAL | LONG | LEAST)

#define IS(traits) ((JOIN(KIND_, KIND) & (traits)) == (traits))

#if IS(LONG)
#define BITS ulong
#define T_IF_REAL double
#else
#define BITS uint
#define T_IF_REAL float
#endif

#if IS(REAL)
#define T T_IF_REAL
#else
#define T BITS
#endif

#if IS(LEAST | REAL)
#define IDENTITY ((T)INFINITY)
#define combine fmin
#elif IS(LEAST)
#define IDENTITY ((T)-1)
#define combine min
#else
#define IDENTITY ((T)0)
#define combine(a, b) ((a) + (b))
#endif

#if IS(LEAST)
#define ACROSS(function) function##_min
#define FLIP(value, flip) __builtin_astype(__builtin_astype(value, BITS) ^ (BITS)(flip), T)
#else
#define ACROSS(function) function##_add
#define FLIP(value, flip) (value)
#endif

#endif
