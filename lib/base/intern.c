#include "base/intern.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/lock.h"

static ofz_lock lock = OFZ_LOCK(NAMES);
static void *names;

static int compare(const void *left, const void *right)
{
    return strcmp(left, right);
}

static const char *find_or_add(const char *name)
{
    const char *const *known = tfind(name, &names, compare);
    if (known)
        return *known;
    char *copy = strdup(name);
    if (copy && tsearch(copy, &names, compare))
        return copy;
    free(copy);
    return NULL;
}

const char *ofz_intern(const char *name)
{
    if (!name)
        return NULL;
    ofz_lock_take(&lock);
    const char *kept = find_or_add(name);
    ofz_lock_release(&lock);
    return kept;
}
