#include "driver/strict/engine.h"

#include <sched.h>
#include <string.h>

#include "base/clock.h"
#include "driver/strict/cache.h"
#include "driver/strict/clock.h"
#include "driver/strict/list.h"
#include "driver/strict/profile.h"

static ze_command_list_handle_t list;
static uint64_t issued, finished;

/* Threads share one event to wait on. It is moved up when none of them is using it. */
static ze_event_pool_handle_t marker_pool;
static ze_event_handle_t marker;
static uint64_t marker_ticket;
static size_t marker_users;

ze_result_t ofz_strict_start_engine(void)
{
    const ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                               .flags = STRICT_QUEUE_FLAG_IN_ORDER,
                                               .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    const ze_dditable_t *ze = &ofz_real.ze;
    OFZ_ZE_TRY(
        ze->CommandList.pfnCreateImmediate(ofz_real.context, ofz_real.device, &list_desc, &list));
    OFZ_ZE_TRY(ze->EventPool.pfnCreate(ofz_real.context, &pool_desc, 0, NULL, &marker_pool));
    return ze->Event.pfnCreate(marker_pool, &desc, &marker);
}

static void note_finished(uint64_t ticket)
{
    finished = OFZ_MAX(finished, ticket);
    if (finished == issued)
        ofz_strict_close_all_memory();
}

void ofz_strict_finish(void)
{
    if (finished < issued)
        ofz_strict_fail_later(ofz_real.list_synchronize(list, UINT64_MAX));
    note_finished(issued);
}

void ofz_strict_finish_through(uint64_t ticket)
{
    if (finished < ticket)
        ofz_strict_finish();
}

static ze_result_t move_marker(void)
{
    OFZ_ZE_TRY(ofz_real.ze.Event.pfnHostReset(marker));
    OFZ_ZE_TRY(ofz_real.ze.CommandList.pfnAppendBarrier(list, marker, 0, NULL));
    marker_ticket = issued;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t await_marker(uint64_t deadline)
{
    uint64_t now = ofz_now(), timeout = deadline > now ? deadline - now : 0;
    marker_users++;
    ofz_strict_unlock();
    ze_result_t result =
        ofz_real.ze.Event.pfnHostSynchronize(marker, deadline == UINT64_MAX ? deadline : timeout);
    ofz_strict_lock();
    marker_users--;
    if (result == ZE_RESULT_SUCCESS)
        note_finished(marker_ticket);
    return result;
}

ze_result_t ofz_strict_await_ticket(uint64_t ticket, uint64_t deadline)
{
    while (finished < ticket) {
        if (marker_ticket > finished) {
            OFZ_ZE_TRY(await_marker(deadline));
        } else if (marker_users == 0) {
            OFZ_ZE_TRY(move_marker());
        } else {
            ofz_strict_unlock();
            sched_yield();
            ofz_strict_lock();
        }
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_arguments(const strict_job *job)
{
    const strict_command *command = job->command;
    const strict_access *access = command->accesses.items;
    uint32_t index = 0;
    OFZ_EACH (parameter, &command->kernel->signature->parameters) {
        const void *value = command->bytes + parameter->offset;
        size_t size = parameter->size;
        void *pointer;
        if (parameter->kind == OFFZE_PARAMETER_LOCAL) {
            memcpy(&size, value, sizeof size);
            value = NULL;
        } else if (strict_is_pointer(parameter)) {
            memcpy(&pointer, value, sizeof pointer);
            pointer = pointer ? ofz_strict_address_for(job, access++) : NULL;
            value = pointer ? &pointer : NULL;
        }
        OFZ_ZE_TRY(
            ofz_real.ze.Kernel.pfnSetArgumentValue(command->kernel->real, index++, size, value));
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t launch(const strict_job *job, ze_event_handle_t timer)
{
    const strict_command *command = job->command;
    const uint32_t *size = command->state.group_size, *offset = command->state.global_offset;
    ze_kernel_handle_t kernel = command->kernel->real;
    OFZ_ZE_TRY(set_arguments(job));
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnSetGroupSize(kernel, size[0], size[1], size[2]));
    OFZ_ZE_TRY(
        ofz_real.ze.KernelExp.pfnSetGlobalOffsetExp(kernel, offset[0], offset[1], offset[2]));
    return ofz_real.ze.CommandList.pfnAppendLaunchKernel(list, kernel, &command->group_count, timer,
                                                         0, NULL);
}

static ze_result_t copy(const strict_job *job, ze_event_handle_t timer)
{
    const strict_access *target = job->command->accesses.items;
    const strict_box *to = &target->box, *from = &target[1].box;
    void *address = ofz_strict_address_for(job, target);
    if (strict_row_count(to) == 1)
        return ofz_real.ze.CommandList.pfnAppendMemoryCopy(list, address, from->start, to->width,
                                                           timer, 0, NULL);
    const ze_copy_region_t region = {.width = (uint32_t)to->width,
                                     .height = (uint32_t)to->height,
                                     .depth = to->depth > 1 ? (uint32_t)to->depth : 0};
    return ofz_real.ze.CommandList.pfnAppendMemoryCopyRegion(
        list, address, &region, (uint32_t)to->row_pitch, (uint32_t)to->slice_pitch, from->start,
        &region, (uint32_t)from->row_pitch, (uint32_t)from->slice_pitch, timer, 0, NULL);
}

static ze_result_t fill(const strict_job *job, const void *pattern, size_t pattern_size,
                        ze_event_handle_t timer)
{
    const strict_access *target = job->command->accesses.items;
    return ofz_real.ze.CommandList.pfnAppendMemoryFill(list, ofz_strict_address_for(job, target),
                                                       pattern, pattern_size, target->box.width,
                                                       timer, 0, NULL);
}

static ze_result_t issue(const strict_job *job, ze_event_handle_t timer)
{
    if (job->command->kernel)
        return launch(job, timer);
    switch (job->command->kind) {
    case STRICT_COPY:
        return copy(job, timer);
    case STRICT_FILL:
        return fill(job, job->command->bytes, job->command->size, timer);
    case STRICT_TIMESTAMP:
        return fill(job, &(uint64_t){ofz_strict_global_ticks()}, sizeof(uint64_t), timer);
    default:
        return ofz_real.ze.CommandList.pfnAppendBarrier(list, timer, 0, NULL);
    }
}

/* A kernel that follows pointers into memory which it has no right to must fault. */
static void open_memory_for(const strict_command *command)
{
    if (command->state.indirect_access & ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE) {
        ofz_strict_open_all_memory(false);
    } else if (command->kernel && command->kernel->signature->follows_pointers) {
        ofz_strict_finish();
        ofz_strict_open_all_memory(true);
    }
    OFZ_EACH (access, &command->accesses)
        if (access->allocation)
            ofz_strict_open_memory(access->allocation);
}

/* The real event that is to take the job's time, if any. */
static ze_event_handle_t start_timer(const strict_command *command)
{
    strict_event *signal = command->signal;
    if (ofz_profile.has_fixed_clock) {
        ze_kernel_timestamp_data_t span = ofz_strict_fixed_span(command->kernel != NULL);
        if (signal)
            signal->span = span;
    }
    if (!signal || !signal->real)
        return NULL;
    ofz_strict_finish_through(signal->real_ticket);
    ofz_strict_fail_later(ofz_real.ze.Event.pfnHostReset(signal->real));
    signal->real_ticket = issued + 1;
    return signal->real;
}

uint64_t ofz_strict_execute(const strict_job *job)
{
    const strict_command *command = job->command;
    ze_event_handle_t timer = start_timer(command);
    if (!timer && !command->kernel && command->accesses.count == 0)
        return issued;
    open_memory_for(command);
    ofz_strict_fail_later(issue(job, timer));
    return ++issued;
}
