/* The rows upload, download and alloc. */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

typedef struct transfer {
    void (*copy)(void *to, const void *from, size_t bytes);
    void *to;
    const void *from;
    size_t bytes;
} transfer;

static void our_copy(void *to, const void *from, size_t bytes)
{
    BENCH_CHECK(offze_queue_copy(bench.queue, to, from, bytes));
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void run_transfer(void *state)
{
    const transfer *job = state;
    job->copy(job->to, job->from, job->bytes);
}

/* Only one way is timed, and the data makes the whole round trip. */
static void measure_transfer(const bench_row *row, bool is_upload, bool is_pinned)
{
    bench_gpu_sides sides;
    if (!bench_start_gpu_row(row, &sides))
        return;
    const size_t bytes = bench.is_quick ? 1 << 16 : 1 << 30, count = bytes / sizeof(double);
    double *sent = bench_allocate(bytes), *received = bench_allocate(bytes);
    void *device[BENCH_SIDES];
    BENCH_CHECK(offze_memory_alloc(bench.device, OFFZE_MEMORY_DEVICE, bytes, &device[BENCH_OURS]));
    device[BENCH_THEIRS] = sides.contestant[BENCH_THEIRS]->upload(received, BENCH_DOUBLE, count);
    for (size_t i = 0; i < count; i++)
        sent[i] = bench_random();
    if (is_pinned) { /* for CUDA too, which shares the context */
        BENCH_CHECK(offze_memory_pin(bench.device, sent, bytes));
        BENCH_CHECK(offze_memory_pin(bench.device, received, bytes));
    }

    transfer up[BENCH_SIDES], down[BENCH_SIDES], *timed = is_upload ? up : down;
    for (int side = 0; side < BENCH_SIDES; side++) {
        up[side] =
            (transfer){side == BENCH_OURS ? our_copy : sides.peer->copy, device[side], sent, bytes};
        down[side] = (transfer){up[side].copy, received, device[side], bytes};
        run_transfer(&up[side]);
    }
    bench_compare(row, &(bench_contest){"GB/s",
                                        (double)bytes / 1e9,
                                        {run_transfer, &timed[BENCH_OURS], NULL},
                                        {run_transfer, &timed[BENCH_THEIRS], NULL}});
    for (int side = 0; side < BENCH_SIDES; side++) {
        memset(received, 0, bytes);
        run_transfer(&down[side]);
        if (memcmp((void *)sent, (void *)received, bytes) != 0)
            bench_fail("%s: the data came back changed", row->name);
    }
    BENCH_CHECK(offze_memory_free(device[BENCH_OURS]));
    sides.contestant[BENCH_THEIRS]->collect(device[BENCH_THEIRS], NULL, 0);
    if (is_pinned) {
        BENCH_CHECK(offze_memory_unpin(sent));
        BENCH_CHECK(offze_memory_unpin(received));
    }
    free(sent);
    free(received);
}

void bench_measure_transfer(const bench_row *row)
{
    measure_transfer(row, strcmp(row->name, "upload") == 0, strstr(row->peer, "pinned"));
}

enum { BLOCKS = 10000, LARGEST_BLOCK = 1 << 20 };

typedef struct churn {
    void (*run)(const uint32_t *sizes, uint32_t count, uint32_t *echo);
    const uint32_t *sizes;
} churn;

static void our_churn(const uint32_t *sizes, uint32_t count, uint32_t *echo)
{
    for (uint32_t i = 0; i < count; i++) {
        void *block;
        BENCH_CHECK(offze_queue_alloc(bench.queue, sizes[i], &block));
        if (i == count - 1) {
            BENCH_CHECK(offze_queue_copy(bench.queue, block, &sizes[i], sizeof *echo));
            BENCH_CHECK(offze_queue_copy(bench.queue, echo, block, sizeof *echo));
        }
        BENCH_CHECK(offze_queue_free(bench.queue, block));
    }
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

static void run_churn(void *state)
{
    const churn *job = state;
    uint32_t echo = 0;
    job->run(job->sizes, BLOCKS, &echo);
    if (echo != job->sizes[BLOCKS - 1])
        bench_fail("a block gave back %u, not %u", echo, job->sizes[BLOCKS - 1]);
}

void bench_measure_alloc(const bench_row *row)
{
    static uint32_t sizes[BLOCKS];
    bench_gpu_sides sides;
    if (!bench_start_gpu_row(row, &sides))
        return;
    for (size_t i = 0; i < BLOCKS; i++)
        sizes[i] = (uint32_t)(sizeof *sizes + bench_random() * LARGEST_BLOCK);
    churn ours = {our_churn, sizes}, theirs = {sides.peer->churn, sizes};
    bench_compare(
        row, &(bench_contest){"us", BLOCKS, {run_churn, &ours, NULL}, {run_churn, &theirs, NULL}});
    BENCH_CHECK(offze_queue_trim(bench.queue));
}
