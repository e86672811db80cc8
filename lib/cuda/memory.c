#include "cuda/memory.h"

#include "cuda/records.h"
#include "cuda/wait.h"

enum { PITCH_ALIGNMENT = 256 };

static offze_status give_back(const ofz_cuda_record *record)
{
    if (record->is_registered)
        return offze_memory_unpin(record->start);
    if (!record->pool)
        return offze_memory_free(record->start);
    const offze_status status = offze_queue_free(record->pool->queue, record->start);
    ofz_cuda_stream_release(record->pool);
    return status;
}

void ofz_cuda_free_all(const ofz_cuda_device *device)
{
    for (ofz_cuda_record record; ofz_cuda_take_record(device, &record);)
        give_back(&record);
}

static cudaError_t remember(const ofz_cuda_record *record, void **memory)
{
    if (record->start && !ofz_cuda_add_record(record)) {
        give_back(record);
        return FAIL(cudaErrorMemoryAllocation, "out of host memory");
    }
    *memory = record->start;
    return cudaSuccess;
}

/* To CUDA, more than one allocation may have is just too much. */
static cudaError_t check_allocation(ofz_cuda_device *device, offze_status status)
{
    return ofz_cuda_check(device,
                          status == OFFZE_ERROR_TOO_LARGE ? OFFZE_ERROR_OUT_OF_MEMORY : status);
}

static cudaError_t allocate_on(ofz_cuda_device *device, enum cudaMemoryType type, size_t bytes,
                               unsigned flags, void **memory)
{
    const offze_memory_kind kind = type == cudaMemoryTypeDevice ? OFFZE_MEMORY_DEVICE
                                   : type == cudaMemoryTypeHost ? OFFZE_MEMORY_PINNED
                                                                : OFFZE_MEMORY_SHARED;
    void *start;
    TRY(check_allocation(device, offze_memory_alloc_at(device->handle, kind, bytes, &start,
                                                       ofz_cuda_this_thread.site)));
    return remember(&(ofz_cuda_record){start, bytes, device, type, .flags = flags}, memory);
}

/* Like CUDA's first call, it also makes the default stream, which a program does not time. */
static cudaError_t allocate(enum cudaMemoryType type, size_t bytes, unsigned flags, void **memory)
{
    REQUIRE(memory);
    *memory = NULL;
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    TRY(ofz_cuda_check_health(device));
    if (!device->legacy)
        TRY(ofz_cuda_use_stream(cudaStreamLegacy, &(ofz_cuda_target){0}));
    return allocate_on(device, type, bytes, flags, memory);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate(cudaMemoryTypeDevice, bytes, 0, memory);
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    REQUIRE_FLAGS(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    return allocate(cudaMemoryTypeHost, bytes, flags, memory);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return FAIL(cudaErrorInvalidValue,
                    "the flags %#x are neither cudaMemAttachGlobal nor cudaMemAttachHost", flags);
    return allocate(cudaMemoryTypeManaged, bytes, 0, memory);
}

static cudaError_t allocate_rows(void **memory, size_t *pitch, cudaExtent extent)
{
    size_t padded, bytes;
    if (__builtin_add_overflow(extent.width, -extent.width % PITCH_ALIGNMENT, &padded) ||
        __builtin_mul_overflow(padded, extent.height, &bytes) ||
        __builtin_mul_overflow(bytes, extent.depth, &bytes))
        return FAIL(cudaErrorMemoryAllocation, "%zu x %zu x %zu bytes are too many to count",
                    extent.width, extent.height, extent.depth);
    *pitch = padded;
    return cudaMalloc(memory, bytes);
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height)
{
    REQUIRE(pitch);
    return allocate_rows(memory, pitch, make_cudaExtent(width, height, 1));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent)
{
    REQUIRE(memory);
    *memory = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
    return allocate_rows(&memory->ptr, &memory->pitch, extent);
}

/* A pool goes with its queue, and nothing tells this library when the program destroys a queue of
 * its own. So only streams use theirs. */
cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    REQUIRE(memory);
    *memory = NULL;
    ofz_cuda_target target;
    void *start;
    TRY(ofz_cuda_use_stream(stream, &target));
    if (!target.stream || bytes == 0)
        return allocate_on(target.device, cudaMemoryTypeDevice, bytes, 0, memory);
    TRY(check_allocation(target.device, offze_queue_alloc(target.queue, bytes, &start)));
    target.stream->holders++;
    return remember(&(ofz_cuda_record){start, bytes, target.device, cudaMemoryTypeDevice,
                                       .pool = target.stream},
                    memory);
}

static cudaError_t find_allocation(void *memory, bool is_on_host, ofz_cuda_record *record)
{
    if (!ofz_cuda_find_record(memory, 1, record) || record->start != memory ||
        record->is_registered || (record->type == cudaMemoryTypeHost) != is_on_host)
        return FAIL(cudaErrorInvalidValue, "%p is not the start of a live allocation of %s", memory,
                    is_on_host ? "cudaMallocHost or cudaHostAlloc"
                               : "cudaMalloc or cudaMallocManaged");
    return cudaSuccess;
}

static cudaError_t release(const ofz_cuda_record *record)
{
    if (!ofz_cuda_remove_record(record->start))
        return FAIL(cudaErrorInvalidValue, "%p was freed already", (void *)record->start);
    return ofz_cuda_check(record->device, give_back(record));
}

/* It releases the memory even if the wait reports a failure. */
static cudaError_t wait_and_release(const ofz_cuda_record *record)
{
    const cudaError_t error = ofz_cuda_wait_for_device(record->device);
    if (error != cudaErrorNotPermitted)
        TRY(release(record));
    return error;
}

cudaError_t cudaFree(void *memory)
{
    ofz_cuda_record record;
    if (!memory) /* programs start the runtime with this */
        return cudaMalloc(&memory, 0);
    TRY(find_allocation(memory, false, &record));
    return wait_and_release(&record);
}

cudaError_t cudaFreeHost(void *memory)
{
    ofz_cuda_record record;
    if (!memory)
        return cudaSuccess;
    TRY(find_allocation(memory, true, &record));
    return wait_and_release(&record);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    ofz_cuda_record record;
    ofz_cuda_target target;
    if (!memory)
        return cudaSuccess;
    TRY(find_allocation(memory, false, &record));
    TRY(ofz_cuda_use_stream(stream, &target));
    if (record.pool) /* which may hand the memory to its own queue's next work */
        TRY(ofz_cuda_check(record.device, offze_queue_follow(record.pool->queue, target.queue)));
    return release(&record);
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags)
{
    REQUIRE(memory);
    if (flags & (cudaHostRegisterMapped | cudaHostRegisterIoMemory))
        return FAIL(cudaErrorNotSupported,
                    "kernels cannot use registered memory: allocate it with cudaHostAlloc");
    REQUIRE_FLAGS(flags, cudaHostRegisterPortable | cudaHostRegisterReadOnly);
    ofz_cuda_device *device;
    ofz_cuda_record record;
    TRY(ofz_cuda_get_current_device(&device));
    if (bytes && ofz_cuda_find_record(memory, bytes, &record))
        return FAIL(
            record.is_registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
            "the %zu bytes at %p overlap the %zu at %p, which are %s already", bytes, memory,
            record.bytes, (void *)record.start, record.is_registered ? "registered" : "allocated");
    TRY(ofz_cuda_check(device, offze_memory_pin(device->handle, memory, bytes)));
    record = (ofz_cuda_record){memory, bytes, device, cudaMemoryTypeHost, true, .flags = flags};
    return remember(&record, &memory);
}

cudaError_t cudaHostUnregister(void *memory)
{
    ofz_cuda_record record;
    if (!ofz_cuda_find_record(memory, 1, &record) || !record.is_registered ||
        record.start != memory)
        return FAIL(cudaErrorHostMemoryNotRegistered,
                    "%p is not the start of what cudaHostRegister was given", memory);
    return wait_and_release(&record);
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes)
{
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    if (totalBytes)
        *totalBytes = offze_device_get_info(device->handle)->memory_bytes;
    return freeBytes
               ? ofz_cuda_check(device, offze_device_get_free_memory(device->handle, freeBytes))
               : cudaSuccess;
}
