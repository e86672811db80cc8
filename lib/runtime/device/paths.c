#include "runtime/device/paths.h"

#include "base/environment.h"
#include "base/path_names.h"

/* In-order lists are API 1.7's, and an older driver ignores the flag without a word. Intel's driver
 * honours it from release 23.43 on, although it reported API 1.6 at most for two more years. Its
 * own version is 0x01030000 plus a build number. With the long-term release 2523, timestamps on
 * such lists are reported to give wrong answers, and every event of a user's has timestamps. */
static bool keeps_order(const ofz_context *context)
{
    enum { BUILD_OF_23_43 = 27642, BUILD_OF_2523 = 33578 };
    const uint32_t build = ofz_context_intel_build(context);
    return build != BUILD_OF_2523 && (ofz_context_has_api(context, 7) || build >= BUILD_OF_23_43);
}

/* A validation layer that is older than the driver refuses the flags that it does not know. */
static offze_status passes_layer(const ofz_engine_of_device *device, uint32_t flags, bool *passes)
{
    ofz_context *context = device->context;
    const ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = device->ordinal, .flags = flags};
    ze_command_list_handle_t list;
    if (!*passes || !ofz_env_text(OFZ_ENV_ZE_ENABLE_VALIDATION_LAYER))
        return OFFZE_OK;
    OFZ_TRY(ofz_context_open(context));
    ze_result_t result =
        context->ze->zeCommandListCreateImmediate(context->handle, device->handle, &desc, &list);
    *passes = result != ZE_RESULT_ERROR_INVALID_ENUMERATION;
    if (result == ZE_RESULT_SUCCESS)
        context->ze->zeCommandListDestroy(list);
    return OFFZE_OK;
}

/* Every driver from API 1.14 on accepts the hint. Only Intel's follows it, and only on a card of
 * its own from Ponte Vecchio on, whose vector engines have 16 lanes. */
static bool offloads_copies(const ofz_context *context, const offze_device_info *info,
                            const ze_device_properties_t *properties)
{
    return info->has_copy_engine && ofz_context_has_api(context, 14) &&
           info->backend != OFFZE_BACKEND_CUDA &&
           !(info->is_gpu && ((properties->flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) ||
                              properties->physicalEUSimdWidth < 16));
}

offze_status ofz_paths_choose(const ofz_engine_of_device *device, offze_device_info *info,
                              bool *changes_ranges)
{
    const ofz_context *context = device->context;
    ofz_ze_mutable_list_properties mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_PROPERTIES};
    ze_device_properties_t properties = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                         .pNext = context->mutates_lists ? &mutable : NULL};
    OFZ_TRY(OFZ_ZE(context->ze, zeDeviceGetProperties, device->handle, &properties));
    info->has_in_order_lists = keeps_order(context);
    info->has_list_append = context->appends_lists;
    info->has_counter_events =
        ofz_context_has_api(context, 15) && OFZ_ZE_HAS(context->ze, zeEventCounterBasedCreate);
    info->has_mutable_lists = mutable.mutableCommandFlags & OFZ_ZE_MUTABLE_ARGUMENTS;
    info->has_copy_offload = offloads_copies(context, info, &properties);
    info->has_host_import = context->host_import.import != NULL;
    /* Modules must then be built for 64-bit offsets, which slows them all, so the user has to ask.
     */
    info->has_large_allocations = ofz_env_is_on(OFZ_ENV_LARGE_ALLOCATIONS) &&
                                  context->relaxes_limits &&
                                  info->max_allocation_bytes < info->memory_bytes;
    OFZ_TRY(ofz_paths_disable(info));
    OFZ_TRY(passes_layer(device, OFZ_ZE_QUEUE_FLAG_IN_ORDER, &info->has_in_order_lists));
    info->has_copy_offload &= info->has_in_order_lists;
    OFZ_TRY(passes_layer(device, OFZ_ZE_QUEUE_FLAG_IN_ORDER | OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD,
                         &info->has_copy_offload));

    info->has_mutable_lists &= info->has_in_order_lists;
    *changes_ranges = info->has_mutable_lists &&
                      !(OFZ_ZE_MUTABLE_ARGUMENTS_AND_RANGE & ~mutable.mutableCommandFlags);
    info->has_list_append &= info->has_in_order_lists;
    info->has_counter_events &=
        info->has_list_append; /* or a regular list would have to signal them */
    return OFFZE_OK;
}
