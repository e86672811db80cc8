/* Setting what differs on a binding's kernel handle, and launching it. Every function here needs
 * the stream's lock. */
#ifndef OFZ_RUNTIME_PROGRAM_HANDLE_H
#define OFZ_RUNTIME_PROGRAM_HANDLE_H

#include "runtime/program/binding.h"

/* A new allocation may have the address of a freed one, and the driver must then be told again. So
 * this comes before any argument, with the context's count of frees. */
static inline void ofz_handle_note_frees(ofz_binding *binding, uint64_t frees)
{
    if (OFZ_LIKELY(frees == binding->frees_seen))
        return;
    for (size_t i = 0; i < binding->value_count; i++)
        binding->slots[i].held = OFZ_NO_VALUE;
    binding->frees_seen = frees;
}

static inline offze_status ofz_handle_set_argument(const ofz_binding *binding, size_t index,
                                                   size_t size, const void *data)
{
    return OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle, (uint32_t)index, size,
                  data);
}

/* Sets one of the kernel's own arguments, unless the handle holds that value. */
static inline offze_status ofz_handle_set(ofz_binding *binding, ofz_slot *slot, ofz_value value)
{
    ofz_value *held = &slot->held;
    if (held->bits == value.bits && held->size == value.size && held->form == value.form)
        return OFFZE_OK;
    *held = value;
    const offze_status status = ofz_handle_set_argument(binding, (size_t)(slot - binding->slots),
                                                        value.size, ofz_value_data(held));
    if (status != OFFZE_OK || value.form >= OFZ_VALUE_LARGE)
        *held = OFZ_NO_VALUE;
    return status;
}

offze_status ofz_handle_set_grouping(ofz_binding *binding, const ofz_grouping *wanted);

/* Once the kernel's own arguments are set. `record` and `title` are as in a dispatch. */
static inline offze_status ofz_handle_append(ofz_binding *binding, const ofz_geometry *geometry,
                                             void *record, const char *title, ofz_list *list,
                                             ze_event_handle_t signal)
{
    OFZ_ASSERT_HELD(&binding->stream->lock);
    if (memcmp(&binding->grouping, &geometry->grouping, sizeof binding->grouping) != 0)
        OFZ_TRY(ofz_handle_set_grouping(binding, &geometry->grouping));
    if (record)
        OFZ_TRY(ofz_handle_set_argument(binding, binding->value_count + OFZ_HIDDEN_RECORD,
                                        sizeof record, &(void *){record}));
    if (OFZ_UNLIKELY(title))
        binding->context->title_next_launch(title);
    return ofz_list_launch(list, binding->handle, &geometry->groups, signal);
}

#endif
