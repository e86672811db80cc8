/* Appending copies, fills and the other commands on memory. */
#include "driver/strict/api/entries.h"
#include "driver/strict/api/import.h"
#include "driver/strict/api/list.h"
#include "driver/strict/run/wait.h"
#include "driver/strict/state/profile.h"

/* One end of a transfer. */
typedef struct place {
    const strict_object *context;
    strict_box box;
} place;

static ze_result_t add_place(const strict_list *list, strict_command *command, place end,
                             bool writes)
{
    strict_allocation *allocation = ofz_strict_allocation_at(end.box.start);
    /* To one context, another's host memory is as any other host memory. */
    bool is_pageable = !allocation || (allocation->object.context != end.context &&
                                       allocation->type != ZE_MEMORY_TYPE_DEVICE);
    STRICT_RULE(!is_pageable || command->kind == STRICT_COPY, INVALID_ARGUMENT,
                "%p is in no allocation of %s", (void *)end.box.start, end.context->name);
    if (!is_pageable)
        OFZ_ZE_TRY(ofz_strict_check_reach(allocation, end.context, list->device));
    strict_object *import = is_pageable ? ofz_strict_import_at(end.box.start) : NULL;
    if (import)
        OFZ_ZE_TRY(ofz_strict_add_object(command, import));
    size_t moved = end.box.width * strict_row_count(&end.box);
    STRICT_RULE(!is_pageable || strict_span(&end.box) == moved || strict_has_api(15), INVALID_SIZE,
                "the region spans %zu bytes of ordinary host memory, and a driver older than API "
                "1.15 maps only the %zu that it moves",
                strict_span(&end.box), moved);
    if (allocation) {
        size_t offset = (size_t)(end.box.start - allocation->start), span = strict_span(&end.box);
        STRICT_RULE(offset < allocation->size && span <= allocation->size - offset, INVALID_SIZE,
                    "%zu bytes at offset %zu run past the %zu of %s", span, offset,
                    allocation->size, allocation->object.name);
    }
    return ofz_strict_add_access(
        command, (strict_access){.allocation = allocation, .box = end.box, .writes = writes});
}

/* What is left of a transfer of no bytes. */
static ze_result_t add_events(strict_list *list, strict_events events)
{
    STRICT_COMMAND(STRICT_SIGNAL, &list->object, NULL, 0);
    return ofz_strict_append(list, command, events);
}

static ze_result_t add_copy(strict_list *list, strict_box to, place from, strict_events events)
{
    STRICT_RULE(to.start && from.box.start, INVALID_NULL_POINTER, "an end of the copy is NULL");
    if (to.width == 0 || to.height == 0)
        return add_events(list, events);
    STRICT_COMMAND(STRICT_COPY, &list->object, NULL, 0);
    OFZ_ZE_TRY(add_place(list, command, (place){list->object.context, to}, true));
    OFZ_ZE_TRY(add_place(list, command, from, false));
    STRICT_RULE(!ofz_strict_boxes_meet(&to, &from.box), OVERLAPPING_REGIONS,
                "the source and the destination overlap");
    return ofz_strict_append(list, command, events);
}

static bool is_of_type(const void *address, ze_memory_type_t type)
{
    const strict_allocation *allocation = ofz_strict_allocation_at(address);
    return allocation && allocation->type == type;
}

/* The host makes a small copy of pinned memory itself, once the list has run dry. */
static ze_result_t drain_for_small_copy(strict_list *list, const void *to, const void *from,
                                        size_t size)
{
    bool is_up = is_of_type(to, ZE_MEMORY_TYPE_DEVICE) && is_of_type(from, ZE_MEMORY_TYPE_HOST);
    bool is_down = is_of_type(to, ZE_MEMORY_TYPE_HOST) && is_of_type(from, ZE_MEMORY_TYPE_DEVICE);
    if (!strict_has_api(15) || !list->is_immediate || !list->is_in_order || list->has_waited ||
        !((is_up && size <= 50 << 10) || (is_down && size <= 128)))
        return ZE_RESULT_SUCCESS;
    return ofz_strict_wait_for_stream(&list->stream, UINT64_MAX);
}

static ze_result_t append_copy(ze_command_list_handle_t handle, void *to, const void *from,
                               size_t size, ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendMemoryCopy, handle);
    if (wait_count == 0)
        OFZ_ZE_TRY(drain_for_small_copy(list, to, from, size));
    return add_copy(list, strict_line(to, size),
                    (place){list->object.context, strict_line(from, size)},
                    (strict_events){signal, wait_count, waits});
}

static ze_result_t append_copy_from_context(ze_command_list_handle_t handle, void *to,
                                            ze_context_handle_t context_handle, const void *from,
                                            size_t size, ze_event_handle_t signal,
                                            uint32_t wait_count, ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendMemoryCopyFromContext, handle);
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    return add_copy(list, strict_line(to, size), (place){context, strict_line(from, size)},
                    (strict_events){signal, wait_count, waits});
}

static ze_result_t box_of(const void *base, const ze_copy_region_t *region, size_t row_pitch,
                          size_t slice_pitch, strict_box *box)
{
    STRICT_REQUIRE(base);
    STRICT_REQUIRE(region);
    slice_pitch = region->depth ? slice_pitch : 0; /* a depth of 0 means two dimensions */
    size_t origin = region->originZ * slice_pitch + region->originY * row_pitch + region->originX;
    *box = (strict_box){(unsigned char *)base + origin, region->width, region->height,
                        OFZ_MAX(region->depth, 1),      row_pitch,     slice_pitch};
    STRICT_RULE(box->height <= 1 || row_pitch >= box->width, INVALID_SIZE,
                "a pitch of %zu is less than the width of %zu", row_pitch, box->width);
    STRICT_RULE(box->depth == 1 || slice_pitch + row_pitch >= box->height * row_pitch + box->width,
                INVALID_SIZE, "a slice pitch of %zu does not hold %zu rows at a pitch of %zu",
                slice_pitch, box->height, row_pitch);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_end_for_copy_engine(const strict_list *list, const strict_box *end)
{
    enum { WIDE_PITCH = 256 << 10, ROWS_THAT_FIT = 100 };
    const strict_allocation *allocation = ofz_strict_allocation_at(end->start);
    STRICT_RULE(!allocation || end->start - allocation->start <= UINT32_MAX, INVALID_SIZE,
                "the region starts %td bytes into %s, and a copy engine keeps only 32 bits of that",
                end->start - allocation->start, allocation->object.name);
    STRICT_RULE(!list->offloads_copies || end->row_pitch < WIDE_PITCH ||
                    strict_row_count(end) < ROWS_THAT_FIT,
                INVALID_SIZE,
                "%zu rows at a pitch of %zu take a command each on a copy engine, and overrun the "
                "buffer of %s",
                strict_row_count(end), end->row_pitch, list->object.name);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_region(const strict_list *list, const strict_box *to,
                                const strict_box *from)
{
    enum { SMALL_SPAN = 8 << 10 };
    STRICT_RULE(!ofz_strict_profile.is_long_term, UNSUPPORTED_FEATURE,
                "region copies are broken in the long-term driver");
    bool is_offloaded =
        list->offloads_copies && (!is_of_type(to->start, ZE_MEMORY_TYPE_DEVICE) ||
                                  !is_of_type(from->start, ZE_MEMORY_TYPE_DEVICE) ||
                                  OFZ_MAX(strict_span(to), strict_span(from)) <= SMALL_SPAN);
    if (!is_offloaded && list->ordinal != ofz_strict_profile.copy_ordinal)
        return ZE_RESULT_SUCCESS;
    OFZ_ZE_TRY(check_end_for_copy_engine(list, to));
    return check_end_for_copy_engine(list, from);
}

static ze_result_t append_copy_region(ze_command_list_handle_t handle, void *to,
                                      const ze_copy_region_t *to_region, uint32_t to_pitch,
                                      uint32_t to_slice_pitch, const void *from,
                                      const ze_copy_region_t *from_region, uint32_t from_pitch,
                                      uint32_t from_slice_pitch, ze_event_handle_t signal,
                                      uint32_t wait_count, ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendMemoryCopyRegion, handle);
    strict_box target, source;
    OFZ_ZE_TRY(box_of(to, to_region, to_pitch, to_slice_pitch, &target));
    OFZ_ZE_TRY(box_of(from, from_region, from_pitch, from_slice_pitch, &source));
    STRICT_RULE(target.width == source.width && target.height == source.height &&
                    target.depth == source.depth,
                INVALID_ARGUMENT, "the two regions differ in shape");
    OFZ_ZE_TRY(check_region(list, &target, &source));
    return add_copy(list, target, (place){list->object.context, source},
                    (strict_events){signal, wait_count, waits});
}

static ze_result_t add_fill(strict_list *list, strict_command *command, strict_box box, size_t unit,
                            strict_events events)
{
    STRICT_RULE((uintptr_t)box.start % unit == 0, UNSUPPORTED_ALIGNMENT,
                "%p is not aligned to the %zu bytes to be written there", (void *)box.start, unit);
    OFZ_ZE_TRY(add_place(list, command, (place){list->object.context, box}, true));
    return ofz_strict_append(list, command, events);
}

static ze_result_t append_fill(ze_command_list_handle_t handle, void *to, const void *pattern,
                               size_t pattern_size, size_t size, ze_event_handle_t signal,
                               uint32_t wait_count, ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendMemoryFill, handle);
    STRICT_REQUIRE(pattern);
    size_t limit = list->ordinal == ofz_strict_profile.copy_ordinal
                       ? ofz_strict_profile.copy_pattern_bytes
                       : STRICT_PATTERN_BYTES;
    STRICT_RULE(__builtin_popcountl(pattern_size) == 1 && pattern_size <= limit, INVALID_SIZE,
                "the pattern has %zu bytes, and this engine takes a power of two up to %zu",
                pattern_size, limit);
    STRICT_RULE(size % pattern_size == 0, INVALID_SIZE,
                "%zu bytes are no whole number of patterns of %zu", size, pattern_size);
    STRICT_RULE(size / sizeof(uint32_t) <= UINT32_MAX || pattern_size == 1 ||
                    (pattern_size <= 4 && size % (16 << 10) == 0),
                INVALID_SIZE, "the fill has %zu bytes, and its words are counted in 32 bits", size);
    const strict_events events = {signal, wait_count, waits};
    if (size == 0)
        return add_events(list, events);
    list->kept_patterns += pattern_size > 1 && list->is_immediate;
    STRICT_RULE(list->kept_patterns <= STRICT_KEPT_PATTERNS, OUT_OF_HOST_MEMORY,
                "%s has had %d fills, and keeps each one's pattern until it is destroyed%s",
                list->object.name, STRICT_KEPT_PATTERNS,
                strict_has_api(6) ? " or host-synchronized" : "");
    STRICT_COMMAND(STRICT_FILL, &list->object, pattern, pattern_size);
    return add_fill(list, command, strict_line(to, size), pattern_size, events);
}

static ze_result_t append_timestamp(ze_command_list_handle_t handle, uint64_t *to,
                                    ze_event_handle_t signal, uint32_t wait_count,
                                    ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendWriteGlobalTimestamp, handle);
    STRICT_COMMAND(STRICT_TIMESTAMP, &list->object, NULL, 0);
    return add_fill(list, command, strict_line(to, sizeof *to), sizeof *to,
                    (strict_events){signal, wait_count, waits});
}

/* The layer's clock is its own, so the real driver's times would be wrong. */
static ze_result_t append_event_times(void)
{
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

/* Hints may be ignored. */
static ze_result_t append_prefetch(ze_command_list_handle_t handle, const void *pointer,
                                   size_t size)
{
    (void)size;
    STRICT_APPEND(zeCommandListAppendMemoryPrefetch, handle);
    STRICT_REQUIRE(pointer);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_advice(ze_command_list_handle_t handle, ze_device_handle_t device,
                                 const void *pointer, size_t size, ze_memory_advice_t advice)
{
    (void)size, (void)advice;
    STRICT_APPEND(zeCommandListAppendMemAdvise, handle);
    STRICT_CHECK_DEVICE(device);
    STRICT_REQUIRE(pointer);
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_transfers(ze_dditable_t *table)
{
    table->CommandList.pfnAppendMemoryCopy = append_copy;
    table->CommandList.pfnAppendMemoryCopyFromContext = append_copy_from_context;
    table->CommandList.pfnAppendMemoryCopyRegion = append_copy_region;
    table->CommandList.pfnAppendMemoryFill = append_fill;
    table->CommandList.pfnAppendWriteGlobalTimestamp = append_timestamp;
    table->CommandList.pfnAppendQueryKernelTimestamps =
        (ze_pfnCommandListAppendQueryKernelTimestamps_t)(void (*)(void))append_event_times;
    table->CommandList.pfnAppendMemoryPrefetch = append_prefetch;
    table->CommandList.pfnAppendMemAdvise = append_advice;
}
