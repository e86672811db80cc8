#include "cuda/records.h"

#include <search.h>
#include <stdlib.h>

typedef struct node {
    ofz_cuda_record record;
    struct node *previous, *next; /* of its device */
} node;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the tree and the lists */
static void *tree;
static node *newest[OFZ_CUDA_MAX_DEVICES];

/* Those that overlap are equal. */
static int compare(const void *a, const void *b)
{
    const ofz_cuda_record *first = a, *second = b;
    const uintptr_t x = (uintptr_t)first->start, y = (uintptr_t)second->start;
    return x < y ? -(y - x >= first->bytes) : x - y >= second->bytes;
}

static node *find(const void *start, size_t bytes)
{
    node **found = tfind(&(ofz_cuda_record){(char *)start, .bytes = bytes}, &tree, compare);
    return found ? *found : NULL;
}

static node **list_of(const ofz_cuda_device *device)
{
    return &newest[device - ofz_cuda_devices];
}

static void drop(node *gone)
{
    tdelete(gone, &tree, compare);
    *(gone->previous ? &gone->previous->next : list_of(gone->record.device)) = gone->next;
    if (gone->next)
        gone->next->previous = gone->previous;
    free(gone);
}

bool ofz_cuda_add_record(const ofz_cuda_record *record)
{
    node *added = malloc(sizeof *added), **list = list_of(record->device);
    if (!added)
        return false;
    pthread_mutex_lock(&lock);
    /* A record in the way is of memory that the program has freed by other means. */
    for (node *stale; (stale = find(record->start, record->bytes));)
        drop(stale);
    *added = (node){*record, .next = *list};
    const bool is_added = tsearch(added, &tree, compare) != NULL;
    if (is_added && *list)
        (*list)->previous = added;
    if (is_added)
        *list = added;
    else
        free(added);
    pthread_mutex_unlock(&lock);
    return is_added;
}

bool ofz_cuda_find_record(const void *start, size_t bytes, ofz_cuda_record *record)
{
    pthread_mutex_lock(&lock);
    const node *found = find(start, bytes);
    if (found)
        *record = found->record;
    pthread_mutex_unlock(&lock);
    return found != NULL;
}

bool ofz_cuda_remove_record(const void *start)
{
    pthread_mutex_lock(&lock);
    node *found = find(start, 1);
    const bool is_found = found != NULL;
    if (is_found)
        drop(found);
    pthread_mutex_unlock(&lock);
    return is_found;
}

bool ofz_cuda_take_record(const ofz_cuda_device *device, ofz_cuda_record *record)
{
    pthread_mutex_lock(&lock);
    node *found = *list_of(device);
    const bool is_found = found != NULL;
    if (is_found) {
        *record = found->record;
        drop(found);
    }
    pthread_mutex_unlock(&lock);
    return is_found;
}

offze_status ofz_cuda_locate(const ofz_cuda_device *device, const void *memory,
                             ofz_cuda_place *place)
{
    static const enum cudaMemoryType types[] = {[OFFZE_MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                                [OFFZE_MEMORY_PINNED] = cudaMemoryTypeHost,
                                                [OFFZE_MEMORY_SHARED] = cudaMemoryTypeManaged};
    ofz_cuda_record record;
    if (ofz_cuda_find_record(memory, 1, &record)) {
        *place = (ofz_cuda_place){record.type, record.device->handle, record.is_registered};
        return OFFZE_OK;
    }
    offze_allocation found = {.struct_size = sizeof found};
    const offze_status status = offze_memory_find(device->handle, memory, &found);
    *place = (ofz_cuda_place){found.start ? types[found.kind] : cudaMemoryTypeUnregistered,
                              .device = found.device};
    return status;
}
