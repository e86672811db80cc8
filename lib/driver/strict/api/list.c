#include "driver/strict/api/list.h"

#include "base/thread_id.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/api/event.h"
#include "driver/strict/run/schedule.h"
#include "driver/strict/run/wait.h"
#include "driver/strict/state/profile.h"
#include "ze/api.h"

static ze_result_t check_ordinal(uint32_t ordinal)
{
    STRICT_RULE(ordinal < 2, INVALID_ARGUMENT, "the device has 2 queue groups, so no ordinal %u",
                ordinal);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_open_stream(strict_stream *stream, strict_object *owner,
                                   const strict_device *device, const ze_command_queue_desc_t *desc)
{
    OFZ_ZE_TRY(check_ordinal(desc->ordinal));
    uint32_t queues =
        desc->ordinal == ofz_strict_profile.copy_ordinal ? 1 : ofz_strict_profile.compute_queues;
    STRICT_RULE(desc->index < queues, INVALID_ARGUMENT, "the group has %u queue%s, so no index %u",
                queues, queues == 1 ? "" : "s", desc->index);
    STRICT_RULE(!(desc->flags & OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD) || strict_has_api(14),
                INVALID_ENUMERATION,
                "the copy offload hint is API 1.14's, and the driver is older");
    *stream = (strict_stream){.owner = owner, .device = device, .mode = desc->mode};
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_close_stream(strict_stream *stream)
{
    ofz_strict_drain(stream); /* only bare barriers can be left */
    ofz_vector_free(&stream->started);
}

static void clear(strict_list *list)
{
    OFZ_EACH (command, &list->commands)
        ofz_strict_release_command(*command);
    ofz_vector_free(&list->commands);
    list->append_count = list->next_id = 0;
    list->is_closed = false;
}

static void forget_printers(strict_list *list)
{
    OFZ_EACH (kernel, &list->printers) {
        (*kernel)->unprinted = 0;
        ofz_strict_release(&(*kernel)->object);
    }
    ofz_vector_free(&list->printers);
}

static void dispose(void *object)
{
    strict_list *list = object;
    forget_printers(list);
    ofz_strict_close_stream(&list->stream);
    clear(list);
}

static ze_result_t new_list(ze_context_handle_t context_handle, ze_device_handle_t device_handle,
                            uint32_t ordinal, bool asks_for_order, strict_list **list)
{
    STRICT_FIND(strict_object, context, context_handle, STRICT_CONTEXT);
    STRICT_FIND_DEVICE(device, device_handle);
    OFZ_ZE_TRY(check_ordinal(ordinal));
    STRICT_CREATE(*list, STRICT_LIST, sizeof **list, context, dispose);
    (*list)->device = device;
    (*list)->ordinal = ordinal;
    (*list)->is_in_order = asks_for_order && (strict_has_api(7) || ofz_strict_profile.is_long_term);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_command_list_desc_t *desc, ze_command_list_handle_t *handle)
{
    STRICT_CALL(zeCommandListCreate);
    STRICT_STRUCT(desc, COMMAND_LIST_DESC);
    STRICT_REQUIRE(handle);
    strict_list *list;
    OFZ_ZE_TRY(new_list(context, device, desc->commandQueueGroupOrdinal,
                        desc->flags & OFZ_ZE_LIST_FLAG_IN_ORDER, &list));
    list->is_mutable =
        strict_has_api(9) && ofz_find_extension(desc->pNext, OFZ_ZE_STYPE_MUTABLE_LIST_DESC);
    *handle = (ze_command_list_handle_t)list;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_immediate(ze_context_handle_t context, ze_device_handle_t device,
                                    const ze_command_queue_desc_t *desc,
                                    ze_command_list_handle_t *handle)
{
    STRICT_CALL(zeCommandListCreateImmediate);
    STRICT_STRUCT(desc, COMMAND_QUEUE_DESC);
    STRICT_REQUIRE(handle);
    strict_list *list;
    OFZ_ZE_TRY(
        new_list(context, device, desc->ordinal, desc->flags & OFZ_ZE_QUEUE_FLAG_IN_ORDER, &list));
    list->is_immediate = true;
    list->offloads_copies = desc->flags & OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD;
    OFZ_ZE_TRY(ofz_strict_keep_if(
        ofz_strict_open_stream(&list->stream, &list->object, list->device, desc), &list->object));
    *handle = (ze_command_list_handle_t)list;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_command_list_handle_t handle)
{
    STRICT_CALL_ALONE(zeCommandListDestroy, handle);
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);
    OFZ_EACH (kernel, &list->printers)
        STRICT_RULE((*kernel)->unprinted == 0 || list->object.uses, INVALID_ARGUMENT,
                    "what kernel '%s' printed on %s never came out: that takes a wait for the "
                    "launch's own event, or zeCommandListHostSynchronize",
                    (*kernel)->name, list->object.name);
    return ofz_strict_destroy(handle, STRICT_LIST);
}

static ze_result_t close_list(ze_command_list_handle_t handle)
{
    STRICT_CALL_ALONE(zeCommandListClose, handle);
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);
    list->is_closed = !list->is_immediate;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset(ze_command_list_handle_t handle)
{
    STRICT_CALL_ALONE(zeCommandListReset, handle);
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);
    OFZ_ZE_TRY(ofz_strict_check_idle(&list->object));
    clear(list);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_synchronize(ze_command_list_handle_t handle, uint64_t timeout)
{
    STRICT_CALL(zeCommandListHostSynchronize);
    STRICT_RULE(strict_has_api(6), UNSUPPORTED_FEATURE, "the driver is older than API 1.6");
    STRICT_FIND(strict_list, list, handle, STRICT_LIST);
    STRICT_RULE(list->is_immediate, INVALID_ARGUMENT, "%s is not immediate", list->object.name);
    OFZ_ZE_TRY(ofz_strict_wait_for_stream(&list->stream, timeout));
    list->kept_patterns = 0;
    forget_printers(list);
    return ZE_RESULT_SUCCESS;
}

/* Intel's driver may turn an event with timestamps into a counter-based one, and move its storage.
 */
static ze_result_t check_counting(const strict_list *list, strict_event *event, bool signals)
{
    const char *name = event->object.name;
    bool has_counter = list->is_immediate && list->is_in_order;
    STRICT_RULE(list->is_immediate || !event->is_counting, INVALID_ARGUMENT,
                "%s is counter-based and for immediate lists, and %s is regular", name,
                list->object.name);
    STRICT_RULE(has_counter || !signals || !event->is_counting, INVALID_ARGUMENT,
                "%s is counter-based, and %s is not in order", name, list->object.name);
    STRICT_RULE(list->is_immediate || signals || !event->is_converted, INVALID_ARGUMENT,
                "%s has timestamps and is signalled by an in-order immediate list, so the regular "
                "%s would wait for it forever",
                name, list->object.name);
    STRICT_RULE(
        !ofz_strict_profile.is_long_term || !signals || !list->is_in_order ||
            !(event->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP),
        INVALID_ARGUMENT,
        "%s has timestamps and %s is in order, which gives wrong answers with the long-term driver",
        name, list->object.name);
    if (signals)
        event->is_converted = has_counter && (event->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_add_event(const strict_list *list, strict_command *command,
                                 ze_event_handle_t handle, strict_event **event)
{
    bool signals = event == &command->signal;
    STRICT_FIND(strict_event, found, handle, STRICT_EVENT);
    OFZ_ZE_TRY(ofz_strict_check_context(&found->object, &list->object));
    STRICT_RULE(found->cards >> list->device->card & 1, INVALID_SYNCHRONIZATION_OBJECT,
                "%s is of a pool that was not made for %s", found->object.name, list->device->name);
    STRICT_RULE(command->kind != STRICT_RESET || !found->is_counting, UNSUPPORTED_FEATURE,
                "%s is counter-based, and cannot be reset", found->object.name);
    OFZ_ZE_TRY(check_counting(list, found, signals || command->kind == STRICT_RESET));
    if (signals && found->is_counting)
        OFZ_ZE_TRY(ofz_strict_renew_event(found));
    *event = strict_meaning_of(found);
    return ofz_strict_add_object(command, &(*event)->object);
}

/* Even on an asynchronous list, a driver may copy pageable memory before it returns. */
static bool may_block(const strict_stream *stream, const strict_command *command)
{
    OFZ_EACH (access, &command->accesses)
        if (!access->allocation)
            return true;
    return stream->mode == ZE_COMMAND_QUEUE_MODE_DEFAULT && command->accesses.count > 0;
}

static ze_result_t submit_at_once(strict_stream *stream, strict_command *command)
{
    OFZ_ZE_TRY(ofz_strict_submit(stream, command));
    strict_event *event = command->event;
    if (command->kind == STRICT_WAIT && !event->is_signalled && event->signallers.count == 0)
        stream->open_wait = event;
    else if (stream->open_wait && !stream->open_wait->is_signalled && may_block(stream, command))
        stream->open_wait->held_thread = ofz_thread_id();
    return ZE_RESULT_SUCCESS;
}

static ze_result_t add_command(strict_list *list, strict_command *command)
{
    command->position = list->append_count + 1;
    command->has_id = command->position == list->next_id;
    command->follows_all |= list->is_in_order && (list->is_immediate || list->append_count > 0);
    if (list->is_immediate)
        return submit_at_once(&list->stream, command);
    STRICT_TRY_GROW(ofz_vector_push(&list->commands, command));
    command->references++;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t add_wait(strict_list *list, ze_event_handle_t event)
{
    STRICT_COMMAND(STRICT_WAIT, &list->object, NULL, 0);
    OFZ_ZE_TRY(ofz_strict_add_event(list, command, event, &command->event));
    return add_command(list, command);
}

static ze_result_t note_printer(strict_list *list, const strict_command *command)
{
    strict_kernel *kernel = command->kernel;
    if (command->signal)
        ofz_strict_set_printer(command->signal, kernel);
    kernel->unprinted++;
    OFZ_EACH (known, &list->printers)
        if (*known == kernel)
            return ZE_RESULT_SUCCESS;
    STRICT_TRY_GROW(ofz_vector_push(&list->printers, kernel));
    kernel->object.references++;
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_append(strict_list *list, strict_command *command, strict_events events)
{
    STRICT_RULE(events.waits || events.wait_count == 0, INVALID_SIZE,
                "the list of %u wait events is NULL", events.wait_count);
    if (events.signal)
        OFZ_ZE_TRY(ofz_strict_add_event(list, command, events.signal, &command->signal));
    if (command->signal && list->is_immediate && strict_has_api(15))
        ofz_strict_set_signaller(command->signal, &list->object);
    list->has_waited |= events.wait_count > 0;
    for (uint32_t i = 0; i < events.wait_count; i++)
        OFZ_ZE_TRY(add_wait(list, events.waits[i]));
    if (list->is_immediate && command->kernel && command->kernel->signature->prints)
        OFZ_ZE_TRY(note_printer(list, command));
    OFZ_ZE_TRY(add_command(list, command));
    list->append_count++;
    return list->is_immediate ? ofz_strict_after_submission(&list->stream) : ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_lists(ofz_entry_points *table)
{
    table->ze.CommandList.pfnCreate = create;
    table->ze.CommandList.pfnCreateImmediate = create_immediate;
    table->ze.CommandList.pfnDestroy = destroy;
    table->ze.CommandList.pfnClose = close_list;
    table->ze.CommandList.pfnReset = reset;
    table->zeCommandListHostSynchronize = host_synchronize;
}
