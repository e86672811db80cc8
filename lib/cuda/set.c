/* cudaMemset and its pitched forms. */
#include "cuda/records.h"
#include "cuda/rows.h"
#include "cuda/wait.h"

enum { MAX_SCRATCH_BYTES = 16 << 20 };

static offze_status fill(offze_queue *queue, void *to, unsigned char value, size_t bytes)
{
    return offze_queue_fill_at(queue, to, &value, 1, bytes, ofz_cuda_this_thread.site);
}

/* offze fills no regions, so bands of rows are copied from scratch memory that has the value. */
static offze_status fill_rows(offze_queue *queue, cudaPitchedPtr to, unsigned char value,
                              cudaExtent extent)
{
    const size_t width = extent.width, band = MIN(extent.height, MAX_SCRATCH_BYTES / width + 1);
    const size_t slab =
        band < extent.height ? 1 : MIN(extent.depth, MAX_SCRATCH_BYTES / (band * width) + 1);
    void *scratch;
    offze_status status = offze_queue_alloc_scratch(queue, slab * band * width, &scratch);
    if (status != OFFZE_OK)
        return status;
    status = fill(queue, scratch, value, slab * band * width);
    for (size_t z = 0; z < extent.depth && status == OFFZE_OK; z += slab)
        for (size_t y = 0; y < extent.height && status == OFFZE_OK; y += band) {
            const cudaExtent part = {width, MIN(band, extent.height - y),
                                     MIN(slab, extent.depth - z)};
            status = ofz_cuda_copy_rows(queue, ofz_cuda_place_of(to, make_cudaPos(0, y, z), part),
                                        (offze_place){.pointer = scratch}, part);
        }
    offze_queue_free(queue, scratch);
    return status;
}

/* From the first byte that is set to the last. */
static cudaError_t measure(cudaPitchedPtr to, cudaExtent extent, size_t *span)
{
    size_t rows;
    if ((extent.depth > 1 && extent.height > to.ysize) ||
        __builtin_mul_overflow(extent.depth - 1, to.ysize, &rows) ||
        __builtin_add_overflow(rows, extent.height - 1, &rows) ||
        __builtin_mul_overflow(rows, to.pitch, span) ||
        __builtin_add_overflow(*span, extent.width, span))
        return FAIL(cudaErrorInvalidValue, "%zu x %zu x %zu bytes leave the memory at %p",
                    extent.width, extent.height, extent.depth, to.ptr);
    return cudaSuccess;
}

static cudaError_t set(cudaPitchedPtr to, int value, cudaExtent extent, bool is_async,
                       cudaStream_t stream)
{
    ofz_cuda_target target;
    ofz_cuda_place place;
    size_t span;
    TRY(ofz_cuda_use_stream(stream, &target));
    if (ofz_cuda_is_empty(extent))
        return cudaSuccess;
    TRY(ofz_cuda_check_pitch(to, (cudaPos){0}, extent));
    TRY(measure(to, extent, &span));
    ofz_cuda_device *device = target.device;
    if (span == extent.width * extent.height * extent.depth) {
        TRY(ofz_cuda_check(device, fill(target.queue, to.ptr, (unsigned char)value, span)));
    } else {
        TRY(ofz_cuda_check(device, offze_memory_check(device->handle, to.ptr, span)));
        TRY(ofz_cuda_check(device, fill_rows(target.queue, to, (unsigned char)value, extent)));
    }
    if (is_async)
        return cudaSuccess;
    /* The program may read the other kinds of memory as soon as this returns. */
    TRY(ofz_cuda_check(device, ofz_cuda_locate(device, to.ptr, &place)));
    return place.type == cudaMemoryTypeDevice ? cudaSuccess : ofz_cuda_wait_for_stream(&target);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent)
{
    return set(to, value, extent, false, NULL);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream)
{
    return set(to, value, extent, true, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return cudaMemset3D(make_cudaPitchedPtr(to, pitch, width, height), value,
                        make_cudaExtent(width, height, 1));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return cudaMemset3DAsync(make_cudaPitchedPtr(to, pitch, width, height), value,
                             make_cudaExtent(width, height, 1), stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
