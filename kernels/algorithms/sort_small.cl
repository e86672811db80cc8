/* A whole radix sort by one group, whose keys go back and forth in local memory. */
#include "places.h"

enum { KEYS = OFZ_SMALL_SORT_KEYS };

#define EACH_KEY(i) for (int i = get_local_id(0); i < count; i += get_local_size(0))

/* Each work-item has 80 bytes in flight, since one group has little else to hide the wait. */
#define IN_FLIGHT(Type) (80 / sizeof(Type))
#define EACH_IN_FLIGHT(k, i, Type)                                                                 \
    _Pragma("unroll") for (int k = 0, i = batch; k < IN_FLIGHT(Type); k++, i += get_local_size(0))

/* Takes every `stride`th element of a global array into a local one. */
#define FETCH(Type, to, from, stride)                                                              \
    for (int batch = get_local_id(0); batch < count;                                               \
         batch += IN_FLIGHT(Type) * get_local_size(0)) {                                           \
        Type loaded[IN_FLIGHT(Type)];                                                              \
        EACH_IN_FLIGHT (k, i, Type)                                                                \
            loaded[k] = i < count ? (from)[i * (stride)] : 0;                                      \
        EACH_IN_FLIGHT (k, i, Type)                                                                \
            if (i < count)                                                                         \
                (to)[i] = loaded[k];                                                               \
    }

/* The plan's share is the count with its padding. `memory` has room for twice as many keys, and
 * then for as many sources: where each key was at first. Without values, there are no sources. */
kernel void sort_small(global void *keys, global void *values, local ulong *memory,
                       ofz_sort_plan ofz_plan)
{
    local places_room room;
    local tally *own = &room.of_sub_group[get_sub_group_id()];
    const int count = ofz_plan.portions.cut.count, share = ofz_plan.portions.cut.share,
              chunk = share / (int)get_local_size(0) * FULL_WIDTH,
              start = get_sub_group_id() * chunk, first = start + LANE,
              filled = min(chunk, count - start); /* a round of nothing but padding is left out */
    local KEY *held = (local KEY *)memory;
    local ushort *sources = (local ushort *)(held + 2 * share);
    const ulong words = ofz_plan.words;
    FETCH(KEY, held, (global KEY *)keys, 1)
    if (words)
        EACH_KEY (i)
            sources[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);

    ofz_sort_plan plan = ofz_plan;
    for (uint pass = 0; pass < ofz_plan.passes; pass++) {
        const int from = pass % 2 * share + first, to = share - pass % 2 * share;
        plan.pass = pass;
        clear_tally(own);
        EACH_ROUND (round, filled, KEYS) {
            KEY read[KEYS];
            EACH_OWN (k, step, KEYS)
                read[k] = held[from + round + step];
            EACH_OWN (k, step, KEYS)
                count_digit(own, padded_digit(read[k], first + round + step < count, plan));
        }
        add_counts(&room);
        find_starts(&room, own);
        EACH_ROUND (round, filled, KEYS) {
            KEY read[KEYS];
            ushort source[KEYS];
            EACH_OWN (k, step, KEYS) {
                read[k] = held[from + round + step];
                source[k] = words ? sources[from + round + step] : 0;
            }
            EACH_OWN (k, step, KEYS) {
                const uint place =
                    take_place(own, padded_digit(read[k], first + round + step < count, plan));
                held[to + place] = read[k];
                if (words)
                    sources[to + place] = source[k];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    EACH_KEY (i)
        ((global KEY *)keys)[i] = held[i];

    /* The passes were even in number. So the keys' second half is free, and takes the values a word
     * at a time. */
    local uint *word_of = (local uint *)(held + share);
    for (ulong word = 0; word < words; word++) {
        global uint *column = (global uint *)values + word;
        FETCH(uint, word_of, column, words)
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_KEY (i)
            column[i * words] = word_of[sources[i]];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
