#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"

namespace cg = cooperative_groups;

enum { threads = 96 };

static __host__ __device__ int value_of(int thread)
{
    return thread * thread % 37;
}

/* The sum over the threads from `first` up to `end`, in steps. */
static int sum(int first, int end, int step = 1)
{
    return first < end ? value_of(first) + sum(first + step, end, step) : 0;
}

template <class Test> static unsigned lanes_where(int first, int count, Test test)
{
    unsigned mask = 0;
    for (int lane = 0; lane < count; lane++)
        mask |= (unsigned)test(value_of(first + lane)) << lane;
    return mask;
}

#define WHERE(first, count, ...) lanes_where(first, count, [=](int v) { return __VA_ARGS__; })

/* Of thread t, which has the value x and is lane l of the warp that starts at w. */
#define CALLS(X)                                                                                   \
    X(__shfl_sync(~0u, x, 5), value_of(w + 5))                                                     \
    X(__shfl_sync(~0u, x, 13, 8), value_of(t / 8 * 8 + 5))                                         \
    X(__shfl_up_sync(~0u, x, 3), value_of(l < 3 ? t : t - 3))                                      \
    X(__shfl_down_sync(~0u, x / 2.0, 3, 16) * 2, value_of(l % 16 > 12 ? t : t + 3))                \
    X(__shfl_xor_sync(~0u, (long long)x << 32, 6) >> 32, value_of(t ^ 6))                          \
    X(__shfl_xor_sync(~0u, x, 8, 8), value_of(t & 8 ? t - 8 : t))                                  \
    X(__ballot_sync(~0u, x & 1), WHERE(w, 32, v & 1))                                              \
    X(__any_sync(~0u, t == 40) + 2 * __all_sync(~0u, t != 70), (w == 32) + 2 * (w != 64))          \
    X(__match_any_sync(~0u, x), WHERE(w, 32, v == x))                                              \
    X(l < 10 ? __ballot_sync(0x3ff, x > 9) : 0, l < 10 ? WHERE(w, 10, v > 9) : 0)                  \
    X(__syncthreads_count(x > 9), count_over_nine)                                                 \
    X(__syncthreads_or(t == 95) + 2 * __syncthreads_and(t < 95), 1)                                \
    X(block.thread_rank() + block.size(), t + threads)                                             \
    X(tile.thread_rank() + 10 * tile.meta_group_rank() + 1000 * tile.meta_group_size(),            \
      t % 8 + t / 8 * 10 + 12000)                                                                  \
    X(tile.shfl(x, 2) + tile.shfl_down(x, 1), value_of(t / 8 * 8 + 2) + value_of(t + (t % 8 < 7))) \
    X(tile.ballot(x & 1), WHERE(t / 8 * 8, 8, v & 1))                                              \
    X(cg::reduce(tile, x, cg::plus<int>()), sum(t / 8 * 8, t / 8 * 8 + 8))                         \
    X(cg::inclusive_scan(tile, x), sum(t / 8 * 8, t + 1))                                          \
    X(cg::exclusive_scan(warp, x), sum(w, t))                                                      \
    X(cg::reduce(cg::binary_partition(warp, t & 1), x, cg::plus<int>()),                           \
      sum(w + t % 2, w + 32, 2))                                                                   \
    X(cg::labeled_partition(warp, t % 4).thread_rank(), l / 4)

#define COUNT_ONE(...) +1
enum { count = 0 CALLS(COUNT_ONE) };

__global__ void call_each(unsigned *out)
{
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    const auto tile = cg::tiled_partition<8>(block);
    const int t = (int)(threadIdx.y * blockDim.x + threadIdx.x), l = t % warpSize, x = value_of(t);
    out += t * count;
#define CALL(call, ...) *out++ = (unsigned)(call);
    CALLS(CALL)
}

static void warps_have_32_lanes_in_any_block(void **)
{
    int count_over_nine = 0;
    for (int t = 0; t < threads; t++)
        count_over_nine += value_of(t) > 9;
    for (const dim3 &block : {dim3(threads), dim3(12, threads / 12)}) {
        array<unsigned> results(threads * count);
        call_each<<<1, block>>>(results);
        finish();
        const unsigned *out = results;
        for (int t = 0; t < threads; t++) {
            const int l = t % 32, w = t - l, x = value_of(t);
#define COMPARE(call, ...)                                                                         \
    if (*out++ != (unsigned)(__VA_ARGS__))                                                         \
        fail_msg("%s is %u in thread %d", #call, out[-1], t);
            CALLS(COMPARE)
        }
    }
}

__global__ void sum_in_shared(int *out)
{
    __shared__ int parts[64];
    const unsigned t = threadIdx.x;
    parts[t] = value_of((int)t);
    __syncthreads();
    for (unsigned half = 32; half > 0; half /= 2) {
        if (t >= half)
            return;
        parts[t] += parts[t + half];
        __syncwarp(~0u >> (32 - half));
    }
    *out = parts[0];
}

__global__ void append_odd(int *count, int *out)
{
    if (value_of((int)threadIdx.x) % 2 == 0)
        return;
    const cg::coalesced_group active = cg::coalesced_threads();
    const int first = active.thread_rank() ? 0 : atomicAdd(count, (int)active.size());
    out[active.shfl(first, 0) + active.thread_rank()] = value_of((int)threadIdx.x);
}

static void parts_of_a_warp_work_together(void **)
{
    array<int> totals(2), odd(threads);
    sum_in_shared<<<1, 64>>>(totals);
    append_odd<<<1, threads>>>(totals + 1, odd);
    finish();
    assert_int_equal(totals[0], sum(0, 64));
    int missing = 0, expected = 0;
    for (int t = 0; t < threads; t++) {
        expected += value_of(t) % 2;
        missing += value_of(t) % 2 * value_of(t) - odd[t];
    }
    assert_int_equal(totals[1], expected);
    assert_int_equal(missing, 0);
}

static __device__ void add_earlier(volatile int *own, int distance)
{
    *own += own[-distance];
}

/* Programs from before __syncwarp scan like this. */
__global__ void scan_in_step(int *out)
{
    __shared__ volatile int parts[64];
    parts[threadIdx.x] = 0;
    parts[32 + threadIdx.x] = value_of((int)threadIdx.x);
    for (int distance = 1; distance < 32; distance *= 2)
        add_earlier(&parts[32 + threadIdx.x], distance);
    out[threadIdx.x] = parts[32 + threadIdx.x];
}

static void a_warp_runs_in_step(void **)
{
    array<int> out(32);
    scan_in_step<<<1, 32>>>(out);
    finish();
    for (int t = 0; t < 32; t++)
        assert_int_equal(out[t], sum(0, t + 1));
}

RUN_TESTS(TEST(a_warp_runs_in_step), TEST(warps_have_32_lanes_in_any_block),
          TEST(parts_of_a_warp_work_together))
