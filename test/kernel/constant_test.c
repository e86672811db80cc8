#include "support/fixture.h"

#include "constant.offze.h"

static void expect_sum(offze_queue *queue, float sum, float terms)
{
    float out[2] = {0};
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(float, .host = out, .range = OFFZE_RANGE(2)));
    require_built_from_spirv(
        geometric_sum_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), buffer));
    assert_ok(offze_buffer_destroy(buffer));
    assert_float_equal(out[0], sum, 0);
    assert_float_equal(out[1], terms, 0);
}

static void constants_have_their_defaults_until_set(void **state)
{
    expect_sum(*state, 1 + 2 + 4, 3);

    offze_program *program;
    assert_ok(constant_get_program(&program));
    assert_ok(offze_program_set_constant(program, 0, &(int32_t){4}, sizeof(int32_t)));
    expect_sum(*state, 1 + 2 + 4 + 8, 4);

    assert_ok(offze_program_set_constant(program, 7, &(float){0.5f}, sizeof(float)));
    assert_ok(offze_program_set_constant(program, 8, &(uint64_t){16}, sizeof(uint64_t)));
    expect_sum(*state, 16 + 8 + 4 + 2, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(constants_have_their_defaults_until_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
