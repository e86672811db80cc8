/* A CUDA program as it would be written for nvcc. It counts bytes, first in each block's shared
 * memory and then in global memory. */
#include <cstdio>
#include <vector>

constexpr int bins = 256;

__global__ void count(const unsigned char *bytes, size_t size, unsigned *totals)
{
    __shared__ unsigned own[bins];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * bins + threadIdx.x; i < size; i += gridDim.x * bins)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&totals[threadIdx.x], own[threadIdx.x]);
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

int main()
{
    std::vector<unsigned char> bytes(50000);
    std::vector<unsigned> expected(bins), totals(bins);
    for (size_t i = 0; i < bytes.size(); i++)
        expected[bytes[i] = (unsigned char)(i * i / 7)]++;

    unsigned char *device_bytes;
    unsigned *device_totals;
    check(cudaMalloc(&device_bytes, bytes.size()));
    check(cudaMalloc(&device_totals, bins * sizeof(unsigned)));
    check(cudaMemcpy(device_bytes, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    check(cudaMemset(device_totals, 0, bins * sizeof(unsigned)));
    count<<<8, bins>>>(device_bytes, bytes.size(), device_totals);
    check(cudaGetLastError());
    check(
        cudaMemcpy(totals.data(), device_totals, bins * sizeof(unsigned), cudaMemcpyDeviceToHost));
    check(cudaFree(device_bytes));
    check(cudaFree(device_totals));

    printf("%u of %zu bytes are 0, and the counts are %s\n", totals[0], bytes.size(),
           totals == expected ? "right" : "wrong");
    return totals == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
