/* How an algorithm's elements are shared among groups, and the launches that cover them. */
#ifndef OFZ_ALGORITHMS_SHARES_H
#define OFZ_ALGORITHMS_SHARES_H

#include <offze/algorithms.h>

#include "call/call.h"
#include "call/numbers.h"
#include "plans.h"

/* A power of two, with at most OFZ_MAX_SUB_GROUPS sub-groups. It is 1 where that is fastest. */
size_t ofz_call_group_size(const ofz_call *call);

static inline size_t ofz_call_cores(const ofz_call *call)
{
    return call->device->core_count ? call->device->core_count : 1;
}

offze_nd_range ofz_call_range_of_groups(const ofz_call *call, size_t groups);

/* Cuts `count` elements into chunks for sub-groups, and gives the launch that covers them. */
ofz_cut ofz_call_cut_chunks(const ofz_call *call, size_t count);
offze_nd_range ofz_call_range_of_chunks(const ofz_call *call, ofz_cut chunks);

/* Cuts `count` elements into portions for groups. On a GPU, a portion has from 1 to `most_rounds`
 * rounds, with `per_round` elements for each work-item. */
ofz_portions ofz_call_cut_portions(const ofz_call *call, size_t count, size_t per_round,
                                   size_t most_rounds);

/* The same, but a small input is one portion, which needs no tree. */
ofz_portions ofz_call_cut_for_tree(const ofz_call *call, size_t count, size_t per_round,
                                   size_t most_rounds);

/* Gives a board of zeros with this many words. */
offze_status ofz_call_take_board(ofz_call *call, size_t words, offze_arg *board);

/* Gives the board for the portions' tree, or null if there is only one portion. */
offze_status ofz_call_take_tree(ofz_call *call, ofz_portions portions, offze_arg *board);

/* To the size of its elements, a power of two. Only a buffer over the user's memory may not be. */
static inline bool ofz_is_aligned(offze_arg array, size_t size)
{
    const offze_buffer_info *buffer = ofz_buffer_of(array);
    return ((uintptr_t)(buffer ? buffer->device_memory : array.data) & (size - 1)) == 0;
}

static inline size_t ofz_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline ofz_cut ofz_cut_into(size_t count, size_t share)
{
    return (ofz_cut){count, share, count ? ofz_divide_up(count, share) : 1};
}

#endif
