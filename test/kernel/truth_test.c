#include "support/fixture.h"

#include "truth.offze.h"

static void a_negated_comparison_converts_to_minus_one(void **state)
{
    const float in[] = {0, 0.5f, 2, -3}, expected[] = {-1, -1, 0, 0, -1, -1, 0, -1};
    float out[8] = {0};
    offze_buffer *from = new_buffer(OFFZE_BUFFER(const float, .host = in, .range = OFFZE_RANGE(4)));
    offze_buffer *to = new_buffer(OFFZE_BUFFER(float, .host = out, .range = OFFZE_RANGE(8)));
    assert_ok(negative_truth_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), from, to));
    assert_ok(offze_buffer_destroy(to));
    assert_ok(offze_buffer_destroy(from));
    for (int i = 0; i < 8; i++)
        assert_float_equal(out[i], expected[i], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(a_negated_comparison_converts_to_minus_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
