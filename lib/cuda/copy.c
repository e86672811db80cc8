/* Copies, and when each of them returns. */
#include "cuda/module.h"
#include "cuda/records.h"
#include "cuda/rows.h"
#include "cuda/wait.h"

typedef struct request {
    cudaMemcpy3DParms copy;
    bool is_linear; /* then it has no pitches and no positions */
    bool is_async;
    ofz_cuda_target target;
    ofz_cuda_place to, from;
} request;

static bool is_pageable(ofz_cuda_place place)
{
    return place.type == cudaMemoryTypeUnregistered;
}

static bool is_on_own_device(const request *r, ofz_cuda_place place)
{
    return place.type == cudaMemoryTypeDevice && place.device == r->target.device->handle;
}

/* The addresses decide the direction. The kind only shows an address that was never allocated. */
static cudaError_t locate_ends(request *r)
{
    const cudaMemcpy3DParms *copy = &r->copy;
    ofz_cuda_device *device = r->target.device;
    if (!copy->dstPtr.ptr || !copy->srcPtr.ptr)
        return FAIL(cudaErrorInvalidValue, "the copy's %s is NULL",
                    copy->dstPtr.ptr ? "source" : "target");
    TRY(ofz_cuda_check(device, ofz_cuda_locate(device, copy->dstPtr.ptr, &r->to)));
    TRY(ofz_cuda_check(device, ofz_cuda_locate(device, copy->srcPtr.ptr, &r->from)));
    const bool to_device = copy->kind == cudaMemcpyHostToDevice;
    const bool from_device = copy->kind == cudaMemcpyDeviceToHost;
    if ((to_device || from_device || copy->kind == cudaMemcpyDeviceToDevice) &&
        is_pageable(r->to) && is_pageable(r->from) && !device->has_unknown_symbols)
        return FAIL(cudaErrorInvalidValue, "%p is not device memory, or was freed",
                    from_device ? copy->srcPtr.ptr : copy->dstPtr.ptr);
    return cudaSuccess;
}

/* A synchronous copy also follows the work of another device that has one of its ends. */
static cudaError_t wait_for_owner(const request *r, ofz_cuda_place place)
{
    ofz_cuda_device *owner;
    if (r->is_async || place.type != cudaMemoryTypeDevice || is_on_own_device(r, place))
        return cudaSuccess;
    TRY(ofz_cuda_get_device_of(place.device, &owner));
    return ofz_cuda_wait_for_device(owner);
}

/* A graph must read the program's memory anew at each replay. */
static bool can_be_staged(const request *r)
{
    return r->is_async && r->is_linear && r->copy.extent.width <= OFZ_CUDA_MAX_STAGED_BYTES &&
           is_pageable(r->from) && !is_pageable(r->to) && r->target.stream &&
           !r->target.device->has_unknown_symbols && !offze_queue_is_recording(r->target.queue);
}

static offze_status enqueue(const request *r, bool is_staged)
{
    const cudaMemcpy3DParms *copy = &r->copy;
    offze_queue *queue = r->target.queue;
    void *to = copy->dstPtr.ptr, *from = copy->srcPtr.ptr;
    if (!r->is_linear)
        return ofz_cuda_copy_rows(
            queue, ofz_cuda_place_of(copy->dstPtr, copy->dstPos, copy->extent),
            ofz_cuda_place_of(copy->srcPtr, copy->srcPos, copy->extent), copy->extent);
    if (is_staged)
        return ofz_cuda_stage(&r->target.stream->staging, queue, to, from, copy->extent.width,
                              ofz_cuda_this_thread.site);
    return to == from ? OFFZE_OK
                      : offze_queue_copy_at(queue, to, from, copy->extent.width,
                                            ofz_cuda_this_thread.site);
}

/* With its target set. */
static cudaError_t submit(request *r)
{
    if ((unsigned)r->copy.kind > cudaMemcpyDefault)
        return FAIL(cudaErrorInvalidMemcpyDirection, "%d is no kind of copy", (int)r->copy.kind);
    if (ofz_cuda_is_empty(r->copy.extent))
        return cudaSuccess;
    TRY(locate_ends(r));
    TRY(wait_for_owner(r, r->to));
    TRY(wait_for_owner(r, r->from));
    const bool is_staged = can_be_staged(r);
    const bool blocks = r->is_async ? !is_staged && (is_pageable(r->to) || is_pageable(r->from)) &&
                                          !offze_queue_is_recording(r->target.queue)
                                    : !is_on_own_device(r, r->to) || !is_on_own_device(r, r->from);
    TRY(ofz_cuda_check(r->target.device, enqueue(r, is_staged)));
    if (!blocks)
        return cudaSuccess;
    TRY(ofz_cuda_wait_for_stream(&r->target));
    return ofz_cuda_check_refusal(r->target.device);
}

static request linear(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, bool is_async)
{
    return (request){
        {.dstPtr.ptr = to, .srcPtr.ptr = (void *)from, .extent = {bytes, 1, 1}, .kind = kind},
        .is_linear = true,
        .is_async = is_async};
}

static cudaError_t copy_bytes(request r, cudaStream_t stream)
{
    TRY(ofz_cuda_use_stream(stream, &r.target));
    return submit(&r);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind)
{
    return copy_bytes(linear(to, from, bytes, kind, false), NULL);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return copy_bytes(linear(to, from, bytes, kind, true), stream);
}

static cudaError_t check_ordinals(int first, int second)
{
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_device(first, &device));
    return ofz_cuda_get_device(second, &device);
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes)
{
    TRY(check_ordinals(toDevice, fromDevice));
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream)
{
    TRY(check_ordinals(toDevice, fromDevice));
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

static cudaError_t copy_pitched(const cudaMemcpy3DParms *copy, bool is_async, cudaStream_t stream)
{
    REQUIRE(copy);
    if (copy->srcArray || copy->dstArray)
        return FAIL(cudaErrorNotSupported, "offze has no CUDA arrays: use srcPtr and dstPtr");
    if (!ofz_cuda_is_empty(copy->extent)) {
        TRY(ofz_cuda_check_pitch(copy->dstPtr, copy->dstPos, copy->extent));
        TRY(ofz_cuda_check_pitch(copy->srcPtr, copy->srcPos, copy->extent));
    }
    return copy_bytes((request){*copy, .is_async = is_async}, stream);
}

static cudaMemcpy3DParms planar(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                size_t width, size_t height, cudaMemcpyKind kind)
{
    return (cudaMemcpy3DParms){.dstPtr = {to, to_pitch, width, height},
                               .srcPtr = {(void *)from, from_pitch, width, height},
                               .extent = {width, height, 1},
                               .kind = kind};
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind)
{
    const cudaMemcpy3DParms copy = planar(to, toPitch, from, fromPitch, width, height, kind);
    return copy_pitched(&copy, false, NULL);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
    const cudaMemcpy3DParms copy = planar(to, toPitch, from, fromPitch, width, height, kind);
    return copy_pitched(&copy, true, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy)
{
    return copy_pitched(copy, false, NULL);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_pitched(copy, true, stream);
}

static cudaError_t get_variable(const void *symbol, ofz_cuda_device *device,
                                const ofz_cuda_instance **variable)
{
    ofz_cuda_place place;
    TRY(ofz_cuda_get_instance(symbol, false, device, variable));
    TRY(ofz_cuda_check(device, ofz_cuda_locate(device, (*variable)->handle, &place)));
    if (is_pageable(place))
        device->has_unknown_symbols = true;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **memory, const void *symbol)
{
    REQUIRE(memory);
    ofz_cuda_device *device;
    const ofz_cuda_instance *variable;
    TRY(ofz_cuda_get_current_device(&device));
    TRY(get_variable(symbol, device, &variable));
    *memory = variable->handle;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    REQUIRE(bytes);
    ofz_cuda_device *device;
    const ofz_cuda_instance *variable;
    TRY(ofz_cuda_get_current_device(&device));
    TRY(get_variable(symbol, device, &variable));
    *bytes = variable->bytes;
    return cudaSuccess;
}

/* The request has the symbol in place of one end. */
static cudaError_t copy_symbol(request r, bool is_target, size_t offset, cudaStream_t stream)
{
    void **end = is_target ? &r.copy.dstPtr.ptr : &r.copy.srcPtr.ptr;
    const size_t bytes = r.copy.extent.width;
    const ofz_cuda_instance *variable;
    TRY(ofz_cuda_use_stream(stream, &r.target));
    TRY(get_variable(*end, r.target.device, &variable));
    if (r.copy.kind == cudaMemcpyHostToHost ||
        r.copy.kind == (is_target ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return FAIL(cudaErrorInvalidMemcpyDirection, "a symbol is on the device, not on the host");
    if (offset > variable->bytes || bytes > variable->bytes - offset)
        return FAIL(cudaErrorInvalidValue, "%zu bytes at offset %zu leave a variable of %zu bytes",
                    bytes, offset, variable->bytes);
    *end = (char *)variable->handle + offset;
    return submit(&r);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind)
{
    return copy_symbol(linear((void *)symbol, from, bytes, kind, false), true, offset, NULL);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind)
{
    return copy_symbol(linear(to, symbol, bytes, kind, false), false, offset, NULL);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_symbol(linear((void *)symbol, from, bytes, kind, true), true, offset, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_symbol(linear(to, symbol, bytes, kind, true), false, offset, stream);
}
