/* The calls that read errors. */
#include "cuda/device.h"

static const struct description {
    cudaError_t error;
    const char *name, *text;
} descriptions[] = {
#define DESCRIBE(name, number, text) {name, #name, text},
    OFFZE_DETAIL_CUDA_ERRORS(DESCRIBE)};

static struct description describe(cudaError_t error)
{
    for (size_t i = 0; i < sizeof descriptions / sizeof *descriptions; i++)
        if (descriptions[i].error == error)
            return descriptions[i];
    return (struct description){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe(error).text;
}

cudaError_t cudaPeekAtLastError(void)
{
    TRY(ofz_cuda_check_health(&ofz_cuda_devices[ofz_cuda_this_thread.ordinal]));
    return ofz_cuda_this_thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = cudaPeekAtLastError();
    ofz_cuda_this_thread.last_error = cudaSuccess;
    if (error != cudaSuccess)
        ofz_cuda_forgive_refusal(&ofz_cuda_devices[ofz_cuda_this_thread.ordinal]);
    return error;
}
