/* A thread's place in its launch, and the barriers and fences of a block. */
#pragma once
#pragma clang system_header

#include "../vector_types.h"
#include "atomics.h"

/* They are objects and no macros, since programs give their names to variables of the host. */
#define OFFZE_DETAIL_AXIS(name, axis, query)                                                       \
    __declspec(property(get = get_##name)) unsigned name;                                          \
    OFFZE_DETAIL_DEVICE unsigned get_##name()                                                      \
    {                                                                                              \
        return (unsigned)query(axis);                                                              \
    }
#define OFFZE_DETAIL_TRIPLE(name, query)                                                           \
    struct offze_detail_##name {                                                                   \
        OFFZE_DETAIL_AXIS(x, 0, query)                                                             \
        OFFZE_DETAIL_AXIS(y, 1, query)                                                             \
        OFFZE_DETAIL_AXIS(z, 2, query)                                                             \
        __device__ operator uint3() const                                                          \
        {                                                                                          \
            return {get_x(), get_y(), get_z()};                                                    \
        }                                                                                          \
        __device__ operator dim3() const                                                           \
        {                                                                                          \
            return {get_x(), get_y(), get_z()};                                                    \
        }                                                                                          \
    };                                                                                             \
    static const __device__ offze_detail_##name name = {};

OFFZE_DETAIL_TRIPLE(threadIdx, offze_detail_local_id)
OFFZE_DETAIL_TRIPLE(blockDim, offze_detail_local_size)
OFFZE_DETAIL_TRIPLE(blockIdx, offze_detail_group_id)
OFFZE_DETAIL_TRIPLE(gridDim, offze_detail_group_count)

namespace offze_detail
{
OFFZE_DETAIL_DEVICE unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
} // namespace offze_detail

OFFZE_DETAIL_DEVICE void __syncthreads()
{
    using namespace offze_detail;
    __spirv_ControlBarrier(group, group, ordered | all_memory);
}

OFFZE_DETAIL_DEVICE int __syncthreads_count(int predicate)
{
    __shared__ int count;
    count = 0;
    __syncthreads();
    if (predicate)
        atomicAdd(&count, 1);
    __syncthreads();
    const int total = count;
    __syncthreads();
    return total;
}

OFFZE_DETAIL_DEVICE int __syncthreads_or(int predicate)
{
    return __syncthreads_count(predicate) != 0;
}

OFFZE_DETAIL_DEVICE int __syncthreads_and(int predicate)
{
    return !__syncthreads_or(!predicate);
}

#define OFFZE_DETAIL_FENCE(name, scope)                                                            \
    OFFZE_DETAIL_DEVICE void name()                                                                \
    {                                                                                              \
        using namespace offze_detail;                                                              \
        __spirv_MemoryBarrier(scope, ordered | all_memory);                                        \
    }

OFFZE_DETAIL_FENCE(__threadfence_block, group)
OFFZE_DETAIL_FENCE(__threadfence, device)
OFFZE_DETAIL_FENCE(__threadfence_system, all_devices)
