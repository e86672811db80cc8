/* Finds the total of all that comes before a sub-group's chunk, within one launch.
 *
 * The board has a tree. A leaf is the total of a portion, and any other node that of its 32
 * children. What comes before a portion is then at most 31 nodes of each level, which are all read
 * at once. A node has one value whoever works it out, so sums of reals have the same bits on every
 * run, and their errors grow as in any tree.
 *
 * The file that includes this defines the type T, an unsigned type BITS of its size, `combine`
 * with its IDENTITY, ACROSS(function) for a sub-group's form of that, and the type `input`.
 * Afterwards it defines total_of_chunk. */
#ifndef OFZ_KERNELS_ALGORITHMS_TREE_H
#define OFZ_KERNELS_ALGORITHMS_TREE_H

#include "board.h"

enum { LEVEL_BITS = 5, CHILDREN = 1 << LEVEL_BITS, MAX_LEVELS = 7, WORDS = sizeof(T) / 4 };

#define NONE UINT_MAX

/* Every work-item of the sub-group calls it, and gets the result. */
static inline T total_of_chunk(input source, span chunk);

typedef struct tree {
    global ulong *board;
    ofz_portions portions;
    input source;
    bool is_overwritten; /* the groups write their results over the input */
} tree;

typedef struct tree_room {
    T of_chunk[OFZ_MAX_SUB_GROUPS], of_level[MAX_LEVELS];
    uint portion;
} tree_room;

/* Each level has half the room of the one below, which is more than it needs. */
static inline global ulong *words_of(tree self, uint level, uint node)
{
    const ulong room = 2 * self.portions.cut.number;
    return self.board + OFZ_BOARD_HEAD + (room - (room >> level) + node) * WORDS;
}

/* A word that is there already stays. */
static inline void post_node(tree self, uint level, uint node, T total)
{
    const BITS bits = __builtin_astype(total, BITS);
    if (LANE == 0)
#pragma unroll
        for (uint word = 0; word < WORDS; word++)
            atom_cmpxchg(words_of(self, level, node) + word, 0, marked(1, bits >> 32 * word));
}

/* Combines `count` nodes into `total`. Gives the first that is not posted yet, or NONE. */
static inline uint gather_nodes(tree self, uint level, uint first, uint count, T *total)
{
    uint missing = NONE;
    T own = IDENTITY;
#pragma nounroll
    for (uint node = first + LANE; node < first + count; node += WIDTH) {
        BITS bits = 0;
#pragma unroll
        for (uint word = 0; word < WORDS; word++) {
            const ulong read = read_word(words_of(self, level, node) + word);
            bits |= (BITS)(uint)read << 32 * word;
            missing = mark_of(read) ? missing : min(missing, node);
        }
        own = combine(own, __builtin_astype(bits, T));
    }
    if (sub_group_any(missing != NONE))
        return sub_group_reduce_min(missing);
    *total = ACROSS(sub_group_reduce)(own);
    return NONE;
}

/* Posts a missing node, or else the first missing one under it that can be worked out. */
static inline void stand_in(tree self, uint level, uint node)
{
    T total = IDENTITY;
    for (; level > 0; level--) {
        const uint child = gather_nodes(self, level - 1, node * CHILDREN, CHILDREN, &total);
        if (child == NONE)
            break;
        node = child;
    }
    if (level == 0) {
        for (uint other = 0; other < get_num_sub_groups(); other++) {
            const span chunk = chunk_of(self.portions.cut, node, other);
            total = combine(total, total_of_chunk(self.source, chunk));
        }
        /* The owner may have woken and overwritten what was read. Then its own leaf came first. */
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
    }
    post_node(self, level, node, total);
}

static inline T await_nodes(tree self, uint level, uint first, uint count)
{
    T total;
    uint missing;
    for (ulong looks = 0; (missing = gather_nodes(self, level, first, count, &total)) != NONE;)
        if (looks++ >= self.portions.patience)
            stand_in(self, level, missing);
    return total;
}

/* The total of the group's first `count` chunks. */
static inline T total_of_chunks(local const tree_room *room, uint count)
{
    T total = IDENTITY;
#pragma nounroll
    for (uint other = 0; other < count; other++)
        total = combine(total, room->of_chunk[other]);
    return total;
}

/* Gives the total of a level's nodes that come before the portion and share a parent with it. The
 * portion that ends that parent posts it first, for others are waiting. */
static inline T await_level(tree self, uint portion, uint level)
{
    const uint node = portion >> level * LEVEL_BITS, earlier = node % CHILDREN;
    const bool ends_parent = ctz(~portion) >= (level + 1) * LEVEL_BITS;
#pragma nounroll
    for (uint count = ends_parent ? CHILDREN : earlier;; count = earlier) {
        const T total = await_nodes(self, level, node - earlier, count);
        if (count == earlier)
            return total;
        post_node(self, level + 1, node / CHILDREN, total);
    }
}

/* The whole group calls it. It takes a portion, gives each sub-group its `chunk` of that, and
 * returns the total of all before the chunk. The chunk has then been read once, so a cache has it.
 */
static inline T take_chunk(tree self, local tree_room *room, span *chunk)
{
    const uint own = get_sub_group_id(), all = get_num_sub_groups(),
               portion = take_portion(self.board, 0, &room->portion),
               levels = (32 - clz(portion) + LEVEL_BITS - 1) / LEVEL_BITS;
    *chunk = chunk_of(self.portions.cut, portion, own);
    const T of_chunk = total_of_chunk(self.source, *chunk);
    if (LANE == 0)
        room->of_chunk[own] = of_chunk;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (self.board && own == 0) {
        post_node(self, 0, portion, total_of_chunks(room, all));
        if (self.is_overwritten)
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
    }
    for (uint level = own; level < levels; level += all) {
        const T of_level = await_level(self, portion, level);
        if (LANE == 0)
            room->of_level[level] = of_level;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    T before = total_of_chunks(room, own);
#pragma nounroll
    for (uint level = 0; level < levels; level++)
        before = combine(room->of_level[level], before);
    return before;
}

#endif
