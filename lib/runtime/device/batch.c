#include "runtime/device/batch.h"

static offze_status start_runner(ofz_runner *runner)
{
    offze_device *device = runner->device;
    ze_command_queue_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = device->compute.ordinal,
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
    };
    ze_command_queue_handle_t queue;
    OFZ_TRY(OFZ_ZE(device->ze, zeCommandQueueCreate, device->context->handle, device->handle, &desc,
                   &queue));
    runner->queue = queue;
    return OFFZE_OK;
}

offze_status ofz_batch_open(ofz_batch *batch, ofz_runner *runner)
{
    const ofz_ze *ze = runner->device->ze;
    if (!runner->queue)
        OFZ_TRY(start_runner(runner));
    if (!batch->fence) {
        ze_fence_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_FENCE_DESC};
        ze_fence_handle_t fence;
        OFZ_TRY(OFZ_ZE(ze, zeFenceCreate, runner->queue, &desc, &fence));
        batch->fence = fence;
        batch->list.ze = ze;
    }
    if (!batch->list.handle)
        return ofz_list_create_regular(&batch->list, runner->device);
    batch->list.needs_barrier = false;
    return OFZ_ZE(ze, zeCommandListReset, batch->list.handle);
}

offze_status ofz_batch_close(ofz_batch *batch)
{
    return OFZ_ZE(batch->list.ze, zeCommandListClose, batch->list.handle);
}

offze_status ofz_batch_run(ofz_batch *batch, ofz_runner *runner)
{
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeFenceReset, batch->fence));
    OFZ_TRY(OFZ_ZE(batch->list.ze, zeCommandQueueExecuteCommandLists, runner->queue, 1,
                   &batch->list.handle, batch->fence));
    batch->running = true;
    return OFFZE_OK;
}

offze_status ofz_batch_settle(ofz_batch *batch, bool block)
{
    if (!batch->running)
        return OFFZE_OK;
    ze_result_t result =
        batch->list.ze->zeFenceHostSynchronize(batch->fence, block ? UINT64_MAX : 0);
    if (result == ZE_RESULT_NOT_READY && !block)
        return OFFZE_OK;
    OFZ_TRY(ofz_ze_check(result, "zeFenceHostSynchronize"));
    batch->running = false;
    return OFFZE_OK;
}

void ofz_batch_destroy(ofz_batch *batch)
{
    const ofz_ze *ze = batch->list.ze;
    if (batch->running)
        ze->zeFenceHostSynchronize(batch->fence, UINT64_MAX);
    if (batch->list.handle)
        ze->zeCommandListDestroy(batch->list.handle);
    if (batch->fence)
        ze->zeFenceDestroy(batch->fence);
    *batch = (ofz_batch){0};
}

static offze_status run_bridge(ofz_runner *runner,
                               offze_status (*append)(ofz_list *, ze_event_handle_t),
                               ze_event_handle_t event)
{
    ofz_batch *bridge = &runner->bridges[runner->bridges_used++ % OFZ_BRIDGES];
    OFZ_TRY(ofz_batch_settle(bridge, true));
    OFZ_TRY(ofz_batch_open(bridge, runner));
    OFZ_TRY(append(&bridge->list, event));
    OFZ_TRY(ofz_batch_close(bridge));
    return ofz_batch_run(bridge, runner);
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
    for (size_t i = 0; i < OFZ_BRIDGES; i++)
        ofz_batch_destroy(&runner->bridges[i]);
    if (runner->queue)
        runner->device->ze->zeCommandQueueDestroy(runner->queue);
    runner->queue = NULL;
}
