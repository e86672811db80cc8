/* Changing the arguments and ranges of a closed list's launches. */
#include "driver/strict/api/entries.h"
#include "driver/strict/api/kernel.h"
#include "driver/strict/api/list.h"

/* An id is the number that the list's next append gets. */
static ze_result_t get_next_id(ze_command_list_handle_t handle, const ofz_ze_mutable_desc *desc,
                               uint64_t *id)
{
    STRICT_APPEND(zeCommandListGetNextCommandIdExp, handle);
    OFZ_ZE_TRY(
        ofz_strict_check_struct(desc, OFZ_ZE_STYPE_MUTABLE_ID_DESC, "MUTABLE_COMMAND_ID_EXP_DESC"));
    STRICT_REQUIRE(id);
    STRICT_RULE(list->is_mutable, INVALID_ARGUMENT, "%s is not mutable", list->object.name);
    *id = list->next_id = list->append_count + 1;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t change_argument(strict_command *launch,
                                   const ofz_ze_mutable_argument_desc *change)
{
    const strict_kernel *kernel = launch->kernel;
    STRICT_RULE(change->argIndex < kernel->signature->parameters.count,
                INVALID_KERNEL_ARGUMENT_INDEX, "kernel '%s' has no argument %u", kernel->name,
                change->argIndex);
    const ofz_native_parameter *parameter = &kernel->signature->parameters.items[change->argIndex];
    OFZ_ZE_CHECK(parameter->kind == OFFZE_PARAMETER_VALUE || strict_is_pointer(parameter),
                 UNSUPPORTED_FEATURE);
    STRICT_RULE(change->argSize == parameter->size, INVALID_KERNEL_ARGUMENT_SIZE,
                "argument %u of kernel '%s' has %u bytes, not %zu", change->argIndex, kernel->name,
                parameter->size, change->argSize);
    STRICT_REQUIRE(change->pArgValue);
    memcpy(launch->bytes + parameter->offset, change->pArgValue, parameter->size);
    return ZE_RESULT_SUCCESS;
}

/* NULL if there is none. Waits share their launch's position, so it is no earlier than its id. */
static strict_command *find_launch(const strict_list *list, uint64_t id)
{
    for (size_t i = id - 1; i < list->commands.count; i++) {
        strict_command *command = list->commands.items[i];
        if (command->kernel && command->has_id && command->position == id)
            return command;
    }
    return NULL;
}

static ze_result_t apply(const strict_list *list, const ofz_ze_mutation *change)
{
    OFZ_ZE_CHECK(change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC ||
                     change->stype == OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC ||
                     change->stype == OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC,
                 UNSUPPORTED_FEATURE);
    strict_command *launch = find_launch(list, change->commandId);
    STRICT_RULE(launch, INVALID_ARGUMENT, "no launch of %s was given the id %ju", list->object.name,
                (uintmax_t)change->commandId);
    STRICT_RULE(!launch->kernel->object.is_destroyed, INVALID_ARGUMENT,
                "kernel '%s' no longer exists", launch->kernel->name);
    if (change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC)
        return change_argument(launch, &change->argument);
    if (change->stype == OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC) {
        const ofz_ze_mutable_offset_desc *to = &change->offset;
        memcpy(launch->state.global_offset, (uint32_t[]){to->offsetX, to->offsetY, to->offsetZ},
               sizeof launch->state.global_offset);
        return ZE_RESULT_SUCCESS;
    }
    STRICT_REQUIRE(change->groups.pGroupCount);
    launch->group_count = *change->groups.pGroupCount;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t update(ze_command_list_handle_t handle, const ofz_ze_mutable_desc *changes)
{
    STRICT_CALL_ALONE(zeCommandListUpdateMutableCommandsExp, handle);
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);
    OFZ_ZE_TRY(
        ofz_strict_check_struct(changes, OFZ_ZE_STYPE_MUTATIONS_DESC, "MUTABLE_COMMANDS_EXP_DESC"));
    STRICT_RULE(list->is_mutable, INVALID_ARGUMENT, "%s is not mutable", list->object.name);
    OFZ_ZE_TRY(ofz_strict_check_idle(&list->object));
    list->is_closed = false;
    for (const ofz_ze_mutation *next = changes->pNext; next; next = next->pNext)
        OFZ_ZE_TRY(apply(list, next));
    /* Only now, since a pointer that was yet to be replaced may have been freed. */
    for (const ofz_ze_mutation *next = changes->pNext; next; next = next->pNext)
        OFZ_ZE_TRY(ofz_strict_renew_accesses(find_launch(list, next->commandId)));
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_mutations(ofz_entry_points *table)
{
    table->zeCommandListGetNextCommandIdExp = get_next_id;
    table->zeCommandListUpdateMutableCommandsExp = update;
}
