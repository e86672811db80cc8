/* Bringing a binding's handle to the state that a launch needs. */
#include "runtime/program/program.h"

offze_status ofz_binding_set_value(ofz_binding *binding, ofz_slot *slot, ofz_value value)
{
    slot->held = value;
    const void *data = value.form == OFZ_VALUE_NULL    ? NULL
                       : value.form == OFZ_VALUE_LARGE ? value.pointer
                                                       : &slot->held.bits;
    offze_status status = OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle,
                                 slot->index, value.size, data);
    if (status != OFFZE_OK) {
        slot->held.form = OFZ_VALUE_UNSET;
        binding->steady_count = SIZE_MAX;
    }
    return status;
}

static offze_status set_values(ofz_binding *binding, const ofz_value *values, size_t count)
{
    uint64_t frees = binding->context->frees;
    for (size_t i = 0; i < count; i++)
        if (frees != binding->frees_seen || values[i].form >= OFZ_VALUE_LARGE ||
            memcmp(&binding->slots[i].held, &values[i], sizeof *values) != 0)
            OFZ_TRY(ofz_binding_set_value(binding, &binding->slots[i], values[i]));
    binding->frees_seen = frees;
    return OFFZE_OK;
}

static offze_status set_grouping(ofz_binding *binding, const ofz_grouping *wanted)
{
    ofz_grouping *held = &binding->grouping;
    const uint32_t *local = wanted->local, *offset = wanted->offset;
    if (memcmp(held->local, local, sizeof held->local) != 0)
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSetGroupSize, binding->handle, local[0], local[1],
                       local[2]));
    memcpy(held->local, local, sizeof held->local);
    if (memcmp(held->offset, offset, sizeof held->offset) != 0)
        OFZ_TRY(OFZ_ZE(binding->ze, zeKernelSetGlobalOffsetExp, binding->handle, offset[0],
                       offset[1], offset[2]));
    memcpy(held->offset, offset, sizeof held->offset);
    return OFFZE_OK;
}

/* A steady launch skips an address that the handle holds. A foreign one may by then have been
 * freed, and belong to another allocation. */
static bool has_foreign_pointer(const ofz_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++)
        if (launch->values[i].form == OFZ_VALUE_FOREIGN)
            return true;
    return false;
}

offze_status ofz_launch_append(const ofz_launch *launch, ofz_list *list, ze_event_handle_t signal)
{
    ofz_binding *binding = launch->binding;
    binding->steady_count = SIZE_MAX;
    OFZ_TRY(set_values(binding, launch->values, launch->count));
    OFZ_TRY(set_grouping(binding, &launch->geometry.grouping));
    OFZ_TRY(ofz_binding_append(binding, &launch->geometry.groups, list, signal));
    if (binding->kernel->parameters && !has_foreign_pointer(launch) &&
        memcmp(&launch->geometry, &binding->geometry, sizeof binding->geometry) == 0)
        binding->steady_count = launch->count;
    return OFFZE_OK;
}
