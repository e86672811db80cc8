/* Checking what is appended to a list, and making commands of it. */
#include "driver/common/entry_points.h"
#include "driver/common/kernel.h"
#include "driver/common/memory.h"
#include "driver/common/result.h"
#include "driver/common/work/list.h"

/* A command with nothing to do still waits and signals. */
static ze_result_t append_command(ofz_core_list *list, const ofz_backend_command *command,
                                  bool is_empty, ofz_core_append_events events)
{
    ofz_core_step step = {.kind = OFZ_CORE_WORK, .commands = command, .command_count = 1};
    return ofz_core_list_append(list, is_empty ? NULL : &step, events);
}

static ze_result_t barrier(ofz_core_list *list, ofz_core_event *signal, uint32_t wait_count,
                           ofz_core_event **waits)
{
    return ofz_core_list_append(list, NULL, (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t ranges_barrier(ofz_core_list *list, uint32_t range_count, const size_t *sizes,
                                  const void **ranges, ofz_core_event *signal, uint32_t wait_count,
                                  ofz_core_event **waits)
{
    OFZ_ZE_CHECK(range_count == 0 || (sizes && ranges), INVALID_NULL_POINTER);
    return barrier(list, signal, wait_count, waits);
}

static ze_result_t signal_event(ofz_core_list *list, ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    return barrier(list, event, 0, NULL);
}

static ze_result_t wait_on_events(ofz_core_list *list, uint32_t count, ofz_core_event **events)
{
    OFZ_ZE_CHECK(events, INVALID_NULL_POINTER);
    return barrier(list, NULL, count, events);
}

static ze_result_t reset_event(ofz_core_list *list, ofz_core_event *event)
{
    OFZ_ZE_CHECK(event, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(!event->is_counting, UNSUPPORTED_FEATURE);
    return ofz_core_list_append(list, &(ofz_core_step){.kind = OFZ_CORE_RESET, .event = event},
                                (ofz_core_append_events){0});
}

static ze_result_t launch(ofz_core_list *list, ze_kernel_handle_t kernel,
                          const ze_group_count_t *groups, ofz_core_event *signal,
                          uint32_t wait_count, ofz_core_event **waits)
{
    ofz_backend_command command;
    OFZ_ZE_REQUIRE(list && kernel, groups);
    OFZ_ZE_CHECK(list->ordinal == OFZ_COMPUTE_GROUP, INVALID_COMMAND_LIST_TYPE);
    command.kind = OFZ_BACKEND_LAUNCH;
    OFZ_ZE_TRY(ofz_core_kernel_describe_launch(kernel, list->device, groups, &command.launch));
    bool is_empty = !groups->groupCountX || !groups->groupCountY || !groups->groupCountZ;
    return append_command(list, &command, is_empty,
                          (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t flat_side(const void *pointer, size_t size, ofz_copy_side *side)
{
    *side = (ofz_copy_side){.pointer = (void *)pointer, .row_pitch = size, .slice_pitch = size};
    return ofz_core_memory_locate(pointer, size, &side->place);
}

static ze_result_t copy(ofz_core_list *list, void *target, const void *source, size_t size,
                        ofz_core_event *signal, uint32_t wait_count, ofz_core_event **waits)
{
    ofz_backend_command command = {OFZ_BACKEND_COPY,
                                   .copy = {.width = size, .height = 1, .depth = 1}};
    OFZ_ZE_REQUIRE(list, target && source);
    OFZ_ZE_TRY(flat_side(target, size, &command.copy.target));
    OFZ_ZE_TRY(flat_side(source, size, &command.copy.source));
    uintptr_t to = (uintptr_t)target, from = (uintptr_t)source;
    OFZ_ZE_CHECK(to == from || OFZ_MAX(to, from) - OFZ_MIN(to, from) >= size, OVERLAPPING_REGIONS);
    return append_command(list, &command, size == 0 || to == from,
                          (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t copy_from_context(ofz_core_list *list, void *target, ze_context_handle_t context,
                                     const void *source, size_t size, ofz_core_event *signal,
                                     uint32_t wait_count, ofz_core_event **waits)
{
    OFZ_ZE_CHECK(context, INVALID_NULL_HANDLE);
    return copy(list, target, source, size, signal, wait_count, waits);
}

/* A depth of 0 makes a region two-dimensional, and its slice pitch meaningless. A pitch that is
 * never stepped over may be anything, so the back end is given the tightest one. */
static ze_result_t region_side(const void *base, const ze_copy_region_t *region, size_t row_pitch,
                               size_t slice_pitch, ofz_copy_side *side)
{
    size_t last_slice = OFZ_MAX(region->depth, 1) - 1, last_row = region->height - 1;
    size_t slice_bytes = last_row * row_pitch + region->width;
    OFZ_ZE_CHECK(last_row == 0 || row_pitch >= region->width, INVALID_ARGUMENT);
    OFZ_ZE_CHECK(last_slice == 0 || slice_pitch >= slice_bytes, INVALID_ARGUMENT);
    size_t origin = region->originY * row_pitch + region->originX;
    if (region->depth > 0)
        origin += region->originZ * slice_pitch;
    side->pointer = (char *)base + origin;
    side->row_pitch = last_row > 0 ? row_pitch : region->width;
    side->slice_pitch = last_slice > 0 ? slice_pitch : side->row_pitch * region->height;
    size_t end;
    OFZ_ZE_CHECK(!__builtin_add_overflow(origin, last_slice * slice_pitch + slice_bytes, &end),
                 INVALID_SIZE);
    return ofz_core_memory_locate(base, end, &side->place);
}

static ze_result_t copy_region(ofz_core_list *list, void *target, const ze_copy_region_t *to,
                               uint32_t target_pitch, uint32_t target_slice_pitch,
                               const void *source, const ze_copy_region_t *from,
                               uint32_t source_pitch, uint32_t source_slice_pitch,
                               ofz_core_event *signal, uint32_t wait_count, ofz_core_event **waits)
{
    OFZ_ZE_REQUIRE(list, target && to && source && from);
    OFZ_ZE_CHECK(to->width == from->width && to->height == from->height && to->depth == from->depth,
                 INVALID_ARGUMENT);
    ofz_backend_command command = {
        OFZ_BACKEND_COPY,
        .copy = {.width = to->width, .height = to->height, .depth = OFZ_MAX(to->depth, 1)}};
    bool is_empty = to->width == 0 || to->height == 0;
    if (!is_empty) {
        OFZ_ZE_TRY(region_side(target, to, target_pitch, target_slice_pitch, &command.copy.target));
        OFZ_ZE_TRY(
            region_side(source, from, source_pitch, source_slice_pitch, &command.copy.source));
    }
    return append_command(list, &command, is_empty,
                          (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t fill(ofz_core_list *list, void *pointer, const void *pattern,
                        size_t pattern_size, size_t size, ofz_core_event *signal,
                        uint32_t wait_count, ofz_core_event **waits)
{
    OFZ_ZE_REQUIRE(list, pointer && pattern);
    OFZ_ZE_CHECK(__builtin_popcountl(pattern_size) == 1 &&
                     pattern_size <= list->device->is.fill_pattern_bytes &&
                     size % pattern_size == 0,
                 INVALID_SIZE);
    OFZ_ZE_CHECK((uintptr_t)pointer % pattern_size == 0, UNSUPPORTED_ALIGNMENT);
    ofz_backend_command command = {OFZ_BACKEND_FILL, .fill = {.pointer = pointer,
                                                              .size = size,
                                                              .pattern_size = pattern_size,
                                                              .pattern = pattern}};
    OFZ_ZE_TRY(ofz_core_memory_locate(pointer, size, &command.fill.place));
    /* The CPU reaches any memory, such as that which strict mode maps for itself. */
    OFZ_ZE_CHECK(command.fill.place.type != ZE_MEMORY_TYPE_UNKNOWN ||
                     list->device->is.type == ZE_DEVICE_TYPE_CPU,
                 INVALID_ARGUMENT);
    return append_command(list, &command, size == 0,
                          (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t plan_times(ofz_core_event *event, void *target, size_t size, ofz_core_step *step)
{
    *step = (ofz_core_step){OFZ_CORE_WRITE_TIMES, event, .times = target};
    OFZ_ZE_CHECK((uintptr_t)target % sizeof(uint64_t) == 0, UNSUPPORTED_ALIGNMENT);
    OFZ_ZE_TRY(ofz_core_memory_locate(target, size, &step->place_of_times));
    OFZ_ZE_CHECK(step->place_of_times.type != ZE_MEMORY_TYPE_UNKNOWN, INVALID_ARGUMENT);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t write_time(ofz_core_list *list, uint64_t *target, ofz_core_event *signal,
                              uint32_t wait_count, ofz_core_event **waits)
{
    ofz_core_step step;
    OFZ_ZE_REQUIRE(list, target);
    OFZ_ZE_TRY(plan_times(NULL, target, sizeof *target, &step));
    return ofz_core_list_append(list, &step, (ofz_core_append_events){signal, wait_count, waits});
}

static ze_result_t write_event_times(ofz_core_list *list, uint32_t count, ofz_core_event **events,
                                     void *target, const size_t *offsets, ofz_core_event *signal,
                                     uint32_t wait_count, ofz_core_event **waits)
{
    const size_t size = sizeof(ze_kernel_timestamp_result_t);
    OFZ_ZE_REQUIRE(list, events && target);
    OFZ_ZE_TRY(barrier(list, NULL, wait_count, waits));
    for (uint32_t i = 0; i < count; i++) {
        ofz_core_step step;
        OFZ_ZE_CHECK(events[i], INVALID_NULL_HANDLE);
        OFZ_ZE_CHECK(events[i]->is_timed, INVALID_SYNCHRONIZATION_OBJECT);
        OFZ_ZE_TRY(
            plan_times(events[i], (char *)target + (offsets ? offsets[i] : i * size), size, &step));
        OFZ_ZE_TRY(
            ofz_core_list_append(list, &step, (ofz_core_append_events){NULL, 1, &events[i]}));
    }
    return barrier(list, signal, 0, NULL);
}

static ze_result_t prefetch(ofz_core_list *list, const void *pointer, size_t size)
{
    ofz_backend_command command = {OFZ_BACKEND_PREFETCH,
                                   .copy = {.width = size, .height = 1, .depth = 1}};
    OFZ_ZE_REQUIRE(list, pointer);
    OFZ_ZE_TRY(flat_side(pointer, size, &command.copy.source));
    bool is_empty = size == 0 || command.copy.source.place.type != ZE_MEMORY_TYPE_SHARED;
    return append_command(list, &command, is_empty, (ofz_core_append_events){0});
}

/* A hint, which a driver may ignore. */
static ze_result_t advise(ofz_core_list *list, ofz_core_device *device, const void *pointer,
                          size_t size, ze_memory_advice_t advice)
{
    ofz_place place;
    (void)advice;
    OFZ_ZE_REQUIRE(list && device, pointer);
    return ofz_core_memory_locate(pointer, size, &place);
}

void ofz_add_append_entries(ofz_entry_points *table)
{
    ze_command_list_dditable_t *entries = &table->ze.CommandList;
    entries->pfnAppendBarrier = barrier;
    entries->pfnAppendMemoryRangesBarrier = ranges_barrier;
    entries->pfnAppendSignalEvent = signal_event;
    entries->pfnAppendWaitOnEvents = wait_on_events;
    entries->pfnAppendEventReset = reset_event;
    entries->pfnAppendLaunchKernel = launch;
    entries->pfnAppendMemoryCopy = copy;
    entries->pfnAppendMemoryCopyFromContext = copy_from_context;
    entries->pfnAppendMemoryCopyRegion = copy_region;
    entries->pfnAppendMemoryFill = fill;
    entries->pfnAppendWriteGlobalTimestamp = write_time;
    entries->pfnAppendQueryKernelTimestamps = write_event_times;
    entries->pfnAppendMemoryPrefetch = prefetch;
    entries->pfnAppendMemAdvise = advise;
}
