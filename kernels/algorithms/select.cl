/* A selection in two passes: how many each chunk selects, and then, once those counts have been
 * scanned, the copying. Each variant defines FLAG, an unsigned type. */
#include "chunks.h"

enum { FLAGS = 8 }; /* that a work-item has in flight */

/* Bit k says whether element `first + k * WIDTH` of a chunk is selected. Places in a chunk have 32
 * bits, which a GPU counts faster. */
static inline uint read_flags(global const FLAG *flags, FLAG flag_bits, uint first, uint size)
{
    FLAG read[FLAGS];
    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        read[k] = first + k * WIDTH < size ? flags[first + k * WIDTH] : 0;
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        bits |= (uint)((read[k] & flag_bits) != 0) << k;
    return bits;
}

kernel void select_count(global const void *flags, global ulong *counts, ofz_select_plan ofz_plan)
{
    EACH_CHUNK (chunk, ofz_plan.chunks) {
        const ulong start = chunk * ofz_plan.chunks.share;
        const uint size = end_of(ofz_plan.chunks, chunk) - start;
        uint count = 0;
        for (uint tile = 0; tile < size; tile += FLAGS * WIDTH)
            count += popcount(read_flags((global const FLAG *)flags + start, ofz_plan.flag_bits,
                                         tile + LANE, size));
        count = sub_group_reduce_add(count);
        if (LANE == 0)
            counts[chunk] = count;
    }
}

static inline __attribute__((always_inline)) void copy_chunk(global const uint *from,
                                                             global const FLAG *flags,
                                                             FLAG flag_bits, global uint *to,
                                                             uint size, ulong words)
{
    uint next = 0;
    for (uint tile = 0; tile < size; tile += FLAGS * WIDTH) {
        /* Loading the first words before any store keeps them all in flight. */
        uint heads[FLAGS];
#pragma unroll
        for (uint k = 0; k < FLAGS; k++)
            heads[k] = from[min(tile + k * WIDTH + LANE, size - 1) * words];
        const uint bits = read_flags(flags, flag_bits, tile + LANE, size);
#pragma unroll
        for (uint k = 0; k < FLAGS; k++) {
            const uint4 votes = sub_group_ballot(bits >> k & 1);
            const uint target = next + sub_group_ballot_exclusive_scan(votes);
            next += sub_group_ballot_bit_count(votes);
            if (bits >> k & 1 && words == 1)
                to[target] = heads[k];
            else if (bits >> k & 1)
                copy_words(to, target, from, tile + k * WIDTH + LANE, words);
        }
    }
}

/* `ends` has the number selected up to the end of each chunk. `total` may be null. */
kernel void select_copy(global const void *from, global const void *flags, global void *to,
                        global const ulong *ends, global void *total, ofz_select_plan ofz_plan)
{
    if (total && get_global_id(0) == 0)
        *(global ulong *)total = ends[ofz_plan.chunks.number - 1];

    EACH_CHUNK (chunk, ofz_plan.chunks) {
        const ulong start = chunk * ofz_plan.chunks.share, words = ofz_plan.words;
        const uint size = end_of(ofz_plan.chunks, chunk) - start;
        global const uint *source = (global const uint *)from + start * words;
        global uint *target = (global uint *)to + (chunk > 0 ? ends[chunk - 1] : 0) * words;
        if (words == 1) /* so that the commonest size has code of its own */
            copy_chunk(source, (global const FLAG *)flags + start, ofz_plan.flag_bits, target, size,
                       1);
        else
            copy_chunk(source, (global const FLAG *)flags + start, ofz_plan.flag_bits, target, size,
                       words);
    }
}
