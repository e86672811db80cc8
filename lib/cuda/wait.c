#include "cuda/wait.h"

#include "cuda/module.h"

cudaError_t ofz_cuda_wait_for_stream(const ofz_cuda_target *target)
{
    return ofz_cuda_check(target->device, offze_queue_wait(target->queue));
}

cudaError_t ofz_cuda_wait_for_device(ofz_cuda_device *device)
{
    TRY(ofz_cuda_check(device, ofz_cuda_wait_and_collect(device)));
    return ofz_cuda_check_health(device);
}

cudaError_t cudaDeviceSynchronize(void)
{
    ofz_cuda_device *device;
    TRY(ofz_cuda_get_current_device(&device));
    TRY(ofz_cuda_wait_for_device(device));
    return ofz_cuda_check_refusal(device);
}

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    TRY(ofz_cuda_wait_for_stream(&target));
    return ofz_cuda_check_refusal(target.device);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    const offze_status status = offze_queue_wait_for(target.queue, 0);
    if (status == OFFZE_ERROR_TIMEOUT)
        return cudaErrorNotReady;
    TRY(ofz_cuda_check(target.device, status));
    return ofz_cuda_check_refusal(target.device);
}
