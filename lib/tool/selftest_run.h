/* Running the checks of `offze selftest` in a child process, which a faulty driver may hang or
 * crash. The caller must not have loaded a driver. */
#ifndef OFZ_TOOL_SELFTEST_RUN_H
#define OFZ_TOOL_SELFTEST_RUN_H

#include "base/error.h"
#include "tool/selftest_checks.h"

typedef enum ofz_verdict {
    OFZ_NOT_RUN,
    OFZ_PASSED,
    OFZ_SKIPPED,
    OFZ_FAILED,
    OFZ_HUNG,
    OFZ_CRASHED
} ofz_verdict;

typedef struct ofz_finding {
    ofz_verdict verdict;
    double figure;
    char message[OFZ_MESSAGE_CAPACITY];
} ofz_finding;

typedef struct ofz_findings {
    ofz_finding selection, checks[OFZ_CHECK_COUNT];
    offze_device_info device; /* its pointers are the child's, so the next two stand for them */
    char name[256], selector[32];
} ofz_findings;

/* Runs each check whose bit is in `wanted`, with the paths in `disabled` off as well as those in
 * OFFZE_DISABLE. Nothing more is run after a hang. */
void ofz_selftest_run(uint32_t wanted, const char *disabled, ofz_findings *findings);

#endif
