/* What the algorithms' kernels share. A sub-group streams through its chunk, and on a CPU it may be
 * one work-item. No kernel depends on a width, so the compiler may choose that. */
#ifndef OFZ_KERNELS_ALGORITHMS_CHUNKS_H
#define OFZ_KERNELS_ALGORITHMS_CHUNKS_H

#include <offze/kernel/sub_group.h>

#include "plans.h"

#define LANE get_sub_group_local_id()
#define WIDTH get_sub_group_size()

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* For a function whose callers' constants must shape its code. */
#define INLINE static inline __attribute__((always_inline))

/* Some elements of the input. */
typedef struct span {
    ulong start;
    uint size;
} span;

static inline span share_of(ofz_cut cut, ulong index)
{
    const ulong start = index * cut.share;
    return (span){start, min(cut.share, cut.count - start)};
}

/* The sub-groups of a group divide its portion equally. */
static inline span chunk_of(ofz_cut cut, uint portion, uint sub_group)
{
    const span whole = share_of(cut, portion);
    const uint size = (uint)cut.share / get_num_sub_groups(),
               offset = min(sub_group * size, whole.size);
    return (span){whole.start + offset, min(size, whole.size - offset)};
}

static inline void copy_words(global uint *to, ulong target, global const uint *from, ulong source,
                              ulong words)
{
    if (words == 1) {
        to[target] = from[source];
        return;
    }
#pragma nounroll
    for (ulong word = 0; word < words; word++)
        to[target * words + word] = from[source * words + word];
}

#endif
