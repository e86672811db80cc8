#include <algorithm>
#include <limits>

#include "check.h"

typedef unsigned long long ull;

static ull reversed(ull x, int width)
{
    ull all = 0;
    for (int i = 0; i < width; i++)
        all = all << 1 | (x >> i & 1);
    return all;
}

static ull permuted(ull bytes, unsigned selector)
{
    ull all = 0;
    for (int i = 0; i < 4; i++)
        all |= (bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return all;
}

template <class T, class Function>
static unsigned by_lanes(unsigned x, unsigned y, Function combine)
{
    T a[4 / sizeof(T)], b[4 / sizeof(T)];
    memcpy(a, &x, 4);
    memcpy(b, &y, 4);
    for (size_t i = 0; i < 4 / sizeof(T); i++)
        a[i] = (T)combine(a[i], b[i]);
    memcpy(&x, a, 4);
    return x;
}

template <class T> static unsigned total_distance(unsigned x, unsigned y)
{
    unsigned total = 0;
    by_lanes<T>(x, y, [&](int p, int q) { return total += abs(p - q); });
    return total;
}

static __device__ int which_are_least(unsigned x, unsigned y)
{
    bool high, low;
    __vibmin_s16x2(x, y, &high, &low);
    return 2 * high + low;
}

#define LANES(T, ...) by_lanes<T>(x, y, [](int p, int q) { return __VA_ARGS__; })
#define BYTES(T, n) (T)(x >> n) * (T)(y >> n)

#define CLAMPED(T, x)                                                                              \
    std::clamp<int>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max())

/* clang-format off */
#define PACKED_TEST(X, name, T, test)                                                              \
    X(__vcmp##name(x, y), LANES(T, test ? -1 : 0))                                                 \
    X(__vset##name(x, y), LANES(T, test))
#define PACKED_OF(X, sign, count, T)                                                               \
    X(__vabsdiff##sign##count(x, y), LANES(T, abs(p - q)))                                         \
    X(__vsad##sign##count(x, y), total_distance<T>(x, y))                                          \
    X(__vadd##sign##s##count(x, y), LANES(T, CLAMPED(T, p + q)))                                   \
    X(__vsub##sign##s##count(x, y), LANES(T, CLAMPED(T, p - q)))                                   \
    X(__vavg##sign##count(x, y), LANES(T, lround((p + q) / 2.0)))                                  \
    X(__vmin##sign##count(x, y), LANES(T, std::min(p, q)))                                         \
    X(__vmax##sign##count(x, y), LANES(T, std::max(p, q)))                                         \
    PACKED_TEST(X, lt##sign##count, T, p < q)                                                      \
    PACKED_TEST(X, le##sign##count, T, p <= q)                                                     \
    PACKED_TEST(X, gt##sign##count, T, p > q)                                                      \
    PACKED_TEST(X, ge##sign##count, T, p >= q)
#define PACKED_BY(X, count, S, U)                                                                  \
    PACKED_OF(X, s, count, S)                                                                      \
    PACKED_OF(X, u, count, U)                                                                      \
    PACKED_TEST(X, eq##count, U, p == q)                                                           \
    PACKED_TEST(X, ne##count, U, p != q)                                                           \
    X(__vadd##count(x, y), LANES(U, p + q))                                                        \
    X(__vsub##count(x, y), LANES(U, p - q))                                                        \
    X(__vhaddu##count(x, y), LANES(U, (p + q) / 2))                                                \
    X(__vneg##count(x), LANES(S, -p))                                                              \
    X(__vnegss##count(x), LANES(S, CLAMPED(S, -p)))                                                \
    X(__vabs##count(x), LANES(S, abs(p)))                                                          \
    X(__vabsss##count(x), LANES(S, CLAMPED(S, abs(p))))
/* clang-format on */

/* Of x, y and z, with their signed forms i and j, and of the 64 bits w and v. */
#define INTRINSICS(X)                                                                              \
    X(__clz(i), x ? __builtin_clz(x) : 32)                                                         \
    X(__clzll(w), w ? __builtin_clzll(w) : 64)                                                     \
    X(__ffs(i), __builtin_ffs(i))                                                                  \
    X(__ffsll(w), __builtin_ffsll(w))                                                              \
    X(__popc(x), __builtin_popcount(x))                                                            \
    X(__popcll(w), __builtin_popcountll(w))                                                        \
    X(__brev(x), reversed(x, 32))                                                                  \
    X(__brevll(w), reversed(w, 64))                                                                \
    X(__mulhi(i, j), (long)i *j >> 32)                                                             \
    X(__umulhi(x, y), (ull)x *y >> 32)                                                             \
    X(__mul64hi(w, v), (__int128)(long)w *(long)v >> 64)                                           \
    X(__umul64hi(w, v), (unsigned __int128)w *v >> 64)                                             \
    X(__mul24(i, j), (int)((long)((int)(x << 8) >> 8) * ((int)(y << 8) >> 8)))                     \
    X(__umul24(x, y), x % (1 << 24) * (y % (1 << 24)))                                             \
    X(__hadd(i, j), ((long)i + j) >> 1)                                                            \
    X(__rhadd(i, j), ((long)i + j + 1) >> 1)                                                       \
    X(__uhadd(x, y), ((ull)x + y) / 2)                                                             \
    X(__urhadd(x, y), ((ull)x + y + 1) / 2)                                                        \
    X(__sad(i, j, z), (unsigned)(labs((long)i - j) + z))                                           \
    X(__usad(x, y, z), (unsigned)(labs((long)x - y) + z))                                          \
    X(__byte_perm(x, y, z & 0x7777), permuted((ull)y << 32 | x, z))                                \
    X(__funnelshift_l(x, y, z), ((ull)y << 32 | x) << z % 32 >> 32)                                \
    X(__funnelshift_rc(x, y, z % 40),                                                              \
      (unsigned)(((ull)y << 32 | x) >> (z % 40 < 32 ? z % 40 : 32)))                               \
    X(__dp4a(i, j, 7),                                                                             \
      BYTES(int8_t, 0) + BYTES(int8_t, 8) + BYTES(int8_t, 16) + BYTES(int8_t, 24) + 7)             \
    PACKED_BY(X, 2, int16_t, uint16_t)                                                             \
    PACKED_BY(X, 4, int8_t, uint8_t)                                                               \
    X(__viaddmax_s32(i, j, z), std::max((int)(x + y), (int)z))                                     \
    X(__viaddmin_s16x2_relu(x, y, x),                                                              \
      LANES(int16_t, std::max(std::min<int>((short)(p + q), p), 0)))                               \
    X(__vimin3_u32(x, y, z), std::min({x, y, z}))                                                  \
    X(__vimax_s16x2_relu(x, y), LANES(int16_t, std::max({p, q, 0})))                               \
    X(which_are_least(x, y), 2 * (i >> 16 <= j >> 16) + ((short)x <= (short)y))                    \
    X(min(i, y), x < y ? x : y)                                                                    \
    X(max(i, j), i < j ? j : i)                                                                    \
    X(abs(i | 1), labs(i | 1))                                                                     \
    X(__double2hiint(__hiloint2double(i >> 2 & 0xfffffff, j)), i >> 2 & 0xfffffff)                 \
    X(__float_as_uint(__int_as_float(i & 0x3fffffff)), x & 0x3fffffff)

#define COUNT_ONE(...) +1
#define OPERANDS                                                                                   \
    const ull w = in[n].x, v = in[n].y;                                                            \
    const unsigned x = (unsigned)w, y = (unsigned)v, z = (unsigned)(v >> 32);                      \
    const int i = (int)x, j = (int)y

enum { count = 0 INTRINSICS(COUNT_ONE), samples = 512 };

__global__ void evaluate(const ulonglong2 *in, ull *out)
{
    const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
    OPERANDS;
    out += n * count;
#define EVALUATE(call, ...) *out++ = (ull)call;
    INTRINSICS(EVALUATE)
}

/* Each byte is at an end of its range, with or without a sign, or next to one. */
static ull random_edges()
{
    ull all = 0;
    for (int i = 0; i < 8; i++)
        all = all << 8 | ((random_bits() % 4 - 2 + random_bits() % 2 * 128) & 255);
    return all;
}

static void intrinsics_give_what_the_host_does(void **)
{
    array<ulonglong2> in(samples);
    array<ull> results(samples * count);
    for (int n = 1; n < samples / 2; n++)
        in[n] = make_ulonglong2(random_bits() << n % 64 >> n / 64 * 16, random_bits());
    for (int n = samples / 2; n < samples; n++)
        in[n] = make_ulonglong2(random_edges(), random_edges());
    evaluate<<<samples / 64, 64>>>(in, results);
    finish();
    const ull *out = results;
    for (int n = 0; n < samples; n++) {
        OPERANDS;
#define COMPARE(call, ...)                                                                         \
    if (*out++ != (ull)(__VA_ARGS__))                                                              \
        fail_msg("%s is %llx for %llx and %llx", #call, out[-1], w, v);
        INTRINSICS(COMPARE)
    }
}

struct counters {
    int sum, least, most, swapped;
    unsigned bits, parity, up, down;
    ull wide;
    float real;
    double precise;
    unsigned short narrow[2];
};

static __host__ __device__ void start(counters &all)
{
    all = {0, INT_MAX, INT_MIN, 0, 0, 0, 0, 0, 0, 0, 0, {7, 0}};
}

static __device__ void add_to(counters *all, int n)
{
    atomicAdd(&all->sum, 3 * n);
    atomicSub(&all->sum, n);
    atomicMin(&all->least, 5 - n);
    atomicMax(&all->most, 5 - n);
    atomicOr(&all->bits, 1u << n % 20);
    atomicXor(&all->parity, n + 1);
    atomicInc(&all->up, 6);
    atomicDec(&all->down, 6);
    atomicAdd(&all->wide, (ull)n << 32);
    atomicAdd(&all->real, 0.5f);
    atomicAdd(&all->precise, n / 4.0);
    for (int seen = 0, old; (old = atomicCAS(&all->swapped, seen, seen + 2)) != seen;)
        seen = old;
    atomicCAS(&all->narrow[1], (unsigned short)0, (unsigned short)9);
}

__global__ void count_in_both(counters *in_global, counters *from_shared)
{
    __shared__ counters in_shared;
    start(in_shared);
    __syncthreads();
    add_to(&in_shared, (int)threadIdx.x);
    add_to(in_global, (int)threadIdx.x);
    __syncthreads();
    *from_shared = in_shared;
}

static void atomics_work_in_global_and_shared_memory(void **)
{
    enum { threads = 96, total = threads * (threads - 1) / 2 };
    array<counters> both(2);
    start(both[0]);
    count_in_both<<<1, threads>>>(both, both + 1);
    finish();
    for (const counters &all : {both[0], both[1]}) {
        assert_true(all.sum == 2 * total && all.least == 6 - threads && all.most == 5);
        assert_true(all.bits == 0xfffff && all.parity == threads && all.swapped == 2 * threads);
        assert_true(all.up == threads % 7 && all.down == 7 - threads % 7);
        assert_true(all.wide == (ull)total << 32 && all.narrow[0] == 7 && all.narrow[1] == 9);
        assert_true(all.real == threads / 2 && all.precise == total / 4.0);
    }
}

RUN_TESTS(TEST(intrinsics_give_what_the_host_does), TEST(atomics_work_in_global_and_shared_memory))
