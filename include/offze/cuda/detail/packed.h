/* The intrinsics for two shorts or four bytes in a word, and those that join sums and extremes. */
#pragma once
#pragma clang system_header

#include "integers.h"

namespace offze_detail
{
/* Lane `place` of a word of lanes of type T. */
template <class T> OFFZE_DETAIL_DEVICE int lane_of(u32 word, unsigned place)
{
    return (T)(word >> 8 * sizeof(T) * place);
}

template <class T> OFFZE_DETAIL_DEVICE u32 dot_of_bytes(u32 x, u32 y, u32 total)
{
    for (unsigned i = 0; i < 4; i++)
        total += (u32)(lane_of<T>(x, i) * lane_of<T>(y, i));
    return total;
}

template <class T, class Function> OFFZE_DETAIL_DEVICE u32 by_lanes(u32 x, u32 y, Function function)
{
    constexpr unsigned width = 8 * sizeof(T);
    u32 all = 0;
    for (unsigned i = 0; i < 32 / width; i++)
        all |= ((u32)function(lane_of<T>(x, i), lane_of<T>(y, i)) & ~(~0u << width)) << width * i;
    return all;
}

template <class T> OFFZE_DETAIL_DEVICE int clamped(int x)
{
    constexpr int most = (1 << (8 * sizeof(T) - ((T)-1 < 0))) - 1, least = (T)-1 < 0 ? ~most : 0;
    return x < least ? least : x > most ? most : x;
}

template <class T> OFFZE_DETAIL_DEVICE u32 sum_of_distances(u32 x, u32 y)
{
    u32 total = 0;
    for (unsigned i = 0; i < 4 / sizeof(T); i++)
        total += (u32)abs(lane_of<T>(x, i) - lane_of<T>(y, i));
    return total;
}
} // namespace offze_detail

/* clang-format off */
OFFZE_DETAIL_INTEGER(int, __dp4a, (int x, int y, int z), dot_of_bytes<signed char>(x, y, z))
OFFZE_DETAIL_INTEGER(unsigned, __dp4a, (unsigned x, unsigned y, unsigned z),
                     dot_of_bytes<unsigned char>(x, y, z))

#define OFFZE_DETAIL_PACKED(name, T, ...)                                                          \
    OFFZE_DETAIL_INTEGER(unsigned, __v##name, (unsigned a, unsigned b),                            \
                         by_lanes<T>(a, b, [](int x, int y) { typedef T Lane; return __VA_ARGS__; }))
#define OFFZE_DETAIL_PACKED_TEST(name, T, test)                                                    \
    OFFZE_DETAIL_PACKED(cmp##name, T, -(test))                                                     \
    OFFZE_DETAIL_PACKED(set##name, T, test)
#define OFFZE_DETAIL_PACKED_OF(sign, count, T)                                                     \
    OFFZE_DETAIL_PACKED(absdiff##sign##count, T, abs(x - y))                                       \
    OFFZE_DETAIL_PACKED(add##sign##s##count, T, clamped<Lane>(x + y))                              \
    OFFZE_DETAIL_PACKED(sub##sign##s##count, T, clamped<Lane>(x - y))                              \
    OFFZE_DETAIL_PACKED(avg##sign##count, T, (x + y + (x + y >= 0)) >> 1)                          \
    OFFZE_DETAIL_PACKED(max##sign##count, T, x < y ? y : x)                                        \
    OFFZE_DETAIL_PACKED(min##sign##count, T, x < y ? x : y)                                        \
    OFFZE_DETAIL_PACKED_TEST(gt##sign##count, T, x > y)                                            \
    OFFZE_DETAIL_PACKED_TEST(ge##sign##count, T, x >= y)                                           \
    OFFZE_DETAIL_PACKED_TEST(lt##sign##count, T, x < y)                                            \
    OFFZE_DETAIL_PACKED_TEST(le##sign##count, T, x <= y)                                           \
    OFFZE_DETAIL_INTEGER(unsigned, __vsad##sign##count, (unsigned a, unsigned b),                  \
                         sum_of_distances<T>(a, b))
#define OFFZE_DETAIL_PACKED_BY(count, T)                                                           \
    OFFZE_DETAIL_PACKED_OF(s, count, signed T)                                                     \
    OFFZE_DETAIL_PACKED_OF(u, count, unsigned T)                                                   \
    OFFZE_DETAIL_PACKED(add##count, unsigned T, x + y)                                             \
    OFFZE_DETAIL_PACKED(sub##count, unsigned T, x - y)                                             \
    OFFZE_DETAIL_PACKED(haddu##count, unsigned T, (x + y) / 2)                                     \
    OFFZE_DETAIL_PACKED_TEST(eq##count, unsigned T, x == y)                                        \
    OFFZE_DETAIL_PACKED_TEST(ne##count, unsigned T, x != y)                                        \
    OFFZE_DETAIL_INTEGER(unsigned, __vneg##count, (unsigned a), __vsub##count(0, a))               \
    OFFZE_DETAIL_INTEGER(unsigned, __vnegss##count, (unsigned a), __vsubss##count(0, a))           \
    OFFZE_DETAIL_INTEGER(unsigned, __vabs##count, (unsigned a), __vabsdiffs##count(a, 0))          \
    OFFZE_DETAIL_INTEGER(unsigned, __vabsss##count, (unsigned a),                                  \
                         __vmaxs##count(a, __vnegss##count(a)))
OFFZE_DETAIL_PACKED_BY(2, short)
OFFZE_DETAIL_PACKED_BY(4, char)

/* `pick` gives the extreme of two, and `sum` is that of a and b. */
#define OFFZE_DETAIL_JOINED(which, form, T, pick, sum)                                             \
    OFFZE_DETAIL_INTEGER(T, __vi##which##3_##form, (T a, T b, T c), pick(pick(a, b), c))           \
    OFFZE_DETAIL_INTEGER(T, __viadd##which##_##form, (T a, T b, T c), pick((T)(sum), c))
#define OFFZE_DETAIL_RECTIFIED(which, form, T, pick, greater)                                      \
    OFFZE_DETAIL_INTEGER(T, __vi##which##_##form##_relu, (T a, T b), greater(pick(a, b), 0))       \
    OFFZE_DETAIL_INTEGER(T, __vi##which##3_##form##_relu, (T a, T b, T c),                         \
                         greater(__vi##which##3_##form(a, b, c), 0))                               \
    OFFZE_DETAIL_INTEGER(T, __viadd##which##_##form##_relu, (T a, T b, T c),                       \
                         greater(__viadd##which##_##form(a, b, c), 0))
#define OFFZE_DETAIL_JOINED_OF(which, sign, T)                                                     \
    OFFZE_DETAIL_JOINED(which, sign##32, T, which, (u32)a + (u32)b)                                \
    OFFZE_DETAIL_JOINED(which, sign##16x2, unsigned, __v##which##sign##2, __vadd2(a, b))           \
    OFFZE_DETAIL_DEVICE T __vib##which##_##sign##32(T a, T b, bool *is_first)                      \
    { *is_first = which(a, b) == a; return which(a, b); }                                          \
    OFFZE_DETAIL_DEVICE unsigned __vib##which##_##sign##16x2(unsigned a, unsigned b, bool *high,   \
                                                             bool *low)                            \
    {                                                                                              \
        const unsigned picked = __v##which##sign##2(a, b);                                         \
        *high = (picked ^ a) >> 16 == 0, *low = (picked ^ a) << 16 == 0;                           \
        return picked;                                                                             \
    }
#define OFFZE_DETAIL_JOINED_BY(which)                                                              \
    OFFZE_DETAIL_JOINED_OF(which, s, int)                                                          \
    OFFZE_DETAIL_JOINED_OF(which, u, unsigned)                                                     \
    OFFZE_DETAIL_RECTIFIED(which, s32, int, which, max)                                            \
    OFFZE_DETAIL_RECTIFIED(which, s16x2, unsigned, __v##which##s2, __vmaxs2)
OFFZE_DETAIL_JOINED_BY(min)
OFFZE_DETAIL_JOINED_BY(max)
/* clang-format on */
