#include <stdlib.h>

#include "driver/cuda/disposal.h"
#include "driver/cuda/issue.h"

ze_result_t ofz_cuda_stream_create(ofz_backend_device *device, ofz_backend_stream **stream)
{
    ofz_backend_stream *made = malloc(sizeof *made);
    if (!made)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *made = (ofz_backend_stream){.device = device};
    CUresult result =
        OFZ_CUDA_ON(device, ofz_cuda.cuStreamCreate(&made->handle, CU_STREAM_NON_BLOCKING));
    if (result != CUDA_SUCCESS) {
        free(made);
        return ofz_cuda_translate(result);
    }
    if (!ofz_cuda_watch_stream(made->handle)) {
        ofz_cuda_stream_destroy(made);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    *stream = made;
    return ZE_RESULT_SUCCESS;
}

void ofz_cuda_stream_destroy(ofz_backend_stream *stream)
{
    ofz_cuda_unwatch_stream(stream->handle);
    (void)OFZ_CUDA_ON(stream->device, ofz_cuda.cuStreamDestroy(stream->handle));
    free(stream);
}

void *ofz_cuda_stream_lend(ofz_backend_stream *stream)
{
    stream->is_idle = false;
    return stream->handle;
}

/* Only a hint, which a graph has no node for and some systems refuse. */
static void issue_prefetch(const ofz_cuda_sink *sink, const ofz_copy_command *range)
{
    if (!sink->graph)
        ofz_cuda.prefetch(ofz_cuda_address(range->source.pointer), range->width,
                          sink->device->handle, sink->stream);
}

CUresult ofz_cuda_issue(ofz_cuda_sink *sink, const ofz_backend_command *command)
{
    switch (command->kind) {
    case OFZ_BACKEND_LAUNCH:
        return ofz_cuda_issue_launch(sink, &command->launch);
    case OFZ_BACKEND_COPY:
        return ofz_cuda_issue_copy(sink, &command->copy);
    case OFZ_BACKEND_FILL:
        return ofz_cuda_issue_fill(sink, &command->fill);
    case OFZ_BACKEND_PREFETCH:
        issue_prefetch(sink, &command->copy);
        break;
    }
    return CUDA_SUCCESS;
}

ze_result_t ofz_cuda_submit(ofz_backend_stream *stream, const ofz_backend_command *command)
{
    ofz_cuda_sink sink = {.device = stream->device, .stream = stream->handle};
    CUresult result = OFZ_CUDA_ON(stream->device, ofz_cuda_issue(&sink, command));
    stream->is_idle = sink.is_drained && result == CUDA_SUCCESS;
    return ofz_cuda_translate(result);
}
