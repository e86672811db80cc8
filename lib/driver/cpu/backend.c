/* The Level Zero driver for the CPU. */
#include "driver/cpu/parts.h"
#include "driver/strict/strict.h"

const ofz_backend ofz_driver_backend = {
    .uuid = {{'o', 'f', 'f', 'z', 'e', '-', 'c', 'p', 'u', '-', 'd', 'r', 'i', 'v', 'e', 'r'}},
    .discover = ofz_cpu_discover,
    .read_clock = ofz_cpu_read_clock,
    .allocate = ofz_cpu_allocate,
    .free = ofz_cpu_free,
    .lower = ofz_cpu_lower,
    .module_create = ofz_cpu_module_create,
    .module_destroy = ofz_cpu_module_destroy,
    .kernel_create = ofz_cpu_kernel_create,
    .kernel_destroy = ofz_cpu_kernel_destroy,
    .stream_create = ofz_cpu_stream_create,
    .stream_destroy = ofz_cpu_stream_destroy,
    .submit = ofz_cpu_submit,
    .stream_wait = ofz_cpu_stream_wait,
    .marker_create = ofz_cpu_marker_create,
    .marker_destroy = ofz_cpu_marker_destroy,
    .marker_query = ofz_cpu_marker_query,
    .marker_wait = ofz_cpu_marker_wait,
    .marker_time = ofz_cpu_marker_time,
    .wrap = ofz_strict_wrap,
};
