/* Launches. A steady one takes no lock here, and only fills in its kernel's prepared arguments. */
#include <offze/cuda/detail/launch.h>

#include <string.h>

#include "cuda/module.h"
#include "cuda/stream.h"

enum { MAX_PARAMETERS = 255 }; /* SPIR-V's limit */

int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream,
                               const char *file, int line)
{
    ofz_cuda_thread *thread = &ofz_cuda_this_thread;
    thread->configurations[thread->depth++ % OFZ_CUDA_NESTED_LAUNCHES] =
        (ofz_cuda_configuration){grid, block, sharedBytes, stream, {file, line}};
    return 0;
}

int offze_detail_cuda_push_per_thread(dim3 grid, dim3 block, size_t sharedBytes,
                                      cudaStream_t stream, const char *file, int line)
{
    return __hipPushCallConfiguration(grid, block, sharedBytes,
                                      stream ? stream : cudaStreamPerThread, file, line);
}

/* A stub only hands these values on to hipLaunchKernel, which reads them where they were pushed. */
int __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, cudaStream_t *stream)
{
    (void)grid, (void)block, (void)sharedBytes, (void)stream;
    return 0;
}

/* Subtracting 1 turns an extent of 0 into one that is too large. */
static inline bool is_valid(dim3 grid, dim3 block)
{
    return grid.x - 1 < INT_MAX && grid.y - 1 < OFZ_CUDA_MAX_GRID_YZ &&
           grid.z - 1 < OFZ_CUDA_MAX_GRID_YZ && block.z - 1 < OFZ_CUDA_MAX_BLOCK_Z &&
           ((block.x - 1) | (block.y - 1)) < OFZ_CUDA_MAX_BLOCK &&
           block.x * block.y * block.z <= OFZ_CUDA_MAX_BLOCK;
}

/* CUDA would have taken the launch, or told a program of a fault only at its next wait. */
__attribute__((cold)) static cudaError_t refuse(ofz_cuda_device *device, cudaError_t error)
{
    if (!device->sticky.error)
        ofz_cuda_keep_refusal(device);
    return error;
}

static inline cudaError_t launch(const void *kernel, void **values, int ordinal,
                                 const ofz_cuda_configuration *how)
{
    const dim3 grid = how->grid, block = how->block;
    if (!is_valid(grid, block))
        return FAIL(cudaErrorInvalidConfiguration,
                    "a grid of %u x %u x %u blocks of %u x %u x %u threads is empty, or over "
                    "CUDA's limits",
                    grid.x, grid.y, grid.z, block.x, block.y, block.z);
    const offze_nd_range range = {
        sizeof range, how->site,
        OFFZE_RANGE((size_t)grid.x * block.x, grid.y * block.y, grid.z * block.z),
        .local = OFFZE_RANGE(block.x, block.y, block.z)};
    ofz_cuda_target target;
    const ofz_cuda_instance *instance;
    TRY(ofz_cuda_use_stream_from(ordinal, how->stream, &target));
    cudaError_t error = ofz_cuda_get_instance(kernel, true, target.device, &instance);
    if (error != cudaSuccess)
        return refuse(target.device, error);
    const size_t count = instance->count;
    if (count > MAX_PARAMETERS || (count && !values))
        return FAIL(cudaErrorInvalidValue, "the kernel has %zu parameters, and its arguments %s",
                    count, values ? "are too many" : "are NULL");

    offze_arg args[MAX_PARAMETERS + 1];
    for (size_t i = 0; i < count; i++) {
        const void *data = values[i];
        if (instance->args[i].kind == OFFZE_ARG_POINTER)
            memcpy(&data, data, sizeof data);
        memcpy(&args[i], &instance->args[i], offsetof(offze_arg, data));
        args[i].data = data;
    }
    if (instance->takes_shared)
        args[count] = OFFZE_LOCAL(how->shared_bytes);
    error = ofz_cuda_check(target.device, offze_queue_launch(target.queue, instance->handle, &range,
                                                             args, count + instance->takes_shared));
    return error == cudaSuccess ? cudaSuccess : refuse(target.device, error);
}

static cudaError_t launch_pushed(const void *kernel, void **values)
{
    ofz_cuda_thread *thread = &ofz_cuda_this_thread;
    __asm__("" : "+r"(thread)); /* or the compiler asks the loader for it at each use */
    if (thread->depth == 0)
        return FAIL(cudaErrorMissingConfiguration, "a kernel was called without <<<>>>");
    const ofz_cuda_configuration *how =
        &thread->configurations[--thread->depth % OFZ_CUDA_NESTED_LAUNCHES];
    thread->site = how->site;
    const cudaError_t error = launch(kernel, values, thread->ordinal, how);
    thread->site = (offze_site){0};
    return error;
}

cudaError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                            size_t sharedBytes, cudaStream_t stream)
{
    (void)grid, (void)block, (void)sharedBytes, (void)stream;
    return launch_pushed(kernel, args);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                             size_t sharedBytes, cudaStream_t stream)
{
    const offze_site site = ofz_cuda_this_thread.site;
    __hipPushCallConfiguration(grid, block, sharedBytes, ofz_cuda_resolve(stream), site.file,
                               site.line);
    return launch_pushed(kernel, args);
}
