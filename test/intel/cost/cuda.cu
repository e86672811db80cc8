// The first two steps, as a CUDA program has them.
#include "side.h"

__global__ void step_once(uint32_t *out, const uint32_t *in, uint32_t value)
{
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    out[i] += in[i] * value;
}

namespace
{

uint32_t *out, *in;

void check(cudaError_t error)
{
    if (error != cudaSuccess)
        give_up(cudaGetErrorName(error), offze_cuda_last_message());
}

void start()
{
    check(cudaMalloc(&out, GROUP_ITEMS * sizeof *out));
    check(cudaMalloc(&in, GROUP_ITEMS * sizeof *in));
}

void wait_for_stream()
{
    check(cudaStreamSynchronize(0));
}

void launch(uint32_t value)
{
    step_once<<<1, GROUP_ITEMS>>>(out, in, value);
}

void launch_and_wait(uint32_t value)
{
    launch(value);
    wait_for_stream();
}

const named_step steps[] = {STEP(launch), STEP(launch_and_wait), {}};
const side with_chevrons = {"cuda", start, wait_for_stream, steps};

} // namespace

const side *const sides[] = {&with_chevrons, nullptr};
