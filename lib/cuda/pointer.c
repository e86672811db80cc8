/* Questions and hints about memory that exists. */
#include "cuda/records.h"

static cudaError_t locate(const void *memory, ofz_cuda_place *place)
{
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    const offze_status status = ofz_cuda_locate(device, memory, place);
    /* To CUDA, memory that was freed is merely unknown. */
    return ofz_cuda_check(device, status == OFFZE_ERROR_INVALID_POINTER ? OFFZE_OK : status);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory)
{
    REQUIRE(attributes);
    ofz_cuda_place place;
    ofz_cuda_device *owner = NULL;
    TRY(locate(memory, &place));
    if (place.device)
        TRY(ofz_cuda_get_device_of(place.device, &owner));
    *attributes = (cudaPointerAttributes){
        place.type, owner ? owner->ordinal : cudaInvalidDeviceId,
        .devicePointer = owner && !place.is_registered ? (void *)memory : NULL,
        .hostPointer = place.type != cudaMemoryTypeDevice ? (void *)memory : NULL};
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost, unsigned flags)
{
    REQUIRE(onDevice);
    REQUIRE_FLAGS(flags, 0);
    ofz_cuda_place place;
    TRY(locate(onHost, &place));
    if (place.is_registered)
        return FAIL(cudaErrorNotSupported,
                    "kernels cannot use registered memory: allocate it with cudaHostAlloc");
    if (place.type != cudaMemoryTypeHost && place.type != cudaMemoryTypeManaged)
        return FAIL(cudaErrorInvalidValue, "%p is not pinned memory", onHost);
    *onDevice = onHost;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *memory)
{
    REQUIRE(flags);
    ofz_cuda_record record;
    if (!ofz_cuda_find_record(memory, 1, &record) || record.type != cudaMemoryTypeHost)
        return FAIL(cudaErrorInvalidValue, "%p is not memory of cudaHostAlloc", memory);
    *flags = record.flags;
    return cudaSuccess;
}

/* `ordinal` may stand for the host, and `device` is then NULL. */
static cudaError_t check_hint(const void *memory, size_t bytes, int ordinal,
                              ofz_cuda_device **device)
{
    ofz_cuda_place place;
    TRY(locate(memory, &place));
    if (place.type != cudaMemoryTypeManaged)
        return FAIL(cudaErrorInvalidValue, "%p is not managed memory", memory);
    const offze_status status = offze_memory_check(place.device, memory, bytes);
    if (status != OFFZE_OK)
        return ofz_cuda_translate(status);
    *device = NULL;
    return ordinal == cudaCpuDeviceId ? cudaSuccess : ofz_cuda_get_device(ordinal, device);
}

/* Level Zero moves memory ahead only to the queue's own device. */
cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, int device, cudaStream_t stream)
{
    ofz_cuda_device *wanted = NULL;
    ofz_cuda_target target;
    TRY(check_hint(memory, bytes, device, &wanted));
    TRY(ofz_cuda_use_stream(stream, &target));
    if (wanted != target.device)
        return cudaSuccess;
    return ofz_cuda_check(target.device, offze_queue_prefetch_memory(target.queue, memory, bytes));
}

cudaError_t cudaMemAdvise(const void *memory, size_t bytes, enum cudaMemoryAdvise advice,
                          int device)
{
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
        return FAIL(cudaErrorInvalidValue, "%d is no advice", (int)advice);
    const bool names_device =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return check_hint(memory, bytes, names_device ? device : cudaCpuDeviceId,
                      &(ofz_cuda_device *){0});
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t bytes,
                                     unsigned flags)
{
    REQUIRE_FLAGS(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    TRY(check_hint(memory, bytes, cudaCpuDeviceId, &(ofz_cuda_device *){0}));
    return ofz_cuda_use_stream(stream, &(ofz_cuda_target){0});
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    ofz_cuda_device *found;
    REQUIRE(pool);
    TRY(ofz_cuda_get_device(device, &found));
    *pool = found->handle;
    return cudaSuccess;
}

/* A queue's pool keeps its memory until the device runs short, whatever the threshold. */
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    REQUIRE(pool);
    REQUIRE(value);
    if (attribute != cudaMemPoolAttrReleaseThreshold)
        return FAIL(cudaErrorInvalidValue, "%d is no attribute that can be set", (int)attribute);
    return cudaSuccess;
}
