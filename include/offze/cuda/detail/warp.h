/* The functions of a warp. A kernel that calls one runs in sub-groups of 32. The lanes that make a
 * call together take part in it, and each then keeps what its own mask names. */
#pragma once
#pragma clang system_header

#include "integers.h"

constexpr int warpSize = 32;

namespace offze_detail
{
OFFZE_DETAIL_DEVICE unsigned own_lane()
{
    return __spirv_BuiltInSubgroupLocalInvocationId();
}

OFFZE_DETAIL_DEVICE unsigned vote(bool answer)
{
    return __spirv_GroupNonUniformBallot(sub_group, answer).x;
}

template <class T> struct words_of {
    unsigned words[(sizeof(T) + 3) / 4];
};

template <class T> OFFZE_DETAIL_DEVICE T from_lane(T value, unsigned lane)
{
    words_of<T> all = {};
    __builtin_memcpy(&all, &value, sizeof value);
#pragma unroll
    for (unsigned i = 0; i < sizeof all / sizeof(unsigned); i++)
        all.words[i] = __spirv_GroupNonUniformShuffle(sub_group, all.words[i], lane);
    __builtin_memcpy(&value, &all, sizeof value);
    return value;
}

/* The lanes that each kind of shuffle reads, in segments of `width`. */
OFFZE_DETAIL_DEVICE unsigned lane_at(unsigned place, unsigned width)
{
    return (own_lane() & 31 & -width) | (place & (width - 1));
}

OFFZE_DETAIL_DEVICE unsigned lane_up(unsigned distance, unsigned width)
{
    return (own_lane() & (width - 1)) < distance ? own_lane() : own_lane() - distance;
}

OFFZE_DETAIL_DEVICE unsigned lane_down(unsigned distance, unsigned width)
{
    return (~own_lane() & (width - 1)) < distance ? own_lane() : own_lane() + distance;
}

OFFZE_DETAIL_DEVICE unsigned lane_across(unsigned bits, unsigned width)
{
    const unsigned other = (own_lane() ^ bits) & 31;
    return other > (own_lane() | (width - 1)) ? own_lane() : other;
}

/* Visits the value of each lane of `mask` that makes the call, lowest first. */
template <class T, class Visitor>
OFFZE_DETAIL_DEVICE void visit_lanes(unsigned mask, T value, Visitor visitor)
{
    for (unsigned left = vote(true); left; left &= left - 1) {
        const unsigned lane = (unsigned)__ffs((int)left) - 1;
        const T visited = from_lane(value, lane);
        if (mask >> lane & 1)
            visitor(lane, visited);
    }
}

template <class Bits> OFFZE_DETAIL_DEVICE unsigned matches(unsigned mask, Bits value)
{
    unsigned same = 0;
    visit_lanes(mask, value,
                [&](unsigned lane, Bits other) { same |= (u32)(other == value) << lane; });
    return same;
}
} // namespace offze_detail

/* clang-format off */
#define OFFZE_DETAIL_WARP(Result, name, parameters, ...)                                           \
    OFFZE_DETAIL_DEVICE Result name parameters { using namespace offze_detail; return __VA_ARGS__; }

OFFZE_DETAIL_WARP(unsigned, __activemask, (), vote(true))
OFFZE_DETAIL_WARP(unsigned, __ballot_sync, (unsigned mask, int predicate), vote(predicate) & mask)
OFFZE_DETAIL_WARP(int, __any_sync, (unsigned mask, int predicate), !!(vote(predicate) & mask))
OFFZE_DETAIL_WARP(int, __all_sync, (unsigned mask, int predicate), !(vote(!predicate) & mask))
OFFZE_DETAIL_WARP(int, __uni_sync, (unsigned mask, int predicate),
                  __all_sync(mask, predicate) | __all_sync(mask, !predicate))
OFFZE_DETAIL_WARP(unsigned, __ballot, (int predicate), vote(predicate))
OFFZE_DETAIL_WARP(int, __any, (int predicate), __any_sync(~0u, predicate))
OFFZE_DETAIL_WARP(int, __all, (int predicate), __all_sync(~0u, predicate))

#define OFFZE_DETAIL_SHUFFLE(name, T, Operand, source)                                             \
    OFFZE_DETAIL_WARP(T, name, (T value, Operand operand, int width = warpSize),                   \
                      from_lane(value, source((unsigned)operand, (unsigned)width)))                \
    OFFZE_DETAIL_WARP(T, name##_sync, (unsigned, T value, Operand operand, int width = warpSize),  \
                      name(value, operand, width))
#define OFFZE_DETAIL_SHUFFLES(T)                                                                   \
    OFFZE_DETAIL_SHUFFLE(__shfl, T, int, lane_at)                                                  \
    OFFZE_DETAIL_SHUFFLE(__shfl_up, T, unsigned, lane_up)                                          \
    OFFZE_DETAIL_SHUFFLE(__shfl_down, T, unsigned, lane_down)                                      \
    OFFZE_DETAIL_SHUFFLE(__shfl_xor, T, int, lane_across)

#define OFFZE_DETAIL_EXCHANGES(T, Bits)                                                            \
    OFFZE_DETAIL_SHUFFLES(T)                                                                       \
    OFFZE_DETAIL_WARP(unsigned, __match_any_sync, (unsigned mask, T value),                        \
                      matches(mask, __builtin_bit_cast(Bits, value)))                              \
    OFFZE_DETAIL_WARP(unsigned, __match_all_sync, (unsigned mask, T value, int *are_equal),        \
                      (*are_equal = __match_any_sync(mask, value) == (vote(true) & mask)) ? mask : 0)

OFFZE_DETAIL_EXCHANGES(int, u32)
OFFZE_DETAIL_EXCHANGES(unsigned, u32)
OFFZE_DETAIL_EXCHANGES(float, u32)
OFFZE_DETAIL_EXCHANGES(long, u64)
OFFZE_DETAIL_EXCHANGES(unsigned long, u64)
OFFZE_DETAIL_EXCHANGES(long long, u64)
OFFZE_DETAIL_EXCHANGES(unsigned long long, u64)
OFFZE_DETAIL_EXCHANGES(double, u64)

#define OFFZE_DETAIL_REDUCTION(name, T, identity, ...)                                             \
    OFFZE_DETAIL_DEVICE T __reduce_##name##_sync(unsigned mask, T value)                           \
    {                                                                                              \
        T total = identity;                                                                        \
        offze_detail::visit_lanes(mask, value, [&](unsigned, T x) { total = (T)(__VA_ARGS__); });  \
        return total;                                                                              \
    }
#define OFFZE_DETAIL_REDUCTIONS(T)                                                                 \
    OFFZE_DETAIL_REDUCTION(add, T, 0, (unsigned)total + (unsigned)x)                               \
    OFFZE_DETAIL_REDUCTION(min, T, value, min(total, x))                                           \
    OFFZE_DETAIL_REDUCTION(max, T, value, max(total, x))

OFFZE_DETAIL_REDUCTIONS(int)
OFFZE_DETAIL_REDUCTIONS(unsigned)
OFFZE_DETAIL_REDUCTION(and, unsigned, ~0u, total & x)
OFFZE_DETAIL_REDUCTION(or, unsigned, 0, total | x)
OFFZE_DETAIL_REDUCTION(xor, unsigned, 0, total ^ x)
/* clang-format on */

/* A barrier is for a whole sub-group. A part of one meets in a vote. */
OFFZE_DETAIL_DEVICE void __syncwarp(unsigned mask = ~0u)
{
    using namespace offze_detail;
    if (mask == ~0u) {
        __spirv_ControlBarrier(sub_group, group, ordered | all_memory);
    } else {
        __spirv_MemoryBarrier(group, ordered | local_memory);
        vote(true);
        __spirv_MemoryBarrier(group, ordered | local_memory);
    }
}
