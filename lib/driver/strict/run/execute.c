#include "driver/strict/run/execute.h"

#include <string.h>

#include "driver/strict/run/cache.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/state/clock.h"
#include "driver/strict/state/guard.h"
#include "driver/strict/state/profile.h"
#include "driver/strict/state/strays.h"

static ze_result_t place_argument(const strict_job *job, const strict_access *access,
                                  void **pointer)
{
    const strict_allocation *allocation = access->allocation;
    unsigned char *address = ofz_strict_address_for(job, access);
    *pointer = address;
    if (!allocation || !allocation->block.start)
        return ZE_RESULT_SUCCESS;
    return ofz_strict_watch_argument(allocation, address - (access->box.start - allocation->start));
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
            if (pointer && access)
                OFZ_ZE_TRY(place_argument(job, access++, &pointer));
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
    OFZ_ZE_TRY(ofz_strict_watch_kernel(ofz_strict_engine_list(), command->title));
    OFZ_ZE_TRY(set_arguments(job));
    OFZ_ZE_TRY(ofz_real.ze.Kernel.pfnSetGroupSize(kernel, size[0], size[1], size[2]));
    OFZ_ZE_TRY(
        ofz_real.ze.KernelExp.pfnSetGlobalOffsetExp(kernel, offset[0], offset[1], offset[2]));
    return ofz_real.ze.CommandList.pfnAppendLaunchKernel(ofz_strict_engine_list(), kernel,
                                                         &command->group_count, timer, 0, NULL);
}

static ze_result_t copy(const strict_job *job, ze_event_handle_t timer)
{
    const strict_access *target = job->command->accesses.items;
    const strict_box *to = &target->box, *from = &target[1].box;
    void *address = ofz_strict_address_for(job, target);
    if (strict_row_count(to) == 1)
        return ofz_real.ze.CommandList.pfnAppendMemoryCopy(ofz_strict_engine_list(), address,
                                                           from->start, to->width, timer, 0, NULL);
    const ze_copy_region_t region = {.width = (uint32_t)to->width,
                                     .height = (uint32_t)to->height,
                                     .depth = to->depth > 1 ? (uint32_t)to->depth : 0};
    return ofz_real.ze.CommandList.pfnAppendMemoryCopyRegion(
        ofz_strict_engine_list(), address, &region, (uint32_t)to->row_pitch,
        (uint32_t)to->slice_pitch, from->start, &region, (uint32_t)from->row_pitch,
        (uint32_t)from->slice_pitch, timer, 0, NULL);
}

static ze_result_t fill(const strict_job *job, const void *pattern, size_t pattern_size,
                        ze_event_handle_t timer)
{
    const strict_access *target = job->command->accesses.items;
    return ofz_real.ze.CommandList.pfnAppendMemoryFill(
        ofz_strict_engine_list(), ofz_strict_address_for(job, target), pattern, pattern_size,
        target->box.width, timer, 0, NULL);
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
        return ofz_real.ze.CommandList.pfnAppendBarrier(ofz_strict_engine_list(), timer, 0, NULL);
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
    if (ofz_strict_profile.has_fixed_clock) {
        ze_kernel_timestamp_data_t span = ofz_strict_fixed_span(command->kernel != NULL);
        if (signal)
            signal->span = span;
    }
    if (!signal || !signal->real)
        return NULL;
    ofz_strict_finish_through(signal->real_ticket);
    ofz_strict_fail_later(ofz_real.ze.Event.pfnHostReset(signal->real));
    signal->real_ticket = ofz_strict_last_ticket() + 1;
    return signal->real;
}

uint64_t ofz_strict_execute(const strict_job *job)
{
    const strict_command *command = job->command;
    ze_event_handle_t timer = start_timer(command);
    if (!timer && !command->kernel && command->accesses.count == 0)
        return ofz_strict_last_ticket();
    open_memory_for(command);
    ofz_strict_fail_later(issue(job, timer));
    return ofz_strict_issue_ticket();
}
