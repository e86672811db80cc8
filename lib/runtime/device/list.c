#include "runtime/device/list.h"

#include <string.h>

#include "base/vector.h"

/* OpenCL's largest type; some drivers report no limit of their own. */
enum { MAX_FILL_PATTERN = 128 };

static ze_result_t create(ofz_list *list, offze_device *device, bool immediate)
{
    ze_context_handle_t context = device->context->handle;
    if (immediate) {
        ze_command_queue_desc_t desc = {
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
            .ordinal = list->engine->ordinal,
            .flags = list->in_order ? OFZ_ZE_QUEUE_FLAG_IN_ORDER : 0,
            .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
        };
        return list->ze->zeCommandListCreateImmediate(context, device->handle, &desc,
                                                      &list->handle);
    }
    ze_command_list_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
        .commandQueueGroupOrdinal = list->engine->ordinal,
        .flags = list->in_order ? OFZ_ZE_LIST_FLAG_IN_ORDER : 0,
    };
    return list->ze->zeCommandListCreate(context, device->handle, &desc, &list->handle);
}

static offze_status create_in_order(ofz_list *list, offze_device *device, const ofz_engine *engine,
                                    bool immediate)
{
    ofz_list created = {
        .ze = device->ze, .engine = engine, .in_order = device->info.has_in_order_lists};
    ze_result_t result = create(&created, device, immediate);
    /* A validation layer that is older than the driver refuses the flag. */
    if (result == ZE_RESULT_ERROR_INVALID_ENUMERATION && created.in_order) {
        created.in_order = false;
        result = create(&created, device, immediate);
    }
    OFZ_TRY(
        ofz_ze_check(result, immediate ? "zeCommandListCreateImmediate" : "zeCommandListCreate"));
    *list = created;
    return OFFZE_OK;
}

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine)
{
    return create_in_order(list, device, engine, true);
}

offze_status ofz_list_create_regular(ofz_list *list, offze_device *device)
{
    return create_in_order(list, device, &device->compute, false);
}

offze_status ofz_list_wait(ofz_list *list, ze_event_handle_t event)
{
    return OFZ_ZE(list->ze, zeCommandListAppendWaitOnEvents, list->handle, 1, &event);
}

void ofz_copy_split(const ofz_copy *copy, ofz_copy halves[2])
{
    ofz_copy first = *copy, second = *copy;
    size_t to_step, from_step;
    if (copy->depth > 1) {
        second.depth -= first.depth /= 2;
        to_step = first.depth * copy->to.plane_pitch;
        from_step = first.depth * copy->from.plane_pitch;
    } else if (copy->height > 1) {
        second.height -= first.height /= 2;
        to_step = first.height * copy->to.row_pitch;
        from_step = first.height * copy->from.row_pitch;
    } else {
        second.width -= first.width /= 2;
        to_step = from_step = first.width;
    }
    second.to.start += to_step;
    second.from.start += from_step;
    halves[0] = first;
    halves[1] = second;
}

static offze_status append_region(ofz_list *list, const ofz_copy *copy, ze_event_handle_t signal)
{
    bool planes = copy->depth > 1;
    ze_copy_region_t region = {
        .width = (uint32_t)copy->width,
        .height = (uint32_t)copy->height,
        .depth = planes ? (uint32_t)copy->depth : 0,
    };
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryCopyRegion, list->handle, copy->to.start,
                  &region, (uint32_t)copy->to.row_pitch,
                  planes ? (uint32_t)copy->to.plane_pitch : 0, copy->from.start, &region,
                  (uint32_t)copy->from.row_pitch, planes ? (uint32_t)copy->from.plane_pitch : 0,
                  signal, 0, NULL);
}

offze_status ofz_list_copy(ofz_list *list, const ofz_copy *copy, ze_event_handle_t signal)
{
    size_t bytes = copy->width * copy->height * copy->depth;
    size_t span = OFZ_MAX(ofz_copy_span(copy, &copy->to), ofz_copy_span(copy, &copy->from));
    if (span != bytes && span > UINT32_MAX) { /* regions have 32-bit fields */
        ofz_copy halves[2];
        ofz_copy_split(copy, halves);
        OFZ_TRY(ofz_list_copy(list, &halves[0], NULL));
        return ofz_list_copy(list, &halves[1], signal);
    }
    OFZ_TRY(ofz_list_order(list));
    if (span != bytes)
        return append_region(list, copy, signal);
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryCopy, list->handle, copy->to.start,
                  copy->from.start, bytes, signal, 0, NULL);
}

/* The longest pattern, up to `limit`, that a fill at this address may have. */
static size_t longest_pattern(const ofz_list *list, const char *to, size_t limit)
{
    limit = OFZ_MIN(limit, OFZ_MIN(list->engine->max_fill_pattern, MAX_FILL_PATTERN));
    size_t size = 1;
    while (size * 2 <= limit && (uintptr_t)to % (size * 2) == 0)
        size *= 2;
    return size;
}

/* A legal pattern size that repeats to make the element, or 0. */
static size_t repeating_pattern(const ofz_list *list, const ofz_fill *fill)
{
    for (size_t size = longest_pattern(list, fill->to, fill->element_size); size; size /= 2)
        if (fill->element_size % size == 0 &&
            memcmp(fill->element, fill->element + size, fill->element_size - size) == 0)
            return size;
    return 0;
}

static offze_status append_fill(ofz_list *list, char *to, const char *pattern, size_t pattern_size,
                                size_t bytes, ze_event_handle_t signal)
{
    OFZ_TRY(ofz_list_order(list));
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryFill, list->handle, to, pattern, pattern_size,
                  bytes, signal, 0, NULL);
}

offze_status ofz_list_fill(ofz_list *list, const ofz_fill *fill, ze_event_handle_t signal)
{
    size_t step = repeating_pattern(list, fill);
    if (step)
        return append_fill(list, fill->to, fill->element, step, fill->bytes, signal);

    /* Write one element in legal pieces, then double it. No staging memory has to outlive this. */
    for (size_t done = 0; done < fill->bytes; done += step) {
        char *to = fill->to + done;
        bool seeding = done < fill->element_size;
        step = seeding ? longest_pattern(list, to, fill->element_size - done)
                       : OFZ_MIN(done, fill->bytes - done);
        ze_event_handle_t if_last = done + step == fill->bytes ? signal : NULL;
        ofz_copy doubling = ofz_linear_copy(to, fill->to, step);
        OFZ_TRY(seeding ? append_fill(list, to, fill->element + done, step, step, if_last)
                        : ofz_list_copy(list, &doubling, if_last));
    }
    return OFFZE_OK;
}
