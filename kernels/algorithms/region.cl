/* Reduces each chunk of a region to a value and its location. Further launches reduce those. */
#include "numbers.h"

#define NOWHERE ULONG_MAX

/* A NaN is never better, and anything else is better than nothing. */
static inline bool is_better(uint operation, T value, T best, ulong where)
{
    return (operation == OFZ_MIN ? value < best : value > best) ||
           (where == NOWHERE && value == best);
}

/* `earlier` has the locations of the values in `x`, or is null. Each output may be null. */
kernel void reduce_region(global const void *x, global const void *y, global const ulong *earlier,
                          global void *results, global void *locations, ofz_region_plan ofz_plan)
{
    const uint operation = ofz_plan.operation;
    for (ulong chunk = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
         chunk < ofz_plan.chunks.number; chunk += get_num_groups(0) * get_num_sub_groups()) {
        const span share = share_of(ofz_plan.chunks, chunk);
        const ulong start = share.start + LANE, end = share.start + share.size;
        ulong column = start, row = 0, plane = 0, where = NOWHERE;
        T best = identity_of(operation);
        for (ulong i = start; i < end; i += WIDTH, column += WIDTH) {
            if (column >= ofz_plan.width) {
                row += column / ofz_plan.width;
                column %= ofz_plan.width;
                plane += row / ofz_plan.height;
                row %= ofz_plan.height;
            }
            const ulong at =
                ofz_plan.first + plane * ofz_plan.plane_pitch + row * ofz_plan.row_pitch + column;
            T value = ((global const T *)x)[at];
            if (operation == OFZ_DOT)
                value = (T)((wrapping)value * (wrapping)((global const T *)y)[at]);
            if (is_better(operation, value, best, where))
                where = earlier ? earlier[at] : at;
            best = combine(operation, best, value);
        }

        const T result = REDUCE(operation, best);
        where = sub_group_reduce_min(best == result ? where : NOWHERE);
        if (LANE == 0 && results)
            ((global T *)results)[chunk] = result;
        if (LANE == 0 && locations)
            ((global ulong *)locations)[chunk] = where;
    }
}
