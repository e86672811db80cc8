#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "check.h"

/* What a format of `digits` binary digits and these exponents makes of a number. */
static double rounded(long double x, int digits, int least, int most,
                      long double whole(long double) = rintl)
{
    const int unit = max(x == 0 ? least : ilogbl(x), least) - (digits - 1);
    const double result = (double)ldexpl(whole(ldexpl(x, -unit)), unit);
    return fabs(result) < ldexp(2.0, most) ? result : copysign(INFINITY, result);
}

#define HALF(...) rounded(__VA_ARGS__, 11, -14, 15)
#define BFLOAT(...) rounded(__VA_ARGS__, 8, -126, 127)
#define E4M3(x) fmin(fmax(rounded(x, 4, -6, 8), -448), 448)
#define E5M2(x) fmin(fmax(rounded(x, 3, -14, 15), -57344), 57344)

/* Of the halves a, b and c, whose values are x, y and z, and of the double d. */
#define CALLS(X)                                                                                   \
    X(a + b, HALF(x + y))                                                                          \
    X(__hsub(a, b), HALF(x - y))                                                                   \
    X(a *b, HALF(x *y))                                                                            \
    X(__hfma(a, b, c), HALF(x *y + z))                                                             \
    X(__hmax(-a, __habs(b)), fmaxl(-x, fabsl(y)))                                                  \
    X(a < b ? hfloor(a) : hceil(b), x < y ? floorl(x) : ceill(y))                                  \
    X(__double2half(d), HALF(d))                                                                   \
    X(__float2half_rd((float)d), rounded((float)d, 11, -14, 15, floorl))                           \
    X(__float2half_rz((float)d), rounded((float)d, 11, -14, 15, truncl))                           \
    X(__half2int_ru(a), ceill(x))                                                                  \
    X(__int2half_rn((int)(d * 3)), HALF((int)(d * 3)))                                             \
    X(__high2float(__hmul2(__halves2half2(a, b), __float2half2_rn(3))), HALF(3 * y))               \
    X(__half22float2(make_half2(a, b) + __half2half2(c)).x, HALF(x + z))                           \
    X(__hsub2(make_half2(a, b), make_half2(c, a)).y, HALF(y - x))                                  \
    X(__hfma2(make_half2(a, b), make_half2(b, c), make_half2(c, a)).x, HALF(x *y + z))             \
    X(__hfma2(make_half2(a, b), make_half2(b, c), make_half2(c, a)).y, HALF(y *z + x))             \
    X(__hmul_rn(a, b) + c, HALF(HALF(x * y) + z))                                                  \
    X(__float2bfloat16((float)d), BFLOAT((float)d))                                                \
    X(__double2bfloat16(d), BFLOAT(d))                                                             \
    X(__nv_fp8_e4m3(d), E4M3(d))                                                                   \
    X(__nv_fp8_e5m2((float)d * 128), E5M2((float)d * 128))                                         \
    X((int)__nv_fp8_e4m3((int)d), E4M3((int)d))                                                    \
    X(((half2)__nv_fp8x2_e5m2(make_half2(a, b))).y, E5M2(y))                                       \
    X(((float4)__nv_fp8x4_e4m3(make_half2(a, b), make_half2(c, a))).z, E4M3(z))                    \
    X(half(__nv_cvt_fp8_to_halfraw(__nv_cvt_double_to_fp8(d * 128, __NV_NOSAT, __NV_E5M2),         \
                                   __NV_E5M2)),                                                    \
      rounded(d * 128, 3, -14, 15))

#define COUNT_ONE(...) +1
enum { count = 0 CALLS(COUNT_ONE), samples = 512 };

struct operands {
    half a, b, c;
    double d;
};

/* CUDA has some of these only for the device. */
static __host__ __device__ bool call_each(const operands &all, float *out)
{
#if defined __OFFZE__ || defined __CUDA_ARCH__
    const auto [a, b, c, d] = all;
#define CALL(call, ...) *out++ = (float)(call);
    CALLS(CALL)
    return true;
#else
    return false;
#endif
}

__global__ void call_on_device(const operands *all, float *out)
{
    call_each(all[threadIdx.x], out + threadIdx.x * count);
}

static double random_number()
{
    return ldexp((double)(int)random_bits(), -21 - (int)(random_bits() % 30));
}

static void host_and_device_round_once(void **)
{
    array<operands> all(samples);
    array<float> on_device(samples * count);
    for (int i = 0; i < samples; i++)
        all[i] = {__double2half(random_number()), __double2half(random_number()),
                  __double2half(random_number()), random_number()};
    all[0].d = 1 + 0x1p-11 + 0x1p-40; /* as a float, it would be a tie */
    call_on_device<<<1, samples>>>(all, on_device);
    finish();
    for (int i = 0; i < samples; i++) {
        const long double x = (float)all[i].a, y = (float)all[i].b, z = (float)all[i].c;
        const double d = all[i].d;
        float on_host[count];
        int place = 0;
        if (!call_each(all[i], on_host))
            memcpy(on_host, on_device + i * count, sizeof on_host);
#define COMPARE(call, ...)                                                                         \
    for (const float result : {on_host[place], on_device[i * count + place]})                      \
        if (result != (__VA_ARGS__))                                                               \
            fail_msg("%s is %a for %La, %La, %La and %a", #call, result, x, y, z, d);              \
    place++;
        CALLS(COMPARE)
    }
}

__global__ void gather(half *totals, half2 *pair)
{
    const half own = __shfl_xor_sync(~0u, __int2half_rn((int)threadIdx.x), 1);
    atomicAdd(totals + threadIdx.x % 2, own);
    atomicAdd(pair, make_half2(own, __float2half(1)));
}

static void halves_are_shuffled_and_added_atomically(void **)
{
    array<half> totals(2);
    array<half2> pair(1);
    gather<<<1, 32>>>(totals, pair);
    finish();
    assert_true((float)totals[0] == 16 * 16 && (float)totals[1] == 16 * 15);
    assert_true(__low2float(pair[0]) == 16 * 31 && __high2float(pair[0]) == 32);
}

RUN_TESTS(TEST(host_and_device_round_once), TEST(halves_are_shuffled_and_added_atomically))
