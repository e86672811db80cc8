/* What `offze compile` reads before a user's file. It makes the predefined macros tell the truth:
 * clang defines those of every extension that it knows, whether a device has it or not. */
#include <opencl-c-base.h>

#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 300
#endif

#undef __IMAGE_SUPPORT__
#undef cl_intel_subgroups
#undef cl_khr_extended_bit_ops
#undef cl_khr_integer_dot_product
#undef cl_khr_kernel_clock
#undef cl_khr_subgroup_rotate
#undef __opencl_c_device_enqueue
#undef __opencl_c_ext_fp16_global_atomic_add
#undef __opencl_c_ext_fp16_global_atomic_load_store
#undef __opencl_c_ext_fp16_global_atomic_min_max
#undef __opencl_c_ext_fp16_local_atomic_add
#undef __opencl_c_ext_fp16_local_atomic_load_store
#undef __opencl_c_ext_fp16_local_atomic_min_max
#undef __opencl_c_ext_image_raw10_raw12
#undef __opencl_c_ext_image_unorm_int_2_101010
#undef __opencl_c_integer_dot_product_input_4x8bit
#undef __opencl_c_integer_dot_product_input_4x8bit_packed
#undef __opencl_c_kernel_clock_scope_device
#undef __opencl_c_kernel_clock_scope_sub_group
#undef __opencl_c_kernel_clock_scope_work_group
#undef __opencl_c_pipes

/* Older versions of clang know this feature of OpenCL C 3.0 only by its macro. */
#if __OPENCL_C_VERSION__ >= 200 || defined(__OPENCL_CPP_VERSION__)
#define __opencl_c_work_group_collective_functions 1
#endif

/* Otherwise clang refuses a kernel's parameter that has a constructor, or is the first use of a
 * template. */
#ifdef __OPENCL_CPP_VERSION__
#pragma OPENCL EXTENSION __cl_clang_non_portable_kernel_param_types : enable
#endif

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* `offze compile` makes a `long` of each `long long`, which OpenCL would give 128 bits. */
#undef __LONG_LONG_MAX__
#undef __LLONG_WIDTH__
#undef __SIZEOF_LONG_LONG__
#define __LONG_LONG_MAX__ __LONG_MAX__
#define __LLONG_WIDTH__ 64
#define __SIZEOF_LONG_LONG__ 8
#define __builtin_clzll __builtin_clzl
#define __builtin_clrsbll __builtin_clrsbl
#define __builtin_ctzll __builtin_ctzl
#define __builtin_ffsll __builtin_ffsl
#define __builtin_llabs __builtin_labs
#define __builtin_parityll __builtin_parityl
#define __builtin_popcountll __builtin_popcountl

/* It is only a hint, and SPIR-V has none for a pointer of any space. */
#define __builtin_prefetch(pointer, ...) ((void)(pointer))

#include <offze/kernel/overflow.h>

/* Before version 17, the bits of a constant vector become a constant expression, which llvm-spirv
 * crashes on. Those of a variable do not. */
#if __clang_major__ < 17
#define __builtin_astype(value, T)                                                                 \
    __extension__({                                                                                \
        const __auto_type __bits = (value);                                                        \
        __builtin_astype(__bits, T);                                                               \
    })
#endif

/* SPIR-V has no trap, and llvm-spirv would drop it without a word. */
#include <offze/kernel/failure.h>
#define __builtin_trap() OFFZE_DETAIL_FAIL("__builtin_trap() was reached")
