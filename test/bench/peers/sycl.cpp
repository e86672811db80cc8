/* The launches in SYCL, with buffers and accessors. */
#include <cstring>

#include <sycl/sycl.hpp>

#include "bench/contestant.h"

namespace
{

using array = sycl::buffer<uint32_t>;

sycl::queue *queue; /* never destroyed: the runtime may have gone first */

const char *start(const char *)
{
    for (const sycl::device &device : sycl::device::get_devices(sycl::info::device_type::cpu)) {
        if (device.get_info<sycl::info::device::vendor>().find("Intel") == std::string::npos)
            continue;
        queue = new sycl::queue(device, sycl::property::queue::in_order());
        return nullptr;
    }
    return "Intel's OpenCL CPU runtime is not installed";
}

void *upload(const void *host, bench_element, size_t count)
{
    const auto *first = static_cast<const uint32_t *>(host);
    return new array(first, first + count);
}

void collect(void *handle, void *host, size_t bytes)
{
    auto *buffer = static_cast<array *>(handle);
    if (host)
        std::memcpy(host, sycl::host_accessor(*buffer, sycl::read_only).get_pointer(), bytes);
    delete buffer;
}

void run(bench_workload, bench_job *job)
{
    const sycl::nd_range<1> range(job->n, job->n);
    const uint32_t factor = BENCH_FACTOR;
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++) {
        queue->submit([&](sycl::handler &group) {
            sycl::accessor out(*static_cast<array *>(job->out), group, sycl::read_write);
            sycl::accessor a(*static_cast<array *>(job->a), group, sycl::read_only);
            group.parallel_for(range, [=](sycl::nd_item<1> item) {
                size_t i = item.get_global_id(0);
                out[i] += a[i] * factor + repeat;
            });
        });
    }
    queue->wait_and_throw();
}

} // namespace

const bench_contestant bench_peer = {start, upload, collect, run};
