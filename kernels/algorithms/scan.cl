/* A scan in one launch. Each sub-group adds up its chunk, learns from the tree what comes before
 * it, and then scans the chunk from there. */
#include "scan_kinds.h"

typedef struct input {
    global const T *from;
    ulong flip;
} input;

#include "tree.h"

enum { PARTS = OFZ_VECTOR_BYTES / sizeof(T), VECTORS = OFZ_SCAN_VECTORS };

typedef T vector __attribute__((ext_vector_type(PARTS)));

/* A chunk goes by in rounds. In each, neighbouring work-items have neighbouring vectors. */
#define EACH_ROUND(round, chunk)                                                                   \
    _Pragma("nounroll") for (uint round = 0; round < (chunk).size; round += VECTORS * WIDTH * PARTS)
#define EACH_VECTOR(k) _Pragma("unroll") for (uint k = 0; k < VECTORS; k++)
#define EACH_PART(part) _Pragma("unroll") for (uint part = 0; part < PARTS; part++)

static inline uint place_of(uint round, uint k)
{
    return round + (k * WIDTH + LANE) * PARTS;
}

static inline bool is_whole(global const T *array, span chunk, uint round)
{
    return round + VECTORS * WIDTH * PARTS <= chunk.size && (ulong)array % sizeof(vector) == 0;
}

static inline vector flipped(vector values, ulong flip)
{
    EACH_PART (part)
        values[part] = FLIP(values[part], flip);
    return values;
}

static inline void load_round(vector values[VECTORS], input source, span chunk, uint round)
{
    global const T *from = source.from + chunk.start;
    if (is_whole(from, chunk, round))
        EACH_VECTOR (k)
            values[k] = flipped(*(global const vector *)(from + place_of(round, k)), source.flip);
    else
        EACH_VECTOR (k)
            EACH_PART (part)
                values[k][part] = place_of(round, k) + part < chunk.size
                                      ? FLIP((from + place_of(round, k))[part], source.flip)
                                      : IDENTITY;
}

static inline void store_round(const vector values[VECTORS], global T *array, span chunk,
                               uint round)
{
    global T *to = array + chunk.start;
    if (is_whole(to, chunk, round))
        EACH_VECTOR (k)
            *(global vector *)(to + place_of(round, k)) = values[k];
    else
        EACH_VECTOR (k)
            EACH_PART (part)
                if (place_of(round, k) + part < chunk.size)
                    (to + place_of(round, k))[part] = values[k][part];
}

/* Starting from the identity keeps a NaN out of a minimum. */
static inline T total_of_vector(vector values)
{
    T total = IDENTITY;
    EACH_PART (part)
        total = combine(total, values[part]);
    return total;
}

static inline T total_of_chunk(input source, span chunk)
{
    T total = IDENTITY;
    EACH_ROUND (round, chunk) {
        vector values[VECTORS];
        load_round(values, source, chunk, round);
        EACH_VECTOR (k)
            total = combine(total, total_of_vector(values[k]));
    }
    return ACROSS(sub_group_reduce)(total);
}

/* `carry` is the total of all before the sub-group's vectors, and then takes them in. */
static inline vector scan_vectors(vector values, T *carry, ofz_scan_plan plan)
{
    const T own = total_of_vector(values), others = ACROSS(sub_group_scan_exclusive)(own);
    T running = combine(*carry, others);
    *carry = combine(*carry, sub_group_broadcast(combine(others, own), WIDTH - 1));
    EACH_PART (part) {
        const T before = running;
        running = combine(running, values[part]);
        values[part] = plan.is_exclusive ? before : running;
    }
    return flipped(values, plan.flip);
}

kernel void scan_portions(global const void *from, global void *to, global ulong *board,
                          ofz_scan_plan ofz_plan)
{
    local tree_room room;
    const input source = {from, ofz_plan.flip};
    span chunk;
    T carry = take_chunk((tree){board, ofz_plan.portions, source, from == to}, &room, &chunk);
    EACH_ROUND (round, chunk) {
        vector values[VECTORS];
        load_round(values, source, chunk, round);
        EACH_VECTOR (k)
            values[k] = scan_vectors(values[k], &carry, ofz_plan);
        store_round(values, to, chunk, round);
    }
}
