/* A scan in two passes: the total of each chunk, and then, once those have been scanned in the same
 * way, each chunk from its own start. */
#include "numbers.h"

typedef JOIN(T, 4) quad;

enum { QUADS = 4 }; /* that a work-item has in flight */

static inline bool is_whole_quad(global const T *at, ulong first, ulong end)
{
    return first + 4 <= end && (ulong)at % sizeof(quad) == 0;
}

static inline quad load_quad(global const T *from, ulong first, ulong end, T identity)
{
    if (is_whole_quad(from, first, end))
        return *(global const quad *)(from + first);
    return (quad)(first < end ? from[first] : identity,
                  first + 1 < end ? from[first + 1] : identity,
                  first + 2 < end ? from[first + 2] : identity,
                  first + 3 < end ? from[first + 3] : identity);
}

static inline void store_quad(global T *to, ulong first, ulong end, quad values)
{
    if (is_whole_quad(to, first, end)) {
        *(global quad *)(to + first) = values;
        return;
    }
    const T parts[] = {values.s0, values.s1, values.s2, values.s3};
#pragma unroll
    for (uint i = 0; i < 4; i++)
        if (first + i < end)
            to[first + i] = parts[i];
}

static inline ulong place_of(ulong tile, uint k)
{
    return tile + 4 * (k * WIDTH + LANE);
}

static inline void load_tile(quad values[QUADS], global const T *from, ulong tile, ulong end,
                             T identity)
{
    if (is_whole_quad(from, tile + 4 * (QUADS * WIDTH - 1), end)) {
#pragma unroll
        for (uint k = 0; k < QUADS; k++)
            values[k] = *(global const quad *)(from + place_of(tile, k));
    } else {
#pragma unroll
        for (uint k = 0; k < QUADS; k++)
            values[k] = load_quad(from, place_of(tile, k), end, identity);
    }
}

static inline quad running(uint operation, T start, quad values)
{
    values.s0 = combine(operation, start, values.s0);
    values.s1 = combine(operation, values.s0, values.s1);
    values.s2 = combine(operation, values.s1, values.s2);
    values.s3 = combine(operation, values.s2, values.s3);
    return values;
}

kernel void scan_totals(global const void *from, global void *totals, ofz_scan_plan ofz_plan)
{
    const uint operation = ofz_plan.operation;
    const T identity = identity_of(operation);
    EACH_CHUNK (chunk, ofz_plan.chunks) {
        const ulong end = end_of(ofz_plan.chunks, chunk);
        T total = identity;
        for (ulong tile = chunk * ofz_plan.chunks.share; tile < end; tile += 4 * QUADS * WIDTH) {
            quad values[QUADS];
            load_tile(values, from, tile, end, identity);
#pragma unroll
            for (uint k = 0; k < QUADS; k++)
                total = combine(operation, total, running(operation, identity, values[k]).s3);
        }
        total = ACROSS(sub_group_reduce, operation, total);
        if (LANE == 0)
            ((global T *)totals)[chunk] = total;
    }
}

/* `starts` is null if there is one chunk. The last chunks go first, while a cache still has them.
 */
kernel void scan_chunks(global const void *from, global void *to, global const void *starts,
                        ofz_scan_plan ofz_plan)
{
    const uint operation = ofz_plan.operation;
    const T identity = identity_of(operation);
    EACH_CHUNK (turn, ofz_plan.chunks) {
        const ulong chunk = ofz_plan.chunks.number - 1 - turn, end = end_of(ofz_plan.chunks, chunk);
        T carry = starts ? ((global const T *)starts)[chunk] : identity;
        for (ulong tile = chunk * ofz_plan.chunks.share; tile < end; tile += 4 * QUADS * WIDTH) {
            quad values[QUADS];
            load_tile(values, from, tile, end, identity);
#pragma unroll
            for (uint k = 0; k < QUADS; k++) {
                const T own = running(operation, identity, values[k]).s3;
                const T before =
                    combine(operation, carry, ACROSS(sub_group_scan_exclusive, operation, own));
                const quad after = running(operation, before, values[k]);
                carry = sub_group_broadcast(combine(operation, before, own), WIDTH - 1);
                store_quad(to, place_of(tile, k), end,
                           ofz_plan.is_exclusive ? (quad)(before, after.s012) : after);
            }
        }
    }
}
