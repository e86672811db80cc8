/* The threads share the queues, but each works on data of its own, so its model needs no lock: a
 * buffer with host memory, one without, and a slice of one that all the threads share. */
#include "runtime/model.h"

#include "failing.offze.h"
#include "runtime/common.h"
#include "support/threads.h"

enum { THREADS = 3, QUEUES = 4, AREAS = 3, VIEWS = 4 * AREAS, LENGTH = 200, LONGEST_GRAPH = 8 };
enum { GRAPHS = 3 };

typedef struct world {
    offze_queue *queues[QUEUES];
    offze_buffer *shared;
    uint32_t *shared_host, shared_model[THREADS][LENGTH];
    uint64_t seed, steps;
    size_t capacity; /* of each root buffer in elements, of which the views use the first few */
} world;

/* The first view of each area is the whole of it, and the others are random parts. */
typedef struct view {
    offze_buffer *buffer;
    uint32_t *model;
    uint32_t count;
} view;

typedef enum command_kind {
    ADVANCE,
    ASSERT,
    TASK,
    FILL,
    COMBINE,
    COPY,
    COMMAND_KINDS
} command_kind;

typedef struct command {
    command_kind kind;
    const view *to, *from;
    uint32_t count, value;
} command;

typedef struct actor {
    worker *worker;
    world *world;
    uint64_t seed, step;
    offze_queue *queue; /* its own, because recording takes a queue whole */
    view views[VIEWS];
    offze_buffer *roots[2];
    uint32_t *host, models[2][LENGTH];
    struct recording {
        offze_graph *graph;
        command commands[LONGEST_GRAPH];
        size_t count;
    } recordings[GRAPHS];
} actor;

#define must(self, call)                                                                           \
    expect((self)->worker, (call) == OFFZE_OK, "step %lu: %s: %s", (self)->step, #call,            \
           offze_last_error()->message)

static uint32_t pick(actor *self, size_t limit)
{
    return (uint32_t)random_below(&self->seed, limit);
}

static view *any_view(actor *self)
{
    return &self->views[pick(self, VIEWS)];
}

static offze_queue *any_queue(actor *self)
{
    uint32_t index = pick(self, QUEUES + 1);
    return index < QUEUES ? self->world->queues[index] : self->queue;
}

static bool overlap(const view *a, const view *b)
{
    return (uintptr_t)a->model < (uintptr_t)(b->model + b->count) &&
           (uintptr_t)b->model < (uintptr_t)(a->model + a->count);
}

static command any_command(actor *self)
{
    command it = {.kind = pick(self, COMMAND_KINDS), .value = pick(self, UINT32_MAX)};
    it.to = it.from = any_view(self);
    while (it.kind >= COMBINE && overlap(it.to, it.from))
        it.from = any_view(self);
    it.count = it.to->count < it.from->count ? it.to->count : it.from->count;
    return it;
}

static offze_status enqueue(offze_queue *queue, const command *it)
{
    offze_buffer *to = it->to->buffer, *from = it->from->buffer;
    switch (it->kind) {
    case ADVANCE:
        return advance_launch(queue, OVER(it->count), to, it->count, it->value);
    case ASSERT:
        return advance_below_launch(queue, OVER(it->count), to, it->count, it->value, it->count);
    case TASK:
        return call_advance(queue, to, it->count, it->value);
    case FILL:
        return offze_queue_fill_buffer(queue, to, &it->value);
    case COMBINE:
        return combine_launch(queue, OVER(it->count), from, to, it->count);
    default:
        if (it->to->count == it->from->count)
            return offze_queue_copy_buffer(queue, to, from);
        return offze_queue_copy_region(queue,
                                       OFFZE_REGION(uint32_t, .range = OFFZE_RANGE(it->count),
                                                    .to.buffer = to, .from.buffer = from));
    }
}

static void apply(const command *it)
{
    if (it->kind <= TASK)
        advance_on_host(it->to->model, it->count, it->value);
    else if (it->kind == COMBINE)
        combine_on_host(it->from->model, it->to->model, it->count);
    else
        for (size_t i = 0; i < it->count; i++)
            it->to->model[i] = it->kind == FILL ? it->value : it->from->model[i];
}

static void run(actor *self, const command *it)
{
    must(self, enqueue(any_queue(self), it));
    apply(it);
}

static void run_any_command(actor *self)
{
    const command it = any_command(self);
    run(self, &it);
}

static void start_afresh(actor *self, const view *part)
{
    must(self, offze_buffer_discard(part->buffer));
    run(self, &(command){FILL, part, part, part->count, pick(self, UINT32_MAX)});
}

static void discard(actor *self)
{
    start_afresh(self, any_view(self));
}

static void map_view(actor *self, const view *part, offze_access access)
{
    void *mapped;
    must(self, offze_buffer_map(part->buffer, access, &mapped));
    uint32_t *data = mapped;
    for (size_t i = 0; i < part->count; i++)
        expect(self->worker, data[i] == part->model[i],
               "step %lu: element %zu of view %td is %#x, not %#x", self->step, i,
               part - self->views, data[i], part->model[i]);
    for (size_t i = 0; access & OFFZE_WRITE && i < part->count; i += 3)
        data[i] = part->model[i] = pick(self, UINT32_MAX);
    must(self, offze_buffer_unmap(part->buffer));
}

static void map(actor *self)
{
    const view *part = any_view(self);
    map_view(self, part, pick(self, 2) ? OFFZE_READ : OFFZE_READ | OFFZE_WRITE);
}

static int hash_differs(const uint32_t *data, uint32_t count, uint32_t want)
{
    for (uint32_t i = 0; i < count; i++)
        want -= churn_on_host(data[i] + i, 1);
    return want != 0;
}

static void check_in_a_task(actor *self)
{
    const view *part = any_view(self);
    uint32_t hash = 0;
    for (uint32_t i = 0; i < part->count; i++)
        hash += churn_on_host(part->model[i] + i, 1);
    const offze_arg args[] = {OFFZE_USE_READ(part->buffer), OFFZE_VALUE(uint32_t, part->count),
                              OFFZE_VALUE(uint32_t, hash)};
    must(self, offze_queue_call(any_queue(self), OFFZE_TASK(hash_differs, .checked = true), args,
                                COUNT_OF(args)));
}

static void move_early(actor *self)
{
    offze_queue *queue = any_queue(self);
    offze_buffer *buffer = any_view(self)->buffer;
    must(self, pick(self, 2) ? offze_queue_prefetch(queue, buffer)
                             : offze_queue_write_back(queue, buffer));
}

static void synchronize(actor *self)
{
    offze_event *event;
    must(self, offze_queue_mark(any_queue(self), &event));
    must(self,
         pick(self, 3) ? offze_queue_depend(any_queue(self), event) : offze_event_wait(event));
    must(self, offze_event_destroy(event));
    if (pick(self, 4) == 0)
        must(self, offze_queue_wait(any_queue(self)));
}

/* Under OFFZE_CHECK a launch may fail by a write just before its buffer. */
static offze_status launch_failing(actor *self, const view *part, offze_event **event)
{
    const char *check = getenv("OFFZE_CHECK");
    if (check && *check == '1' && part - self->views < 2)
        return write_before_launch(self->queue, OVER(1, .event = event), part->buffer);
    return advance_below_launch(self->queue, OVER(part->count, .event = event), part->buffer,
                                part->count, 1, pick(self, part->count));
}

static offze_status wait_in_another_queue(actor *self, const view *part, offze_event *event)
{
    offze_queue *queue;
    offze_device *device = offze_queue_get_device(any_queue(self));
    must(self, offze_queue_create(OFFZE_QUEUE(.device = device), &queue));
    offze_status status = pick(self, 2) ? offze_queue_depend(queue, event)
                                        : call_advance(queue, part->buffer, part->count, 1);
    offze_status last = offze_queue_destroy(queue);
    return status != OFFZE_OK ? status : last;
}

/* Whatever depends on the launch must report it. The shared queues must not notice. */
static void fail_a_launch(actor *self)
{
    const view *part = any_view(self);
    const uint32_t way = pick(self, 3);
    offze_event *event;
    must(self, launch_failing(self, part, &event));
    offze_status status = way == 0   ? offze_buffer_map(part->buffer, OFFZE_READ, &(void *){NULL})
                          : way == 1 ? offze_event_wait(event)
                                     : wait_in_another_queue(self, part, event);
    expect(self->worker, status == OFFZE_ERROR_KERNEL_FAILED, "step %lu: way %u gave %s",
           self->step, way, offze_status_name(status));
    status = offze_queue_wait(self->queue);
    expect(self->worker, status == OFFZE_ERROR_KERNEL_FAILED, "step %lu: the wait gave %s",
           self->step, offze_status_name(status));
    must(self, offze_event_destroy(event));
    start_afresh(self, part);
}

/* The kernels repeat, so that lists are built, while their values and buffers may not. Other
 * threads use the queue meanwhile, and anything may come between two launches. */
static void run_steps(actor *self)
{
    offze_queue *queue = self->worker->index == 0 ? self->world->queues[0] : self->queue;
    command commands[LONGEST_GRAPH];
    for (size_t i = 0; i < LONGEST_GRAPH; i++)
        do
            commands[i] = any_command(self);
        while (commands[i].kind != (i % 3 == 2 ? COMBINE : i % 3));
    for (int round = 0; round < 4; round++) {
        must(self, offze_queue_begin_step(queue));
        for (size_t i = 0; i < LONGEST_GRAPH; i++) {
            commands[i].value += pick(self, 2);
            must(self, enqueue(queue, &commands[i]));
            apply(&commands[i]);
            if (pick(self, 40) == 0)
                (pick(self, 2) ? map : run_any_command)(self);
        }
        must(self, offze_queue_end_step(queue));
    }
}

static void drop_graphs(actor *self)
{
    for (size_t i = 0; i < GRAPHS; i++) {
        must(self, offze_graph_destroy(self->recordings[i].graph));
        self->recordings[i].graph = NULL;
    }
}

static void replay(actor *self)
{
    struct recording *it = &self->recordings[pick(self, GRAPHS)];
    if (!it->graph) {
        it->count = 1 + pick(self, LONGEST_GRAPH);
        must(self, offze_queue_begin_graph(self->queue));
        for (size_t i = 0; i < it->count; i++) {
            it->commands[i] = any_command(self);
            must(self, enqueue(self->queue, &it->commands[i]));
        }
        must(self, offze_queue_end_graph(self->queue, &it->graph));
    }
    must(self, offze_graph_replay(it->graph));
    for (size_t i = 0; i < it->count; i++)
        apply(&it->commands[i]);
}

static offze_status create_part(offze_buffer *parent, size_t offset, view *part)
{
    return offze_buffer_create_sub(
        parent, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(part->count), .offset = OFFZE_RANGE(offset)),
        &part->buffer);
}

static void cut_view(actor *self, size_t index)
{
    const view *whole = &self->views[index % AREAS];
    const uint32_t offset = pick(self, LENGTH);
    view *part = &self->views[index];
    must(self, offze_buffer_destroy(part->buffer));
    *part = (view){.model = whole->model + offset, .count = 1 + pick(self, LENGTH - offset)};
    must(self, create_part(whole->buffer, offset, part));
}

static void recut(actor *self)
{
    drop_graphs(self);
    cut_view(self, AREAS + pick(self, VIEWS - AREAS));
}

static void enter(actor *self)
{
    const size_t index = self->worker->index;
    offze_device *device = offze_queue_get_device(self->world->queues[index % QUEUES]);
    must(self, offze_queue_create(OFFZE_QUEUE(.device = device), &self->queue));
    const size_t capacity = self->world->capacity;
    self->host = calloc(capacity, sizeof *self->host);
    for (size_t area = 0; area < 2; area++) {
        must(self, offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(capacity),
                                                    .host = area ? NULL : self->host),
                                       &self->roots[area]));
        self->views[area] = (view){self->roots[area], self->models[area], LENGTH};
        if (capacity > LENGTH)
            must(self, create_part(self->roots[area], 0, &self->views[area]));
    }
    start_afresh(self, &self->views[1]);
    self->views[2] = (view){.model = self->world->shared_model[index], .count = LENGTH};
    must(self, create_part(self->world->shared, index * LENGTH, &self->views[2]));
    for (size_t i = AREAS; i < VIEWS; i++)
        cut_view(self, i);
}

static void leave(actor *self)
{
    drop_graphs(self);
    must(self, offze_queue_destroy(self->queue));
    map_view(self, &self->views[1], OFFZE_READ);
    for (size_t i = VIEWS; i-- > 0;)
        must(self, offze_buffer_destroy(self->views[i].buffer));
    for (size_t area = 0; area < 2 && self->world->capacity > LENGTH; area++)
        must(self, offze_buffer_destroy(self->roots[area]));
    expect(self->worker, !memcmp(self->host, self->models[0], sizeof self->models[0]),
           "the data written back is wrong");
    free(self->host);
}

static void act(worker *thread)
{
    static const struct {
        void (*action)(actor *self);
        uint32_t percent;
    } mix[] = {{run_any_command, 45}, {run_steps, 2}, {fail_a_launch, 4}, {map, 12},
               {check_in_a_task, 8},  {replay, 10},   {move_early, 10},   {synchronize, 5},
               {discard, 2},          {recut, 2}};
    static actor actors[THREADS]; /* the library may still hold their memory after a failure */
    actor *self = &actors[thread->index];
    *self = (actor){.worker = thread, .world = thread->shared};
    self->seed = self->world->seed * THREADS + thread->index;
    enter(self);
    for (; self->step < self->world->steps; self->step++) {
        size_t chosen = 0;
        for (uint32_t roll = pick(self, 100); roll >= mix[chosen].percent; chosen++)
            roll -= mix[chosen].percent;
        mix[chosen].action(self);
    }
    leave(self);
}

void assert_random_commands_match_the_model(size_t capacity, uint64_t steps)
{
    static world all;
    all = (world){.seed = number_from_environment("OFFZE_TEST_SEED", 1),
                  .steps = number_from_environment("OFFZE_TEST_STEPS", steps),
                  .capacity = capacity ? capacity : LENGTH};
    const size_t shared_count = capacity ? capacity : (size_t)THREADS * LENGTH;
    all.shared_host = calloc(shared_count, sizeof *all.shared_host);
    print_message("OFFZE_TEST_SEED=%lu OFFZE_TEST_STEPS=%lu\n", all.seed, all.steps);
    offze_device *devices[QUEUES] = {NULL, second_device(), NULL, twin_device()};
    if (capacity) /* the cards of strict mode have one memory between them */
        devices[1] = NULL;
    if (selected_info()->sub_device_count)
        assert_ok(offze_device_get_sub_device(selected_device(), 0, &devices[3]));
    for (size_t i = 0; i < QUEUES; i++)
        all.queues[i] = new_queue(devices[i]);
    all.shared = new_buffer(
        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(shared_count), .host = all.shared_host));
    run_workers(THREADS, act, &all);
    assert_ok(offze_buffer_destroy(all.shared));
    assert_memory_equal(all.shared_host, all.shared_model, sizeof all.shared_model);
    free(all.shared_host);
    for (size_t i = 0; i < QUEUES; i++)
        assert_ok(offze_queue_destroy(all.queues[i]));
}
