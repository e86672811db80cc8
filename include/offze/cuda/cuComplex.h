/* CUDA's complex numbers, for the host and the device. */
#ifndef OFFZE_CUDA_COMPLEX_H
#define OFFZE_CUDA_COMPLEX_H

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* clang-format off */
/* A quotient is scaled by the divisor's size, so that its squares do not overflow. */
#define OFFZE_DETAIL_COMPLEX(C, T, f)                                                              \
    OFFZE_DETAIL_BOTH C make_##C(T x, T y) { return make_##T##2(x, y); }                           \
    OFFZE_DETAIL_BOTH T cuCreal##f(C a) { return a.x; }                                            \
    OFFZE_DETAIL_BOTH T cuCimag##f(C a) { return a.y; }                                            \
    OFFZE_DETAIL_BOTH T cuCabs##f(C a) { return hypot##f(a.x, a.y); }                              \
    OFFZE_DETAIL_BOTH C cuConj##f(C a) { return make_##C(a.x, -a.y); }                             \
    OFFZE_DETAIL_BOTH C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }             \
    OFFZE_DETAIL_BOTH C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }             \
    OFFZE_DETAIL_BOTH C cuCmul##f(C a, C b)                                                        \
    { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }                             \
    OFFZE_DETAIL_BOTH C cuCfma##f(C a, C b, C c)                                                   \
    { return make_##C(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x); }                 \
    OFFZE_DETAIL_BOTH C cuCdiv##f(C a, C b)                                                        \
    {                                                                                              \
        const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                         \
        const C small = make_##C(scale * b.x, scale * b.y);                                        \
        const C product = cuCmul##f(make_##C(scale * a.x, scale * a.y), cuConj##f(small));         \
        const T inverse = 1 / (small.x * small.x + small.y * small.y);                             \
        return make_##C(product.x * inverse, product.y * inverse);                                 \
    }

OFFZE_DETAIL_COMPLEX(cuFloatComplex, float, f)
OFFZE_DETAIL_COMPLEX(cuDoubleComplex, double, )

OFFZE_DETAIL_BOTH cuComplex make_cuComplex(float x, float y) { return make_float2(x, y); }
OFFZE_DETAIL_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a)
{ return make_double2(a.x, a.y); }
OFFZE_DETAIL_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a)
{ return make_float2((float)a.x, (float)a.y); }
/* clang-format on */

#endif
