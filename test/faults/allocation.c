/* The allocation functions as the library sees them. */
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "faults/fault.h"

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(malloc);
WRAPPED(calloc);
WRAPPED(realloc);
WRAPPED(aligned_alloc);
WRAPPED(asprintf);
WRAPPED(free);
WRAPPED(pthread_create);
char *__real_strdup(const char *text);
char *__wrap_strdup(const char *text);

/* A list rather than a count, because the library also frees what libc allocated for it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t live[1 << 14];
static long live_count;

static void *remember(void *memory)
{
    pthread_mutex_lock(&lock);
    if (live_count == sizeof live / sizeof *live)
        abort();
    if (memory)
        live[live_count++] = (uintptr_t)memory;
    pthread_mutex_unlock(&lock);
    return memory;
}

static void forget(uintptr_t memory)
{
    pthread_mutex_lock(&lock);
    for (long i = live_count; memory && i-- > 0;)
        if (live[i] == memory) {
            live[i] = live[--live_count];
            break;
        }
    pthread_mutex_unlock(&lock);
}

long live_allocations(void)
{
    pthread_mutex_lock(&lock);
    long count = live_count;
    pthread_mutex_unlock(&lock);
    return count;
}

static bool refuses(const char *function)
{
    if (!fault_strikes(ALLOCATION, function))
        return false;
    errno = ENOMEM;
    return true;
}

void *__wrap_malloc(size_t size)
{
    return refuses("malloc") ? NULL : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuses("calloc") ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size)
{
    if (refuses("realloc"))
        return NULL;
    forget((uintptr_t)memory);
    return remember(__real_realloc(memory, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return refuses("aligned_alloc") ? NULL : remember(__real_aligned_alloc(alignment, size));
}

char *__wrap_strdup(const char *text)
{
    return refuses("strdup") ? NULL : remember(__real_strdup(text));
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    if (refuses("asprintf"))
        return -1;
    va_list args;
    va_start(args, format);
    int length = vasprintf(text, format, args);
    va_end(args);
    remember(length < 0 ? NULL : *text);
    return length;
}

void __wrap_free(void *memory)
{
    forget((uintptr_t)memory);
    __real_free(memory);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    return refuses("pthread_create") ? EAGAIN
                                     : __real_pthread_create(thread, attributes, start, argument);
}
