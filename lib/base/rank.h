/* This process's MPI rank, from the variables that launchers set. Each function gives false, and
 * leaves `rank` alone, when no launcher started the process. */
#ifndef OFZ_BASE_RANK_H
#define OFZ_BASE_RANK_H

#include <stdbool.h>

/* Among the ranks on this node. */
bool ofz_local_rank(int *rank);

/* Among all the ranks of the job. */
bool ofz_world_rank(int *rank);

/* How many ranks share this node. Slurm lists the count of each node, and the first is taken. */
bool ofz_local_rank_count(int *count);

#endif
