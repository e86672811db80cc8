/* How the groups of one launch tell each other what they have found.
 *
 * Groups take their portions in turn, so those before a group's own have all begun. Still, no
 * device promises that they go on. A group that has looked for an entry too often works it out from
 * the input instead: this is the decoupled fallback of Smith, Levien and Owens (SPAA 2025).
 *
 * A word has 32 bits of data under a mark, which is 0 until it is posted. As the two are written at
 * once, reading them needs no fence. A scan or a selection by one group has a null board. */
#ifndef OFZ_KERNELS_ALGORITHMS_BOARD_H
#define OFZ_KERNELS_ALGORITHMS_BOARD_H

#include "chunks.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

static inline ulong marked(uint mark, uint data)
{
    return upsample(mark, data);
}

static inline uint mark_of(ulong word)
{
    return word >> 32;
}

static inline ulong read_word(global ulong *word)
{
    return atomic_load_explicit((global atomic_ulong *)word, memory_order_relaxed);
}

static inline void post_word(global ulong *word, ulong value)
{
    atomic_store_explicit((global atomic_ulong *)word, value, memory_order_relaxed);
}

/* `turn` says which word of the head counts. It has a barrier. */
static inline uint take_portion(global ulong *board, uint turn, local uint *portion)
{
    if (get_local_id(0) == 0)
        *portion = board ? atomic_inc((global uint *)(board + turn)) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return *portion;
}

#endif
