#include <string.h>
#include <sys/mman.h>

#include "driver/opencl/opencl.h"

enum { MIN_ALIGNMENT = 128 /* of OpenCL's widest type */, HUGE_PAGE_BYTES = 2 << 20 };

static char *align_up(char *pointer, size_t alignment)
{
    return pointer + (-(uintptr_t)pointer & (alignment - 1));
}

/* Only advice: arrays that are streamed through fault and miss the TLB far less. */
static void prefer_huge_pages(char *pointer, size_t size)
{
    char *first = align_up(pointer, HUGE_PAGE_BYTES);
    if (size >= 2 * HUGE_PAGE_BYTES)
        madvise(first, (size - (size_t)(first - pointer)) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
}

/* OpenCL aligns no further than its widest type. So the block is longer by the alignment, and its
 * address is kept just before the memory that is handed out. */
ze_result_t ofz_cl_allocate(ofz_place place, size_t size, size_t alignment, void **pointer)
{
    ze_result_t exhausted = place.type == ZE_MEMORY_TYPE_HOST
                                ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    uint64_t limit = place.device->max_allocation_bytes;
    alignment = OFZ_MAX(alignment, MIN_ALIGNMENT);
    OFZ_ZE_CHECK(alignment < limit, UNSUPPORTED_ALIGNMENT);
    OFZ_ZE_CHECK(size <= limit - alignment, UNSUPPORTED_SIZE);
    char *block = clSVMAlloc(place.device->context,
                             CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size + alignment, 0);
    if (!block)
        return exhausted;
    char *memory = align_up(block + sizeof block, alignment);
    memcpy(memory - sizeof block, &block, sizeof block);
    prefer_huge_pages(memory, size);
    *pointer = memory;
    return ZE_RESULT_SUCCESS;
}

void ofz_cl_free(ofz_place place, void *pointer)
{
    void *block;
    memcpy(&block, (char *)pointer - sizeof block, sizeof block);
    place.device->free_count++;
    clSVMFree(place.device->context, block);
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
