/* What the library runs around a user's kernel to find its stray writes. */
#include "guard_shape.h"

/* The zones around an allocation, in one group. The allocation starts `before` bytes before
 * `memory`, and ends `after` bytes after it. Without `stray` this paints the zones. With one it
 * reports the changed byte that is nearest. */
kernel void visit_zones(global const void *memory, ulong before, ulong after,
                        global ofz_stray *stray)
{
    global uchar *below = (global uchar *)((ulong)memory - before - 1);
    global uchar *above = (global uchar *)((ulong)memory + after);
    local uint nearest; /* twice the distance, and 1 more if it is below */
    nearest = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < 2 * OFZ_GUARD_BYTES; i += OFZ_GUARD_ITEMS) {
        global uchar *byte = i % 2 ? below - i / 2 : above + i / 2;
        if (!stray)
            *byte = OFZ_GUARD_PAINT;
        else if (*byte != OFZ_GUARD_PAINT)
            atomic_min(&nearest, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && nearest != UINT_MAX)
        *stray = (ofz_stray){1, nearest % 2 ? -before - 1 - nearest / 2 : after + nearest / 2};
}
