#include "runtime/program/geometry.h"

#include "runtime/range.h"

/* zeKernelSuggestGroupSize takes 32-bit sizes, so a larger one is replaced by a divisor of it. */
static uint32_t narrow(size_t extent)
{
    if (extent <= UINT32_MAX)
        return (uint32_t)extent;
    size_t divisor = (size_t)1024 * 27 * 125 * 49 * 11;
    while (divisor) {
        size_t rest = extent % divisor;
        extent = divisor;
        divisor = rest;
    }
    return (uint32_t)extent;
}

static offze_status suggest_local(const ofz_binding *binding, const offze_nd_range *range,
                                  offze_range *local)
{
    /* With padding allowed, offer the driver a range that has good divisors. */
    static const size_t tiles[4][3] = {{1, 1, 1}, {256, 1, 1}, {32, 8, 1}, {32, 4, 2}};
    uint32_t global[3], size[3];
    for (size_t d = 0; d < 3; d++) {
        size_t extent = ofz_extent(&range->global, d, 1);
        size_t tile = tiles[range->pad ? range->global.dims : 0][d];
        global[d] = narrow(extent > tile ? ofz_divide_up(extent, tile) * tile : extent);
    }
    OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSuggestGroupSize, binding->handle, global[0], global[1],
                   global[2], &size[0], &size[1], &size[2]));
    *local = (offze_range){range->global.dims, {size[0], size[1], size[2]}};
    return OFFZE_OK;
}

enum {
    LONG_EXTENT = 64,
    ROUND_EXTENT = 256,
    POOR_SHARE = 4,
    GROUPS_PER_UNIT = 4,
    MANY_ITEMS = 1 << 22
};

/* Whether a group can span all of `axis`, and still leave the device enough groups. */
static bool spans_well(const ofz_binding *binding, offze_range global, offze_range group,
                       size_t axis)
{
    const offze_device_info *device = &binding->device->info;
    size_t items = offze_range_count(group);
    return items <= binding->max_group_size &&
           group.extent[axis] <= device->max_group_extent[axis] &&
           offze_range_count(global) / items >= (size_t)GROUPS_PER_UNIT * device->compute_units;
}

/* A driver suggests only groups that divide the range, and for a prime extent that is one
 * work-item. So such an extent is rounded up. For a kernel without hidden parameters it becomes one
 * group, or is cut where the good groups end. */
static offze_status improve_local(const ofz_binding *binding, offze_nd_range *range,
                                  offze_range *local, ofz_geometry *geometry)
{
    uint32_t axis = 0;
    while (axis < range->global.dims && range->global.extent[axis] < LONG_EXTENT)
        axis++;
    if (axis == range->global.dims || range->global.extent[axis] % ROUND_EXTENT == 0)
        return OFFZE_OK;
    size_t extent = range->global.extent[axis];
    offze_nd_range rounded = {.global = range->global};
    offze_range good, spanning = *local;
    rounded.global.extent[axis] = ofz_divide_up(extent, ROUND_EXTENT) * ROUND_EXTENT;
    OFZ_TRY(suggest_local(binding, &rounded, &good));
    if (local->extent[axis] * POOR_SHARE > good.extent[axis])
        return OFFZE_OK;

    for (size_t d = axis; d < spanning.dims; d++)
        spanning.extent[d] = d == axis ? extent : 1;
    const bool can_cut = binding->kernel->may_be_split && binding->context->has_global_offset &&
                         extent > good.extent[axis] &&
                         extent + ofz_extent(&range->offset, axis, 0) <= UINT32_MAX;
    const bool can_span = spans_well(binding, range->global, spanning, axis);
    /* Odd groups leave a part of a GPU idle, which soon costs more than a second launch. */
    geometry->can_rejoin = can_cut && can_span && binding->device->info.is_gpu &&
                           offze_range_count(range->global) >= MANY_ITEMS &&
                           offze_range_count(good) == good.extent[axis];
    if (binding->takes_hidden && binding->kernel->rounded_axes >> axis & 1) {
        *local = good;
        range->pad = true;
        geometry->can_rejoin = false;
        geometry->grouping.surplus[axis] =
            (uint32_t)(ofz_divide_up(extent, good.extent[axis]) * good.extent[axis] - extent);
    } else if (can_span && !geometry->can_rejoin) {
        *local = spanning;
    } else if (can_cut) {
        *local = good;
        geometry->rest = (uint32_t)(extent % good.extent[axis]);
        geometry->rest_axis = axis;
        range->global.extent[axis] -= geometry->rest;
    }
    return OFFZE_OK;
}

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
                                 offze_range local, ofz_geometry *geometry)
{
    const offze_device_info *device = &binding->device->info;
    bool size_wraps = binding->kernel->reads_range && !binding->context->has_wide_global_size;
    uint32_t groups[3];
    for (size_t d = 0; d < 3; d++) {
        size_t global = ofz_extent(&range->global, d, 1), size = ofz_extent(&local, d, 1);
        size_t offset = ofz_extent(&range->offset, d, 0), count = ofz_divide_up(global, size);
        if (global % size != 0 && (!range->pad || d >= range->global.dims))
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
    size_t total = offze_range_count(OFFZE_RANGE(groups[0], groups[1], groups[2]));
    if (total > UINT32_MAX && binding->context->has_narrow_group_total)
        return ofz_fail(
            OFFZE_ERROR_OVERFLOW, "global size %s needs %zu groups of %s in all, and %s allows %u",
            OFZ_RANGE_TEXT(range->global), total, OFZ_RANGE_TEXT(local), device->name, UINT32_MAX);
    geometry->groups = (ze_group_count_t){groups[0], groups[1], groups[2]};
    return OFFZE_OK;
}

static offze_status check_dims(const char *what, offze_range part, offze_range global)
{
    if (part.dims == 0 || part.dims == global.dims)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_INVALID_RANGE,
                    "%s %s has %zu dimensions, and global size %s has %zu", what,
                    OFZ_RANGE_TEXT(part), part.dims, OFZ_RANGE_TEXT(global), global.dims);
}

static offze_status plan(const ofz_binding *binding, const offze_nd_range *range,
                         ofz_geometry *geometry)
{
    size_t items;
    OFZ_TRY(ofz_range_bytes("global size", range->global, 1, &items));
    OFZ_TRY(check_dims("local size", range->local, range->global));
    OFZ_TRY(check_dims("offset", range->offset, range->global));
    if (items == 0)
        return OFFZE_OK;
    offze_range local = range->local.dims ? range->local : binding->required_local;
    offze_nd_range in_groups = {
        .global = range->global, .offset = range->offset, .pad = range->pad};
    if (!local.dims) {
        OFZ_TRY(suggest_local(binding, range, &local));
        if (binding->kernel->ignores_groups && !range->pad)
            OFZ_TRY(improve_local(binding, &in_groups, &local, geometry));
    }
    OFZ_TRY(check_local(binding, local));
    return count_groups(binding, &in_groups, local, geometry);
}

offze_status ofz_geometry_set_shape(ofz_binding *binding, const offze_nd_range *range)
{
    ofz_geometry geometry = {0};
    OFZ_TRY(plan(binding, range, &geometry));
    binding->geometry = geometry;
    binding->steady_count = SIZE_MAX;
    binding->shape = (struct ofz_shape){range->global, range->local, range->offset};
    binding->shape_padded = range->pad;
    return OFFZE_OK;
}
