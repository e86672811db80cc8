/* Tests on Intel's driver in capture mode. No kernel or copy runs there, so they assert statuses
 * and properties, never results. */
#ifndef OFZ_TEST_INTEL_INTEL_H
#define OFZ_TEST_INTEL_INTEL_H

#include "support/fixture.h"
#include "support/host.h"

/* What Intel publishes about a GPU. */
typedef struct intel_gpu {
    const char *name;
    bool has_fp64;
    size_t tiles;
} intel_gpu;

/* The GPU that the driver stands in for. */
extern const intel_gpu *captured_gpu;

/* Fails the test for an unknown name. */
const intel_gpu *find_gpu(const char *name);

/* The folders that compile.sh filled: with every kernel, and with this driver's images. */
extern const char *bundle_folder, *image_folder;

/* The system's driver is a current one too, on a new enough system. */
static inline bool is_current_driver(void)
{
    return selected_info()->api_minor >= 15;
}

/* Beside another driver the library asks for no build logs, since the loader would lose them. */
static inline bool is_beside_another(void)
{
    return getenv("ZE_ENABLE_ALT_DRIVERS");
}

int run_call_tests(void);
int run_image_tests(void);
int run_library_tests(void);
int run_repository_tests(void);
int run_path_tests(void);
int run_rank_tests(void);
int run_wait_tests(void);
int run_coverage_tests(void);

/* Watches, through the loader's tracing layer, each entry point that lib/runtime names. */
void start_spying(void);

/* How many calls of an entry point the driver has accepted. */
unsigned count_accepted(const char *name);

/* How often the driver has accepted and refused a module of each ze_module_format_t. */
typedef struct module_counts {
    unsigned accepted[2], refused[2];
} module_counts;

/* The counts since the last call. */
module_counts take_module_counts(void);

#endif
