/* Sub-groups on an NVIDIA GPU, which are its warps. */

enum { WARP = 32, MAX_SUB_GROUPS = 32 };

#define REQUIRED_SUB_GROUP_SIZE(size)
#define SUB_GROUP_MAX_SIZE ((u32)WARP)
#define SUB_GROUP_COUNT (((u32)LOCAL_COUNT + WARP - 1) / WARP)
#define SUB_GROUP_ID ((u32)LOCAL_LINEAR_ID / WARP)
#define SUB_GROUP_LOCAL_ID ((u32)__nvvm_read_ptx_sreg_laneid())
#define SUB_GROUP_SIZE min((u32)WARP, (u32)LOCAL_COUNT - SUB_GROUP_ID * WARP)

/* A lane that a partial warp lacks counts as one that has exited, so a mask may name it. */
#define WHOLE_WARP (~0u)

INLINE u32 active_lanes(void)
{
    u32 lanes;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

#define sub_group_meet() __nvvm_bar_warp_sync(WHOLE_WARP)
#define BALLOT(x) ((u64)__nvvm_vote_ballot_sync(active_lanes(), x))

#define MOVE(how, lanes, x, operand, limit)                                                        \
    ({                                                                                             \
        union {                                                                                    \
            s32 words[2];                                                                          \
            TYPE_OF(x) value;                                                                      \
        } moved = {{0, 0}};                                                                        \
        moved.value = x;                                                                           \
        moved.words[0] = __nvvm_shfl_sync_##how##_i32(lanes, moved.words[0], operand, limit);      \
        if (sizeof moved.value > sizeof(s32))                                                      \
            moved.words[1] = __nvvm_shfl_sync_##how##_i32(lanes, moved.words[1], operand, limit);  \
        moved.value;                                                                               \
    })

#define BROADCAST(x, lane) MOVE(idx, WHOLE_WARP, x, lane, WARP - 1)
#define SHUFFLE(x, lane) MOVE(idx, active_lanes(), x, lane, WARP - 1)

#define WARP_scan_inclusive(op, identity, x)                                                       \
    ({                                                                                             \
        TYPE_OF(x) so_far = x;                                                                     \
        _Pragma("unroll") for (u32 distance = 1; distance < WARP; distance *= 2)                   \
        {                                                                                          \
            TYPE_OF(x) earlier = MOVE(up, WHOLE_WARP, so_far, distance, 0);                        \
            so_far = SUB_GROUP_LOCAL_ID < distance ? so_far : COMBINE##op(earlier, so_far);        \
        }                                                                                          \
        so_far;                                                                                    \
    })

#define WARP_scan_exclusive(op, identity, x)                                                       \
    ({                                                                                             \
        TYPE_OF(x) with_own = WARP_scan_inclusive(op, identity, x);                                \
        TYPE_OF(x) without_own = MOVE(up, WHOLE_WARP, with_own, 1, 0);                             \
        SUB_GROUP_LOCAL_ID ? without_own : (TYPE_OF(x))(identity);                                 \
    })

#define WARP_reduce(op, identity, x)                                                               \
    ({                                                                                             \
        TYPE_OF(x) total = x;                                                                      \
        if (SUB_GROUP_SIZE == WARP) {                                                              \
            _Pragma("unroll") for (u32 distance = WARP / 2; distance > 0; distance /= 2)           \
            {                                                                                      \
                TYPE_OF(x) other = MOVE(bfly, WHOLE_WARP, total, distance, WARP - 1);              \
                total = COMBINE##op(total, other);                                                 \
            }                                                                                      \
        } else {                                                                                   \
            total = ONE_BY_ONE(op, identity, x, (u32)LANES_reduce, true);                          \
        }                                                                                          \
        total;                                                                                     \
    })

/* Each of the `lanes` visits all of them, and combines those that are `wanted`. */
#define ONE_BY_ONE(op, identity, x, lanes, wanted)                                                 \
    ({                                                                                             \
        const u32 visitors = lanes;                                                                \
        TYPE_OF(x) gathered = identity;                                                            \
        _Pragma("nounroll") for (u32 left = visitors; left; left &= left - 1)                      \
        {                                                                                          \
            const u32 lane = __builtin_ctz(left);                                                  \
            TYPE_OF(x) visited = MOVE(idx, visitors, x, lane, WARP - 1);                           \
            gathered = (wanted) ? COMBINE##op(gathered, visited) : gathered;                       \
        }                                                                                          \
        gathered;                                                                                  \
    })

#define SUB_GROUP(kind, op, identity, x) WARP_##kind(op, identity, x)
#define NON_UNIFORM(kind, op, identity, x)                                                         \
    ONE_BY_ONE(op, identity, x, active_lanes(), LANES_##kind >> lane & 1)
#define CLUSTERED(op, identity, x, size)                                                           \
    ONE_BY_ONE(op, identity, x, active_lanes(), lane / (size) == SUB_GROUP_LOCAL_ID / (size))
