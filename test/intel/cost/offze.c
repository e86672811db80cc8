/* The steps in offze, on raw memory and on buffers. */
#include "native.h"

static offze_queue *queue;
static offze_graph *graph, *changing_graph;
static uint32_t *out, *in;
static offze_buffer *out_buffer, *in_buffer;

static void launch_as(const char *label, uint32_t value)
{
    const offze_nd_range *range = OFFZE_ND_RANGE(.global = OFFZE_RANGE(GROUP_ITEMS),
                                                 .local = OFFZE_RANGE(GROUP_ITEMS), .label = label);
    if (out_buffer)
        CHECK(step_once_launch(queue, range, out_buffer, in_buffer, value));
    else
        CHECK(step_once_launch(queue, range, out, in, value));
}

static offze_graph *record(void)
{
    offze_graph *recorded;
    CHECK(offze_queue_begin_graph(queue));
    for (uint32_t i = 0; i < GRAPH_KERNELS; i++)
        launch_as(i == GRAPH_KERNELS / 2 ? "middle" : NULL, i);
    CHECK(offze_queue_end_graph(queue, &recorded));
    return recorded;
}

static void start_queue(void)
{
    CHECK(offze_queue_create(NULL, &queue));
    graph = record();
    changing_graph = record();
}

static void start_with_pointers(void)
{
    offze_device *device;
    CHECK(offze_device_select(NULL, &device));
    CHECK(
        offze_memory_alloc(device, OFFZE_MEMORY_DEVICE, GROUP_ITEMS * sizeof *out, (void **)&out));
    CHECK(offze_memory_alloc(device, OFFZE_MEMORY_DEVICE, GROUP_ITEMS * sizeof *in, (void **)&in));
    start_queue();
}

static void start_with_buffers(void)
{
    const offze_buffer_desc *desc = OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(GROUP_ITEMS));
    CHECK(offze_buffer_create(desc, &out_buffer));
    CHECK(offze_buffer_create(desc, &in_buffer));
    start_queue();
}

static void wait_for_queue(void)
{
    CHECK(offze_queue_wait(queue));
}

static void launch(uint32_t value)
{
    launch_as(NULL, value);
}

static void launch_and_wait(uint32_t value)
{
    launch(value);
    wait_for_queue();
}

static void replay_and_wait(uint32_t value)
{
    (void)value;
    CHECK(offze_graph_replay(graph));
    wait_for_queue();
}

static void replay_then_launch(uint32_t value)
{
    CHECK(offze_graph_replay(graph));
    launch(value);
}

static void change_and_replay(uint32_t value)
{
    CHECK(offze_graph_set_value(changing_graph, "middle", "value", OFFZE_VALUE(uint32_t, value)));
    CHECK(offze_graph_replay(changing_graph));
    wait_for_queue();
}

static const named_step steps[] = {STEP(launch),
                                   STEP(launch_and_wait),
                                   STEP(replay_and_wait),
                                   STEP(replay_then_launch),
                                   STEP(change_and_replay),
                                   {0}};

static const side with_pointers = {"offze", start_with_pointers, wait_for_queue, steps};
static const side with_buffers = {"offze_buffers", start_with_buffers, wait_for_queue, steps};

const side *const sides[] = {
    &raw_with_events, &raw_with_list_waits, &with_pointers,      &with_buffers,
    &raw_loops,       &loops_with_pointers, &loops_with_buffers, NULL};
