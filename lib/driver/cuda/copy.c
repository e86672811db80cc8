/* Copies, plain and of regions. */
#include "driver/cuda/issue.h"

typedef struct transfer {
    ofz_copy_command copy;
    CUmemorytype target_type, source_type; /* HOST if pageable, and UNIFIED otherwise */
} transfer;

/* Whether CUDA can describe the side: it limits pitches, and counts a slice's in rows. */
static bool is_regular(const ofz_backend_device *device, const ofz_copy_command *copy,
                       const ofz_copy_side *side)
{
    if (side->row_pitch < copy->width || side->row_pitch > device->max_pitch)
        return false;
    return copy->depth == 1 || (side->slice_pitch % side->row_pitch == 0 &&
                                side->slice_pitch / side->row_pitch >= copy->height);
}

static CUresult issue_regular(ofz_cuda_sink *sink, const transfer *job)
{
    const ofz_copy_command *copy = &job->copy;
    bool is_row = copy->height == 1 && copy->depth == 1;
    if (is_row && !sink->graph)
        return ofz_cuda.cuMemcpyAsync(ofz_cuda_address(copy->target.pointer),
                                      ofz_cuda_address(copy->source.pointer), copy->width,
                                      sink->stream);
    CUDA_MEMCPY3D box = {
        .srcMemoryType = job->source_type,
        .srcHost = copy->source.pointer,
        .srcDevice = ofz_cuda_address(copy->source.pointer),
        .srcPitch = is_row ? copy->width : copy->source.row_pitch,
        .srcHeight =
            copy->depth > 1 ? copy->source.slice_pitch / copy->source.row_pitch : copy->height,
        .dstMemoryType = job->target_type,
        .dstHost = copy->target.pointer,
        .dstDevice = ofz_cuda_address(copy->target.pointer),
        .dstPitch = is_row ? copy->width : copy->target.row_pitch,
        .dstHeight =
            copy->depth > 1 ? copy->target.slice_pitch / copy->target.row_pitch : copy->height,
        .WidthInBytes = copy->width,
        .Height = copy->height,
        .Depth = copy->depth,
    };
    if (sink->graph)
        return ofz_cuda.cuGraphAddMemcpyNode(OFZ_CUDA_NEXT_NODE(sink), &box, sink->device->context);
    return ofz_cuda.cuMemcpy3DAsync(&box, sink->stream);
}

/* Of the slices, or of the rows if there is one slice, or of the bytes if there is one row. */
static size_t *outermost_count(ofz_copy_command *copy)
{
    return copy->depth > 1 ? &copy->depth : copy->height > 1 ? &copy->height : &copy->width;
}

static void skip(ofz_copy_side *side, const ofz_copy_command *copy, size_t count)
{
    const size_t pitch = copy->depth > 1    ? side->slice_pitch
                         : copy->height > 1 ? side->row_pitch
                                            : 1;
    side->pointer = (char *)side->pointer + count * pitch;
}

/* What CUDA cannot describe goes slice by slice, or row by row. */
static CUresult issue_region(ofz_cuda_sink *sink, const transfer *job)
{
    const ofz_copy_command *copy = &job->copy;
    if ((copy->height == 1 && copy->depth == 1) || (is_regular(sink->device, copy, &copy->source) &&
                                                    is_regular(sink->device, copy, &copy->target)))
        return issue_regular(sink, job);
    transfer part = *job;
    size_t *const count = outermost_count(&part.copy), left = *count;
    for (*count = 1; left > 0; left--) {
        OFZ_CUDA_TRY(issue_region(sink, &part));
        skip(&part.copy.source, copy, 1);
        skip(&part.copy.target, copy, 1);
    }
    return CUDA_SUCCESS;
}

/* The host does part of such a copy, and has finished its part on return. */
static CUresult issue_pageable(ofz_cuda_sink *sink, const transfer *job)
{
    if (sink->graph)
        return CUDA_ERROR_NOT_SUPPORTED;
    const ofz_copy_command *copy = &job->copy;
    bool is_upload = copy->target.place.type == ZE_MEMORY_TYPE_DEVICE;
    bool is_download = copy->source.place.type == ZE_MEMORY_TYPE_DEVICE;
    if ((is_upload || is_download) && copy->height == 1 && copy->depth == 1) {
        CUresult result = ofz_cuda_copy_staged(sink, copy->target.pointer, copy->source.pointer,
                                               copy->width, is_upload);
        if (result != CUDA_ERROR_NOT_SUPPORTED)
            return result;
    }
    OFZ_CUDA_TRY(issue_region(sink, job));
    /* CUDA does not promise to wait, and a later upload may read the target without waiting. */
    sink->is_drained = job->target_type == CU_MEMORYTYPE_HOST;
    return sink->is_drained ? ofz_cuda.cuStreamSynchronize(sink->stream) : CUDA_SUCCESS;
}

/* Memory that the core does not know may still be CUDA's, from another library. */
static CUmemorytype type_of(const ofz_copy_side *side)
{
    unsigned known = side->place.type != ZE_MEMORY_TYPE_UNKNOWN;
    if (!known && !side->place.is_partly_pinned)
        ofz_cuda.cuPointerGetAttribute(&known, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       ofz_cuda_address(side->pointer));
    return known ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST;
}

static CUresult issue_whole(ofz_cuda_sink *sink, const ofz_copy_command *copy)
{
    transfer job = {*copy, type_of(&copy->target), type_of(&copy->source)};
    if (job.target_type == CU_MEMORYTYPE_HOST || job.source_type == CU_MEMORYTYPE_HOST)
        return issue_pageable(sink, &job);
    return issue_region(sink, &job);
}

/* CUDA refuses host memory that starts in a pinned range and runs past its end. Another library may
 * have pinned it, so the ends are found by halving. */
static CUresult issue_in_parts(ofz_cuda_sink *sink, const ofz_copy_command *copy)
{
    ofz_copy_command first = *copy, second = *copy;
    const size_t half = *outermost_count(&first) / 2;
    const CUresult result = issue_whole(sink, copy);
    if (result != CUDA_ERROR_INVALID_VALUE || half == 0 || sink->graph)
        return result;
    *outermost_count(&first) = half;
    *outermost_count(&second) -= half;
    skip(&second.source, copy, half);
    skip(&second.target, copy, half);
    OFZ_CUDA_TRY(issue_in_parts(sink, &first));
    OFZ_CUDA_TRY(issue_in_parts(sink, &second));
    sink->is_drained = true;
    return ofz_cuda.cuStreamSynchronize(sink->stream);
}

CUresult ofz_cuda_issue_copy(ofz_cuda_sink *sink, const ofz_copy_command *copy)
{
    /* CUDA may read a pageable source at once, while earlier work still writes to its pinned part.
     */
    if (copy->source.place.is_partly_pinned && !sink->graph)
        OFZ_CUDA_TRY(ofz_cuda.cuStreamSynchronize(sink->stream));
    return issue_in_parts(sink, copy);
}
