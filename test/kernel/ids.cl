#include <offze/kernel.h>

#include "ids_report.h"

/* Slots are handed out by a counter, so that they owe nothing to the ids under test. */
kernel void report_ids(global report *reports, global uint *count)
{
    offze_index inverse = offze_range_id(offze_global_range(), offze_global_linear_id());
    reports[atomic_inc(count)] = (report){
        .id = {get_global_id(0), get_global_id(1), get_global_id(2)},
        .global_linear = offze_global_linear_id(),
        .local_linear = offze_local_linear_id(),
        .group_linear = offze_group_linear_id(),
        .local_linear_of_group = offze_group_local_linear_id(),
        .global_count = offze_global_linear_range(),
        .local_count = offze_local_linear_range(),
        .group_count = offze_group_linear_range(),
        .inverse = {inverse.x, inverse.y, inverse.z},
    };
}
