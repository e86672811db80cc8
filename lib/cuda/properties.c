/* A device's properties, in CUDA's terms. */
#include <stdio.h>
#include <string.h>

#include "cuda/device.h"

/* What every device of compute capability 7.0 promises a block, and a module. */
enum { SHARED_BYTES_PER_BLOCK = 48 << 10, CONSTANT_BYTES = 64 << 10 };

static int at_most(size_t value, size_t limit)
{
    return (int)MIN(value, limit);
}

static void describe(const offze_device_info *info, cudaDeviceProp *properties)
{
    *properties = (cudaDeviceProp){
        .major = 7,
        .minor = 0,
        .warpSize = OFZ_CUDA_WARP,
        .totalGlobalMem = info->memory_bytes,
        .totalConstMem = CONSTANT_BYTES,
        .memPitch = MIN(info->max_allocation_bytes, INT_MAX),
        .sharedMemPerBlock = MIN(info->local_memory_bytes, SHARED_BYTES_PER_BLOCK),
        .sharedMemPerBlockOptin = info->local_memory_bytes,
        .sharedMemPerMultiprocessor = info->local_memory_bytes,
        .maxThreadsPerBlock = at_most(info->max_group_size, OFZ_CUDA_MAX_BLOCK),
        .maxThreadsDim = {at_most(info->max_group_extent[0], OFZ_CUDA_MAX_BLOCK),
                          at_most(info->max_group_extent[1], OFZ_CUDA_MAX_BLOCK),
                          at_most(info->max_group_extent[2], OFZ_CUDA_MAX_BLOCK_Z)},
        .maxGridSize = {at_most(info->max_group_count[0], INT_MAX),
                        at_most(info->max_group_count[1], OFZ_CUDA_MAX_GRID_YZ),
                        at_most(info->max_group_count[2], OFZ_CUDA_MAX_GRID_YZ)},
        .multiProcessorCount = (int)info->core_count,
        .maxThreadsPerMultiProcessor = (int)info->max_items_per_core,
        .maxBlocksPerMultiProcessor = (int)info->max_items_per_core / OFZ_CUDA_WARP,
        .clockRate = at_most(info->clock_mhz * (size_t)1000, INT_MAX),
        .memoryClockRate = at_most(info->memory_clock_mhz * (size_t)1000, INT_MAX),
        .memoryBusWidth = (int)info->memory_bus_bits,
        .l2CacheSize = at_most(info->cache_bytes, INT_MAX),
        .computeMode = cudaComputeModeDefault,
        .integrated = info->is_integrated,
        .ECCEnabled = info->has_ecc,
        .deviceOverlap = info->has_copy_engine,
        .asyncEngineCount = info->has_copy_engine,
        .concurrentKernels = 1,
        .streamPrioritiesSupported = 1,
        .unifiedAddressing = 1,
        .canMapHostMemory = 1,
        .hostRegisterSupported = 1,
        .memoryPoolsSupported = 1,
        .managedMemory = info->has_shared_memory,
        .concurrentManagedAccess = info->shares_concurrently,
    };
    snprintf(properties->name, sizeof properties->name, "%s", info->name);
    memcpy(properties->uuid.bytes, info->uuid, sizeof properties->uuid.bytes);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    REQUIRE(properties);
    ofz_cuda_device *found;
    TRY(ofz_cuda_get_device(device, &found));
    describe(offze_device_get_info(found->handle), properties);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    REQUIRE(value);
    cudaDeviceProp properties;
    TRY(cudaGetDeviceProperties(&properties, device));
    switch (attribute) {
#define READ(name, number, field)                                                                  \
    case name:                                                                                     \
        *value = (int)properties.field;                                                            \
        return cudaSuccess;
        OFFZE_DETAIL_CUDA_ATTRIBUTES(READ)
    }
    return FAIL(cudaErrorInvalidValue, "%d is no attribute that offze knows", (int)attribute);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    REQUIRE(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

/* The newest runtime that the driver supports. */
cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}
