#include "base/rank.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/vector.h"

static bool read_rank(const char *variable, int *rank)
{
    const char *text = getenv(variable);
    if (!text || !isdigit((unsigned char)*text))
        return false;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value > INT_MAX)
        return false;
    *rank = (int)value;
    return true;
}

/* The schedulers come last, and Slurm after Flux, which may run inside it. Under another launcher
 * their variables describe the batch script or a daemon, and are the same for all of a node. */
static const struct {
    const char *local, *world;
} launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK"},
    {"MPI_LOCALRANKID", "PMI_RANK"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK"},
    {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_RANK"},
    {"PALS_LOCAL_RANKID", "PALS_RANKID"},
    {"PMI_LOCAL_RANK", "PMIX_RANK"},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK"},
    {"SLURM_LOCALID", "SLURM_PROCID"},
};

bool ofz_local_rank(int *rank)
{
    for (size_t i = 0; i < OFZ_COUNT(launchers); i++)
        if (read_rank(launchers[i].local, rank))
            return true;
    return false;
}

bool ofz_world_rank(int *rank)
{
    for (size_t i = 0; i < OFZ_COUNT(launchers); i++)
        if (read_rank(launchers[i].world, rank))
            return true;
    return false;
}
