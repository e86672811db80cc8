/* --separate-kernels, for a bundle without native images. */
#include "support/fixture.h"

#include "joined.offze.h"
#include "separate.offze.h"

#define OVER(count) OFFZE_ND_RANGE(.global = OFFZE_RANGE(count))

static void a_launch_builds_only_its_kernel(void **state)
{
    enum { PRIME = 1009 }; /* so that the range is rounded up */
    int *values = new_memory(NULL, OFFZE_MEMORY_PINNED, (PRIME + 1) * sizeof *values);
    offze_program *program;
    const offze_image *image;
    memset(values, 0, (PRIME + 1) * sizeof *values);
    assert_ok(add_prime_launch(*state, OVER(PRIME), values, 3));
    assert_ok(swap_launch(*state, OVER(PRIME + 1), values));
    assert_ok(separate_get_program(&program));
    assert_status(offze_program_get_native_image(program, selected_device(), &image),
                  OFFZE_ERROR_NOT_BUILT);

    assert_ok(offze_program_build(program, selected_device()));
    assert_ok(offze_program_get_native_image(program, selected_device(), &image));
    assert_ok(set_prime_launch(*state, OVER(1), values, 2));
    assert_ok(offze_queue_wait(*state));
    for (int i = 0; i <= PRIME; i++)
        assert_int_equal(values[i], i == 0 ? 5 : i == PRIME - 1 ? 0 : 7);
    assert_ok(offze_memory_free(values));
}

static void kernels_that_share_a_variable_are_built_together(void **state)
{
    int *values = new_memory(NULL, OFFZE_MEMORY_PINNED, 2 * sizeof *values);
    values[1] = 0;
    assert_ok(joined_set_prime_launch(*state, OVER(1), values, 0));
    assert_ok(joined_add_prime_launch(*state, OVER(1), values + 1, 1));
    assert_ok(offze_queue_wait(*state));
    assert_int_equal(values[0], 102);
    assert_int_equal(values[1], 203);
    assert_ok(offze_memory_free(values));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_launch_builds_only_its_kernel),
        queue_test(kernels_that_share_a_variable_are_built_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
