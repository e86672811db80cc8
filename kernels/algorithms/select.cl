/* A selection in one launch. Each sub-group counts its chunk's flags, learns from the tree how many
 * come before them, and then copies. Each variant defines FLAG, an unsigned type. */
#define T ulong
#define BITS ulong
#define IDENTITY 0
#define combine(a, b) ((a) + (b))
#define ACROSS(function) function##_add

typedef struct input {
    global const FLAG *flags;
    FLAG flag_bits;
} input;

#include "tree.h"

enum { FLAGS = OFZ_SELECT_FLAGS };

/* Bit k says whether element `first + k * WIDTH` of the chunk is selected. */
static inline uint read_flags(input source, span chunk, uint first)
{
    global const FLAG *flags = source.flags + chunk.start;
    FLAG read[FLAGS];
    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        read[k] = first + k * WIDTH < chunk.size ? flags[first + k * WIDTH] : 0;
#pragma unroll
    for (uint k = 0; k < FLAGS; k++)
        bits |= (uint)((read[k] & source.flag_bits) != 0) << k;
    return bits;
}

static inline T total_of_chunk(input source, span chunk)
{
    uint count = 0;
#pragma nounroll
    for (uint round = 0; round < chunk.size; round += FLAGS * WIDTH)
        count += popcount(read_flags(source, chunk, round + LANE));
    return sub_group_reduce_add(count);
}

/* Gives the number copied. If `is_small`, an element is one aligned access. */
INLINE uint copy_chunk(input source, span chunk, global const uint *from, global uint *to,
                       ulong words, bool is_small)
{
    uint next = 0;
#pragma nounroll
    for (uint round = 0; round < chunk.size; round += FLAGS * WIDTH) {
        /* Loading them all before any store keeps them in flight together. */
        ulong small[FLAGS];
#pragma unroll
        for (uint k = 0; k < FLAGS && is_small; k++) {
            const uint at = min(round + k * WIDTH + LANE, chunk.size - 1);
            small[k] = words == 1 ? from[at] : ((global const ulong *)from)[at];
        }
        const uint bits = read_flags(source, chunk, round + LANE);
#pragma unroll
        for (uint k = 0; k < FLAGS; k++) {
            const uint4 votes = sub_group_ballot(bits >> k & 1);
            const uint target = next + sub_group_ballot_exclusive_scan(votes);
            next += sub_group_ballot_bit_count(votes);
            if (!(bits >> k & 1))
                continue;
            if (!is_small)
                copy_words(to, target, from, round + k * WIDTH + LANE, words);
            else if (words == 1)
                to[target] = small[k];
            else
                ((global ulong *)to)[target] = small[k];
        }
    }
    return next;
}

/* `total` and `total_copy` get the number selected. Either may be null. */
kernel void select_portions(global const void *from, global const void *flags, global void *to,
                            global void *total, global ulong *total_copy, global ulong *board,
                            ofz_select_plan ofz_plan)
{
    local tree_room room;
    const input source = {flags, ofz_plan.flag_bits};
    const ulong words = ofz_plan.words;
    span chunk;
    ulong selected = take_chunk((tree){board, ofz_plan.portions, source}, &room, &chunk);
    global const uint *first = (global const uint *)from + chunk.start * words;
    global uint *target = (global uint *)to + selected * words;
    if (words == 1)
        selected += copy_chunk(source, chunk, first, target, 1, true);
    else if (words == 2 && ((ulong)from | (ulong)to) % sizeof(ulong) == 0)
        selected += copy_chunk(source, chunk, first, target, 2, true);
    else
        selected += copy_chunk(source, chunk, first, target, words, false);

    if (room.portion < ofz_plan.portions.cut.number - 1 ||
        get_sub_group_id() < get_num_sub_groups() - 1 || LANE > 0)
        return;
    if (total)
        *(global ulong *)total = selected;
    if (total_copy)
        *total_copy = selected;
}
