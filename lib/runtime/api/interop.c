/* Sharing devices, queues, events and memory with raw Level Zero. */
#include <offze/interop.h>

#include "runtime/api/event.h"
#include "runtime/api_checks.h"
#include "runtime/device/discovery.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/wait.h"

offze_function offze_device_get_ze_function(offze_device *device, const char *name)
{
    return device && name ? ofz_ze_find(device->ze, name) : NULL;
}

offze_status offze_device_get_ze(offze_device *device, offze_ze_device *handles)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(handles);
    OFZ_TRY(ofz_context_open(device->context));
    *handles = (offze_ze_device){device->context->driver, device->handle, device->context->handle};
    return OFFZE_OK;
}

offze_status offze_device_adopt(const offze_ze_device *handles, offze_device **device)
{
    OFZ_ENTER(handles);
    OFZ_REQUIRE(handles->context);
    OFZ_REQUIRE(device);
    return ofz_discovery_adopt(handles, device);
}

/* Gives a number to whatever the user appends next. The buffers of several such calls in a row are
 * one loan, and stay on the device until the queue's next call of another kind. */
static offze_status submit_foreign(offze_queue *queue, ofz_use *use, _Atomic uint64_t *sequence)
{
    ofz_stream *stream = queue->stream;
    ofz_command command = {.type = &ofz_foreign_type};
    if (stream->loan_end != stream->submitted)
        stream->loan_begin = stream->submitted + 1;
    stream->loan_end = UINT64_MAX;
    offze_status status =
        ofz_submit(queue, &(ofz_submission){&command, use, use != NULL, .last_use = sequence});
    stream->loan_end = stream->submitted;
    return status;
}

offze_status offze_queue_get_ze(offze_queue *queue, ze_command_list_handle_t *list)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(list);
    _Atomic uint64_t lent_at = 0;
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    OFZ_TRY(submit_foreign(queue, NULL, &lent_at));
    OFZ_TRY(ofz_point_wait_issued((ofz_point){queue->stream, lent_at}, OFZ_FOREVER));
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    *list = queue->stream->list.handle;
    return OFFZE_OK;
}

offze_status offze_queue_get_native_stream(offze_queue *queue, void **stream)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(stream);
    const offze_device *device = queue->stream->device;
    ze_command_list_handle_t list;
    if (!device->context->get_native_stream)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s has no native stream: use offze_queue_get_ze",
                        device->name);
    OFZ_TRY(offze_queue_get_ze(queue, &list));
    return OFZ_ZE(device->context, get_native_stream, list, stream);
}

offze_status offze_queue_adopt(offze_device *device, ze_command_list_handle_t list,
                               offze_ownership ownership, offze_queue **queue)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(list);
    OFZ_REQUIRE(queue);
    return ofz_queue_create(
        &(ofz_stream_desc){device, .list = list, .borrows_list = ownership != OFFZE_TAKE},
        (offze_site){0}, queue);
}

offze_status offze_event_get_ze(offze_event *event, ze_event_handle_t *handle)
{
    OFZ_ENTER(event);
    OFZ_REQUIRE(handle);
    if (event->outcome.point.stream) {
        OFZ_TRY(ofz_point_wait_issued(event->outcome.point, OFZ_FOREVER));
        if (ofz_outcome_has_failed(event->outcome))
            OFZ_TRY(ofz_outcome_wait(event->outcome, OFZ_FOREVER));
    }
    *handle = event->signal->handle;
    return OFFZE_OK;
}

offze_status offze_event_adopt(offze_device *device, ze_event_handle_t handle,
                               offze_ownership ownership, offze_event **event)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(handle);
    OFZ_REQUIRE(event);
    offze_event *created = calloc(1, sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    created->device = device;
    offze_status status =
        ofz_pooled_event_adopt(device->ze, handle, ownership != OFFZE_TAKE, &created->signal);
    if (status == OFFZE_OK)
        ofz_check_note_made(*event = created, "event", (offze_site){0});
    else
        free(created);
    return status;
}

offze_status offze_buffer_get_ze(offze_buffer *buffer, offze_queue *queue, offze_access access,
                                 void **memory)
{
    OFZ_ENTER(buffer);
    OFZ_REQUIRE(queue);
    OFZ_REQUIRE(memory);
    char *address;
    ofz_use use = {buffer, access, .target = &address};
    OFZ_TRY(ofz_check_access_mode(access));
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    OFZ_TRY(ofz_view_check_access(buffer, access));
    OFZ_TRY(submit_foreign(queue, &use, NULL));
    *memory = address;
    return OFFZE_OK;
}

offze_status offze_memory_adopt(offze_device *device, void *memory, offze_ownership ownership)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(memory);
    ofz_allocation allocation;
    OFZ_TRY(ofz_context_open(device->context));
    OFZ_TRY(ofz_allocation_query(device, memory, &allocation));
    if (!allocation.start)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER, "%p is in no allocation in the context of %s",
                        memory, device->name);
    if (allocation.start != memory && ownership == OFFZE_TAKE)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p lies inside an allocation, so it can be borrowed but not taken",
                        memory);
    allocation.borrowers = ownership != OFFZE_TAKE;
    allocation.is_adopted = true;
    allocation.users = UINT64_MAX;
    allocation.borrowed = ownership != OFFZE_TAKE;
    OFZ_TRY(ofz_registry_add(&allocation));
    if (!allocation.borrowed && allocation.kind == OFFZE_MEMORY_DEVICE)
        device->allocated_bytes += allocation.bytes;
    return OFFZE_OK;
}
