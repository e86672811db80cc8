/* The library on hardware that only strict mode has: a counter that wraps, and many tiles. */
#include <math.h>

#include <offze/offze.h>

#include "child.h"
#include "kernels.offze.h"
#include "unoptimized.offze.h"

#define OK(call) require((call) == OFFZE_OK)

static void assert_child_passes(const char *settings, void (*function)(const void *),
                                const void *argument)
{
    child_outcome outcome = run_in_child(settings, function, argument);
    if (outcome.status != 0)
        fail_now("with %s the child ended with %d:\n%s", settings, outcome.status, outcome.output);
}

/* A step of the clock is 12,500,000 ticks of 80 ns. */
static void time_two_kernels(const void *unused)
{
    (void)unused;
    offze_queue *queue;
    offze_event *before, *first, *second;
    void *memory;
    OK(offze_queue_create(NULL, &queue));
    OK(offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, 4, &memory));
    OK(offze_queue_mark(queue, &before));
    OK(set_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .event = &first), (int *)memory,
                  1));
    OK(set_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .event = &second), (int *)memory,
                  2));
    double seconds;
    OK(offze_event_get_duration(first, &seconds));
    require(fabs(seconds - 1) < 1e-12);
    OK(offze_event_get_duration(second, &seconds));
    require(fabs(seconds - 1) < 1e-12);
    OK(offze_event_get_elapsed(before, second, &seconds));
    require(fabs(seconds - 2) < 1e-12);
    OK(offze_event_destroy(before));
    OK(offze_event_destroy(first));
    OK(offze_event_destroy(second));
    OK(offze_memory_free(memory));
    OK(offze_queue_destroy(queue));
}

static void duration_is_exact_across_the_wrap(void **state)
{
    (void)state;
    const char *const profiles[] = {"old", "long_term", "current"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        assert_child_passes(
            text_of("OFFZE_STRICT_PROFILE=%s OFFZE_STRICT_CLOCK=4290000000,12500000", profiles[i]),
            time_two_kernels, NULL);
}

static void require_tile(int rank, int tile)
{
    offze_device *device;
    OK(offze_device_select_for_rank(rank, &device));
    const char *name = offze_device_get_info(device)->name;
    fprintf(stderr, "rank %d has %s\n", rank, name);
    require(strstr(name, text_of("card %d tile %d)", tile / 2, tile % 2)));
}

/* The tiles of the node, numbered from 0 to 11, that ranks 0 to 11 must get. */
static void place_twelve_ranks(const void *tiles)
{
    for (int rank = 0; rank < 12; rank++)
        require_tile(rank, ((const int *)tiles)[rank]);
}

static void place_launched_rank(const void *tile)
{
    require_tile(OFFZE_RANK_FROM_LAUNCHER, *(const int *)tile);
}

#define NODE "OFFZE_STRICT_PROFILE=current OFFZE_STRICT_CARDS=6 ZE_FLAT_DEVICE_HIERARCHY="

static const char *const hierarchies[] = {"FLAT", "COMPOSITE", "COMBINED"};

static void every_rank_has_its_own_tile(void **state)
{
    (void)state;
    const int tiles[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (size_t i = 0; i < COUNT_OF(hierarchies); i++)
        assert_child_passes(text_of(NODE "%s", hierarchies[i]), place_twelve_ranks, tiles);
}

static void ranks_go_round_the_tiles_of_a_mask(void **state)
{
    (void)state;
    const int tiles[] = {2, 3, 7, 10, 2, 3, 7, 10, 2, 3, 7, 10};
    assert_child_passes(NODE "FLAT ZE_AFFINITY_MASK=2,3,7,10", place_twelve_ranks, tiles);
    assert_child_passes(NODE "COMPOSITE ZE_AFFINITY_MASK=1,3.1,5.0", place_twelve_ranks, tiles);
}

/* As a launcher's wrapper script does it. */
static void a_mask_for_each_rank_gives_that_tile(void **state)
{
    (void)state;
    for (int rank = 0; rank < 12; rank++) {
        const char *settings =
            rank % 4 < 2 ? text_of(NODE "FLAT ZE_AFFINITY_MASK=%d PALS_LOCAL_RANKID=%d", rank, rank)
                         : text_of(NODE "COMPOSITE ZE_AFFINITY_MASK=%d.%d PALS_LOCAL_RANKID=%d",
                                   rank / 2, rank % 2, rank);
        assert_child_passes(settings, place_launched_rank, &rank);
    }
}

static const char *const launchers[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                        "PALS_LOCAL_RANKID", "SLURM_LOCALID"};

static void each_launcher_is_read(void **state)
{
    (void)state;
    for (int rank = 0; rank < 12; rank++)
        assert_child_passes(
            text_of(NODE "%s %s=%d", hierarchies[rank % 3], launchers[rank % 4], rank),
            place_launched_rank, &rank);
}

/* Writes so many elements, from an offset, of an allocation that has 100. */
static void write_elements(const void *range)
{
    offze_queue *queue;
    void *memory;
    OK(offze_queue_create(NULL, &queue));
    OK(offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, 400, &memory));
    OK(set_launch(queue, range, (int *)memory, 1));
    OK(offze_queue_wait(queue));
    OK(offze_memory_free(memory));
    OK(offze_queue_destroy(queue));
}

static void expect_stray(const offze_nd_range *range, const char *what, const char *where)
{
    const child_outcome outcome = run_in_child("", write_elements, range);
    const char *blame = text_of("kernel 'set' at library_test.c:%d %s", range->site.line, what);
    if (outcome.status == 0 || !strstr(outcome.output, blame) || !strstr(outcome.output, where))
        fail_now("the child ended with %d:\n%s", outcome.status, outcome.output);
}

static void stray_accesses_name_their_launch_and_allocation(void **state)
{
    (void)state;
    assert_child_passes("", write_elements, OFFZE_ND_RANGE(.global = OFFZE_RANGE(100)));
    expect_stray(OFFZE_ND_RANGE(.global = OFFZE_RANGE(101)), "wrote outside",
                 "400 bytes, at offset 400");
    expect_stray(OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .offset = OFFZE_RANGE(1000000)),
                 "read or wrote outside", "400 bytes, and the offset from that is 4000000");
}

#define ONE_ITEM(...) OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), __VA_ARGS__)

static int *allocate_ints(offze_queue *queue, offze_memory_kind kind)
{
    void *memory;
    OK(offze_memory_alloc(offze_queue_get_device(queue), kind, 64, &memory));
    return memory;
}

static void use_events_after_their_queue(const void *unused)
{
    (void)unused;
    offze_queue *queue;
    offze_event *destroyed, *timed;
    OK(offze_queue_create(NULL, &queue));
    int *memory = allocate_ints(queue, OFFZE_MEMORY_DEVICE);
    OK(offze_queue_mark(queue, &destroyed));
    OK(set_launch(queue, ONE_ITEM(.event = &timed), memory, 1));
    OK(set_launch(queue, ONE_ITEM(), memory, 2));
    OK(offze_queue_destroy(queue));
    OK(offze_event_destroy(destroyed));
    OK(offze_event_get_duration(timed, &(double){0}));
    OK(offze_event_destroy(timed));
    OK(offze_memory_free(memory));
}

static void change_unoptimized_graph(const void *unused)
{
    (void)unused;
    offze_queue *queue;
    offze_graph *graph;
    OK(offze_queue_create(NULL, &queue));
    int *memory = allocate_ints(queue, OFFZE_MEMORY_PINNED);
    OK(offze_queue_begin_graph(queue));
    OK(unoptimized_set_launch(queue, ONE_ITEM(), memory, 0));
    OK(offze_queue_end_graph(queue, &graph));
    for (int value = 1; value <= 3; value++) {
        OK(offze_graph_set_value(graph, NULL, "value", OFFZE_VALUE(int, value)));
        OK(offze_graph_replay(graph));
        OK(offze_queue_wait(queue));
        require(*memory == value);
    }
    OK(offze_graph_destroy(graph));
    OK(offze_memory_free(memory));
    OK(offze_queue_destroy(queue));
}

/* The kernel's write reaches the host only if the list is drained. */
static void run_ahead_of_small_copies(const void *unused)
{
    (void)unused;
    offze_queue *queue;
    static const int ordinary = 5;
    for (int is_pinned = 0; is_pinned <= 1; is_pinned++) {
        OK(offze_queue_create(NULL, &queue));
        int *flag = allocate_ints(queue, OFFZE_MEMORY_PINNED),
            *to = allocate_ints(queue, OFFZE_MEMORY_DEVICE);
        const int *from = is_pinned ? allocate_ints(queue, OFFZE_MEMORY_PINNED) : &ordinary;
        *flag = 0;
        OK(set_launch(queue, ONE_ITEM(), flag, 1));
        OK(offze_queue_copy(queue, to, from, sizeof *to));
        require(*flag == 0);
        OK(offze_queue_destroy(queue));
        require(*flag == 1);
    }
}

static void the_current_drivers_faults_are_avoided(void **state)
{
    (void)state;
    assert_child_passes("OFFZE_STRICT_PROFILE=latest", use_events_after_their_queue, NULL);
    assert_child_passes("OFFZE_STRICT_PROFILE=latest", change_unoptimized_graph, NULL);
    assert_child_passes("OFFZE_STRICT_PROFILE=latest", run_ahead_of_small_copies, NULL);
}

/* Each launch takes a minute, and the counter wraps after 344 s. */
static void time_many_minutes(const void *launches)
{
    offze_queue *queue;
    offze_event *first, *last;
    void *memory;
    double seconds;
    OK(offze_queue_create(NULL, &queue));
    OK(offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, 4, &memory));
    OK(offze_queue_mark(queue, &first));
    for (int i = 0; i < *(const int *)launches; i++)
        OK(set_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), (int *)memory, i));
    OK(offze_queue_mark(queue, &last));
    offze_status status = offze_event_get_elapsed(first, last, &seconds);
    require(status == OFFZE_OK ? fabs(seconds - 60 * *(const int *)launches) < 1e-6
                               : status == OFFZE_ERROR_OVERFLOW && *(const int *)launches > 5);
    OK(offze_event_destroy(first));
    OK(offze_event_destroy(last));
    OK(offze_memory_free(memory));
    OK(offze_queue_destroy(queue));
}

static void a_span_of_several_periods_is_right_or_refused(void **state)
{
    (void)state;
    for (int launches = 1; launches < 16; launches += 3)
        assert_child_passes("OFFZE_STRICT_CLOCK=4000000000,750000000", time_many_minutes,
                            &launches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(duration_is_exact_across_the_wrap),
        cmocka_unit_test(the_current_drivers_faults_are_avoided),
        cmocka_unit_test(every_rank_has_its_own_tile),
        cmocka_unit_test(ranks_go_round_the_tiles_of_a_mask),
        cmocka_unit_test(a_mask_for_each_rank_gives_that_tile),
        cmocka_unit_test(each_launcher_is_read),
        cmocka_unit_test(stray_accesses_name_their_launch_and_allocation),
        cmocka_unit_test(a_span_of_several_periods_is_right_or_refused),
    };
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        unsetenv(launchers[i]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
