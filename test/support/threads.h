/* Running a function on several threads. cmocka's assertions work on the main thread only, so each
 * thread stops at its first failure, and the main thread reports it. */
#ifndef OFZ_TEST_SUPPORT_THREADS_H
#define OFZ_TEST_SUPPORT_THREADS_H

#include <pthread.h>

#include "support/host.h"

typedef struct worker {
    size_t index;
    void *shared;
    void (*work)(struct worker *self);
    pthread_barrier_t *start;
    pthread_t thread;
    char failure[PATH_MAX];
} worker;

#define expect(self, condition, ...)                                                               \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            format_into((self)->failure, __VA_ARGS__);                                             \
            pthread_exit(NULL);                                                                    \
        }                                                                                          \
    } while (0)

#define expect_ok(self, call)                                                                      \
    expect(self, (call) == OFFZE_OK, "%s: %s", #call, offze_last_error()->message)

static inline void *start_worker(void *argument)
{
    worker *self = argument;
    pthread_barrier_wait(self->start);
    self->work(self);
    return NULL;
}

/* Starts the threads together, and waits for them all. */
static inline void run_workers(size_t count, void (*work)(worker *self), void *shared)
{
    worker workers[count];
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, (unsigned)count), 0);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.index = i, .shared = shared, .work = work, .start = &start};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, start_worker, &workers[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    pthread_barrier_destroy(&start);
    for (size_t i = 0; i < count; i++)
        if (*workers[i].failure)
            fail_now("thread %zu: %s", i, workers[i].failure);
}

#endif
