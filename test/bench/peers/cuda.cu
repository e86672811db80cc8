// The workloads and the GPU's own rows in CUDA, on one non-blocking stream.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "bench/gpu_peer.h"

#define CHECK(call) check(call, #call)

namespace
{

constexpr unsigned BLOCK = 256, DOT_BLOCK = 1024, DOT_BLOCKS_PER_SM = 4, MAX_PARTIALS = 4096;

cudaStream_t stream;
unsigned multiprocessors;
bool can_start_early;
double *pinned_partials, *device_partials;

void check(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return;
    std::fprintf(stderr, "offze-bench: %s: %s\n", call, cudaGetErrorString(error));
    std::exit(EXIT_FAILURE);
}

void finish()
{
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(stream));
}

__device__ unsigned global_id()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// In a graph, as in offze's, a kernel may start before the previous one ends, and waits for it
// here.
template <bool in_graph = true> __device__ void await_previous()
{
#if __CUDA_ARCH__ >= 900
    if (in_graph) {
        cudaTriggerProgrammaticLaunchCompletion();
        cudaGridDependencySynchronize();
    }
#endif
}

template <class... Parameters, class... Arguments>
void add_to_graph(void (*kernel)(Parameters...), unsigned blocks, unsigned block,
                  Arguments... arguments)
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = can_start_early;
    const cudaLaunchConfig_t config = {blocks, block, 0, stream, &early, 1};
    CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

template <class Work> void *capture(Work work)
{
    cudaGraph_t nodes;
    cudaGraphExec_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    work();
    CHECK(cudaStreamEndCapture(stream, &nodes));
    CHECK(cudaGraphInstantiateWithFlags(&graph, nodes, 0));
    CHECK(cudaGraphDestroy(nodes));
    return graph;
}

template <bool in_graph>
__global__ void tick(uint32_t *out, const uint32_t *a, uint32_t factor, uint32_t repeat)
{
    await_previous<in_graph>();
    out[global_id()] += a[global_id()] * factor + repeat;
}

template <bench_workload workload>
__global__ void babel(double *__restrict__ out, const double *__restrict__ a,
                      const double *__restrict__ b, double scalar)
{
    unsigned i = global_id();
    out[i] = workload == BENCH_COPY  ? a[i]
             : workload == BENCH_MUL ? scalar * a[i]
             : workload == BENCH_ADD ? a[i] + b[i]
                                     : a[i] + scalar * b[i];
}

// Each block's share of the sum of a[i] * b[i], or of a[i] without `b`.
template <unsigned block, bool in_graph>
__global__ void partial_dot(const double *a, const double *b, unsigned n, double *partials)
{
    await_previous<in_graph>();
    using reduction = cub::BlockReduce<double, block>;
    __shared__ typename reduction::TempStorage storage;
    double sum = 0;
#pragma unroll 4
    for (unsigned i = global_id(); i < n; i += gridDim.x * block)
        sum += in_graph ? (b ? a[i] * b[i] : a[i]) : __ldg(a + i) * __ldg(b + i);
    sum = reduction(storage).Sum(sum);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

__global__ void stencil(float *__restrict__ out, const float *__restrict__ a, float centre,
                        float neighbour)
{
    int row = gridDim.x * blockDim.x + 2, i = (blockIdx.y + 1) * row + global_id() + 1;
    out[i] = centre * a[i] + neighbour * (a[i - 1] + a[i + 1] + a[i - row] + a[i + row]);
}

struct alignas(16) eight {
    float lane[8];
};

__global__ void nbody(float *__restrict__ out, const float *__restrict__ a, float softening)
{
    unsigned n = gridDim.x * blockDim.x, i = global_id(), blocks = n / 8;
    const eight *others = reinterpret_cast<const eight *>(a);
    float3 own = {a[i], a[n + i], a[2 * n + i]}, pull = {};
    for (unsigned j = 0; j < blocks; j++) {
        eight x = others[j], y = others[blocks + j], z = others[2 * blocks + j],
              mass = others[3 * blocks + j];
#pragma unroll
        for (int k = 0; k < 8; k++) {
            float dx = x.lane[k] - own.x, dy = y.lane[k] - own.y, dz = z.lane[k] - own.z;
            float inverse = rsqrtf(dx * dx + (dy * dy + (dz * dz + softening)));
            float strength = mass.lane[k] * inverse * inverse * inverse;
            pull = {pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength};
        }
    }
    out[i] = pull.x;
    out[n + i] = pull.y;
    out[2 * n + i] = pull.z;
}

// What the previous kernel writes is not __restrict__, or nvcc would read it before the wait.
__global__ void cg_start(const double *b, double *x, double *r, double *p)
{
    await_previous();
    unsigned i = global_id();
    x[i] = 0;
    r[i] = p[i] = b[i];
}

__global__ void cg_multiply(const double *__restrict__ values, const uint32_t *__restrict__ columns,
                            const double *p, double *q)
{
    await_previous();
    unsigned n = gridDim.x * blockDim.x, i = global_id();
    double sum = 0;
#pragma unroll
    for (unsigned k = 0; k < BENCH_CG_POINTS; k++)
        sum += values[k * n + i] * p[columns[k * n + i]];
    q[i] = sum;
}

__global__ void cg_advance(const double *rr, const double *pq, const double *p, const double *q,
                           double *x, double *r)
{
    await_previous();
    unsigned i = global_id();
    double alpha = *rr / *pq;
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
}

__global__ void cg_turn(const double *old_rr, const double *new_rr, const double *r, double *p)
{
    await_previous();
    unsigned i = global_id();
    p[i] = r[i] + *new_rr / *old_rr * p[i];
}

const char *start(const char *device_name)
{
    int count = 0, device = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess)
        return cudaGetErrorString(error);
    if (stream)
        return nullptr;
    for (cudaDeviceProp properties; device_name && device < count; device++)
        if (cudaGetDeviceProperties(&properties, device) == cudaSuccess &&
            std::strcmp(properties.name, device_name) == 0)
            break;
    if (device == count)
        return "CUDA has no GPU of that name";
    CHECK(cudaSetDevice(device));
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    multiprocessors = count;
    CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrComputeCapabilityMajor, device));
    can_start_early = count >= 9;
    // Or else the pool gives its memory back at every wait.
    cudaMemPool_t pool;
    uint64_t keep = UINT64_MAX;
    CHECK(cudaDeviceGetDefaultMemPool(&pool, device));
    CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
    return nullptr;
}

void copy(void *to, const void *from, size_t bytes)
{
    CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    CHECK(cudaStreamSynchronize(cudaStreamLegacy));
}

void *upload(const void *host, bench_element element, size_t count)
{
    void *array;
    CHECK(cudaMalloc(&array, count * bench_element_size(element)));
    copy(array, host, count * bench_element_size(element));
    return array;
}

void collect(void *array, void *host, size_t bytes)
{
    if (host)
        copy(host, array, bytes);
    CHECK(cudaFree(array));
}

void launch_ticks(const bench_job *job, uint32_t count)
{
    auto *out = static_cast<uint32_t *>(job->out), *a = static_cast<uint32_t *>(job->a);
    for (uint32_t repeat = 0; repeat < count; repeat++)
        tick<false><<<1, job->n, 0, stream>>>(out, a, BENCH_FACTOR, repeat);
}

// As BabelStream has it: the blocks write to pinned memory, and the host adds them up.
double dot_to_host(const double *a, const double *b, unsigned n)
{
    if (!pinned_partials)
        CHECK(cudaMallocHost(&pinned_partials, MAX_PARTIALS * sizeof(double)));
    unsigned blocks = std::min(multiprocessors * DOT_BLOCKS_PER_SM, MAX_PARTIALS);
    partial_dot<DOT_BLOCK, false><<<blocks, DOT_BLOCK, 0, stream>>>(a, b, n, pinned_partials);
    finish();
    double sum = 0;
    for (unsigned i = 0; i < blocks; i++)
        sum += pinned_partials[i];
    return sum;
}

void enqueue(bench_workload workload, bench_job *job)
{
    auto *out = static_cast<double *>(job->out), *a = static_cast<double *>(job->a),
         *b = static_cast<double *>(job->b);
    auto *float_out = static_cast<float *>(job->out), *float_a = static_cast<float *>(job->a);
    unsigned n = job->n, block = std::min(n, BLOCK);
    decltype(&babel<BENCH_COPY>) streams[] = {babel<BENCH_COPY>, babel<BENCH_MUL>, babel<BENCH_ADD>,
                                              babel<BENCH_TRIAD>};
    if (workload == BENCH_DOT)
        job->result = dot_to_host(a, b, n);
    else if (workload == BENCH_STENCIL)
        stencil<<<dim3(n / block, n), block, 0, stream>>>(float_out, float_a, BENCH_CENTRE_WEIGHT,
                                                          BENCH_NEIGHBOUR_WEIGHT);
    else if (workload == BENCH_NBODY)
        nbody<<<n / block, block, 0, stream>>>(float_out, float_a, BENCH_SOFTENING);
    else
        streams[workload - BENCH_COPY]<<<n / block, block, 0, stream>>>(out, a, b, BENCH_SCALAR);
}

void run(bench_workload workload, bench_job *job)
{
    if (workload == BENCH_LAUNCH)
        launch_ticks(job, job->repeats);
    else
        for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
            enqueue(workload, job);
    finish();
}

void run_steps(const bench_job *job)
{
    uint32_t *arrays[] = {static_cast<uint32_t *>(job->out), static_cast<uint32_t *>(job->a)};
    for (uint32_t step = 0; step < job->repeats; step++)
        for (int i = 0; i < BENCH_STEP_KERNELS; i++)
            tick<false><<<1, job->n, 0, stream>>>(arrays[step % 2], arrays[1 - step % 2],
                                                  BENCH_FACTOR, step);
    finish();
}

void sum(const bench_job *job)
{
    static void *scratch;
    static size_t scratch_bytes;
    auto *out = static_cast<float *>(job->out), *a = static_cast<float *>(job->a);
    int n = job->n;
    if (!scratch) {
        CHECK(cub::DeviceReduce::Sum(nullptr, scratch_bytes, a, out, n, stream));
        CHECK(cudaMalloc(&scratch, scratch_bytes));
    }
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
        CHECK(cub::DeviceReduce::Sum(scratch, scratch_bytes, a, out, n, stream));
    finish();
}

void launch_all(const bench_job *job)
{
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
        launch_ticks(job, BENCH_GRAPH_KERNELS);
    finish();
}

void *record(const bench_job *job)
{
    auto *out = static_cast<uint32_t *>(job->out), *a = static_cast<uint32_t *>(job->a);
    return capture([&] {
        for (uint32_t repeat = 0; repeat < BENCH_GRAPH_KERNELS; repeat++)
            add_to_graph(tick<true>, 1, job->n, out, a, BENCH_FACTOR, repeat);
    });
}

void replay(void *graph, uint32_t repeats)
{
    for (uint32_t repeat = 0; repeat < repeats; repeat++)
        CHECK(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), stream));
    finish();
}

void destroy(void *graph)
{
    CHECK(cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph)));
}

void dot_on_device(const double *a, const double *b, unsigned n, double *result)
{
    unsigned blocks = std::min(n / BLOCK, MAX_PARTIALS);
    add_to_graph(partial_dot<BLOCK, true>, blocks, BLOCK, a, b, n, device_partials);
    add_to_graph(partial_dot<BLOCK, true>, 1, BLOCK, device_partials, nullptr, blocks, result);
}

void *record_solve(void *const arrays[BENCH_CG_ARRAYS], uint32_t n)
{
    if (!device_partials)
        CHECK(cudaMalloc(&device_partials, MAX_PARTIALS * sizeof(double)));
    auto array = [&](bench_cg_array which) { return static_cast<double *>(arrays[which]); };
    auto *columns = static_cast<const uint32_t *>(arrays[BENCH_CG_COLUMNS]);
    double *x = array(BENCH_CG_X), *r = array(BENCH_CG_R), *p = array(BENCH_CG_P);
    double *q = array(BENCH_CG_Q), *pq = array(BENCH_CG_PQ);
    double *old_rr = array(BENCH_CG_OLD_RR), *new_rr = array(BENCH_CG_NEW_RR);
    unsigned blocks = n / BLOCK;
    return capture([&] {
        add_to_graph(cg_start, blocks, BLOCK, array(BENCH_CG_B), x, r, p);
        dot_on_device(r, r, n, old_rr);
        for (int i = 0; i < BENCH_CG_ITERATIONS; i++, std::swap(old_rr, new_rr)) {
            add_to_graph(cg_multiply, blocks, BLOCK, array(BENCH_CG_VALUES), columns, p, q);
            dot_on_device(p, q, n, pq);
            add_to_graph(cg_advance, blocks, BLOCK, old_rr, pq, p, q, x, r);
            dot_on_device(r, r, n, new_rr);
            add_to_graph(cg_turn, blocks, BLOCK, old_rr, new_rr, r, p);
        }
    });
}

void churn(const uint32_t *sizes, uint32_t count, uint32_t *echo)
{
    for (uint32_t i = 0; i < count; i++) {
        void *block;
        CHECK(cudaMallocAsync(&block, sizes[i], stream));
        if (i == count - 1) {
            CHECK(cudaMemcpyAsync(block, &sizes[i], sizeof *echo, cudaMemcpyDefault, stream));
            CHECK(cudaMemcpyAsync(echo, block, sizeof *echo, cudaMemcpyDefault, stream));
        }
        CHECK(cudaFreeAsync(block, stream));
    }
    finish();
}

template <class T> T *part_of(char *array, const bench_algorithm_job *job, size_t call)
{
    return reinterpret_cast<T *>(array) + call * job->count;
}

// CUB is fastest with counts of 32 bits.
template <bench_algorithm algorithm, class T, class Other = void>
cudaError_t call_cub(const bench_algorithm_job *job, size_t call, void *scratch, size_t &bytes)
{
    T *from = part_of<T>(job->from, job, call), *to = part_of<T>(job->to, job, call);
    const int n = job->count;
    if constexpr (algorithm == BENCH_SCAN)
        return cub::DeviceScan::InclusiveSum(scratch, bytes, from, to, n, stream);
    else if constexpr (algorithm == BENCH_SELECT)
        return cub::DeviceSelect::Flagged(scratch, bytes, from,
                                          part_of<Other>(job->other, job, call), to,
                                          job->selected + call, n, stream);
    else if constexpr (std::is_void_v<Other>)
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, from, to, n, 0, 8 * sizeof(T),
                                              stream);
    else
        return cub::DeviceRadixSort::SortPairs(
            scratch, bytes, from, to, part_of<Other>(job->other, job, call),
            part_of<Other>(job->other_to, job, call), n, 0, 8 * sizeof(T), stream);
}

// Only the kinds that the benchmark has.
auto choose_cub(const bench_algorithm_job *job)
{
    const bool is_long = job->size == sizeof(uint64_t);
    if (job->algorithm == BENCH_SCAN && job->is_real)
        return is_long ? call_cub<BENCH_SCAN, double> : call_cub<BENCH_SCAN, float>;
    if (job->algorithm == BENCH_SCAN)
        return is_long ? call_cub<BENCH_SCAN, uint64_t> : call_cub<BENCH_SCAN, uint32_t>;
    if (job->algorithm == BENCH_SELECT)
        return is_long                ? call_cub<BENCH_SELECT, uint64_t, uint32_t>
               : job->other_size == 1 ? call_cub<BENCH_SELECT, uint32_t, uint8_t>
                                      : call_cub<BENCH_SELECT, uint32_t, uint32_t>;
    if (job->other_size == 0)
        return is_long ? call_cub<BENCH_SORT, uint64_t> : call_cub<BENCH_SORT, uint32_t>;
    return !is_long                              ? call_cub<BENCH_SORT, uint32_t, uint32_t>
           : job->other_size == sizeof(uint32_t) ? call_cub<BENCH_SORT, uint64_t, uint32_t>
                                                 : call_cub<BENCH_SORT, uint64_t, uint64_t>;
}

// The scratch memory is kept from sample to sample, so that none of them pays for it.
void run_algorithm(const bench_algorithm_job *job)
{
    static void *scratch;
    static size_t room;
    const auto run_call = choose_cub(job);
    size_t bytes;
    CHECK(run_call(job, 0, nullptr, bytes));
    if (bytes > room) {
        CHECK(cudaFree(scratch));
        CHECK(cudaMalloc(&scratch, room = bytes));
    }
    for (size_t call = 0; call < job->calls; call++)
        CHECK(run_call(job, call, scratch, bytes));
    finish();
}

} // namespace

const bench_contestant bench_peer = {start, upload, collect, run};
const bench_gpu_peer bench_cuda_peer = {sum,          launch_all, record, replay,        destroy,
                                        record_solve, copy,       churn,  run_algorithm, run_steps};
