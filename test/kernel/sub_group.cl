#include <offze/kernel.h>

#include "sub_group_report.h"

static void report(global const int *values, global sub_group_report *reports)
{
    const int value = values[offze_local_linear_id()];
    const uint lane = offze_sub_group_local_linear_id(), size = get_sub_group_size();
    sub_group_report own = {lane, offze_sub_group_linear_id(), offze_sub_group_local_linear_range(),
                            get_max_sub_group_size(), offze_sub_group_linear_range()};
    own.sum = sub_group_reduce_add((long)value << 20);
    own.least_so_far = sub_group_scan_inclusive_min((float)value);
    own.most_before = sub_group_scan_exclusive_max(value);
    own.from_last = sub_group_broadcast(value, size - 1);
    own.all = sub_group_all(value > -90) != 0;
    own.any = sub_group_any(value > 90) != 0;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    own.from_neighbour = sub_group_shuffle_xor((long)value, (lane ^ 1) < size);
    own.from_below = sub_group_shuffle_up((short)value, lane > 0);
    if (value & 1) {
        own.ballot = as_long(sub_group_ballot(value > 0).xy);
        own.odd_sum = sub_group_non_uniform_reduce_add(value);
        own.odd_before = sub_group_non_uniform_scan_exclusive_add(value);
        own.first_odd = sub_group_broadcast_first(value);
        own.is_elected = sub_group_elect() != 0;
    }
    reports[offze_local_linear_id()] = own;
}

kernel void of_any_size(global const int *values, global sub_group_report *reports)
{
    report(values, reports);
}

OFFZE_SUB_GROUP_SIZE(16)
kernel void of_16(global const int *values, global sub_group_report *reports)
{
    report(values, reports);
}

OFFZE_SUB_GROUP_SIZE(32)
kernel void of_32(global const int *values, global sub_group_report *reports)
{
    report(values, reports);
}
