/* Launches. A steady one needs nothing built, moved or looked up: its kernel has run on the queue,
 * the queue holds leases on its buffers, and it knows its pointers. It goes straight to the driver
 * under the queue's lock. Any other takes the general way, which also explains what is wrong. */
#include <offze/kernel/failure.h>

#include "base/intern.h"
#include "runtime/api/argument.h"
#include "runtime/api/event.h"
#include "runtime/api/guard.h"
#include "runtime/api_checks.h"
#include "runtime/buffer/lease.h"
#include "runtime/memory/memory.h"
#include "runtime/program/geometry.h"
#include "runtime/program/handle.h"
#include "runtime/program/launch_command.h"
#include "runtime/program/step.h"
#include "runtime/stream/issue.h"

static bool has_local_memory(const ofz_binding *binding, size_t bytes)
{
    const size_t limit = binding->device->info.local_memory_bytes;
    return bytes <= limit && binding->static_local_bytes <= limit - bytes;
}

static offze_status check_local_memory(const ofz_binding *binding, size_t bytes)
{
    const offze_device_info *device = &binding->device->info;
    if (has_local_memory(binding, bytes))
        return OFFZE_OK;
    return ofz_fail(
        OFFZE_ERROR_LOCAL_MEMORY,
        "%zu bytes of local arguments and %zu of static local memory are over the limit "
        "of %zu on %s",
        bytes, binding->static_local_bytes, device->local_memory_bytes, device->name);
}

static offze_status get_geometry(ofz_binding *binding, const offze_nd_range *range,
                                 ofz_geometry *geometry)
{
    ofz_stream *stream = binding->stream;
    ofz_lock_take(&stream->lock);
    offze_status status = ofz_geometry_update(binding, range);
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
    OFZ_TRY(ofz_binding_get(kernel, stream, &launch->dispatch.binding));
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
    offze_kernel *kernel = launch->dispatch.binding->kernel;
    launch->dispatch.title = ofz_dispatch_title(launch->dispatch.binding, &launch->site);
    if (kernel->may_fail)
        launch->site.file = ofz_intern(launch->site.file);
    if (kernel->may_fail && !launch->dispatch.binding->takes_hidden) {
        void *variable;
        OFZ_TRY(offze_program_get_table(kernel->program, launch->dispatch.binding->device,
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
        .dispatch.values = resolved.values,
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
    OFZ_TRY(get_geometry(launch.dispatch.binding, range, &launch.dispatch.geometry));
    OFZ_TRY(ofz_arguments_resolve(&resolved, queue, kernel, args, count));
    OFZ_TRY(check_local_memory(launch.dispatch.binding, resolved.local_bytes));
    if (launch.dispatch.geometry.groups.groupCountX == 0)
        return range->event ? offze_queue_mark(queue, range->event) : OFFZE_OK;
    OFZ_TRY(plan_reports(&launch, args));

    ofz_submission submission = {
        .command = &launch.command,
        .uses = resolved.uses,
        .use_count = resolved.use_count,
        .site = range->site,
        .label = range->label,
        .last_use = &launch.dispatch.binding->last_use,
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

typedef struct steady_launch {
    ofz_binding *binding;
    ofz_value *kept; /* within a step, its values; otherwise NULL */
    void *record;
} steady_launch;

/* A new value goes straight to the kernel's handle, unless a step keeps it. */
static inline bool change(const steady_launch *self, ofz_slot *slot, ofz_value value)
{
    if (!self->kept)
        return ofz_handle_set(self->binding, slot, value) == OFFZE_OK;
    self->kept[slot - self->binding->slots] = value;
    return true;
}

/* Most arguments are as they were. The filter fixes their size, so their bits decide. */
static inline bool give_value(const steady_launch *self, ofz_slot *slot, const offze_arg *arg)
{
    if (OFZ_UNLIKELY(!arg->data) || OFZ_UNLIKELY(!ofz_filter_takes_value(&slot->filter, arg)))
        return false;
    const ofz_value value = ofz_plain_value(arg->data, arg->size);
    if (OFZ_LIKELY(value.bits != OFZ_NO_BITS) && OFZ_LIKELY(value.bits == slot->held.bits))
        return true;
    return change(self, slot, value);
}

static inline bool give_address(const steady_launch *self, ofz_slot *slot, const void *address)
{
    return OFZ_LIKELY(address == slot->held.pointer) ||
           change(self, slot, ofz_pointer_value(address));
}

static inline bool takes_pointer(const ofz_filter *filter, offze_queue *queue, const void *pointer)
{
    return OFZ_LIKELY(filter->access) && OFZ_LIKELY(!((uintptr_t)pointer & filter->misalignment)) &&
           ofz_known_pointers_have(&queue->known_pointers, pointer);
}

static inline bool takes_buffer(const ofz_binding *binding, const ofz_slot *slot,
                                const offze_buffer *buffer)
{
    const ofz_filter *filter = &slot->filter;
    if (ofz_view_device_offset(buffer) & filter->misalignment)
        return false;
    return OFZ_LIKELY(buffer->type_key == filter->buffer_key) ||
           (filter->access && ofz_buffer_holds_elements_of(
                                  buffer, &binding->kernel->parameters[slot - binding->slots]));
}

static inline bool give_buffer(const steady_launch *self, ofz_slot *slot,
                               const offze_buffer *buffer, const ofz_stream *stream,
                               uint64_t sequence)
{
    ofz_lease *lease = slot->lease;
    if (OFZ_UNLIKELY(!buffer))
        return false;
    if (OFZ_UNLIKELY(slot->buffer_id != buffer->info.id) || OFZ_UNLIKELY(lease->stream != stream)) {
        lease = ofz_lease_find(buffer, stream);
        if (!lease || !takes_buffer(self->binding, slot, buffer))
            return false;
        slot->buffer_id = buffer->info.id;
        slot->lease = lease;
    }
    if (OFZ_UNLIKELY(slot->filter.access & ~lease->granted))
        return false;
    ofz_lease_note(lease, slot->filter.access, sequence);
    return give_address(self, slot, lease->memory);
}

/* Gives the launch its arguments, if each is of the usual sort and needs nothing else done for
 * it. The command is numbered first, so that leases can be marked in passing: a number without a
 * command does no harm. */
static inline bool give_arguments(offze_queue *queue, const offze_arg *args, uint64_t sequence,
                                  const steady_launch *self)
{
    ofz_binding *binding = self->binding;
    const ofz_stream *stream = queue->stream;
    const uint64_t frees = binding->context->frees;
    size_t local_bytes = 0;
    ofz_known_pointers_update(&queue->known_pointers, frees);
    ofz_handle_note_frees(binding, frees);
    for (size_t i = 0; self->kept && i < binding->value_count; i++)
        self->kept[i] = binding->slots[i].held;

    ofz_slot *slot = binding->slots;
    for (const offze_arg *arg = args, *end = args + binding->value_count; arg != end;
         arg++, slot++) {
        if (arg->kind == OFFZE_ARG_BUFFER) {
            if (!give_buffer(self, slot, arg->data, stream, sequence))
                return false;
        } else if (arg->kind == OFFZE_ARG_VALUE) {
            if (!give_value(self, slot, arg))
                return false;
        } else if (arg->kind == OFFZE_ARG_POINTER) {
            if (!takes_pointer(&slot->filter, queue, arg->data) ||
                !give_address(self, slot, arg->data))
                return false;
        } else {
            local_bytes += arg->size;
            if (arg->kind != binding->kernel->parameters[arg - args].takes ||
                arg->size > UINT32_MAX || !has_local_memory(binding, local_bytes) ||
                !change(self, slot, ofz_local_value(arg->size)))
                return false;
        }
    }
    return true;
}

static bool add_report(ofz_stream *stream, offze_site site, uint64_t sequence, steady_launch *self)
{
    ofz_report *report;
    site.file = ofz_intern(site.file);
    if (stream->reports.count >= OFZ_MAX_REPORTS ||
        ofz_dispatch_take_report(self->binding, site, &stream->reports, &report) != OFFZE_OK)
        return false;
    report->sequence = sequence;
    self->record = report->record;
    return true;
}

/* With the stream's lock held. Gives the command's number, or 0 if the launch is not steady. */
static inline uint64_t prepare_steadily(offze_queue *queue, const offze_nd_range *range,
                                        const offze_arg *args, steady_launch *self)
{
    ofz_stream *stream = queue->stream;
    ofz_binding *binding = self->binding;
    if (stream->detours || ofz_geometry_update(binding, range) != OFFZE_OK ||
        binding->geometry.groups.groupCountX == 0)
        return 0;
    const uint64_t sequence = ofz_stream_count_issued(stream);
    atomic_store_explicit(&binding->last_use, sequence, memory_order_relaxed);
    return give_arguments(queue, args, sequence, self) &&
                   (!binding->kernel->may_fail || add_report(stream, range->site, sequence, self))
               ? sequence
               : 0;
}

static inline offze_status issue_steadily(ofz_stream *stream, const steady_launch *self,
                                          const offze_site *site, uint64_t sequence)
{
    ofz_binding *binding = self->binding;
    const char *title = ofz_dispatch_title(binding, site);
    if (!self->kept)
        return ofz_handle_append(binding, &binding->geometry, self->record, title, &stream->list,
                                 NULL);
    const ofz_dispatch dispatch = {binding, self->kept, self->record, title, binding->geometry};
    return ofz_step_issue(stream, &dispatch, sequence);
}

static inline bool is_plain(const offze_nd_range *range)
{
    return (OFZ_LIKELY(range->struct_size == sizeof *range) || range->struct_size == 0) &&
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
    if (!binding || !binding->can_be_steady || count != binding->value_count)
        return launch_in_general(queue, kernel, range, args, count);

    ofz_value values[OFZ_MAX_ARGS];
    ofz_lock_take(&stream->lock);
    steady_launch self = {binding, .kept = stream->step ? values : NULL};
    const uint64_t sequence = prepare_steadily(queue, range, args, &self);
    if (!sequence) {
        ofz_lock_release(&stream->lock);
        return launch_in_general(queue, kernel, range, args, count);
    }
    offze_status status = issue_steadily(stream, &self, &range->site, sequence);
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
