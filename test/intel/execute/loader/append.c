/* The commands that the harness carries out. Prefetches and advice need nothing of it. */
#include "loader/list.h"
#include "loader/program.h"

static const command nothing = {.kind = NOTHING};

REPLACE(zeCommandListAppendLaunchKernel, ze_command_list_handle_t list, ze_kernel_handle_t kernel,
        const ze_group_count_t *groups, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendLaunchKernel, list, kernel, groups, EVENTS);
    command launch = {LAUNCH, .launch = launch_of(kernel, groups)};
    append(list, launch, EVENTS);
    free_command(&launch);
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeCommandListAppendMemoryCopy, ze_command_list_handle_t list, void *to, const void *from,
        size_t size, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendMemoryCopy, list, to, from, size, EVENTS);
    const command copy = {
        COPY, .copy = {{.address = (uintptr_t)to}, {.address = (uintptr_t)from}, size, 1, 1}};
    return append(list, copy, EVENTS);
}

/* A region with a depth of 0 is flat, and its slice pitch does not count. */
static box box_of(const void *base, const ze_copy_region_t *region, size_t row, size_t slice)
{
    slice = region->depth ? slice : 0;
    return (box){(uintptr_t)base + region->originX + region->originY * row +
                     region->originZ * slice,
                 row, slice};
}

REPLACE(zeCommandListAppendMemoryCopyRegion, ze_command_list_handle_t list, void *to,
        const ze_copy_region_t *to_region, uint32_t to_row, uint32_t to_slice, const void *from,
        const ze_copy_region_t *region, uint32_t row, uint32_t slice, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendMemoryCopyRegion, list, to, to_region, to_row, to_slice, from,
            region, row, slice, EVENTS);
    const command copy = {COPY, .copy = {box_of(to, to_region, to_row, to_slice),
                                         box_of(from, region, row, slice), region->width,
                                         region->height, OFZ_MAX(region->depth, 1)}};
    return append(list, copy, EVENTS);
}

REPLACE(zeCommandListAppendMemoryFill, ze_command_list_handle_t list, void *to, const void *pattern,
        size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendMemoryFill, list, to, pattern, pattern_size, size, EVENTS);
    const command fill = {FILL, .fill = {(uintptr_t)to, size, pattern_size, (uint8_t *)pattern}};
    return append(list, fill, EVENTS);
}

REPLACE(zeCommandListAppendBarrier, ze_command_list_handle_t list, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendBarrier, list, EVENTS);
    return append(list, nothing, EVENTS);
}

REPLACE(zeCommandListAppendMemoryRangesBarrier, ze_command_list_handle_t list, uint32_t count,
        const size_t *sizes, const void **ranges, EVENT_PARAMETERS)
{
    FORWARD(zeCommandListAppendMemoryRangesBarrier, list, count, sizes, ranges, EVENTS);
    return append(list, nothing, EVENTS);
}

REPLACE(zeCommandListAppendWaitOnEvents, ze_command_list_handle_t list, uint32_t count,
        ze_event_handle_t *events)
{
    FORWARD(zeCommandListAppendWaitOnEvents, list, count, events);
    return append(list, nothing, NULL, count, events);
}

REPLACE(zeCommandListAppendSignalEvent, ze_command_list_handle_t list, ze_event_handle_t event)
{
    FORWARD(zeCommandListAppendSignalEvent, list, event);
    return append(list, nothing, event, 0, NULL);
}

REPLACE(zeCommandListAppendEventReset, ze_command_list_handle_t list, ze_event_handle_t event)
{
    FORWARD(zeCommandListAppendEventReset, list, event);
    return append(list, (command){RESET, .event = record_of(event, "event")}, NULL, 0, NULL);
}
