#include "base/intern.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/lock.h"

static ofz_lock lock = OFZ_LOCK(NAMES);
static void *names;

/* The latest answers, by the address of the question. A loop asks about the same few call sites,
 * and finds them here without the lock. */
enum { RECENT_BITS = 8 };
static _Atomic(const char *) recent[1 << RECENT_BITS];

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

__attribute__((noinline)) static const char *look_up(const char *name)
{
    ofz_lock_take(&lock);
    const char *kept = find_or_add(name);
    ofz_lock_release(&lock);
    return kept;
}

const char *ofz_intern(const char *name)
{
    if (!name)
        return NULL;
    _Atomic(const char *) *hint = &recent[ofz_hash_address(name, RECENT_BITS)];
    const char *kept = *hint;
    if (!kept || strcmp(kept, name) != 0)
        *hint = kept = look_up(name);
    return kept;
}
