#include "runtime/stream/command.h"

#include <string.h>

#include "runtime/stream/stream.h"

static size_t attached_bytes(const ofz_command *command)
{
    if (command->kind == OFZ_COMMAND_FILL)
        return command->fill.element_size;
    size_t bytes = 0;
    for (size_t i = 0; command->kind == OFZ_COMMAND_LAUNCH && i < command->launch.count; i++) {
        const ofz_value *value = &command->launch.values[i];
        bytes += sizeof *value + (value->form == OFZ_VALUE_LARGE ? value->size : 0);
    }
    return bytes;
}

static void attach_values(ofz_launch *launch, void *room)
{
    launch->values = memcpy(room, launch->values, launch->count * sizeof *launch->values);
    char *bytes = (char *)(launch->values + launch->count);
    for (ofz_value *value = launch->values; value < launch->values + launch->count; value++)
        if (value->form == OFZ_VALUE_LARGE) {
            value->pointer = memcpy(bytes, value->pointer, value->size);
            bytes += value->size;
        }
}

ofz_command *ofz_command_clone(const ofz_command *command)
{
    ofz_command *clone = malloc(sizeof *clone + attached_bytes(command));
    if (!clone)
        return NULL;
    *clone = *command;
    ofz_signal_retain(clone->signal);
    switch (clone->kind) {
    case OFZ_COMMAND_LAUNCH:
        attach_values(&clone->launch, clone + 1);
        break;
    case OFZ_COMMAND_FILL:
        clone->fill.element = memcpy(clone + 1, clone->fill.element, clone->fill.element_size);
        break;
    case OFZ_COMMAND_WAIT:
        ofz_stream_retain(clone->wait.point.stream);
        ofz_signal_retain(clone->wait.signal);
        break;
    case OFZ_COMMAND_CALL:
        clone->call->holders++;
        break;
    default:
        break;
    }
    return clone;
}

void ofz_command_free(ofz_command *clone)
{
    ofz_signal_release(clone->signal);
    if (clone->kind == OFZ_COMMAND_WAIT) {
        ofz_stream_release(clone->wait.point.stream);
        ofz_signal_release(clone->wait.signal);
    } else if (clone->kind == OFZ_COMMAND_CALL) {
        ofz_call_release(clone->call);
    }
    free(clone);
}

void ofz_call_release(ofz_call *call)
{
    if (--call->holders == 0)
        call->destroy(call);
}

offze_status ofz_command_append(const ofz_command *command, ofz_list *list,
                                ze_event_handle_t signal)
{
    switch (command->kind) {
    case OFZ_COMMAND_LAUNCH:
        return ofz_launch_append(&command->launch, list, signal);
    case OFZ_COMMAND_COPY:
        return ofz_list_copy(list, &command->copy, signal);
    case OFZ_COMMAND_FILL:
        return ofz_list_fill(list, &command->fill, signal);
    default:
        return ofz_list_barrier(list, signal);
    }
}
