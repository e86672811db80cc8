#include "runtime/program/dispatch.h"

#include <offze/kernel/failure.h>

#include "runtime/range.h"

static offze_status set_argument(const ofz_binding *binding, size_t index, size_t size,
                                 const void *data)
{
    return OFZ_ZE(binding->ze, zeKernelSetArgumentValue, binding->handle, (uint32_t)index, size,
                  data);
}

/* A new allocation may have the address of a freed one, and the driver must then be told again. */
static void forget_addresses(ofz_binding *binding, uint64_t frees)
{
    for (size_t i = 0; i < binding->value_count; i++)
        binding->slots[i].held.form = OFZ_VALUE_UNSET;
    binding->frees_seen = frees;
}

static offze_status set_values(ofz_binding *binding, const ofz_value *values)
{
    const uint64_t frees = binding->context->frees;
    if (frees != binding->frees_seen)
        forget_addresses(binding, frees);
    const ofz_value *value = values, *end = values + binding->value_count;
    for (ofz_slot *slot = binding->slots; value != end; value++, slot++) {
        if (memcmp(&slot->held, value, sizeof *value) == 0)
            continue;
        slot->held.form = OFZ_VALUE_UNSET;
        OFZ_TRY(
            set_argument(binding, (size_t)(value - values), value->size, ofz_value_data(value)));
        if (value->form < OFZ_VALUE_LARGE)
            slot->held = *value;
    }
    return OFFZE_OK;
}

static offze_status set_grouping(ofz_binding *binding, const ofz_grouping *wanted)
{
    ofz_grouping *held = &binding->grouping;
    if (memcmp(held, wanted, sizeof *held) == 0)
        return OFFZE_OK;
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
        OFZ_TRY(set_argument(binding, binding->value_count + OFZ_HIDDEN_SURPLUS,
                             sizeof held->surplus, wanted->surplus));
    *held = *wanted;
    return OFFZE_OK;
}

offze_status ofz_dispatch_append(const ofz_dispatch *dispatch, ofz_list *list,
                                 ze_event_handle_t signal)
{
    ofz_binding *binding = dispatch->binding;
    OFZ_ASSERT_HELD(&binding->stream->lock);
    OFZ_TRY(set_values(binding, dispatch->values));
    OFZ_TRY(set_grouping(binding, &dispatch->geometry.grouping));
    if (dispatch->record)
        OFZ_TRY(set_argument(binding, binding->value_count + OFZ_HIDDEN_RECORD,
                             sizeof dispatch->record, &dispatch->record));
    return ofz_list_launch(list, binding->handle, &dispatch->geometry.groups, signal);
}

static size_t room_for(size_t bytes)
{
    return ofz_divide_up(bytes, sizeof(ofz_value)) * sizeof(ofz_value);
}

size_t ofz_dispatch_count_bytes(const ofz_dispatch *dispatch)
{
    const size_t count = dispatch->binding->value_count;
    size_t bytes = count * sizeof(ofz_value);
    for (const ofz_value *value = dispatch->values; value < dispatch->values + count; value++)
        bytes += value->form == OFZ_VALUE_LARGE ? room_for(value->size) : 0;
    return bytes;
}

void ofz_dispatch_move_values(ofz_dispatch *dispatch, char *room)
{
    const size_t count = dispatch->binding->value_count;
    ofz_value *values = dispatch->values = memcpy(room, dispatch->values, count * sizeof *values);
    room += count * sizeof *values;
    for (ofz_value *value = values; value < values + count; value++)
        if (value->form == OFZ_VALUE_LARGE) {
            value->pointer = memcpy(room, value->pointer, value->size);
            room += room_for(value->size);
        }
}

static void explain_failure(const ofz_report *report)
{
    const offze_detail_failure *failure = (const offze_detail_failure *)report->record;
    const offze_kernel *kernel = report->subject;
    if (failure->state == OFFZE_DETAIL_FAILURE_WHOLE)
        ofz_error_set(OFFZE_ERROR_KERNEL_FAILED, 0, "kernel %s: %.*s in work-item (%lu, %lu, %lu)",
                      kernel->info.display_name, (int)sizeof failure->text, failure->text,
                      failure->item[0], failure->item[1], failure->item[2]);
    else
        ofz_error_set(OFFZE_ERROR_KERNEL_FAILED, 0,
                      "kernel %s: an assertion failed, at the same time as one of another launch",
                      kernel->info.display_name);
    ofz_error_set_site(report->site);
}

offze_status ofz_dispatch_take_report(const ofz_binding *binding, offze_site site,
                                      ofz_reports *reports, ofz_report **report)
{
    _Static_assert(sizeof(offze_detail_failure) <= OFZ_RECORD_BYTES, "a record holds a failure");
    OFZ_TRY(ofz_report_take(&binding->device->reports, reports, report));
    (*report)->explain = explain_failure;
    (*report)->subject = binding->kernel;
    (*report)->site = site;
    return OFFZE_OK;
}
