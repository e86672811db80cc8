/* Sharing out chunks. Each is one sub-group's, so these kernels have no barrier, and no group ever
 * waits for another. Which sub-group gets a chunk does not matter, so each kernel may have a SIMD
 * width of its own. On a CPU a sub-group may be one work-item, which streams through its chunk. */
#ifndef OFZ_KERNELS_ALGORITHMS_CHUNKS_H
#define OFZ_KERNELS_ALGORITHMS_CHUNKS_H

#include <offze/kernel/sub_group.h>

#include "plans.h"

#define LANE get_sub_group_local_id()
#define WIDTH get_sub_group_size()

#define EACH_CHUNK(chunk, chunks)                                                                  \
    for (ulong chunk = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();                \
         chunk < (chunks).number; chunk += get_num_groups(0) * get_num_sub_groups())

static inline ulong end_of(ofz_chunks chunks, ulong chunk)
{
    return min((chunk + 1) * chunks.share, chunks.count);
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
