/* One pass of a radix sort, from the lowest digit up. Each group counts the digits in its chunk,
 * the counts are scanned in the order of digits and then chunks, and each group moves its chunk's
 * keys to their places. Each variant defines KEY, an unsigned type with the keys' bits. */
#include "chunks.h"

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define TILE (OFZ_KEYS_PER_ITEM * (uint)get_local_size(0))
#define EACH_DIGIT(digit)                                                                          \
    for (uint digit = get_local_id(0); digit < OFZ_DIGITS; digit += get_local_size(0))

/* A float's bits are in order once those of a negative one are inverted. */
static inline uint digit_of(KEY key, ofz_sort_plan plan)
{
    if (plan.is_float)
        key = key > SIGN ? key ^ ~SIGN : key & ~SIGN;
    return (uint)((key ^ (KEY)plan.flip) >> plan.shift) % OFZ_DIGITS;
}

static inline ulong place_of_count(uint digit)
{
    return digit * get_num_groups(0) + get_group_id(0);
}

kernel void sort_count(global const void *keys, global uint *counts, ofz_sort_plan ofz_plan)
{
    local uint own[OFZ_DIGITS];
    const ulong end = end_of(ofz_plan.chunks, get_group_id(0));
    EACH_DIGIT (digit)
        own[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (ulong tile = get_group_id(0) * ofz_plan.chunks.share; tile < end; tile += TILE) {
        global const KEY *first = (global const KEY *)keys + tile;
        const uint size = min(end - tile, (ulong)TILE), item = get_local_id(0),
                   step = get_local_size(0);
        KEY read[OFZ_KEYS_PER_ITEM];
#pragma unroll
        for (uint k = 0; k < OFZ_KEYS_PER_ITEM; k++)
            read[k] = first[min(item + k * step, size - 1)];
#pragma unroll
        for (uint k = 0; k < OFZ_KEYS_PER_ITEM; k++)
            if (item + k * step < size)
                atomic_inc(&own[digit_of(read[k], ofz_plan)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_DIGIT (digit)
        counts[place_of_count(digit)] = own[digit];
}

/* How many keys with this digit come before the work-item's, among its sub-group's. */
static inline uint rank_in_sub_group(uint digit, local ushort *seen)
{
    uint2 peers = sub_group_ballot(true).xy;
#pragma unroll
    for (uint bit = 1; bit < OFZ_DIGITS; bit *= 2)
        peers &= sub_group_ballot(digit & bit).xy ^ (digit & bit ? 0 : UINT_MAX);
    const uint earlier = sub_group_ballot_exclusive_scan((uint4)(peers, 0, 0)),
               before = seen[digit];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (earlier == 0)
        seen[digit] = before + popcount(peers.x) + popcount(peers.y);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    return before + earlier;
}

/* Turns each sub-group's count of each digit into the place in the sorted tile where those keys
 * start. A work-item takes a run of digits. */
static inline void scan_counts(local ushort seen[][OFZ_DIGITS], local uint *totals,
                               local uint *next, local uint *shifts)
{
    const uint run = OFZ_DIGITS / get_local_size(0),
               first = (get_sub_group_id() * WIDTH + LANE) * run;
    uint own = 0;
    for (uint digit = first; digit < first + run; digit++)
        for (uint other = 0; other < get_num_sub_groups(); other++)
            own += seen[other][digit];
    uint place = sub_group_scan_exclusive_add(own);
    if (LANE == WIDTH - 1)
        totals[get_sub_group_id()] = place + own;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint other = 0; other < get_sub_group_id(); other++)
        place += totals[other];
    for (uint digit = first; digit < first + run; digit++) {
        shifts[digit] = next[digit] - place;
        for (uint other = 0; other < get_num_sub_groups(); other++) {
            const uint count = seen[other][digit];
            seen[other][digit] = place;
            place += count;
        }
        next[digit] = shifts[digit] + place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A tile is sorted in local memory first, so that keys with one digit leave together. The places
 * past its end count as the last digit, which keeps them last. `values` may be null. */
kernel void sort_move(global const void *keys, global void *new_keys, global const void *values,
                      global void *new_values, global const uint *starts, ofz_sort_plan ofz_plan)
{
    local KEY sorted[OFZ_KEYS_PER_ITEM * OFZ_MAX_GROUP_SIZE];
    local ushort sources[OFZ_KEYS_PER_ITEM * OFZ_MAX_GROUP_SIZE],
        seen[OFZ_MAX_SUB_GROUPS][OFZ_DIGITS];
    local uint next[OFZ_DIGITS], shifts[OFZ_DIGITS], totals[OFZ_MAX_SUB_GROUPS];
    local ushort *own_seen = seen[get_sub_group_id()];
    const uint first = get_sub_group_id() * OFZ_KEYS_PER_ITEM * WIDTH + LANE;
    const ulong end = end_of(ofz_plan.chunks, get_group_id(0));
    ulong tile = get_group_id(0) * ofz_plan.chunks.share;
    EACH_DIGIT (digit)
        next[digit] = starts[place_of_count(digit)];

    do {
        const uint size = min(end - tile, (ulong)TILE);
        KEY read[OFZ_KEYS_PER_ITEM];
        uint ranks[OFZ_KEYS_PER_ITEM]; /* each with its digit in the low bits */
#pragma unroll
        for (uint k = 0; k < OFZ_KEYS_PER_ITEM; k++)
            read[k] = ((global const KEY *)keys + tile)[min(first + k * WIDTH, size - 1)];
        for (uint digit = LANE; digit < OFZ_DIGITS; digit += WIDTH)
            own_seen[digit] = 0;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < OFZ_KEYS_PER_ITEM; k++) {
            const uint digit =
                first + k * WIDTH < size ? digit_of(read[k], ofz_plan) : OFZ_DIGITS - 1;
            ranks[k] = rank_in_sub_group(digit, own_seen) * OFZ_DIGITS + digit;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        scan_counts(seen, totals, next, shifts);
#pragma unroll
        for (uint k = 0; k < OFZ_KEYS_PER_ITEM; k++) {
            const uint place = own_seen[ranks[k] % OFZ_DIGITS] + ranks[k] / OFZ_DIGITS;
            sorted[place] = read[k];
            if (values)
                sources[place] = first + k * WIDTH;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
        for (uint place = get_local_id(0); place < size; place += get_local_size(0)) {
            const KEY key = sorted[place];
            const uint target = shifts[digit_of(key, ofz_plan)] + place;
            ((global KEY *)new_keys)[target] = key;
            if (values)
                copy_words(new_values, target, values, tile + sources[place], ofz_plan.words);
        }
        tile += TILE;
    } while (tile < end);
}

/* The same two for groups of one work-item, as on a CPU. */
kernel void sort_count_alone(global const void *keys, global uint *counts, ofz_sort_plan ofz_plan)
{
    uint own[OFZ_DIGITS] = {0};
    const ulong end = end_of(ofz_plan.chunks, get_group_id(0));
    for (ulong i = get_group_id(0) * ofz_plan.chunks.share; i < end; i++)
        own[digit_of(((global const KEY *)keys)[i], ofz_plan)]++;
    EACH_DIGIT (digit)
        counts[place_of_count(digit)] = own[digit];
}

kernel void sort_move_alone(global const void *keys, global void *new_keys,
                            global const void *values, global void *new_values,
                            global const uint *starts, ofz_sort_plan ofz_plan)
{
    uint next[OFZ_DIGITS];
    const ulong end = end_of(ofz_plan.chunks, get_group_id(0));
    EACH_DIGIT (digit)
        next[digit] = starts[place_of_count(digit)];
    for (ulong i = get_group_id(0) * ofz_plan.chunks.share; i < end; i++) {
        const KEY key = ((global const KEY *)keys)[i];
        const uint target = next[digit_of(key, ofz_plan)]++;
        ((global KEY *)new_keys)[target] = key;
        if (values)
            copy_words(new_values, target, values, i, ofz_plan.words);
    }
}
