/* What the entries of the CPU's kernels call, and their functions that run for a gang.
 *
 * It follows all the functions that run for one work-item, and gives some of their macros a new
 * meaning. A gang's function has WIDTH lanes, `mask` says which of them are active, and `l` is the
 * lane that a statement is about. A value that varies has a home, an array with an item for each.
 */

#define ARGUMENT(T, offset) LOAD(T, 1, launch->arguments + (offset))

INLINE void seek_group(context *ctx, u64 linear_id)
{
    ctx->group[0] = linear_id % GROUP_COUNT(0);
    ctx->group[1] = linear_id / GROUP_COUNT(0) % GROUP_COUNT(1);
    ctx->group[2] = linear_id / GROUP_COUNT(0) / GROUP_COUNT(1);
}

INLINE void next_group(context *ctx)
{
    if (++ctx->group[0] < GROUP_COUNT(0))
        return;
    ctx->group[0] = 0;
    if (++ctx->group[1] < GROUP_COUNT(1))
        return;
    ctx->group[1] = 0;
    ctx->group[2]++;
}

#define EACH_GROUP for (seek_group(ctx, first); first < end; first++, next_group(ctx))

#define EACH_ITEM                                                                                  \
    for (u64 z = 0; ctx->item[2] = z, z < LOCAL_SIZE(2); z++)                                      \
        for (u64 y = 0; ctx->item[1] = y, y < LOCAL_SIZE(1); y++)                                  \
            for (u64 x = 0; ctx->item[0] = x, x < LOCAL_SIZE(0); x++)

/* Where gangs are sub-groups, the whole group counts as one row. */
#define ROW_LENGTH (HAS_SUB_GROUPS ? LOCAL_COUNT : LOCAL_SIZE(0))
#define GANG_STEP (HAS_SUB_GROUPS ? SUB_GROUP_MAX_SIZE : WIDTH)
#define EACH_GANG                                                                                  \
    for (u64 z = 0; ctx->first[2] = z, z < (HAS_SUB_GROUPS ? 1 : LOCAL_SIZE(2)); z++)              \
        for (u64 y = 0; ctx->first[1] = y, y < (HAS_SUB_GROUPS ? 1 : LOCAL_SIZE(1)); y++)          \
            for (u64 x = 0; ctx->first[0] = x, x < ROW_LENGTH; x += GANG_STEP)
#define LANES_OF_GANG LANES_BELOW(ROW_LENGTH - x < GANG_STEP ? ROW_LENGTH - x : GANG_STEP)

/* A gang's function runs until its next stop, and gives the place to resume at, or 0 at its end.
 * The group's gangs take turns until all have ended. */
#define RUN_TO_END(Frame, run, ...)                                                                \
    EACH_GANG                                                                                      \
    run(ctx, (Frame *)room->frames, LANES_OF_GANG, 0, ##__VA_ARGS__)
#define RUN_IN_TURNS(Frame, run, ...)                                                              \
    for (u32 turn = 0, goes_on = 1; ctx->turn = turn, goes_on; turn++) {                           \
        Frame *frame = (Frame *)room->frames;                                                      \
        goes_on = 0;                                                                               \
        EACH_GANG {                                                                                \
            const u32 resume = turn ? frame->resume : 0;                                           \
            if (resume || !turn)                                                                   \
                goes_on |= frame->resume = run(ctx, frame, LANES_OF_GANG, resume, ##__VA_ARGS__);  \
            frame++;                                                                               \
        }                                                                                          \
    }

/* The compiler vectorizes the first loop. Its inactive lanes compute values that nobody reads. */
#define EACH_LANE for (u32 l = 0; l < WIDTH; l++)
#define EACH_OF(lanes)                                                                             \
    for (u32 left = lanes, l; left && (l = LOWEST_LANE(left), 1); left &= left - 1)
#define EACH_ACTIVE EACH_OF(mask)
#define ALL_LANES LANES_BELOW(WIDTH)
#define HOME __attribute__((aligned(32)))

#define EIGHT_BITS(first)                                                                          \
    first, first << 1, first << 2, first << 3, first << 4, first << 5, first << 6, first << 7
static const HOME u32 lane_bits[] = {EIGHT_BITS(1u), EIGHT_BITS(1u << 8), EIGHT_BITS(1u << 16),
                                     EIGHT_BITS(1u << 24)};

#define IS_AMONG(lanes) (((lanes)&lane_bits[l]) != 0)
#define BLEND(lanes, home, value)                                                                  \
    ({                                                                                             \
        const __typeof__(home) kept = home, given = value;                                         \
        (void)(home = IS_AMONG(lanes) ? given : kept);                                             \
    })

/* A chunk is what one of the processor's vectors holds. */
#ifdef __AVX2__
enum { CHUNK = 32 };
#define SIGN_BITS __builtin_ia32_movmskps256
#else
enum { CHUNK = 16 };
#define SIGN_BITS __builtin_ia32_movmskps
#endif
#define CHUNK_OF(T) T __attribute__((vector_size(CHUNK), aligned(1)))
typedef CHUNK_OF(s32) chunk_s32;
typedef CHUNK_OF(s64) chunk_s64;
typedef CHUNK_OF(f32) chunk_f32;
typedef CHUNK_OF(f64) chunk_f64;
#define EACH_CHUNK(bytes) PRAGMA(GCC unroll 16) for (u32 i = 0; i < (bytes) / CHUNK; i++)

/* The mask of the lanes whose item is 1. */
INLINE u32 find_true(const u32 *home, u32 width)
{
    u32 lanes = 0;
    EACH_CHUNK (width * sizeof *home)
        lanes |= (u32)SIGN_BITS((chunk_f32)(((chunk_s32 *)home)[i] << 31)) << i * CHUNK / 4;
    return lanes;
}

/* All ones in the items of a chunk whose bits the mask has. */
INLINE chunk_s32 spread_mask(u32 mask, u32 item_size)
{
    static const u32 pairs[] = {1, 1, 2, 2, 4, 4, 8, 8};
    return ((s32)mask & *(chunk_s32 *)(item_size == 4 ? lane_bits : pairs)) != 0;
}

/* A run is memory in which the lanes' items follow each other. Its index may stem from 32 bits,
 * which are `start` in lane 0, grow by `step` a lane, and may wrap on the way. */

#define WIDENED(start, step, scale) ((s64)(((u64)((start) + (step)*l) - (start)) * (scale)))

INLINE void copy_run(void *to, const void *from, u32 bytes)
{
    if (bytes < CHUNK)
        __builtin_memcpy(to, from, bytes);
    EACH_CHUNK (bytes)
        ((chunk_s32 *)to)[i] = ((const chunk_s32 *)from)[i];
}

#define COPY_HOME(to, from)                                                                        \
    (sizeof to % CHUNK ? (void)__builtin_memcpy(&to, &from, sizeof to)                             \
                       : copy_run(&to, &from, sizeof to))
#define SAVE(home) COPY_HOME(frame->home, home)
#define RESTORE(home) COPY_HOME(home, frame->home)

INLINE void move_part_of_run(int loads, pointer home, pointer address, u32 size, u32 mask,
                             u32 start, u32 step)
{
#ifdef __AVX2__
    if (size >= 4 && start <= ~0u - step * OFZ_CPU_WIDEST_GANG) {
        for (; mask; mask >>= CHUNK / size, home += CHUNK, address += CHUNK) {
            const chunk_s32 on = spread_mask(mask, size), held = *(chunk_s32 *)home;
            if (loads)
                *(chunk_s32 *)home =
                    __builtin_ia32_maskloadd256((void *)address, on) | (held & ~on);
            else if (mask & LANES_BELOW(CHUNK / size))
                __builtin_ia32_maskstored256((void *)address, on, held);
        }
        return;
    }
#endif
    EACH_ACTIVE {
        const pointer own = address + WIDENED(start, step, size / step);
        __builtin_memcpy(loads ? home + l * size : own, loads ? own : home + l * size, size);
    }
}

#define RUN_FUNCTIONS(size)                                                                        \
    APART void load_part_##size(void *home, pointer address, u32 mask, u32 start, u32 step)        \
    {                                                                                              \
        move_part_of_run(1, home, address, size, mask, start, step);                               \
    }                                                                                              \
    APART void store_part_##size(void *home, pointer address, u32 mask, u32 start, u32 step)       \
    {                                                                                              \
        move_part_of_run(0, home, address, size, mask, start, step);                               \
    }

RUN_FUNCTIONS(1)
RUN_FUNCTIONS(2)
RUN_FUNCTIONS(4)
RUN_FUNCTIONS(8)

#define IS_WHOLE_RUN(start, step) LIKELY(mask == ALL_LANES && (start) <= ~0u - (step)*WIDTH)
#define LOAD_RUN(size, home, address, start, step)                                                 \
    (IS_WHOLE_RUN(start, step) ? copy_run(home, address, (size)*WIDTH)                             \
                               : load_part_##size(home, address, mask, start, step))
#define STORE_RUN(size, home, address, start, step)                                                \
    (IS_WHOLE_RUN(start, step) ? copy_run(address, home, (size)*WIDTH)                             \
                               : store_part_##size(home, address, mask, start, step))

/* Items that are loaded one by one are stored in whole chunks, as the next loop will read them. */
#define TWO_LOADS(T, address, at) LOAD(T, 1, address(at)), LOAD(T, 1, address((at) + 1))
#define FOUR_LOADS(T, address, at) TWO_LOADS(T, address, at), TWO_LOADS(T, address, (at) + 2)
#ifdef __AVX2__
#define LOADS_s32(address, at) FOUR_LOADS(s32, address, at), FOUR_LOADS(s32, address, (at) + 4)
#define LOADS_s64(address, at) FOUR_LOADS(s64, address, at)
#else
#define LOADS_s32(address, at) FOUR_LOADS(s32, address, at)
#define LOADS_s64(address, at) TWO_LOADS(s64, address, at)
#endif
#define LOAD_EACH(T, width, home, address)                                                         \
    EACH_CHUNK (sizeof(T) * (width))                                                               \
        ((chunk_##T *)(home))[i] = (chunk_##T)                                                     \
        {                                                                                          \
            LOADS_##T(address, i *CHUNK / sizeof(T))                                               \
        }
#define STORE_EACH(T, width, home, address)                                                        \
    PRAGMA(GCC unroll 8) for (u32 i = 0; i < (width); i++) STORE(T, 1, address(i), ((T *)(home))[i])

#define STRIDDEN(lane) (first + (s64)(lane)*stride)
#define STRIDES(T, each, one, bytes, home, address, start, step)                                   \
    {                                                                                              \
        const pointer first = address;                                                             \
        const s64 stride = bytes;                                                                  \
        if (IS_WHOLE_RUN(start, step))                                                             \
            each(T, WIDTH, home, STRIDDEN);                                                        \
        else                                                                                       \
            EACH_ACTIVE                                                                            \
                one(T, home, first + WIDENED(start, step, stride / (step)));                       \
    }
#define LOAD_ONE(T, home, address) ((T *)(home))[l] = LOAD(T, 1, address)
#define STORE_ONE(T, home, address) STORE(T, 1, address, ((T *)(home))[l])
#define LOAD_STRIDES(T, ...) STRIDES(T, LOAD_EACH, LOAD_ONE, __VA_ARGS__)
#define STORE_STRIDES(T, ...) STRIDES(T, STORE_EACH, STORE_ONE, __VA_ARGS__)

/* Addresses of which nothing is known often turn out to be a run. */
INLINE int are_in_a_row(const pointer *addresses, u32 size, u32 width)
{
    static const s64 places[] = {0, 1, 2, 3};
    chunk_s64 wanted = (s64)addresses[0] + *(chunk_s64 *)places * size, wrong = {0};
    if (addresses[width - 1] != addresses[0] + (width - 1) * size)
        return 0;
    EACH_CHUNK (width * sizeof *addresses) {
        wrong |= ((chunk_s64 *)addresses)[i] ^ wanted;
        wanted += CHUNK / sizeof *addresses * size;
    }
    return !SIGN_BITS((chunk_f32)((chunk_s32)wrong != 0));
}

#define GATHERING(T, size, width)                                                                  \
    APART void gather_##size##_##width(void *home, const pointer *addresses, u32 mask)             \
    {                                                                                              \
        if (mask != LANES_BELOW(width))                                                            \
            EACH_ACTIVE                                                                            \
                LOAD_ONE(T, home, GATHERED(l));                                                    \
        else if (are_in_a_row(addresses, size, width))                                             \
            copy_run(home, GATHERED(0), (size) * (width));                                         \
        else                                                                                       \
            LOAD_EACH(T, width, home, GATHERED);                                                   \
    }                                                                                              \
    APART void scatter_##size##_##width(void *home, const pointer *addresses, u32 mask)            \
    {                                                                                              \
        if (mask != LANES_BELOW(width))                                                            \
            EACH_ACTIVE                                                                            \
                STORE_ONE(T, home, GATHERED(l));                                                   \
        else if (are_in_a_row(addresses, size, width))                                             \
            copy_run(GATHERED(0), home, (size) * (width));                                         \
        else                                                                                       \
            STORE_EACH(T, width, home, GATHERED);                                                  \
    }

#define GATHERED(lane) PLAIN(addresses[lane])

GATHERING(s32, 4, 8)
GATHERING(s32, 4, 16)
GATHERING(s32, 4, 32)
GATHERING(s64, 8, 8)
GATHERING(s64, 8, 16)
GATHERING(s64, 8, 32)

/* A copy to or from an interleaved variable, in words. `element` is 0 for any other memory. */
#define WORD_AT(address, element)                                                                  \
    ((address) +                                                                                   \
     ((element) ? at / ((element) + !(element)) * (element)*WIDTH + at % ((element) + !(element))  \
                : at))
#define COPY_WORDS(T, size, to, to_element, from, from_element)                                    \
    for (u64 at = 0; at < (size); at += sizeof(T)) {                                               \
        HOME T words[WIDTH];                                                                       \
        if (LIKELY(mask == ALL_LANES)) {                                                           \
            EACH_LANE                                                                              \
                words[l] = LOAD(T, 1, WORD_AT(from, from_element));                                \
            EACH_LANE                                                                              \
                STORE(T, 1, WORD_AT(to, to_element), words[l]);                                    \
        } else {                                                                                   \
            EACH_ACTIVE                                                                            \
                STORE(T, 1, WORD_AT(to, to_element), LOAD(T, 1, WORD_AT(from, from_element)));     \
        }                                                                                          \
    }

/* Math comes from glibc's libmvec, where the driver has found a function there. An inactive lane
 * gives it 1, since any other leftover might send it the slow way. */
#define MATH_IN_CHUNKS(T)                                                                          \
    typedef chunk_##T vector_function_##T(chunk_##T, chunk_##T);                                   \
    APART void in_chunks_##T(vector_function_##T *function, T *out, const T *x, const T *y,        \
                             u32 mask)                                                             \
    {                                                                                              \
        const chunk_s32 one = (chunk_s32)((chunk_##T){0} + 1);                                     \
        for (u32 i = 0; mask; mask >>= CHUNK / sizeof(T), i++) {                                   \
            const chunk_s32 on = spread_mask(mask, sizeof(T));                                     \
            if (!(mask & LANES_BELOW(CHUNK / sizeof(T))))                                          \
                continue;                                                                          \
            const chunk_##T first = (chunk_##T)((((chunk_s32 *)x)[i] & on) | (one & ~on));         \
            const chunk_##T second = (chunk_##T)((((chunk_s32 *)y)[i] & on) | (one & ~on));        \
            const chunk_s32 result = (chunk_s32)function(first, second);                           \
            ((chunk_s32 *)out)[i] = (result & on) | (((chunk_s32 *)out)[i] & ~on);                 \
        }                                                                                          \
    }

MATH_IN_CHUNKS(f32)
MATH_IN_CHUNKS(f64)

#ifdef __AVX2__
#define VECTOR_NAME_f32(operands, name) _ZGVdN8##operands##_##name##f
#define VECTOR_NAME_f64(operands, name) _ZGVdN4##operands##_##name
#else
#define VECTOR_NAME_f32(operands, name) _ZGVbN4##operands##_##name##f
#define VECTOR_NAME_f64(operands, name) _ZGVbN2##operands##_##name
#endif
#define OPERANDS_v x[l]
#define OPERANDS_vv x[l], y[l]
#define CALL(function, ...) function(__VA_ARGS__)

/* A function of one operand takes no notice of the register that has a second. */
#define VECTOR_MATH(name, T, operands)                                                             \
    extern vector_function_##T VECTOR_NAME_##T(operands, name) __attribute__((weak));              \
    APART void name##_of_lanes_##T(T *out, const T *x, const T *y, u32 mask)                       \
    {                                                                                              \
        if (VECTOR_NAME_##T(operands, name))                                                       \
            in_chunks_##T(VECTOR_NAME_##T(operands, name), out, x, y, mask);                       \
        else                                                                                       \
            EACH_ACTIVE                                                                            \
                out[l] = CALL(name##_##T, OPERANDS_##operands);                                    \
    }

/* libmvec's logf is up to 3.9 ulps off, where OpenCL allows 3. This is up to 2.6 off. */
extern vector_function_f32 VECTOR_NAME_f32(v, log2) __attribute__((weak));
APART chunk_f32 log_of_chunk(chunk_f32 x, chunk_f32 unused)
{
    return VECTOR_NAME_f32(v, log2)(x, unused) * 0.693147181f;
}

#define HAS_log_32
APART void log_of_lanes_f32(f32 *out, const f32 *x, const f32 *y, u32 mask)
{
    if (VECTOR_NAME_f32(v, log2))
        in_chunks_f32(log_of_chunk, out, x, y, mask);
    else
        EACH_ACTIVE
            out[l] = log_f32(x[l]);
}

/* Ids. */

#undef LOCAL_ID
#undef LOCAL_LINEAR_ID
#undef SUB_GROUP_ID
#undef SUB_GROUP_LOCAL_ID
#define LOCAL_ID(axis)                                                                             \
    (HAS_SUB_GROUPS ? (u64)(ctx->room->ids[axis] + ctx->first[0])[l]                               \
                    : ctx->first[axis] + ((axis) == 0 ? l : 0))
#define LOCAL_LINEAR_ID                                                                            \
    ((ctx->first[2] * LOCAL_SIZE(1) + ctx->first[1]) * LOCAL_SIZE(0) + ctx->first[0] + l)
#define SUB_GROUP_ID ((u32)ctx->first[0] >> LOWEST_LANE(SUB_GROUP_MAX_SIZE))
#define SUB_GROUP_LOCAL_ID l

/* Before a call of a function that runs for one work-item. */
#define ENTER_LANE                                                                                 \
    (ctx->item[0] = LOCAL_ID(0), ctx->item[1] = LOCAL_ID(1), ctx->item[2] = LOCAL_ID(2))

/* Collectives. An operand is an expression of `l`, so it can be had for any lane. Scans are run for
 * the lanes in their order, and keep what they have so far in 8 bytes for each component. */

#undef ACTIVE_LANES
#undef BALLOT
#undef SHUFFLE
#undef SUB_GROUP
#undef CLUSTERED
#undef WORK_GROUP
#undef WORK_GROUP_BROADCAST
#define ACTIVE_LANES mask

#define BALLOT(x)                                                                                  \
    ({                                                                                             \
        HOME u32 votes[WIDTH];                                                                     \
        EACH_LANE                                                                                  \
            votes[l] = (x) != 0;                                                                   \
        mask &find_true(votes, WIDTH);                                                             \
    })

#define SHUFFLE(x, lane)                                                                           \
    ({                                                                                             \
        const u32 source = (u32)(lane) % WIDTH;                                                    \
        ({                                                                                         \
            const u32 l = source;                                                                  \
            x;                                                                                     \
        });                                                                                        \
    })

#define REDUCE(op, T, identity, x, lanes)                                                          \
    ({                                                                                             \
        const u32 members = lanes;                                                                 \
        HOME T parts[WIDTH];                                                                       \
        EACH_LANE {                                                                                \
            const T own = x;                                                                       \
            parts[l] = IS_AMONG(members) ? own : (T)(identity);                                    \
        }                                                                                          \
        PRAGMA(GCC unroll 5)                                                                       \
        for (u32 level = 1; level <= LOWEST_LANE(WIDTH); level++)                                  \
            for (u32 i = 0; i < WIDTH >> level; i++)                                               \
                parts[i] = COMBINE##op(parts[i], parts[i + (WIDTH >> level)]);                     \
        parts[0];                                                                                  \
    })

#define SCAN(kind, op, T, identity, x, so_far, is_first)                                           \
    ({                                                                                             \
        const T own = x, before = (is_first) ? (T)(identity) : *(T *)&(so_far);                    \
        const T after = *(T *)&(so_far) = (is_first) ? own : COMBINE##op(before, own);             \
        ALONE_##kind(before, after);                                                               \
    })

#define SUB_GROUP_reduce(op, T, identity, x, component) REDUCE(op, T, identity, x, mask)
#define SUB_GROUP_SCAN(kind, op, T, identity, x, component)                                        \
    SCAN(kind, op, T, identity, x, scanned[component], l == LOWEST_LANE(mask))
#define SUB_GROUP_scan_inclusive(...) SUB_GROUP_SCAN(scan_inclusive, __VA_ARGS__)
#define SUB_GROUP_scan_exclusive(...) SUB_GROUP_SCAN(scan_exclusive, __VA_ARGS__)
#define SUB_GROUP(kind, ...) SUB_GROUP_##kind(__VA_ARGS__)
#define CLUSTERED(op, T, identity, x, size)                                                        \
    REDUCE(op, T, identity, x, mask &LANES_BELOW(COMBINE_min(size, 32)) << l / (size) * (size))

/* The gangs come in their order too. All of them have come once the group has stopped. */
#define GROUP_SO_FAR(component) ctx->room->totals[ctx->turn & 1][component]
#define GROUP_TOTAL(T, component) (*(T *)&ctx->room->totals[~ctx->turn & 1][component])
#define WORK_GROUP(kind, op, T, identity, x, component)                                            \
    SCAN(kind, op, T, identity, x, GROUP_SO_FAR(component), LOCAL_LINEAR_ID == 0)
#define WORK_GROUP_BROADCAST(T, x, linear_id, component)                                           \
    (LOCAL_LINEAR_ID == (linear_id) ? *(T *)&GROUP_SO_FAR(component) = (x) : 0)
