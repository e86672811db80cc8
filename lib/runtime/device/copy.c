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
    second.to.offset += to_step;
    second.from.offset += from_step;
    halves[0] = first;
    halves[1] = second;
}

static char *row_of(const struct ofz_copy_end *end, size_t y, size_t z)
{
    return end->base + end->offset + z * end->plane_pitch + y * end->row_pitch;
}

offze_status ofz_copy_append(const ofz_copy *copy, ofz_list *list, ze_event_handle_t signal)
{
    if (!ofz_copy_is_solid(copy, &copy->to) || !ofz_copy_is_solid(copy, &copy->from)) {
        ofz_copy halves[2];
        ofz_copy_split(copy, halves);
        OFZ_TRY(ofz_copy_append(&halves[0], list, NULL));
        return ofz_copy_append(&halves[1], list, signal);
    }
    OFZ_TRY(ofz_list_order(list));
    return OFZ_ZE(list->ze, zeCommandListAppendMemoryCopy, list->handle, row_of(&copy->to, 0, 0),
                  row_of(&copy->from, 0, 0), ofz_copy_bytes(copy), signal, 0, NULL);
}

void ofz_copy_on_host(const ofz_copy *copy)
{
    for (size_t z = 0; z < copy->depth; z++)
        for (size_t y = 0; y < copy->height; y++)
            memcpy(row_of(&copy->to, y, z), row_of(&copy->from, y, z), copy->width);
}

/* Whether a row that starts at `row` meets the target, which starts at `to`. */
static bool meets_target(const ofz_copy *copy, uintptr_t to, uintptr_t row)
{
    if (row + copy->width <= to)
        return false;
    const size_t last_byte = row + copy->width - 1 - to;
    const size_t z = OFZ_MIN(last_byte / copy->to.plane_pitch, copy->depth - 1);
    const size_t y =
        OFZ_MIN((last_byte - z * copy->to.plane_pitch) / copy->to.row_pitch, copy->height - 1);
    return to + z * copy->to.plane_pitch + y * copy->to.row_pitch + copy->width > row;
}

bool ofz_copy_overlaps_itself(const ofz_copy *copy, uintptr_t to, uintptr_t from)
{
    if (to + ofz_copy_span(copy, &copy->to) <= from ||
        from + ofz_copy_span(copy, &copy->from) <= to)
        return false;
    /* Two boxes of one shape meet only if a row at a corner of one is among those that do. */
    const bool are_alike = copy->to.row_pitch == copy->from.row_pitch &&
                           copy->to.plane_pitch == copy->from.plane_pitch;
    const size_t y_step = are_alike ? OFZ_MAX(copy->height - 1, 1) : 1;
    const size_t z_step = are_alike ? OFZ_MAX(copy->depth - 1, 1) : 1;
    for (size_t z = 0; z < copy->depth; z += z_step)
        for (size_t y = 0; y < copy->height; y += y_step)
            if (meets_target(copy, to,
                             from + z * copy->from.plane_pitch + y * copy->from.row_pitch))
                return true;
    return false;
}
