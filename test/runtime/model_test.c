#include "runtime/common.h"
#include "runtime/model.h"

static void random_commands_match_the_model(void **state)
{
    (void)state;
    assert_random_commands_match_the_model(0, 2000);
}

static void so_they_do_with_checks_on(void **state)
{
    (void)state;
    assert_int_equal(run_self("OFFZE_CHECK=1", "briefly"), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_commands_match_the_model),
                                       cmocka_unit_test(so_they_do_with_checks_on)};
    (void)argv;
    if (argc == 1)
        return cmocka_run_group_tests(tests, NULL, NULL);
    assert_random_commands_match_the_model(0, 300);
    return EXIT_SUCCESS;
}
