#include <math.h>
#include <pthread.h>

#include <offze/offze.h>

#include "support/fixture.h"
#include "support/host.h"

/* Around a vector, a GPU group's tile and a CPU's share, and enough for many groups. */
static const size_t counts[] = {1, 3, 4, 7, 1023, 4097, 32768, 65539, 300001};
enum { MOST = 300001 };

static void *upload(offze_queue *queue, const void *values, size_t bytes)
{
    void *memory;
    assert_ok(offze_queue_alloc(queue, bytes, &memory));
    assert_ok(offze_queue_copy(queue, memory, values, bytes));
    return memory;
}

#define assert_reduces(queue, T, expected, ...)                                                    \
    do {                                                                                           \
        T got = 77;                                                                                \
        assert_ok(offze_queue_reduce(queue, OFFZE_REDUCTION(T, .result = &got, __VA_ARGS__)));     \
        if (got != (T)(expected))                                                                  \
            fail_now("%s: got %.20Lg, not %.20Lg", #__VA_ARGS__, (long double)got,                 \
                     (long double)(T)(expected));                                                  \
    } while (0)

/* W is the type in which the host's sums wrap as the device's do. Each count's extremes come last,
 * where a dropped tail would lose them. */
#define DEFINE_TYPE_TEST(T, W, draw, low, high)                                                    \
    static void matches_the_host_for_##T(void **state)                                             \
    {                                                                                              \
        if (OFFZE_TYPE(T).kind == OFFZE_TYPE_FLOAT && sizeof(T) == 8)                              \
            require_fp64();                                                                        \
        static T x[MOST], y[MOST];                                                                 \
        uint64_t seed = 1;                                                                         \
        for (size_t c = 0; c < COUNT_OF(counts); c++) {                                            \
            size_t count = counts[c];                                                              \
            for (size_t i = 0; i < count; i++)                                                     \
                x[i] = (T)(draw), y[i] = (T)(draw);                                                \
            x[count - 1] = c % 2 ? (low) : (high);                                                 \
            W sum = 0, dot = 0;                                                                    \
            T least = x[0], most = x[0];                                                           \
            for (size_t i = 0; i < count; i++) {                                                   \
                sum += (W)x[i], dot += (W)x[i] * (W)y[i];                                          \
                least = x[i] < least ? x[i] : least, most = x[i] > most ? x[i] : most;             \
            }                                                                                      \
            offze_buffer *a =                                                                      \
                new_buffer(OFFZE_BUFFER(const T, .host = x, .range = OFFZE_RANGE(count)));         \
            offze_buffer *b = new_buffer(OFFZE_BUFFER(T, .host = y, .range = OFFZE_RANGE(count))); \
            assert_reduces(*state, T, sum, .operation = OFFZE_SUM, .x = OFFZE_USE(a));             \
            assert_reduces(*state, T, least, .operation = OFFZE_MIN, .x = OFFZE_USE(a));           \
            assert_reduces(*state, T, most, .operation = OFFZE_MAX, .x = OFFZE_USE(a));            \
            assert_reduces(*state, T, dot, .operation = OFFZE_DOT, .x = OFFZE_USE(a),              \
                           .y = OFFZE_USE(b));                                                     \
            assert_ok(offze_buffer_destroy(a));                                                    \
            assert_ok(offze_buffer_destroy(b));                                                    \
        }                                                                                          \
    }

/* Small whole numbers add exactly in any order. */
DEFINE_TYPE_TEST(float, double, (int)random_below(&seed, 9) - 4, -9, 9)
DEFINE_TYPE_TEST(double, double, (int)random_below(&seed, 20001) - 10000, -20000, 20000)
DEFINE_TYPE_TEST(int32_t, uint32_t, random_bits(&seed), INT32_MIN, INT32_MAX)
DEFINE_TYPE_TEST(uint32_t, uint32_t, random_bits(&seed), 0, UINT32_MAX)
DEFINE_TYPE_TEST(int64_t, uint64_t, random_bits(&seed), INT64_MIN, INT64_MAX)
DEFINE_TYPE_TEST(uint64_t, uint64_t, random_bits(&seed), 0, UINT64_MAX)

static void gives_the_identity_for_no_elements(void **state)
{
    const offze_arg none = OFFZE_POINTER(NULL);
    assert_reduces(*state, float, 0, .operation = OFFZE_DOT, .x = none, .y = none);
    assert_reduces(*state, float, INFINITY, .operation = OFFZE_MIN, .x = none);
    assert_reduces(*state, float, -INFINITY, .operation = OFFZE_MAX, .x = none);
    assert_reduces(*state, int32_t, 0, .operation = OFFZE_SUM, .x = none);
    assert_reduces(*state, int32_t, INT32_MAX, .operation = OFFZE_MIN, .x = none);
    assert_reduces(*state, int64_t, INT64_MIN, .operation = OFFZE_MAX, .x = none);
    assert_reduces(*state, uint64_t, UINT64_MAX, .operation = OFFZE_MIN, .x = none);
    assert_reduces(*state, uint32_t, 0, .operation = OFFZE_MAX, .x = none);
}

static void min_and_max_pass_over_nan(void **state)
{
    static float x[MOST];
    for (size_t i = 0; i < MOST; i++)
        x[i] = NAN;
    x[1500] = -2;
    x[MOST / 2] = 5;
    offze_arg values = OFFZE_POINTER(upload(*state, x, sizeof x));
    assert_reduces(*state, float, -2, .operation = OFFZE_MIN, .x = values, .count = MOST);
    assert_reduces(*state, float, 5, .operation = OFFZE_MAX, .x = values, .count = MOST);
}

static void has_the_same_bits_at_every_alignment(void **state)
{
    static float x[MOST];
    uint64_t seed = 2;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < MOST; i++) {
        x[i] = ldexpf((float)random_below(&seed, 1 << 24), -(int)random_below(&seed, 20));
        sum += x[i];
        squares += (double)x[i] * x[i];
    }
    float *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, sizeof x + 4 * sizeof *x), first[2];
    assert_ok(offze_queue_copy(*state, memory, x, sizeof x));
    offze_arg at = OFFZE_POINTER(memory);
    assert_ok(offze_queue_reduce(
        *state, OFFZE_REDUCTION(float, .x = at, .count = MOST, .result = &first[0])));
    assert_ok(
        offze_queue_reduce(*state, OFFZE_REDUCTION(float, .operation = OFFZE_DOT, .x = at, .y = at,
                                                   .count = MOST, .result = &first[1])));
    assert_true(fabs(first[0] - sum) < 1e-5 * sum && fabs(first[1] - squares) < 1e-5 * squares);
    for (size_t shift = 0; shift <= 4; shift++) {
        assert_ok(offze_queue_copy(*state, memory + shift, x, sizeof x));
        at = OFFZE_POINTER(memory + shift);
        assert_reduces(*state, float, first[0], .x = at, .count = MOST);
        assert_reduces(*state, float, first[1], .operation = OFFZE_DOT, .x = at, .y = at,
                       .count = MOST);
    }
    assert_ok(offze_memory_free(memory));
}

static void replays_into_a_device_result(void **state)
{
    int32_t results[2] = {-1, -1};
    offze_buffer *x = new_buffer(OFFZE_BUFFER(int32_t, .range = OFFZE_RANGE(MOST)));
    offze_buffer *out = new_buffer(OFFZE_BUFFER(int32_t, .host = results, .range = OFFZE_RANGE(2)));
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_fails(
        offze_queue_reduce(*state, OFFZE_REDUCTION(int32_t, .x = OFFZE_USE(x), .result = results)),
        OFFZE_ERROR_RECORDING, "device_result");
    assert_ok(offze_queue_reduce(
        *state, OFFZE_REDUCTION(int32_t, .x = OFFZE_USE(x), .device_result = OFFZE_USE(out))));
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (int32_t value = 1; value <= 3; value++) {
        void *mapped;
        assert_ok(offze_queue_fill_buffer(*state, x, &value));
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_buffer_map(out, OFFZE_READ, &mapped));
        assert_int_equal(results[0], value * MOST);
        assert_int_equal(results[1], -1);
        assert_ok(offze_buffer_unmap(out));
    }
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(out));
    assert_ok(offze_buffer_destroy(x));
}

/* A CPU gets groups of one work-item, so without this only a GPU would run the barriers. */
static void a_cpu_runs_the_shape_for_gpus(void **state)
{
    offze_device_info *info = (offze_device_info *)selected_info();
    if (info->is_gpu)
        skip_because("the other tests run that shape on this device");
    info->is_gpu = true;
    matches_the_host_for_float(state);
    matches_the_host_for_int64_t(state);
    gives_the_identity_for_no_elements(state);
    min_and_max_pass_over_nan(state);
    has_the_same_bits_at_every_alignment(state);
    info->is_gpu = false;
}

typedef struct summer {
    offze_queue *queue;
    void *values;
    int32_t each, wrong;
} summer;

static void *sum_repeatedly(void *argument)
{
    summer *self = argument;
    for (int i = 0; i < 20; i++) {
        int32_t sum = 0;
        offze_status status = offze_queue_reduce(
            self->queue, OFFZE_REDUCTION(int32_t, .x = OFFZE_POINTER(self->values), .count = MOST,
                                         .result = &sum));
        self->wrong += status != OFFZE_OK || sum != self->each * MOST;
    }
    return NULL;
}

static void threads_share_a_queue(void **state)
{
    summer summers[3];
    pthread_t threads[COUNT_OF(summers)];
    for (size_t i = 0; i < COUNT_OF(summers); i++) {
        summer *self = &summers[i];
        *self = (summer){.queue = *state, .each = (int32_t)i + 1};
        assert_ok(offze_queue_alloc(*state, MOST * sizeof self->each, &self->values));
        assert_ok(offze_queue_fill(*state, self->values, &self->each, sizeof self->each, MOST));
    }
    for (size_t i = 0; i < COUNT_OF(summers); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, sum_repeatedly, &summers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(summers); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < COUNT_OF(summers); i++)
        assert_int_equal(summers[i].wrong, 0);
}

#define assert_refused(T, status, part, ...)                                                       \
    assert_fails(offze_queue_reduce(*state, OFFZE_REDUCTION(T, __VA_ARGS__)),                      \
                 OFFZE_ERROR_##status, part, "reduce_test.c")

static void refuses_wrong_requests(void **state)
{
    float values[8] = {1, 2, 3}, sum;
    offze_buffer *eight = new_buffer(OFFZE_BUFFER(float, .host = values, .range = OFFZE_RANGE(8)));
    offze_buffer *five = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(5)));
    const offze_arg x = OFFZE_USE(eight),
                    raw = OFFZE_POINTER(new_memory(NULL, OFFZE_MEMORY_DEVICE, 64));
    assert_refused(short, ARGUMENT_TYPE, "short", .x = x, .result = &sum);
    assert_refused(int, ARGUMENT_TYPE, "float", .x = x, .result = &sum);
    assert_refused(float, ARGUMENT_TYPE, "`y` must", .operation = OFFZE_DOT, .x = x,
                   .result = &sum);
    assert_refused(float, INVALID_ARGUMENT, "9", .operation = 9, .x = x, .result = &sum);
    assert_refused(float, INVALID_ARGUMENT, "has a `y`", .x = x, .y = x, .result = &sum);
    assert_refused(float, INVALID_ARGUMENT, "either", .x = x);
    assert_refused(float, INVALID_ARGUMENT, "either", .x = x, .result = &sum, .device_result = x);
    assert_refused(float, OUT_OF_BOUNDS, "9 elements", .x = x, .count = 9, .result = &sum);
    assert_refused(float, OUT_OF_BOUNDS, "has 5", .operation = OFFZE_DOT, .x = x,
                   .y = OFFZE_USE(five), .result = &sum);
    assert_refused(float, OUT_OF_BOUNDS, "68 bytes", .x = raw, .count = 17, .result = &sum);
    assert_refused(float, OVERFLOW, "overflow", .x = raw, .count = SIZE_MAX, .result = &sum);
    assert_refused(float, INVALID_POINTER, "null", .x = OFFZE_POINTER(NULL), .count = 1,
                   .result = &sum);
    assert_refused(float, INVALID_POINTER, text_of("%p", (void *)values),
                   .x = OFFZE_POINTER(values), .count = 1, .result = &sum);
    assert_reduces(*state, float, 3, .x = x, .count = 2);
    assert_ok(offze_memory_free((void *)raw.data));
    assert_ok(offze_buffer_destroy(five));
    assert_ok(offze_buffer_destroy(eight));
}

static void only_a_count_that_is_left_out_means_all(void **state)
{
    int32_t stale[] = {1, 2, 3, 4}, sum;
    offze_buffer *x = new_buffer(OFFZE_BUFFER(int32_t, .host = stale, .range = OFFZE_RANGE(4)));
    const offze_arg raw = OFFZE_POINTER(upload(*state, stale, sizeof stale));
    assert_reduces(*state, int32_t, 10, .x = OFFZE_USE(x));
    assert_reduces(*state, int32_t, 10, .x = OFFZE_USE(x), .count = OFFZE_ALL);
    for (size_t count = 0; count <= 4; count++)
        assert_reduces(*state, int32_t, count * (count + 1) / 2, .x = OFFZE_USE(x), .count = count);
    assert_reduces(*state, int32_t, INT32_MAX, .operation = OFFZE_MIN, .x = OFFZE_USE(x),
                   .count = 0);
    assert_fails(offze_queue_reduce(*state, OFFZE_REDUCTION(int32_t, .x = raw, .result = &sum)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "needs a `count`");
    assert_ok(offze_buffer_destroy(x));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(matches_the_host_for_float),
        queue_test(matches_the_host_for_double),
        queue_test(matches_the_host_for_int32_t),
        queue_test(matches_the_host_for_uint32_t),
        queue_test(matches_the_host_for_int64_t),
        queue_test(matches_the_host_for_uint64_t),
        queue_test(gives_the_identity_for_no_elements),
        queue_test(min_and_max_pass_over_nan),
        queue_test(has_the_same_bits_at_every_alignment),
        queue_test(a_cpu_runs_the_shape_for_gpus),
        queue_test(replays_into_a_device_result),
        queue_test(threads_share_a_queue),
        queue_test(refuses_wrong_requests),
        queue_test(only_a_count_that_is_left_out_means_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
