/* Steps must change nothing but the cost. */
#include "failing.offze.h"
#include "runtime/common.h"
#include "shapes.offze.h"

enum { ROUNDS = 40, LAUNCHES = 5 };

#define EXACTLY(count, ...) OFFZE_ND_RANGE(.global = OFFZE_RANGE(count), __VA_ARGS__)

#define EACH_STEP(queue, round)                                                                    \
    for (uint32_t(round) = 0; (round) < ROUNDS && begin_step(queue); end_step(queue), (round)++)

static bool begin_step(offze_queue *queue)
{
    assert_ok(offze_queue_begin_step(queue));
    return true;
}

static void end_step(offze_queue *queue)
{
    assert_ok(offze_queue_end_step(queue));
}

static void mix(offze_queue *queue, tracked *a, tracked *b, uint32_t value)
{
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        advance_tracked(queue, a, value + i);
        combine_tracked(queue, a, b);
    }
}

static void values_change_and_arrays_take_turns(void **state)
{
    for (size_t period = 2; period <= 5; period++) {
        tracked *arrays[5];
        for (size_t i = 0; i < period; i++)
            arrays[i] = period % 2 ? new_tracked_memory(*state) : new_tracked_buffer();
        EACH_STEP (*state, round)
            mix(*state, arrays[round % period], arrays[(round + 1) % period], round);
        for (size_t i = 0; i < period; i++)
            if (period % 2)
                finish_tracked_memory(*state, arrays[i]);
            else
                finish_tracked_buffer(arrays[i]);
    }
}

static void ranges_and_offsets_change(void **state)
{
    enum { ITEMS = 50000 };
    static uint32_t visits[ITEMS], want[ITEMS];
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint32_t, .host = visits, .range = OFFZE_RANGE(ITEMS)));
    EACH_STEP (*state, round)
        for (uint32_t i = 0; i < LAUNCHES; i++) {
            const size_t count = 33000 + 311 * round + i, offset = (size_t)round % 3 * i;
            assert_ok(stamp_launch(*state, EXACTLY(count, .offset = OFFZE_RANGE(offset)), buffer, 0,
                                   round + 1));
            for (size_t item = offset; item < offset + count; item++)
                want[item] += round + 1;
        }
    assert_ok(offze_buffer_destroy(buffer));
    assert_memory_equal(visits, want, sizeof want);
}

static void a_step_may_branch_wait_map_and_reduce(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    offze_queue *other = new_queue(NULL);
    EACH_STEP (*state, round) {
        uint32_t sum, want = 0;
        mix(*state, a, b, round);
        if (round % 2)
            mix(*state, b, a, round);
        if (round % 3 == 0)
            assert_ok(offze_queue_wait(*state));
        if (round % 4 == 0)
            assert_buffer_holds(b->buffer, b->want);
        if (round % 5 == 0)
            advance_tracked(other, b, round);
        if (round % 7 == 0) {
            assert_ok(call_advance(*state, a->buffer, COUNT, round));
            advance_on_host(a->want, COUNT, round);
        }
        mix(*state, a, b, 1);
        assert_ok(offze_queue_reduce(
            *state, OFFZE_REDUCTION(uint32_t, .x = OFFZE_USE(b->buffer), .result = &sum)));
        for (size_t i = 0; i < COUNT; i++)
            want += b->want[i];
        assert_int_equal(sum, want);
    }
    assert_ok(offze_queue_destroy(other));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void memory_and_programs_may_go_between_steps(void **state)
{
    tracked *sum = new_tracked_buffer(), *other = new_tracked_memory(*state);
    for (int life = 0; life < 3; life++) {
        tracked *data = new_tracked_memory(*state);
        offze_program *program = new_common_program();
        EACH_STEP (*state, round) {
            mix(*state, data, other, round);
            advance_with(*state, kernel_named(program, "advance"), sum, round);
        }
        finish_tracked_memory(*state, data);
        assert_ok(offze_program_destroy(program));
    }
    finish_tracked_buffer(sum);
    finish_tracked_memory(*state, other);
}

static void long_steps_and_many_patterns_run(void **state)
{
    tracked *data = new_tracked_buffer();
    EACH_STEP (*state, round)
        for (uint32_t i = 0; i < (round < 4 ? 1100 : 3 + round / 2); i++)
            advance_tracked(*state, data, round + i);
    finish_tracked_buffer(data);
}

static void errors_are_those_of_plain_calls(void **state)
{
    tracked *before = new_tracked_buffer(), *spare = new_tracked_buffer();
    offze_buffer *spoilt = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT)));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const bool fails = round % 10 == 9;
        begin_step(*state);
        mix(*state, spare, before, round);
        assert_status(advance_launch(*state, OVER(COUNT), (offze_buffer *)NULL, 0, 0),
                      OFFZE_ERROR_INVALID_ARGUMENT);
        assert_ok(advance_below_launch(*state, OVER(COUNT), spoilt, COUNT, 1, COUNT - fails));
        end_step(*state);
        if (!fails)
            continue;
        assert_buffer_holds(before->buffer, before->want);
        assert_fails(offze_buffer_map(spoilt, OFFZE_READ, &(void *){NULL}),
                     OFFZE_ERROR_KERNEL_FAILED, "step_test.c:", number(COUNT - 1));
        assert_status(offze_queue_wait(*state), OFFZE_ERROR_KERNEL_FAILED);
    }
    assert_ok(offze_buffer_destroy(spoilt));
    finish_tracked_buffer(before);
    finish_tracked_buffer(spare);
}

static void steps_do_not_nest_and_need_no_end(void **state)
{
    offze_queue *queue = new_queue(NULL);
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    (void)state;
    assert_fails(offze_queue_end_step(queue), OFFZE_ERROR_RECORDING, "not in a step");
    begin_step(queue);
    assert_fails(offze_queue_begin_step(queue), OFFZE_ERROR_RECORDING, "in a step already");
    mix(queue, a, b, 1);
    assert_ok(offze_queue_destroy(queue));
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

static void count_launches(const offze_trace_record *record, void *count)
{
    *(size_t *)count += record->kind == OFFZE_TRACE_LAUNCH;
}

static void a_trace_has_every_launch(void **state)
{
    tracked *a = new_tracked_buffer(), *b = new_tracked_buffer();
    size_t launches = 0;
    EACH_STEP (*state, round) {
        mix(*state, a, b, round);
        if (round == ROUNDS / 2 - 1)
            assert_ok(offze_trace_subscribe(count_launches, &launches));
    }
    assert_ok(offze_trace_unsubscribe(count_launches, &launches));
    assert_int_equal(launches, ROUNDS * LAUNCHES);
    finish_tracked_buffer(a);
    finish_tracked_buffer(b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(values_change_and_arrays_take_turns),
        queue_test(ranges_and_offsets_change),
        queue_test(a_step_may_branch_wait_map_and_reduce),
        queue_test(memory_and_programs_may_go_between_steps),
        queue_test(long_steps_and_many_patterns_run),
        queue_test(errors_are_those_of_plain_calls),
        queue_test(steps_do_not_nest_and_need_no_end),
        queue_test(a_trace_has_every_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
