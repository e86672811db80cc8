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

/* Work on all the lanes of type T at once, with no carry from one into the next. A test gives its
 * answers in the lanes' top bits. */
template <class T> struct lanes {
    static constexpr unsigned top = 8 * sizeof(T) - 1;
    static constexpr u32 ones = ~0u / ~(~1u << top), tops = ones << top;
    /* Flipping these bits gives unsigned lanes that are in the same order. */
    static constexpr u32 bias = (T)-1 < 0 ? tops : 0;

    OFFZE_DETAIL_DEVICE u32 sum(u32 a, u32 b)
    {
        return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
    }

    OFFZE_DETAIL_DEVICE u32 difference(u32 a, u32 b)
    {
        return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops);
    }

    OFFZE_DETAIL_DEVICE u32 mean_down(u32 a, u32 b)
    {
        return (((a ^ bias) & (b ^ bias)) + ((a ^ b) >> 1 & ~tops)) ^ bias;
    }

    /* A half is rounded away from zero. */
    OFFZE_DETAIL_DEVICE u32 mean(u32 a, u32 b)
    {
        const u32 down = mean_down(a, b);
        return down + ((a ^ b) & truths(~(down & bias)));
    }

    OFFZE_DETAIL_DEVICE u32 differs(u32 a, u32 b)
    {
        return (((a ^ b) & ~tops) + ~tops) | (a ^ b);
    }

    /* Where the top bits are equal, the borrow from the other bits decides. */
    OFFZE_DETAIL_DEVICE u32 is_less(u32 a, u32 b)
    {
        return choose(a ^ b, b ^ bias, ~((a | tops) - (b & ~tops)));
    }

    OFFZE_DETAIL_DEVICE u32 truths(u32 answers)
    {
        return answers >> top & ones;
    }

    OFFZE_DETAIL_DEVICE u32 mask(u32 answers)
    {
        return truths(answers) * ~(~1u << top);
    }

    OFFZE_DETAIL_DEVICE u32 choose(u32 bits, u32 if_set, u32 if_clear)
    {
        return (bits & if_set) | (~bits & if_clear);
    }

    OFFZE_DETAIL_DEVICE u32 least(u32 a, u32 b)
    {
        return choose(mask(is_less(a, b)), a, b);
    }

    OFFZE_DETAIL_DEVICE u32 greatest(u32 a, u32 b)
    {
        return choose(mask(is_less(a, b)), b, a);
    }

    OFFZE_DETAIL_DEVICE u32 distance(u32 a, u32 b)
    {
        return (greatest(a, b) ^ bias) - (least(a, b) ^ bias);
    }

    OFFZE_DETAIL_DEVICE u32 total_distance(u32 a, u32 b)
    {
        u32 total = 0;
        for (unsigned i = 0; i < 4 / sizeof(T); i++)
            total += distance(a, b) >> (top + 1) * i & ~(~1u << top);
        return total;
    }

    /* A signed result that overflows stops at the end of the range that has the sign of `a`. */
    OFFZE_DETAIL_DEVICE u32 saturated_sum(u32 a, u32 b)
    {
        const u32 wrapped = sum(a, b);
        return bias ? choose(mask(~(a ^ b) & (a ^ wrapped)), ~tops + truths(a), wrapped)
                    : wrapped | mask(choose(a ^ b, ~wrapped, a));
    }

    OFFZE_DETAIL_DEVICE u32 saturated_difference(u32 a, u32 b)
    {
        const u32 wrapped = difference(a, b);
        return bias ? choose(mask((a ^ b) & (a ^ wrapped)), ~tops + truths(a), wrapped)
                    : wrapped & ~mask(is_less(a, b));
    }
};
} // namespace offze_detail

/* clang-format off */
OFFZE_DETAIL_INTEGER(int, __dp4a, (int x, int y, int z), dot_of_bytes<signed char>(x, y, z))
OFFZE_DETAIL_INTEGER(unsigned, __dp4a, (unsigned x, unsigned y, unsigned z),
                     dot_of_bytes<unsigned char>(x, y, z))

#define OFFZE_DETAIL_PACKED(name, T, call)                                                         \
    OFFZE_DETAIL_INTEGER(unsigned, __v##name, (unsigned a, unsigned b), lanes<T>::call)
#define OFFZE_DETAIL_PACKED_TESTS(name, opposite, T, test)                                         \
    OFFZE_DETAIL_PACKED(cmp##name, T, mask(lanes<T>::test))                                        \
    OFFZE_DETAIL_PACKED(set##name, T, truths(lanes<T>::test))                                      \
    OFFZE_DETAIL_PACKED(cmp##opposite, T, mask(~lanes<T>::test))                                   \
    OFFZE_DETAIL_PACKED(set##opposite, T, truths(~lanes<T>::test))
#define OFFZE_DETAIL_PACKED_OF(sign, count, T)                                                     \
    OFFZE_DETAIL_PACKED(absdiff##sign##count, T, distance(a, b))                                   \
    OFFZE_DETAIL_PACKED(sad##sign##count, T, total_distance(a, b))                                 \
    OFFZE_DETAIL_PACKED(add##sign##s##count, T, saturated_sum(a, b))                               \
    OFFZE_DETAIL_PACKED(sub##sign##s##count, T, saturated_difference(a, b))                        \
    OFFZE_DETAIL_PACKED(avg##sign##count, T, mean(a, b))                                           \
    OFFZE_DETAIL_PACKED(max##sign##count, T, greatest(a, b))                                       \
    OFFZE_DETAIL_PACKED(min##sign##count, T, least(a, b))                                          \
    OFFZE_DETAIL_PACKED_TESTS(lt##sign##count, ge##sign##count, T, is_less(a, b))                  \
    OFFZE_DETAIL_PACKED_TESTS(gt##sign##count, le##sign##count, T, is_less(b, a))
#define OFFZE_DETAIL_PACKED_BY(count, T)                                                           \
    OFFZE_DETAIL_PACKED_OF(s, count, signed T)                                                     \
    OFFZE_DETAIL_PACKED_OF(u, count, unsigned T)                                                   \
    OFFZE_DETAIL_PACKED(add##count, unsigned T, sum(a, b))                                         \
    OFFZE_DETAIL_PACKED(sub##count, unsigned T, difference(a, b))                                  \
    OFFZE_DETAIL_PACKED(haddu##count, unsigned T, mean_down(a, b))                                 \
    OFFZE_DETAIL_PACKED_TESTS(ne##count, eq##count, unsigned T, differs(a, b))                     \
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
