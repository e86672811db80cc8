#include "runtime/stream/command.h"

#include <string.h>

ofz_command *ofz_command_clone(const ofz_command *command)
{
    const ofz_command_type *type = command->type;
    ofz_command *clone =
        malloc(type->size + (type->attached_bytes ? type->attached_bytes(command) : 0));
    if (!clone)
        return NULL;
    memcpy(clone, command, type->size);
    ofz_pooled_event_retain(clone->signal);
    ofz_pooled_event_retain(clone->awaited);
    if (type->attach)
        type->attach(clone, (char *)clone + type->size);
    return clone;
}

void *ofz_command_find_in_clone(const ofz_command *original, ofz_command *clone, const void *place)
{
    const ofz_command_type *type = original->type;
    size_t offset = (uintptr_t)place - (uintptr_t)original;
    if (offset < type->size)
        return (char *)clone + offset;
    return type->attachment
               ? type->attachment(clone) + ((const char *)place - type->attachment(original))
               : NULL;
}

void ofz_command_free(ofz_command *clone)
{
    if (clone->type->detach)
        clone->type->detach(clone);
    ofz_pooled_event_release(clone->signal);
    ofz_pooled_event_release(clone->awaited);
    free(clone);
}

static offze_status append_mark(const ofz_command *command, ofz_list *list,
                                ze_event_handle_t signal)
{
    (void)command;
    return ofz_list_barrier(list, signal);
}

const ofz_command_type ofz_mark_type = {"mark", sizeof(ofz_command), .append = append_mark};

static offze_status lend_list(const ofz_command *command, ofz_stream *stream,
                              ze_event_handle_t signal)
{
    (void)command, (void)signal;
    stream->lent_at = stream->issued + 1;
    stream->lends_list = true;
    stream->may_use_any_memory = true;
    return ofz_list_order(&stream->list);
}

const ofz_command_type ofz_foreign_type = {"raw command", sizeof(ofz_command), .issue = lend_list};
