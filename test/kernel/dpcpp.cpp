// Kernels for DPC++ to turn into SPIR-V.
#include <sycl/sycl.hpp>

class Places;
class Sums;

void places(sycl::queue &queue, sycl::nd_range<2> range, long *out)
{
    queue.parallel_for<Places>(range, [=](sycl::nd_item<2> item) {
        out[item.get_global_linear_id()] =
            10000 * item.get_global_id(0) + 100 * item.get_group(1) + item.get_local_id(1);
    });
}

void sums(sycl::queue &queue, sycl::nd_range<1> range, long *out)
{
    queue.parallel_for<Sums>(range, [=](sycl::nd_item<1> item) {
        const long own = item.get_global_id(0);
        const long sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>());
        sycl::atomic_ref<long, sycl::memory_order::relaxed, sycl::memory_scope::device>(out[0]) +=
            1;
        out[own + 1] = sum;
    });
}
