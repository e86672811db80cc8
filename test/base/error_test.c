#include "base/error.h"
#include "support/test.h"

static void message_gains_context_and_site(void **state)
{
    (void)state;
    assert_status(ofz_fail(OFFZE_ERROR_OVERFLOW, "%d is too large", 7), OFFZE_ERROR_OVERFLOW);
    ofz_error_prefix("kernel %s", "f");
    ofz_error_set_site((offze_site){"a.c", 12});
    ofz_error_set_site((offze_site){"outer.c", 1});
    assert_string_equal(offze_last_error()->message, "a.c:12: kernel f: 7 is too large");
    assert_int_equal(offze_last_error()->site.line, 12);
}

static void long_message_is_cut_visibly(void **state)
{
    (void)state;
    ofz_error_set(OFFZE_ERROR_BUILD, 0, "%5000s", "log");
    assert_string_equal(offze_last_error()->message + OFZ_MESSAGE_CAPACITY - 4, "...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(message_gains_context_and_site),
        cmocka_unit_test(long_message_is_cut_visibly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
