/* A floating-point type of 16 bits and its pair, once for half and once for bfloat16. Arithmetic is
 * that of float, rounded again, which for the basic operations is the same as rounding once. Where
 * the device has the type itself, OFFZE_DETAIL_NATIVE names it, and sums and products use that. */
#pragma GCC system_header

/* clang-format off */
#define offze_one OFFZE_DETAIL_TYPE()
#define offze_two OFFZE_DETAIL_TYPE(2)
#define offze_format offze_detail::OFFZE_DETAIL_NAMED(, _format)
#define OFZ_NAMED OFFZE_DETAIL_NAMED
#define OFZ_MEMBER __forceinline__ __host__ __device__
#define OFZ_BOTH(Result, name, parameters, ...)                                                    \
    OFFZE_DETAIL_BOTH Result name parameters { return __VA_ARGS__; }
#define OFZ_NUMBERS(X)                                                                             \
    X(float) X(double) X(short) X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long)      \
    X(long long) X(unsigned long long)

struct __align__(2) OFFZE_DETAIL_TYPE(_raw) { unsigned short x; };
struct __align__(4) OFFZE_DETAIL_TYPE(2_raw) { unsigned short x, y; };

struct __align__(2) offze_one {
    unsigned short __x;

    offze_one() = default;
    OFZ_MEMBER constexpr offze_one(OFFZE_DETAIL_TYPE(_raw) raw) : __x(raw.x) {}
    OFZ_MEMBER operator OFFZE_DETAIL_TYPE(_raw)() const { return {__x}; }
#define OFZ_FROM(T) OFZ_MEMBER offze_one(T x) : __x(offze_format::narrow(offze_detail::as_float(x))) {}
    OFZ_NUMBERS(OFZ_FROM)
    OFZ_MEMBER operator float() const { return offze_format::widen(__x); }
    OFZ_MEMBER operator float() const volatile { return offze_format::widen(__x); }
#define OFZ_TO(T) OFZ_MEMBER explicit operator T() const { return offze_detail::saturated<T>((float)*this); }
    OFZ_TO(short) OFZ_TO(unsigned short) OFZ_TO(int) OFZ_TO(unsigned) OFZ_TO(long long) OFZ_TO(unsigned long long)
};

struct __align__(4) offze_two {
    offze_one x, y;

    offze_two() = default;
    OFZ_MEMBER constexpr offze_two(offze_one low, offze_one high) : x(low), y(high) {}
    OFZ_MEMBER offze_two(OFFZE_DETAIL_TYPE(2_raw) raw) { x.__x = raw.x, y.__x = raw.y; }
    OFZ_MEMBER operator OFFZE_DETAIL_TYPE(2_raw)() const { return {x.__x, y.__x}; }
};

OFZ_BOTH(offze_one, OFZ_NAMED(__ushort_as_, ), (unsigned short bits), OFFZE_DETAIL_TYPE(_raw){bits})
OFZ_BOTH(offze_one, OFZ_NAMED(__short_as_, ), (short bits), OFFZE_DETAIL_TYPE(_raw){(unsigned short)bits})
OFZ_BOTH(unsigned short, OFZ_NAMED(__, _as_ushort), (offze_one a), a.__x)
OFZ_BOTH(short, OFZ_NAMED(__, _as_short), (offze_one a), (short)a.__x)
OFZ_BOTH(float, OFZ_NAMED(__, 2float), (offze_one a), a)
OFZ_BOTH(offze_one, OFZ_NAMED(__float2, ), (float x), x)
OFZ_BOTH(offze_one, OFZ_NAMED(__double2, ), (double x), x)

#define OFZ_DIRECTED(T, way) OFZ_NAMED(__ushort_as_, )(offze_detail::narrowed<offze_format>(offze_detail::as_float(x), way))
#define OFZ_ROUNDED_FROM(name, T)                                                                  \
    OFZ_BOTH(offze_one, OFZ_NAMED(__##name##2, _rn), (T x), x)                                     \
    OFZ_BOTH(offze_one, OFZ_NAMED(__##name##2, _rz), (T x), OFZ_DIRECTED(T, 0))                    \
    OFZ_BOTH(offze_one, OFZ_NAMED(__##name##2, _ru), (T x), OFZ_DIRECTED(T, 1))                    \
    OFZ_BOTH(offze_one, OFZ_NAMED(__##name##2, _rd), (T x), OFZ_DIRECTED(T, -1))
#define OFZ_INTEGER(name, T)                                                                       \
    OFZ_ROUNDED_FROM(name, T)                                                                      \
    OFZ_BOTH(T, OFZ_NAMED(__, 2##name##_rn), (offze_one a), offze_detail::saturated<T>(rintf(a)))  \
    OFZ_BOTH(T, OFZ_NAMED(__, 2##name##_rz), (offze_one a), offze_detail::saturated<T>(truncf(a))) \
    OFZ_BOTH(T, OFZ_NAMED(__, 2##name##_ru), (offze_one a), offze_detail::saturated<T>(ceilf(a)))  \
    OFZ_BOTH(T, OFZ_NAMED(__, 2##name##_rd), (offze_one a), offze_detail::saturated<T>(floorf(a)))
OFZ_ROUNDED_FROM(float, float)
OFZ_INTEGER(short, short) OFZ_INTEGER(ushort, unsigned short) OFZ_INTEGER(int, int) OFZ_INTEGER(uint, unsigned)
OFZ_INTEGER(ll, long long) OFZ_INTEGER(ull, unsigned long long)

OFZ_BOTH(offze_two, OFZ_NAMED(make_, 2), (offze_one x, offze_one y), {x, y})
OFZ_BOTH(offze_two, OFZ_NAMED(__halves2, 2), (offze_one x, offze_one y), {x, y})
OFZ_BOTH(offze_two, OFZ_NAMED(__floats2, 2_rn), (float x, float y), {x, y})
OFZ_BOTH(offze_two, OFZ_NAMED(__float2, 2_rn), (float x), {x, x})
OFZ_BOTH(offze_two, OFZ_NAMED(__float22, 2_rn), (float2 a), {a.x, a.y})
OFZ_BOTH(float2, OFZ_NAMED(__, 22float2), (offze_two a), make_float2(a.x, a.y))
OFZ_BOTH(offze_two, OFFZE_DETAIL_DOUBLED, (offze_one a), {a, a})
OFZ_BOTH(offze_one, OFZ_NAMED(__low2, ), (offze_two a), a.x)
OFZ_BOTH(offze_one, OFZ_NAMED(__high2, ), (offze_two a), a.y)
OFZ_BOTH(offze_two, OFZ_NAMED(__low2, 2), (offze_two a), {a.x, a.x})
OFZ_BOTH(offze_two, OFZ_NAMED(__high2, 2), (offze_two a), {a.y, a.y})
OFZ_BOTH(offze_two, OFZ_NAMED(__lows2, 2), (offze_two a, offze_two b), {a.x, b.x})
OFZ_BOTH(offze_two, OFZ_NAMED(__highs2, 2), (offze_two a, offze_two b), {a.y, b.y})
OFZ_BOTH(offze_two, __lowhigh2highlow, (offze_two a), {a.y, a.x})
OFZ_BOTH(float, __low2float, (offze_two a), a.x)
OFZ_BOTH(float, __high2float, (offze_two a), a.y)

/* A function of floats, for a number and for a pair. */
#define OFZ_OF_ONE(one, two, ...)                                                                  \
    OFFZE_DETAIL_BOTH offze_one one(offze_one a) { const float x = a; return __VA_ARGS__; }        \
    OFZ_BOTH(offze_two, two, (offze_two a), {one(a.x), one(a.y)})
#define OFZ_OF_TWO(one, two, ...)                                                                  \
    OFFZE_DETAIL_BOTH offze_one one(offze_one a, offze_one b) { const float x = a, y = b; return __VA_ARGS__; } \
    OFZ_BOTH(offze_two, two, (offze_two a, offze_two b), {one(a.x, b.x), one(a.y, b.y)})
#define OFZ_OF_THREE(one, two, ...)                                                                \
    OFFZE_DETAIL_BOTH offze_one one(offze_one a, offze_one b, offze_one c)                         \
    { const float x = offze_detail::fused(a, b, c); return __VA_ARGS__; }                          \
    OFZ_BOTH(offze_two, two, (offze_two a, offze_two b, offze_two c), {one(a.x, b.x, c.x), one(a.y, b.y, c.y)})
#define OFZ_CLAMPED(x) fminf(fmaxf(x, 0), 1)

#ifdef OFFZE_DETAIL_NATIVE
#define OFZ_ONE(a) offze_detail::bits_as<OFFZE_DETAIL_NATIVE()>(a)
#define OFZ_TWO(a) offze_detail::bits_as<OFFZE_DETAIL_NATIVE(2)>(a)
#define OFZ_BASIC(one, two, sign)                                                                  \
    OFZ_BOTH(offze_one, one, (offze_one a, offze_one b), offze_detail::bits_as<offze_one>(OFZ_ONE(a) sign OFZ_ONE(b))) \
    OFZ_BOTH(offze_two, two, (offze_two a, offze_two b), offze_detail::bits_as<offze_two>(OFZ_TWO(a) sign OFZ_TWO(b)))
OFZ_BOTH(offze_one, __hfma, (offze_one a, offze_one b, offze_one c),
         offze_detail::bits_as<offze_one>(__spirv_ocl_fma(OFZ_ONE(a), OFZ_ONE(b), OFZ_ONE(c))))
OFZ_BOTH(offze_two, __hfma2, (offze_two a, offze_two b, offze_two c),
         offze_detail::bits_as<offze_two>(__spirv_ocl_fma(OFZ_TWO(a), OFZ_TWO(b), OFZ_TWO(c))))
#else
#define OFZ_BASIC(one, two, sign) OFZ_OF_TWO(one, two, x sign y)
OFZ_OF_THREE(__hfma, __hfma2, x)
#endif
OFZ_BASIC(__hadd, __hadd2, +)
OFZ_BASIC(__hsub, __hsub2, -)
OFZ_BASIC(__hmul, __hmul2, *)
OFZ_OF_TWO(__hdiv, __h2div, x / y)

#define OFZ_ASSIGNING(T, sign) OFZ_BOTH(T &, operator sign##=, (T &a, const T &b), a = a sign b)
#define OFZ_OPERATION(name, pair, sign)                                                            \
    OFZ_OF_TWO(name##_rn, pair##_rn, x sign y)                                                     \
    OFZ_OF_TWO(name##_sat, pair##_sat, OFZ_CLAMPED(x sign y))                                      \
    OFZ_BOTH(offze_one, operator sign, (const offze_one &a, const offze_one &b), name(a, b))       \
    OFZ_BOTH(offze_two, operator sign, (const offze_two &a, const offze_two &b), pair(a, b))       \
    OFZ_ASSIGNING(offze_one, sign) OFZ_ASSIGNING(offze_two, sign)
OFZ_OPERATION(__hadd, __hadd2, +)
OFZ_OPERATION(__hsub, __hsub2, -)
OFZ_OPERATION(__hmul, __hmul2, *)
OFZ_OPERATION(__hdiv, __h2div, /)
OFZ_OF_THREE(__hfma_sat, __hfma2_sat, OFZ_CLAMPED(x))
OFZ_OF_THREE(__hfma_relu, __hfma2_relu, x < 0 ? 0 : x)
OFZ_OF_TWO(__hmax, __hmax2, fmaxf(x, y))
OFZ_OF_TWO(__hmin, __hmin2, fminf(x, y))
OFZ_OF_ONE(__hneg, __hneg2, -x)
OFZ_OF_ONE(__habs, __habs2, fabsf(x))
OFZ_OF_ONE(hrcp, h2rcp, 1 / x)
OFZ_OF_ONE(hrsqrt, h2rsqrt, 1 / sqrtf(x))
#define OFZ_OF_C(name) OFZ_OF_ONE(h##name, h2##name, name##f(x))
OFZ_OF_C(ceil) OFZ_OF_C(floor) OFZ_OF_C(rint) OFZ_OF_C(trunc) OFZ_OF_C(sqrt) OFZ_OF_C(sin) OFZ_OF_C(cos) OFZ_OF_C(tanh)
OFZ_OF_C(exp) OFZ_OF_C(exp2) OFZ_OF_C(exp10) OFZ_OF_C(log) OFZ_OF_C(log2) OFZ_OF_C(log10)

OFZ_BOTH(offze_one, operator+, (const offze_one &a), a)
OFZ_BOTH(offze_one, operator-, (const offze_one &a), __hneg(a))
OFZ_BOTH(offze_two, operator-, (const offze_two &a), __hneg2(a))
OFZ_BOTH(offze_one &, operator++, (offze_one &a), a += offze_one(1))
OFZ_BOTH(offze_one &, operator--, (offze_one &a), a -= offze_one(1))
OFFZE_DETAIL_BOTH offze_one operator++(offze_one &a, int) { const offze_one old = a; ++a; return old; }
OFFZE_DETAIL_BOTH offze_one operator--(offze_one &a, int) { const offze_one old = a; --a; return old; }

#define OFZ_TEST(name, ...)                                                                        \
    OFFZE_DETAIL_BOTH bool __h##name(offze_one a, offze_one b) { const float x = a, y = b; return __VA_ARGS__; } \
    OFZ_BOTH(offze_two, __h##name##2, (offze_two a, offze_two b), {(float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)}) \
    OFZ_BOTH(bool, __hb##name##2, (offze_two a, offze_two b), __h##name(a.x, b.x) && __h##name(a.y, b.y))
#define OFZ_COMPARISON(name, sign, by)                                                             \
    OFZ_TEST(name, x == x && y == y && x sign y)                                                   \
    OFZ_TEST(name##u, x != x || y != y || x sign y)                                                \
    OFZ_BOTH(bool, operator sign, (const offze_one &a, const offze_one &b), __h##by(a, b))         \
    OFZ_BOTH(bool, operator sign, (const offze_two &a, const offze_two &b), __hb##by##2(a, b))
OFZ_COMPARISON(eq, ==, eq) OFZ_COMPARISON(ne, !=, neu) OFZ_COMPARISON(lt, <, lt) OFZ_COMPARISON(le, <=, le)
OFZ_COMPARISON(gt, >, gt) OFZ_COMPARISON(ge, >=, ge)
OFZ_BOTH(bool, __hisnan, (offze_one a), (a.__x & 0x7fff) > offze_format::infinity)
OFZ_BOTH(int, __hisinf, (offze_one a), (a.__x & 0x7fff) != offze_format::infinity ? 0 : a.__x >> 15 ? -1 : 1)

#ifdef __CUDACC__
OFFZE_DETAIL_SHUFFLES(offze_one)
OFFZE_DETAIL_SHUFFLES(offze_two)

/* As with atomicInc, a device that has the instruction knows a call of these two by the name. */
static __device__ unsigned short OFZ_NAMED(offze_detail_loop_, )(unsigned short *target, unsigned short value)
{
    using namespace offze_detail;
    return update_short(target, [value](unsigned short old) {
        return (bits_as<offze_one>(old) + bits_as<offze_one>(value)).__x;
    });
}

static __device__ unsigned OFZ_NAMED(offze_detail_loop_, 2)(unsigned *target, unsigned value)
{
    using namespace offze_detail;
    return update(target, [value](unsigned old) {
        return bits_as<unsigned>(bits_as<offze_two>(old) + bits_as<offze_two>(value));
    });
}

OFFZE_DETAIL_DEVICE offze_one atomicAdd(offze_one *target, offze_one value)
{
    return offze_detail::bits_as<offze_one>(OFZ_NAMED(offze_detail_loop_, )(&target->__x, value.__x));
}

OFFZE_DETAIL_DEVICE offze_two atomicAdd(offze_two *target, offze_two value)
{
    using namespace offze_detail;
    return bits_as<offze_two>(OFZ_NAMED(offze_detail_loop_, 2)((unsigned *)target, bits_as<unsigned>(value)));
}
#endif
/* clang-format on */

#undef OFZ_BASIC
#undef OFFZE_DETAIL_DOUBLED
#undef OFFZE_DETAIL_NAMED
#undef OFFZE_DETAIL_NATIVE
#undef OFFZE_DETAIL_TYPE
