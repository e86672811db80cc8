#include "machine/memory.h"

#include <pthread.h>
#include <search.h>

#include "stop.h"
#include "storage.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *regions;

/* Regions that overlap count as equal. */
static int compare(const void *left, const void *right)
{
    const region *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address < a->size ? 0 : -1;
    return a->address - b->address < b->size ? 0 : 1;
}

void add_region(region added)
{
    region *copy = duplicate(&added, sizeof added);
    pthread_mutex_lock(&lock);
    region **entry = tsearch(copy, &regions, compare);
    if (!entry)
        stop("the host is out of memory");
    if (*entry != copy) /* the driver, too, keeps the first of two imports that overlap */
        free(copy);
    pthread_mutex_unlock(&lock);
}

static region look_up(word address, bool removes)
{
    const region key = {address, 1, NULL};
    pthread_mutex_lock(&lock);
    region **entry = tfind(&key, &regions, compare), *found = entry ? *entry : NULL;
    const region result = found ? *found : (region){0};
    if (found && removes) {
        tdelete(&key, &regions, compare);
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return result;
}

region remove_region(word address)
{
    return look_up(address, true);
}

region find_region(word address)
{
    return look_up(address, false);
}
