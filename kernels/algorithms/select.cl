/* A selection in two passes: how many each chunk selects, and then, once those counts have been
 * scanned, the copying. Each variant defines FLAG, an unsigned type. */
#include "chunks.h"

enum { FLAGS = 8 }; /* that a work-item has in flight */

/* Bit k says whether element `first + k * WIDTH` is selected. */
static inline uint read_flags(global const FLAG *flags, ulong first, ulong end)
{
    FLAG read[FLAGS];
    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        read[k] = flags[min(first + k * WIDTH, end - 1)];
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        bits |= (uint)(read[k] != 0 & first + k * WIDTH < end) << k;
    return bits;
}

kernel void select_count(global const void *flags, global ulong *counts, ofz_select_plan ofz_plan)
{
    EACH_CHUNK(chunk, ofz_plan.chunks)
    {
        const ulong end = end_of(ofz_plan.chunks, chunk);
        uint count = 0;
        for (ulong tile = chunk * ofz_plan.chunks.share; tile < end; tile += FLAGS * WIDTH)
            count += popcount(read_flags(flags, tile + LANE, end));
        count = sub_group_reduce_add(count);
        if (LANE == 0)
            counts[chunk] = count;
    }
}

/* `ends` has the number selected up to the end of each chunk. `total` may be null. */
kernel void select_copy(global const void *from, global const void *flags, global void *to,
                        global const ulong *ends, global void *total, ofz_select_plan ofz_plan)
{
    if (total && get_global_id(0) == 0)
        *(global ulong *)total = ends[ofz_plan.chunks.number - 1];

    EACH_CHUNK(chunk, ofz_plan.chunks)
    {
        const ulong end = end_of(ofz_plan.chunks, chunk);
        ulong next = chunk > 0 ? ends[chunk - 1] : 0;
        for (ulong tile = chunk * ofz_plan.chunks.share; tile < end; tile += FLAGS * WIDTH) {
            /* Loading the first words before any store keeps them all in flight. */
            uint heads[FLAGS];
#pragma unroll
            for (uint k = 0; k < FLAGS; k++)
                heads[k] = ((global const uint *)
                                from)[min(tile + k * WIDTH + LANE, end - 1) * ofz_plan.words];
            const uint bits = read_flags(flags, tile + LANE, end);
#pragma unroll
            for (uint k = 0; k < FLAGS; k++) {
                const uint4 votes = sub_group_ballot(bits >> k & 1);
                const ulong target = next + sub_group_ballot_exclusive_scan(votes);
                next += sub_group_ballot_bit_count(votes);
                if (bits >> k & 1 && ofz_plan.words == 1)
                    ((global uint *)to)[target] = heads[k];
                else if (bits >> k & 1)
                    copy_words(to, target, from, tile + k * WIDTH + LANE, ofz_plan.words);
            }
        }
    }
}
