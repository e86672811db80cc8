#include "cuda/thread.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local ofz_cuda_thread ofz_cuda_this_thread;

void offze_detail_cuda_begin(const char *file, int line, cudaStream_t stream0)
{
    ofz_cuda_this_thread.site = (offze_site){file, line};
    ofz_cuda_this_thread.stream_0 = stream0;
}

cudaError_t offze_detail_cuda_end(cudaError_t error)
{
    ofz_cuda_this_thread.site = (offze_site){0};
    ofz_cuda_this_thread.stream_0 = NULL;
    return error;
}

const char *offze_cuda_last_message(void)
{
    return ofz_cuda_this_thread.message;
}

void ofz_cuda_raise(cudaError_t error, const char *message)
{
    ofz_cuda_this_thread.last_error = error;
    snprintf(ofz_cuda_this_thread.message, OFZ_CUDA_MESSAGE_BYTES, "%s", message);
}

void ofz_cuda_fail(cudaError_t error, const char *format, ...)
{
    const offze_site site = ofz_cuda_this_thread.site;
    char text[OFZ_CUDA_MESSAGE_BYTES];
    const int used =
        site.file ? snprintf(text, sizeof text, "%.500s:%d: ", site.file, site.line) : 0;
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, values);
    va_end(values);
    ofz_cuda_raise(error, text);
}

static cudaError_t code_of(offze_status status)
{
    switch (status) {
    case OFFZE_ERROR_OUT_OF_MEMORY:
        return cudaErrorMemoryAllocation;
    case OFFZE_ERROR_DRIVER:
        return cudaErrorUnknown;
    case OFFZE_ERROR_DEVICE_LOST:
        return cudaErrorIllegalAddress;
    case OFFZE_ERROR_FORKED:
        return cudaErrorInitializationError;
    case OFFZE_ERROR_NO_DEVICE:
        return cudaErrorNoDevice;
    case OFFZE_ERROR_UNSUPPORTED:
        return cudaErrorNotSupported;
    case OFFZE_ERROR_GROUP_SIZE:
    case OFFZE_ERROR_LOCAL_MEMORY:
        return cudaErrorLaunchOutOfResources;
    case OFFZE_ERROR_DESTROYED:
        return cudaErrorInvalidResourceHandle;
    case OFFZE_ERROR_NOT_FOUND:
        return cudaErrorSymbolNotFound;
    case OFFZE_ERROR_DAMAGED:
    case OFFZE_ERROR_TOO_NEW:
        return cudaErrorInvalidKernelImage;
    case OFFZE_ERROR_BUILD:
        return cudaErrorNoKernelImageForDevice;
    case OFFZE_ERROR_RECORDING:
        return cudaErrorStreamCaptureUnsupported;
    case OFFZE_ERROR_TASK_FAILED:
        return cudaErrorLaunchFailure;
    case OFFZE_ERROR_DEADLOCK:
        return cudaErrorNotPermitted;
    case OFFZE_ERROR_KERNEL_FAILED:
        return cudaErrorAssert;
    default:
        return cudaErrorInvalidValue;
    }
}

cudaError_t ofz_cuda_translate(offze_status status)
{
    if (ofz_cuda_this_thread.site.file)
        offze_set_last_error_site(ofz_cuda_this_thread.site);
    ofz_cuda_raise(code_of(status), offze_last_error()->message);
    return code_of(status);
}
