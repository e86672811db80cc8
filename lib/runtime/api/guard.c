#include "runtime/api/guard.h"

#include <stdio.h>

#include <offze/task.h>

#include "base/intern.h"
#include "guard.offze.h"
#include "guard_shape.h"
#include "runtime/check.h"
#include "runtime/memory/memory.h"
#include "runtime/program/parts.h"
#include "runtime/queue/queue.h"

typedef struct guarded_launch {
    ofz_launcher *launch;
    offze_queue *queue;
    offze_kernel *kernel, *guard;
    offze_site site;
    const offze_arg *args;
    size_t count;
} guarded_launch;

/* Finds a kernel of guard.cl, and gives the queue its reports. */
static offze_status prepare(offze_queue *queue, const char *name, offze_kernel **kernel)
{
    offze_program *program;
    OFZ_TRY(guard_get_program(&program));
    OFZ_TRY(offze_program_find_kernel(program, name, kernel));
    if (queue->reports)
        return OFFZE_OK;

    ofz_allocation made = {
        .bytes = sizeof(ofz_reports), .device = queue->stream->device, .kind = OFFZE_MEMORY_PINNED};
    OFZ_TRY(ofz_memory_create(&made));
    if (!atomic_compare_exchange_strong(&queue->reports, &(ofz_reports *){NULL},
                                        memset(made.start, 0, made.bytes)))
        ofz_memory_drop(&made);
    return OFFZE_OK;
}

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

static const char *describe(const guarded_launch *self, size_t index, uint64_t after)
{
    const offze_kernel *kernel = self->kernel;
    const offze_arg *arg = &self->args[index];
    char text[OFZ_MESSAGE_CAPACITY];
    const int lead = !self->site.file ? 0
                                      : snprintf(text, sizeof text, "%.300s:%d: ", self->site.file,
                                                 self->site.line);
    snprintf(text + lead, sizeof text - (size_t)lead,
             "kernel %.200s wrote outside argument %zu (%.100s), %s of %zu bytes",
             kernel->info.display_name, index,
             kernel->parameters ? kernel->parameters[index].info.name : "unnamed",
             arg->kind == OFFZE_ARG_BUFFER ? OFZ_BUFFER_TEXT(arg->data) : "an allocation",
             (size_t)after);
    return ofz_intern(text);
}

static offze_status visit_zones(const guarded_launch *self, bool inspects, bool *has_any)
{
    const offze_nd_range one_group = {.site = self->site,
                                      .global = OFFZE_RANGE(OFZ_GUARD_ITEMS),
                                      .local = OFFZE_RANGE(OFZ_GUARD_ITEMS)};
    for (size_t i = 0; i < self->count; i++) {
        uint64_t before, after;
        if (!measure(self->queue->stream->device, &self->args[i], &before, &after))
            continue;
        const char *subject = inspects ? describe(self, i, after) : NULL;
        if (inspects && !subject)
            return ofz_out_of_memory();
        const offze_arg args[] = {
            self->args[i], OFFZE_VALUE(uint64_t, before), OFFZE_VALUE(uint64_t, after),
            OFFZE_VALUE(uint64_t, (uintptr_t)subject), OFFZE_POINTER(self->queue->reports)};
        OFZ_TRY(self->launch(self->queue, self->guard, &one_group, args, OFZ_COUNT(args)));
        *has_any = true;
    }
    return OFFZE_OK;
}

static int report_stray_write(ofz_stray *stray)
{
    if (!stray->subject)
        return 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passed it on */
    const char *subject = (const char *)stray->subject;
    ofz_error_set(OFFZE_ERROR_KERNEL_FAILED, 0, "%s, at byte offset %ld", subject, stray->offset);
    stray->subject = 0;
    return (int)ofz_check_report(OFFZE_ERROR_KERNEL_FAILED);
}

static offze_status launch_between_visits(const guarded_launch *self, const offze_nd_range *range,
                                          size_t count)
{
    bool has_zones = false;
    /* What stops the painting stops the launch too, and that says it better. */
    bool is_painted = visit_zones(self, false, &has_zones) == OFFZE_OK;
    OFZ_TRY(self->launch(self->queue, self->kernel, range, self->args, count));
    if (!is_painted || !has_zones)
        return OFFZE_OK;
    OFZ_TRY(visit_zones(self, true, &has_zones));
    const offze_task task = {
        .function = (offze_function)report_stray_write, .name = OFZ_CHECK_NAME, .checked = true};
    return offze_queue_call(self->queue, &task, &OFFZE_POINTER(&self->queue->reports->stray), 1);
}

/* A buffer that left a full device between the visits would come back without its paint. */
static void add_pins(const guarded_launch *self, int count)
{
    for (size_t i = 0; i < self->count; i++) {
        const offze_buffer *buffer = self->args[i].data;
        if (self->args[i].kind == OFFZE_ARG_BUFFER && buffer)
            buffer->storage->pins += (size_t)count;
    }
}

offze_status ofz_launch_guarded(ofz_launcher *launch, offze_queue *queue, offze_kernel *kernel,
                                const offze_nd_range *range, const offze_arg *args, size_t count)
{
    guarded_launch self = {launch, queue, kernel, NULL, range->site, args, args ? count : 0};
    OFZ_TRY(ofz_check_alive(kernel->program));
    for (size_t i = 0; i < self.count; i++)
        if (args[i].kind == OFFZE_ARG_BUFFER)
            OFZ_TRY(ofz_check_alive(args[i].data));
    OFZ_TRY(prepare(queue, OFZ_CHECK_NAME, &self.guard));

    add_pins(&self, 1);
    offze_status status = launch_between_visits(&self, range, count);
    add_pins(&self, -1);
    return status;
}

static int report_failure(offze_detail_failure *failure, const char *kernel, const char *file,
                          int line)
{
    if (failure->state == OFFZE_DETAIL_FAILURE_NONE)
        return 0;
    failure->state = OFFZE_DETAIL_FAILURE_NONE;
    ofz_error_set(OFFZE_ERROR_KERNEL_FAILED, 0, "kernel %s: %.*s in work-item (%lu, %lu, %lu)",
                  kernel, (int)sizeof failure->text, failure->text, failure->item[0],
                  failure->item[1], failure->item[2]);
    return (int)ofz_at((offze_site){file, line}, OFFZE_ERROR_KERNEL_FAILED);
}

/* All that could fail comes before the launch, but for a lack of memory. */
offze_status ofz_launch_with_assertions(ofz_launcher *launch, offze_queue *queue,
                                        offze_kernel *kernel, const offze_nd_range *range,
                                        const offze_arg *args, size_t count)
{
    offze_kernel *collect;
    void *first;
    size_t size;
    OFZ_TRY(prepare(queue, OFZ_CHECK_NAME "_assertions", &collect));
    OFZ_TRY(offze_program_get_table(kernel->program, queue->stream->device, OFFZE_DETAIL_FAILURE,
                                    &first, &size));
    OFZ_TRY(ofz_checking() ? ofz_launch_guarded(launch, queue, kernel, range, args, count)
                           : launch(queue, kernel, range, args, count));

    const offze_nd_range one = {.site = range->site, .global = OFFZE_RANGE(1)};
    OFZ_TRY(launch(queue, collect, &one,
                   (offze_arg[]){OFFZE_POINTER(first), OFFZE_POINTER(queue->reports)}, 2));
    const offze_task task = {
        .function = (offze_function)report_failure, .name = OFZ_CHECK_NAME, .checked = true};
    const offze_arg about[] = {OFFZE_POINTER(&queue->reports->failure),
                               OFFZE_POINTER(ofz_intern(kernel->info.display_name)),
                               OFFZE_POINTER(ofz_intern(range->site.file)),
                               OFFZE_VALUE(int, range->site.line)};
    return offze_queue_call(queue, &task, about, OFZ_COUNT(about));
}
