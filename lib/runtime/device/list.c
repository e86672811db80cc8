#include "runtime/device/list.h"

offze_status ofz_list_adopt(ofz_list *list, offze_device *device, ze_command_list_handle_t handle,
                            bool is_borrowed)
{
    ofz_list adopted = {device->ze, handle, &device->compute, .needs_barrier = true};
    if (!is_borrowed)
        OFZ_TRY(ofz_signaller_create(device->ze, handle, &adopted.signaller));
    *list = adopted;
    return OFFZE_OK;
}

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine, ofz_seat seat)
{
    ofz_list made = {device->ze, .engine = engine, .in_order = device->info.has_in_order_lists};
    bool offloads_copies = device->info.has_copy_offload && engine == &device->compute;
    const ze_command_queue_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = engine->ordinal,
        .index = seat.index,
        .priority = seat.priority,
        .flags = (made.in_order ? (uint32_t)OFZ_ZE_QUEUE_FLAG_IN_ORDER : 0) |
                 (offloads_copies ? (uint32_t)OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD : 0),
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
    };
    OFZ_TRY(OFZ_ZE(device->ze, zeCommandListCreateImmediate, device->context->handle,
                   device->handle, &desc, &made.handle));
    offze_status status = ofz_signaller_create(device->ze, made.handle, &made.signaller);
    if (status == OFFZE_OK)
        *list = made;
    else
        device->ze->zeCommandListDestroy(made.handle);
    return status;
}

offze_status ofz_list_create_synchronous(ofz_list *list, offze_device *device)
{
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = device->compute.ordinal,
                                          .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    *list = (ofz_list){device->ze, .engine = &device->compute};
    return OFZ_ZE(device->ze, zeCommandListCreateImmediate, device->context->handle, device->handle,
                  &desc, &list->handle);
}

offze_status ofz_list_create_regular(ofz_list *list, offze_device *device, bool wants_mutable)
{
    static const ofz_ze_mutable_desc mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    ofz_list made = {device->ze, .engine = &device->compute,
                     .in_order = device->info.has_in_order_lists,
                     .is_mutable = wants_mutable && device->info.has_mutable_lists};
    const ze_command_list_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
        .pNext = made.is_mutable ? &mutable : NULL,
        .commandQueueGroupOrdinal = device->compute.ordinal,
        .flags = made.in_order ? OFZ_ZE_LIST_FLAG_IN_ORDER : 0,
    };
    OFZ_TRY(OFZ_ZE(device->ze, zeCommandListCreate, device->context->handle, device->handle, &desc,
                   &made.handle));
    *list = made;
    return OFFZE_OK;
}

void ofz_list_destroy(ofz_list *list)
{
    if (list->signaller)
        ofz_signaller_release(list->signaller);
    else if (list->handle)
        list->ze->zeCommandListDestroy(list->handle);
    ofz_reports_give_back(&list->reports);
    list->signaller = NULL;
    list->handle = NULL;
}
