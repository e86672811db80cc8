/* A radix sort from the lowest digit up, after Onesweep (Adinets and Merrill, 2022). One launch
 * counts every digit of every key. Then each pass takes the keys through memory once. */
#include "places.h"

enum { KEYS = OFZ_SORT_KEYS };

/* Finds where each digit starts in each pass. Its portions are larger than those of a pass. */
kernel void sort_count(global const void *keys, global ulong *board, ofz_sort_plan ofz_plan)
{
    enum { IN_FLIGHT = 8 };
    local uint counts[sizeof(KEY)][OFZ_DIGITS];
    const span share = share_of(ofz_plan.portions.cut, get_group_id(0));
    const uint items = get_local_size(0);
    global const KEY *first = (global const KEY *)keys + share.start;
    ofz_sort_plan plan = ofz_plan;
    for (uint pass = 0; pass < plan.passes; pass++)
        EACH_DIGIT (digit)
            counts[pass][digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint round = get_local_id(0); round < share.size; round += IN_FLIGHT * items) {
        KEY read[IN_FLIGHT];
#pragma unroll
        for (uint k = 0; k < IN_FLIGHT; k++)
            read[k] = first[min(round + k * items, share.size - 1)];
#pragma nounroll
        for (plan.pass = 0; plan.pass < plan.passes; plan.pass++)
#pragma unroll
            for (uint k = 0; k < IN_FLIGHT; k++)
                if (round + k * items < share.size)
                    atomic_inc(&counts[plan.pass][digit_of(read[k], plan)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The sum of the groups' scans is the scan of their sum. */
    for (uint pass = get_sub_group_id(); pass < plan.passes; pass += get_num_sub_groups()) {
        uint carry = 0;
        for (uint digit = LANE; digit < OFZ_DIGITS; digit += WIDTH) {
            const uint count = counts[pass][digit],
                       start = carry + sub_group_scan_exclusive_add(count);
            atomic_add(starts_of(board, pass) + digit, start);
            carry = sub_group_broadcast(start + count, WIDTH - 1);
        }
    }
}

/* Sorts a round into local memory. `at` is the work-item's first place in the portion. Beside each
 * key goes its value, if that has one word or is wide, and otherwise its place. */
static inline void sort_round(local tally *own, global const KEY *keys, global const void *values,
                              span share, int at, local KEY *sorted, local void *beside,
                              ofz_sort_plan plan)
{
    const int left = share.size - at;
    KEY read[KEYS];
    ulong carried[KEYS] = {0};
    EACH_OWN (k, step, KEYS)
        read[k] = step < left ? (keys + share.start + at)[step] : 0;
    if (plan.is_wide)
        EACH_OWN (k, step, KEYS)
            carried[k] = step < left ? ((global const ulong *)values + share.start + at)[step] : 0;
    else if (plan.words)
        EACH_OWN (k, step, KEYS)
            carried[k] = step < left && plan.words == 1
                             ? ((global const uint *)values + share.start + at)[step]
                             : at + step;
    EACH_OWN (k, step, KEYS) {
        const uint place = take_place(own, padded_digit(read[k], step < left, plan));
        sorted[place] = read[k];
        if (plan.is_wide)
            ((local ulong *)beside)[place] = carried[k];
        else if (plan.words)
            ((local uint *)beside)[place] = carried[k];
    }
}

/* Each kind of value has a loop of its own, in which the compiler can overlap the turns. */
#define WRITE_SORTED(write_value)                                                                  \
    _Pragma("unroll 4") for (uint place = get_local_id(0); place < share.size;                     \
                             place += get_local_size(0))                                           \
    {                                                                                              \
        const uint target = offsets[digit_of(sorted[place], ofz_plan)] + place;                    \
        ((global KEY *)new_keys)[target] = sorted[place];                                          \
        write_value;                                                                               \
    }

/* One pass. A portion is sorted in `memory` first, so that keys with one digit leave together. That
 * has room for its keys, and then for what goes beside them. The values may be null. */
kernel void sort_portions(global const void *keys, global void *new_keys, global const void *values,
                          global void *new_values, global ulong *board, local ulong *memory,
                          ofz_sort_plan ofz_plan)
{
    local places_room room;
    local uint taken, offsets[OFZ_DIGITS]; /* from a place in the portion to one in the array */
    local tally *own = &room.of_sub_group[get_sub_group_id()];
    local KEY *sorted = (local KEY *)memory;
    local void *beside = sorted + (uint)ofz_plan.portions.cut.share;
    const int chunk = (uint)ofz_plan.portions.cut.share / (uint)get_local_size(0) * FULL_WIDTH,
              first = get_sub_group_id() * chunk + LANE;
    clear_tally(own);
    const uint portion = take_portion(board, ofz_plan.pass, &taken);
    const span share = share_of(ofz_plan.portions.cut, portion);

    EACH_ROUND (round, chunk, KEYS) {
        const int left = share.size - first - round;
        KEY read[KEYS];
        EACH_OWN (k, step, KEYS)
            read[k] =
                step < left ? ((global const KEY *)keys + share.start + first + round)[step] : 0;
        EACH_OWN (k, step, KEYS)
            count_digit(own, padded_digit(read[k], step < left, ofz_plan));
    }
    add_counts(&room);
    EACH_DIGIT (digit)
        post_count(board, ofz_plan, portion, digit, room.counts.one[digit]);
    find_starts(&room, own);
    EACH_ROUND (round, chunk, KEYS)
        sort_round(own, keys, values, share, first + round, sorted, beside, ofz_plan);

    uint looks = 0;
    EACH_DIGIT (digit)
        offsets[digit] =
            find_start(board, keys, ofz_plan, portion, digit, room.counts.one[digit], &looks) -
            room.starts.one[digit];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!ofz_plan.words)
        WRITE_SORTED()
    else if (ofz_plan.is_wide)
        WRITE_SORTED(((global ulong *)new_values)[target] = ((local ulong *)beside)[place])
    else if (ofz_plan.words == 1)
        WRITE_SORTED(((global uint *)new_values)[target] = ((local uint *)beside)[place])
    else
        WRITE_SORTED(copy_words(new_values, target, values,
                                share.start + ((local uint *)beside)[place], ofz_plan.words))
}

/* The same for groups of one work-item, as on a CPU. */
kernel void sort_alone(global const void *keys, global void *new_keys, global const void *values,
                       global void *new_values, global ulong *board, ofz_sort_plan ofz_plan)
{
    local uint taken;
    const uint portion = take_portion(board, ofz_plan.pass, &taken);
    const span share = share_of(ofz_plan.portions.cut, portion);
    uint next[OFZ_DIGITS] = {0}, looks = 0;
    for (ulong i = share.start; i < share.start + share.size; i++)
        next[digit_of(((global const KEY *)keys)[i], ofz_plan)]++;
    EACH_DIGIT (digit)
        post_count(board, ofz_plan, portion, digit, next[digit]);
    EACH_DIGIT (digit)
        next[digit] = find_start(board, keys, ofz_plan, portion, digit, next[digit], &looks);
    for (ulong i = share.start; i < share.start + share.size; i++) {
        const KEY key = ((global const KEY *)keys)[i];
        const uint target = next[digit_of(key, ofz_plan)]++;
        ((global KEY *)new_keys)[target] = key;
        if (ofz_plan.words)
            copy_words(new_values, target, values, i, ofz_plan.words);
    }
}
