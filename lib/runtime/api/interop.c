/* Sharing devices, queues, events and memory with raw Level Zero. */
#include <offze/interop.h>

#include "runtime/api/event.h"
#include "runtime/api_checks.h"
#include "runtime/device/discovery.h"
#include "runtime/memory/memory.h"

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

static offze_device *find_below(offze_device *device, const offze_ze_device *handles,
                                bool same_context)
{
    if (device->context->driver == handles->driver && device->handle == handles->device &&
        (!same_context || device->context->handle == handles->context))
        return device;
    offze_device *found = NULL;
    for (size_t i = 0; i < device->info.sub_device_count && !found; i++)
        found = find_below(device->sub_devices[i], handles, same_context);
    return found;
}

/* The library's own device with these handles, in whatever context. */
static offze_status find_own(const offze_ze_device *handles, offze_device **device)
{
    for (ofz_source_id id = 0; id < OFZ_SOURCE_COUNT; id++) {
        const ofz_source *source;
        OFZ_TRY(ofz_source_open(id, &source));
        OFZ_EACH (root, &source->devices)
            if ((*device = find_below(*root, handles, false)))
                return OFFZE_OK;
    }
    return ofz_fail(OFFZE_ERROR_NO_DEVICE, "no known driver %p has a device %p",
                    (void *)handles->driver, (void *)handles->device);
}

static offze_status create_in_context(const offze_device *own, ze_context_handle_t handle,
                                      offze_device **device)
{
    ofz_context *context = malloc(sizeof *context);
    if (!context)
        return ofz_out_of_memory();
    offze_status status = ofz_context_describe(context, own->ze, own->context->driver);
    context->handle = handle;
    context->wraps_handles = own->context->wraps_handles;
    if (status == OFFZE_OK)
        status = ofz_device_create(context, own->handle, device);
    if (status != OFFZE_OK)
        free(context);
    return status;
}

static offze_status find_or_adopt(const offze_ze_device *handles, offze_device **device)
{
    static OFZ_VECTOR(offze_device *) adopted;
    offze_device *own, *found;
    OFZ_TRY(find_own(handles, &own));
    found = find_below(own, handles, true);
    OFZ_EACH (other, &adopted)
        found = found ? found : find_below(*other, handles, true);
    if (!found) {
        OFZ_TRY(ofz_vector_reserve(&adopted, 1));
        OFZ_TRY(create_in_context(own, handles->context, &found));
        adopted.items[adopted.count++] = found;
    }
    *device = found;
    return OFFZE_OK;
}

offze_status offze_device_adopt(const offze_ze_device *handles, offze_device **device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    OFZ_ENTER(handles);
    OFZ_REQUIRE(handles->context);
    OFZ_REQUIRE(device);
    pthread_mutex_lock(&lock);
    offze_status status = find_or_adopt(handles, device);
    pthread_mutex_unlock(&lock);
    return status;
}

/* Gives a number to whatever the user appends next. */
static offze_status submit_foreign(offze_queue *queue, ofz_use *use, uint64_t *sequence)
{
    ofz_work work = {.command.kind = OFZ_COMMAND_FOREIGN, .uses = use, .use_count = use != NULL};
    return ofz_queue_submit(queue, &work, sequence);
}

offze_status offze_queue_get_ze(offze_queue *queue, ze_command_list_handle_t *list)
{
    OFZ_ENTER(queue);
    OFZ_REQUIRE(list);
    ofz_point lent = {.stream = queue->stream};
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    OFZ_TRY(submit_foreign(queue, NULL, &lent.sequence));
    OFZ_TRY(ofz_point_wait_issued(lent, OFZ_FOREVER));
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    *list = queue->stream->list.handle;
    return OFFZE_OK;
}

offze_status offze_queue_adopt(offze_device *device, ze_command_list_handle_t list,
                               offze_ownership ownership, offze_queue **queue)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(list);
    OFZ_REQUIRE(queue);
    return ofz_queue_create(
        &(ofz_stream_desc){device, .list = list, .borrows_list = ownership != OFFZE_TAKE}, queue);
}

offze_status offze_event_get_ze(offze_event *event, ze_event_handle_t *handle)
{
    OFZ_ENTER(event);
    OFZ_REQUIRE(handle);
    if (event->point.stream) {
        OFZ_TRY(ofz_point_wait_issued(event->point, OFZ_FOREVER));
        if (ofz_point_has_failed(event->point))
            OFZ_TRY(ofz_point_wait(event->point, OFZ_FOREVER));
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
    offze_status status =
        ofz_signal_adopt(device, handle, ownership != OFFZE_TAKE, &created->signal);
    if (status == OFFZE_OK)
        *event = created;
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
    ofz_use use;
    char *address;
    OFZ_TRY(ofz_check_access_mode(access));
    OFZ_TRY(ofz_queue_check_live(queue, "raw command"));
    OFZ_TRY(ofz_buffer_use(buffer, queue->stream, access, false, &use, &address));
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
    OFZ_TRY(ofz_memory_query(device, memory, &allocation));
    if (allocation.start != memory)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not the start of an allocation in the context of %s", memory,
                        device->name);
    allocation.borrowed = ownership != OFFZE_TAKE;
    return ofz_memory_register(&allocation);
}
