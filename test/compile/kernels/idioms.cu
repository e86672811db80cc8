/* Idioms of CUDA for which nvcc has short code. ptx_test.c holds offze to the same. */
#include <cuda_fp16.h>

__constant__ float weight;
__device__ float total;

__global__ void weigh(float *x)
{
    x[threadIdx.x] = weight + total;
}

__global__ void add_neighbours(float *x)
{
    const int i = threadIdx.x;
    x[i] = x[i + 1] + x[i + 2];
}

__global__ void add_shared(float *sum)
{
    extern __shared__ float parts[];
    *sum = parts[0] + parts[1] + parts[2] + parts[3];
}

__global__ void fuse_pairs(half2 *x)
{
    x[0] = __hfma2(x[1], x[2], x[3]);
}

__global__ void round_up(float *x, long long n)
{
    *x = __ll2float_ru(n);
}

__global__ void count_around(unsigned *x, half2 *y)
{
    __shared__ unsigned own;
    atomicInc(x, 17);
    x[1] = atomicDec(&own, 17);
    atomicAdd(y, y[1]);
    atomicAdd(&y[2].y, y[3].x);
}
