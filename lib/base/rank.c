#include "base/rank.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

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

/* Slurm comes last in both: under another launcher, its variables describe the batch script or the
 * launcher's daemon, and are the same for all the ranks of a node. */

bool ofz_local_rank(int *rank)
{
    return read_rank("OMPI_COMM_WORLD_LOCAL_RANK", rank) || read_rank("MPI_LOCALRANKID", rank) ||
           read_rank("PALS_LOCAL_RANKID", rank) || read_rank("SLURM_LOCALID", rank);
}

bool ofz_world_rank(int *rank)
{
    return read_rank("OMPI_COMM_WORLD_RANK", rank) || read_rank("PMI_RANK", rank) ||
           read_rank("PALS_RANKID", rank) || read_rank("SLURM_PROCID", rank);
}
