#include "runtime/program/launch_command.h"

#include <offze/kernel/failure.h>

#include "runtime/device/copy.h"
#include "runtime/device/fill.h"
#include "runtime/program/step.h"

static offze_status complete(const ofz_launch *launch, ofz_list *list, ofz_dispatch *dispatch)
{
    const ofz_binding *binding = launch->dispatch.binding;
    ofz_report *report;
    *dispatch = launch->dispatch;
    if (!binding->kernel->may_fail || !binding->takes_hidden)
        return OFFZE_OK;
    OFZ_TRY(ofz_dispatch_take_report(binding, launch->site, &list->reports, &report));
    dispatch->record = report->record;
    return OFFZE_OK;
}

/* Moves what a kernel without hidden parameters has left in its module's variable to a record. */
static offze_status append_collection(const ofz_launch *launch, ofz_list *list)
{
    ofz_report *report;
    OFZ_TRY(
        ofz_dispatch_take_report(launch->dispatch.binding, launch->site, &list->reports, &report));
    const ofz_copy copy =
        ofz_copy_of_bytes(report->record, launch->failure, sizeof(offze_detail_failure));
    OFZ_TRY(ofz_copy_append(&copy, list, NULL));
    return ofz_fill_append(&(ofz_fill){launch->failure, "", 1, sizeof(offze_detail_failure)}, list,
                           NULL);
}

static offze_status append(const ofz_command *command, ofz_list *list, ze_event_handle_t signal)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    const ofz_value *values = launch->dispatch.values;
    ofz_dispatch dispatch;
    for (size_t i = 0; i < launch->guard_count; i++)
        OFZ_TRY(ofz_guard_append_painting(launch->visitor, &launch->guards[i], values, list));
    OFZ_TRY(complete(launch, list, &dispatch));
    OFZ_TRY(ofz_dispatch_append(&dispatch, list, signal));
    if (launch->failure)
        OFZ_TRY(append_collection(launch, list));
    for (size_t i = 0; i < launch->guard_count; i++)
        OFZ_TRY(ofz_guard_append_inspection(launch->visitor, &launch->guards[i], values, list));
    return OFFZE_OK;
}

static offze_status issue(const ofz_command *command, ofz_stream *stream, ze_event_handle_t signal)
{
    ofz_dispatch dispatch;
    if (signal || command->goes_on)
        return append(command, &stream->list, signal);
    OFZ_TRY(complete((const ofz_launch *)command, &stream->list, &dispatch));
    return ofz_step_issue(stream, &dispatch, stream->issued + 1);
}

static size_t attached_bytes(const ofz_command *command)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    return launch->guard_count * sizeof *launch->guards +
           ofz_dispatch_count_bytes(&launch->dispatch);
}

static void attach_values(ofz_command *clone, void *room)
{
    ofz_launch *launch = (ofz_launch *)clone;
    const size_t guard_bytes = launch->guard_count * sizeof *launch->guards;
    if (guard_bytes)
        launch->guards = memcpy(room, launch->guards, guard_bytes);
    ofz_dispatch_move_values(&launch->dispatch, (char *)room + guard_bytes);
}

static char *values_of(const ofz_command *command)
{
    return (char *)((const ofz_launch *)command)->dispatch.values;
}

static void describe(const ofz_command *command, offze_trace_record *record)
{
    const ofz_launch *launch = (const ofz_launch *)command;
    record->spill_bytes = launch->dispatch.binding->spill_bytes;
    record->global.dims = record->local.dims = launch->global.dims;
    for (size_t d = 0; d < launch->global.dims; d++) {
        record->global.extent[d] = launch->global.extent[d];
        record->local.extent[d] = launch->dispatch.geometry.grouping.local[d];
    }
}

const ofz_command_type ofz_launch_type = {
    .name = "launch",
    .size = sizeof(ofz_launch),
    .flags = OFZ_COMMAND_RUNS_USER_CODE | OFZ_COMMAND_RECORDS | OFZ_COMMAND_JOINS_STEP,
    .traced_as = OFFZE_TRACE_LAUNCH,
    .append = append,
    .issue = issue,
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
    .flags = OFZ_COMMAND_RECORDS | OFZ_COMMAND_JOINS_STEP,
    .traced_as = OFFZE_TRACE_COPY,
    .append = append,
    .issue = issue,
    .attached_bytes = attached_bytes,
    .attach = attach_values,
    .attachment = values_of,
    .describe = describe_copy,
};
