/* Strided copies. Every size here has 64 bits, and any grid covers any region. */
#include "copy_shape.h"

#define EACH(i, axis)                                                                              \
    for (ulong i = get_global_id(axis); i < plan.extent[axis]; i += plan.items[axis])

#define COPY_ROW(T) EACH(x, 0)((global T *)to)[to_row + x] = ((global const T *)from)[from_row + x]

kernel void copy_region(global void *to, global const void *from, ofz_copy_plan plan)
{
    EACH(z, 2)
    {
        EACH(y, 1)
        {
            const ulong to_row = y * plan.to_pitch[0] + z * plan.to_pitch[1];
            const ulong from_row = y * plan.from_pitch[0] + z * plan.from_pitch[1];
            if (plan.unit_bytes == 16) {
                COPY_ROW(uint4);
            } else if (plan.unit_bytes == 8) {
                COPY_ROW(ulong);
            } else if (plan.unit_bytes == 4) {
                COPY_ROW(uint);
            } else if (plan.unit_bytes == 2) {
                COPY_ROW(ushort);
            } else {
                COPY_ROW(uchar);
            }
        }
    }
}
