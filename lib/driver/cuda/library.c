#include "driver/cuda/library.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#include "base/vector.h"

ofz_cuda_library ofz_cuda;

#define QUOTE(name) #name
#define SYMBOL(name) {QUOTE(name), offsetof(ofz_cuda_library, name)},

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {{"cuEventElapsedTime", offsetof(ofz_cuda_library, elapsed_time)},
               {"cuMemPrefetchAsync", offsetof(ofz_cuda_library, prefetch)},
               OFZ_CUDA_FUNCTIONS(SYMBOL)};

offze_status ofz_cuda_open(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "NVIDIA's driver is not installed: %s", dlerror());
    for (size_t i = 0; i < OFZ_COUNT(symbols); i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function)
            return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                            "NVIDIA's driver is older than CUDA 12: libcuda.so.1 has no %s",
                            symbols[i].name);
        memcpy((char *)&ofz_cuda + symbols[i].offset, &function, sizeof function);
    }
    void *optional = dlsym(library, "cuGraphAddDependencies_v2");
    memcpy(&ofz_cuda.add_edges, &optional, sizeof optional);
    CUresult result = ofz_cuda.cuInit(0);
    if (result != CUDA_SUCCESS)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "cuInit failed with %d: %s", result,
                        ofz_cuda_describe(result));
    return OFFZE_OK;
}

const char *ofz_cuda_describe(CUresult result)
{
    const char *text = NULL;
    ofz_cuda.cuGetErrorString(result, &text);
    return text ? text : "unknown error";
}

static ze_result_t equivalent_of(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    case CUDA_ERROR_INVALID_VALUE:
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    case CUDA_ERROR_NOT_SUPPORTED:
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
        return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
    /* After any of these, every call on the context fails with it. */
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
        return ZE_RESULT_ERROR_DEVICE_LOST;
    default:
        return ZE_RESULT_ERROR_UNKNOWN;
    }
}

ze_result_t ofz_cuda_failure(CUresult result)
{
    ze_result_t equivalent = equivalent_of(result);
    ofz_error_set(OFFZE_ERROR_DRIVER, equivalent, "CUDA error %d: %s", result,
                  ofz_cuda_describe(result));
    return equivalent;
}
