/* Strict mode is configured once in a process, and ends it with a failure after a violation. So
 * each case runs in a child of a process that has never touched a driver. */
#ifndef OFZ_TEST_STRICT_CHILD_H
#define OFZ_TEST_STRICT_CHILD_H

#include <signal.h>
#include <stdbool.h>

#include "support/host.h"

/* cmocka's assertions would carry on with the parent's tests in the child. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            _exit(EXIT_FAILURE);                                                                   \
        }                                                                                          \
    } while (0)

enum { CHILD_SKIPPED = 77 };

typedef struct child_outcome {
    int status; /* as wait_for_child gives it */
    char output[8192];
} child_outcome;

static inline void set_up_child(const char *settings)
{
    static const char *const cleared[] = {"OFFZE_STRICT_PROFILE", "OFFZE_STRICT_CARDS",
                                          "OFFZE_STRICT_CLOCK", "ZE_FLAT_DEVICE_HIERARCHY",
                                          "ZE_AFFINITY_MASK"};
    static char words[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(cleared); i++)
        unsetenv(cleared[i]);
    format_into(words, "OFFZE_STRICT=1 OFFZE_DEVICE=cpu %s", settings ? settings : "");
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        putenv(word);
    signal(SIGSEGV, SIG_DFL);
    alarm(120);
}

/* Runs `function` in strict mode, with `settings` such as "A=1 B=2" in its environment. */
static inline child_outcome run_in_child(const char *settings, void (*function)(const void *),
                                         const void *argument)
{
    child_outcome outcome = {0};
    FILE *output = tmpfile();
    assert_non_null(output);
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(fileno(output), STDERR_FILENO);
        set_up_child(settings);
        function(argument);
        exit(EXIT_SUCCESS);
    }
    outcome.status = wait_for_child(child);
    rewind(output);
    outcome.output[fread(outcome.output, 1, sizeof outcome.output - 1, output)] = 0;
    fclose(output);
    if (outcome.status == CHILD_SKIPPED)
        skip_because(outcome.output);
    return outcome;
}

static inline void assert_child_ended(const child_outcome *outcome, int status)
{
    if (outcome->status != status)
        fail_now("the child ended with %d, not %d:\n%s", outcome->status, status, outcome->output);
}

#endif
