#include "driver/cuda/device.h"

#include <stdio.h>
#include <string.h>

#include "ptx_launch.h"

enum {
    NVIDIA = 0x10de,
    OLDEST_COMPUTE_CAPABILITY = 7,
    EARLY_START_COMPUTE_CAPABILITY = 9,
    /* A larger kernel runs too long to gain from it. */
    EARLY_START_GROUPS_PER_MULTIPROCESSOR = 4,
    BEST_GROUP_SIZE = 256
};

static ofz_backend_device devices[OFZ_MAX_DEVICES];

static uint32_t attribute(CUdevice handle, CUdevice_attribute which)
{
    int value = 0;
    ofz_cuda.cuDeviceGetAttribute(&value, which, handle);
    return (uint32_t)value;
}

#define ATTRIBUTE(name) attribute(handle, CU_DEVICE_ATTRIBUTE_##name)

static void initialize(CUdevice handle, ofz_backend_device *device)
{
    *device = (ofz_backend_device){
        .handle = handle,
        .multiprocessors = ATTRIBUTE(MULTIPROCESSOR_COUNT),
        .max_grid = {ATTRIBUTE(MAX_GRID_DIM_X), ATTRIBUTE(MAX_GRID_DIM_Y),
                     ATTRIBUTE(MAX_GRID_DIM_Z)},
        .max_pitch = ATTRIBUTE(MAX_PITCH),
        .max_local_bytes = ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .clock_lock = PTHREAD_MUTEX_INITIALIZER,
        .staging_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    snprintf(device->architecture, sizeof device->architecture, "sm_%u%u",
             ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR), ATTRIBUTE(COMPUTE_CAPABILITY_MINOR));
    if (ofz_cuda.add_edges && ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) >= EARLY_START_COMPUTE_CAPABILITY)
        device->early_start_groups =
            device->multiprocessors * EARLY_START_GROUPS_PER_MULTIPROCESSOR;
}

static CUresult describe(ofz_backend_device *device, ofz_device_description *description)
{
    CUdevice handle = device->handle;
    size_t memory_bytes;
    CUuuid uuid;
    OFZ_CUDA_TRY(ofz_cuda.cuDeviceTotalMem(&memory_bytes, handle));
    OFZ_CUDA_TRY(ofz_cuda.cuDeviceGetUuid(&uuid, handle));
    *description = (ofz_device_description){
        .device = device,
        .type = ZE_DEVICE_TYPE_GPU,
        .vendor_id = NVIDIA,
        .features = OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16 | OFFZE_FEATURE_INT64_ATOMICS,
        .is_integrated = ATTRIBUTE(INTEGRATED),
        .has_copy_engine = ATTRIBUTE(ASYNC_ENGINE_COUNT) > 0,
        .compute_units = device->multiprocessors,
        .simd_width = ATTRIBUTE(WARP_SIZE),
        .threads_per_unit =
            ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR) / OFZ_MAX(ATTRIBUTE(WARP_SIZE), 1),
        .sub_group_size_count = 1,
        .sub_group_sizes = {ATTRIBUTE(WARP_SIZE)},
        .clock_mhz = ATTRIBUTE(CLOCK_RATE) / 1000,
        .memory_clock_mhz = ATTRIBUTE(MEMORY_CLOCK_RATE) / 1000,
        .memory_bus_bits = ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH),
        .shares_concurrently = ATTRIBUTE(CONCURRENT_MANAGED_ACCESS),
        .memory_bytes = memory_bytes,
        .max_allocation_bytes = memory_bytes,
        .cache_bytes = ATTRIBUTE(L2_CACHE_SIZE),
        .local_bytes = device->max_local_bytes,
        .argument_bytes = OFZ_PTX_ARGUMENT_BYTES,
        .fill_pattern_bytes = OFZ_MAX_FILL_PATTERN,
        .max_group_size = ATTRIBUTE(MAX_THREADS_PER_BLOCK),
        .max_group_extent = {ATTRIBUTE(MAX_BLOCK_DIM_X), ATTRIBUTE(MAX_BLOCK_DIM_Y),
                             ATTRIBUTE(MAX_BLOCK_DIM_Z)},
        .max_group_count = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .best_group_size = BEST_GROUP_SIZE,
        .best_group_count = device->multiprocessors,
    };
    memcpy(description->uuid.id, uuid.bytes, sizeof description->uuid.id);
    return ofz_cuda.cuDeviceGetName(description->name, sizeof description->name, handle);
}

static CUresult describe_all(ofz_device_description *descriptions, int *present, uint32_t *count)
{
    OFZ_CUDA_TRY(ofz_cuda.cuDeviceGetCount(present));
    for (int ordinal = 0; ordinal < *present && *count < OFZ_MAX_DEVICES; ordinal++) {
        CUdevice handle;
        OFZ_CUDA_TRY(ofz_cuda.cuDeviceGet(&handle, ordinal));
        if (ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) < OLDEST_COMPUTE_CAPABILITY)
            continue;
        initialize(handle, &devices[*count]);
        OFZ_CUDA_TRY(describe(&devices[*count], &descriptions[*count]));
        ++*count;
    }
    return CUDA_SUCCESS;
}

offze_status ofz_cuda_discover(ofz_device_description *descriptions, uint32_t *count)
{
    OFZ_TRY(ofz_cuda_open());
    int present = 0;
    *count = 0;
    CUresult result = describe_all(descriptions, &present, count);
    if (result != CUDA_SUCCESS)
        return ofz_fail(OFFZE_ERROR_DRIVER, "CUDA cannot list its GPUs: %s",
                        ofz_cuda_describe(result));
    if (*count == 0)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND,
                        "none of CUDA's %d GPUs has compute capability %d.0 or later", present,
                        OLDEST_COMPUTE_CAPABILITY);
    return OFFZE_OK;
}

ofz_backend_device *ofz_cuda_find_started(ofz_backend_device *otherwise)
{
    for (ofz_backend_device *device = devices; device < devices + OFZ_MAX_DEVICES; device++)
        if (atomic_load(&device->context))
            return device;
    return otherwise;
}

static CUresult get_context(ofz_backend_device *device, CUcontext *context)
{
    *context = atomic_load(&device->context);
    if (*context)
        return CUDA_SUCCESS;
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&device->lock);
    *context = atomic_load(&device->context);
    if (!*context)
        result = ofz_cuda.cuDevicePrimaryCtxRetain(context, device->handle);
    if (result == CUDA_SUCCESS)
        atomic_store(&device->context, *context);
    pthread_mutex_unlock(&device->lock);
    return result;
}

CUresult ofz_cuda_switch_context(ofz_backend_device *device, CUcontext current, bool *pushed)
{
    CUcontext context;
    OFZ_CUDA_TRY(get_context(device, &context));
    /* The CUDA runtime would give a thread that has none this very context, so it may stay. */
    if (!current && device->handle == 0)
        return ofz_cuda.cuCtxSetCurrent(context);
    OFZ_CUDA_TRY(ofz_cuda.cuCtxPushCurrent(context));
    *pushed = true;
    return CUDA_SUCCESS;
}

bool ofz_cuda_can_access_peer(ofz_backend_device *device, ofz_backend_device *peer)
{
    int possible = 0;
    CUcontext peer_context;
    ofz_cuda.cuDeviceCanAccessPeer(&possible, device->handle, peer->handle);
    if (!possible || get_context(peer, &peer_context) != CUDA_SUCCESS)
        return false;
    CUresult result = OFZ_CUDA_ON(device, ofz_cuda.cuCtxEnablePeerAccess(peer_context, 0));
    return result == CUDA_SUCCESS || result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}
