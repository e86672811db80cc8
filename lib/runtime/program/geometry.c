#include "runtime/program/geometry.h"

#include "runtime/program/group.h"
#include "runtime/range.h"

static offze_status check_local(const ofz_binding *binding, offze_range local)
{
    const offze_device_info *device = &binding->device->info;
    size_t items = offze_range_count(local);
    if (items == 0)
        return ofz_fail(OFFZE_ERROR_GROUP_SIZE, "local size %s is empty", OFZ_RANGE_TEXT(local));
    if (items > binding->max_group_size)
        return ofz_fail(OFFZE_ERROR_GROUP_SIZE,
                        "local size %s has %zu work-items, and the limit on %s is %zu",
                        OFZ_RANGE_TEXT(local), items, device->name, binding->max_group_size);
    for (size_t d = 0; d < 3; d++) {
        size_t extent = ofz_extent(&local, d, 1);
        if (extent != ofz_extent(&binding->required_local, d, extent))
            return ofz_fail(OFFZE_ERROR_GROUP_SIZE, "local size %s is not the required %s",
                            OFZ_RANGE_TEXT(local), OFZ_RANGE_TEXT(binding->required_local));
        if (extent > device->max_group_extent[d])
            return ofz_fail(OFFZE_ERROR_GROUP_SIZE,
                            "local size %s is over the limit of %zu in dimension %zu on %s",
                            OFZ_RANGE_TEXT(local), device->max_group_extent[d], d, device->name);
    }
    return OFFZE_OK;
}

static offze_status count_groups(const ofz_binding *binding, const offze_nd_range *range,
                                 offze_range local, unsigned rounded_axes, ofz_geometry *geometry)
{
    const offze_device_info *device = &binding->device->info;
    bool size_wraps = binding->kernel->reads_range && !binding->context->has_wide_global_size;
    uint32_t groups[3] = {1, 1, 1};
    for (size_t d = 0; d < OFZ_MAX(local.dims, range->global.dims); d++) {
        size_t global = ofz_extent(&range->global, d, 1), size = ofz_extent(&local, d, 1);
        size_t offset = ofz_extent(&range->offset, d, 0), count = ofz_divide_up(global, size);
        if (rounded_axes >> d & 1)
            geometry->grouping.surplus[d] = (uint32_t)(count * size - global);
        else if (global % size != 0 && (!range->pad || d >= range->global.dims))
            return ofz_fail(OFFZE_ERROR_INVALID_RANGE,
                            "local size %s does not divide global size %s in dimension %zu",
                            OFZ_RANGE_TEXT(local), OFZ_RANGE_TEXT(range->global), d);
        if (count > device->max_group_count[d])
            return ofz_fail(OFFZE_ERROR_OVERFLOW,
                            "global size %s needs %zu groups in dimension %zu, and %s allows %zu",
                            OFZ_RANGE_TEXT(range->global), count, d, device->name,
                            device->max_group_count[d]);
        if (size_wraps && count * size > UINT32_MAX)
            return ofz_fail(OFFZE_ERROR_OVERFLOW,
                            "it reads its global size, which %s keeps in 32 bits, and %s is over "
                            "%u in dimension %zu",
                            device->name, OFZ_RANGE_TEXT(range->global), UINT32_MAX, d);
        if (offset > PTRDIFF_MAX)
            return ofz_fail(OFFZE_ERROR_OVERFLOW,
                            "offset %s is negative, and ids cannot be: start from 0, and pass the "
                            "lower bound to the kernel as an argument",
                            OFZ_RANGE_TEXT(range->offset));
        if (offset > UINT32_MAX)
            return ofz_fail(OFFZE_ERROR_OVERFLOW, "offset %s is over the limit of %u",
                            OFZ_RANGE_TEXT(range->offset), UINT32_MAX);
        groups[d] = (uint32_t)count;
        geometry->grouping.local[d] = (uint32_t)size;
        geometry->grouping.offset[d] = (uint32_t)offset;
    }
    geometry->groups = (ze_group_count_t){groups[0], groups[1], groups[2]};
    return OFFZE_OK;
}

static inline offze_status check_dims(const char *what, const offze_range *part,
                                      const offze_range *global)
{
    if (part->dims == 0 || part->dims == global->dims)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_INVALID_RANGE,
                    "%s %s has %zu dimensions, and global size %s has %zu", what,
                    OFZ_RANGE_TEXT(*part), part->dims, OFZ_RANGE_TEXT(*global), global->dims);
}

static offze_status plan(ofz_binding *binding, const offze_nd_range *range, ofz_geometry *geometry)
{
    size_t items;
    OFZ_TRY(ofz_range_bytes("global size", &range->global, 1, &items));
    OFZ_TRY(check_dims("local size", &range->local, &range->global));
    OFZ_TRY(check_dims("offset", &range->offset, &range->global));
    if (items == 0)
        return OFFZE_OK;
    offze_range local = range->local.dims ? range->local : binding->required_local;
    /* Level Zero has only whole groups. So a range that a good group does not divide is rounded up,
     * for a kernel that cannot see its group, and the surplus work-items leave at once. */
    const unsigned rounded_axes =
        binding->takes_hidden && !local.dims && !range->pad ? binding->kernel->rounded_axes : 0;
    if (local.dims)
        OFZ_TRY(check_local(binding, local));
    else
        OFZ_TRY(ofz_group_choose(binding, &range->global, items, range->pad ? ~0U : rounded_axes,
                                 &local));
    return count_groups(binding, range, local, rounded_axes, geometry);
}

offze_status ofz_geometry_set_shape(ofz_binding *binding, const offze_nd_range *range)
{
    ofz_geometry geometry = {.grouping.local = {1, 1, 1}};
    OFZ_TRY(plan(binding, range, &geometry));
    binding->geometry = geometry;
    binding->shape = (struct ofz_shape){range->global, range->local, range->offset, range->pad};
    return OFFZE_OK;
}
