#include "numbers.h"

static void choose_region(offze_region_reduction *asked, uint64_t *seed)
{
    const size_t dims = 1 + random_below(seed, 3), largest = (size_t[]){200000, 500, 60}[dims - 1];
    asked->shape.dims = asked->offset.dims = asked->range.dims = dims;
    for (size_t d = 0; d < dims; d++) {
        asked->offset.extent[d] = random_below(seed, 3);
        asked->range.extent[d] = random_below(seed, random_below(seed, 4) ? largest : 3);
        asked->shape.extent[d] =
            asked->offset.extent[d] + asked->range.extent[d] + random_below(seed, 3);
    }
}

static void check_region(offze_queue *queue, offze_region_reduction asked, uint64_t *seed)
{
    const offze_type type = asked.type;
    const bool is_summed = asked.operation == OFFZE_SUM || asked.operation == OFFZE_DOT;
    choose_region(&asked, seed);
    size_t count = offze_range_count(asked.shape), where = OFFZE_NOWHERE, location = 0;
    uint64_t *bits = new_array(count, sizeof *bits), sum = 0;
    void *values = new_array(count, type.size), *result = new_array(1, type.size);
    for (size_t i = 0; i < count; i++) /* the mask makes ties */
        set_number(type, values, i,
                   bits[i] = seeded_bits(type, asked.operation, seed) &
                             (is_summed ? UINT64_MAX : 0x80000000800000ff));

    long double best = identity_of(type, asked.operation);
    for (size_t i = 0; i < offze_range_count(asked.range); i++) {
        size_t at = offze_range_linear_id(asked.shape, offze_range_id(asked.range, i)) +
                    offze_range_linear_id(asked.shape, asked.offset);
        long double value = number_at(type, values, at);
        sum += asked.operation == OFFZE_DOT ? bits[at] * bits[at] : bits[at];
        if (where == OFFZE_NOWHERE || (asked.operation == OFFZE_MIN ? value < best : value > best))
            best = value, where = at;
    }

    offze_buffer *buffer = buffer_over(type, values, count);
    asked.x = OFFZE_USE(buffer);
    asked.y = asked.operation == OFFZE_DOT ? asked.x : (offze_arg){0};
    asked.result = result;
    asked.location = is_summed ? NULL : &location;
    assert_ok(offze_queue_reduce_region(queue, &asked));
    assert_true(number_at(type, result, 0) == (is_summed ? as_number(type, sum) : best));
    assert_int_equal(location, is_summed ? 0 : where);
    assert_ok(offze_buffer_destroy(buffer));
    free(bits);
    free(values);
    free(result);
}

static void regions_match_the_host(void **state)
{
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 5);
    for (size_t type = 0; type < types_to_try(); type++)
        for (size_t round = 0; round < 12; round++)
            check_region(
                *state, (offze_region_reduction){.type = type_to_try(type), .operation = round % 4},
                &seed);
}

static void a_location_passes_over_nan_and_can_be_recorded(void **state)
{
    float values[2][3] = {{NAN, INFINITY, NAN}, {NAN, INFINITY, -7}}, least = 0;
    int64_t location = 0;
    size_t nowhere = 0;
    offze_graph *graph;
    offze_buffer *x = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(3, 2), .host = values));
    offze_buffer *result = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(1), .host = &least));
    offze_buffer *place =
        new_buffer(OFFZE_BUFFER(int64_t, .range = OFFZE_RANGE(1), .host = &location));
    assert_ok(offze_queue_reduce_region(
        *state, OFFZE_REGION_REDUCTION(float, .operation = OFFZE_MAX, .x = OFFZE_USE(x),
                                       .range = OFFZE_RANGE(1, 2), .location = &nowhere)));
    assert_int_equal(nowhere, OFFZE_NOWHERE);
    assert_fails(offze_queue_reduce_region(
                     *state, OFFZE_REGION_REDUCTION(float, .x = OFFZE_USE(x),
                                                    .offset = OFFZE_RANGE(1, 0), .result = &least)),
                 OFFZE_ERROR_OUT_OF_BOUNDS, "3 elements at offset 1");
    assert_fails(offze_queue_reduce_region(*state, OFFZE_REGION_REDUCTION(float, .x = OFFZE_USE(x),
                                                                          .location = &nowhere)),
                 OFFZE_ERROR_INVALID_ARGUMENT, "min or a max");

    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(offze_queue_reduce_region(
        *state, OFFZE_REGION_REDUCTION(
                    float, .operation = OFFZE_MIN, .x = OFFZE_USE(x), .range = OFFZE_RANGE(2, 2),
                    .device_result = OFFZE_USE(result), .device_location = OFFZE_USE(place))));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(x));
    assert_ok(offze_buffer_destroy(result));
    assert_ok(offze_buffer_destroy(place));
    assert_true(least == INFINITY);
    assert_int_equal(location, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(regions_match_the_host),
                                       queue_test(a_location_passes_over_nan_and_can_be_recorded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
