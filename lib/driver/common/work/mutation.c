/* Changing the arguments of a closed list's launches. A command's id is its place in the list. */
#include "driver/common/entry_points.h"
#include "driver/common/result.h"
#include "driver/common/work/list.h"

static ze_result_t get_next_id(ofz_core_list *list, const ofz_ze_mutable_desc *desc, uint64_t *id)
{
    OFZ_ZE_REQUIRE(list, desc && id);
    OFZ_ZE_CHECK(list->is_mutable && !list->is_closed, INVALID_ARGUMENT);
    OFZ_ZE_CHECK(!(desc->flags & ~(uint32_t)OFZ_ZE_MUTABLE_ARGUMENTS), UNSUPPORTED_FEATURE);
    *id = list->commands.count;
    return ZE_RESULT_SUCCESS;
}

/* The place of a parameter's value in the list's data. */
static ze_result_t find_slot(const ofz_core_list *list, const ofz_ze_mutable_argument_desc *change,
                             unsigned char **slot, size_t *size)
{
    OFZ_ZE_CHECK(change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC, UNSUPPORTED_FEATURE);
    OFZ_ZE_CHECK(change->commandId < list->linked_count, INVALID_ARGUMENT);
    const ofz_backend_command *command = &list->commands.items[change->commandId];
    OFZ_ZE_CHECK(command->kind == OFZ_BACKEND_LAUNCH, INVALID_ARGUMENT);
    const ofz_native_kernel *signature = command->launch.signature;
    OFZ_ZE_CHECK(change->argIndex < signature->parameters.count, INVALID_KERNEL_ARGUMENT_INDEX);
    const ofz_native_parameter *parameter = &signature->parameters.items[change->argIndex];
    OFZ_ZE_CHECK(parameter->kind != OFFZE_PARAMETER_LOCAL, UNSUPPORTED_FEATURE);
    OFZ_ZE_CHECK(!change->pArgValue || change->argSize == parameter->size,
                 INVALID_KERNEL_ARGUMENT_SIZE);
    *slot = (unsigned char *)command->launch.arguments + parameter->offset;
    *size = parameter->size;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t update(ofz_core_list *list, const ofz_ze_mutable_desc *changes)
{
    unsigned char *slot;
    size_t size;
    OFZ_ZE_REQUIRE(list, changes);
    OFZ_ZE_CHECK(list->is_mutable, INVALID_ARGUMENT);
    const ofz_ze_mutable_argument_desc *change;
    for (change = changes->pNext; change; change = change->pNext)
        OFZ_ZE_TRY(find_slot(list, change, &slot, &size));
    for (change = changes->pNext; change; change = change->pNext) {
        OFZ_ZE_TRY(find_slot(list, change, &slot, &size));
        if (change->pArgValue)
            memcpy(slot, change->pArgValue, size);
        else
            memset(slot, 0, size);
    }
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

void ofz_add_mutation_entries(ofz_entry_points *table)
{
    table->zeCommandListGetNextCommandIdExp = get_next_id;
    table->zeCommandListUpdateMutableCommandsExp = update;
}
