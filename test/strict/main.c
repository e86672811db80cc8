/* test_strict [FILTER] */
#include <regex.h>
#include <sysexits.h>

#include "raw.h"

static void keep_rule(const void *tested)
{
    open_device();
    ((const rule *)tested)->program();
}

static void break_rule(const void *tested)
{
    breaking = true;
    keep_rule(tested);
}

static void assert_matches(const char *text, const char *pattern)
{
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE), 0);
    bool matches = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    if (!matches)
        fail_now("nothing matches \"%s\" in:\n%s", pattern, text);
}

static void test_rule(void **state)
{
    static const int statuses[] = {[REPORTED] = EX_SOFTWARE, [FAULT] = 128 + SIGSEGV, [SHOWN] = 0};
    const rule *tested = *state;
    child_outcome outcome = run_in_child(tested->settings, keep_rule, tested);
    assert_child_ended(&outcome, EXIT_SUCCESS);
    assert_null(strstr(outcome.output, "offze strict"));

    outcome = run_in_child(tested->settings, break_rule, tested);
    assert_child_ended(&outcome, statuses[tested->penalty]);
    if (tested->penalty != SHOWN)
        assert_matches(outcome.output, text_of("^offze strict: .*%s", tested->message));
}

static void fail_to_start(const void *unused)
{
    (void)unused;
    require(start_loader() != ZE_RESULT_SUCCESS);
}

static void bad_settings_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"OFFZE_STRICT_PROFILE=new",
         "OFFZE_STRICT_PROFILE is \"new\", not mixed, old, long_term, current or latest"},
        {"OFFZE_STRICT_CARDS=17", "OFFZE_STRICT_CARDS is \"17\", not a number from 1 to 16"},
        {"OFFZE_STRICT_SEED=-1", "OFFZE_STRICT_SEED is \"-1\""},
        {"OFFZE_STRICT_CLOCK=5", "OFFZE_STRICT_CLOCK is \"5\", not START,STEP"},
        {"ZE_FLAT_DEVICE_HIERARCHY=flat", "ZE_FLAT_DEVICE_HIERARCHY is \"flat\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        child_outcome outcome = run_in_child(cases[i][0], fail_to_start, NULL);
        assert_child_ended(&outcome, EX_SOFTWARE);
        assert_contains(outcome.output, cases[i][1]);
    }
}

static void touch_device_memory(const void *unused)
{
    (void)unused;
    open_device();
    *(volatile int *)device_ints() = 1;
}

static void zero_or_nothing_turns_it_off(void **state)
{
    (void)state;
    assert_int_equal(run_in_child("OFFZE_STRICT=0", touch_device_memory, NULL).status, 0);
    assert_int_equal(run_in_child("OFFZE_STRICT=", touch_device_memory, NULL).status, 0);
}

static void print_last_writer(const void *unused)
{
    (void)unused;
    open_device();
    ze_command_list_handle_t list = new_list();
    int *value = pinned_ints();
    for (int i = 0; i < 50; i++)
        append_set(list, value, 1, i);
    OK(finish(list));
    fprintf(stderr, "%d", *value);
}

static void the_seed_decides_the_order(void **state)
{
    (void)state;
    child_outcome first = run_in_child("OFFZE_STRICT_SEED=1", print_last_writer, NULL);
    assert_child_ended(&first, EXIT_SUCCESS);
    child_outcome next = run_in_child("OFFZE_STRICT_SEED=1", print_last_writer, NULL);
    assert_string_equal(first.output, next.output);
    next = run_in_child("OFFZE_STRICT_SEED=2", print_last_writer, NULL);
    assert_child_ended(&next, EXIT_SUCCESS);
    assert_string_not_equal(first.output, next.output);
}

int main(int argc, char **argv)
{
    const rule *const groups[] = {order_rules,   lifetime_rules, call_rules,
                                  profile_rules, recent_rules,   intel_rules};
    struct CMUnitTest tests[128] = {cmocka_unit_test(bad_settings_are_named),
                                    cmocka_unit_test(zero_or_nothing_turns_it_off),
                                    cmocka_unit_test(the_seed_decides_the_order)};
    size_t count = 0;
    while (tests[count].name)
        count++;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const rule *each = groups[i]; each->name; each++) {
            require(count < COUNT_OF(tests));
            tests[count++] =
                (struct CMUnitTest){each->name, test_rule, .initial_state = (void *)each};
        }
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("strict", tests, count, NULL, NULL) != 0;
}
