#include <cuda_fp16.h>

struct body {
    float3 place;
    int id;
};

__constant__ float offset;

namespace linear
{
template <class T> __global__ void axpy(size_t count, T a, const T *x, T *y, bool negates)
{
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] = (negates ? -1 : 1) * (a * x[i] + y[i]) + offset;
}

template __global__ void axpy<double>(size_t, double, const double *, double *, bool);
} // namespace linear

extern "C" __global__ void swap_ids(body *bodies, body extra, float4 weights, unsigned char step,
                                    const half *)
{
    extern __shared__ int ids[];
    ids[threadIdx.x] = bodies[threadIdx.x].id;
    __syncthreads();
    bodies[threadIdx.x].id = ids[threadIdx.x ^ 1] + extra.id + (int)weights.w + step;
}

/* Intel's drivers are given this bundle too, and have an instruction for the addition. */
__global__ void count_halves(float *total)
{
    atomicAdd(total, 0.5f);
}

__global__ void overloaded(int *out)
{
    *out = 1;
}

__global__ void overloaded(float *out)
{
    *out = 2;
}
