/* How a group finds the place of each of its keys, once those are sorted by one digit. Its keys are
 * padded to whole rounds, and each sub-group has an equal chunk. It goes over them twice: to count
 * the digits, and then to take the places. */
#ifndef OFZ_KERNELS_ALGORITHMS_PLACES_H
#define OFZ_KERNELS_ALGORITHMS_PLACES_H

#include "digits.h"

/* The group consists of whole sub-groups, of at most 32. Unlike WIDTH, this is a constant. */
#define FULL_WIDTH get_max_sub_group_size()

/* A work-item has `keys` in a round. Its key k is `step` after its first. */
#define EACH_ROUND(round, chunk, keys)                                                             \
    _Pragma("nounroll") for (int round = 0; round < (chunk); round += (keys)*FULL_WIDTH)
#define EACH_OWN(k, step, keys)                                                                    \
    _Pragma("unroll") for (int k = 0, step = 0; k < (keys); k++, step += FULL_WIDTH)

#define EACH_FOUR_DIGITS(index)                                                                    \
    _Pragma("unroll") for (uint row = 0, index = LANE; row < OFZ_DIGITS / 4;                       \
                           row += FULL_WIDTH, index += FULL_WIDTH)

/* A number for each digit. */
typedef union by_digit {
    uint one[OFZ_DIGITS];
    uint4 four[OFZ_DIGITS / 4];
} by_digit;

/* A sub-group's own. */
typedef struct tally {
    by_digit next;   /* its count of the digit, and then the digit's next place */
    by_digit takers; /* a bit for each work-item that is taking such a place */
} tally;

typedef struct places_room {
    tally of_sub_group[OFZ_MAX_SUB_GROUPS];
    by_digit counts, starts; /* of the whole group */
} places_room;

_Static_assert(sizeof(places_room) + 2 * sizeof(by_digit) <= OFZ_SORT_FIXED_BYTES,
               "the host leaves room for this and for a kernel's other variables");

/* The padding has the last digit, which keeps it last. */
static inline uint padded_digit(KEY key, bool is_real, ofz_sort_plan plan)
{
    return digit_of(key, plan) | (is_real ? 0 : OFZ_DIGITS - 1);
}

static inline void clear_tally(local tally *own)
{
    EACH_FOUR_DIGITS (index)
        own->next.four[index] = own->takers.four[index] = 0;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

static inline void count_digit(local tally *own, uint digit)
{
    atomic_inc(&own->next.one[digit]);
}

/* Adds up the sub-groups' counts. Each is left with the sum of those before it. */
static inline void add_counts(local places_room *room)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_DIGIT (digit) {
        uint sum = 0;
#pragma unroll
        for (uint other = 0; other < OFZ_MAX_SUB_GROUPS; other++) {
            local uint *count = &room->of_sub_group[other].next.one[digit];
            const uint own = other < get_num_sub_groups() ? *count : 0;
            *count = sum;
            sum += own;
        }
        room->counts.one[digit] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Turns those sums into places. Every sub-group scans the group's counts, since that is quicker
 * than to wait for one that does. */
static inline void find_starts(local places_room *room, local tally *own)
{
    uint carry = 0;
    EACH_FOUR_DIGITS (index) {
        const uint4 counts = room->counts.four[index];
        const uint3 sums = counts.x + (uint3)(0, counts.y, counts.y + counts.z);
        const uint start = carry + sub_group_scan_exclusive_add(sums.z + counts.w);
        own->next.four[index] += start + (uint4)(0, sums);
        if (get_sub_group_id() == 0)
            room->starts.four[index] = start + (uint4)(0, sums);
        carry = sub_group_broadcast(start + sums.z + counts.w, FULL_WIDTH - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Every work-item of the sub-group calls it. Those with the same digit keep their order. */
static inline uint take_place(local tally *own, uint digit)
{
    atomic_or(&own->takers.one[digit], 1u << LANE);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    const uint takers = own->takers.one[digit],
               place = own->next.one[digit] + popcount(takers & ~(UINT_MAX << LANE));
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (takers >> LANE == 1) {
        own->next.one[digit] = place + 1;
        own->takers.one[digit] = 0;
    }
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    return place;
}

#endif
