/* Stands in for Csmith's own header, so that a program is one kernel of the shape of shape.h. Its
 * first output is a hash of all its variables. */
#include <limits.h>
#include <stdint.h>

#include "../shape.h"

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#define KERNEL(name) kernel void name(global const ulong *in, global ulong *out)
#define ITEM get_global_id(0)
#else
#include "../host.h"
#endif

#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <safe_math.h>

static uint64_t hash;

#define main run
#define platform_main_begin()
#define platform_main_end(...)
#define crc32_gentab()
#define printf(...)
#define transparent_crc(value, ...) (hash = hash * 0x9e3779b97f4a7c15ULL + (uint64_t)(value))

int run(void);

KERNEL(csmith)
{
    if (ITEM != 0)
        return;
    run();
    for (int i = 0; i < KERNEL_OUTPUTS; i++)
        out[i] = i == 0 ? hash : 0;
}

#ifndef __OPENCL_VERSION__
const ulong inputs[ITEMS * INPUTS];
host_kernel *const kernels[] = {csmith, 0};
#endif
