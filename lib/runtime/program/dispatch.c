#include "runtime/program/dispatch.h"

#include <stdio.h>

#include <offze/kernel/failure.h>

#include "base/intern.h"
#include "runtime/program/handle.h"
#include "runtime/range.h"

offze_status ofz_dispatch_append(const ofz_dispatch *dispatch, ofz_list *list,
                                 ze_event_handle_t signal)
{
    ofz_binding *binding = dispatch->binding;
    ofz_slot *slot = binding->slots;
    ofz_handle_note_frees(binding, binding->context->frees);
    for (const ofz_value *value = dispatch->values, *end = value + binding->value_count;
         value != end; value++, slot++)
        OFZ_TRY(ofz_handle_set(binding, slot, *value));
    return ofz_handle_append(binding, &dispatch->geometry, dispatch->record, dispatch->title, list,
                             signal);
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

const char *ofz_dispatch_write_title(const offze_kernel *kernel, offze_site site)
{
    char title[200];
    const int length = snprintf(title, sizeof title, "kernel '%.100s'", kernel->info.display_name);
    if (site.file)
        snprintf(title + length, sizeof title - (size_t)length, " at %.70s:%d", basename(site.file),
                 site.line);
    return ofz_intern(title);
}

void ofz_dispatch_explain_failure(const ofz_report *report)
{
    _Static_assert(sizeof(offze_detail_failure) <= OFZ_RECORD_BYTES, "a record holds a failure");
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
