/* Memory for a job that makes many small objects, all of which end with it.
 *
 * A failure, such as a lack of memory, jumps straight back to ofz_arena_run, so the job's steps
 * check no results. They must hold no lock, and nothing that the arena does not own. */
#ifndef OFZ_BASE_ARENA_H
#define OFZ_BASE_ARENA_H

#include "base/vector.h"

typedef struct ofz_arena ofz_arena;

offze_status ofz_arena_run(void job(ofz_arena *arena, void *context), void *context);

/* Ends the job, once the error has been recorded. */
_Noreturn void ofz_arena_fail(ofz_arena *arena, offze_status status);

static inline void ofz_arena_check(ofz_arena *arena, offze_status status)
{
    if (status != OFFZE_OK)
        ofz_arena_fail(arena, status);
}

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *ofz_arena_allocate(ofz_arena *arena, size_t count, size_t size);
OFZ_PRINTF(2) char *ofz_arena_format(ofz_arena *arena, const char *format, ...);

/* Takes over memory from malloc(), and gives it back. It may be NULL. */
void *ofz_arena_adopt(ofz_arena *arena, void *memory);

/* Adds to an OFZ_VECTOR whose memory is the arena's. */
#define OFZ_PUSH(arena, vector, ...)                                                               \
    (ofz_arena_make_room(arena, &(vector)->items, (vector)->count, &(vector)->capacity,            \
                         sizeof *(vector)->items),                                                 \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)
void ofz_arena_make_room(ofz_arena *arena, void *items_address, size_t count, size_t *capacity,
                         size_t item_size);

#endif
