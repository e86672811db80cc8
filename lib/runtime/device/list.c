#include "runtime/device/list.h"

static ze_result_t create_immediate(ofz_list *list, offze_device *device)
{
    bool offloads_copies = device->info.has_copy_offload && list->engine == &device->compute;
    ze_command_queue_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = list->engine->ordinal,
        .index = list->queue_index,
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
    };
    if (list->in_order)
        desc.flags = OFZ_ZE_QUEUE_FLAG_IN_ORDER |
                     (offloads_copies ? (uint32_t)OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD : 0);
    return list->ze->zeCommandListCreateImmediate(device->context->handle, device->handle, &desc,
                                                  &list->handle);
}

static ze_result_t create_regular(ofz_list *list, offze_device *device)
{
    static const ofz_ze_mutable_desc mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    ze_command_list_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
        .pNext = list->is_mutable ? &mutable : NULL,
        .commandQueueGroupOrdinal = list->engine->ordinal,
        .flags = list->in_order ? OFZ_ZE_LIST_FLAG_IN_ORDER : 0,
    };
    return list->ze->zeCommandListCreate(device->context->handle, device->handle, &desc,
                                         &list->handle);
}

static offze_status create_in_order(ofz_list *list, ofz_list wanted, offze_device *device,
                                    ze_result_t (*create)(ofz_list *, offze_device *))
{
    wanted.ze = device->ze;
    wanted.in_order = device->info.has_in_order_lists;
    ze_result_t result = create(&wanted, device);
    /* A validation layer that is older than the driver refuses the flags. */
    if (result == ZE_RESULT_ERROR_INVALID_ENUMERATION && wanted.in_order) {
        wanted.in_order = wanted.is_mutable = false;
        result = create(&wanted, device);
    }
    OFZ_TRY(ofz_ze_check(result, create == create_immediate ? "zeCommandListCreateImmediate"
                                                            : "zeCommandListCreate"));
    *list = wanted;
    return OFFZE_OK;
}

offze_status ofz_list_create_immediate(ofz_list *list, offze_device *device,
                                       const ofz_engine *engine, uint32_t queue_index)
{
    return create_in_order(list, (ofz_list){.engine = engine, .queue_index = queue_index}, device,
                           create_immediate);
}

offze_status ofz_list_create_regular(ofz_list *list, offze_device *device, bool wants_mutable)
{
    ofz_list wanted = {.engine = &device->compute,
                       .is_mutable = wants_mutable && device->info.has_mutable_lists};
    return create_in_order(list, wanted, device, create_regular);
}

void ofz_list_destroy(ofz_list *list)
{
    if (list->handle)
        list->ze->zeCommandListDestroy(list->handle);
    list->handle = NULL;
}
