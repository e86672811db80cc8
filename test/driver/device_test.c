/* The tables, the driver and the device. */
#include <dlfcn.h>
#include <level_zero/ze_ddi.h>
#include <stdio.h>

#include "fixture.h"

enum { TABLE_ROOM = 128 };
typedef void (*entry)(void);

/* Asks the driver itself for a table, as a loader does, and counts the entries that it wrote. */
static size_t ask_for_table(const char *name, unsigned minor, entry table[TABLE_ROOM])
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "zeGet%sProcAddrTable", name);
    void *library = dlopen(the.driver_path, RTLD_NOW);
    assert_non_null(library);
    ze_result_t (*get)(ze_api_version_t, entry *);
    *(void **)&get = dlsym(library, symbol);
    if (!get)
        fail_now("%s is not exported", symbol);
    memset(table, 0, TABLE_ROOM * sizeof *table);
    assert_refused(get(ZE_MAKE_VERSION(2, 0), table), UNSUPPORTED_VERSION);
    assert_ze(get(ZE_MAKE_VERSION(1, minor), table));
    assert_null(dlsym(library, "offze_last_error"));
    dlclose(library);
    size_t count = 0;
    while (table[count])
        count++;
    for (size_t i = count; i < TABLE_ROOM; i++)
        assert_null(table[i]);
    return count;
}

#define assert_ends_with(minor, Name, name, last)                                                  \
    assert_int_equal(ask_for_table(#Name, minor, (entry[TABLE_ROOM]){0}),                          \
                     offsetof(ze_##name##_dditable_t, last) / sizeof(entry) + 1)

static void tables_are_full_and_end_with_the_version(void **state)
{
    (void)state;
    assert_ends_with(4, Global, global, pfnInit);
    assert_ends_with(0, Driver, driver, pfnGetExtensionProperties);
    assert_ends_with(4, Driver, driver, pfnGetExtensionFunctionAddress);
    assert_ends_with(0, Device, device, pfnGetStatus);
    assert_ends_with(4, Device, device, pfnPciGetPropertiesExt);
    assert_ends_with(4, DeviceExp, device_exp, pfnGetFabricVertexExp);
    assert_ends_with(4, Context, context, pfnCreateEx);
    assert_ends_with(4, CommandQueue, command_queue, pfnSynchronize);
    assert_ends_with(0, CommandList, command_list, pfnAppendLaunchMultipleKernelsIndirect);
    assert_ends_with(5, CommandList, command_list, pfnAppendImageCopyFromMemoryExt);
    assert_ends_with(4, Image, image, pfnGetAllocPropertiesExt);
    assert_ends_with(4, ImageExp, image_exp, pfnViewCreateExp);
    assert_ends_with(4, Fence, fence, pfnReset);
    assert_ends_with(4, EventPool, event_pool, pfnCloseIpcHandle);
    assert_ends_with(4, Event, event, pfnQueryKernelTimestamp);
    assert_ends_with(4, EventExp, event_exp, pfnQueryTimestampsExp);
    assert_ends_with(4, Module, module, pfnInspectLinkageExt);
    assert_ends_with(4, ModuleBuildLog, module_build_log, pfnGetString);
    assert_ends_with(4, Kernel, kernel, pfnGetName);
    assert_ends_with(4, KernelExp, kernel_exp, pfnSchedulingHintExp);
    assert_ends_with(4, Sampler, sampler, pfnDestroy);
    assert_ends_with(4, PhysicalMem, physical_mem, pfnDestroy);
    assert_ends_with(4, Mem, mem, pfnFreeExt);
    assert_ends_with(4, VirtualMem, virtual_mem, pfnGetAccessAttribute);
    assert_ends_with(4, FabricVertexExp, fabric_vertex_exp, pfnGetDeviceExp);
    assert_ends_with(4, FabricEdgeExp, fabric_edge_exp, pfnGetPropertiesExp);
}

#define SLOT(name, member) (offsetof(ze_##name##_dditable_t, member) / sizeof(entry))
#define CALL(table, name, member)                                                                  \
    ((__typeof__(((ze_##name##_dditable_t *)0)->member))(table)[SLOT(name, member)])

/* Without the loader, which may be too old to know the function. */
static void an_immediate_list_can_be_waited_for_from_1_6(void **state)
{
    entry drivers[TABLE_ROOM], devices[TABLE_ROOM], contexts[TABLE_ROOM], lists[TABLE_ROOM],
        memory[TABLE_ROOM];
    (void)state;
    ask_for_table("Driver", 7, drivers);
    ask_for_table("Device", 7, devices);
    ask_for_table("Context", 7, contexts);
    ask_for_table("Mem", 7, memory);
    size_t slot = SLOT(command_list, pfnAppendImageCopyFromMemoryExt) + 1;
    assert_int_equal(ask_for_table("CommandList", 6, lists), slot + 1);

    const ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    const ze_host_mem_alloc_desc_t host_desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    const size_t size = 1 << 24;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    char *bytes;
    assert_ze(CALL(drivers, driver, pfnGet)(&(uint32_t){1}, &driver));
    assert_ze(CALL(devices, device, pfnGet)(driver, &(uint32_t){1}, &device));
    assert_ze(CALL(contexts, context, pfnCreate)(driver, &context_desc, &context));
    assert_ze(CALL(memory, mem, pfnAllocHost)(context, &host_desc, size, 0, (void **)&bytes));
    assert_ze(CALL(lists, command_list, pfnCreateImmediate)(context, device, &desc, &list));
    assert_ze(CALL(lists, command_list, pfnAppendMemoryFill)(list, bytes, "x", 1, size, NO_EVENTS));
    assert_ze(((ze_result_t(*)(ze_command_list_handle_t, uint64_t))lists[slot])(list, FOREVER));
    assert_int_equal(bytes[size - 1], 'x');
    assert_ze(CALL(lists, command_list, pfnDestroy)(list));
    assert_ze(CALL(memory, mem, pfnFree)(context, bytes));
    assert_ze(CALL(contexts, context, pfnDestroy)(context));
}

static void the_driver_describes_itself(void **state)
{
    ze_api_version_t version;
    ze_driver_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_driver_extension_properties_t extensions[8];
    uint32_t count = 0, written = 8;
    (void)state;
    assert_ze(zeDriverGetApiVersion(the.driver, &version));
    assert_int_equal(version, ZE_MAKE_VERSION(1, 15));
    assert_ze(zeDriverGetProperties(the.driver, &properties));
    assert_non_null(
        memmem(properties.uuid.id, sizeof properties.uuid.id, the.backend, strlen(the.backend)));
    assert_ze(zeDriverGetExtensionProperties(the.driver, &count, NULL));
    assert_ze(zeDriverGetExtensionProperties(the.driver, &written, extensions));
    assert_int_equal(written, count);
    assert_string_equal(extensions[0].name, ZE_GLOBAL_OFFSET_EXP_NAME);
    assert_string_equal(extensions[1].name, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
}

static void the_device_describes_itself(void **state)
{
    ze_device_properties_t plain = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_device_properties_t newer = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    ze_device_memory_properties_t memory = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    ze_device_module_properties_t module = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    ze_command_queue_group_properties_t group = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    bool is_cpu = strcmp(the.backend, "cpu") == 0;
    uint32_t parts = 0;
    ze_bool_t can_access = false;
    (void)state;
    assert_ze(zeDeviceGetProperties(the.device, &plain));
    assert_ze(zeDeviceGetProperties(the.device, &newer));
    assert_int_equal(plain.type, is_cpu ? ZE_DEVICE_TYPE_CPU : ZE_DEVICE_TYPE_GPU);
    assert_int_equal(plain.vendorId, is_cpu ? 0 : 0x10de);
    assert_true(plain.name[0]);
    assert_int_equal(plain.timerResolution * newer.timerResolution, 1000 * MILLISECOND);
    assert_ze(zeDeviceGetMemoryProperties(the.device, &(uint32_t){1}, &memory));
    assert_in_range(plain.maxMemAllocSize, 1, memory.totalSize);
    assert_ze(zeDeviceGetModuleProperties(the.device, &module));
    assert_true(module.flags & ZE_DEVICE_MODULE_FLAG_FP64 && module.fp64flags);
    assert_true(module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
    assert_ze(zeDeviceGetCommandQueueGroupProperties(the.device, &(uint32_t){1}, &group));
    assert_true(group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
    assert_ze(zeDeviceGetSubDevices(the.device, &parts, NULL));
    assert_int_equal(parts, 0);
    assert_ze(zeDeviceCanAccessPeer(the.device, the.device, &can_access));
    assert_true(can_access);
    assert_ze(zeDeviceGetStatus(the.device));
    assert_ze(zeContextGetStatus(the.context));
}

static void the_rest_is_unsupported(void **state)
{
    const ze_image_desc_t image_desc = {.stype = ZE_STRUCTURE_TYPE_IMAGE_DESC, .width = 4};
    const ze_sampler_desc_t sampler_desc = {.stype = ZE_STRUCTURE_TYPE_SAMPLER_DESC};
    const ze_event_pool_desc_t ipc = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
                                      ZE_EVENT_POOL_FLAG_IPC, 1};
    void *memory = new_memory(ZE_MEMORY_TYPE_DEVICE, 64), *pointer = NULL;
    ze_command_list_handle_t list = new_immediate_list();
    ze_kernel_handle_t kernel = new_kernel(the.module, "advance");
    (void)state;
    assert_refused(zeImageCreate(the.context, the.device, &image_desc, &(ze_image_handle_t){0}),
                   UNSUPPORTED_FEATURE);
    assert_refused(
        zeSamplerCreate(the.context, the.device, &sampler_desc, &(ze_sampler_handle_t){0}),
        UNSUPPORTED_FEATURE);
    assert_refused(zeEventPoolCreate(the.context, &ipc, 0, NULL, &(ze_event_pool_handle_t){0}),
                   UNSUPPORTED_FEATURE);
    assert_refused(zeMemGetIpcHandle(the.context, memory, &(ze_ipc_mem_handle_t){0}),
                   UNSUPPORTED_FEATURE);
    assert_refused(zeVirtualMemReserve(the.context, memory, 1 << 16, &pointer),
                   UNSUPPORTED_FEATURE);
    assert_refused(zeModuleGetFunctionPointer(the.module, "advance", &pointer),
                   UNSUPPORTED_FEATURE);
    assert_refused(zeCommandListAppendLaunchKernelIndirect(list, kernel, memory, NO_EVENTS),
                   UNSUPPORTED_FEATURE);
}

int run_device_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(tables_are_full_and_end_with_the_version),
        driver_test(an_immediate_list_can_be_waited_for_from_1_6),
        driver_test(the_driver_describes_itself),
        driver_test(the_device_describes_itself),
        driver_test(the_rest_is_unsupported),
    };
    return cmocka_run_group_tests_name("device", tests, NULL, NULL);
}
