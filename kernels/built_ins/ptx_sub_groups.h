/* Collectives on an NVIDIA GPU, whose sub-groups are its warps.
 *
 * The threads of a warp that have parted need not come together again by themselves. So a function
 * with a collective that only some may reach keeps the mask of those that take its way in `lanes`;
 * see lib/compile/translate/masks.c. A mask may name threads that have exited or never were. */

#define WARP 32u
#define WHOLE_WARP (~0u)
#define SUB_GROUP_MAX_SIZE WARP
#define SUB_GROUP_ID ((u32)LOCAL_LINEAR_ID / WARP)
#define SUB_GROUP_LOCAL_ID own_lane()

INLINE u32 own_lane()
{
    u32 lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

INLINE u32 lanes_that_agree(u32 lanes, bool answer)
{
    const u32 yes = __ballot_sync(lanes, answer);
    return answer ? yes : lanes & ~yes;
}

#define lanes_with_the_same __match_any_sync

#define sub_group_meet() __syncwarp()
#define BALLOT(x) __ballot_sync(lanes, (x) != 0)
#define ACTIVE_LANES BALLOT(1)
#define SHUFFLE(x, lane) __shfl_sync(lanes, x, lane)
#define SHUFFLE_XOR(x, bits) __shfl_xor_sync(lanes, x, bits)
#define SHUFFLE_UP(x, distance) __shfl_up_sync(lanes, x, distance)
#define SHUFFLE_DOWN(x, distance) __shfl_down_sync(lanes, x, distance)
#define BROADCAST(x, lane) __shfl_sync(WHOLE_WARP, x, lane)

/* As a function, it has every thread take part in the shuffles of both operands. */
template <typename T> INLINE T EITHER(bool is_first, T first, T second)
{
    return is_first ? first : second;
}

struct group_place {
    u32 linear_id, count;
};

#define OWN_PLACE (group_place{(u32)LOCAL_LINEAR_ID, (u32)LOCAL_COUNT})
#define OPERATION(op, T) [](T a, T b) -> T { return COMBINE##op(a, b); }

/* Each of the `lanes` visits all of them, and combines those that it wants. */
template <typename T, typename Operation>
INLINE T one_by_one(Operation combine, T total, T x, u32 lanes, u32 wanted)
{
    UNROLL(1) for (u32 left = lanes; left; left &= left - 1)
    {
        const T visited = __shfl_sync(lanes, x, LOWEST_LANE(left));
        total = wanted & left & -left ? combine(total, visited) : total;
    }
    return total;
}

template <typename T, typename Operation>
INLINE T warp_scan_inclusive(Operation combine, T identity, T x, group_place place)
{
    UNROLL() for (u32 distance = 1; distance < WARP; distance *= 2)
    {
        const T earlier = __shfl_up_sync(WHOLE_WARP, x, distance);
        x = own_lane() < distance ? x : combine(earlier, x);
    }
    return x;
}

template <typename T, typename Operation>
INLINE T warp_scan_exclusive(Operation combine, T identity, T x, group_place place)
{
    const T before =
        __shfl_up_sync(WHOLE_WARP, warp_scan_inclusive(combine, identity, x, place), 1);
    return own_lane() ? before : identity;
}

template <typename T, typename Operation>
INLINE T warp_reduce(Operation combine, T identity, T x, group_place place)
{
    if (place.count % WARP) {
        const u32 last = COMBINE_min(WARP, place.count - place.linear_id / WARP * WARP) - 1;
        return __shfl_sync(WHOLE_WARP, warp_scan_inclusive(combine, identity, x, place), last);
    }
    UNROLL()
    for (u32 distance = WARP / 2; distance > 0; distance /= 2)
        x = combine(x, __shfl_xor_sync(WHOLE_WARP, x, distance));
    return x;
}

#define SUB_GROUP(kind, op, T, identity, x, component)                                             \
    warp_##kind<T>(OPERATION(op, T), (T)(identity), x, OWN_PLACE)
#define NON_UNIFORM(kind, op, T, identity, x, component)                                           \
    one_by_one<T>(OPERATION(op, T), (T)(identity), x, ACTIVE_LANES, LANES_##kind)
#define CLUSTERED(op, T, identity, x, size)                                                        \
    one_by_one<T>(OPERATION(op, T), (T)(identity), x, ACTIVE_LANES,                                \
                  LANES_BELOW(COMBINE_min(size, WARP)) << own_lane() / (size) * (size))

/* Work-groups. A kernel that uses none of these functions gets no room for them. */

static __shared__ u64 warp_totals[WARP];

enum group_kind { group_reduce, group_scan_inclusive, group_scan_exclusive };

template <typename T, typename Operation>
INLINE T across_group(group_kind kind, Operation combine, T identity, T x, group_place place)
{
    T *totals = (T *)warp_totals;
    const u32 warp = place.linear_id / WARP,
              warps = kind == group_reduce ? (place.count + WARP - 1) / WARP : warp;
    const T inclusive = warp_scan_inclusive(combine, identity, x, place);
    const T before = __shfl_up_sync(WHOLE_WARP, inclusive, 1);
    if (own_lane() == WARP - 1 || place.linear_id == place.count - 1)
        totals[warp] = inclusive;
    __syncthreads();
    T total = warps ? totals[0] : identity;
    for (u32 i = 1; i < warps; i++)
        total = combine(total, totals[i]);
    __syncthreads();
    if (kind == group_reduce || (kind == group_scan_exclusive && own_lane() == 0))
        return total;
    const T own = kind == group_scan_inclusive ? inclusive : before;
    return warps ? combine(total, own) : own;
}

template <typename T> INLINE T from_one_of_group(T x, bool is_source)
{
    if (is_source)
        *(T *)warp_totals = x;
    __syncthreads();
    x = *(T *)warp_totals;
    __syncthreads();
    return x;
}

#define WORK_GROUP(kind, op, T, identity, x, component)                                            \
    across_group<T>(group_##kind, OPERATION(op, T), (T)(identity), x, OWN_PLACE)
#define WORK_GROUP_BROADCAST(T, x, linear_id, component)                                           \
    from_one_of_group<T>(x, LOCAL_LINEAR_ID == (linear_id))
