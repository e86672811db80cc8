#include "cuda/device.h"

#include <stdio.h>
#include <string.h>

ofz_cuda_device ofz_cuda_devices[OFZ_CUDA_MAX_DEVICES];

/* The devices that have ordinals come first. Both counts only grow, under the lock. */
static pthread_mutex_t discovery_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int ordinal_count, known_count;

static pthread_mutex_t failure_lock = PTHREAD_MUTEX_INITIALIZER;

static void add(offze_device *handle, int ordinal)
{
    ofz_cuda_device *device = &ofz_cuda_devices[known_count];
    device->handle = handle;
    device->ordinal = ordinal;
    pthread_mutex_init(&device->stream_lock, NULL);
    known_count++;
}

static offze_status select_sibling(const offze_device *first, int index, offze_device **sibling)
{
    const char *own = offze_device_get_info(first)->selector;
    char selector[64];
    snprintf(selector, sizeof selector, "%.*s:%d", (int)strcspn(own, ":"), own, index);
    return offze_device_select(selector, sibling);
}

/* If OFFZE_DEVICE has an index, the ranks beyond the first device's tiles stay on that device. */
static bool has_siblings(const offze_device *first)
{
    const offze_device_info *info = offze_device_get_info(first);
    const int tiles = info->sub_device_count ? (int)info->sub_device_count : 1;
    offze_device *next;
    return !info->parent && select_sibling(first, 1, &next) == OFFZE_OK &&
           offze_device_select_for_rank(tiles, &next) == OFFZE_OK && next != first &&
           offze_device_get_info(next)->parent != first;
}

static cudaError_t discover(void)
{
    offze_device *first, *next;
    const offze_status status = offze_device_select(NULL, &first);
    if (status != OFFZE_OK)
        return ofz_cuda_translate(status);
    add(first, 0);
    if (has_siblings(first))
        while (known_count < OFZ_CUDA_MAX_DEVICES &&
               select_sibling(first, known_count, &next) == OFFZE_OK)
            add(next, known_count);
    ordinal_count = known_count;
    return cudaSuccess;
}

static cudaError_t start(void)
{
    if (ordinal_count)
        return cudaSuccess;
    pthread_mutex_lock(&discovery_lock);
    const cudaError_t error = ordinal_count ? cudaSuccess : discover();
    pthread_mutex_unlock(&discovery_lock);
    return error;
}

cudaError_t ofz_cuda_get_device(int ordinal, ofz_cuda_device **device)
{
    *device = ofz_cuda_devices;
    TRY(start());
    if (ordinal < 0 || ordinal >= ordinal_count)
        return FAIL(cudaErrorInvalidDevice, "there is no device %d: the count is %d", ordinal,
                    ordinal_count);
    *device += ordinal;
    return cudaSuccess;
}

cudaError_t ofz_cuda_get_current_device(ofz_cuda_device **device)
{
    *device = &ofz_cuda_devices[ofz_cuda_this_thread.ordinal];
    return start();
}

static ofz_cuda_device *find(const offze_device *handle)
{
    for (int i = 0; i < known_count; i++)
        if (ofz_cuda_devices[i].handle == handle)
            return &ofz_cuda_devices[i];
    return NULL;
}

cudaError_t ofz_cuda_get_device_of(offze_device *handle, ofz_cuda_device **device)
{
    if ((*device = find(handle)))
        return cudaSuccess;
    TRY(start());
    pthread_mutex_lock(&discovery_lock);
    if (!find(handle) && known_count < OFZ_CUDA_MAX_DEVICES)
        add(handle, cudaInvalidDeviceId);
    pthread_mutex_unlock(&discovery_lock);
    if (!(*device = find(handle)))
        return FAIL(cudaErrorInvalidDevice, "more than %d devices are in use",
                    OFZ_CUDA_MAX_DEVICES);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    REQUIRE(count);
    const cudaError_t error = start();
    *count = ordinal_count;
    return error;
}

cudaError_t cudaGetDevice(int *device)
{
    REQUIRE(device);
    *device = ofz_cuda_this_thread.ordinal;
    return start();
}

cudaError_t cudaSetDevice(int device)
{
    ofz_cuda_device *chosen;
    TRY(ofz_cuda_get_device(device, &chosen));
    ofz_cuda_this_thread.ordinal = device;
    return cudaSuccess;
}

/* The first failure stays, since later ones may only follow from it. */
static void keep(ofz_cuda_failure *failure)
{
    pthread_mutex_lock(&failure_lock);
    if (failure->error == cudaSuccess) {
        memcpy(failure->message, ofz_cuda_this_thread.message, sizeof failure->message);
        failure->error = ofz_cuda_this_thread.last_error;
    }
    failure->was_reported = false;
    pthread_mutex_unlock(&failure_lock);
}

cudaError_t ofz_cuda_report(ofz_cuda_failure *failure)
{
    pthread_mutex_lock(&failure_lock);
    const cudaError_t error = failure->error;
    if (error != cudaSuccess)
        ofz_cuda_raise(error, failure->message);
    failure->was_reported = true;
    pthread_mutex_unlock(&failure_lock);
    return error;
}

cudaError_t ofz_cuda_blame(ofz_cuda_device *device, offze_status status)
{
    const cudaError_t error = ofz_cuda_translate(status);
    /* CUDA prints a failed assertion, and its programs count on that. */
    if (status == OFFZE_ERROR_KERNEL_FAILED && device->sticky.error == cudaSuccess)
        fprintf(stderr, "%s\n", ofz_cuda_this_thread.message);
    if (status == OFFZE_ERROR_KERNEL_FAILED || status == OFFZE_ERROR_DEVICE_LOST)
        keep(&device->sticky);
    return error;
}

void ofz_cuda_keep_refusal(ofz_cuda_device *device)
{
    keep(&device->refusal);
}

void ofz_cuda_forgive_refusal(ofz_cuda_device *device)
{
    pthread_mutex_lock(&failure_lock);
    if (device->refusal.was_reported)
        device->refusal.error = cudaSuccess;
    pthread_mutex_unlock(&failure_lock);
}
