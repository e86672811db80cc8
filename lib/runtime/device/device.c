#include "runtime/device/device.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/vector.h"
#include "guard_shape.h"
#include "runtime/api_checks.h"
#include "runtime/device/paths.h"

enum { VENDOR_INTEL = 0x8086, VENDOR_NVIDIA = 0x10de };

/* Far more than any device has. */
enum { MAX_QUEUE_GROUPS = 16, MAX_MEMORIES = 16, MAX_CACHES = 16, MAX_SUB_DEVICES = 64 };

static offze_backend backend_of(const ze_device_properties_t *properties)
{
    if (properties->type == ZE_DEVICE_TYPE_CPU)
        return OFFZE_BACKEND_CPU;
    if (properties->type == ZE_DEVICE_TYPE_GPU && properties->vendorId == VENDOR_INTEL)
        return OFFZE_BACKEND_INTEL;
    if (properties->type == ZE_DEVICE_TYPE_GPU && properties->vendorId == VENDOR_NVIDIA)
        return OFFZE_BACKEND_CUDA;
    return OFFZE_BACKEND_GENERIC;
}

static uint64_t mask_of(uint32_t bits)
{
    return bits == 0 || bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static void set_identity(offze_device *device, const ze_device_properties_t *properties)
{
    offze_device_info *info = &device->info;
    memcpy(device->name, properties->name, sizeof device->name - 1);
    info->name = device->name;
    info->selector = device->selector;
    info->backend = backend_of(properties);
    info->is_gpu = properties->type == ZE_DEVICE_TYPE_GPU;
    info->vendor_id = properties->vendorId;
    info->device_id = properties->deviceId;
    info->api_major = (uint32_t)ZE_MAJOR_VERSION(device->context->api);
    info->api_minor = (uint32_t)ZE_MINOR_VERSION(device->context->api);
    info->driver_version = device->context->driver_version;
    info->compute_units =
        properties->numSlices * properties->numSubslicesPerSlice * properties->numEUsPerSubslice;
    info->core_count = properties->numSlices * properties->numSubslicesPerSlice;
    info->clock_mhz = properties->coreClockRate;
    memcpy(info->uuid, properties->uuid.id, sizeof info->uuid);
    info->is_integrated = properties->flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
    info->has_ecc = properties->flags & ZE_DEVICE_PROPERTY_FLAG_ECC;
    info->max_allocation_bytes = properties->maxMemAllocSize;
    if (properties->type == ZE_DEVICE_TYPE_FPGA)
        info->features |= OFFZE_FEATURE_FPGA_MEMORY;

    /* The 1.2 stype gives cycles a second, and the plain one only whole nanoseconds. */
    double resolution = (double)OFZ_MAX(properties->timerResolution, 1);
    info->timer_resolution = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                 ? 1 / resolution
                                 : resolution / OFZ_NS_PER_SECOND;
    device->timestamp_mask = mask_of(properties->kernelTimestampValidBits);
    device->clock_mask = mask_of(properties->timestampValidBits);
}

static offze_status read_kernel_limits(offze_device *device)
{
    offze_device_info *info = &device->info;
    ze_device_compute_properties_t compute = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetComputeProperties, device->handle, &compute));
    info->max_group_size = compute.maxTotalGroupSize;
    info->max_group_extent[0] = compute.maxGroupSizeX;
    info->max_group_extent[1] = compute.maxGroupSizeY;
    info->max_group_extent[2] = compute.maxGroupSizeZ;
    info->max_group_count[0] = compute.maxGroupCountX;
    info->max_group_count[1] = compute.maxGroupCountY;
    info->max_group_count[2] = compute.maxGroupCountZ;
    info->local_memory_bytes = compute.maxSharedLocalMemory;
    info->sub_group_size_count = OFZ_MIN(compute.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT);
    memcpy(info->sub_group_sizes, compute.subGroupSizes,
           info->sub_group_size_count * sizeof *info->sub_group_sizes);

    /* A driver without the extension leaves its struct alone. */
    ze_float_atomic_ext_properties_t atomics = {.stype =
                                                    ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES};
    ze_device_module_properties_t module = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES,
                                            .pNext = &atomics};
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetModuleProperties, device->handle, &module));
    device->float_atomics = (ofz_float_atomics){atomics.fp32Flags, atomics.fp64Flags};
    device->spirv_minor_version = ZE_MINOR_VERSION(module.spirvVersionSupported);
    info->max_argument_bytes = module.maxArgumentsSize;
    if (module.flags & ZE_DEVICE_MODULE_FLAG_FP64)
        info->features |= OFFZE_FEATURE_FP64;
    if (module.flags & ZE_DEVICE_MODULE_FLAG_FP16)
        info->features |= OFFZE_FEATURE_FP16;
    if (module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS)
        info->features |= OFFZE_FEATURE_INT64_ATOMICS;
    return OFFZE_OK;
}

static offze_status read_memory(offze_device *device)
{
    ze_device_memory_properties_t memories[MAX_MEMORIES];
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetMemoryProperties, device->handle, &count, NULL));
    count = OFZ_MIN(count, MAX_MEMORIES);
    for (uint32_t i = 0; i < count; i++)
        memories[i] =
            (ze_device_memory_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetMemoryProperties, device->handle, &count, memories));
    for (uint32_t i = 0; i < count; i++) {
        device->info.memory_bytes += memories[i].totalSize;
        device->info.memory_bus_bits += memories[i].maxBusWidth;
        device->info.memory_clock_mhz =
            OFZ_MAX(device->info.memory_clock_mhz, memories[i].maxClockRate);
    }

    ze_device_memory_access_properties_t access = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetMemoryAccessProperties, device->handle, &access));
    device->info.has_shared_memory =
        access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    device->info.shares_concurrently =
        access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT;
    return OFFZE_OK;
}

static offze_status read_caches(offze_device *device)
{
    ze_device_cache_properties_t caches[MAX_CACHES];
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetCacheProperties, device->handle, &count, NULL));
    count = OFZ_MIN(count, MAX_CACHES);
    for (uint32_t i = 0; i < count; i++)
        caches[i] =
            (ze_device_cache_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES};
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetCacheProperties, device->handle, &count, caches));
    for (uint32_t i = 0; i < count; i++)
        device->info.cache_bytes = OFZ_MAX(device->info.cache_bytes, caches[i].cacheSize);
    return OFFZE_OK;
}

/* Each hardware thread runs one sub-group, and a core always has room for one whole group. */
static void count_items_per_core(offze_device_info *info, const ze_device_properties_t *properties)
{
    uint32_t width = properties->physicalEUSimdWidth;
    for (uint32_t i = 0; i < info->sub_group_size_count; i++)
        width = OFZ_MAX(width, info->sub_group_sizes[i]);
    const uint32_t items = properties->numEUsPerSubslice * properties->numThreadsPerEU * width;
    info->max_items_per_core = OFZ_MAX(items, (uint32_t)info->max_group_size);
}

static offze_status read_engines(offze_device *device)
{
    ze_command_queue_group_properties_t groups[MAX_QUEUE_GROUPS];
    uint32_t count = 0;
    OFZ_TRY(
        OFZ_ZE(device->ze, zeDeviceGetCommandQueueGroupProperties, device->handle, &count, NULL));
    count = OFZ_MIN(count, MAX_QUEUE_GROUPS);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    OFZ_TRY(
        OFZ_ZE(device->ze, zeDeviceGetCommandQueueGroupProperties, device->handle, &count, groups));

    /* Backwards, so that the first group of each sort wins. */
    for (uint32_t i = count; i-- > 0;) {
        ofz_engine engine = {.ordinal = i,
                             .max_fill_pattern = OFZ_MAX(groups[i].maxMemoryFillPatternSize, 1),
                             .queue_count = OFZ_MAX(groups[i].numQueues, 1)};
        if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) {
            device->compute = engine;
        } else if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY) {
            device->copy = engine;
            device->info.has_copy_engine = true;
        }
    }
    if (!device->info.has_copy_engine)
        device->copy = device->compute;
    return OFFZE_OK;
}

static offze_status read_sub_devices(offze_device *device)
{
    ze_device_handle_t handles[MAX_SUB_DEVICES];
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetSubDevices, device->handle, &count, NULL));
    if (count == 0)
        return OFFZE_OK;
    count = OFZ_MIN(count, MAX_SUB_DEVICES);
    device->sub_devices = calloc(count, sizeof *device->sub_devices);
    if (!device->sub_devices)
        return ofz_out_of_memory();
    OFZ_TRY(OFZ_ZE(device->ze, zeDeviceGetSubDevices, device->handle, &count, handles));
    for (uint32_t i = 0; i < count; i++) {
        offze_device *sub_device;
        OFZ_TRY(ofz_device_create(device->context, handles[i], &sub_device));
        if (sub_device) {
            sub_device->info.parent = device;
            device->sub_devices[device->info.sub_device_count++] = sub_device;
        }
    }
    return OFFZE_OK;
}

/* A driver that cannot read the clock leaves the time 0. */
static struct ofz_clock_reading read_clock(const offze_device *device)
{
    uint64_t host, ticks;
    if (device->timestamp_mask == UINT64_MAX ||
        device->ze->zeDeviceGetGlobalTimestamps(device->handle, &host, &ticks) != ZE_RESULT_SUCCESS)
        return (struct ofz_clock_reading){0};
    return (struct ofz_clock_reading){ticks, ofz_now()};
}

double ofz_device_read_lead(const offze_device *device)
{
    const struct ofz_clock_reading origin = device->clock_origin, now = read_clock(device);
    double own =
        (double)((now.ticks - origin.ticks) & device->clock_mask) * device->info.timer_resolution;
    return origin.time && now.time
               ? OFZ_MAX(own - (double)(now.time - origin.time) / OFZ_NS_PER_SECOND, 0)
               : 0;
}

static offze_status read_properties(offze_device *device)
{
    offze_device_info *info = &device->info;
    OFZ_TRY(read_kernel_limits(device));
    OFZ_TRY(read_memory(device));
    OFZ_TRY(read_caches(device));
    OFZ_TRY(read_engines(device));
    const ofz_engine_of_device engine = {device->context, device->handle, device->compute.ordinal};
    OFZ_TRY(ofz_paths_choose(&engine, info, &device->changes_ranges));
    if (info->has_large_allocations)
        info->max_allocation_bytes = info->memory_bytes;
    if (ofz_checking()) /* each allocation has a zone on each side */
        info->max_allocation_bytes -= 2 * (size_t)OFZ_GUARD_BYTES;
    return read_sub_devices(device);
}

offze_status ofz_device_create(ofz_context *context, ze_device_handle_t handle,
                               offze_device **device)
{
    ze_device_properties_t properties = {.stype = context->api >= ZE_API_VERSION_1_2
                                                      ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                      : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    OFZ_TRY(OFZ_ZE(context->ze, zeDeviceGetProperties, handle, &properties));
    *device = NULL;
    if (properties.type != ZE_DEVICE_TYPE_GPU && properties.type != ZE_DEVICE_TYPE_CPU &&
        properties.type != ZE_DEVICE_TYPE_FPGA)
        return OFFZE_OK;

    offze_device *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (offze_device){.context = context, .ze = context->ze, .handle = handle};
    for (ofz_event_sort sort = 0; sort < OFZ_EVENT_SORTS; sort++)
        created->events[sort] = (ofz_event_pool){context, handle, sort, .lock = OFZ_LOCK(EVENTS)};
    created->reports = (ofz_report_pool){context, .lock = OFZ_LOCK(EVENTS)};
    set_identity(created, &properties);
    created->clock_origin = read_clock(created);
    offze_status status = read_properties(created);
    count_items_per_core(&created->info, &properties);
    if (status == OFFZE_OK)
        *device = created;
    else
        ofz_device_destroy(created);
    return status;
}

void ofz_device_destroy(offze_device *device)
{
    for (size_t i = 0; i < device->info.sub_device_count; i++)
        ofz_device_destroy(device->sub_devices[i]);
    free(device->sub_devices);
    free(device);
}

bool ofz_device_reaches(const offze_device *device, const offze_device *owner)
{
    if (device == owner)
        return true;
    if (device->context->handle != owner->context->handle || device->ze != owner->ze)
        return false;
    if (device->handle == owner->handle || device->info.parent == owner)
        return true;
    ze_bool_t peer = false;
    return device->ze->zeDeviceCanAccessPeer(device->handle, owner->handle, &peer) ==
               ZE_RESULT_SUCCESS &&
           peer;
}

double ofz_device_seconds_between(const offze_device *device, uint64_t from, uint64_t to)
{
    return (double)((to - from) & device->timestamp_mask) * device->info.timer_resolution;
}

const offze_device_info *offze_device_get_info(const offze_device *device)
{
    return device ? &device->info : NULL;
}

offze_status offze_device_get_sub_device(offze_device *device, size_t index,
                                         offze_device **sub_device)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(sub_device);
    if (index >= device->info.sub_device_count)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE, "there is no sub-device %zu: %s has %zu", index,
                        device->name, device->info.sub_device_count);
    *sub_device = device->sub_devices[index];
    return OFFZE_OK;
}
