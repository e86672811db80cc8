/* Appending barriers, event commands and launches. */
#include <stdio.h>
#include <string.h>

#include "base/intern.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/api/kernel.h"
#include "driver/strict/api/list.h"
#include "driver/strict/state/profile.h"

static ze_result_t add_barrier(strict_list *list, strict_events events)
{
    STRICT_COMMAND(STRICT_BARRIER, &list->object, NULL, 0);
    command->follows_all = events.wait_count == 0;
    return ofz_strict_append(list, command, events);
}

static ze_result_t append_barrier(ze_command_list_handle_t handle, ze_event_handle_t signal,
                                  uint32_t wait_count, ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendBarrier, handle);
    return add_barrier(list, (strict_events){signal, wait_count, waits});
}

static ze_result_t append_ranges_barrier(ze_command_list_handle_t handle, uint32_t range_count,
                                         const size_t *sizes, const void **ranges,
                                         ze_event_handle_t signal, uint32_t wait_count,
                                         ze_event_handle_t *waits)
{
    STRICT_APPEND(zeCommandListAppendMemoryRangesBarrier, handle);
    STRICT_RULE(range_count == 0 || (sizes && ranges), INVALID_NULL_POINTER, "the ranges are NULL");
    STRICT_COMMAND(STRICT_BARRIER, &list->object, NULL, 0);
    command->follows_all = true;
    return ofz_strict_append(list, command, (strict_events){signal, wait_count, waits});
}

static ze_result_t append_wait(ze_command_list_handle_t handle, uint32_t count,
                               ze_event_handle_t *events)
{
    STRICT_APPEND(zeCommandListAppendWaitOnEvents, handle);
    STRICT_REQUIRE(events);
    return count ? add_barrier(list, (strict_events){NULL, count, events}) : ZE_RESULT_SUCCESS;
}

/* Unlike a barrier, it says nothing of the commands before it. */
static ze_result_t append_signal(ze_command_list_handle_t handle, ze_event_handle_t event)
{
    STRICT_APPEND(zeCommandListAppendSignalEvent, handle);
    STRICT_COMMAND(STRICT_SIGNAL, &list->object, NULL, 0);
    OFZ_ZE_TRY(ofz_strict_add_event(list, command, event, &command->signal));
    return ofz_strict_append(list, command, (strict_events){0});
}

static ze_result_t append_reset(ze_command_list_handle_t handle, ze_event_handle_t event)
{
    STRICT_APPEND(zeCommandListAppendEventReset, handle);
    STRICT_COMMAND(STRICT_RESET, &list->object, NULL, 0);
    OFZ_ZE_TRY(ofz_strict_add_event(list, command, event, &command->event));
    return ofz_strict_append(list, command, (strict_events){0});
}

static ze_result_t add_pointer(strict_command *command, size_t index, unsigned char *pointer)
{
    const strict_kernel *kernel = command->kernel;
    const ofz_native_parameter *parameter = &kernel->signature->parameters.items[index];
    strict_allocation *allocation;
    OFZ_ZE_TRY(ofz_strict_find_argument(kernel, index, pointer, &allocation));
    size_t offset = (size_t)(pointer - allocation->start);
    STRICT_RULE(offset < allocation->size, INVALID_ARGUMENT,
                "argument %zu of kernel '%s' is past the end of %s", index, kernel->name,
                allocation->object.name);
    STRICT_RULE(allocation->size <= ofz_strict_profile.allocation_limit ||
                    !kernel->module->has_32_bit_offsets,
                INVALID_ARGUMENT,
                "argument %zu of kernel '%s' is in an allocation of %zu bytes, and its module was "
                "built without -ze-opt-greater-than-4GB-buffer-required",
                index, kernel->name, allocation->size);
    return ofz_strict_add_access(
        command, (strict_access){.allocation = allocation,
                                 .box = strict_line(pointer, allocation->size - offset),
                                 .writes = parameter->access & OFFZE_WRITE,
                                 .parameter = parameter,
                                 .element_size = parameter->alignment});
}

static ze_result_t add_arguments(strict_command *command)
{
    const strict_kernel *kernel = command->kernel;
    uint64_t local_bytes = kernel->static_local_bytes;
    const size_t own_count = ofz_native_own_parameters(&kernel->module->image, kernel->signature);
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        const ofz_native_parameter *parameter = &kernel->signature->parameters.items[i];
        STRICT_RULE(kernel->is_set[i] || i >= own_count, INVALID_KERNEL_ARGUMENT_INDEX,
                    "argument %zu of kernel '%s' has not been set", i, kernel->name);
        union {
            unsigned char *pointer;
            uint64_t size;
        } slot = {0};
        if (parameter->kind != OFFZE_PARAMETER_VALUE)
            memcpy(&slot, command->bytes + parameter->offset, sizeof slot);
        if (parameter->kind == OFFZE_PARAMETER_LOCAL)
            local_bytes += OFZ_MIN(slot.size, UINT32_MAX);
        else if (slot.pointer)
            OFZ_ZE_TRY(add_pointer(command, i, slot.pointer));
    }
    bool fits = local_bytes <= OFZ_MIN(ofz_real.compute.maxSharedLocalMemory, STRICT_LOCAL_BYTES);
    return fits ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
}

static bool is_argument(const strict_command *command, const strict_allocation *allocation)
{
    OFZ_EACH (access, &command->accesses)
        if (access->allocation == allocation)
            return true;
    return false;
}

ze_result_t ofz_strict_renew_accesses(strict_command *launch)
{
    size_t kept = 0;
    OFZ_EACH (object, &launch->objects)
        if ((*object)->kind == STRICT_ALLOCATION)
            ofz_strict_release(*object);
        else
            launch->objects.items[kept++] = *object;
    launch->objects.count = kept;
    launch->accesses.count = 0;
    return add_arguments(launch);
}

/* Pointers inside a by-value argument can be seen here. Those inside buffers fault when used. */
static ze_result_t check_indirect_access(const strict_command *command)
{
    const strict_kernel *kernel = command->kernel;
    if (!kernel->signature->follows_pointers || command->state.indirect_access ||
        ofz_strict_has_resident_memory())
        return ZE_RESULT_SUCCESS;
    for (size_t at = 0; at + sizeof(void *) <= command->size; at += sizeof(void *)) {
        void *word;
        memcpy(&word, command->bytes + at, sizeof word);
        const strict_allocation *allocation = ofz_strict_allocation_at(word);
        STRICT_RULE(!allocation || is_argument(command, allocation), INVALID_ARGUMENT,
                    "kernel '%s' is given a pointer to %s inside a value, without "
                    "zeKernelSetIndirectAccess or residency",
                    kernel->name, allocation->object.name);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_launch(const strict_list *list, const strict_kernel *kernel)
{
    STRICT_RULE(list->ordinal != ofz_strict_profile.copy_ordinal, INVALID_COMMAND_LIST_TYPE,
                "%s is for a copy engine (ordinal %u), which cannot launch kernel '%s'",
                list->object.name, list->ordinal, kernel->name);
    OFZ_ZE_TRY(ofz_strict_check_context(&kernel->object, &list->object));
    STRICT_RULE(strict_are_peers(kernel->module->device, list->device), INVALID_ARGUMENT,
                "kernel '%s' was built for %s, and %s is on %s", kernel->name,
                kernel->module->device->name, list->object.name, list->device->name);
    STRICT_RULE(kernel->state.group_size[0] > 0, INVALID_GROUP_SIZE_DIMENSION,
                "the group size of kernel '%s' has not been set", kernel->name);
    STRICT_RULE(kernel->signature->argument_bytes <= STRICT_ARGUMENT_BYTES,
                INVALID_KERNEL_ARGUMENT_SIZE, "kernel '%s' has %u bytes of arguments, over %d",
                kernel->name, kernel->signature->argument_bytes, STRICT_ARGUMENT_BYTES);
    return ZE_RESULT_SUCCESS;
}

static _Thread_local const char *next_title;

void ofz_strict_title_next_launch(const char *title)
{
    next_title = title;
}

static const char *plain_title(const strict_kernel *kernel)
{
    char title[128];
    snprintf(title, sizeof title, "kernel '%.100s'", kernel->name);
    return ofz_intern(title);
}

static ze_result_t append_launch(ze_command_list_handle_t handle, ze_kernel_handle_t kernel_handle,
                                 const ze_group_count_t *groups, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits)
{
    const char *title = next_title;
    next_title = NULL;
    STRICT_APPEND(zeCommandListAppendLaunchKernel, handle);
    STRICT_FIND(strict_kernel, kernel, kernel_handle, STRICT_KERNEL);
    STRICT_REQUIRE(groups);
    OFZ_ZE_TRY(check_launch(list, kernel));
    /* An unoptimized kernel may need implicit arguments. This is a refusal, and no violation. */
    OFZ_ZE_CHECK(!list->is_mutable || !(kernel->module->image.options & OFZ_OPTION_NO_OPTIMIZATION),
                 INVALID_ARGUMENT);
    const uint32_t counts[3] = {groups->groupCountX, groups->groupCountY, groups->groupCountZ};
    for (int axis = 0; axis < 3 && kernel->reads_range; axis++)
        STRICT_RULE((uint64_t)counts[axis] * kernel->state.group_size[axis] <= UINT32_MAX,
                    INVALID_GLOBAL_WIDTH_DIMENSION,
                    "kernel '%s' reads its global size, which wraps at 32 bits in dimension %d",
                    kernel->name, axis);
    STRICT_COMMAND(STRICT_LAUNCH, &list->object, kernel->arguments,
                   kernel->signature->argument_bytes);
    OFZ_ZE_TRY(ofz_strict_add_object(command, &kernel->object));
    command->title = title ? title : plain_title(kernel);
    OFZ_ZE_CHECK(command->title, OUT_OF_HOST_MEMORY);
    command->kernel = kernel;
    command->state = kernel->state;
    command->group_count = *groups;
    OFZ_ZE_TRY(add_arguments(command));
    OFZ_ZE_TRY(check_indirect_access(command));
    return ofz_strict_append(list, command, (strict_events){signal, wait_count, waits});
}

void ofz_strict_wrap_appends(ze_dditable_t *table)
{
    table->CommandList.pfnAppendBarrier = append_barrier;
    table->CommandList.pfnAppendMemoryRangesBarrier = append_ranges_barrier;
    table->CommandList.pfnAppendWaitOnEvents = append_wait;
    table->CommandList.pfnAppendSignalEvent = append_signal;
    table->CommandList.pfnAppendEventReset = append_reset;
    table->CommandList.pfnAppendLaunchKernel = append_launch;
}
