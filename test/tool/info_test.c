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

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(shows_the_selected_device_and_every_driver),
        folder_test(prints_json),
        folder_test(still_prints_when_the_device_is_missing),
        folder_test(refuses_unknown_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
