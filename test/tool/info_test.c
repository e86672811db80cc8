#include "support/fixture.h"
#include "tool/printed.h"

static void shows_the_selected_device_and_every_driver(void **state)
{
    (void)state;
    const offze_device_info *info = selected_info();
    expect_success(WORDS(TOOL, "info"));
    assert_printed(WORDS(info->selector, info->name, "(selected)",
                         text_of("group size      %zu,", info->max_group_size)));
    const offze_driver_info *driver;
    for (size_t i = 0; (driver = offze_driver_get_info(i)); i++)
        assert_printed(
            WORDS(driver->name, driver->problem ? driver->problem : basename(driver->path)));
}

static void prints_json(void **state)
{
    (void)state;
    const offze_device_info *info = selected_info();
    expect_success(WORDS(TOOL, "info", "--json"));
    assert_json(text_of("[.selected, .problem, (.. | objects | select(.selected == true) | "
                        " .selector, .local_memory_bytes)] == [\"%s\", null, \"%s\", %zu] and "
                        "all(.drivers[]; (.device_count == 0) == (.problem != null))",
                        info->selector, info->selector, info->local_memory_bytes));
}

static void still_prints_when_the_device_is_missing(void **state)
{
    (void)state;
    expect_failure(WORDS("OFFZE_DEVICE=cpu:99", TOOL, "info"), WORDS("Drivers:", "offze: ", "99"));
    assert_null(strstr(printed, "(selected)"));
    assert_false(
        succeeds(WORDS("OFFZE_DEVICE=cpu:99", "sh", "-c", "\"$0\" info --json 2>errors", TOOL)));
    assert_json(".selected == null and (.problem | contains(\"99\")) and .drivers != []");
}

static void refuses_unknown_arguments(void **state)
{
    (void)state;
    expect_failure(WORDS(TOOL, "info", "--yaml"), WORDS("--yaml", "usage"));
}

static void lists_the_variables_with_their_values(void **state)
{
    (void)state;
    expect_success(
        WORDS("OFFZE_TRACE=a\"b", "OFFZE_GRAPH=", TOOL, "info", "--variables", "--json"));
    assert_json(
        "(map({(.name): .value}) | add | .OFFZE_TRACE == \"a\\\"b\" and has(\"OFFZE_GRAPH\") "
        "and .OFFZE_GRAPH == null) and all(.[]; .default != null and .help != null)");
    expect_success(WORDS("OFFZE_STRICT_SEED=7", TOOL, "info", "--variables"));
    assert_printed(WORDS("OFFZE_STRICT_SEED=7\n", "default: 0"));
}

static void a_bad_value_names_its_variable(void **state)
{
    (void)state;
    const char *const names[] = {
        "OFFZE_CHECK",       "OFFZE_LARGE_ALLOCATIONS", "OFFZE_STRICT",
        "OFFZE_DEVICE",      "OFFZE_DISABLE",           "OFFZE_STRICT_PROFILE",
        "OFFZE_STRICT_SEED", "OFFZE_STRICT_CARDS",      "OFFZE_STRICT_CLOCK"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_failure(WORDS("OFFZE_DEVICE=cpu", "OFFZE_STRICT=1", text_of("%s=perhaps", names[i]),
                             TOOL, "info"),
                       WORDS(names[i], "perhaps"));
    expect_success(WORDS("OFFZE_CHECK=Off", "OFFZE_LARGE_ALLOCATIONS=yes", TOOL, "info"));
}

static void a_disabled_path_takes_those_that_need_it_along(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"",
         "in_order_lists, list_append, counter_events, mutable_lists, copy_offload, host_import"},
        {"copy_offload,mutable_lists", "in_order_lists, list_append, counter_events, host_import"},
        {"list_append, host_import", "in_order_lists, mutable_lists, copy_offload"},
        {"in_order_lists", "host_import"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_success(WORDS("OFFZE_DEVICE=cpu", "OFFZE_STRICT=1", "OFFZE_STRICT_PROFILE=latest",
                             text_of("OFFZE_DISABLE=%s", cases[i][0]), TOOL, "info"));
        assert_contains(printed, text_of("paths           %s\n", cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(shows_the_selected_device_and_every_driver),
        folder_test(prints_json),
        folder_test(still_prints_when_the_device_is_missing),
        folder_test(refuses_unknown_arguments),
        folder_test(lists_the_variables_with_their_values),
        folder_test(a_disabled_path_takes_those_that_need_it_along),
        folder_test(a_bad_value_names_its_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
