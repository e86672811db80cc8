/* These succeed and do nothing, as they do in a CUDA program that has no profiler attached.
 * OFFZE_PROFILE covers the whole run. */
#ifndef OFFZE_CUDA_PROFILER_API_H
#define OFFZE_CUDA_PROFILER_API_H

#include "driver_types.h"

static __inline__ cudaError_t cudaProfilerStart(void)
{
    return cudaSuccess;
}

static __inline__ cudaError_t cudaProfilerStop(void)
{
    return cudaSuccess;
}

#endif
