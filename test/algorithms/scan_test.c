#include "numbers.h"

static void check_scan(offze_queue *queue, offze_scan scan, size_t count, uint64_t *seed)
{
    const offze_type type = scan.type;
    bool is_in_place = random_below(seed, 2);
    void *from = new_array(count, type.size),
         *to = is_in_place ? from : new_array(count, type.size);
    long double *expected = new_array(count, sizeof *expected),
                running = identity_of(type, scan.operation);
    uint64_t sum = 0;
    expected[0] = running;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = seeded_bits(type, scan.operation, seed);
        set_number(type, from, i, bits);
        running =
            scan.operation == OFFZE_SUM
                ? as_number(type, sum += bits)
                : (scan.operation == OFFZE_MIN ? fminl : fmaxl)(running, as_number(type, bits));
        expected[i + scan.exclusive] = running;
    }

    offze_buffer *input = buffer_over(type, from, count),
                 *output = is_in_place ? NULL : buffer_over(type, to, count);
    scan.from = OFFZE_USE(input);
    scan.to = output ? OFFZE_USE(output) : (offze_arg){0};
    assert_ok(offze_queue_scan(queue, &scan));
    assert_ok(offze_buffer_destroy(input));
    assert_ok(offze_buffer_destroy(output));
    for (size_t i = 0; i < count; i++)
        if (number_at(type, to, i) != expected[i])
            fail_now("operation %d on %zu of %s: element %zu is %Lg, not %Lg", scan.operation,
                     count, type.name, i, number_at(type, to, i), expected[i]);
    if (!is_in_place)
        free(to);
    free(from);
    free(expected);
}

static void scans_match_the_host(void **state)
{
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 1);
    for (size_t type = 0; type < types_to_try(); type++)
        for (size_t size = 0; size < SIZES; size++)
            check_scan(*state,
                       (offze_scan){.type = type_to_try(type),
                                    .operation = (type + size) % 3,
                                    .exclusive = random_below(&seed, 2)},
                       size_to_try(size, &seed), &seed);
}

static void a_scan_takes_any_pointer_and_stays_inside(void **state)
{
    enum { COUNT = 5001 };
    int *all = new_memory(NULL, OFFZE_MEMORY_PINNED, (COUNT + 2) * sizeof *all);
    for (int i = 0; i < COUNT + 2; i++)
        all[i] = 2;
    assert_ok(
        offze_queue_scan(*state, OFFZE_SCAN(int, .from = OFFZE_POINTER(all + 1), .count = COUNT)));
    assert_ok(offze_queue_wait(*state));
    for (int i = 0; i < COUNT + 2; i++)
        assert_int_equal(all[i], i == 0 || i > COUNT ? 2 : 2 * i);
    assert_ok(offze_memory_free(all));
}

static void a_scan_of_extremes_passes_over_nan(void **state)
{
    float values[] = {NAN, 3, NAN, 5, 1};
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(5), .host = values));
    assert_ok(offze_queue_scan(
        *state, OFFZE_SCAN(float, .operation = OFFZE_MIN, .from = OFFZE_USE(buffer))));
    assert_ok(offze_buffer_destroy(buffer));
    assert_memory_equal(values, ((float[]){INFINITY, 3, 3, 3, 1}), sizeof values);
}

static void a_scan_can_be_recorded(void **state)
{
    enum { COUNT = 40000 };
    static uint64_t values[COUNT] = {1};
    offze_graph *graph;
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint64_t, .range = OFFZE_RANGE(COUNT), .host = values));
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_scan(*state, OFFZE_SCAN(uint64_t, .from = OFFZE_USE(buffer))));
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (int i = 0; i < 3; i++)
        assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(buffer));
    for (uint64_t i = 0; i < COUNT; i++)
        assert_int_equal(values[i], (i + 1) * (i + 2) / 2);
}

static void a_wrong_scan_is_refused(void **state)
{
    int ordinary[4];
    int *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 8 * sizeof *memory);
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(8)));
    offze_arg raw = OFFZE_POINTER(memory), floats = OFFZE_USE(buffer);
    assert_fails(offze_queue_scan(*state, OFFZE_SCAN(int, .from = floats)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "scan_test.c:", "`from` must hold int", "float");
    assert_fails(offze_queue_scan(*state, OFFZE_SCAN(short, .from = raw, .count = 1)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "short");
    assert_fails(offze_queue_scan(*state, OFFZE_SCAN(float, .from = floats, .count = 9)),
                 OFFZE_ERROR_OUT_OF_BOUNDS, "9 elements", "has 8");
    assert_fails(offze_queue_scan(*state, OFFZE_SCAN(int, .from = raw, .count = 9)),
                 OFFZE_ERROR_OUT_OF_BOUNDS, "36 bytes");
    assert_fails(
        offze_queue_scan(*state, OFFZE_SCAN(int, .from = OFFZE_POINTER(ordinary), .count = 4)),
        OFFZE_ERROR_INVALID_POINTER, "`from`");
    assert_fails(offze_queue_scan(*state, OFFZE_SCAN(int, .from = raw,
                                                     .to = OFFZE_POINTER(memory + 1), .count = 4)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "overlaps");
    assert_fails(
        offze_queue_scan(*state, OFFZE_SCAN(float, .operation = OFFZE_DOT, .from = floats)),
        OFFZE_ERROR_INVALID_ARGUMENT, "operation");
    assert_fails(offze_queue_scan(*state, NULL), OFFZE_ERROR_INVALID_ARGUMENT, "descriptor");
    assert_fails(offze_queue_scan(NULL, OFFZE_SCAN(float, .from = floats)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "queue");
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(scans_match_the_host),
        queue_test(a_scan_takes_any_pointer_and_stays_inside),
        queue_test(a_scan_of_extremes_passes_over_nan),
        queue_test(a_scan_can_be_recorded),
        queue_test(a_wrong_scan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
