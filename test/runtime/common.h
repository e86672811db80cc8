/* Data with a twin on the host, ways to hold a queue, and a count of the library's transfers. */
#ifndef OFZ_TEST_RUNTIME_COMMON_H
#define OFZ_TEST_RUNTIME_COMMON_H

#include <semaphore.h>
#include <stdatomic.h>

#include "common.offze.h"
#include "support/fixture.h"
#include "support/host.h"

enum { COUNT = 1000, BYTES = COUNT * sizeof(uint32_t), GROUP = 32 };

#define OVER(...) OVER_WITH(__VA_ARGS__, )
#define OVER_WITH(count, ...)                                                                      \
    OFFZE_ND_RANGE(.global = OFFZE_RANGE(count), .local = OFFZE_RANGE(GROUP), .pad = true,         \
                   __VA_ARGS__)
#define ONE_ITEM OFFZE_ND_RANGE(.global = OFFZE_RANGE(1))

#define number(value) text_of("%zu", (size_t)(value))

/* What the kernels of common.cl do. */
void advance_on_host(uint32_t *data, uint32_t count, uint32_t addend);
void combine_on_host(const uint32_t *in, uint32_t *out, uint32_t count);
uint32_t churn_on_host(uint32_t value, uint32_t rounds);

/* Enqueues advance_on_host as a host task. */
offze_status call_advance(offze_queue *queue, offze_buffer *buffer, uint32_t count,
                          uint32_t addend);

/* Different bytes at each call, and the same ones in every run. */
void randomize(void *data, size_t bytes);

/* COUNT random numbers in a buffer over `host`, or in device memory, and what they should be. */
typedef struct tracked {
    offze_buffer *buffer;
    uint32_t *memory;
    uint32_t host[COUNT], want[COUNT];
} tracked;

tracked *new_tracked_buffer(void);
tracked *new_tracked_memory(offze_queue *queue);

/* Each enqueues a kernel, and does the same to `want`. */
void advance_tracked(offze_queue *queue, tracked *data, uint32_t addend);
void combine_tracked(offze_queue *queue, tracked *in, tracked *out);

/* Each compares the data with `want`, and frees it. */
void finish_tracked_buffer(tracked *data);
void finish_tracked_memory(offze_queue *queue, tracked *data);

/* Device memory with these contents, the caller's to free. */
void *upload(offze_queue *queue, const void *from, size_t bytes);
void download(offze_queue *queue, void *to, const void *from, size_t bytes);

void assert_buffer_holds(offze_buffer *buffer, const void *want);
void assert_memory_holds(offze_queue *queue, const void *memory, const void *want, size_t bytes);
void assert_queue_works(offze_queue *queue);

/* The call fails as assert_fails has it, and the queue then runs a kernel correctly. */
#define assert_refused(queue, ...)                                                                 \
    do {                                                                                           \
        assert_fails(__VA_ARGS__);                                                                 \
        assert_queue_works(queue);                                                                 \
    } while (0)

/* As in program_of(common_get_program). */
offze_program *program_of(offze_status (*get_program)(offze_program **));
offze_kernel *kernel_named(offze_program *program, const char *name);
const offze_image *spirv_of(offze_program *program);

/* The file that holds the bundle of common.cl, and a program of it, the caller's to destroy. */
const char *common_bundle_path(void);
offze_program *new_common_program(void);

/* As advance_tracked, with another copy of that kernel. */
void advance_with(offze_queue *queue, offze_kernel *kernel, tracked *data, uint32_t addend);

/* Stops a queue at a host task until release_queue(). If the test blocks instead, the task fails
 * the queue after a minute, so that the test ends. One queue at a time. */
void hold_queue(offze_queue *queue);
void release_queue(void);

/* Enqueues a host task that fails with this result. */
void fail_queue(offze_queue *queue, int result);

typedef struct transfers {
    size_t uploaded, downloaded; /* bytes */
} transfers;

/* A queue_test that counts transfers. */
#define transfer_test(test) cmocka_unit_test_setup_teardown(test, start_counting, stop_counting)
int start_counting(void **state);
int stop_counting(void **state);

/* Those since the last call. */
transfers take_transfers(void);

#define assert_moved(up, down)                                                                     \
    do {                                                                                           \
        transfers moved = take_transfers();                                                        \
        assert_int_equal(moved.uploaded, up);                                                      \
        assert_int_equal(moved.downloaded, down);                                                  \
    } while (0)

#endif
