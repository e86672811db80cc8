// plain.cl under nvcc. OpenCL's names become CUDA's own, and CUB's for the collectives.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "bench/plain.h"

namespace
{

__device__ unsigned along(dim3 all, int axis)
{
    return axis == 0 ? all.x : axis == 1 ? all.y : all.z;
}

__device__ float cub_block_sum(float value)
{
    __shared__ cub::BlockReduce<float, 256>::TempStorage storage;
    return cub::BlockReduce<float, 256>(storage).Sum(value);
}

__device__ float sub_group_scan_inclusive_add(float value)
{
    __shared__ cub::WarpScan<float>::TempStorage storage[8];
    cub::WarpScan<float>(storage[threadIdx.x / 32]).InclusiveSum(value, value);
    return value;
}

#define PLAIN_KERNEL(name, T)                                                                      \
    __global__ void name(T *__restrict__ out, const T *__restrict__ in, uint n)
#define SHARED [[maybe_unused]] __shared__
#define SETTABLE __constant__
#define FUNCTION __device__
#define GLOBAL
#define LOCAL
#define SUB_GROUPS_OF_32
#define BLOCK_SUM(value, scratch) cub_block_sum(value)
#define get_local_id(axis) along(threadIdx, axis)
#define get_group_id(axis) along(blockIdx, axis)
#define get_global_id(axis) (get_group_id(axis) * along(blockDim, axis) + get_local_id(axis))
#define offze_global_linear_id() get_global_id(0)
#define barrier(flags) __syncthreads()
#define offze_atomic_add atomicAdd

#include "bench/plain.cl"

// Where the kernel leaves the size of a block open, the grid is rounded up, as CUDA's users do it.
bool launch(const char *name, const bench_job *job, unsigned dimensions, unsigned extent,
            unsigned local)
{
    dim3 block = dimensions == 1 ? dim3(local ? local : 256)
                 : local         ? dim3(local, local)
                                 : dim3(32, 4, 2);
    dim3 grid((extent + block.x - 1) / block.x,
              dimensions > 1 ? (extent + block.y - 1) / block.y : 1,
              dimensions > 2 ? (extent + block.z - 1) / block.z : 1);
#define LAUNCH(function, T, ...)                                                                   \
    if (std::strcmp(name, #function) == 0)                                                         \
        for (uint32_t repeat = 0; repeat < job->repeats; repeat++)                                 \
            function<<<grid, block>>>(static_cast<T *>(job->out), static_cast<T *>(job->a), job->n);
    BENCH_PLAIN_KERNELS(LAUNCH)
    cudaError_t error = cudaStreamSynchronize(nullptr);
    if (error != cudaSuccess || (error = cudaGetLastError()) != cudaSuccess) {
        std::fprintf(stderr, "offze-bench: %s: %s\n", name, cudaGetErrorString(error));
        std::exit(EXIT_FAILURE);
    }
    return true;
}

} // namespace

bench_plain_launcher *const bench_plain_launch = launch;
