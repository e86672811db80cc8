#include "base/environment.h"

#include <stdlib.h>
#include <strings.h>

#include "base/vector.h"

#define RANK_COUNT(launcher, variable)                                                             \
    {                                                                                              \
        .name = (variable), "none", "the number of ranks on the node, from " launcher              \
    }
#define RANKS(launcher, local, world)                                                              \
    {.name = (local), "none", "the rank on the node, from " launcher},                             \
    {                                                                                              \
        .name = (world), "none", "the rank in the job, from " launcher                             \
    }

const ofz_variable ofz_variables[] = {
    [OFZ_ENV_DEVICE] =
        {.name = "OFFZE_DEVICE",
         "an Intel GPU, else an NVIDIA GPU, else the CPU",
         "the device: gpu, cpu, intel or cuda, with an optional :index or :index.sub_device"},
    [OFZ_ENV_CHECK] = {.name = "OFFZE_CHECK",
                       "0",
                       "1 checks for stray writes, dead handles and leaks",
                       .is_switch = true},
    [OFZ_ENV_PROFILE] = {.name = "OFFZE_PROFILE",
                         "none",
                         "1 prints a profile at exit, and any other value names its file"},
    [OFZ_ENV_TRACE] = {.name = "OFFZE_TRACE", "none", "the file for the timeline"},
    [OFZ_ENV_GRAPH] = {.name = "OFFZE_GRAPH", "none", "the file for the graph of commands"},
    [OFZ_ENV_DISABLE] = {.name = "OFFZE_DISABLE",
                         "none",
                         "the optional paths of a driver to turn off, with commas between them"},
    [OFZ_ENV_LARGE_ALLOCATIONS] = {.name = "OFFZE_LARGE_ALLOCATIONS",
                                   "0",
                                   "1 lets one allocation be as large as an Intel GPU's memory",
                                   .is_switch = true},
    [OFZ_ENV_DRIVER_DIR] = {.name = "OFFZE_DRIVER_DIR",
                            "the folder offze beside the library",
                            "the only folder in which to look for the bundled drivers"},
    [OFZ_ENV_CACHE_DIR] = {.name = "OFFZE_CACHE_DIR",
                           "the folder offze in the user's cache",
                           "where the bundled drivers and offze compile --cache keep native code"},
    [OFZ_ENV_CPU_THREADS] = {.name = "OFFZE_CPU_THREADS",
                             "the process's share of the cores",
                             "the number of threads that run kernels on the CPU"},
    [OFZ_ENV_CPU_MEMORY] = {.name = "OFFZE_CPU_MEMORY",
                            "all that the process may use",
                            "the memory of the CPU as a device, such as 512M or 4G"},
    [OFZ_ENV_CC] = {.name = "OFFZE_CC",
                    "cc, gcc or clang",
                    "the C compiler that makes kernels for the CPU"},
    [OFZ_ENV_STRICT] = {.name = "OFFZE_STRICT",
                        "0",
                        "1 turns on the CPU driver's strict mode",
                        .is_switch = true},
    [OFZ_ENV_STRICT_PROFILE] =
        {.name = "OFFZE_STRICT_PROFILE",
         "mixed",
         "the driver that strict mode imitates: mixed, old, long_term, current or latest"},
    [OFZ_ENV_STRICT_SEED] = {.name = "OFFZE_STRICT_SEED",
                             "0",
                             "the seed for strict mode's order of unordered commands"},
    [OFZ_ENV_STRICT_CARDS] = {.name = "OFFZE_STRICT_CARDS",
                              "the profile's",
                              "the number of cards in strict mode, from 1 to 16"},
    [OFZ_ENV_STRICT_CLOCK] = {.name = "OFFZE_STRICT_CLOCK",
                              "real time",
                              "START,STEP in ticks, for a kernel clock that only launches advance"},
    [OFZ_ENV_LLVM] = {.name = "OFFZE_LLVM",
                      "the tools in PATH",
                      "the version or the folder of the LLVM that compiles kernels"},

    [OFZ_ENV_ZE_AFFINITY_MASK] = {.name = "ZE_AFFINITY_MASK",
                                  "all",
                                  "the cards and tiles that Intel's driver and strict mode show"},
    [OFZ_ENV_ZE_FLAT_DEVICE_HIERARCHY] =
        {.name = "ZE_FLAT_DEVICE_HIERARCHY",
         "the driver's choice",
         "COMPOSITE, FLAT or COMBINED: whether tiles are sub-devices or devices"},
    [OFZ_ENV_ZE_ENABLE_ALT_DRIVERS] =
        {.name = "ZE_ENABLE_ALT_DRIVERS",
         "none",
         "drivers for the loader; a bundled one among them is used through the loader"},
    [OFZ_ENV_ZE_ENABLE_VALIDATION_LAYER] =
        {.name = "ZE_ENABLE_VALIDATION_LAYER",
         "0",
         "1 turns on the loader's checks; offze then takes only the paths that they know"},
    [OFZ_ENV_CUDA_HOME] = {.name = "CUDA_HOME", "the folder of nvcc", "the CUDA toolkit"},
    [OFZ_ENV_XDG_CACHE_HOME] = {.name = "XDG_CACHE_HOME",
                                ".cache in the home folder",
                                "the user's cache"},
    [OFZ_ENV_HOME] = {.name = "HOME", "none", "the home folder"},
    [OFZ_ENV_PATH] = {.name = "PATH",
                      "/usr/bin:/bin",
                      "where to look for the tools that compile kernels"},
    [OFZ_ENV_TMPDIR] = {.name = "TMPDIR", "/tmp", "the folder for temporary files"},
    [OFZ_ENV_LD_PRELOAD] =
        {.name = "LD_PRELOAD",
         "none",
         "where it shows valgrind, the CPU driver keeps its kernels' files until exit"},

    /* The first that is set counts. The schedulers come last, and Slurm after Flux, which may run
     * inside it. Under another launcher their variables describe the batch script or a daemon, and
     * are the same for all of a node. */
    [OFZ_ENV_FIRST_RANK_COUNT] = RANK_COUNT("Open MPI", "OMPI_COMM_WORLD_LOCAL_SIZE"),
    RANK_COUNT("MPICH and Intel MPI", "MPI_LOCALNRANKS"),
    RANK_COUNT("MVAPICH2", "MV2_COMM_WORLD_LOCAL_SIZE"),
    RANK_COUNT("MVAPICH", "MVP_COMM_WORLD_LOCAL_SIZE"),
    RANK_COUNT("PALS", "PALS_LOCAL_SIZE"),
    RANK_COUNT("other launchers", "PMI_LOCAL_SIZE"),
    RANK_COUNT("Slurm", "SLURM_STEP_TASKS_PER_NODE"),

    [OFZ_ENV_FIRST_RANK] = RANKS("Open MPI", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK"),
    RANKS("MPICH and Intel MPI", "MPI_LOCALRANKID", "PMI_RANK"),
    RANKS("MVAPICH2", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK"),
    RANKS("MVAPICH", "MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_RANK"),
    RANKS("PALS", "PALS_LOCAL_RANKID", "PALS_RANKID"),
    RANKS("other launchers", "PMI_LOCAL_RANK", "PMIX_RANK"),
    RANKS("Flux", "FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK"),
    RANKS("Slurm", "SLURM_LOCALID", "SLURM_PROCID"),
};

const char *ofz_env_text(ofz_variable_id id)
{
    const char *text = secure_getenv(ofz_variables[id].name);
    return text && *text ? text : NULL;
}

static bool switch_is(ofz_variable_id id, bool position)
{
    static const char *const words[][2] = {
        {"0", "1"}, {"off", "on"}, {"no", "yes"}, {"false", "true"}};
    const char *text = ofz_env_text(id);
    if (!text)
        return !position;
    for (size_t i = 0; i < OFZ_COUNT(words); i++)
        if (strcasecmp(text, words[i][position]) == 0)
            return true;
    return false;
}

bool ofz_env_is_on(ofz_variable_id id)
{
    return switch_is(id, true);
}

bool ofz_env_is_off(ofz_variable_id id)
{
    return switch_is(id, false);
}

offze_status ofz_env_check_switches(void)
{
    for (ofz_variable_id id = 0; id < OFZ_ENV_COUNT; id++)
        if (ofz_variables[id].is_switch && !switch_is(id, true) && !switch_is(id, false))
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%s is \"%.100s\", but must be 0 or 1",
                            ofz_variables[id].name, ofz_env_text(id));
    return OFFZE_OK;
}
