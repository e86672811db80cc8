/* offze selftest, on a driver with a fault. Little memory spares it the largest checks. */
#include "tool/printed.h"

#define FAULTY(...)                                                                                \
    WORDS("OFFZE_DEVICE=cpu", "OFFZE_STRICT=0", "OFFZE_DISABLE=", "OFFZE_CPU_MEMORY=2G",           \
          ("OFFZE_DRIVER_DIR=" FAULTY_DIR), __VA_ARGS__)

static void names_the_path_that_gives_wrong_values(void **state)
{
    (void)state;
    expect_failure(
        FAULTY("FAULT=loss", TOOL, "selftest"),
        WORDS("graphs            failed: element", "OFFZE_DISABLE=mutable_lists\n", "FAILED"));
}

static void goes_on_after_a_crash_and_names_its_path(void **state)
{
    (void)state;
    assert_false(succeeds(FAULTY("FAULT=crash", TOOL, "selftest", "--json")));
    assert_json(".disable == \"mutable_lists\" and (.passed | not) and "
                "([.checks[] | select(.result | IN(\"passed\", \"skipped\") | not) | .name, "
                ".result] == [\"graphs\", \"crashed\"])");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(names_the_path_that_gives_wrong_values),
        folder_test(goes_on_after_a_crash_and_names_its_path),
    };
    return run_tool_tests(tests);
}
