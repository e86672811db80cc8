#include "cuda/stream.h"

#include <stdlib.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -1 };

static pthread_mutex_t map_lock = PTHREAD_MUTEX_INITIALIZER; /* for writers */
ofz_cuda_map ofz_cuda_streams;

static bool set_record(offze_queue *queue, ofz_cuda_stream *stream)
{
    pthread_mutex_lock(&map_lock);
    const bool is_set = ofz_cuda_map_set(&ofz_cuda_streams, queue, stream);
    pthread_mutex_unlock(&map_lock);
    return is_set;
}

void ofz_cuda_stream_release(ofz_cuda_stream *stream)
{
    if (--stream->holders != 0)
        return;
    offze_queue_destroy(stream->queue);
    ofz_cuda_staging_destroy(&stream->staging);
    free(stream);
}

/* Only the default streams have names, and no call of the program's destroys those. */
static cudaError_t create(ofz_cuda_device *device, const char *name, int priority,
                          ofz_cuda_stream **stream)
{
    ofz_cuda_stream *made = malloc(sizeof *made);
    if (!made)
        return FAIL(cudaErrorMemoryAllocation, "out of host memory");
    *made = (ofz_cuda_stream){.device = device,
                              .priority = priority,
                              .holders = 1,
                              .staging.lock = PTHREAD_MUTEX_INITIALIZER};
    const offze_queue_desc desc = {sizeof desc, ofz_cuda_this_thread.site, device->handle, name,
                                   priority ? OFFZE_PRIORITY_HIGH : OFFZE_PRIORITY_NORMAL};
    cudaError_t error = ofz_cuda_check(device, offze_queue_create(&desc, &made->queue));
    if (error == cudaSuccess && !set_record(made->queue, made))
        error = FAIL(cudaErrorMemoryAllocation, "out of host memory");
    if (error != cudaSuccess) {
        ofz_cuda_stream_release(made);
        return error;
    }
    if (name)
        offze_keep_until_exit(made->queue);
    *stream = made;
    return cudaSuccess;
}

static void discard(ofz_cuda_stream *stream)
{
    set_record(stream->queue, NULL);
    ofz_cuda_stream_release(stream);
}

static void link_stream(ofz_cuda_stream *stream, bool is_blocking, const ofz_cuda_thread *owner)
{
    ofz_cuda_device *device = stream->device;
    pthread_mutex_lock(&device->stream_lock);
    stream->is_blocking = is_blocking;
    stream->owner = owner;
    stream->next = device->streams;
    device->streams = stream;
    device->blocking_count += is_blocking;
    pthread_mutex_unlock(&device->stream_lock);
}

/* It waits first, since the legacy stream cannot follow work that it no longer knows. */
static cudaError_t destroy(ofz_cuda_stream *stream)
{
    ofz_cuda_device *device = stream->device;
    const offze_status status = offze_queue_wait(stream->queue);
    const cudaError_t error = ofz_cuda_check(device, status);
    if (status == OFFZE_ERROR_DEADLOCK)
        return error;
    pthread_mutex_lock(&device->stream_lock);
    ofz_cuda_stream **link = &device->streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    device->blocking_count -= stream->is_blocking;
    pthread_mutex_unlock(&device->stream_lock);
    discard(stream);
    return error;
}

void ofz_cuda_destroy_streams(ofz_cuda_device *device)
{
    pthread_mutex_lock(&device->stream_lock);
    ofz_cuda_stream *stream = device->streams, *legacy = atomic_exchange(&device->legacy, NULL);
    device->streams = NULL;
    device->blocking_count = 0;
    pthread_mutex_unlock(&device->stream_lock);
    for (ofz_cuda_stream *next; stream; stream = next) {
        next = stream->next;
        discard(stream);
    }
    if (legacy)
        discard(legacy);
}

static cudaError_t get_legacy(ofz_cuda_stream **stream)
{
    ofz_cuda_device *device;
    ofz_cuda_stream *made;
    TRY(ofz_cuda_get_current_device(&device));
    if ((*stream = device->legacy))
        return cudaSuccess;
    TRY(create(device, "default stream", 0, &made));
    if (atomic_compare_exchange_strong(&device->legacy, stream, made))
        *stream = made;
    else
        discard(made);
    return cudaSuccess;
}

static ofz_cuda_stream *find_own(ofz_cuda_device *device, const ofz_cuda_thread *owner)
{
    pthread_mutex_lock(&device->stream_lock);
    ofz_cuda_stream *stream = device->streams;
    while (stream && stream->owner != owner)
        stream = stream->next;
    pthread_mutex_unlock(&device->stream_lock);
    return stream;
}

static pthread_key_t exit_key;
static bool has_exit_key;

static void end_thread(void *owner)
{
    for (ofz_cuda_device *device = ofz_cuda_devices;
         device < ofz_cuda_devices + OFZ_CUDA_MAX_DEVICES; device++) {
        ofz_cuda_stream *stream = device->blocking_count ? find_own(device, owner) : NULL;
        if (stream)
            destroy(stream);
    }
}

static void make_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
}

static cudaError_t get_per_thread(ofz_cuda_stream **stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    if ((*stream = find_own(device, &ofz_cuda_this_thread)))
        return cudaSuccess;
    pthread_once(&once, make_exit_key);
    if (!has_exit_key || pthread_setspecific(exit_key, &ofz_cuda_this_thread) != 0)
        return FAIL(cudaErrorOperatingSystem, "the thread has no room for a stream of its own");
    TRY(create(device, "per-thread stream", 0, stream));
    link_stream(*stream, true, &ofz_cuda_this_thread);
    return cudaSuccess;
}

static cudaError_t find(cudaStream_t handle, ofz_cuda_target *target)
{
    handle = ofz_cuda_resolve(handle);
    ofz_cuda_stream *stream = ofz_cuda_look_up_stream(ofz_cuda_this_thread.ordinal, handle);
    if (!stream && ofz_cuda_is_legacy(handle))
        TRY(get_legacy(&stream));
    else if (handle == cudaStreamPerThread)
        TRY(get_per_thread(&stream));
    if (stream) {
        *target = (ofz_cuda_target){stream->queue, stream->device, stream};
        return cudaSuccess;
    }
    offze_device *device = offze_queue_get_device(handle);
    if (!device)
        return FAIL(cudaErrorInvalidResourceHandle, "%s", offze_last_error()->message);
    *target = (ofz_cuda_target){.queue = handle};
    return ofz_cuda_get_device_of(device, &target->device);
}

/* offze knows what each queue follows already, also of work that the program has enqueued through
 * offze's own calls. So nothing is noted here. */
cudaError_t ofz_cuda_order(const ofz_cuda_stream *stream)
{
    ofz_cuda_device *device = stream->device;
    const ofz_cuda_stream *legacy = device->legacy;
    offze_status status = OFFZE_OK;
    if (stream == legacy) {
        pthread_mutex_lock(&device->stream_lock);
        for (ofz_cuda_stream *other = device->streams; other && !status; other = other->next)
            if (other->is_blocking)
                status = offze_queue_follow(stream->queue, other->queue);
        pthread_mutex_unlock(&device->stream_lock);
    } else if (legacy && stream->is_blocking) {
        status = offze_queue_follow(stream->queue, legacy->queue);
    }
    return ofz_cuda_check(device, status);
}

cudaError_t ofz_cuda_use_stream(cudaStream_t stream, ofz_cuda_target *target)
{
    TRY(find(stream, target));
    TRY(ofz_cuda_check_health(target->device));
    return target->device->blocking_count && target->stream ? ofz_cuda_order(target->stream)
                                                            : cudaSuccess;
}

cudaError_t offze_cuda_get_queue(cudaStream_t stream, offze_queue **queue)
{
    REQUIRE(queue);
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    *queue = target.queue;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    REQUIRE(stream);
    REQUIRE_FLAGS(flags, cudaStreamNonBlocking);
    ofz_cuda_device *device;
    ofz_cuda_stream *made;
    TRY(ofz_cuda_get_current_device(&device));
    TRY(ofz_cuda_check_health(device));
    TRY(create(device, NULL, priority < LEAST_PRIORITY ? GREATEST_PRIORITY : LEAST_PRIORITY,
               &made));
    link_stream(made, !(flags & cudaStreamNonBlocking), NULL);
    *stream = made->queue;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    ofz_cuda_stream *found = ofz_cuda_map_get(&ofz_cuda_streams, stream);
    if (!found || found->owner || found == found->device->legacy)
        return FAIL(cudaErrorInvalidResourceHandle,
                    "%p is not a live stream that cudaStreamCreate has made", (void *)stream);
    return destroy(found);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    REQUIRE(flags);
    ofz_cuda_target target;
    TRY(find(stream, &target));
    const bool is_ordered =
        target.stream && (target.stream->is_blocking || target.stream == target.device->legacy);
    *flags = is_ordered ? cudaStreamDefault : cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    REQUIRE(priority);
    ofz_cuda_target target;
    TRY(find(stream, &target));
    *priority = target.stream ? target.stream->priority : LEAST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = LEAST_PRIORITY;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}
