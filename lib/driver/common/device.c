#include "driver/common/device.h"

#include <string.h>

#include "base/clock.h"
#include "driver/common/entry_points.h"
#include "driver/common/result.h"

enum { QUEUES_PER_GROUP = 16, PRINTF_BUFFER_BYTES = 1 << 20 };

/* Clients make a mask with 1 << bits, which 64 would overflow. This lasts for 36 years. */
enum { CLOCK_BITS = 60 };

ofz_driver ofz_the_driver;

static ze_result_t get(ofz_driver *driver, uint32_t *count, ze_device_handle_t *devices)
{
    OFZ_ZE_REQUIRE(driver, count);
    for (uint32_t i = ofz_items_to_write(count, devices, driver->device_count); i-- > 0;)
        devices[i] = &driver->devices[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_sub_devices(ofz_core_device *device, uint32_t *count,
                                   ze_device_handle_t *parts)
{
    OFZ_ZE_REQUIRE(device, count);
    ofz_items_to_write(count, parts, 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ofz_core_device *device, ze_device_properties_t *properties)
{
    OFZ_ZE_REQUIRE(device, properties);
    const ofz_device_description *is = &device->is;
    bool wants_frequency = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    OFZ_ZE_ANSWER(
        properties, .type = is->type, .vendorId = is->vendor_id, .deviceId = is->device_id,
        .uuid = is->uuid, .flags = is->is_integrated ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0,
        .coreClockRate = is->clock_mhz, .maxMemAllocSize = is->max_allocation_bytes,
        .maxHardwareContexts = UINT16_MAX, .numThreadsPerEU = OFZ_MAX(is->threads_per_unit, 1),
        .physicalEUSimdWidth = is->simd_width, .numEUsPerSubslice = 1,
        .numSubslicesPerSlice = is->compute_units, .numSlices = 1,
        .timerResolution = wants_frequency ? OFZ_NS_PER_SECOND : 1,
        .timestampValidBits = CLOCK_BITS, .kernelTimestampValidBits = CLOCK_BITS);
    ofz_ze_mutable_list_properties *mutable =
        ofz_find_extension(properties->pNext, OFZ_ZE_STYPE_MUTABLE_LIST_PROPERTIES);
    if (mutable)
        OFZ_ZE_ANSWER(mutable, .mutableCommandFlags = OFZ_ZE_MUTABLE_ARGUMENTS_AND_RANGE);
    memcpy(properties->name, is->name, sizeof is->name);
    ofz_ze_usable_memory *usable =
        ofz_find_extension(properties->pNext, OFZ_ZE_STYPE_USABLE_MEMORY);
    if (usable && ofz_driver_backend.read_free_memory)
        return ofz_driver_backend.read_free_memory(is->device, &usable->currUsableMemSize);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_compute_properties(ofz_core_device *device,
                                          ze_device_compute_properties_t *properties)
{
    OFZ_ZE_REQUIRE(device, properties);
    const ofz_device_description *is = &device->is;
    OFZ_ZE_ANSWER(
        properties, .maxTotalGroupSize = is->max_group_size,
        .maxGroupSizeX = is->max_group_extent[0], .maxGroupSizeY = is->max_group_extent[1],
        .maxGroupSizeZ = is->max_group_extent[2], .maxGroupCountX = is->max_group_count[0],
        .maxGroupCountY = is->max_group_count[1], .maxGroupCountZ = is->max_group_count[2],
        .maxSharedLocalMemory = is->local_bytes, .numSubGroupSizes = is->sub_group_size_count);
    memcpy(properties->subGroupSizes, is->sub_group_sizes, sizeof properties->subGroupSizes);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module_properties(ofz_core_device *device,
                                         ze_device_module_properties_t *properties)
{
    const ze_device_fp_flags_t ieee = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                      ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
    OFZ_ZE_REQUIRE(device, properties);
    OFZ_ZE_ANSWER(properties, .spirvVersionSupported = ZE_MAKE_VERSION(1, 4), .fp32flags = ieee,
                  .maxArgumentsSize = device->is.argument_bytes,
                  .printfBufferSize = PRINTF_BUFFER_BYTES);
    memcpy(properties->nativeKernelSupported.id, ofz_driver_backend.uuid.id,
           sizeof properties->nativeKernelSupported.id);
    if (device->is.features & OFFZE_FEATURE_FP16) {
        properties->flags |= ZE_DEVICE_MODULE_FLAG_FP16;
        properties->fp16flags = ieee;
    }
    if (device->is.features & OFFZE_FEATURE_FP64) {
        properties->flags |= ZE_DEVICE_MODULE_FLAG_FP64;
        properties->fp64flags = ieee;
    }
    if (device->is.features & OFFZE_FEATURE_INT64_ATOMICS)
        properties->flags |= ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_queue_groups(ofz_core_device *device, uint32_t *count,
                                    ze_command_queue_group_properties_t *groups)
{
    OFZ_ZE_REQUIRE(device, count);
    for (uint32_t i = ofz_items_to_write(count, groups, ofz_core_queue_group_count(device));
         i-- > 0;) {
        OFZ_ZE_ANSWER(&groups[i], .flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
                      .maxMemoryFillPatternSize = device->is.fill_pattern_bytes,
                      .numQueues = QUEUES_PER_GROUP);
        if (i == OFZ_COMPUTE_GROUP)
            groups[i].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memories(ofz_core_device *device, uint32_t *count,
                                ze_device_memory_properties_t *memories)
{
    OFZ_ZE_REQUIRE(device, count);
    if (ofz_items_to_write(count, memories, 1))
        OFZ_ZE_ANSWER(memories, .totalSize = device->is.memory_bytes, .name = "global",
                      .maxClockRate = device->is.memory_clock_mhz,
                      .maxBusWidth = device->is.memory_bus_bits);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memory_access(ofz_core_device *device,
                                     ze_device_memory_access_properties_t *properties)
{
    const ze_memory_access_cap_flags_t atomic =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    OFZ_ZE_REQUIRE(device, properties);
    ze_memory_access_cap_flags_t concurrent = atomic | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT;
    if (device->is.type == ZE_DEVICE_TYPE_CPU)
        concurrent |= ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
    OFZ_ZE_ANSWER(
        properties, .hostAllocCapabilities = concurrent, .deviceAllocCapabilities = concurrent,
        .sharedSingleDeviceAllocCapabilities = device->is.shares_concurrently ? concurrent : atomic,
        .sharedCrossDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_caches(ofz_core_device *device, uint32_t *count,
                              ze_device_cache_properties_t *caches)
{
    OFZ_ZE_REQUIRE(device, count);
    if (ofz_items_to_write(count, caches, 1))
        OFZ_ZE_ANSWER(caches, .cacheSize = device->is.cache_bytes);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_image_properties(ofz_core_device *device,
                                        ze_device_image_properties_t *properties)
{
    OFZ_ZE_REQUIRE(device, properties);
    OFZ_ZE_ANSWER(properties, .maxImageDims1D = 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_external_memory(ofz_core_device *device,
                                       ze_device_external_memory_properties_t *properties)
{
    OFZ_ZE_REQUIRE(device, properties);
    OFZ_ZE_ANSWER(properties, .memoryAllocationImportTypes = 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t can_access_peer(ofz_core_device *device, ofz_core_device *peer, ze_bool_t *can)
{
    OFZ_ZE_REQUIRE(device && peer, can);
    *can =
        device == peer || (ofz_driver_backend.can_access_peer &&
                           ofz_driver_backend.can_access_peer(device->is.device, peer->is.device));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_peer_properties(ofz_core_device *device, ofz_core_device *peer,
                                       ze_device_p2p_properties_t *properties)
{
    ze_bool_t can;
    OFZ_ZE_CHECK(properties, INVALID_NULL_POINTER);
    OFZ_ZE_TRY(can_access_peer(device, peer, &can));
    properties->flags = can ? ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS : 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_status(ofz_core_device *device)
{
    OFZ_ZE_CHECK(device, INVALID_NULL_HANDLE);
    OFZ_ZE_CHECK(!device->is_lost, DEVICE_LOST);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_global_timestamps(ofz_core_device *device, uint64_t *host_time,
                                         uint64_t *device_time)
{
    OFZ_ZE_REQUIRE(device, host_time && device_time);
    OFZ_ZE_TRY(ofz_driver_backend.read_clock(device->is.device, device_time));
    *host_time = ofz_now();
    return ZE_RESULT_SUCCESS;
}

void ofz_add_device_entries(ofz_entry_points *table)
{
    ze_device_dditable_t *entries = &table->ze.Device;
    entries->pfnGet = get;
    entries->pfnGetSubDevices = get_sub_devices;
    entries->pfnGetProperties = get_properties;
    entries->pfnGetComputeProperties = get_compute_properties;
    entries->pfnGetModuleProperties = get_module_properties;
    entries->pfnGetCommandQueueGroupProperties = get_queue_groups;
    entries->pfnGetMemoryProperties = get_memories;
    entries->pfnGetMemoryAccessProperties = get_memory_access;
    entries->pfnGetCacheProperties = get_caches;
    entries->pfnGetImageProperties = get_image_properties;
    entries->pfnGetExternalMemoryProperties = get_external_memory;
    entries->pfnGetP2PProperties = get_peer_properties;
    entries->pfnCanAccessPeer = can_access_peer;
    entries->pfnGetStatus = get_status;
    entries->pfnGetGlobalTimestamps = get_global_timestamps;
}
