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

static void step(ofz_copy_side *side, bool by_slice)
{
    side->pointer = (char *)side->pointer + (by_slice ? side->slice_pitch : side->row_pitch);
}

/* What CUDA cannot describe goes slice by slice, or row by row. */
static CUresult issue_region(ofz_cuda_sink *sink, const transfer *job)
{
    const ofz_copy_command *copy = &job->copy;
    if ((copy->height == 1 && copy->depth == 1) || (is_regular(sink->device, copy, &copy->source) &&
                                                    is_regular(sink->device, copy, &copy->target)))
        return issue_regular(sink, job);
    bool by_slice = copy->depth > 1;
    transfer part = *job;
    part.copy.depth = 1;
    part.copy.height = by_slice ? copy->height : 1;
    for (size_t left = by_slice ? copy->depth : copy->height; left > 0; left--) {
        OFZ_CUDA_TRY(issue_region(sink, &part));
        step(&part.copy.source, by_slice);
        step(&part.copy.target, by_slice);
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
    if (!known)
        ofz_cuda.cuPointerGetAttribute(&known, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       ofz_cuda_address(side->pointer));
    return known ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST;
}

CUresult ofz_cuda_issue_copy(ofz_cuda_sink *sink, const ofz_copy_command *copy)
{
    transfer job = {*copy, type_of(&copy->target), type_of(&copy->source)};
    if (job.target_type == CU_MEMORYTYPE_HOST || job.source_type == CU_MEMORYTYPE_HOST)
        return issue_pageable(sink, &job);
    return issue_region(sink, &job);
}
