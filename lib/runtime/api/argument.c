#include "runtime/api/argument.h"

#include "runtime/memory/memory.h"
#include "runtime/type.h"

static const char *describe_arg(const offze_arg *arg)
{
    static const char *const names[] = {
        [OFFZE_ARG_NONE] = "nothing",       [OFFZE_ARG_BUFFER] = "a buffer",
        [OFFZE_ARG_POINTER] = "a pointer",  [OFFZE_ARG_VALUE] = "a value",
        [OFFZE_ARG_LOCAL] = "local memory", [OFFZE_ARG_REFERENCE] = "a reference",
    };
    return (size_t)arg->kind < OFZ_COUNT(names) ? names[arg->kind] : "an unknown kind of argument";
}

static offze_status check_kind(const ofz_parameter *parameter, const offze_arg *arg)
{
    offze_arg_kind kind = arg->kind == OFFZE_ARG_POINTER ? OFFZE_ARG_BUFFER : arg->kind;
    if (parameter ? kind == parameter->takes
                  : kind == OFFZE_ARG_BUFFER || kind == OFFZE_ARG_VALUE || kind == OFFZE_ARG_LOCAL)
        return OFFZE_OK;
    const char *wanted = !parameter                             ? "a kernel argument"
                         : parameter->takes == OFFZE_ARG_BUFFER ? "a buffer or a pointer"
                         : parameter->takes == OFFZE_ARG_LOCAL  ? "OFFZE_LOCAL(bytes)"
                                                                : "a value";
    return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "expected %s, and got %s", wanted,
                    describe_arg(arg));
}

static offze_status check_value(const ofz_parameter *parameter, const offze_arg *arg)
{
    if (!arg->data || arg->size == 0 || arg->size > UINT32_MAX)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "the value has %zu bytes at %p", arg->size,
                        arg->data);
    if (!parameter || ofz_filter_takes_value(&parameter->filter, arg))
        return OFFZE_OK;
    const offze_type *type = &parameter->info.type;
    return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE, "expected %s (%zu bytes), and got %s of %zu bytes",
                    type->name, type->size, ofz_type_kind_name(arg->type), arg->size);
}

bool ofz_buffer_holds_elements_of(const offze_buffer *buffer, const ofz_parameter *parameter)
{
    const offze_type *wanted = &parameter->info.type, *held = &buffer->info.type;
    if (wanted->size == 0 || buffer->type_key == parameter->filter.buffer_key)
        return true;
    /* C has no vectors and no half, so the host has some other type of the same size for them. */
    bool is_vector = parameter->info.component_size != wanted->size;
    bool is_half = wanted->kind == OFFZE_TYPE_FLOAT && parameter->info.component_size == 2;
    return (is_vector && held->kind == OFFZE_TYPE_OTHER && held->size == wanted->size) ||
           (is_half && held->size == 2);
}

/* A device may fault on such an address, or round it down. */
static offze_status check_alignment(const ofz_parameter *parameter, uintptr_t address,
                                    const char *what)
{
    uintptr_t misalignment = parameter ? parameter->filter.misalignment : 0;
    if (!(address & misalignment))
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                    "%s needs an alignment of %zu bytes, and %s starts %zu past that",
                    parameter->info.type.name, misalignment + 1, what, address & misalignment);
}

static offze_status resolve_buffer(ofz_arguments *resolved, const ofz_parameter *parameter,
                                   offze_buffer *buffer, ofz_value *value)
{
    if (!buffer)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the buffer is NULL");
    const offze_type *held = &buffer->info.type;
    if (parameter && !ofz_buffer_holds_elements_of(buffer, parameter))
        return ofz_fail(OFFZE_ERROR_ARGUMENT_TYPE,
                        "expected elements of %s (%zu bytes), and %s holds %s (%zu bytes)",
                        parameter->info.type.name, parameter->info.type.size,
                        OFZ_BUFFER_TEXT(buffer), held->name, held->size);
    if (buffer->info.bytes)
        OFZ_TRY(check_alignment(parameter, ofz_view_device_offset(buffer), "the buffer"));
    offze_access unknown = held->is_const ? OFFZE_READ : OFFZE_READ | OFFZE_WRITE;
    ofz_use use = {buffer, parameter ? parameter->filter.access : unknown,
                   .target = &value->pointer};
    OFZ_TRY(ofz_view_check_access(buffer, use.access));
    resolved->uses[resolved->use_count++] = use;
    *value = (ofz_value){.size = sizeof value->pointer,
                         .form = buffer->info.bytes ? OFZ_VALUE_SMALL : OFZ_VALUE_NULL};
    return OFFZE_OK;
}

/* Drivers take a stray pointer and let the device fault, so the library checks it. */
static offze_status resolve_pointer(offze_queue *queue, const void *pointer, ofz_value *value)
{
    ofz_stream *stream = queue->stream;
    *value = ofz_pointer_value(pointer);
    ofz_lock_take(&stream->lock);
    const uint64_t frees = stream->device->context->frees;
    ofz_known_pointers_update(&queue->known_pointers, frees);
    const bool is_known = ofz_known_pointers_have(&queue->known_pointers, pointer);
    ofz_lock_release(&stream->lock);
    if (is_known)
        return OFFZE_OK;

    ofz_allocation allocation;
    bool registered;
    OFZ_TRY(ofz_memory_identify(stream->device, stream, pointer, &allocation, &registered));
    OFZ_TRY(ofz_allocation_check_reach(&allocation, pointer, stream->device));
    if (!registered || allocation.device->context != stream->device->context) {
        value->form = OFZ_VALUE_FOREIGN;
        return OFFZE_OK;
    }
    ofz_lock_take(&stream->lock);
    ofz_known_pointers_add(&queue->known_pointers, pointer, allocation.block, frees);
    ofz_lock_release(&stream->lock);
    return OFFZE_OK;
}

static offze_status resolve(ofz_arguments *resolved, offze_queue *queue,
                            const ofz_parameter *parameter, const offze_arg *arg, ofz_value *value)
{
    OFZ_TRY(check_kind(parameter, arg));
    switch (arg->kind) {
    case OFFZE_ARG_BUFFER:
        return resolve_buffer(resolved, parameter, (offze_buffer *)arg->data, value);
    case OFFZE_ARG_POINTER:
        OFZ_TRY(check_alignment(parameter, (uintptr_t)arg->data, "the pointer"));
        return resolve_pointer(queue, arg->data, value);
    case OFFZE_ARG_LOCAL:
        *value = ofz_local_value(arg->size);
        if (__builtin_add_overflow(resolved->local_bytes, arg->size, &resolved->local_bytes))
            resolved->local_bytes = SIZE_MAX;
        return OFFZE_OK;
    default:
        OFZ_TRY(check_value(parameter, arg));
        *value = ofz_plain_value(arg->data, arg->size);
        return OFFZE_OK;
    }
}

static const ofz_parameter *parameter_of(const offze_kernel *kernel, size_t index)
{
    return kernel->parameters ? &kernel->parameters[index] : NULL;
}

static offze_status blame(const offze_kernel *kernel, size_t index, offze_status status)
{
    if (status != OFFZE_OK && kernel->parameters)
        ofz_error_prefix("argument %zu (%s)", index, kernel->parameters[index].info.name);
    else if (status != OFFZE_OK)
        ofz_error_prefix("argument %zu", index);
    return status;
}

offze_status ofz_arguments_resolve(ofz_arguments *resolved, offze_queue *queue,
                                   const offze_kernel *kernel, const offze_arg *args, size_t count)
{
    resolved->use_count = resolved->local_bytes = 0;
    for (size_t i = 0; i < count; i++)
        OFZ_TRY(blame(
            kernel, i,
            resolve(resolved, queue, parameter_of(kernel, i), &args[i], &resolved->values[i])));
    return OFFZE_OK;
}

offze_status ofz_value_check(const offze_kernel *kernel, size_t index, const offze_arg *arg)
{
    OFZ_TRY(blame(kernel, index, check_kind(parameter_of(kernel, index), arg)));
    return blame(kernel, index, check_value(parameter_of(kernel, index), arg));
}
