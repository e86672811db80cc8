#include "numbers.h"

/* A flag is set in its last byte only. */
static void check_selection(offze_queue *queue, size_t flag_size, size_t count, uint64_t *seed)
{
    const size_t words = 1 + random_below(seed, 3),
                 percent = (size_t[]){0, 2, 50, 100}[random_below(seed, 4)];
    const offze_type type = {"words", .size = 4 * words};
    uint32_t *from = new_array(count, type.size), *to = new_array(count, type.size),
             *expected = new_array(count, type.size);
    unsigned char *flags = new_array(count, flag_size);
    size_t wanted = 0, selected = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < words; word++)
            from[i * words + word] = random_bits(seed);
        if (random_below(seed, 100) >= percent)
            continue;
        flags[(i + 1) * flag_size - 1] = 1 + random_below(seed, 255);
        memcpy(expected + wanted++ * words, from + i * words, type.size);
    }

    offze_buffer *buffers[] = {buffer_over(type, from, count),
                               buffer_over((offze_type){"flag", .size = flag_size}, flags, count),
                               buffer_over(type, to, count)};
    assert_ok(offze_queue_select(queue, &(offze_selection){.type = type,
                                                           .from = OFFZE_USE(buffers[0]),
                                                           .flags = OFFZE_USE(buffers[1]),
                                                           .to = OFFZE_USE(buffers[2]),
                                                           .result = &selected}));
    assert_int_equal(selected, wanted);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_ok(offze_buffer_destroy(buffers[i]));
    assert_true(memcmp(to, expected, count * type.size) == 0);
    free(from);
    free(to);
    free(expected);
    free(flags);
}

static void selections_match_the_host(void **state)
{
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 4);
    for (size_t flag_size = 1; flag_size <= 8; flag_size *= 2)
        for (size_t size = 0; size < SIZES; size++)
            check_selection(*state, flag_size, size_to_try(size, &seed), &seed);
}

static void a_recorded_selection_counts_on_the_device(void **state)
{
    struct {
        int64_t count;
        int from[4], to[4];
        char flags[4];
    } *shared = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *shared);
    *shared = (__typeof__(*shared)){.from = {5, 6, 7, 8}, .flags = {0, 1, 0, 1}};
    offze_selection selection = *OFFZE_SELECTION(
        int, .from = OFFZE_POINTER(shared->from), .flags = OFFZE_POINTER(shared->flags),
        .flag_size = 1, .to = OFFZE_POINTER(shared->to), .count = 4, .result = &(size_t){0});
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_fails(offze_queue_select(*state, &selection), OFFZE_ERROR_RECORDING, "device_result");
    selection.result = NULL;
    selection.device_result = OFFZE_POINTER(&shared->count);
    assert_ok(offze_queue_select(*state, &selection));
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (int selected = 2; selected <= 3; selected++) {
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(shared->count, selected);
        assert_int_equal(shared->to[selected - 1], 8);
        shared->flags[0] = 1;
    }

    selection.to = selection.from;
    assert_fails(offze_queue_select(*state, &selection), OFFZE_ERROR_INVALID_ARGUMENT, "overlaps");
    selection.flags = OFFZE_POINTER(shared->from + 1);
    selection.flag_size = 8;
    selection.count = 1;
    assert_fails(offze_queue_select(*state, &selection), OFFZE_ERROR_INVALID_POINTER, "aligned");
    selection.flag_size = 0;
    assert_fails(offze_queue_select(*state, &selection), OFFZE_ERROR_ARGUMENT_TYPE, "flag_size");
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_memory_free(shared));
}

static void a_count_of_zero_touches_nothing(void **state)
{
    int data[] = {3, 1, 2}, out[] = {7, 7, 7};
    size_t selected = SIZE_MAX;
    offze_buffer *from = buffer_over(OFFZE_TYPE(int), data, 3),
                 *to = buffer_over(OFFZE_TYPE(int), out, 3);
    const offze_arg x = OFFZE_USE(from), y = OFFZE_USE(to);
    assert_ok(offze_queue_sort(*state, OFFZE_SORT(int, .keys = x, .count = 0)));
    assert_ok(offze_queue_scan(*state, OFFZE_SCAN(int, .from = x, .to = y, .count = 0)));
    assert_ok(offze_queue_select(*state, OFFZE_SELECTION(int, .from = x, .flags = x, .to = y,
                                                         .count = 0, .result = &selected)));
    assert_ok(offze_buffer_destroy(from));
    assert_ok(offze_buffer_destroy(to));
    assert_int_equal(selected, 0);
    assert_memory_equal(data, ((int[]){3, 1, 2}), sizeof data);
    assert_memory_equal(out, ((int[]){7, 7, 7}), sizeof out);
}

static void a_zero_of_either_sign_selects_nothing(void **state)
{
    float singles[] = {0.0f, -0.0f, -1, 1e-45f, NAN};
    double doubles[] = {0.0, -0.0, -1, 5e-324, NAN};
    int data[] = {0, 1, 2, 3, 4}, out[5];
    for (int is_double = 0; is_double < 2; is_double++) {
        size_t selected;
        offze_buffer *buffers[] = {buffer_over(OFFZE_TYPE(int), data, 5),
                                   is_double ? buffer_over(OFFZE_TYPE(double), doubles, 5)
                                             : buffer_over(OFFZE_TYPE(float), singles, 5),
                                   buffer_over(OFFZE_TYPE(int), out, 5)};
        assert_ok(offze_queue_select(*state, OFFZE_SELECTION(int, .from = OFFZE_USE(buffers[0]),
                                                             .flags = OFFZE_USE(buffers[1]),
                                                             .to = OFFZE_USE(buffers[2]),
                                                             .result = &selected)));
        for (size_t i = 0; i < COUNT_OF(buffers); i++)
            assert_ok(offze_buffer_destroy(buffers[i]));
        assert_int_equal(selected, 3);
        assert_memory_equal(out, data + 2, 3 * sizeof *out);
    }
}

static void what_is_written_may_overlap_nothing(void **state)
{
    int *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 16 * sizeof(int));
    offze_buffer *wrapped =
        new_buffer(OFFZE_BUFFER(int, .device_memory = memory + 4, .range = OFFZE_RANGE(4)));
    const offze_arg first = OFFZE_POINTER(memory), second = OFFZE_USE(wrapped),
                    across = OFFZE_POINTER(memory + 6), last = OFFZE_POINTER(memory + 12);
#define assert_overlap(other, ...)                                                                 \
    assert_fails(offze_queue_select(*state, OFFZE_SELECTION(int, .from = first, .flags = second,   \
                                                            .count = 4, __VA_ARGS__)),             \
                 OFFZE_ERROR_INVALID_ARGUMENT, "overlaps its `" other "`")
    assert_overlap("flags", .to = second);
    assert_overlap("flags", .to = across);
    assert_overlap("flags", .to = last, .device_result = across);
    assert_overlap("device_result", .to = last, .device_result = last);
    assert_fails(offze_queue_sort(*state, OFFZE_SORT(int, .keys = second, .values = across,
                                                     .value_size = sizeof(int))),
                 OFFZE_ERROR_INVALID_ARGUMENT, "overlaps its `keys`");
    assert_ok(offze_buffer_destroy(wrapped));
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(selections_match_the_host),
        queue_test(a_recorded_selection_counts_on_the_device),
        queue_test(a_count_of_zero_touches_nothing),
        queue_test(a_zero_of_either_sign_selects_nothing),
        queue_test(what_is_written_may_overlap_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
