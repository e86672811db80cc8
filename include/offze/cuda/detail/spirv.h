/* The instructions that the device library is made of. llvm-spirv knows them by these names, and
 * `offze compile` lets it translate no other function. */
#pragma once
#pragma clang system_header

#include "../host_defines.h"

#define OFFZE_DETAIL_DEVICE static __forceinline__ __device__
#define OFFZE_DETAIL_ABSENT(advice) __device__ __attribute__((unavailable(advice)))
#define OFFZE_DETAIL_GLOBAL __attribute__((address_space(1)))
#define OFFZE_DETAIL_LOCAL __attribute__((address_space(3)))

/* --use_fast_math leaves the divisions of such a function alone. */
#define OFFZE_DETAIL_EXACT __attribute__((annotate("offze-exact")))

namespace offze_detail
{
enum scope { all_devices, device, group, sub_group };
enum semantics { relaxed, ordered = 0x10, local_memory = 0x100, all_memory = 0x300 };
enum { local_storage = 4 };

typedef unsigned ballot __attribute__((ext_vector_type(4)));

template <class T> struct is {
    static constexpr bool integer = __is_integral(T), number = __is_arithmetic(T);
};

template <bool holds, class T> struct only_if {
};
template <class T> struct only_if<true, T> {
    typedef T type;
};
} // namespace offze_detail

__device__ void __spirv_ControlBarrier(int scope, int memory_scope, int semantics);
__device__ void __spirv_MemoryBarrier(int scope, int semantics);
__device__ unsigned __spirv_BuiltInSubgroupLocalInvocationId();
__device__ offze_detail::ballot __spirv_GroupNonUniformBallot(int scope, bool);
__device__ unsigned __spirv_GroupNonUniformShuffle(int scope, unsigned, unsigned lane);
__device__ OFFZE_DETAIL_LOCAL void *__spirv_GenericCastToPtrExplicit_ToLocal(const void *, int);

/* `offze compile` writes these itself. */
__device__ size_t offze_detail_global_id(unsigned) __asm__("_Z13get_global_idj");
__device__ size_t offze_detail_local_id(unsigned) __asm__("_Z12get_local_idj");
__device__ size_t offze_detail_local_size(unsigned) __asm__("_Z14get_local_sizej");
__device__ size_t offze_detail_group_id(unsigned) __asm__("_Z12get_group_idj");
__device__ size_t offze_detail_group_count(unsigned) __asm__("_Z14get_num_groupsj");
