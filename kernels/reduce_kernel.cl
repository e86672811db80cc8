/* The kernel reduce_T, for elements of type T in vectors of LANES.
 *
 * Each work-group folds its own contiguous share of the input to one value, and a second launch of
 * one group folds those. Groups never communicate, and the order of the operations depends on the
 * launch's shape alone, so every run gives the same bits.
 *
 * Neighbouring work-items read neighbouring 16-byte vectors, which suits a GPU. A group of one
 * work-item thus streams through its share, which suits a CPU. */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define V JOIN(T, LANES)
#define LOAD JOIN(vload, LANES)

/* FLIP maps the wanted order onto that of the minimum, and back again. */
#if IS_FLOAT
#define GREATEST INFINITY
#define LESSER fmin
#define FLIP(a) ((a)*flip)
#else
#define GREATEST ((T)-1)
#define LESSER min
#define FLIP(a) ((a) ^ flip)
#endif
#define FOLD(a, b) (mode == OFZ_REDUCE_LEAST ? LESSER(a, b) : (a) + (b))
#define TERM(x, y) (mode == OFZ_REDUCE_PRODUCTS ? (x) * (y) : FLIP(x))

/* A CPU's own prefetcher falls behind loads this narrow. */
#define FETCH_AHEAD(from) (items == 1 ? prefetch((from) + 128, 1) : (void)0)

/* `count` is in elements, and `share` in vectors. */
kernel void JOIN(reduce_, T)(global const void *x, global const void *y, ulong count, ulong share,
                             uint mode, T flip, global void *results)
{
    uint item = get_local_id(0), items = get_local_size(0);
    ulong start = get_group_id(0) * share, end = min(start + share, count / LANES);
    ulong i = start + item;
    const T identity = mode == OFZ_REDUCE_LEAST ? GREATEST : 0;
    V whole = identity, part = identity;

    if (((ulong)x | (ulong)y) % sizeof(V) == 0) {
#pragma nounroll
        for (; i + 3 * items < end; i += 4 * items) {
            global const V *from = (global const V *)x + i;
            FETCH_AHEAD(from);
            V a = from[0], b = from[items], c = from[2 * items], d = from[3 * items];
            if (mode == OFZ_REDUCE_PRODUCTS) {
                from = (global const V *)y + i;
                FETCH_AHEAD(from);
                whole += a * from[0] + b * from[items] + c * from[2 * items] + d * from[3 * items];
            } else if (mode == OFZ_REDUCE_SUM) {
                whole += a + b + c + d;
            } else {
                whole = LESSER(whole, LESSER(LESSER(LESSER(FLIP(a), FLIP(b)), FLIP(c)), FLIP(d)));
            }
        }
    }

    /* Folding in fours here too gives the same bits at any alignment. */
#pragma nounroll
    for (uint n = 1; i < end; n++) {
        V term = TERM(LOAD(i, (global const T *)x), LOAD(i, (global const T *)y));
        part = FOLD(part, term);
        i += items;
        if (n % 4 == 0 || i >= end) {
            whole = FOLD(whole, part);
            part = identity;
        }
    }
#if LANES == 4
    whole.lo = FOLD(whole.lo, whole.hi);
#endif
    T value = FOLD(whole.s0, whole.s1);

    /* The elements after the last whole vector. */
#pragma nounroll
    for (i = count - count % LANES + get_global_id(0); i < count; i += get_global_size(0)) {
        T term = TERM(((global const T *)x)[i], ((global const T *)y)[i]);
        value = FOLD(value, term);
    }

    /* Only one work-item needs the total, so this is half of what offze/kernel/group.h does. */
    local T parts[OFZ_REDUCE_MAX_GROUP_SIZE];
    value = mode == OFZ_REDUCE_LEAST ? sub_group_reduce_min(value) : sub_group_reduce_add(value);
    if (get_sub_group_local_id() == 0)
        parts[get_sub_group_id()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item > 0)
        return;
    value = parts[0];
#pragma nounroll
    for (uint other = 1; other < get_num_sub_groups(); other++)
        value = FOLD(value, parts[other]);
    ((global T *)results)[get_group_id(0)] = FLIP(value);
}

#undef T
#undef LANES
#undef IS_FLOAT
#undef GREATEST
#undef LESSER
#undef FLIP
