/* Changing the arguments and ranges of a closed list's launches. A command's id is its place in the
 * list. */
#include "driver/common/entry_points.h"
#include "driver/common/kernel.h"
#include "driver/common/result.h"
#include "driver/common/work/list.h"

static ze_result_t get_next_id(ofz_core_list *list, const ofz_ze_mutable_desc *desc, uint64_t *id)
{
    OFZ_ZE_REQUIRE(list, desc && id);
    OFZ_ZE_CHECK(list->is_mutable && !list->is_closed, INVALID_ARGUMENT);
    OFZ_ZE_CHECK(!(desc->flags & ~(uint32_t)OFZ_ZE_MUTABLE_ARGUMENTS_AND_RANGE),
                 UNSUPPORTED_FEATURE);
    *id = list->commands.count;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t change_argument(const ofz_launch_command *launch,
                                   const ofz_ze_mutable_argument_desc *change, bool is_trial)
{
    OFZ_ZE_CHECK(change->argIndex < launch->signature->parameters.count,
                 INVALID_KERNEL_ARGUMENT_INDEX);
    const ofz_native_parameter *parameter = &launch->signature->parameters.items[change->argIndex];
    OFZ_ZE_CHECK(parameter->kind != OFFZE_PARAMETER_LOCAL, UNSUPPORTED_FEATURE);
    OFZ_ZE_CHECK(!change->pArgValue || change->argSize == parameter->size,
                 INVALID_KERNEL_ARGUMENT_SIZE);
    unsigned char *slot = (unsigned char *)launch->arguments + parameter->offset;
    if (!is_trial && change->pArgValue)
        memcpy(slot, change->pArgValue, parameter->size);
    else if (!is_trial)
        memset(slot, 0, parameter->size);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t apply(ofz_core_list *list, const ofz_ze_mutation *change, bool is_trial)
{
    OFZ_ZE_CHECK(change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC ||
                     change->stype == OFZ_ZE_STYPE_MUTABLE_GROUP_COUNT_DESC ||
                     change->stype == OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC,
                 UNSUPPORTED_FEATURE);
    OFZ_ZE_CHECK(change->commandId < list->linked_count, INVALID_ARGUMENT);
    ofz_backend_command *command = &list->commands.items[change->commandId];
    OFZ_ZE_CHECK(command->kind == OFZ_BACKEND_LAUNCH, INVALID_ARGUMENT);
    if (change->stype == OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC)
        return change_argument(&command->launch, &change->argument, is_trial);
    ofz_launch_command launch = command->launch;
    if (change->stype == OFZ_ZE_STYPE_MUTABLE_OFFSET_DESC) {
        launch.global_offset[0] = change->offset.offsetX;
        launch.global_offset[1] = change->offset.offsetY;
        launch.global_offset[2] = change->offset.offsetZ;
    } else {
        const ze_group_count_t *groups = change->groups.pGroupCount;
        OFZ_ZE_CHECK(groups && groups->groupCountX && groups->groupCountY && groups->groupCountZ,
                     INVALID_ARGUMENT);
        OFZ_ZE_TRY(ofz_core_launch_set_groups(&launch, list->device, groups));
    }
    if (!is_trial)
        command->launch = launch;
    return ZE_RESULT_SUCCESS;
}

/* All are tried first, so that a refused update changes nothing. */
static ze_result_t update(ofz_core_list *list, const ofz_ze_mutable_desc *changes)
{
    OFZ_ZE_REQUIRE(list, changes);
    OFZ_ZE_CHECK(list->is_mutable, INVALID_ARGUMENT);
    for (int is_trial = 1; is_trial >= 0; is_trial--)
        for (const ofz_ze_mutation *change = changes->pNext; change; change = change->pNext)
            OFZ_ZE_TRY(apply(list, change, is_trial));
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

void ofz_add_mutation_entries(ofz_entry_points *table)
{
    table->zeCommandListGetNextCommandIdExp = get_next_id;
    table->zeCommandListUpdateMutableCommandsExp = update;
}
