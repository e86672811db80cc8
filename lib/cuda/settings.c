/* What a program sets on a device. It can read each back, and none changes how the device works. */
#include <offze/interop.h>

#include "cuda/device.h"

static cudaError_t get_settings(struct ofz_cuda_settings **settings)
{
    ofz_cuda_device *device;
    const cudaError_t error = ofz_cuda_get_current_device(&device);
    *settings = &device->settings;
    return error;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    REQUIRE_FLAGS(flags, cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
    struct ofz_cuda_settings *settings;
    TRY(get_settings(&settings));
    settings->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    REQUIRE(flags);
    struct ofz_cuda_settings *settings;
    TRY(get_settings(&settings));
    *flags = settings->flags | cudaDeviceMapHost;
    return cudaSuccess;
}

static cudaError_t find_limit(enum cudaLimit limit, atomic_size_t **value)
{
    struct ofz_cuda_settings *settings;
    if ((unsigned)limit >= OFZ_CUDA_LIMITS)
        return FAIL(cudaErrorUnsupportedLimit, "%d is no limit", (int)limit);
    TRY(get_settings(&settings));
    *value = &settings->limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    atomic_size_t *kept;
    TRY(find_limit(limit, &kept));
    *kept = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    REQUIRE(value);
    atomic_size_t *kept;
    TRY(find_limit(limit, &kept));
    *value = *kept;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    struct ofz_cuda_settings *settings;
    if ((unsigned)config > cudaFuncCachePreferEqual)
        return FAIL(cudaErrorInvalidValue, "%d is no configuration of the cache", (int)config);
    TRY(get_settings(&settings));
    settings->cache_config = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    REQUIRE(config);
    struct ofz_cuda_settings *settings;
    TRY(get_settings(&settings));
    *config = settings->cache_config;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    struct ofz_cuda_settings *settings;
    if ((unsigned)config > cudaSharedMemBankSizeEightByte)
        return FAIL(cudaErrorInvalidValue, "%d is no size of a bank", (int)config);
    TRY(get_settings(&settings));
    settings->bank_config = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    REQUIRE(config);
    struct ofz_cuda_settings *settings;
    TRY(get_settings(&settings));
    *config = settings->bank_config;
    return cudaSuccess;
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
    return cudaDeviceSetCacheConfig(config);
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
    return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer)
{
    REQUIRE(canAccess);
    ofz_cuda_device *own, *other;
    offze_ze_device first, second;
    ze_bool_t reaches = false;
    TRY(ofz_cuda_get_device(device, &own));
    TRY(ofz_cuda_get_device(peer, &other));
    TRY(ofz_cuda_check(own, offze_device_get_ze(own->handle, &first)));
    TRY(ofz_cuda_check(other, offze_device_get_ze(other->handle, &second)));
    *canAccess = own != other && first.context == second.context &&
                 OFFZE_ZE(own->handle, zeDeviceCanAccessPeer)(first.device, second.device,
                                                              &reaches) == ZE_RESULT_SUCCESS &&
                 reaches;
    return cudaSuccess;
}

/* Devices that can reach each other always do, so these two only keep CUDA's account. */
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    REQUIRE_FLAGS(flags, 0);
    const int own = ofz_cuda_this_thread.ordinal;
    int reaches;
    TRY(cudaDeviceCanAccessPeer(&reaches, own, peer));
    if (!reaches)
        return FAIL(own == peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported,
                    "device %d cannot have device %d as a peer", own, peer);
    const uint64_t bit = UINT64_C(1) << peer;
    if (atomic_fetch_or(&ofz_cuda_devices[own].settings.peers, bit) & bit)
        return FAIL(cudaErrorPeerAccessAlreadyEnabled, "device %d is a peer already", peer);
    return cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    ofz_cuda_device *other;
    TRY(ofz_cuda_get_device(peer, &other));
    const uint64_t bit = UINT64_C(1) << peer;
    if (!(atomic_fetch_and(&ofz_cuda_devices[ofz_cuda_this_thread.ordinal].settings.peers, ~bit) &
          bit))
        return FAIL(cudaErrorPeerAccessNotEnabled, "device %d is not a peer", peer);
    return cudaSuccess;
}
