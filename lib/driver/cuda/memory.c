#include "driver/cuda/disposal.h"
#include "driver/cuda/parts.h"

enum { NATURAL_ALIGNMENT = 256 };

/* Managed memory beyond what is free can hang a GPU. CUDA counts only the pages that are on the GPU
 * now, so all that is allocated is taken to be still to come. */
static CUresult allocate_managed(ofz_backend_device *device, size_t size, CUdeviceptr *base)
{
    size_t available;
    size_t total;
    OFZ_CUDA_TRY(ofz_cuda.cuMemGetInfo(&available, &total));
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_lock(&device->lock);
    if (size <= available && device->managed_bytes <= available - size)
        result = ofz_cuda.cuMemAllocManaged(base, size, CU_MEM_ATTACH_GLOBAL);
    if (result == CUDA_SUCCESS)
        device->managed_bytes += size;
    pthread_mutex_unlock(&device->lock);
    return result;
}

static CUresult allocate(ofz_place place, size_t size, CUdeviceptr *base)
{
    if (place.type == ZE_MEMORY_TYPE_DEVICE)
        return ofz_cuda.cuMemAlloc(base, size);
    if (place.type == ZE_MEMORY_TYPE_SHARED)
        return allocate_managed(place.device, size, base);
    void *pinned = NULL;
    OFZ_CUDA_TRY(ofz_cuda.cuMemHostAlloc(&pinned, size,
                                         CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    *base = ofz_cuda_address(pinned);
    return CUDA_SUCCESS;
}

/* Any context will do for pinned memory, so none is made for its sake. */
static ofz_backend_device *owner_of(ofz_place place)
{
    return place.type == ZE_MEMORY_TYPE_HOST ? ofz_cuda_find_started(place.device) : place.device;
}

ze_result_t ofz_cuda_allocate(ofz_place place, size_t size, size_t alignment, void **pointer)
{
    size_t padding = alignment > NATURAL_ALIGNMENT ? alignment - NATURAL_ALIGNMENT : 0;
    if (size > SIZE_MAX - padding)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    CUdeviceptr base = 0;
    ofz_cuda_collect(false);
    CUresult result;
    do
        result = OFZ_CUDA_ON(owner_of(place), allocate(place, size + padding, &base));
    while (result == CUDA_ERROR_OUT_OF_MEMORY && ofz_cuda_collect(true));
    if (result == CUDA_ERROR_OUT_OF_MEMORY && place.type == ZE_MEMORY_TYPE_HOST)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *pointer = ofz_cuda_pointer((base + padding) & ~(CUdeviceptr)(alignment - 1));
    return ofz_cuda_translate(result);
}

static CUresult find_range(const void *pointer, CUdeviceptr *base, size_t *size)
{
    CUdeviceptr address = ofz_cuda_address(pointer);
    OFZ_CUDA_TRY(
        ofz_cuda.cuPointerGetAttribute(base, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address));
    return ofz_cuda.cuPointerGetAttribute(size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address);
}

static CUresult free_pinned(ofz_backend_device *device, void *base)
{
    (void)device;
    return ofz_cuda.cuMemFreeHost(base);
}

static CUresult free_on_device(ofz_backend_device *device, void *base)
{
    (void)device;
    return ofz_cuda.cuMemFree(ofz_cuda_address(base));
}

static CUresult free_managed(ofz_backend_device *device, void *base)
{
    CUdeviceptr start;
    size_t size;
    OFZ_CUDA_TRY(find_range(base, &start, &size));
    pthread_mutex_lock(&device->lock);
    device->managed_bytes -= OFZ_MIN(size, device->managed_bytes);
    pthread_mutex_unlock(&device->lock);
    return ofz_cuda.cuMemFree(start);
}

void ofz_cuda_free(ofz_place place, void *pointer)
{
    ofz_backend_device *device = owner_of(place);
    CUdeviceptr base = 0;
    size_t size = 0;
    if (OFZ_CUDA_ON(device, find_range(pointer, &base, &size)) != CUDA_SUCCESS)
        return;
    ofz_cuda_waste waste = {free_on_device, device, .object = ofz_cuda_pointer(base)};
    if (place.type == ZE_MEMORY_TYPE_SHARED)
        waste.dispose = free_managed;
    if (place.type == ZE_MEMORY_TYPE_HOST)
        waste = (ofz_cuda_waste){free_pinned, device, waste.object, size};
    ofz_cuda_dispose(waste);
}

ze_result_t ofz_cuda_read_free_memory(ofz_backend_device *device, uint64_t *bytes)
{
    ofz_cuda_collect(false);
    return ofz_cuda_translate(OFZ_CUDA_ON(device, ofz_cuda.cuMemGetInfo(bytes, &(size_t){0})));
}

/* CUDA's default stream would wait for other libraries' work. */
static CUresult upload(void *target, const void *source, size_t size)
{
    CUstream stream;
    OFZ_CUDA_TRY(ofz_cuda.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CUresult result =
        ofz_cuda.cuMemcpyAsync(ofz_cuda_address(target), ofz_cuda_address(source), size, stream);
    if (result == CUDA_SUCCESS)
        result = ofz_cuda.cuStreamSynchronize(stream);
    ofz_cuda.cuStreamDestroy(stream);
    return result;
}

ze_result_t ofz_cuda_upload(ofz_backend_device *device, void *target, const void *source,
                            size_t size)
{
    return ofz_cuda_translate(OFZ_CUDA_ON(device, upload(target, source, size)));
}

ze_result_t ofz_cuda_pin(ofz_backend_device *device, void *pointer, size_t size)
{
    return ofz_cuda_translate(
        OFZ_CUDA_ON(ofz_cuda_find_started(device),
                    ofz_cuda.cuMemHostRegister(pointer, size, CU_MEMHOSTREGISTER_PORTABLE)));
}

void ofz_cuda_unpin(ofz_backend_device *device, void *pointer)
{
    (void)OFZ_CUDA_ON(ofz_cuda_find_started(device), ofz_cuda.cuMemHostUnregister(pointer));
}
