/* Where the profiles differ. */
#include "raw.h"

static void fill_twice_in_order(uint32_t api_minor, bool asks_for_order, bool adds_barrier)
{
    ze_api_version_t version;
    OK(zeDriverGetApiVersion(driver, &version));
    require(version == ZE_MAKE_VERSION(1, api_minor));
    ze_command_list_handle_t list = new_immediate_list(
        (ze_command_queue_desc_t){.ordinal = compute_ordinal, .flags = asks_for_order * IN_ORDER});
    int *values = device_ints();
    append_fill(list, values, 4, 1);
    if (adds_barrier)
        append_barrier(list, NULL);
    append_fill(list, values, 4, 2);
    JUDGED(finish(list));
    require(read_back(list, values) == 0x02020202);
}

static void old_driver_ignores_the_in_order_flag(void)
{
    fill_twice_in_order(3, true, !breaking);
}

static void current_driver_honours_the_in_order_flag(void)
{
    fill_twice_in_order(7, !breaking, false);
}

static void build_and_expect(const ze_module_desc_t *desc, const char *refusal)
{
    ze_module_build_log_handle_t log;
    char text[256] = "";
    require(zeModuleCreate(context, device, desc, &(ze_module_handle_t){0}, &log) ==
            (breaking ? ZE_RESULT_ERROR_MODULE_BUILD_FAILURE : ZE_RESULT_SUCCESS));
    OK(zeModuleBuildLogGetString(log, &(size_t){sizeof text}, text));
    OK(zeModuleBuildLogDestroy(log));
    require((strstr(text, refusal) != NULL) == breaking);
}

static void old_device_has_no_fp64(void)
{
    ze_device_module_properties_t properties = {.stype =
                                                    ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    OK(zeDeviceGetModuleProperties(device, &properties));
    require(!(properties.flags & ZE_DEVICE_MODULE_FLAG_FP64));
    const ze_module_desc_t desc = spirv_desc(breaking);
    build_and_expect(&desc, "no fp64");
}

static void old_driver_takes_spirv_1_3(void)
{
    static uint8_t bytes[1 << 16];
    ze_module_desc_t desc = spirv_desc(false);
    require(desc.inputSize <= sizeof bytes);
    desc.pInputModule = memcpy(bytes, desc.pInputModule, desc.inputSize);
    bytes[5] = 3 + breaking; /* the minor version */
    build_and_expect(&desc, "SPIR-V 1.4");
}

static void old_driver_rejects_a_pointer_to_null(void)
{
    JUDGED(zeKernelSetArgumentValue(new_kernel("set"), 0, sizeof(void *),
                                    breaking ? &(void *){NULL} : NULL));
}

static ze_result_t allocate(size_t size, const void *chain, void **memory)
{
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                             .pNext = chain};
    return zeMemAllocDevice(context, &desc, size, 0, device, memory);
}

static const ze_relaxed_allocation_limits_exp_desc_t relaxed = {
    .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
    .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};

static void old_driver_rejects_unknown_structs(void)
{
    const ze_base_desc_t unknown = {.stype = (ze_structure_type_t)0x12345};
    JUDGED(allocate(BYTES, breaking ? (const void *)&unknown : &relaxed, &(void *){NULL}));
}

#define FOUR_GIB ((size_t)4 << 30)

static void *allocate_4_gib(void)
{
    void *memory;
    if (allocate(FOUR_GIB, &relaxed, &memory) != ZE_RESULT_SUCCESS) {
        fputs("the OpenCL device cannot allocate 4 GiB", stderr);
        exit(CHILD_SKIPPED);
    }
    return memory;
}

static void old_allocations_stop_under_4_gib(void)
{
    if (breaking)
        require(allocate(FOUR_GIB, NULL, &(void *){NULL}) == ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    else
        OK(zeMemFree(context, allocate_4_gib()));
}

static void large_allocations_need_the_module_option(void)
{
    ze_module_desc_t desc = spirv_desc(false);
    desc.pBuildFlags = breaking ? "" : "-ze-opt-greater-than-4GB-buffer-required";
    ze_module_handle_t module;
    OK(zeModuleCreate(context, device, &desc, &module, NULL));
    ze_kernel_handle_t kernel = new_kernel_of(module, "count");
    void *memory = allocate_4_gib();
    OK(set_pointer(kernel, 0, memory));
    JUDGED(launch(new_regular_list(compute_ordinal), kernel, 1, NULL));
    OK(zeMemFree(context, memory));
}

/* The broken twin forgets the wrap. */
static void first_timed_kernel_crosses_the_wrap(void)
{
    ze_device_properties_t plain = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_device_properties_t of_1_2 = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    OK(zeDeviceGetProperties(device, &plain));
    OK(zeDeviceGetProperties(device, &of_1_2));
    require(plain.timerResolution == 80 && of_1_2.timerResolution == 12500000);
    require(plain.kernelTimestampValidBits == 32);

    ze_event_handle_t event = new_event_in(
        new_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP), 0);
    ze_kernel_handle_t kernel = new_kernel("count");
    OK(set_pointer(kernel, 0, device_ints()));
    OK(launch(new_list(), kernel, 1000, event));
    OK(zeEventHostSynchronize(event, FOREVER));
    ze_kernel_timestamp_result_t time;
    OK(zeEventQueryKernelTimestamp(event, &time));
    uint64_t ticks = (time.global.kernelEnd - time.global.kernelStart) & (breaking ? ~0UL : ~0U);
    require((ticks < 120 * of_1_2.timerResolution) == !breaking);
}

/* Moves on to the second card if the rule is to be broken, and otherwise to a tile of the first. */
static void change_device(void)
{
    ze_device_handle_t tiles[2], first = device;
    uint32_t tile_count = 2;
    OK(zeDeviceGetSubDevices(device, &tile_count, tiles));
    require(device_count == 2 && tile_count == 2);
    device = breaking ? devices[1] : tiles[1];
    ze_bool_t has_access;
    OK(zeDeviceCanAccessPeer(device, first, &has_access));
    require(has_access == !breaking);
}

static void memory_needs_peer_access(void)
{
    int *theirs = device_ints();
    change_device();
    JUDGED(zeCommandListAppendMemoryCopy(new_list(), device_ints(), theirs, BYTES, NO_EVENTS));
}

static void event_is_of_a_pool_for_the_device(void)
{
    const ze_event_pool_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .count = 1};
    ze_event_pool_handle_t pool;
    OK(zeEventPoolCreate(context, &desc, 1, &device, &pool));
    change_device();
    JUDGED(zeCommandListAppendSignalEvent(new_list(), new_event_in(pool, 0)));
}

static void kernel_is_built_for_the_device(void)
{
    ze_kernel_handle_t kernel = new_kernel("count");
    OK(set_pointer(kernel, 0, pinned_ints()));
    change_device();
    JUDGED(launch(new_list(), kernel, 1, NULL));
}

const rule profile_rules[] = {
    RULE(old_driver_ignores_the_in_order_flag, .message = "no barrier or event", OLD),
    RULE(current_driver_honours_the_in_order_flag, .message = "no barrier or event", CURRENT),
    RULE(old_device_has_no_fp64, .penalty = SHOWN, OLD),
    RULE(old_driver_takes_spirv_1_3, .penalty = SHOWN, OLD),
    RULE(old_driver_rejects_a_pointer_to_null, .message = "points to NULL", OLD),
    RULE(old_driver_rejects_unknown_structs, .message = "unknown type 0x12345", OLD),
    RULE(old_allocations_stop_under_4_gib, .penalty = SHOWN, OLD),
    RULE(large_allocations_need_the_module_option, .message = "without -ze-opt-greater", OLD),
    RULE(first_timed_kernel_crosses_the_wrap, .penalty = SHOWN, OLD),
    RULE(memory_needs_peer_access, .message = "on card 0, to which card 1 has no peer", CURRENT),
    RULE(event_is_of_a_pool_for_the_device, .message = "not made for card 1", CURRENT),
    RULE(kernel_is_built_for_the_device, .message = "built for card 0", CURRENT),
    {0}};
