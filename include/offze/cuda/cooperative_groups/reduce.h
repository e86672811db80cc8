/* Reductions and scans over a tile, or over the threads that run together. */
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups
{
#define OFFZE_DETAIL_OPERATOR(name, ...)                                                           \
    template <class T> struct name {                                                               \
        __device__ T operator()(T x, T y) const                                                    \
        {                                                                                          \
            return __VA_ARGS__;                                                                    \
        }                                                                                          \
    };

OFFZE_DETAIL_OPERATOR(plus, x + y)
OFFZE_DETAIL_OPERATOR(less, y < x ? y : x)
OFFZE_DETAIL_OPERATOR(greater, x < y ? y : x)
OFFZE_DETAIL_OPERATOR(bit_and, x &y)
OFFZE_DETAIL_OPERATOR(bit_or, x | y)
OFFZE_DETAIL_OPERATOR(bit_xor, x ^ y)

template <class Group, class T, class Operator = plus<T>>
OFFZE_DETAIL_DEVICE T inclusive_scan(const Group &group, T value, Operator combine = {})
{
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T earlier = group.shfl_up(value, distance);
        value = group.thread_rank() < distance ? value : (T)combine(earlier, value);
    }
    return value;
}

template <class Group, class T, class Operator = plus<T>>
OFFZE_DETAIL_DEVICE T exclusive_scan(const Group &group, T value, Operator combine = {})
{
    const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? earlier : T();
}

template <class T, class Operator>
OFFZE_DETAIL_DEVICE T reduce(const coalesced_group &group, T value, Operator combine)
{
    return group.shfl(inclusive_scan(group, value, combine), (int)group.size() - 1);
}

template <unsigned Size, class Parent, class T, class Operator>
OFFZE_DETAIL_DEVICE T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine)
{
#pragma unroll
    for (unsigned distance = Size / 2; distance > 0; distance /= 2)
        value = combine(value, tile.shfl_xor(value, distance));
    return value;
}
} // namespace cooperative_groups
