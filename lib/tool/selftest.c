#include "tool/selftest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path_names.h"
#include "tool/info_report.h"
#include "tool/selftest_run.h"

static const char usage[] = "usage: offze selftest [--json]\n"
                            "Checks and measures the device that OFFZE_DEVICE selects. It exits "
                            "with 1 if anything fails,\nand then says which path to turn off, if "
                            "that helps.\n";

static const char *const verdicts[] = {
    [OFZ_NOT_RUN] = "not run", [OFZ_PASSED] = "passed", [OFZ_SKIPPED] = "skipped",
    [OFZ_FAILED] = "failed",   [OFZ_HUNG] = "hung",     [OFZ_CRASHED] = "crashed"};

typedef struct report {
    ofz_findings found;
    bool passed;
    char remedy[256]; /* paths for OFFZE_DISABLE, or "" */
} report;

static void print_text(const report *result)
{
    const ofz_findings *found = &result->found;
    printf("offze %s on ", offze_version());
    ofz_report_text(found->name);
    printf(" (%s)\n  driver            version 0x%08x, Level Zero %u.%u\n  paths             ",
           found->selector, found->device.driver_version, found->device.api_major,
           found->device.api_minor);
    ofz_report_paths(&found->device);
    puts("\n");
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++) {
        const ofz_finding *finding = &found->checks[i];
        printf("  %-18s%s", ofz_checks[i].name, verdicts[finding->verdict]);
        if (finding->verdict == OFZ_PASSED && ofz_checks[i].unit)
            printf(": %.4g %s", finding->figure, ofz_checks[i].unit);
        fputs(*finding->message ? ": " : "", stdout);
        ofz_report_text(finding->message);
        putchar('\n');
    }
    if (*result->remedy)
        printf("\nThe checks that failed succeed with OFFZE_DISABLE=%s\n", result->remedy);
    else if (!result->passed && found->selection.verdict == OFZ_PASSED)
        puts("\nTurning paths off does not help.");
    puts(result->passed ? "\nPASSED" : "\nFAILED");
}

static void print_json(const report *result)
{
    const ofz_findings *found = &result->found;
    ofz_json json = {0};
    ofz_json_open(&json, NULL, '{');
    ofz_json_string(&json, "version", offze_version());
    ofz_json_string(&json, "device", found->name);
    ofz_json_string(&json, "selector", found->selector);
    ofz_json_size(&json, "driver_version", found->device.driver_version);
    ofz_json_literal(&json, "api_version", "\"%u.%u\"", found->device.api_major,
                     found->device.api_minor);
    ofz_json_paths(&json, &found->device);
    ofz_json_open(&json, "checks", '[');
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++) {
        const ofz_finding *finding = &found->checks[i];
        ofz_json_open(&json, NULL, '{');
        ofz_json_string(&json, "name", ofz_checks[i].name);
        ofz_json_string(&json, "result", verdicts[finding->verdict]);
        ofz_json_string(&json, "problem", *finding->message ? finding->message : NULL);
        if (finding->verdict == OFZ_PASSED && ofz_checks[i].unit) {
            ofz_json_literal(&json, "figure", "%.4g", finding->figure);
            ofz_json_string(&json, "unit", ofz_checks[i].unit);
        }
        ofz_json_close(&json, '}');
    }
    ofz_json_close(&json, ']');
    ofz_json_string(&json, "disable", *result->remedy ? result->remedy : NULL);
    ofz_json_bool(&json, "passed", result->passed);
    ofz_json_close(&json, '}');
}

/* A bit for each check that went wrong. */
static uint32_t failures_of(const ofz_findings *found)
{
    uint32_t failures = 0;
    for (size_t i = 0; i < OFZ_CHECK_COUNT; i++)
        failures |= (uint32_t)(found->checks[i].verdict >= OFZ_FAILED) << i;
    return failures;
}

static bool cures(const char *disabled, uint32_t failures)
{
    static ofz_findings again;
    ofz_selftest_run(failures, disabled, &again);
    return again.selection.verdict == OFZ_PASSED && failures_of(&again) == 0;
}

/* Turning all paths off first saves the other tries where no path is at fault. */
static void find_remedy(report *result)
{
    const offze_device_info *device = &result->found.device;
    const uint32_t failures = failures_of(&result->found);
    char all[sizeof result->remedy] = "";
    for (size_t path = 0; path < OFZ_PATH_COUNT; path++)
        if (ofz_path_is_taken(device, path))
            snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", *all ? "," : "",
                     ofz_path_name(path));
    if (!*all || !cures(all, failures))
        return;
    const char *remedy = all;
    for (size_t path = 0; path < OFZ_PATH_COUNT && remedy == all; path++)
        if (ofz_path_is_taken(device, path) && cures(ofz_path_name(path), failures))
            remedy = ofz_path_name(path);
    snprintf(result->remedy, sizeof result->remedy, "%s", remedy);
}

static int run(void print(const report *))
{
    static report result;
    ofz_findings *found = &result.found;
    ofz_selftest_run(UINT32_MAX, "", found);
    bool has_device = found->selection.verdict == OFZ_PASSED;
    result.passed = has_device && failures_of(found) == 0;
    if (has_device && !result.passed)
        find_remedy(&result);
    if (!has_device) {
        strcpy(found->name, "no device");
        strcpy(found->selector, "none");
    }
    print(&result);
    int status = ofz_report_end(has_device ? NULL : found->selection.message);
    return result.passed ? status : EXIT_FAILURE;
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
