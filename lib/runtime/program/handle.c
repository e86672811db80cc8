#include "runtime/program/handle.h"

offze_status ofz_handle_set_grouping(ofz_binding *binding, const ofz_grouping *wanted)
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
    if (memcmp(held->surplus, wanted->surplus, sizeof held->surplus) != 0)
        OFZ_TRY(ofz_handle_set_argument(binding, binding->value_count + OFZ_HIDDEN_SURPLUS,
                                        sizeof held->surplus, wanted->surplus));
    *held = *wanted;
    return OFFZE_OK;
}
