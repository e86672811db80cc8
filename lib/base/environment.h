/* Every environment variable that offze reads. `offze info --variables` prints the table, and the
 * manual is checked against that. */
#ifndef OFZ_BASE_ENVIRONMENT_H
#define OFZ_BASE_ENVIRONMENT_H

#include "base/error.h"

typedef enum ofz_variable_id {
    OFZ_ENV_DEVICE,
    OFZ_ENV_CHECK,
    OFZ_ENV_PROFILE,
    OFZ_ENV_TRACE,
    OFZ_ENV_GRAPH,
    OFZ_ENV_DISABLE,
    OFZ_ENV_LARGE_ALLOCATIONS,
    OFZ_ENV_DRIVER_DIR,
    OFZ_ENV_CACHE_DIR,
    OFZ_ENV_CPU_THREADS,
    OFZ_ENV_CPU_MEMORY,
    OFZ_ENV_CC,
    OFZ_ENV_STRICT,
    OFZ_ENV_STRICT_PROFILE,
    OFZ_ENV_STRICT_SEED,
    OFZ_ENV_STRICT_CARDS,
    OFZ_ENV_STRICT_CLOCK,
    OFZ_ENV_LLVM,

    /* These belong to other software. */
    OFZ_ENV_ZE_AFFINITY_MASK,
    OFZ_ENV_ZE_FLAT_DEVICE_HIERARCHY,
    OFZ_ENV_ZE_ENABLE_ALT_DRIVERS,
    OFZ_ENV_ZE_ENABLE_VALIDATION_LAYER,
    OFZ_ENV_CUDA_HOME,
    OFZ_ENV_XDG_CACHE_HOME,
    OFZ_ENV_HOME,
    OFZ_ENV_PATH,
    OFZ_ENV_TMPDIR,
    OFZ_ENV_LD_PRELOAD,

    /* For each launcher that tells it, the number of ranks on the node. */
    OFZ_ENV_FIRST_RANK_COUNT,

    /* For each launcher, a process's rank on its node and then its rank in the job. */
    OFZ_ENV_FIRST_RANK = OFZ_ENV_FIRST_RANK_COUNT + 7,
    OFZ_ENV_COUNT = OFZ_ENV_FIRST_RANK + 2 * 8
} ofz_variable_id;

typedef struct ofz_variable {
    const char *name;
    const char *fallback; /* for people: what holds when it is unset or empty */
    const char *help;
    bool is_switch;
} ofz_variable;

extern const ofz_variable ofz_variables[OFZ_ENV_COUNT];

/* NULL if the variable is unset or empty. */
const char *ofz_env_text(ofz_variable_id id);

/* A switch with a bad value is neither on nor off, and ofz_env_check_switches() reports it. */
bool ofz_env_is_on(ofz_variable_id id);
bool ofz_env_is_off(ofz_variable_id id);
offze_status ofz_env_check_switches(void);

#endif
