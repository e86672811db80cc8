#include "runtime/device/copy.h"

#include <string.h>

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

offze_status ofz_copy_append(const ofz_copy *copy, ofz_list *list, ze_event_handle_t signal)
{
    size_t bytes = ofz_copy_bytes(copy);
    size_t span = OFZ_MAX(ofz_copy_span(copy, &copy->to), ofz_copy_span(copy, &copy->from));
    if (span != bytes && span > UINT32_MAX) { /* regions have 32-bit fields */
        ofz_copy halves[2];
        ofz_copy_split(copy, halves);
        OFZ_TRY(ofz_copy_append(&halves[0], list, NULL));
        return ofz_copy_append(&halves[1], list, signal);
    }
    OFZ_TRY(ofz_list_order(list));
    if (span != bytes)
        return append_region(list, copy, signal);
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryCopy, list->handle, copy->to.start,
                  copy->from.start, bytes, signal, 0, NULL);
}

void ofz_copy_on_host(const ofz_copy *copy)
{
    for (size_t z = 0; z < copy->depth; z++)
        for (size_t y = 0; y < copy->height; y++)
            memcpy(copy->to.start + z * copy->to.plane_pitch + y * copy->to.row_pitch,
                   copy->from.start + z * copy->from.plane_pitch + y * copy->from.row_pitch,
                   copy->width);
}
