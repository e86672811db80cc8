/* The built-ins under test, shared by the kernels and the host.
 *
 * CASE(on the device, on the host in long double, ulps in float, ulps in double, least x, most x).
 * y and z are in [0.5, 4). The ulps are those of the OpenCL C specification's full profile, with
 * half an ulp for "correctly rounded". */
#ifndef OFZ_TEST_RUNTIME_KERNELS_MATH_CASES_H
#define OFZ_TEST_RUNTIME_KERNELS_MATH_CASES_H

/* clang-format off */
#define MATH_CASES(CASE)                                                                           \
    CASE(x + y, x + y, 0.5, 0.5, -9, 9)                                                            \
    CASE(x * y, x * y, 0.5, 0.5, -9, 9)                                                            \
    CASE(x / y, x / y, 2.5, 0.5, -9, 9)                                                            \
    CASE(acos(x), acosl(x), 4, 4, -1, 1)                                                           \
    CASE(acosh(x), acoshl(x), 4, 4, 1, 99)                                                         \
    CASE(acospi(x), acosl(x) / M_PIl, 5, 5, -1, 1)                                                 \
    CASE(asin(x), asinl(x), 4, 4, -1, 1)                                                           \
    CASE(asinh(x), asinhl(x), 4, 4, -99, 99)                                                       \
    CASE(asinpi(x), asinl(x) / M_PIl, 5, 5, -1, 1)                                                 \
    CASE(atan(x), atanl(x), 5, 5, -99, 99)                                                         \
    CASE(atan2(y, x), atan2l(y, x), 6, 6, -9, 9)                                                   \
    CASE(atan2pi(y, x), atan2l(y, x) / M_PIl, 6, 6, -9, 9)                                         \
    CASE(atanh(x), atanhl(x), 5, 5, -0.99, 0.99)                                                   \
    CASE(atanpi(x), atanl(x) / M_PIl, 5, 5, -99, 99)                                               \
    CASE(cbrt(x), cbrtl(x), 2, 2, -999, 999)                                                       \
    CASE(ceil(x), ceill(x), 0, 0, -9, 9)                                                           \
    CASE(clamp(x, -y, z), fminl(fmaxl(x, -y), z), 0, 0, -9, 9)                                     \
    CASE(copysign(y, x), copysignl(y, x), 0, 0, -9, 9)                                             \
    CASE(cos(x), cosl(x), 4, 4, -9, 9)                                                             \
    CASE(cosh(x), coshl(x), 4, 4, -20, 20)                                                         \
    CASE(cospi(x), sinpi_of(0.5L - fabsl(remainderl(x, 2))), 4, 4, -9, 9)                          \
    CASE(erf(x), erfl(x), 16, 16, -4, 4)                                                           \
    CASE(erfc(x), erfcl(x), 16, 16, -4, 8)                                                         \
    CASE(exp(x), expl(x), 3, 3, -60, 60)                                                           \
    CASE(exp10(x), exp10l(x), 3, 3, -30, 30)                                                       \
    CASE(exp2(x), exp2l(x), 3, 3, -99, 99)                                                         \
    CASE(expm1(x), expm1l(x), 3, 3, -2, 2)                                                         \
    CASE(fabs(x), fabsl(x), 0, 0, -9, 9)                                                           \
    CASE(fdim(x, y), fdiml(x, y), 0.5, 0.5, -9, 9)                                                 \
    CASE(floor(x), floorl(x), 0, 0, -9, 9)                                                         \
    CASE(fma(x, y, -z), fmal(x, y, -z), 0.5, 0.5, 0, 2)                                            \
    CASE(fmax(x, y), fmaxl(x, y), 0, 0, -9, 9)                                                     \
    CASE(fmin(x, y), fminl(x, y), 0, 0, -9, 9)                                                     \
    CASE(fmod(x, y), fmodl(x, y), 0, 0, -999, 999)                                                 \
    CASE(fmod(y, x), fmodl(y, x), 0, 0, -9, 9)                                                     \
    CASE(fract(x, &part), isinf(x) ? 0 : x - floorl(x), 1, 1, -99, 99)                             \
    CASE((fract(x, &part), part), floorl(x), 0, 0, -99, 99)                                        \
    CASE(frexp(x, &whole), frexpl(x, &(int){0}), 0, 0, -999, 999)                                  \
    CASE(hypot(x, y), hypotl(x, y), 4, 4, -9, 9)                                                   \
    CASE(isfinite(x) && x != 0 ? ilogb(x) : 0, isfinite(x) && x ? ilogbl(x) : 0, 0, 0, 0.001, 99)  \
    CASE(isnan(sqrt(x)), !(x >= 0), 0, 0, -9, 9)                                                   \
    CASE(ldexp(x, (int)y), ldexpl(x, (int)y), 0.5, 0.5, -9, 9)                                     \
    CASE(log(x), logl(x), 3, 3, 0.001, 9)                                                          \
    CASE(log10(x), log10l(x), 3, 3, 0.001, 9)                                                      \
    CASE(log1p(x), log1pl(x), 2, 2, -0.9, 2)                                                       \
    CASE(log2(x), log2l(x), 3, 3, 0.001, 9)                                                        \
    CASE(logb(x), logbl(x), 0, 0, 0.001, 99)                                                       \
    CASE(maxmag(x, y), fabsl(x) > y ? x : y, 0, 0, -9, 9)                                          \
    CASE(modf(x, &part), modfl(x, &(long double){0}), 0, 0, -99, 99)                               \
    CASE(pow(x, y), powl(x, y), 16, 16, 0.001, 99)                                                 \
    CASE(pow(y, x), powl(y, x), 16, 16, -40, 40)                                                   \
    CASE(pown(x, (int)y), powl(x, (int)y), 16, 16, -9, 9)                                          \
    CASE(powr(x, y), x < 0 ? NAN : powl(x, y), 16, 16, 0.001, 99)                                  \
    CASE(remainder(x, y), remainderl(x, y), 0, 0, -999, 999)                                       \
    CASE(remquo(x, y, &whole), remainderl(x, y), 0, 0, -99, 99)                                    \
    CASE(rint(x), rintl(x), 0, 0, -9, 9)                                                           \
    CASE(rootn(x, 5), copysignl(fifth_root(fabsl(x)), x), 16, 16, -99, 99)                         \
    CASE(round(x), roundl(x), 0, 0, -9, 9)                                                         \
    CASE(rsqrt(x), 1 / sqrtl(x), 2, 2, 0.001, 999)                                                 \
    CASE(sign(x), (x > 0) - (x < 0), 0, 0, -9, 9)                                                  \
    CASE(sin(x), sinl(x), 4, 4, -1e6, 1e6)                                                         \
    CASE((sincos(x, &part), part), cosl(x), 4, 4, -9, 9)                                           \
    CASE(sinh(x), sinhl(x), 4, 4, -20, 20)                                                         \
    CASE(sinpi(x), sinpi_of(x), 4, 4, -9, 9)                                                       \
    CASE(sqrt(x), sqrtl(x), 3, 0.5, 0, 999)                                                        \
    CASE(step(y, x), !(x < y), 0, 0, -9, 9)                                                        \
    CASE(tan(x), tanl(x), 5, 5, -9, 9)                                                             \
    CASE(tanh(x), tanhl(x), 5, 5, -5, 5)                                                           \
    CASE(fabs(tanpi(x)), fabsl(sinpi_of(x) / sinpi_of(0.5L - fabsl(remainderl(x, 2)))), 6, 6, -9, 9)\
    CASE(tgamma(x), tgammal(x), 16, 16, -9, 9)                                                     \
    CASE(trunc(x), truncl(x), 0, 0, -9, 9)

/* CASE(on the device, on the host), of the 32-bit x and y, and their signed twins i and j. */
#define INTEGER_CASES(CASE)                                                                        \
    CASE(abs(i), llabs(i))                                                                         \
    CASE(abs_diff(i, j), llabs((int64_t)i - j))                                                    \
    CASE(add_sat(x, y), fmin((double)x + y, UINT32_MAX))                                           \
    CASE(clz(x >> y % 32), x >> y % 32 ? __builtin_clz(x >> y % 32) : 32)                          \
    CASE(convert_uchar_sat(i >> 22), fmin(fmax(i >> 22, 0), 255))                                  \
    CASE(convert_int_rtn((float)(i >> 12) * 0.125f), i >> 15)                                      \
    CASE(hadd(x, y), ((uint64_t)x + y) / 2)                                                        \
    CASE(mad24(x >> 20, y >> 20, x), (x >> 20) * (y >> 20) + x)                                    \
    CASE(max(i, j), i > j ? i : j)                                                                 \
    CASE(min(x, y), x < y ? x : y)                                                                 \
    CASE(mul_hi(i, j), (int64_t)i * j >> 32)                                                       \
    CASE(mul_hi(upsample(x, y), (ulong)y), ((unsigned __int128)x << 32 | y) * y >> 64)             \
    CASE(popcount(x), __builtin_popcount(x))                                                       \
    CASE(rotate(x, y), ((uint64_t)x << 32 | x) << y % 32 >> 32)                                    \
    CASE(bitselect(x, y, 0xff00ffu), (x & ~0xff00ffu) | (y & 0xff00ffu))                           \
    CASE(sub_sat(x, y), x > y ? x - y : 0)                                                         \
    CASE(i / ((j >> 20) | 2), i / ((j >> 20) | 2))
/* clang-format on */

#endif
