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

/* SPIR-V has no trap, and llvm-spirv would drop it without a word. */
#include <offze/kernel/failure.h>
#define __builtin_trap() OFFZE_DETAIL_FAIL("__builtin_trap() was reached")
