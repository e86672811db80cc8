#include "runtime/api/guard.h"

#include <stdio.h>

#include "base/intern.h"
#include "runtime/buffer/view.h"
#include "runtime/memory/registry.h"

/* The bytes of an argument's allocation that lie before it and from it on. False if the library did
 * not allocate it. */
static bool measure(const offze_device *device, const offze_arg *arg, uint64_t *before,
                    uint64_t *after)
{
    const offze_buffer *buffer = arg->kind == OFFZE_ARG_BUFFER ? arg->data : NULL;
    const char *pointer = arg->kind == OFFZE_ARG_POINTER ? arg->data : NULL;
    ofz_allocation allocation;
    if (buffer && buffer->storage->given_device_memory) {
        pointer = buffer->storage->given_device_memory + buffer->bytes.begin;
    } else if (buffer) {
        *before = buffer->bytes.begin;
        *after = buffer->storage->bytes - *before;
        return buffer->info.bytes > 0;
    }
    if (!pointer || !ofz_registry_find(pointer, &allocation) || allocation.is_adopted)
        return false;
    if (buffer && allocation.device != device) /* it may have a copy there, of another size */
        return false;
    size_t bytes = allocation.block ? allocation.block->wanted_bytes : allocation.bytes;
    *before = (size_t)(pointer - allocation.start);
    *after = bytes - *before;
    return *before < bytes;
}

static const char *describe(const ofz_launch *launch, const offze_arg *arg, const ofz_guard *guard)
{
    const offze_kernel *kernel = launch->dispatch.binding->kernel;
    const size_t index = guard->argument;
    char text[OFZ_MESSAGE_CAPACITY];
    const int lead =
        !launch->site.file
            ? 0
            : snprintf(text, sizeof text, "%.300s:%d: ", launch->site.file, launch->site.line);
    snprintf(text + lead, sizeof text - (size_t)lead,
             "kernel %.200s wrote outside argument %zu (%.100s), %s of %zu bytes",
             kernel->info.display_name, index,
             kernel->parameters ? kernel->parameters[index].info.name : "unnamed",
             arg->kind == OFFZE_ARG_BUFFER ? OFZ_BUFFER_TEXT(arg->data) : "an allocation",
             (size_t)guard->after);
    return ofz_intern(text);
}

offze_status ofz_guards_plan(ofz_launch *launch, const offze_arg *args)
{
    for (size_t i = 0; i < launch->dispatch.binding->value_count; i++) {
        ofz_guard guard = {.argument = i};
        if (!measure(launch->dispatch.binding->device, &args[i], &guard.before, &guard.after))
            continue;
        if (!(guard.subject = describe(launch, &args[i], &guard)))
            return ofz_out_of_memory();
        launch->guards[launch->guard_count++] = guard;
    }
    return OFFZE_OK;
}
