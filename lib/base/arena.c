#include "base/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = 8 };

struct ofz_arena {
    OFZ_VECTOR(void *) owned;
    char *free_space;
    size_t free_bytes;
    offze_status status;
    jmp_buf on_failure;
};

static void run(ofz_arena *arena, void job(ofz_arena *, void *), void *context)
{
    if (!setjmp(arena->on_failure))
        job(arena, context);
}

offze_status ofz_arena_run(void job(ofz_arena *arena, void *context), void *context)
{
    ofz_arena arena = {0};
    run(&arena, job, context);
    OFZ_EACH (memory, &arena.owned)
        free(*memory);
    ofz_vector_free(&arena.owned);
    return arena.status;
}

void ofz_arena_fail(ofz_arena *arena, offze_status status)
{
    arena->status = status;
    longjmp(arena->on_failure, 1);
}

void *ofz_arena_adopt(ofz_arena *arena, void *memory)
{
    if (ofz_vector_push(&arena->owned, memory) == OFFZE_OK)
        return memory;
    free(memory);
    ofz_arena_fail(arena, OFFZE_ERROR_OUT_OF_MEMORY);
}

static void *take_zeros(ofz_arena *arena, size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        ofz_arena_fail(arena, ofz_out_of_memory());
    return ofz_arena_adopt(arena, memory);
}

void *ofz_arena_allocate(ofz_arena *arena, size_t count, size_t size)
{
    if (count > CHUNK_BYTES / 4 / size)
        return take_zeros(arena, count, size);
    const size_t bytes = (OFZ_MAX(count * size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->free_bytes < bytes) {
        arena->free_space = take_zeros(arena, CHUNK_BYTES, 1);
        arena->free_bytes = CHUNK_BYTES;
    }
    arena->free_bytes -= bytes;
    arena->free_space += bytes;
    return arena->free_space - bytes;
}

char *ofz_arena_format(ofz_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ofz_arena_allocate(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void ofz_arena_make_room(ofz_arena *arena, void *items_address, size_t count, size_t *capacity,
                         size_t item_size)
{
    if (count < *capacity)
        return;
    void *old, *items = ofz_arena_allocate(arena, *capacity = 2 * count + 2, item_size);
    memcpy(&old, items_address, sizeof old);
    if (count > 0)
        memcpy(items, old, count * item_size);
    memcpy(items_address, &items, sizeof items);
}
