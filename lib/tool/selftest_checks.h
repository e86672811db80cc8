/* The checks of `offze selftest`. Each compares what the device made with what the host does. */
#ifndef OFZ_TOOL_SELFTEST_CHECKS_H
#define OFZ_TOOL_SELFTEST_CHECKS_H

#include <offze/offze.h>

typedef struct ofz_trial ofz_trial;

typedef struct ofz_check {
    const char *name;
    offze_status (*run)(ofz_trial *trial);
    const char *unit; /* of its figure, if it measures one */
} ofz_check;

enum { OFZ_CHECK_COUNT = 16 };
extern const ofz_check ofz_checks[OFZ_CHECK_COUNT];

/* The status of a check that needs more memory than the device has. */
#define OFZ_NO_ROOM OFFZE_ERROR_TOO_LARGE

/* Runs it on a queue and on data of its own. A wrong value fails with DRIVER. */
offze_status ofz_check_run(const ofz_check *check, offze_device *device, double *figure);

#endif
