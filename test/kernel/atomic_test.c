#include <math.h>

#include "support/fixture.h"

#include "atomic.offze.h"

enum { ITEMS = 4096, GROUP = 64 };

#define LAUNCH OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS), .local = OFFZE_RANGE(GROUP))

/* If no addition was lost, each multiple of the step was the old value exactly once. */
static void see_once(bool seen[ITEMS], double steps)
{
    assert_true(steps >= 0 && steps < ITEMS && steps == floor(steps));
    assert_false(seen[(size_t)steps]);
    seen[(size_t)steps] = true;
}

static void add_floats(offze_queue *queue, float sums[2], float before[ITEMS], float step)
{
    offze_buffer *total = new_buffer(OFFZE_BUFFER(float, .host = sums, .range = OFFZE_RANGE(2)));
    offze_buffer *old =
        new_buffer(OFFZE_BUFFER(float, .host = before, .range = OFFZE_RANGE(ITEMS)));
    assert_ok(add_up_float_launch(queue, LAUNCH, total, old, step));
    assert_ok(offze_buffer_destroy(old));
    assert_ok(offze_buffer_destroy(total));
}

static void no_float_is_lost(void **state)
{
    float sums[2] = {0}, before[ITEMS] = {0};
    bool seen[ITEMS] = {0};
    add_floats(*state, sums, before, 0.25f);
    assert_true(sums[0] == 0.25f * ITEMS && sums[1] == 0.25f * ITEMS);
    for (size_t i = 0; i < ITEMS; i++)
        see_once(seen, before[i] / 0.25);
}

static void adding_to_nan_ends(void **state)
{
    float sums[2] = {NAN, NAN}, before[ITEMS] = {0};
    add_floats(*state, sums, before, 1);
    assert_true(isnan(sums[0]) && isnan(sums[1]));
}

static void no_double_is_lost(void **state)
{
    if (!device_has(OFFZE_FEATURE_FP64 | OFFZE_FEATURE_INT64_ATOMICS))
        skip_because("the device lacks fp64 or 64-bit atomics");
    const double step = 1 + 0x1p-35; /* more than a float holds */
    double sums[2] = {0}, before[ITEMS] = {0};
    bool seen[ITEMS] = {0};
    offze_buffer *total = new_buffer(OFFZE_BUFFER(double, .host = sums, .range = OFFZE_RANGE(2)));
    offze_buffer *old =
        new_buffer(OFFZE_BUFFER(double, .host = before, .range = OFFZE_RANGE(ITEMS)));
    assert_ok(add_up_double_launch(*state, LAUNCH, total, old, step));
    assert_ok(offze_buffer_destroy(old));
    assert_ok(offze_buffer_destroy(total));
    assert_true(sums[0] == step * ITEMS && sums[1] == step * ITEMS);
    for (size_t i = 0; i < ITEMS; i++)
        see_once(seen, before[i] / step);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(no_float_is_lost),
        queue_test(adding_to_nan_ends),
        queue_test(no_double_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
