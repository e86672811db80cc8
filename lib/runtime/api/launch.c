/* Launches. A steady one, which repeats what was checked before with at most new values, buffers or
 * pointers, goes straight to the driver under its queue's lock. Any other takes the general way. */
#include <offze/kernel/failure.h>

#include "base/intern.h"
#include "runtime/api/argument.h"
#include "runtime/api/event.h"
#include "runtime/api/guard.h"
#include "runtime/api_checks.h"
#include "runtime/buffer/lease.h"
#include "runtime/memory/memory.h"
#include "runtime/program/geometry.h"
#include "runtime/program/launch_command.h"
#include "runtime/stream/issue.h"

_Static_assert(offsetof(offze_nd_range, offset) - offsetof(offze_nd_range, global) ==
                   offsetof(struct ofz_shape, offset),
               "a shape is compared with a range's three ranges at once");

static bool has_shape(const ofz_binding *binding, const offze_nd_range *range)
{
    return binding->shape_padded == range->pad &&
           memcmp(&binding->shape, (const char *)range + offsetof(offze_nd_range, global),
                  sizeof binding->shape) == 0;
}

static offze_status check_local_memory(const ofz_binding *binding, size_t bytes)
{
    const offze_device_info *device = &binding->device->info;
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
    ofz_lock_take(&stream->lock);
    offze_status status = range->global.dims && has_shape(binding, range)
                              ? OFFZE_OK
                              : ofz_geometry_set_shape(binding, range);
    *geometry = binding->geometry;
    ofz_lock_release(&stream->lock);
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

/* Everything that a launch needs built. */
static offze_status bind(ofz_launch *launch, offze_kernel *kernel, ofz_stream *stream)
{
    if (!(launch->binding = ofz_binding_find(kernel, stream)))
        OFZ_TRY(ofz_binding_get(kernel, stream, &launch->binding));
    return ofz_checking() ? ofz_guard_get_binding(stream, &launch->visitor) : OFFZE_OK;
}

static offze_status check_handles(const offze_kernel *kernel, const offze_arg *args, size_t count)
{
    OFZ_TRY(ofz_check_alive(kernel->program));
    for (size_t i = 0; args && i < count; i++)
        if (args[i].kind == OFFZE_ARG_BUFFER)
            OFZ_TRY(ofz_check_alive(args[i].data));
    return OFFZE_OK;
}

static offze_status plan_reports(ofz_launch *launch, const offze_arg *args)
{
    offze_kernel *kernel = launch->binding->kernel;
    if (kernel->may_fail)
        launch->site.file = ofz_intern(launch->site.file);
    if (kernel->may_fail && !launch->binding->takes_hidden) {
        void *variable;
        OFZ_TRY(offze_program_get_table(kernel->program, launch->binding->device,
                                        OFFZE_DETAIL_FAILURE, &variable, &(size_t){0}));
        launch->failure = variable;
    }
    if (launch->visitor)
        OFZ_TRY(ofz_guards_plan(launch, args));
    launch->command.goes_on = launch->failure || launch->guard_count;
    return OFFZE_OK;
}

static offze_status check_and_submit(offze_queue *queue, offze_kernel *kernel,
                                     const offze_nd_range *range, const offze_arg *args,
                                     size_t count)
{
    ofz_arguments resolved;
    ofz_guard guards[OFZ_MAX_ARGS];
    ofz_launch launch = {
        .command = {&ofz_launch_type, .prints = kernel->prints, .name = kernel->info.display_name},
        .values = resolved.values,
        .count = count,
        .global = range->global,
        .is_sealed = range->sealed,
        .site = range->site,
        .guards = guards,
    };
    OFZ_TRY(check_count(kernel, args, count));
    offze_status status;
    do
        status = bind(&launch, kernel, queue->stream);
    while (ofz_memory_wants_room(status) && ofz_queue_make_room(queue, NULL, 0));
    OFZ_TRY(status);
    OFZ_TRY(get_geometry(launch.binding, range, &launch.geometry));
    OFZ_TRY(ofz_arguments_resolve(&resolved, queue, kernel, args, count));
    OFZ_TRY(check_local_memory(launch.binding, resolved.local_bytes));
    if (launch.geometry.groups.groupCountX == 0)
        return range->event ? offze_queue_mark(queue, range->event) : OFFZE_OK;
    OFZ_TRY(plan_reports(&launch, args));

    ofz_submission submission = {
        .command = &launch.command,
        .uses = resolved.uses,
        .use_count = resolved.use_count,
        .site = range->site,
        .label = range->label,
        .last_use = &launch.binding->last_use,
    };
    return range->event ? ofz_event_submit(queue, submission, range->event)
                        : ofz_submit(queue, &submission);
}

__attribute__((noinline)) static offze_status launch_in_general(offze_queue *queue,
                                                                offze_kernel *kernel,
                                                                const offze_nd_range *range,
                                                                const offze_arg *args, size_t count)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(kernel);
    OFZ_REQUIRE_DESC(range);
    if (ofz_checking())
        OFZ_TRY(ofz_at(range->site, check_handles(kernel, args, count)));
    return ofz_at(range->site,
                  ofz_kernel_blame(kernel, check_and_submit(queue, kernel, range, args, count)));
}

/* For a slot that holds a small value already. */
static inline bool set_bits(ofz_binding *binding, ofz_slot *slot, uint64_t bits)
{
    if (slot->held.bits == bits)
        return true;
    slot->held.bits = bits;
    if (binding->ze->zeKernelSetArgumentValue(binding->handle, slot->index, slot->held.size,
                                              &slot->held.bits) == ZE_RESULT_SUCCESS)
        return true;
    slot->held.form = OFZ_VALUE_UNSET;
    binding->steady_count = SIZE_MAX;
    return false;
}

static inline bool set_pointer(ofz_binding *binding, ofz_slot *slot, const void *pointer)
{
    return slot->held.pointer == pointer ||
           (!((uintptr_t)pointer & slot->filter.misalignment) &&
            ofz_binding_set_value(binding, slot, ofz_pointer_value(pointer)) == OFFZE_OK);
}

static inline bool set_buffer(ofz_binding *binding, ofz_slot *slot, const offze_buffer *buffer,
                              const ofz_stream *stream, uint64_t sequence)
{
    if (!buffer || buffer->type_key != slot->filter.buffer_key)
        return false;
    ofz_lease *lease = ofz_lease_find(buffer, stream);
    if (!ofz_lease_grants(lease, slot->filter.access))
        return false;
    ofz_lease_note(lease, slot->filter.access, sequence);
    return set_pointer(binding, slot, lease->memory);
}

static inline bool set_value(ofz_binding *binding, ofz_slot *slot, const offze_arg *arg)
{
    if (!arg->data || !ofz_filter_takes_value(&slot->filter, arg))
        return false;
    if (arg->size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, arg->data, sizeof word);
        return set_bits(binding, slot, word);
    }
    ofz_value value = ofz_plain_value(arg->data, arg->size);
    return value.form == OFZ_VALUE_SMALL ? set_bits(binding, slot, value.bits)
                                         : ofz_binding_set_value(binding, slot, value) == OFFZE_OK;
}

static bool is_known(offze_queue *queue, const ofz_binding *binding, const void *pointer)
{
    const struct ofz_known_pointer *known = ofz_known_pointer(queue, pointer);
    return known->pointer == pointer && known->frees == binding->frees_seen &&
           (!known->block || known->block->in_use);
}

__attribute__((noinline)) static bool set_other(offze_queue *queue, ofz_binding *binding,
                                                ofz_slot *slot, const offze_arg *arg)
{
    offze_arg_kind takes = binding->kernel->parameters[slot->index].takes;
    if (arg->kind == OFFZE_ARG_LOCAL) /* the sizes that the handle holds were checked together */
        return takes == OFFZE_ARG_LOCAL && slot->held.size == arg->size;
    return arg->kind == OFFZE_ARG_POINTER && takes == OFFZE_ARG_BUFFER &&
           (!arg->data || is_known(queue, binding, arg->data)) &&
           set_pointer(binding, slot, arg->data);
}

/* Puts the arguments on the handle, if each is of the usual sort and needs nothing else done for
 * it. A call that fails is left for the general way to repeat and report. The command is numbered
 * first, so that leases can be marked in passing: a number without a command does no harm. */
static inline bool set_arguments(offze_queue *queue, ofz_stream *stream, ofz_binding *binding,
                                 const offze_arg *args, size_t count)
{
    uint64_t sequence = ofz_stream_count_issued(stream);
    ofz_slot *slot = binding->slots;
    atomic_store_explicit(&binding->last_use, sequence, memory_order_relaxed);
    for (const offze_arg *arg = args; arg != args + count; arg++, slot++) {
        bool is_set = arg->kind == OFFZE_ARG_BUFFER
                          ? set_buffer(binding, slot, arg->data, stream, sequence)
                      : arg->kind == OFFZE_ARG_VALUE ? set_value(binding, slot, arg)
                                                     : set_other(queue, binding, slot, arg);
        if (!is_set)
            return false;
    }
    return true;
}

static inline bool is_steady(const ofz_stream *stream, const ofz_binding *binding,
                             const offze_nd_range *range, size_t count)
{
    return count <= OFZ_MAX_ARGS && binding->steady_count == count &&
           binding->frees_seen == binding->context->frees && !stream->detours &&
           has_shape(binding, range);
}

static inline bool is_plain(const offze_nd_range *range)
{
    return (__builtin_expect(range->struct_size == sizeof *range, 1) || range->struct_size == 0) &&
           !range->event;
}

static offze_status launch(offze_queue *queue, offze_kernel *kernel, const offze_nd_range *range,
                           const offze_arg *args, size_t count)
{
    if (!queue || !kernel || !range || (!args && count) || ofz_alerts || ofz_tracing() ||
        !is_plain(range))
        return launch_in_general(queue, kernel, range, args, count);
    ofz_stream *stream = queue->stream;
    ofz_binding *binding = ofz_binding_find(kernel, stream);
    if (!binding)
        return launch_in_general(queue, kernel, range, args, count);

    ofz_lock_take(&stream->lock);
    if (!is_steady(stream, binding, range, count) ||
        !set_arguments(queue, stream, binding, args, count)) {
        ofz_lock_release(&stream->lock);
        return launch_in_general(queue, kernel, range, args, count);
    }
    offze_status status =
        ofz_binding_append(binding, &binding->geometry.groups, &stream->list, NULL);
    if (status != OFFZE_OK)
        ofz_issue_check(stream, status);
    ofz_lock_release(&stream->lock);
    return ofz_at(range->site, ofz_kernel_blame(kernel, status));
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
