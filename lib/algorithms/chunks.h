/* How an algorithm's elements are shared among sub-groups, and the launches that cover them. */
#ifndef OFZ_ALGORITHMS_CHUNKS_H
#define OFZ_ALGORITHMS_CHUNKS_H

#include <offze/algorithms.h>

#include "call/call.h"
#include "plans.h"

/* A power of two, with at most OFZ_MAX_SUB_GROUPS sub-groups. */
size_t ofz_call_group_size(const ofz_call *call);

/* Cuts `count` elements into chunks for sub-groups, and gives the launch that covers them. */
ofz_chunks ofz_call_cut(const ofz_call *call, size_t count);
offze_nd_range ofz_call_range_for(const ofz_call *call, ofz_chunks chunks);

offze_nd_range ofz_call_range_of_groups(const ofz_call *call, size_t groups);

static inline size_t ofz_divide_up(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

#endif
