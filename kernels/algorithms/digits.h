/* The digits of a radix sort's keys, and how a portion learns where its keys of each digit go. Each
 * variant defines KEY, an unsigned type with the keys' bits.
 *
 * A portion posts how many keys it has of each digit, adds up the portions before it from the
 * nearest on, and then posts the sum up to its own end. Those after it stop at such a sum. */
#ifndef OFZ_KERNELS_ALGORITHMS_DIGITS_H
#define OFZ_KERNELS_ALGORITHMS_DIGITS_H

#include "board.h"

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define EACH_DIGIT(digit)                                                                          \
    _Pragma("nounroll") for (uint digit = get_local_id(0); digit < OFZ_DIGITS;                     \
                             digit += get_local_size(0))

enum { ROWS_AT_ONCE = 4 };

/* A float has a sign and a magnitude. As a signed integer of that value it is in order, and its two
 * zeros are one. */
static inline uint digit_of(KEY key, ofz_sort_plan plan)
{
    const uint shift = plan.pass * OFZ_DIGIT_BITS;
    key = key > (KEY)plan.last_plain ? SIGN - key : key;
    return ((uint)(key >> shift) ^ (uint)(plan.flip >> shift)) % OFZ_DIGITS;
}

static inline global uint *starts_of(global ulong *board, uint pass)
{
    return (global uint *)(board + OFZ_BOARD_HEAD) + pass * OFZ_DIGITS;
}

static inline global ulong *entry_of(global ulong *board, uint portion, uint digit)
{
    return board + OFZ_SORT_ROWS + (ulong)portion * OFZ_DIGITS + digit;
}

/* The marks rise from pass to pass, so the board is cleared only once. */
static inline uint mark_of_count(ofz_sort_plan plan)
{
    return 2 * plan.pass + 1;
}

static inline uint mark_of_sum(ofz_sort_plan plan)
{
    return 2 * plan.pass + 2;
}

static inline void post_count(global ulong *board, ofz_sort_plan plan, uint portion, uint digit,
                              uint count)
{
    post_word(entry_of(board, portion, digit), marked(mark_of_count(plan), count));
}

static inline uint count_alone(global const KEY *keys, ofz_sort_plan plan, uint portion, uint digit)
{
    const span share = share_of(plan.portions.cut, portion);
    uint count = 0;
#pragma nounroll
    for (uint i = 0; i < share.size; i++)
        count += digit_of(keys[share.start + i], plan) == digit;
    return count;
}

/* Gives the place of the portion's first key with this digit, of which it has posted `count`.
 * `looks` counts the work-item's looks that found nothing. Once they have used up its patience, it
 * waits for no other entry either. */
static inline uint find_start(global ulong *board, global const KEY *keys, ofz_sort_plan plan,
                              uint portion, uint digit, uint count, uint *looks)
{
    const uint start = starts_of(board, plan.pass)[digit];
    uint before = 0;
    for (uint left = portion; left > 0;) {
        ulong read[ROWS_AT_ONCE];
#pragma unroll
        for (uint k = 0; k < ROWS_AT_ONCE; k++)
            read[k] = k < left ? read_word(entry_of(board, left - 1, digit) - k * OFZ_DIGITS) : 0;
        bool goes_on = true;
#pragma unroll
        for (uint k = 0; k < ROWS_AT_ONCE; k++) {
            if (goes_on && mark_of(read[k]) >= mark_of_count(plan)) {
                before += (uint)read[k];
                left = mark_of(read[k]) == mark_of_sum(plan) ? 0 : left - 1;
            }
            goes_on &= mark_of(read[k]) == mark_of_count(plan);
        }
        if (mark_of(read[0]) < mark_of_count(plan) && (*looks)++ >= plan.portions.patience)
            before += count_alone(keys, plan, --left, digit);
    }
    post_word(entry_of(board, portion, digit), marked(mark_of_sum(plan), before + count));
    return start + before;
}

#endif
