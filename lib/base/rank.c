#include "base/rank.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/environment.h"

static bool read_rank(const char *text, int *rank)
{
    if (!text || !isdigit((unsigned char)*text))
        return false;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value > INT_MAX)
        return false;
    *rank = (int)value;
    return true;
}

/* Each launcher has two variables. */
static bool find_rank(ofz_variable_id of_first_launcher, int *rank)
{
    for (ofz_variable_id id = of_first_launcher; id < OFZ_ENV_COUNT; id += 2)
        if (read_rank(ofz_env_text(id), rank))
            return true;
    return false;
}

bool ofz_local_rank(int *rank)
{
    return find_rank(OFZ_ENV_FIRST_RANK, rank);
}

bool ofz_world_rank(int *rank)
{
    return find_rank(OFZ_ENV_FIRST_RANK + 1, rank);
}

bool ofz_local_rank_count(int *count)
{
    for (ofz_variable_id id = OFZ_ENV_FIRST_RANK_COUNT; id < OFZ_ENV_FIRST_RANK; id++) {
        const char *text = ofz_env_text(id);
        const long value = text ? strtol(text, NULL, 10) : 0;
        if (value > 0 && value <= INT_MAX) {
            *count = (int)value;
            return true;
        }
    }
    return false;
}
