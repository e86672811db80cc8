/* cmocka, and the assertions on statuses that every test shares. */
#ifndef OFZ_TEST_SUPPORT_TEST_H
#define OFZ_TEST_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <offze/error.h>

/* cmocka leaves a failed test by longjmp; the abort tells analysers that control ends here. */
#define fail_now(...)                                                                              \
    do {                                                                                           \
        print_error(__VA_ARGS__);                                                                  \
        print_error("\n");                                                                         \
        fail();                                                                                    \
        abort();                                                                                   \
    } while (0)

/* Weak, so that all the files of a test share it. */
__attribute__((weak)) size_t skipped_cases;

/* list_skips.sh finds the reason in ctest's log by its first word. */
#define skip_because(reason)                                                                       \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skipped_cases++;                                                                           \
        skip();                                                                                    \
        abort();                                                                                   \
    } while (0)

/* A program whose every case was skipped has checked nothing, so ctest must not count a pass. */
static inline int exit_status_of(int failures, size_t cases)
{
    return failures ? EXIT_FAILURE : skipped_cases == cases ? 77 : EXIT_SUCCESS;
}

/* This gives main's result. A program with several groups names them, and adds their failures. */
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    exit_status_of(cmocka_run_group_tests_name(#tests, tests, setup, teardown),                    \
                   sizeof(tests) / sizeof *(tests))

/* Each macro quotes its own argument, because passing it on would expand the stubs in it. */
#define assert_status(call, expected) assert_status_of(#call, call, expected)
#define assert_status_of(text, call, expected)                                                     \
    do {                                                                                           \
        offze_status actual_status = (call);                                                       \
        if (actual_status != (expected))                                                           \
            fail_now("%s gave %s, not %s: %s", text, offze_status_name(actual_status),             \
                     offze_status_name(expected), offze_last_error()->message);                    \
    } while (0)

#define assert_ok(call) assert_status_of(#call, call, OFFZE_OK)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_now("\"%s\" is not in \"%s\"", part, text);                                       \
    } while (0)

/* The call fails with `expected`, and its message holds each of the strings that follow. */
#define assert_fails(call, expected, ...)                                                          \
    do {                                                                                           \
        assert_status_of(#call, call, expected);                                                   \
        for (const char *const *part = (const char *const[]){__VA_ARGS__, NULL}; *part; part++)    \
            assert_contains(offze_last_error()->message, *part);                                   \
    } while (0)

#endif
