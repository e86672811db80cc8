#include "runtime/program/group.h"

#include "runtime/range.h"

/* A GPU gets much the same group for every range, since a new size is dear for Intel's driver. */
enum { GPU_GROUP_ITEMS = 256, GPU_ROW_ITEMS = 32 };

/* Intel's driver keeps every range that it was asked about in a list, and searches that at each
 * call. So it is asked only about powers of two, and only once about each. */
static offze_status get_suggestion(ofz_binding *binding, size_t items, size_t *size)
{
    const unsigned power = OFZ_MIN(ofz_log2(items), OFZ_COUNT(binding->suggestions) - 1);
    uint32_t group[3];
    if (!binding->suggestions[power]) {
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSuggestGroupSize, binding->handle, 1U << power, 1, 1,
                       &group[0], &group[1], &group[2]));
        binding->suggestions[power] = (uint32_t)OFZ_MIN(group[0], binding->max_group_size);
    }
    *size = OFZ_MAX(binding->suggestions[power], 1);
    return OFFZE_OK;
}

/* The largest size that is worth giving to one dimension. */
static size_t cover(const offze_device_info *device, size_t extent)
{
    extent = OFZ_MIN(extent, device->max_group_size);
    return device->is_gpu ? ofz_power_of_two_up(extent) : extent;
}

static size_t largest_divisor(size_t extent, size_t limit)
{
    size_t divisor = OFZ_MAX(OFZ_MIN(extent, limit), 1);
    while (divisor > 1 && extent % divisor != 0)
        divisor--;
    return divisor;
}

/* A CPU wants long rows, for its vectors. A GPU wants tiles, for its caches. */
static size_t row_for(const offze_device_info *device, const offze_range *global, size_t room)
{
    if (!device->is_gpu)
        return room;
    const size_t rows =
        cover(device, ofz_extent(global, 1, 1)) * cover(device, ofz_extent(global, 2, 1));
    return OFZ_MIN(room, OFZ_MAX(room / rows, GPU_ROW_ITEMS));
}

offze_status ofz_group_choose(ofz_binding *binding, const offze_range *global, size_t items,
                              unsigned loose_axes, offze_range *local)
{
    const offze_device_info *device = &binding->device->info;
    size_t most;
    OFZ_TRY(get_suggestion(binding, items, &most));
    size_t room = device->is_gpu ? OFZ_MIN(most, GPU_GROUP_ITEMS) : most;
    *local = (offze_range){.dims = global->dims};
    for (size_t d = 0; d < global->dims; d++) {
        const size_t extent = global->extent[d], limit = OFZ_MIN(most, device->max_group_extent[d]);
        size_t size = d == 0 ? row_for(device, global, room) : room;
        size = OFZ_MAX(OFZ_MIN(size, OFZ_MIN(cover(device, extent), limit)), 1);
        if (!(loose_axes >> d & 1) && extent % size != 0)
            size = largest_divisor(extent, limit);
        local->extent[d] = size;
        most /= size;
        room = OFZ_MAX(room / size, 1);
    }
    return OFFZE_OK;
}
