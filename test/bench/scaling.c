/* Rows in which offze at a large size meets offze at a small one. A ratio of 1 is no growth. */
#include <stdlib.h>

#include "bench.h"
#include "kernels.offze.h"

enum { FEW_BUFFERS = 10, FEW_NODES = 1000 };

/* Each launch adds 1 to `total`. */
typedef struct crowd {
    offze_buffer *total, *zero;
    offze_buffer **bystanders;
    size_t bystander_count;
    size_t launches; /* in a sample */
} crowd;

typedef struct side {
    crowd *crowd;
    size_t size; /* of live buffers, or of nodes in a graph */
    offze_graph **graphs;
    size_t graph_count;
} side;

static size_t many(void)
{
    return bench.is_quick ? 2000 : 100000;
}

static offze_buffer *new_zero(void)
{
    offze_buffer *buffer;
    BENCH_CHECK(offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(1)), &buffer));
    BENCH_CHECK(offze_queue_fill_buffer(bench.queue, buffer, &(uint32_t){0}));
    return buffer;
}

static void launch(const crowd *all, size_t count)
{
    const offze_nd_range *one = OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .local = OFFZE_RANGE(1));
    for (size_t i = 0; i < count; i++)
        BENCH_CHECK(tick_launch(bench.queue, one, all->total, all->zero, (uint32_t)i, 1));
}

static void check_and_free(crowd *all, size_t launches)
{
    uint32_t total;
    bench_offze.collect(all->total, &total, sizeof total);
    bench_offze.collect(all->zero, NULL, 0);
    if (total != launches)
        bench_fail("%u of %zu launches ran", total, launches);
}

/* Every bystander has been used, and so has memory on the device. */
static void set_live_buffers(void *state)
{
    const side *own = state;
    crowd *all = own->crowd;
    while (all->bystander_count + 2 < own->size)
        all->bystanders[all->bystander_count++] = new_zero();
    BENCH_CHECK(offze_queue_wait(bench.queue));
    while (all->bystander_count > 0 && all->bystander_count + 2 > own->size)
        BENCH_CHECK(offze_buffer_destroy(all->bystanders[--all->bystander_count]));
}

static void launch_and_wait(void *state)
{
    const side *own = state;
    launch(own->crowd, own->crowd->launches);
    BENCH_CHECK(offze_queue_wait(bench.queue));
}

void bench_measure_live_buffers(const bench_row *row)
{
    crowd all = {new_zero(), new_zero(), bench_allocate(many() * sizeof *all.bystanders),
                 .launches = many() / 10};
    side large = {&all, .size = many()}, small = {&all, .size = FEW_BUFFERS};
    unsigned runs =
        bench_compare_briefly(row, &(bench_contest){"us",
                                                    (double)all.launches,
                                                    {launch_and_wait, &large, set_live_buffers},
                                                    {launch_and_wait, &small, set_live_buffers}});
    set_live_buffers(&(side){&all, .size = 0});
    check_and_free(&all, 2 * (size_t)runs * all.launches);
    free(all.bystanders);
}

static void record(void *state)
{
    side *own = state;
    for (size_t nodes = 0; nodes < own->crowd->launches; nodes += own->size) {
        BENCH_CHECK(offze_queue_begin_graph(bench.queue));
        launch(own->crowd, own->size);
        BENCH_CHECK(offze_queue_end_graph(bench.queue, &own->graphs[own->graph_count++]));
    }
}

static void destroy_graphs(void *state)
{
    side *own = state;
    while (own->graph_count > 0)
        BENCH_CHECK(offze_graph_destroy(own->graphs[--own->graph_count]));
}

static void replay_and_free(side *own)
{
    for (size_t i = 0; i < own->graph_count; i++)
        BENCH_CHECK(offze_graph_replay(own->graphs[i]));
    destroy_graphs(own);
    free(own->graphs);
}

/* One large graph against as many nodes in small ones. The last of each are replayed as a check. */
void bench_measure_recording(const bench_row *row)
{
    crowd all = {new_zero(), new_zero(), .launches = many()};
    side large = {&all, many(), bench_allocate(sizeof(offze_graph *)), 0};
    side small = {&all, FEW_NODES, bench_allocate(many() / FEW_NODES * sizeof(offze_graph *)), 0};
    bench_compare(row, &(bench_contest){"us",
                                        (double)all.launches,
                                        {record, &large, destroy_graphs},
                                        {record, &small, destroy_graphs}});
    replay_and_free(&large);
    replay_and_free(&small);
    check_and_free(&all, 2 * all.launches);
}
