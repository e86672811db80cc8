#include "call/call.h"

#include <stdarg.h>
#include <stdio.h>

offze_status ofz_call_fail(const ofz_call *call, offze_status status, const char *format, ...)
{
    char message[512];
    int length = snprintf(message, sizeof message, "the %s", call->name);
    va_list values;
    va_start(values, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, values);
    va_end(values);
    return offze_set_last_error(status, message);
}

offze_status ofz_refuse_desc_size(const char *name, size_t given, size_t size)
{
    return ofz_call_fail(&(ofz_call){.name = name},
                         given > size ? OFFZE_ERROR_TOO_NEW : OFFZE_ERROR_INVALID_ARGUMENT,
                         "'s struct_size is %zu, but offze %s knows only %zu: build it with its "
                         "macro, and with this release's headers",
                         given, offze_version(), size);
}

offze_status ofz_call_run(const char *name, offze_queue *queue, const void *desc, size_t size,
                          offze_status algorithm(ofz_call *call, const void *desc))
{
    void *scratch[OFZ_MAX_SCRATCH];
    ofz_call call = {name, queue, offze_device_get_info(offze_queue_get_device(queue)),
                     .scratch = scratch};
    if (!call.device || !desc)
        return ofz_call_fail(&call, OFFZE_ERROR_INVALID_ARGUMENT, " has no %s",
                             desc ? "queue" : "descriptor");
    TRY(ofz_check_desc_size(name, desc, size));
    const offze_reduction *start = desc; /* every descriptor starts alike */
    call.site = start->site;
    call.is_by_hand = start->struct_size == 0;

    offze_status status = algorithm(&call, desc);
    while (call.scratch_count > 0) {
        offze_status freed = offze_queue_free(queue, call.scratch[--call.scratch_count]);
        status = status == OFFZE_OK ? freed : status;
    }
    if (status != OFFZE_OK)
        offze_set_last_error_site(call.site);
    return status;
}

static const char *name_of(offze_type type)
{
    return type.name ? type.name : "a type";
}

offze_status ofz_call_check_number(const ofz_call *call, offze_type type, const char **variant)
{
    static const char *const variants[][2] = {[OFFZE_TYPE_SIGNED] = {"int", "long"},
                                              [OFFZE_TYPE_UNSIGNED] = {"uint", "ulong"},
                                              [OFFZE_TYPE_FLOAT] = {"float", "double"}};
    if (type.kind < OFFZE_TYPE_SIGNED || type.kind > OFFZE_TYPE_FLOAT ||
        (type.size != 4 && type.size != 8))
        return ofz_call_fail(
            call, OFFZE_ERROR_ARGUMENT_TYPE,
            " is of %s, with %zu bytes, but takes only real numbers and integers of 32 or 64 bits",
            name_of(type), type.size);
    *variant = variants[type.kind][type.size == 8];
    return OFFZE_OK;
}

offze_status ofz_call_check_operation(const ofz_call *call, offze_operation operation, offze_arg y)
{
    if ((unsigned)operation > OFFZE_DOT)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT, "'s operation, %d, is unknown",
                             operation);
    if (operation != OFFZE_DOT && y.kind != OFFZE_ARG_NONE)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT,
                             " has a `y`, which only a dot product takes");
    return OFFZE_OK;
}

const offze_buffer_info *ofz_buffer_of(offze_arg array)
{
    return array.kind == OFFZE_ARG_BUFFER ? offze_buffer_get_info(array.data) : NULL;
}

offze_status ofz_call_settle_count(const ofz_call *call, size_t *count, offze_arg first,
                                   offze_arg second)
{
    const offze_buffer_info *buffer =
        ofz_buffer_of(first) ? ofz_buffer_of(first) : ofz_buffer_of(second);
    if (*count != OFFZE_ALL && (*count != 0 || !call->is_by_hand))
        return OFFZE_OK;
    if (*count && !buffer && first.kind == OFFZE_ARG_POINTER && first.data)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT, " of pointers needs a `count`");
    *count = buffer ? buffer->bytes / buffer->type.size : 0;
    return OFFZE_OK;
}

static offze_status check_buffer(const ofz_call *call, const char *role,
                                 const offze_buffer_info *buffer, offze_type type, size_t count)
{
    if (buffer->type.size != type.size ||
        (type.kind != OFFZE_TYPE_OTHER && buffer->type.kind != type.kind))
        return ofz_call_fail(call, OFFZE_ERROR_ARGUMENT_TYPE,
                             "'s `%s` must hold %s, of %zu bytes, and holds %s", role,
                             name_of(type), type.size, name_of(buffer->type));
    if (count > buffer->bytes / type.size)
        return ofz_call_fail(call, OFFZE_ERROR_OUT_OF_BOUNDS,
                             " needs %zu elements of its `%s`, which has %zu", count, role,
                             buffer->bytes / type.size);
    return OFFZE_OK;
}

static offze_status check_pointer(const ofz_call *call, const char *role, const void *pointer,
                                  offze_type type, size_t count)
{
    size_t alignment = type.kind == OFFZE_TYPE_OTHER && type.size > 4 ? 4 : type.size;
    if (count > SIZE_MAX / type.size)
        return ofz_call_fail(call, OFFZE_ERROR_OVERFLOW,
                             "'s %zu elements of %zu bytes overflow a size_t", count, type.size);
    if (!pointer || (uintptr_t)pointer % alignment != 0)
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_POINTER,
                             "'s `%s`, %p, is null or not aligned to %zu bytes", role, pointer,
                             alignment);
    offze_status status =
        offze_memory_check(offze_queue_get_device(call->queue), pointer, count * type.size);
    return status == OFFZE_OK
               ? status
               : ofz_call_fail(call, status, "'s `%s`: %s", role, offze_last_error()->message);
}

offze_status ofz_call_check_array(const ofz_call *call, const char *role, offze_arg array,
                                  offze_type type, size_t count)
{
    if (ofz_buffer_of(array))
        return check_buffer(call, role, ofz_buffer_of(array), type, count);
    if (array.kind != OFFZE_ARG_POINTER)
        return ofz_call_fail(call, OFFZE_ERROR_ARGUMENT_TYPE,
                             "'s `%s` must be a buffer or a pointer", role);
    return count ? check_pointer(call, role, array.data, type, count) : OFFZE_OK;
}

offze_status ofz_call_check_index(const ofz_call *call, const char *role, offze_arg array)
{
    const offze_buffer_info *buffer = ofz_buffer_of(array);
    bool is_signed = buffer && buffer->type.kind == OFFZE_TYPE_SIGNED;
    if (array.kind == OFFZE_ARG_NONE)
        return OFFZE_OK;
    return ofz_call_check_array(call, role, array,
                                is_signed ? OFFZE_TYPE(int64_t) : OFFZE_TYPE(uint64_t), 1);
}

offze_status ofz_call_check_host_result(const ofz_call *call, bool is_wanted)
{
    if (is_wanted && offze_queue_is_recording(call->queue))
        return ofz_call_fail(
            call, OFFZE_ERROR_RECORDING,
            " gives a result to the host, so it cannot be recorded: use device_result");
    return OFFZE_OK;
}

/* Its address, or its offset in the outermost buffer, which is then the `space`. */
static uintptr_t locate(offze_arg array, const void **space)
{
    const offze_buffer_info *buffer = ofz_buffer_of(array);
    *space = !buffer || buffer->device_memory ? NULL : buffer->parent ? buffer->parent : array.data;
    return *space ? buffer->offset * buffer->type.size
                  : (uintptr_t)(buffer ? buffer->device_memory : array.data);
}

bool ofz_operands_overlap(ofz_operand a, ofz_operand b)
{
    const void *spaces[2];
    uintptr_t first = locate(a.array, &spaces[0]), second = locate(b.array, &spaces[1]);
    return a.array.kind != OFFZE_ARG_NONE && b.array.kind != OFFZE_ARG_NONE && a.bytes && b.bytes &&
           spaces[0] == spaces[1] &&
           (first < second ? second - first < a.bytes : first - second < b.bytes);
}

offze_status ofz_call_check_apart(const ofz_call *call, ofz_operand written, ofz_operand other)
{
    if (ofz_operands_overlap(written, other))
        return ofz_call_fail(call, OFFZE_ERROR_INVALID_ARGUMENT, "'s `%s` overlaps its `%s`",
                             written.role, other.role);
    return OFFZE_OK;
}

offze_status ofz_call_take_scratch(ofz_call *call, size_t bytes, offze_arg *memory)
{
    TRY(offze_queue_alloc_scratch(call->queue, bytes, &call->scratch[call->scratch_count]));
    *memory = OFFZE_POINTER(call->scratch[call->scratch_count++]);
    return OFFZE_OK;
}
