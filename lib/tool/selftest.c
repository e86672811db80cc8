#include "tool/selftest.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "tool/info_report.h"
#include "tool/selftest_checks.h"

static const char usage[] = "usage: offze selftest [--json]\n"
                            "Checks and measures the device that OFFZE_DEVICE selects. It exits "
                            "with 1 if anything fails.\n";

enum { SECONDS_FOR_A_CHECK = 20, SECONDS_FOR_ALL = 55 };

typedef enum verdict { NOT_RUN, PASSED, FAILED, HUNG } verdict;
static const char *const verdicts[] = {"not run", "passed", "failed", "hung"};

typedef struct outcome {
    verdict verdict;
    double figure;
    char message[OFZ_MESSAGE_CAPACITY];
} outcome;

/* A check that hangs keeps its thread, which may still write here. */
static struct {
    offze_device *device;
    const ofz_check *check; /* or NULL to select the device */
    outcome outcome;
} job;

static void *work(void *unused)
{
    offze_status status = job.check ? ofz_check_run(job.check, job.device, &job.outcome.figure)
                                    : offze_device_select(NULL, &job.device);
    job.outcome.verdict = status == OFFZE_OK ? PASSED : FAILED;
    snprintf(job.outcome.message, sizeof job.outcome.message, "%s",
             status == OFFZE_OK ? "" : offze_last_error()->message);
    return unused;
}

static void run_in_time(const ofz_check *check, time_t end_of_all, outcome *result)
{
    pthread_t thread;
    time_t start = time(NULL), end = start + SECONDS_FOR_A_CHECK;
    const struct timespec deadline = {.tv_sec = end < end_of_all ? end : end_of_all};
    job.check = check;
    *result = (outcome){FAILED, .message = "no thread could be started"};
    if (pthread_create(&thread, NULL, work, NULL) != 0)
        return;
    if (pthread_timedjoin_np(thread, NULL, &deadline) == 0) {
        *result = job.outcome;
        return;
    }
    result->verdict = HUNG;
    snprintf(result->message, sizeof result->message, "it did not end within %ld seconds",
             (long)(deadline.tv_sec - start));
}

static void print_text(const offze_device_info *device, const outcome *outcomes, bool passed)
{
    printf("offze %s on ", offze_version());
    ofz_report_text(device->name);
    printf(" (%s)\n  driver            version 0x%08x, Level Zero %u.%u\n  paths             ",
           device->selector, device->driver_version, device->api_major, device->api_minor);
    ofz_report_paths(device);
    puts("\n");
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++) {
        printf("  %-18s%s", ofz_checks[i].name, verdicts[outcomes[i].verdict]);
        if (outcomes[i].verdict == PASSED && ofz_checks[i].unit)
            printf(": %.4g %s", outcomes[i].figure, ofz_checks[i].unit);
        fputs(*outcomes[i].message ? ": " : "", stdout);
        ofz_report_text(outcomes[i].message);
        putchar('\n');
    }
    puts(passed ? "\nPASSED" : "\nFAILED");
}

static void print_json(const offze_device_info *device, const outcome *outcomes, bool passed)
{
    ofz_json json = {0};
    ofz_json_open(&json, NULL, '{');
    ofz_json_string(&json, "version", offze_version());
    ofz_json_string(&json, "device", device->name);
    ofz_json_string(&json, "selector", device->selector);
    ofz_json_size(&json, "driver_version", device->driver_version);
    ofz_json_literal(&json, "api_version", "\"%u.%u\"", device->api_major, device->api_minor);
    ofz_json_paths(&json, device);
    ofz_json_open(&json, "checks", '[');
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++) {
        ofz_json_open(&json, NULL, '{');
        ofz_json_string(&json, "name", ofz_checks[i].name);
        ofz_json_string(&json, "result", verdicts[outcomes[i].verdict]);
        ofz_json_string(&json, "problem", *outcomes[i].message ? outcomes[i].message : NULL);
        if (outcomes[i].verdict == PASSED && ofz_checks[i].unit) {
            ofz_json_literal(&json, "figure", "%.4g", outcomes[i].figure);
            ofz_json_string(&json, "unit", ofz_checks[i].unit);
        }
        ofz_json_close(&json, '}');
    }
    ofz_json_close(&json, ']');
    ofz_json_bool(&json, "passed", passed);
    ofz_json_close(&json, '}');
}

/* After a hang nothing more is run, and the program ends without waiting for the driver. */
static int run(void print(const offze_device_info *, const outcome *, bool))
{
    static outcome selection, outcomes[OFZ_CHECK_COUNT];
    const time_t end = time(NULL) + SECONDS_FOR_ALL;
    run_in_time(NULL, end, &selection);
    bool passed = selection.verdict == PASSED, hung = selection.verdict == HUNG;
    for (size_t i = 0; i < OFZ_CHECK_COUNT && selection.verdict == PASSED && !hung; i++) {
        run_in_time(&ofz_checks[i], end, &outcomes[i]);
        passed &= outcomes[i].verdict == PASSED;
        hung = outcomes[i].verdict == HUNG;
    }
    static const offze_device_info none = {.name = "no device", .selector = "none"};
    print(selection.verdict == PASSED ? offze_device_get_info(job.device) : &none, outcomes,
          passed);
    int status = ofz_report_end(*selection.message ? selection.message : NULL);
    if (hung)
        _exit(EXIT_FAILURE);
    return passed ? status : EXIT_FAILURE;
}

int ofz_tool_selftest(int argc, char **argv)
{
    bool wants_json = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return ofz_report_end(NULL);
        }
        if (strcmp(argv[i], "--json") != 0)
            return ofz_report_misuse(usage, "unknown argument %s", argv[i]);
        wants_json = true;
    }
    return run(wants_json ? print_json : print_text);
}
