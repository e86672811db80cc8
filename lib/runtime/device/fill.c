#include "runtime/device/fill.h"

#include <string.h>

#include "runtime/device/copy.h"

/* OpenCL's largest type; some drivers report no limit of their own. */
enum { MAX_FILL_PATTERN = 128 };

/* Intel's driver counts a fill's words in 32 bits, so this is far below 16 GiB. */
static const size_t max_fill_bytes = (size_t)1 << 31;

/* The longest pattern, up to `limit`, that a fill at this address may have. */
static size_t longest_pattern(const ofz_list *list, const char *to, size_t limit)
{
    limit = OFZ_MIN(limit, OFZ_MIN(list->engine->max_fill_pattern, MAX_FILL_PATTERN));
    size_t size = 1;
    while (size * 2 <= limit && (uintptr_t)to % (size * 2) == 0)
        size *= 2;
    return size;
}

/* The shortest legal pattern that repeats to make the element, or 0. */
static size_t repeating_pattern(const ofz_list *list, const ofz_fill *fill)
{
    size_t longest = longest_pattern(list, fill->to, fill->element_size);
    for (size_t size = 1; size <= longest; size *= 2)
        if (fill->element_size % size == 0 &&
            memcmp(fill->element, fill->element + size, fill->element_size - size) == 0)
            return size;
    return 0;
}

static offze_status append_fill(ofz_list *list, char *to, const char *pattern, size_t pattern_size,
                                size_t bytes, ze_event_handle_t signal)
{
    for (size_t done = 0, step; done < bytes; done += step) {
        step = OFZ_MIN(bytes - done, max_fill_bytes);
        OFZ_TRY(ofz_list_order(list));
        list->kept_patterns += pattern_size > 1;
        OFZ_TRY(OFZ_ZE(list->ze, zeCommandListAppendMemoryFill, list->handle, to + done, pattern,
                       pattern_size, step, done + step == bytes ? signal : NULL, 0, NULL));
    }
    return OFFZE_OK;
}

offze_status ofz_fill_append(const ofz_fill *fill, ofz_list *list, ze_event_handle_t signal)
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
        ofz_copy doubling = ofz_copy_of_bytes(to, fill->to, step);
        OFZ_TRY(seeding ? append_fill(list, to, fill->element + done, step, step, if_last)
                        : ofz_copy_append(&doubling, list, if_last));
    }
    return OFFZE_OK;
}
