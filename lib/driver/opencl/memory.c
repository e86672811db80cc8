#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#include "driver/opencl/opencl.h"

enum { MIN_ALIGNMENT = 128 /* of OpenCL's widest type */, HUGE_PAGE_BYTES = 2 << 20 };

/* Only advice: arrays that are streamed through fault and miss the TLB far less. */
static void prefer_huge_pages(char *pointer, size_t size)
{
    size_t skipped = -(uintptr_t)pointer % HUGE_PAGE_BYTES;
    madvise(pointer + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

static void *take_memory(const ofz_backend_device *device, size_t size, size_t alignment)
{
    void *pointer;
    if (device->takes_heap)
        return posix_memalign(&pointer, alignment, size) == 0 ? pointer : NULL;
    if (alignment > UINT_MAX)
        return NULL;
    return clSVMAlloc(device->context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size,
                      (cl_uint)alignment);
}

ze_result_t ofz_cl_allocate(ofz_place place, size_t size, size_t alignment, void **pointer)
{
    *pointer = size <= place.device->memory_bytes
                   ? take_memory(place.device, size, OFZ_MAX(alignment, MIN_ALIGNMENT))
                   : NULL;
    if (!*pointer)
        return place.type == ZE_MEMORY_TYPE_HOST ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                 : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    if (size >= 2 * HUGE_PAGE_BYTES)
        prefer_huge_pages(*pointer, size);
    return ZE_RESULT_SUCCESS;
}

void ofz_cl_free(ofz_place place, void *pointer)
{
    if (place.device->takes_heap)
        free(pointer);
    else
        clSVMFree(place.device->context, pointer);
}

static char *row_of(const ofz_copy_side *side, size_t row, size_t slice)
{
    return (char *)side->pointer + slice * side->slice_pitch + row * side->row_pitch;
}

/* OpenCL has no strided copy of SVM. It passes a copy of the command, which may be unaligned. */
static void CL_CALLBACK copy_rows(void *arguments)
{
    ofz_copy_command copy;
    memcpy(&copy, arguments, sizeof copy);
    for (size_t slice = 0; slice < copy.depth; slice++)
        for (size_t row = 0; row < copy.height; row++)
            memmove(row_of(&copy.target, row, slice), row_of(&copy.source, row, slice), copy.width);
}

cl_int ofz_cl_enqueue_copy(cl_command_queue queue, const ofz_copy_command *copy, cl_event *event)
{
    if (copy->height == 1 && copy->depth == 1)
        return clEnqueueSVMMemcpy(queue, CL_FALSE, copy->target.pointer, copy->source.pointer,
                                  copy->width, 0, NULL, event);
    return clEnqueueNativeKernel(queue, copy_rows, (void *)copy, sizeof *copy, 0, NULL, NULL, 0,
                                 NULL, event);
}

typedef struct fill_arguments {
    unsigned char *pointer;
    size_t size;
    unsigned char pattern[OFZ_MAX_FILL_PATTERN]; /* repeated to its full length */
} fill_arguments;

/* PoCL 7's own fill crashes on memory that it did not allocate. */
static void CL_CALLBACK fill_blocks(void *arguments)
{
    fill_arguments fill;
    memcpy(&fill, arguments, sizeof fill);
    for (; fill.size >= sizeof fill.pattern; fill.size -= sizeof fill.pattern) {
        memcpy(fill.pointer, fill.pattern, sizeof fill.pattern);
        fill.pointer += sizeof fill.pattern;
    }
    memcpy(fill.pointer, fill.pattern, fill.size);
}

cl_int ofz_cl_enqueue_fill(cl_command_queue queue, const ofz_fill_command *fill, cl_event *event)
{
    fill_arguments arguments = {.pointer = fill->pointer, .size = fill->size};
    for (size_t at = 0; at < sizeof arguments.pattern; at += fill->pattern_size)
        memcpy(arguments.pattern + at, fill->pattern, fill->pattern_size);
    return clEnqueueNativeKernel(queue, fill_blocks, &arguments, sizeof arguments, 0, NULL, NULL, 0,
                                 NULL, event);
}
