/* All memory is the process's heap, where valgrind and the sanitizers can watch it. */
#include <sys/mman.h>

#include "driver/cpu/parts.h"

enum { MIN_ALIGNMENT = 128 /* of OpenCL's widest type */, HUGE_PAGE_BYTES = 2 << 20 };

/* Less than this is not worth another thread. */
enum { UNIT_BYTES = 128 << 10 };

/* Only advice: arrays that are streamed through fault and miss the TLB far less. */
static void prefer_huge_pages(char *pointer, size_t size)
{
    size_t skipped = -(uintptr_t)pointer % HUGE_PAGE_BYTES;
    madvise(pointer + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

ze_result_t ofz_cpu_allocate(ofz_place place, size_t size, size_t alignment, void **pointer)
{
    if (size > place.device->memory_bytes ||
        posix_memalign(pointer, OFZ_MAX(alignment, MIN_ALIGNMENT), size) != 0)
        return place.type == ZE_MEMORY_TYPE_HOST ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                 : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    if (size >= 2 * HUGE_PAGE_BYTES)
        prefer_huge_pages(*pointer, size);
    return ZE_RESULT_SUCCESS;
}

void ofz_cpu_free(ofz_place place, void *pointer)
{
    (void)place;
    free(pointer);
}

static uint64_t divide_up(uint64_t count, uint64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static char *row_of(const ofz_copy_side *side, size_t row, size_t slice)
{
    return (char *)side->pointer + slice * side->slice_pitch + row * side->row_pitch;
}

/* A piece is a row, or a part of a long one. Those of one row go in one call, since the C library
 * passes the cache by only for a large copy. */
static bool run_copy(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first, uint64_t end)
{
    const ofz_copy_command *copy = &task->copy;
    const uint64_t per_row = task->pieces_per_row, total = per_row * copy->height * copy->depth;
    const uint64_t last = OFZ_MIN(end * task->pieces_per_unit, total);
    (void)seat;
    for (uint64_t piece = first * task->pieces_per_unit, next; piece < last; piece = next) {
        const uint64_t line = piece / per_row, row = line % copy->height,
                       slice = line / copy->height;
        next = OFZ_MIN((line + 1) * per_row, last);
        const size_t start = (piece - line * per_row) * UNIT_BYTES;
        const size_t stop = OFZ_MIN((next - line * per_row) * UNIT_BYTES, copy->width);
        memmove(row_of(&copy->target, row, slice) + start,
                row_of(&copy->source, row, slice) + start, stop - start);
    }
    return true;
}

static bool reaches(const ofz_copy_command *copy, const ofz_copy_side *side, const void *address)
{
    return (uintptr_t)address <
           (uintptr_t)row_of(side, copy->height - 1, copy->depth - 1) + copy->width;
}

void ofz_cpu_plan_copy(const ofz_copy_command *copy, ofz_cpu_task *task)
{
    static const ofz_cpu_task_type type = {.run = run_copy};
    const bool may_overlap = reaches(copy, &copy->target, copy->source.pointer) &&
                             reaches(copy, &copy->source, copy->target.pointer);
    task->type = &type;
    task->copy = *copy;
    task->pieces_per_row = divide_up(copy->width, UNIT_BYTES);
    const uint64_t total = task->pieces_per_row * copy->height * copy->depth;
    task->pieces_per_unit = may_overlap ? total : divide_up(UNIT_BYTES, copy->width);
    task->unit_count = divide_up(total, task->pieces_per_unit);
}

static bool run_fill(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first, uint64_t end)
{
    unsigned char pattern[OFZ_MAX_FILL_PATTERN];
    unsigned char *next = (unsigned char *)task->fill.pointer + first * UNIT_BYTES;
    size_t left = OFZ_MIN(end * UNIT_BYTES, task->fill.size) - first * UNIT_BYTES;
    (void)seat;
    memcpy(pattern, task->bytes, sizeof pattern);
    if (memcmp(pattern, pattern + 1, sizeof pattern - 1) == 0) {
        memset(next, *pattern, left);
        return true;
    }
    for (; left >= sizeof pattern; left -= sizeof pattern, next += sizeof pattern)
        memcpy(next, pattern, sizeof pattern);
    memcpy(next, pattern, left);
    return true;
}

void ofz_cpu_plan_fill(const ofz_fill_command *fill, ofz_cpu_task *task)
{
    static const ofz_cpu_task_type type = {.run = run_fill};
    task->type = &type;
    task->fill = *fill;
    task->unit_count = divide_up(fill->size, UNIT_BYTES);
    for (size_t at = 0; at < OFZ_MAX_FILL_PATTERN; at += fill->pattern_size)
        memcpy(task->bytes + at, fill->pattern, fill->pattern_size);
}
