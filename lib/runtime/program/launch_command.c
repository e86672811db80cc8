#include "runtime/program/launch_command.h"

#include <offze/kernel/failure.h>

#include "runtime/device/copy.h"
#include "runtime/device/fill.h"

/* A steady launch skips an address that the handle holds. A foreign one may by then have been
 * freed, and belong to another allocation. */
static bool has_foreign_pointer(const ofz_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++)
        if (launch->values[i].form == OFZ_VALUE_FOREIGN)
            return true;
    return false;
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

static offze_status take_report(const ofz_launch *launch, ofz_list *list, ofz_report **report)
{
    _Static_assert(sizeof(offze_detail_failure) <= OFZ_RECORD_BYTES, "a record holds a failure");
    OFZ_TRY(ofz_report_take(&launch->binding->device->reports, &list->reports, report));
    (*report)->explain = explain_failure;
    (*report)->subject = launch->binding->kernel;
    (*report)->site = launch->site;
    return OFFZE_OK;
}

static offze_status pass_record(const ofz_launch *launch, ofz_list *list)
{
    ofz_report *report;
    OFZ_TRY(take_report(launch, list, &report));
    return ofz_binding_set_hidden(launch->binding, OFZ_HIDDEN_RECORD, sizeof report->record,
                                  &report->record);
}

/* Moves what a kernel without hidden parameters has left in its module's variable to a record. */
static offze_status append_collection(const ofz_launch *launch, ofz_list *list)
{
    ofz_report *report;
    OFZ_TRY(take_report(launch, list, &report));
    const ofz_copy copy =
        ofz_copy_of_bytes(report->record, launch->failure, sizeof(offze_detail_failure));
    OFZ_TRY(ofz_copy_append(&copy, list, NULL));
    return ofz_fill_append(&(ofz_fill){launch->failure, "", 1, sizeof(offze_detail_failure)}, list,
                           NULL);
}

static offze_status append(const ofz_command *command, ofz_list *list, ze_event_handle_t signal)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    ofz_binding *binding = launch->binding;
    for (size_t i = 0; i < launch->guard_count; i++)
        OFZ_TRY(
            ofz_guard_append_painting(launch->visitor, &launch->guards[i], launch->values, list));
    if (binding->kernel->may_fail && binding->takes_hidden)
        OFZ_TRY(pass_record(launch, list));
    OFZ_TRY(ofz_binding_launch(binding, launch->values, launch->count, &launch->geometry, list,
                               signal));
    if (launch->failure)
        OFZ_TRY(append_collection(launch, list));
    for (size_t i = 0; i < launch->guard_count; i++)
        OFZ_TRY(
            ofz_guard_append_inspection(launch->visitor, &launch->guards[i], launch->values, list));
    if (binding->kernel->parameters && !command->prints && !binding->kernel->may_fail &&
        !has_foreign_pointer(launch) && !launch->geometry.rest &&
        memcmp(&launch->geometry, &binding->geometry, sizeof binding->geometry) == 0)
        binding->steady_count = launch->count;
    return OFFZE_OK;
}

static size_t attached_bytes(const ofz_command *command)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    size_t bytes =
        launch->count * sizeof *launch->values + launch->guard_count * sizeof *launch->guards;
    for (size_t i = 0; i < launch->count; i++)
        bytes += launch->values[i].form == OFZ_VALUE_LARGE ? launch->values[i].size : 0;
    return bytes;
}

static void attach_values(ofz_command *clone, void *room)
{
    ofz_launch *launch = (ofz_launch *)clone;
    launch->values = memcpy(room, launch->values, launch->count * sizeof *launch->values);
    char *bytes = (char *)(launch->values + launch->count);
    if (launch->guard_count)
        launch->guards =
            memcpy(bytes, launch->guards, launch->guard_count * sizeof *launch->guards);
    bytes += launch->guard_count * sizeof *launch->guards;
    for (ofz_value *value = launch->values; value < launch->values + launch->count; value++)
        if (value->form == OFZ_VALUE_LARGE) {
            value->pointer = memcpy(bytes, value->pointer, value->size);
            bytes += value->size;
        }
}

static char *values_of(const ofz_command *command)
{
    return (char *)((const ofz_launch *)command)->values;
}

static void describe(const ofz_command *command, offze_trace_record *record)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    record->spill_bytes = launch->binding->spill_bytes;
    record->global.dims = record->local.dims = launch->global.dims;
    for (size_t d = 0; d < launch->global.dims; d++) {
        record->global.extent[d] = launch->global.extent[d];
        record->local.extent[d] = launch->geometry.grouping.local[d];
    }
}

const ofz_command_type ofz_launch_type = {
    .name = "launch",
    .size = sizeof(ofz_launch),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_RECORDS,
    .traced_as = OFFZE_TRACE_LAUNCH,
    .append = append,
    .attached_bytes = attached_bytes,
    .attach = attach_values,
    .attachment = values_of,
    .describe = describe,
};

static void describe_copy(const ofz_command *command, offze_trace_record *record)
{
    record->bytes = ((const ofz_launch *)command)->global.extent[0];
}

const ofz_command_type ofz_copying_launch_type = {
    .name = "copy",
    .size = sizeof(ofz_launch),
    .flags = OFZ_COMMAND_RECORDS,
    .traced_as = OFFZE_TRACE_COPY,
    .append = append,
    .attached_bytes = attached_bytes,
    .attach = attach_values,
    .attachment = values_of,
    .describe = describe_copy,
};
