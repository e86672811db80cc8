/* The Level Zero driver for NVIDIA GPUs. */
#include "compile/lower.h"
#include "driver/cuda/parts.h"

static offze_status lower(ofz_backend_device *device, const ofz_spirv *spirv, void **bytes,
                          size_t *size)
{
    (void)device;
    return ofz_lower_for_cuda(spirv, bytes, size);
}

const ofz_backend ofz_driver_backend = {
    .uuid = {"offze-cuda"},
    .specializes_native_images = true,
    .discover = ofz_cuda_discover,
    .can_access_peer = ofz_cuda_can_access_peer,
    .read_clock = ofz_cuda_read_clock,
    .allocate = ofz_cuda_allocate,
    .free = ofz_cuda_free,
    .pin = ofz_cuda_pin,
    .unpin = ofz_cuda_unpin,
    .lower = lower,
    .module_create = ofz_cuda_module_create,
    .module_destroy = ofz_cuda_module_destroy,
    .kernel_create = ofz_cuda_kernel_create,
    .kernel_destroy = ofz_cuda_kernel_destroy,
    .stream_create = ofz_cuda_stream_create,
    .stream_destroy = ofz_cuda_stream_destroy,
    .submit = ofz_cuda_submit,
    .stream_wait = ofz_cuda_stream_wait,
    .marker_create = ofz_cuda_marker_create,
    .marker_destroy = ofz_cuda_marker_destroy,
    .marker_query = ofz_cuda_marker_query,
    .marker_wait = ofz_cuda_marker_wait,
    .marker_time = ofz_cuda_marker_time,
    .graph_update = ofz_cuda_graph_update,
    .graph_launch = ofz_cuda_graph_launch,
    .graph_destroy = ofz_cuda_graph_destroy,
};
