/* The steps of time loops in offze, on raw memory and on buffers, as a user would write them. */
#include <stdbool.h>

#include "native.h"

enum { FEW = 256 };

static offze_queue *queue, *other;
static uint32_t *pointers[MANY_ARRAYS];
static offze_buffer *buffers[MANY_ARRAYS];

#define OVER(...) OFFZE_ND_RANGE(.global = OFFZE_RANGE(__VA_ARGS__))

/* Makes a call in which `at` is the arrays of the side in hand. */
#define ON_ARRAYS(call)                                                                            \
    do {                                                                                           \
        if (*buffers) {                                                                            \
            offze_buffer **at = buffers;                                                           \
            CHECK(call);                                                                           \
        } else {                                                                                   \
            uint32_t **at = pointers;                                                              \
            CHECK(call);                                                                           \
        }                                                                                          \
    } while (0)

static void start_with_pointers(void)
{
    CHECK(offze_queue_create(NULL, &queue));
    CHECK(offze_queue_create(NULL, &other));
    for (size_t i = 0; i < MANY_ARRAYS; i++)
        CHECK(offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE,
                                 MOST_ITEMS * sizeof **pointers, (void **)&pointers[i]));
}

static void start_with_buffers(void)
{
    CHECK(offze_queue_create(NULL, &queue));
    CHECK(offze_queue_create(NULL, &other));
    for (size_t i = 0; i < MANY_ARRAYS; i++)
        CHECK(offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(MOST_ITEMS)),
                                  &buffers[i]));
}

static void wait_for_queues(void)
{
    CHECK(offze_queue_wait(queue));
    CHECK(offze_queue_wait(other));
}

static void six_sizes(uint32_t value)
{
    ON_ARRAYS(step_once_launch(queue, OVER(level_items(value)), at[0], at[1], value));
}

static void changing_count(uint32_t value)
{
    ON_ARRAYS(step_once_launch(queue, OVER(particle_count(value)), at[0], at[1], value));
}

static void odd_grids(uint32_t value)
{
    const size_t edge = grid_side(value);
    ON_ARRAYS(step_grid_launch(queue, OVER(edge, edge, edge), at[0], at[1], value));
}

static void assertions(uint32_t value)
{
    for (uint32_t i = 0; i < ASSERTING_LAUNCHES; i++)
        ON_ARRAYS(
            step_asserting_launch(queue, OVER(FEW), at[0], at[1], value * ASSERTING_LAUNCHES + i));
    CHECK(offze_queue_wait(queue));
}

static void temporary(uint32_t value)
{
    offze_buffer *buffer;
    uint32_t *memory;
    if (*buffers) {
        CHECK(offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(FEW)), &buffer));
        CHECK(step_once_launch(queue, OVER(FEW), buffer, buffers[1], value));
        CHECK(step_grid_launch(queue, OVER(FEW), buffers[0], buffer, value));
        CHECK(offze_buffer_destroy(buffer));
    } else {
        CHECK(offze_queue_alloc(queue, FEW * sizeof *memory, (void **)&memory));
        CHECK(step_once_launch(queue, OVER(FEW), memory, pointers[1], value));
        CHECK(step_grid_launch(queue, OVER(FEW), pointers[0], memory, value));
        CHECK(offze_queue_free(queue, memory));
    }
}

static offze_arg array_arg(size_t index)
{
    return *buffers ? OFFZE_USE(buffers[index]) : OFFZE_POINTER(pointers[index]);
}

static void dot_to_host(uint32_t value)
{
    CHECK(offze_queue_reduce(queue, OFFZE_REDUCTION(uint32_t, .operation = OFFZE_DOT,
                                                    .x = array_arg(0), .y = array_arg(1),
                                                    .count = DOT_ITEMS, .result = &value)));
}

/* Raw memory is ordered by events. */
static void two_queues(uint32_t value)
{
    offze_queue *now = value % 2 ? other : queue;
    offze_event *event;
    if (*buffers) {
        CHECK(step_once_launch(now, OVER(FEW), buffers[2], buffers[3], value));
        return;
    }
    CHECK(step_once_launch(now, OFFZE_ND_RANGE(.global = OFFZE_RANGE(FEW), .event = &event),
                           pointers[2], pointers[3], value));
    CHECK(offze_queue_depend(value % 2 ? queue : other, event));
    CHECK(offze_event_destroy(event));
}

/* This orders raw memory without the timestamps of an event. Buffers have no need of it. */
static void following_queues(uint32_t value)
{
    offze_queue *now = value % 2 ? other : queue;
    CHECK(step_once_launch(now, OVER(FEW), pointers[2], pointers[3], value));
    CHECK(offze_queue_follow(value % 2 ? queue : other, now));
}

static offze_place place_of(size_t array, size_t width, size_t column)
{
    return (offze_place){buffers[array], *buffers ? NULL : pointers[array],
                         OFFZE_RANGE(width, HALO_SIDE), OFFZE_RANGE(column, 0)};
}

/* Two columns go to arrays of their own, and from there to the other side. */
static void halo_exchange(uint32_t value)
{
    static const size_t columns[HALO_COPIES] = {1, HALO_SIDE - 2, HALO_SIDE - 1, 0};
    for (size_t i = 0; i < HALO_COPIES; i++) {
        const offze_place grid = place_of(0, HALO_SIDE, columns[i]),
                          box = place_of(4 + i % 2, 1, 0);
        CHECK(offze_queue_copy_region(
            queue, OFFZE_REGION(uint32_t, .range = OFFZE_RANGE(1, HALO_SIDE),
                                .to = i < 2 ? box : grid, .from = i < 2 ? grid : box)));
    }
    ON_ARRAYS(step_grid_launch(queue, OVER(HALO_SIDE, HALO_SIDE), at[0], at[1], value));
}

static void thirty_arguments(uint32_t value)
{
    ON_ARRAYS(step_many_launch(queue, OVER(FEW), at[0], at[1], at[2], at[3], at[4], at[5], at[6],
                               at[7], at[8], at[9], at[10], at[11], at[12], at[13], value, 1, 2, 3,
                               4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

static void twenty_launches(uint32_t value)
{
    CHECK(offze_queue_begin_step(queue));
    for (size_t i = 0; i < STEP_LAUNCHES; i++)
        ON_ARRAYS(step_once_launch(queue, OVER(FEW), at[value % 2], at[!(value % 2)], value));
    CHECK(offze_queue_end_step(queue));
    CHECK(offze_queue_wait(queue));
}

static const named_step pointer_steps[] = {LOOP_STEPS, STEP(following_queues), {0}};
static const named_step buffer_steps[] = {LOOP_STEPS, {0}};
const side loops_with_pointers = {"offze_loops", start_with_pointers, wait_for_queues,
                                  pointer_steps};
const side loops_with_buffers = {"offze_buffers_loops", start_with_buffers, wait_for_queues,
                                 buffer_steps};
