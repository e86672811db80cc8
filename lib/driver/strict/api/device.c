/* What the devices say of themselves: the real device's answers, cut down to the profile. */

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/state/allocation.h"
#include "driver/strict/state/clock.h"
#include "driver/strict/state/profile.h"
#include "driver/strict/state/topology.h"

static ze_result_t get_devices(ze_driver_handle_t driver, uint32_t *count,
                               ze_device_handle_t *handles)
{
    STRICT_CALL(zeDeviceGet);
    STRICT_RULE(driver == ofz_real.driver, INVALID_NULL_HANDLE, "the handle is no driver");
    STRICT_REQUIRE(count);
    uint32_t root_count;
    const strict_device *const *roots = ofz_strict_root_devices(&root_count);
    for (uint32_t i = ofz_items_to_write(count, handles, root_count); i-- > 0;)
        handles[i] = (ze_device_handle_t)roots[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_sub_devices(ze_device_handle_t handle, uint32_t *count,
                                   ze_device_handle_t *handles)
{
    STRICT_CALL(zeDeviceGetSubDevices);
    STRICT_FIND_DEVICE(device, handle);
    STRICT_REQUIRE(count);
    for (uint32_t i = ofz_items_to_write(count, handles, device->sub_device_count); i-- > 0;)
        handles[i] = (ze_device_handle_t)&device->sub_devices[i];
    return ZE_RESULT_SUCCESS;
}

static void set_identity(const strict_device *device, ze_device_properties_t *properties)
{
    snprintf(properties->name, sizeof properties->name, "%.160s (strict %.16s, %s)",
             ofz_real.properties.name, ofz_strict_profile.name, device->name);
    properties->uuid.id[0] = (uint8_t)device->card;
    properties->uuid.id[1] = (uint8_t)(device->is_tile ? device->tile + 1 : 0);
    properties->flags = device->is_sub_device ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0;
    properties->subdeviceId = device->is_sub_device ? device->tile : 0;
}

static ze_result_t get_properties(ze_device_handle_t handle, ze_device_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetProperties);
    STRICT_FIND_DEVICE(device, handle);
    STRICT_REQUIRE(properties);
    bool is_1_2 = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    if (!is_1_2)
        STRICT_STRUCT(properties, DEVICE_PROPERTIES);
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetProperties(ofz_real.device, properties));
    set_identity(device, properties);
    properties->maxMemAllocSize = ofz_strict_allocation_limit();
    properties->timerResolution = is_1_2 ? OFZ_NS_PER_SECOND / STRICT_TICK_NS : STRICT_TICK_NS;
    properties->timestampValidBits = STRICT_GLOBAL_CLOCK_BITS;
    properties->kernelTimestampValidBits = STRICT_KERNEL_CLOCK_BITS;
    return ZE_RESULT_SUCCESS;
}

static void lower_to(uint32_t *value, uint32_t limit)
{
    *value = OFZ_MIN(*value, limit);
}

static ze_result_t get_compute_properties(ze_device_handle_t handle,
                                          ze_device_compute_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetComputeProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_STRUCT(properties, DEVICE_COMPUTE_PROPERTIES);
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetComputeProperties(ofz_real.device, properties));
    lower_to(&properties->maxTotalGroupSize, STRICT_DEVICE_GROUP_SIZE);
    lower_to(&properties->maxGroupSizeX, STRICT_DEVICE_GROUP_SIZE);
    lower_to(&properties->maxGroupSizeY, STRICT_DEVICE_GROUP_SIZE);
    lower_to(&properties->maxGroupSizeZ, STRICT_DEVICE_GROUP_SIZE);
    lower_to(&properties->maxSharedLocalMemory, STRICT_LOCAL_BYTES);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module_properties(ze_device_handle_t handle,
                                         ze_device_module_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetModuleProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_STRUCT(properties, DEVICE_MODULE_PROPERTIES);
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetModuleProperties(ofz_real.device, properties));
    lower_to(&properties->spirvVersionSupported, ofz_strict_profile.spirv_version);
    lower_to(&properties->maxArgumentsSize, STRICT_ARGUMENT_BYTES);
    if (!ofz_strict_profile.has_fp64) {
        properties->flags &= ~(ze_device_module_flags_t)ZE_DEVICE_MODULE_FLAG_FP64;
        properties->fp64flags = 0;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_queue_groups(ze_device_handle_t handle, uint32_t *count,
                                    ze_command_queue_group_properties_t *groups)
{
    STRICT_CALL(zeDeviceGetCommandQueueGroupProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_REQUIRE(count);
    for (uint32_t i = ofz_items_to_write(count, groups, 2); i-- > 0;) {
        STRICT_STRUCT(&groups[i], COMMAND_QUEUE_GROUP_PROPERTIES);
        bool computes = i != ofz_strict_profile.copy_ordinal;
        groups[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                          (computes ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        groups[i].maxMemoryFillPatternSize =
            computes ? STRICT_PATTERN_BYTES : ofz_strict_profile.copy_pattern_bytes;
        groups[i].numQueues = computes ? ofz_strict_profile.compute_queues : 1;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memory_properties(ze_device_handle_t handle, uint32_t *count,
                                         ze_device_memory_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetMemoryProperties);
    STRICT_CHECK_DEVICE(handle);
    if (count && *count && properties)
        STRICT_STRUCT(properties, DEVICE_MEMORY_PROPERTIES);
    return ofz_real.ze.Device.pfnGetMemoryProperties(ofz_real.device, count, properties);
}

static ze_result_t get_cache_properties(ze_device_handle_t handle, uint32_t *count,
                                        ze_device_cache_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetCacheProperties);
    STRICT_CHECK_DEVICE(handle);
    if (count && *count && properties)
        STRICT_STRUCT(properties, DEVICE_CACHE_PROPERTIES);
    return ofz_real.ze.Device.pfnGetCacheProperties(ofz_real.device, count, properties);
}

static ze_result_t get_access_properties(ze_device_handle_t handle,
                                         ze_device_memory_access_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetMemoryAccessProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_STRUCT(properties, DEVICE_MEMORY_ACCESS_PROPERTIES);
    properties->hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    properties->deviceAllocCapabilities = properties->sharedSingleDeviceAllocCapabilities =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    properties->sharedCrossDeviceAllocCapabilities = properties->sharedSystemAllocCapabilities = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_image_properties(ze_device_handle_t handle,
                                        ze_device_image_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetImageProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_STRUCT(properties, DEVICE_IMAGE_PROPERTIES);
    return ofz_real.ze.Device.pfnGetImageProperties(ofz_real.device, properties);
}

static ze_result_t get_external_properties(ze_device_handle_t handle,
                                           ze_device_external_memory_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetExternalMemoryProperties);
    STRICT_CHECK_DEVICE(handle);
    STRICT_STRUCT(properties, DEVICE_EXTERNAL_MEMORY_PROPERTIES);
    return ofz_real.ze.Device.pfnGetExternalMemoryProperties(ofz_real.device, properties);
}

static ze_result_t get_p2p_properties(ze_device_handle_t handle, ze_device_handle_t peer_handle,
                                      ze_device_p2p_properties_t *properties)
{
    STRICT_CALL(zeDeviceGetP2PProperties);
    STRICT_FIND_DEVICE(device, handle);
    STRICT_FIND_DEVICE(peer, peer_handle);
    STRICT_STRUCT(properties, DEVICE_P2P_PROPERTIES);
    properties->flags = strict_are_peers(device, peer) ? ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS : 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t can_access_peer(ze_device_handle_t handle, ze_device_handle_t peer_handle,
                                   ze_bool_t *value)
{
    STRICT_CALL(zeDeviceCanAccessPeer);
    STRICT_FIND_DEVICE(device, handle);
    STRICT_FIND_DEVICE(peer, peer_handle);
    STRICT_REQUIRE(value);
    *value = strict_are_peers(device, peer);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_status(ze_device_handle_t handle)
{
    STRICT_CALL(zeDeviceGetStatus);
    STRICT_CHECK_DEVICE(handle);
    return ofz_real.ze.Device.pfnGetStatus(ofz_real.device);
}

static ze_result_t get_global_timestamps(ze_device_handle_t handle, uint64_t *host,
                                         uint64_t *device)
{
    STRICT_CALL(zeDeviceGetGlobalTimestamps);
    STRICT_CHECK_DEVICE(handle);
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetGlobalTimestamps(ofz_real.device, host, device));
    *device = ofz_strict_global_ticks();
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_wrap_devices(ze_dditable_t *table)
{
    table->Device.pfnGet = get_devices;
    table->Device.pfnGetSubDevices = get_sub_devices;
    table->Device.pfnGetProperties = get_properties;
    table->Device.pfnGetComputeProperties = get_compute_properties;
    table->Device.pfnGetModuleProperties = get_module_properties;
    table->Device.pfnGetCommandQueueGroupProperties = get_queue_groups;
    table->Device.pfnGetMemoryProperties = get_memory_properties;
    table->Device.pfnGetCacheProperties = get_cache_properties;
    table->Device.pfnGetMemoryAccessProperties = get_access_properties;
    table->Device.pfnGetImageProperties = get_image_properties;
    table->Device.pfnGetExternalMemoryProperties = get_external_properties;
    table->Device.pfnGetP2PProperties = get_p2p_properties;
    table->Device.pfnCanAccessPeer = can_access_peer;
    table->Device.pfnGetStatus = get_status;
    table->Device.pfnGetGlobalTimestamps = get_global_timestamps;
}
