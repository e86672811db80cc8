/* Launches. A steady one, which repeats what was checked before with at most new values, buffers or
 * pointers, goes straight to the driver under its queue's lock. Any other takes the general way. */
#include "runtime/argument.h"
#include "runtime/entry.h"
#include "runtime/event.h"
#include "runtime/notify.h"
#include "runtime/progress.h"
#include "runtime/type.h"

_Static_assert(offsetof(offze_nd_range, offset) - offsetof(offze_nd_range, global) ==
                   offsetof(struct ofz_shape, offset),
               "a shape is compared with a range's three ranges at once");

static bool has_shape(const ofz_binding *binding, const offze_nd_range *range)
{
    return binding->has_shape && binding->shape_padded == range->pad &&
           memcmp(&binding->shape, (const char *)range + offsetof(offze_nd_range, global),
                  sizeof binding->shape) == 0;
}

static offze_status check_local_memory(const ofz_binding *binding, size_t bytes)
{
    const offze_device_info *device = &binding->stream->device->info;
    size_t limit = device->local_memory_bytes;
    if (bytes <= limit && binding->static_local_bytes <= limit - bytes)
        return OFFZE_OK;
    return ofz_fail(
        OFFZE_ERROR_LOCAL_MEMORY,
        "%zu bytes of local arguments and %zu of static local memory are over the limit "
        "of %zu on %s",
        bytes, binding->static_local_bytes, limit, device->name);
}

static offze_status get_geometry(ofz_binding *binding, const offze_nd_range *range,
                                 ofz_geometry *geometry)
{
    ofz_stream *stream = binding->stream;
    pthread_mutex_lock(&stream->lock);
    offze_status status =
        has_shape(binding, range) ? OFFZE_OK : ofz_binding_set_shape(binding, range);
    *geometry = binding->geometry;
    pthread_mutex_unlock(&stream->lock);
    return status;
}

static offze_status check_count(const offze_kernel *kernel, const offze_arg *args, size_t count)
{
    if (count != kernel->info.parameter_count)
        return ofz_fail(OFFZE_ERROR_ARGUMENT_COUNT, "it takes %zu arguments, and got %zu",
                        kernel->info.parameter_count, count);
    if (count > OFZ_MAX_ARGS)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "it has %zu parameters, and the limit is %d", count,
                        OFZ_MAX_ARGS);
    if (count && !args)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the arguments are NULL");
    return OFFZE_OK;
}

static offze_status check_and_submit(offze_queue *queue, offze_kernel *kernel,
                                     const offze_nd_range *range, const offze_arg *args,
                                     size_t count)
{
    ofz_arguments resolved;
    ofz_launch launch = {ofz_kernel_find_binding(kernel, queue->stream), resolved.values,
                         .count = count};
    OFZ_TRY(check_count(kernel, args, count));
    if (!launch.binding)
        OFZ_TRY(ofz_binding_get(kernel, queue->stream, &launch.binding));
    OFZ_TRY(get_geometry(launch.binding, range, &launch.geometry));
    OFZ_TRY(ofz_arguments_resolve(&resolved, queue, kernel, args, count));
    OFZ_TRY(check_local_memory(launch.binding, resolved.local_bytes));
    if (launch.geometry.groups.groupCountX == 0)
        return range->event ? offze_queue_mark(queue, range->event) : OFFZE_OK;

    ofz_work work = {
        .command = {OFZ_COMMAND_LAUNCH, .name = kernel->info.display_name, .launch = launch},
        .uses = resolved.uses,
        .use_count = resolved.use_count,
        .kind = OFFZE_TRACE_LAUNCH,
        .site = range->site,
        .label = range->label,
        .global = range->global,
    };
    return range->event ? ofz_queue_submit_timed(queue, &work, range->event)
                        : ofz_queue_submit(queue, &work, NULL);
}

__attribute__((noinline)) static offze_status launch_in_general(offze_queue *queue,
                                                                offze_kernel *kernel,
                                                                const offze_nd_range *range,
                                                                const offze_arg *args, size_t count)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(kernel);
    OFZ_REQUIRE_DESC(range);
    return ofz_at(range->site,
                  ofz_kernel_blame(kernel, check_and_submit(queue, kernel, range, args, count)));
}

/* Whether an argument is of the usual sort for its parameter, and needs nothing done for it. */
static inline bool resolve_steady(offze_queue *queue, const ofz_binding *binding, size_t index,
                                  const offze_arg *arg, ofz_value *value, ofz_use **next_use)
{
    const ofz_parameter *parameter = &binding->kernel->parameters[index];
    if (arg->kind == OFFZE_ARG_BUFFER) {
        const offze_buffer *buffer = arg->data;
        if (parameter->usual_kind != OFFZE_ARG_BUFFER || !buffer ||
            buffer->type_key != parameter->usual_key)
            return false;
        ofz_use use = {ofz_buffer_find_lease(buffer, queue->stream), parameter->info.access};
        if (!use.lease || !ofz_use_is_granted(&use))
            return false;
        *value = ofz_pointer_value(atomic_load_explicit(&use.lease->memory, memory_order_relaxed));
        *(*next_use)++ = use;
        return true;
    }
    if (arg->kind == OFFZE_ARG_VALUE) {
        if (parameter->usual_kind != OFFZE_ARG_VALUE || !arg->data ||
            ofz_type_key(arg->type, arg->size) != parameter->usual_key)
            return false;
        *value = ofz_plain_value(arg->data, arg->size);
        return true;
    }
    if (arg->kind == OFFZE_ARG_POINTER) {
        const struct ofz_known_pointer *known = ofz_known_pointer(queue, arg->data);
        *value = ofz_pointer_value(arg->data);
        return parameter->usual_kind == OFFZE_ARG_BUFFER &&
               (!arg->data ||
                (known->pointer == arg->data && known->frees == binding->context->frees));
    }
    /* The sizes that the handle holds were checked together. */
    *value = binding->values[index];
    return arg->kind == OFFZE_ARG_LOCAL && parameter->usual_kind == OFFZE_ARG_LOCAL &&
           value->form == OFZ_VALUE_NULL && value->size == arg->size;
}

static inline bool is_unhindered(const offze_queue *queue)
{
    const ofz_stream *stream = queue->stream;
    return !ofz_queue_is_recording(queue) && !ofz_stream_has_backlog(stream) &&
           !ofz_stream_has_failed(stream) && !stream->replaying;
}

/* With the stream's lock held. False if the launch is not a steady one, and nothing was done. */
static inline bool launch_steady(offze_queue *queue, ofz_binding *binding,
                                 const offze_nd_range *range, const offze_arg *args, size_t count,
                                 offze_status *status)
{
    enum { MAX_STEADY_ARGS = 64 };
    ofz_stream *stream = queue->stream;
    ofz_value values[MAX_STEADY_ARGS];
    ofz_use uses[MAX_STEADY_ARGS], *end = uses;
    if (count > MAX_STEADY_ARGS || !is_unhindered(queue) || !has_shape(binding, range) ||
        binding->geometry.groups.groupCountX == 0)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!resolve_steady(queue, binding, i, &args[i], &values[i], &end))
            return false;

    *status = ofz_launch_append(&(ofz_launch){binding, values, count, binding->geometry},
                                &stream->list, NULL);
    if (*status != OFFZE_OK) {
        ofz_progress_abandon(stream);
        ofz_at(range->site, ofz_kernel_blame(binding->kernel, *status));
        return true;
    }
    uint64_t sequence = ofz_stream_count_issued(stream);
    for (const ofz_use *use = uses; use < end; use++)
        ofz_use_note(use, sequence);
    return true;
}

static offze_status launch(offze_queue *queue, offze_kernel *kernel, const offze_nd_range *range,
                           const offze_arg *args, size_t count)
{
    if (!queue || !kernel || !range || (count && !args) || ofz_forked || ofz_tracing() ||
        range->struct_size != sizeof *range || range->event || !kernel->parameters ||
        count != kernel->info.parameter_count)
        return launch_in_general(queue, kernel, range, args, count);
    ofz_stream *stream = queue->stream;
    ofz_binding *binding = ofz_kernel_find_binding(kernel, stream);
    if (binding) {
        offze_status status;
        pthread_mutex_lock(&stream->lock);
        bool launched = launch_steady(queue, binding, range, args, count, &status);
        pthread_mutex_unlock(&stream->lock);
        if (launched)
            return status;
    }
    return launch_in_general(queue, kernel, range, args, count);
}

offze_status offze_queue_launch(offze_queue *queue, offze_kernel *kernel,
                                const offze_nd_range *range, const offze_arg *args, size_t count)
{
    return launch(queue, kernel, range, args, count);
}

__attribute__((noinline)) static offze_status launch_first(offze_queue *queue,
                                                           offze_embedded_kernel *embedded,
                                                           const offze_nd_range *range,
                                                           const offze_arg *args, size_t count)
{
    OFZ_REQUIRE(embedded);
    offze_program *program;
    offze_kernel *kernel;
    OFZ_TRY(offze_program_get_embedded(embedded->program, &program));
    OFZ_TRY(offze_program_find_kernel(program, embedded->name, &kernel));
    __atomic_store_n(&embedded->kernel, kernel, __ATOMIC_RELEASE);
    return launch(queue, kernel, range, args, count);
}

offze_status offze_queue_launch_embedded(offze_queue *queue, offze_embedded_kernel *kernel,
                                         const offze_nd_range *range, const offze_arg *args,
                                         size_t count)
{
    offze_kernel *found = kernel ? __atomic_load_n(&kernel->kernel, __ATOMIC_ACQUIRE) : NULL;
    return found ? launch(queue, found, range, args, count)
                 : launch_first(queue, kernel, range, args, count);
}
