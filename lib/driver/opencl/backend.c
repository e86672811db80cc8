#include "driver/opencl/opencl.h"
#include "driver/strict/strict.h"

const ofz_backend ofz_driver_backend = {
    .uuid = {{'o', 'f', 'f', 'z', 'e', '-', 'c', 'p', 'u', '-', 'd', 'r', 'i', 'v', 'e', 'r'}},
    .counts_groups_in_32_bits = true, /* PoCL then runs some twice, and others never */
    .discover = ofz_cl_discover,
    .read_clock = ofz_cl_read_clock,
    .allocate = ofz_cl_allocate,
    .free = ofz_cl_free,
    .lower = ofz_lower_for_cpu,
    .module_create = ofz_cl_module_create,
    .module_destroy = ofz_cl_module_destroy,
    .kernel_create = ofz_cl_kernel_create,
    .kernel_destroy = ofz_cl_kernel_destroy,
    .stream_create = ofz_cl_stream_create,
    .stream_destroy = ofz_cl_stream_destroy,
    .submit = ofz_cl_submit,
    .stream_wait = ofz_cl_stream_wait,
    .marker_create = ofz_cl_marker_create,
    .marker_destroy = ofz_cl_marker_destroy,
    .marker_query = ofz_cl_marker_query,
    .marker_wait = ofz_cl_marker_wait,
    .marker_time = ofz_cl_marker_time,
    .wrap = ofz_strict_wrap,
};
