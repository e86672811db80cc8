/* What the library runs around a user's kernel to find its failures. */
#include "guard_shape.h"

/* The zones around an allocation, in one group. The allocation starts `before` bytes before
 * `memory`, and ends `after` bytes after it. Without a `subject` this paints the zones. With one it
 * reports the changed byte that is nearest. */
kernel void OFFZE_CHECK(global const void *memory, ulong before, ulong after, ulong subject,
                        global ofz_stray *stray)
{
    global uchar *below = (global uchar *)((ulong)memory - before - 1);
    global uchar *above = (global uchar *)((ulong)memory + after);
    local uint nearest; /* twice the distance, and 1 more if it is below */
    nearest = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
    for (uint i = get_local_id(0); i < 2 * OFZ_GUARD_BYTES; i += OFZ_GUARD_ITEMS) {
        global uchar *byte = i % 2 ? below - i / 2 : above + i / 2;
        if (!subject)
            *byte = OFZ_GUARD_PAINT;
        else if (*byte != OFZ_GUARD_PAINT)
            atomic_min(&nearest, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && nearest != UINT_MAX && !stray->subject)
        *stray =
            (ofz_stray){subject, nearest % 2 ? -before - 1 - nearest / 2 : after + nearest / 2};
}

/* Takes a program's first failure, if it has one, in a single work-item. */
kernel void OFFZE_CHECK_assertions(global offze_detail_failure *first, global ofz_reports *reports)
{
    if (atomic_cmpxchg(&first->state, OFFZE_DETAIL_FAILURE_WHOLE, OFFZE_DETAIL_FAILURE_BUSY) !=
        OFFZE_DETAIL_FAILURE_WHOLE)
        return;
#pragma nounroll
    for (uint i = 0; i < sizeof *first / sizeof(ulong); i++)
        ((global ulong *)&reports->failure)[i] = ((volatile global ulong *)first)[i];
    atomic_xchg(&first->state, OFFZE_DETAIL_FAILURE_NONE);
}
