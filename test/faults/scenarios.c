#include "faults/scenarios.h"

#include "base/error.h"

static offze_status set_up(stage *it)
{
    const offze_range range = OFFZE_RANGE(COUNT / 10, 10);
    OFZ_TRY(offze_queue_create(OFFZE_QUEUE(.name = "main"), &it->queue));
    OFZ_TRY(offze_buffer_create(
        OFFZE_BUFFER(uint32_t, .range = range, .host = it->host_x, .name = "x"), &it->x));
    OFZ_TRY(offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = range), &it->scratch));
    return offze_buffer_create(OFFZE_BUFFER(uint32_t, .range = range, .host = it->host_y), &it->y);
}

static offze_status step(stage *it, offze_queue *queue)
{
    it->steps++;
    return combine_launch(queue, OVER(COUNT), it->x, it->y, COUNT);
}

static offze_status step_on_host(stage *it, offze_queue *queue)
{
    const offze_arg args[] = {OFFZE_USE_READ(it->x), OFFZE_USE(it->y),
                              OFFZE_VALUE(uint32_t, COUNT)};
    it->steps++;
    return offze_queue_call(queue, OFFZE_TASK(combine_on_host), args, COUNT_OF(args));
}

static offze_status step_in_a_map(stage *it)
{
    void *y;
    OFZ_TRY(offze_buffer_map(it->y, OFFZE_READ | OFFZE_WRITE, &y));
    combine_on_host(it->host_x, y, COUNT);
    it->steps++;
    return offze_buffer_unmap(it->y);
}

offze_status play_saxpy(stage *it)
{
    OFZ_TRY(set_up(it));
    OFZ_TRY(step(it, it->queue));
    it->steps++;
    return combine_launch(it->queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT)), it->x, it->y,
                          COUNT);
}

offze_status play_halo_exchange(stage *it)
{
    OFZ_TRY(set_up(it));
    OFZ_TRY(offze_queue_create(NULL, &it->other_queue));
    OFZ_TRY(offze_queue_mark(it->queue, &it->start));
    OFZ_TRY(offze_queue_prefetch(it->queue, it->x));
    for (size_t half = 0; half < 2; half++) {
        offze_queue *queue = half ? it->other_queue : it->queue;
        const offze_range rows = OFFZE_RANGE(COUNT / 10, 5), offset = OFFZE_RANGE(0, 5 * half);
        OFZ_TRY(offze_buffer_create_sub(it->y, OFFZE_SUB_BUFFER(.range = rows, .offset = offset),
                                        &it->halves[half]));
        OFZ_TRY(offze_queue_copy_region(
            queue, OFFZE_REGION(uint32_t, .range = rows, .to.buffer = it->scratch,
                                .from = {.buffer = it->x, .offset = offset})));
        OFZ_TRY(combine_launch(queue, OVER(COUNT / 2, .event = half ? &it->end : NULL), it->scratch,
                               it->halves[half], COUNT / 2));
        it->steps = 1;
    }
    OFZ_TRY(offze_queue_depend(it->queue, it->end));
    OFZ_TRY(offze_queue_write_back(it->queue, it->halves[0]));
    double seconds;
    OFZ_TRY(offze_event_get_duration(it->end, &seconds));
    OFZ_TRY(offze_event_get_elapsed(it->start, it->end, &seconds));
    OFZ_TRY(step_in_a_map(it));
    return step(it, it->other_queue);
}

static offze_status record_iteration(stage *it)
{
    void *pooled;
    OFZ_TRY(offze_queue_begin_graph(it->queue));
    OFZ_TRY(offze_queue_alloc(it->queue, BYTES, &pooled));
    OFZ_TRY(offze_queue_fill(it->queue, pooled, "abc", 3, 4));
    OFZ_TRY(offze_queue_free(it->queue, pooled));
    OFZ_TRY(offze_queue_copy_buffer(it->queue, it->scratch, it->x));
    OFZ_TRY(combine_launch(it->queue, OVER(COUNT, .label = "update"), it->scratch, it->y, 0));
    OFZ_TRY(step_on_host(it, it->queue));
    return offze_queue_end_graph(it->queue, &it->graph);
}

static offze_status check_sum(stage *it)
{
    uint32_t sum;
    OFZ_TRY(offze_queue_reduce(it->queue,
                               OFFZE_REDUCTION(uint32_t, .x = OFFZE_USE(it->x), .result = &sum)));
    for (size_t i = 0; i < COUNT; i++)
        sum -= it->host_x[i];
    return sum ? offze_set_last_error(OFFZE_ERROR_DAMAGED, "the sum is wrong") : OFFZE_OK;
}

offze_status play_recorded_solver(stage *it)
{
    OFZ_TRY(set_up(it));
    OFZ_TRY(record_iteration(it));
    OFZ_TRY(offze_graph_replay(it->graph));
    OFZ_TRY(offze_graph_set_value(it->graph, "update", "count", OFFZE_VALUE(uint32_t, COUNT)));
    it->steps += 2;
    OFZ_TRY(offze_graph_replay(it->graph));
    OFZ_TRY(check_sum(it));
    OFZ_TRY(offze_graph_write_dot(it->graph, scratch_path("solver.dot")));
    return offze_queue_trim(it->queue);
}

offze_status play_host_tasks(stage *it)
{
    OFZ_TRY(set_up(it));
    OFZ_TRY(offze_queue_create(NULL, &it->other_queue));
    OFZ_TRY(step(it, it->queue));
    OFZ_TRY(step_on_host(it, it->queue));
    OFZ_TRY(step(it, it->queue));
    OFZ_TRY(offze_queue_mark(it->queue, &it->end));
    OFZ_TRY(step(it, it->other_queue));
    OFZ_TRY(offze_event_wait(it->end));
    return offze_queue_wait_for(it->other_queue, 60);
}

offze_status play_two_devices(stage *it)
{
    OFZ_TRY(set_up(it));
    OFZ_TRY(offze_queue_create(OFFZE_QUEUE(.device = it->other_device), &it->other_queue));
    OFZ_TRY(step(it, it->queue));
    OFZ_TRY(step(it, it->other_queue));
    OFZ_TRY(offze_memory_alloc(it->other_device, OFFZE_MEMORY_DEVICE, BYTES, &it->remote_memory));
    OFZ_TRY(offze_memory_alloc(offze_queue_get_device(it->queue), OFFZE_MEMORY_PINNED, BYTES,
                               &it->memory));
    OFZ_TRY(offze_queue_copy(it->queue, it->remote_memory, it->host_x, BYTES));
    OFZ_TRY(offze_queue_copy(it->queue, it->memory, it->remote_memory, BYTES));
    it->steps++;
    return combine_launch(it->queue, OVER(COUNT), (uint32_t *)it->memory, it->y, COUNT);
}

offze_status play_loaded_program(stage *it)
{
    OFZ_TRY(offze_program_load(common_bundle_path(), &it->program));
    OFZ_TRY(set_up(it));
    offze_device *device = offze_queue_get_device(it->queue);
    ze_module_handle_t module;
    const offze_image *image;
    offze_kernel *kernel;
    OFZ_TRY(offze_program_get_ze(it->program, device, &module));
    OFZ_TRY(offze_program_get_native_image(it->program, device, &image));
    OFZ_TRY(offze_program_adopt(device, module, NULL, OFFZE_BORROW, &it->adopted));
    OFZ_TRY(offze_program_find_kernel(it->adopted, "combine", &kernel));
    const offze_arg args[] = {OFFZE_USE(it->x), OFFZE_USE(it->y), OFFZE_VALUE(uint32_t, COUNT)};
    it->steps++;
    return offze_queue_launch(it->queue, kernel, OVER(COUNT), args, COUNT_OF(args));
}
