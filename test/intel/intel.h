/* Tests on Intel's driver in capture mode. No kernel or copy runs there, so they assert statuses
 * and properties, never results. */
#ifndef OFZ_TEST_INTEL_INTEL_H
#define OFZ_TEST_INTEL_INTEL_H

#include "support/fixture.h"
#include "support/host.h"

/* The GPU that the driver stands in for, and the folder that compile.sh filled. */
extern const char *captured_gpu, *bundle_folder;

/* Beside another driver the library asks for no build logs, since the loader would lose them. */
static inline bool is_beside_another(void)
{
    return getenv("ZE_ENABLE_ALT_DRIVERS");
}

int run_call_tests(void);
int run_image_tests(void);
int run_coverage_tests(void);

/* Watches, through the loader's tracing layer, each entry point that lib/runtime names. */
int start_spying(void **state);

/* How often the driver has accepted and refused a module of each ze_module_format_t. */
typedef struct module_counts {
    unsigned accepted[2], refused[2];
} module_counts;

/* The counts since the last call. */
module_counts take_module_counts(void);

#endif
