/* Host functions in a stream's order, as host tasks. */
#include "cuda/stream.h"

static cudaError_t enqueue(cudaStream_t stream, offze_function function, const offze_arg *args,
                           size_t count)
{
    const offze_task task = {sizeof task, ofz_cuda_this_thread.site, function,
                             .name = "host function"};
    ofz_cuda_target target;
    TRY(ofz_cuda_use_stream(stream, &target));
    return ofz_cuda_check(target.device, offze_queue_call(target.queue, &task, args, count));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
{
    REQUIRE(function);
    return enqueue(stream, (offze_function)function, &OFFZE_POINTER(userData), 1);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    REQUIRE(callback);
    REQUIRE_FLAGS(flags, 0);
    const offze_arg args[] = {OFFZE_POINTER(stream), OFFZE_VALUE(int, cudaSuccess),
                              OFFZE_POINTER(userData)};
    return enqueue(stream, (offze_function)callback, args, 3);
}
