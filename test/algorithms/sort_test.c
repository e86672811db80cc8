#include "numbers.h"

typedef struct pair {
    long double key;
    uint32_t place;
} pair;

static int compare_pairs(const void *a, const void *b)
{
    const pair *first = a, *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return first->place < second->place ? -1 : 1;
}

/* Each word of a value is its key's first place, plus the word's own. */
static void check_sort(offze_queue *queue, offze_sort sort, size_t count, uint64_t *seed)
{
    const offze_type type = sort.type;
    const size_t words = random_below(seed, 4);
    const uint64_t masks[] = {UINT64_MAX, 0x8000000080000103, 0}; /* few values make many ties */
    uint64_t mask =
        sort.key_bits ? (UINT64_C(1) << sort.key_bits) - 1 : masks[random_below(seed, 5) / 2];
    void *keys = new_array(count, type.size);
    uint32_t *values = new_array(count * words, sizeof *values);
    pair *expected = new_array(count, sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        set_number(type, keys, i, random_bits(seed) & mask);
        expected[i] = (pair){(sort.descending ? -1 : 1) * number_at(type, keys, i), i};
        for (size_t word = 0; word < words; word++)
            values[i * words + word] = i + word;
    }
    qsort(expected, count, sizeof *expected, compare_pairs);

    offze_buffer *key_buffer = buffer_over(type, keys, count);
    offze_buffer *value_buffer =
        words ? buffer_over((offze_type){"words", .size = 4 * words}, values, count) : NULL;
    sort.keys = OFFZE_USE(key_buffer);
    sort.values = words ? OFFZE_USE(value_buffer) : (offze_arg){0};
    assert_ok(offze_queue_sort(queue, &sort));
    assert_ok(offze_buffer_destroy(key_buffer));
    assert_ok(offze_buffer_destroy(value_buffer));
    for (size_t i = 0; i < count; i++) {
        if ((sort.descending ? -1 : 1) * number_at(type, keys, i) != expected[i].key)
            fail_now("%zu of %s: key %zu is %Lg", count, type.name, i, number_at(type, keys, i));
        for (size_t word = 0; word < words; word++)
            assert_int_equal(values[i * words + word], expected[i].place + word);
    }
    free(keys);
    free(values);
    free(expected);
}

/* It needs no fp64, even for doubles. */
static void sorts_match_the_host(void **state)
{
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 2);
    for (size_t type = 0; type < TYPES; type++)
        for (size_t size = type % 2; size < SIZES; size += 2)
            check_sort(
                *state,
                (offze_sort){.type = type_to_try(type), .descending = random_below(&seed, 2)},
                size_to_try(size, &seed), &seed);
}

static void a_sort_may_be_told_that_keys_are_small(void **state)
{
    uint64_t seed = 3;
    for (unsigned bits = 1; bits < 32; bits += 8)
        check_sort(
            *state,
            (offze_sort){.type = type_to_try(bits / 8), .key_bits = bits, .descending = bits == 9},
            9001, &seed);
}

/* A struct of two floats has 8 bytes, and needs an alignment of only 4. */
static void values_of_two_words_may_have_any_alignment(void **state)
{
    enum { COUNT = 9001 };
    uint32_t *keys = new_memory(NULL, OFFZE_MEMORY_PINNED, 3 * COUNT * sizeof *keys),
             *values = keys + COUNT;
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i] = COUNT - 1 - i;
        values[2 * i] = 2 * keys[i];
        values[2 * i + 1] = 2 * keys[i] + 1;
    }
    assert_ok(offze_queue_sort(*state, OFFZE_SORT(uint32_t, .keys = OFFZE_POINTER(keys),
                                                  .values = OFFZE_POINTER(values), .value_size = 8,
                                                  .count = COUNT)));
    assert_ok(offze_queue_wait(*state));
    for (uint32_t i = 0; i < 2 * COUNT; i++)
        assert_int_equal(values[i], i);
    assert_ok(offze_memory_free(keys));
}

static void a_recorded_sort_orders_zeros_infinities_and_nans(void **state)
{
    float keys[] = {NAN, 0.0f, INFINITY, -0.0f, -NAN, 1e-45f, 0.0f, -INFINITY, -1};
    const float expected[] = {-NAN, -INFINITY, -1, 0.0f, -0.0f, 0.0f, 1e-45f, INFINITY, NAN};
    offze_graph *graph;
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(COUNT_OF(keys)), .host = keys));
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_sort(*state, OFFZE_SORT(float, .keys = OFFZE_USE(buffer))));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(buffer));
    assert_memory_equal(keys, expected, sizeof keys);
}

static void a_wrong_sort_is_refused_and_changes_nothing(void **state)
{
    int keys[] = {3, 1, 2}, values[] = {0, 1, 2};
    void *mapped;
    offze_buffer *key_buffer = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(3), .host = keys));
    offze_buffer *value_buffer =
        new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(3), .host = values));
    const offze_arg k = OFFZE_USE(key_buffer), v = OFFZE_USE(value_buffer),
                    nowhere = OFFZE_POINTER(NULL);
    assert_fails(offze_queue_sort(*state, OFFZE_SORT(int, .keys = k, .values = k)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "overlap");
    assert_fails(offze_queue_sort(*state, OFFZE_SORT(int, .keys = k, .values = nowhere)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "value_size");
    assert_fails(offze_queue_sort(*state, OFFZE_SORT(int, .keys = k, .key_bits = 33)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "key_bits is 33");
    assert_fails(
        offze_queue_sort(*state, OFFZE_SORT(int, .keys = nowhere, .count = (size_t)1 << 32)),
        OFFZE_ERROR_TOO_LARGE, "4294967295");
    assert_ok(offze_buffer_map(value_buffer, OFFZE_READ, &mapped));
    assert_status(offze_queue_sort(*state, OFFZE_SORT(int, .keys = k, .values = v)),
                  OFFZE_ERROR_MAPPED);
    assert_ok(offze_buffer_unmap(value_buffer));
    assert_ok(offze_buffer_destroy(key_buffer));
    assert_ok(offze_buffer_destroy(value_buffer));
    assert_memory_equal(keys, ((int[]){3, 1, 2}), sizeof keys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(sorts_match_the_host),
        queue_test(a_sort_may_be_told_that_keys_are_small),
        queue_test(values_of_two_words_may_have_any_alignment),
        queue_test(a_recorded_sort_orders_zeros_infinities_and_nans),
        queue_test(a_wrong_sort_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
