/* On the selected device: what the lowering to PTX and the NVIDIA driver implement by themselves,
 * at the edges that the other suites do not reach. */
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

#include "lowered.offze.h"
#include "support/fixture.h"
#include "support/host.h"

#define OVER(count) OFFZE_ND_RANGE(.global = OFFZE_RANGE(count))

/* In the order of the kernels' IN_EACH_MODE. */
static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

static void *pinned(const void *contents, size_t size)
{
    void *memory = new_memory(NULL, OFFZE_MEMORY_PINNED, size);
    if (contents)
        memcpy(memory, contents, size);
    return memory;
}

static void free_both(void *in, void *out)
{
    assert_ok(offze_memory_free(in));
    assert_ok(offze_memory_free(out));
}

static void conversions_to_integers_round_and_saturate(void **state)
{
    static const float values[] = {0.5F,     -0.5F, 1.5F,    -2.5F, 126.7F, -128.2F,
                                   65534.5F, 7e4F,  0x1p31F, -3e9F, 5e9F,   INFINITY};
    static const double limits[][2] = {
        {INT8_MIN, INT8_MAX}, {0, UINT16_MAX}, {INT32_MIN, INT32_MAX}, {0, UINT32_MAX}};
    double (*const rounders[])(double) = {rint, trunc, ceil, floor};
    float *in = pinned(values, sizeof values);
    int64_t(*out)[4][4] = pinned(NULL, COUNT_OF(values) * sizeof *out);
    assert_ok(round_to_integers_launch(*state, OVER(COUNT_OF(values)), in, (offze_long4 *)out));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t type = 0; type < 4; type++)
            for (size_t mode = 0; mode < 4; mode++) {
                double want =
                    fmin(fmax(rounders[mode](values[i]), limits[type][0]), limits[type][1]);
                assert_int_equal(out[i][type][mode], (int64_t)want);
            }
    free_both(in, out);
}

static void conversions_to_float_round_in_each_mode(void **state)
{
    static const volatile int32_t values[] = {0, 16777217, -16777219, 123456789, -987654321};
    int32_t *in = pinned((const int32_t *)values, sizeof values);
    float(*out)[4] = pinned(NULL, COUNT_OF(values) * sizeof *out);
    assert_ok(round_to_float_launch(*state, OVER(COUNT_OF(values)), in, (offze_float4 *)out));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t mode = 0; mode < 4; mode++) {
            fesetround(modes[mode]);
            volatile float want = (float)values[i];
            fesetround(FE_TONEAREST);
            assert_true(out[i][mode] == want);
        }
    free_both(in, out);
}

static void each_lane_of_a_wide_vector_gets_its_own_result(void **state)
{
    enum { COUNT = 37, LANES = 16, HALF = LANES / 2, LIMIT = 300 };
    uint64_t seed = 1;
    int32_t in[COUNT][LANES];
    for (size_t i = 0; i < COUNT; i++)
        for (size_t lane = 0; lane < LANES; lane++) {
            in[i][lane] = (int32_t)(random_bits(&seed) % 2000) - 1000;
            /* A root of a square may be just under the whole number. */
            in[i][lane] += fmod(sqrt(abs(in[i][lane])), 1) == 0 ? 2 : 0;
        }
    int32_t(*out)[LANES] = pinned(in, sizeof in);
    assert_ok(widely_launch(*state, OVER(COUNT), (offze_int16 *)out, LIMIT));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < COUNT; i++)
        for (size_t lane = 0; lane < LANES; lane++) {
            int32_t x = in[i][lane], want = x >> 3;
            if (x >= LIMIT)
                want = (int32_t)sqrt(x);
            else if (lane < HALF)
                want = (x < -LIMIT ? -LIMIT : x) / (in[i][HALF + lane] | 1);
            assert_int_equal(out[i][lane], want);
        }
    assert_ok(offze_memory_free(out));
}

static void mad_hi_of_each_width(void **state)
{
    enum { COUNT = 64 };
    uint64_t seed = 1;
    offze_int4 *in = pinned(NULL, COUNT * sizeof *in);
    offze_int4 *out = pinned(NULL, COUNT * sizeof *out);
    for (size_t i = 0; i < COUNT; i++) /* a small addend, so that the signed sums do not overflow */
        in[i] = (offze_int4){(int)random_bits(&seed), (int)random_bits(&seed), (int)i - 32, 0};
    assert_ok(multiply_high_launch(*state, OVER(COUNT), in, out));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < COUNT; i++) {
        offze_int4 v = in[i];
        assert_int_equal(out[i].x, ((int8_t)v.x * (int8_t)v.y >> 8) + v.z);
        assert_int_equal(out[i].y, (uint8_t)(((uint8_t)v.x * (uint8_t)v.y >> 8) + v.z));
        assert_int_equal(out[i].z, ((int16_t)v.x * (int16_t)v.y >> 16) + v.z);
        assert_int_equal(out[i].w, ((int64_t)v.x * v.y >> 32) + v.z);
    }
    free_both(in, out);
}

static void exp_holds_from_underflow_to_overflow(void **state)
{
    enum { COUNT = 4096, SPECIAL = 5 };
    static float in[COUNT] = {NAN, INFINITY, -INFINITY, 88.73F, -1e30F};
    for (size_t i = SPECIAL; i < COUNT; i++)
        in[i] = -87.3F + 176.02F * (float)i / (COUNT - 1);
    float *out = pinned(in, sizeof in);
    assert_ok(exponential_launch(*state, OVER(COUNT), out));
    assert_ok(offze_queue_wait(*state));
    assert_true(isnan(out[0]) && isinf(out[1]) && out[2] == 0 && isinf(out[3]) && out[4] == 0);
    for (size_t i = SPECIAL; i < COUNT; i++) {
        double want = exp((double)in[i]);
        if (!(fabs(out[i] - want) <= 3 * ldexp(FLT_EPSILON, ilogb(want))))
            fail_now("exp(%a) gave %a, not %a", in[i], out[i], want);
    }
    assert_ok(offze_memory_free(out));
}

/* The specification leaves their accuracy open; this much tells one function from another. */
static void native_functions_are_close(void **state)
{
    const double x = 0.625;
    const double want[] = {sqrt(x),  1 / sqrt(x), 1 / x,       3 / x,          sin(x), cos(x),
                           tan(x),   exp(x),      exp2(x),     pow(10, x),     log(x), log2(x),
                           log10(x), pow(x, 2.5), 1 / sqrt(x), 1 / sqrt(2 * x)};
    offze_float16 *out = pinned(NULL, sizeof *out);
    assert_ok(approximate_launch(*state, OVER(1), out, (float)x));
    assert_ok(offze_queue_wait(*state));
    for (size_t i = 0; i < COUNT_OF(want); i++)
        assert_float_equal(out->s[i], want[i], 2e-3);
    assert_ok(offze_memory_free(out));
}

static void a_local_argument_takes_nearly_all_local_memory(void **state)
{
    enum { SPARE = 1024 }; /* Intel's driver rounds local arguments up to whole KiB */
    const uint32_t count = (uint32_t)((selected_info()->local_memory_bytes - SPARE) / sizeof(int));
    int *data = pinned(NULL, count * sizeof(int));
    for (uint32_t i = 0; i < count; i++)
        data[i] = (int)i;
    assert_ok(reverse_through_local_launch(
        *state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(64), .local = OFFZE_RANGE(64)), data,
        OFFZE_LOCAL(count * sizeof(int)), count));
    assert_ok(offze_queue_wait(*state));
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(data[i], count - 1 - i);
    assert_ok(offze_memory_free(data));
}

static void group_copy_is_waited_for(void **state)
{
    enum { COUNT = 32 };
    int *in = pinned(NULL, 2 * COUNT * sizeof *in), *out = pinned(NULL, COUNT * sizeof *out);
    for (int i = 0; i < 2 * COUNT; i++)
        in[i] = i * i;
    const offze_nd_range *group =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT), .local = OFFZE_RANGE(COUNT));
    assert_ok(gather_even_launch(*state, group, in, out));
    assert_ok(offze_queue_wait(*state));
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(out[i], in[2 * (COUNT - 1 - i)]);
    free_both(in, out);
}

static void printf_takes_vectors_and_every_width(void **state)
{
    require_fp64();
    const char *path = scratch_path("printed");
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    assert_true(saved >= 0 && file >= 0 && dup2(file, STDOUT_FILENO) >= 0);
    const offze_float4 vector = {1, 2.5F, -3, 4};
    const offze_ulong2 pair = {255, 65535};
    offze_status launched = print_launch(*state, OVER(1), -5, vector, pair, UINT64_C(1) << 40);
    offze_status waited = offze_queue_wait(*state);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    assert_ok(launched);
    assert_ok(waited);
    char *text = read_whole_file(path, NULL);
    assert_string_equal(text, "-5|fb|-5| 1.0, 2.5,-3.0, 4.0|0xff,0xffff|1099511627776|text|100%\n"
                              "1.666666666666667 -5.000000e+60\n");
    free(text);
}

/* Large enough for the NVIDIA driver to share it among threads, and in no whole number of pieces.
 */
static void a_large_pageable_copy_is_exact_and_in_order(void **state)
{
    enum { BYTES = (19 << 20) + 12345, FILLED = 4096 };
    uint64_t seed = 1;
    unsigned char *sent = malloc(BYTES), *received = calloc(BYTES + 1, 1);
    if (!sent || !received)
        fail_now("out of memory");
    for (size_t i = 0; i < BYTES; i++)
        sent[i] = (unsigned char)random_bits(&seed);
    char *device = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES);
    assert_ok(offze_queue_fill(*state, device, "a", 1, BYTES));
    assert_ok(offze_queue_copy(*state, device, sent, BYTES));
    assert_ok(offze_queue_fill(*state, device, "b", 1, FILLED));
    assert_ok(offze_queue_copy(*state, received, device, BYTES));
    assert_ok(offze_queue_wait(*state));
    memset(sent, 'b', FILLED);
    assert_true(memcmp(sent, received, BYTES) == 0 && received[BYTES] == 0);
    assert_ok(offze_memory_free(device));
    free(sent);
    free(received);
}

static void set_tables(offze_queue *queue, const int values[3])
{
    offze_program *program;
    assert_ok(lowered_get_program(&program));
    assert_ok(offze_queue_set_table(queue, program, "small_table", values, 3 * sizeof *values));
    assert_ok(offze_queue_set_table(queue, program, "large_table", values, 2 * sizeof *values));
}

static void a_graphs_kernels_see_tables_that_are_set_later(void **state)
{
    int *out = pinned(NULL, 4 * sizeof *out);
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    for (int i = 0; i < 4; i++)
        assert_ok(look_up_launch(*state, OVER(1), out + i, i));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(out, ((int[]){3, 0, 0, 0}), 4 * sizeof *out);
    set_tables(*state, (int[]){10, 20, 30});
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(out, ((int[]){20, 40, 30, 0}), 4 * sizeof *out);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(conversions_to_integers_round_and_saturate),
        queue_test(conversions_to_float_round_in_each_mode),
        queue_test(each_lane_of_a_wide_vector_gets_its_own_result),
        queue_test(mad_hi_of_each_width),
        queue_test(exp_holds_from_underflow_to_overflow),
        queue_test(native_functions_are_close),
        queue_test(a_local_argument_takes_nearly_all_local_memory),
        queue_test(group_copy_is_waited_for),
        queue_test(printf_takes_vectors_and_every_width),
        queue_test(a_graphs_kernels_see_tables_that_are_set_later),
        queue_test(a_large_pageable_copy_is_exact_and_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
