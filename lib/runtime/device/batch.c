#include "runtime/device/batch.h"

#include "base/clock.h"

static offze_status start_runner(ofz_runner *runner)
{
    offze_device *device = runner->device;
    ze_command_queue_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = device->compute.ordinal,
        .index = runner->seat.index,
        .priority = runner->seat.priority,
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
    };
    ze_command_queue_handle_t queue;
    OFZ_TRY(OFZ_ZE(device->ze, zeCommandQueueCreate, device->context->handle, device->handle, &desc,
                   &queue));
    runner->queue = queue;
    return OFFZE_OK;
}

static offze_status add_fence(ofz_batch *batch, ofz_runner *runner)
{
    ze_fence_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_FENCE_DESC};
    ze_fence_handle_t fence;
    if (!runner->queue)
        OFZ_TRY(start_runner(runner));
    OFZ_TRY(OFZ_ZE(runner->device->ze, zeFenceCreate, runner->queue, &desc, &fence));
    batch->runner = runner;
    batch->fence = fence;
    return OFFZE_OK;
}

offze_status ofz_batch_open(ofz_batch *batch, offze_device *device, ofz_runner *runner,
                            bool wants_mutable)
{
    if (runner && !batch->fence)
        OFZ_TRY(add_fence(batch, runner));
    /* A list is mutable, or not, from its creation on. */
    if (batch->list.is_mutable || (wants_mutable && device->info.has_mutable_lists))
        ofz_list_destroy(&batch->list);
    if (!batch->list.handle)
        return ofz_list_create_regular(&batch->list, device, wants_mutable);
    batch->list.needs_barrier = false;
    ofz_reports_give_back(&batch->list.reports);
    return OFZ_ZE(device->ze, zeCommandListReset, batch->list.handle);
}

offze_status ofz_batch_close(ofz_batch *batch)
{
    return OFZ_ZE(batch->list.ze, zeCommandListClose, batch->list.handle);
}

offze_status ofz_batch_run(ofz_batch *batch)
{
    batch->running = false;
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeFenceReset, batch->fence));
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeCommandQueueExecuteCommandLists, batch->runner->queue, 1,
                   &batch->list.handle, batch->fence));
    batch->running = true;
    return OFFZE_OK;
}

offze_status ofz_batch_wait(const ofz_batch *batch, uint64_t deadline, bool *done)
{
    if (deadline != 0)
        OFZ_ASSERT_MAY_BLOCK();
    ze_result_t result =
        batch->running
            ? batch->list.ze->zeFenceHostSynchronize(batch->fence, ofz_time_until(deadline))
            : ZE_RESULT_SUCCESS;
    *done = result == ZE_RESULT_SUCCESS;
    return result == ZE_RESULT_NOT_READY ? OFFZE_OK
                                         : ofz_ze_check(result, "zeFenceHostSynchronize");
}

void ofz_batch_destroy(ofz_batch *batch)
{
    if (batch->running) /* the fence may fire a moment after the last command's event */
        batch->list.ze->zeFenceHostSynchronize(batch->fence, OFZ_FOREVER);
    ofz_list_destroy(&batch->list);
    if (batch->fence)
        batch->runner->device->ze->zeFenceDestroy(batch->fence);
    *batch = (ofz_batch){0};
}

/* Takes the oldest if it is done, and otherwise adds one: the stream's limit on pending events
 * bounds their number. */
static offze_status take_bridge(ofz_runner *runner)
{
    ofz_bridge *newest = runner->newest_bridge;
    bool oldest_is_done = false;
    if (newest)
        OFZ_TRY(ofz_batch_wait(&newest->next->batch, 0, &oldest_is_done));
    ofz_bridge *taken = oldest_is_done ? newest->next : calloc(1, sizeof *taken);
    if (!taken)
        return ofz_out_of_memory();
    if (!oldest_is_done) {
        taken->next = newest ? newest->next : taken;
        (newest ? newest : taken)->next = taken;
    }
    taken->batch.running = false;
    runner->newest_bridge = taken;
    return OFFZE_OK;
}

static offze_status run_bridge(ofz_runner *runner,
                               offze_status (*append)(ofz_list *, ze_event_handle_t),
                               ze_event_handle_t event)
{
    OFZ_TRY(take_bridge(runner));
    ofz_batch *bridge = &runner->newest_bridge->batch;
    OFZ_TRY(ofz_batch_open(bridge, runner->device, runner, false));
    OFZ_TRY(append(&bridge->list, event));
    OFZ_TRY(ofz_batch_close(bridge));
    return ofz_batch_run(bridge);
}

offze_status ofz_runner_wait(ofz_runner *runner, ze_event_handle_t event)
{
    return run_bridge(runner, ofz_list_wait, event);
}

offze_status ofz_runner_signal(ofz_runner *runner, ze_event_handle_t event)
{
    return run_bridge(runner, ofz_list_barrier, event);
}

void ofz_runner_destroy(ofz_runner *runner)
{
    while (runner->newest_bridge) {
        ofz_bridge *oldest = runner->newest_bridge->next;
        runner->newest_bridge->next = oldest->next;
        if (oldest == runner->newest_bridge)
            runner->newest_bridge = NULL;
        ofz_batch_destroy(&oldest->batch);
        free(oldest);
    }
    if (runner->queue)
        runner->device->ze->zeCommandQueueDestroy(runner->queue);
    runner->queue = NULL;
}
