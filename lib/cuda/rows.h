/* Pitched memory, in the terms of offze's regions. */
#ifndef OFZ_CUDA_ROWS_H
#define OFZ_CUDA_ROWS_H

#include "cuda/thread.h"

static inline bool ofz_cuda_is_empty(cudaExtent extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

static inline cudaError_t ofz_cuda_check_pitch(cudaPitchedPtr end, cudaPos at, cudaExtent extent)
{
    if (extent.width > end.pitch)
        return FAIL(cudaErrorInvalidPitchValue, "rows of %zu bytes do not fit a pitch of %zu",
                    extent.width, end.pitch);
    if (at.z > SIZE_MAX - extent.depth)
        return FAIL(cudaErrorInvalidValue, "slice %zu is out of range", at.z);
    return cudaSuccess;
}

/* `ysize` is the distance between slices, so it is not read if only the first is used. */
static inline offze_place ofz_cuda_place_of(cudaPitchedPtr end, cudaPos at, cudaExtent extent)
{
    const size_t slices = at.z + extent.depth;
    return (offze_place){
        .pointer = end.ptr,
        .shape = OFFZE_RANGE(end.pitch, slices > 1 ? end.ysize : at.y + extent.height, slices),
        .offset = OFFZE_RANGE(at.x, at.y, at.z)};
}

static inline offze_status ofz_cuda_copy_rows(offze_queue *queue, offze_place to, offze_place from,
                                              cudaExtent extent)
{
    const offze_region region = {sizeof region,
                                 ofz_cuda_this_thread.site,
                                 OFFZE_TYPE(char),
                                 OFFZE_RANGE(extent.width, extent.height, extent.depth),
                                 to,
                                 from};
    return offze_queue_copy_region(queue, &region);
}

#endif
