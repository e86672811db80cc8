/* Allocation that stops the run rather than fail. */
#ifndef EXECUTE_STORAGE_H
#define EXECUTE_STORAGE_H

#include <obstack.h>

#include "base/vector.h"

/* Zeroed, and the caller's to free(). */
void *allocate(size_t size);
void *duplicate(const void *bytes, size_t size);

/* Gives an array of `items` that has room for `needed` of them. */
void *with_room(void *items, size_t *capacity, size_t needed, size_t item_size);

/* These work on an OFZ_VECTOR. */
#define RESERVE(vector, needed)                                                                    \
    ((vector)->items =                                                                             \
         with_room((vector)->items, &(vector)->capacity, needed, sizeof *(vector)->items))
#define PUSH(vector, ...)                                                                          \
    (RESERVE(vector, (vector)->count + 1), (vector)->items[(vector)->count++] = (__VA_ARGS__))

/* What is allocated in an arena starts zeroed or as a copy, and lasts until the arena is closed. */
typedef struct obstack arena;

void arena_open(arena *arena);
void arena_close(arena *arena);
void *arena_allocate(arena *arena, size_t size);
void *arena_copy(arena *arena, const void *bytes, size_t size);

#define NEW(arena, T, count) ((T *)arena_allocate(arena, sizeof(T) * (count)))

static inline size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & -power_of_two;
}

#endif
