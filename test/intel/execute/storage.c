#include "storage.h"

#include <string.h>

#include "stop.h"

static void *checked(void *memory)
{
    if (!memory)
        stop("the host is out of memory");
    return memory;
}

void *allocate(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *with_room(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return items;
    *capacity = OFZ_MAX(needed, 2 * *capacity);
    return checked(realloc(items, *capacity * item_size));
}

void arena_open(arena *arena)
{
    obstack_specify_allocation(arena, 0, 0, allocate, free);
}

void arena_close(arena *arena)
{
    obstack_free(arena, NULL);
}

void *arena_allocate(arena *arena, size_t size)
{
    return memset(obstack_alloc(arena, size), 0, size);
}

void *arena_copy(arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}
