#include "driver/common/group_size.h"

/* A power of two, which fills whole sub-groups on any device. */
static uint32_t item_budget(const ofz_device_description *device, const uint32_t global[3])
{
    double items = (double)global[0] * global[1] * global[2];
    uint32_t budget = device->best_group_size;
    while (budget > device->simd_width && items < (double)budget * device->best_group_count)
        budget /= 2;
    return budget;
}

/* The largest multiple of `step` in (above, most] that divides `extent`, or 0. */
static uint32_t largest_divisor(uint32_t extent, uint32_t step, uint32_t above, uint32_t most)
{
    for (uint32_t size = OFZ_MIN(most, extent) / step * step; size > above; size -= step)
        if (extent % size == 0)
            return size;
    return 0;
}

/* Rows of whole vectors are preferred, unless a ragged row is more than twice as long. */
static uint32_t row_length(uint32_t extent, uint32_t simd_width, uint32_t most)
{
    uint32_t whole = largest_divisor(extent, simd_width, 0, most);
    uint32_t ragged = largest_divisor(extent, 1, 2 * whole, most);
    return ragged ? ragged : whole;
}

void ofz_core_choose_group_size(const ofz_device_description *device, uint32_t limit,
                                const uint32_t global[3], uint32_t size[3])
{
    uint32_t budget = item_budget(device, global);
    budget = OFZ_MIN(budget, limit);
    for (int axis = 0; axis < 3; axis++) {
        uint32_t most = OFZ_MIN(budget, device->max_group_extent[axis]);
        size[axis] = row_length(global[axis], axis == 0 ? device->simd_width : 1, most);
        budget /= OFZ_MAX(size[axis], 1);
    }
}
