/* Linear ids and ranges. Dimension 0 is fastest. offze/range.h has the same for the host. */
#ifndef OFFZE_KERNEL_IDS_H
#define OFFZE_KERNEL_IDS_H

#include <offze/kernel/hide_macros.h>

/* A size or an id. A dimension that a launch does not use has size 1 and id 0. */
typedef struct offze_index {
    size_t x, y, z;
} offze_index;

static inline size_t offze_range_count(offze_index range)
{
    return range.x * range.y * range.z;
}

/* The place of `id` in `range`, and its inverse. */
static inline size_t offze_range_linear_id(offze_index range, offze_index id)
{
    return (id.z * range.y + id.y) * range.x + id.x;
}

static inline offze_index offze_range_id(offze_index range, size_t linear_id)
{
    size_t row = linear_id / range.x;
    return (offze_index){linear_id % range.x, row % range.y, row / range.y};
}

#define OFFZE_DETAIL_INDEX(get) ((offze_index){get(0), get(1), get(2)})
/* With no struct in between, the CPU can see that neighbouring work-items have neighbouring ids. */
#define OFFZE_DETAIL_LINEAR(size, id) ((id(2) * size(1) + id(1)) * size(0) + id(0))
#define OFFZE_DETAIL_FROM_OFFSET(dim) (get_global_id(dim) - get_global_offset(dim))
#define OFFZE_DETAIL_FROM_GROUP(dim)                                                               \
    (OFFZE_DETAIL_FROM_OFFSET(dim) - get_group_id(dim) * get_local_size(dim))

/* The work-items of the launch, the work-items of a group, and the groups of the launch. */
static inline offze_index offze_global_range(void)
{
    return OFFZE_DETAIL_INDEX(get_global_size);
}

static inline offze_index offze_local_range(void)
{
    return OFFZE_DETAIL_INDEX(get_local_size);
}

static inline offze_index offze_group_range(void)
{
    return OFFZE_DETAIL_INDEX(get_num_groups);
}

static inline size_t offze_global_linear_range(void)
{
    return offze_range_count(offze_global_range());
}

static inline size_t offze_local_linear_range(void)
{
    return offze_range_count(offze_local_range());
}

static inline size_t offze_group_linear_range(void)
{
    return offze_range_count(offze_group_range());
}

/* Counts from 0 whatever the launch's offset, as in SYCL. */
static inline size_t offze_global_linear_id(void)
{
    return OFFZE_DETAIL_LINEAR(get_global_size, OFFZE_DETAIL_FROM_OFFSET);
}

static inline size_t offze_local_linear_id(void)
{
    return OFFZE_DETAIL_LINEAR(get_local_size, get_local_id);
}

static inline size_t offze_group_linear_id(void)
{
    return OFFZE_DETAIL_LINEAR(get_num_groups, get_group_id);
}

/* The local linear id as the group sees it: how far the work-item is from the group's first. It is
 * SYCL's group::get_local_linear_id(), and always equals offze_local_linear_id(). */
static inline size_t offze_group_local_linear_id(void)
{
    return offze_range_linear_id(offze_local_range(), OFFZE_DETAIL_INDEX(OFFZE_DETAIL_FROM_GROUP));
}

#include <offze/kernel/restore_macros.h>
#endif
