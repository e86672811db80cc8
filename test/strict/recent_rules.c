/* Where Intel's drivers depart from what a program might expect, and the rules of the functions
 * that came after API 1.4. Debian 12's loader lacks those, so they come from the driver's own
 * tables. */
#include <dlfcn.h>

#include "raw.h"
#include "spirv/writer.h"
#include "ze/api.h"

static const ofz_ze *recent(void)
{
    static ofz_ze ze;
    ofz_ze_fill_from_driver(&ze, dlopen(getenv("ZE_ENABLE_ALT_DRIVERS"), RTLD_NOW));
    return &ze;
}

static ze_command_list_handle_t new_ordered_list(void)
{
    return new_immediate_list((ze_command_queue_desc_t){
        .ordinal = compute_ordinal, .flags = IN_ORDER, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS});
}

static void regular_list_waits_for_no_converted_event(void)
{
    ze_event_pool_flags_t timed = breaking ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0;
    ze_event_handle_t event =
        new_event_in(new_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timed), HOST_SCOPE);
    append_barrier(new_ordered_list(), event);
    JUDGED(zeCommandListAppendWaitOnEvents(new_regular_list(compute_ordinal), 1, &event));
}

static void strided_region_is_not_in_ordinary_memory(void)
{
    const ze_copy_region_t region = {.width = 4, .height = 2};
    ze_command_list_handle_t list = new_list();
    int from[COUNT] = {0};
    JUDGED(zeCommandListAppendMemoryCopyRegion(list, device_ints(), &region, 8, 0, from, &region,
                                               breaking ? 8 : 4, 0, NO_EVENTS));
    OK(finish(list));
}

static void printing_needs_the_kernels_own_event(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t own = new_event(HOST_SCOPE);
    ze_kernel_handle_t kernel = new_kernel("greet");
    set_int(kernel, 0, 1);
    OK(launch(list, kernel, 1, own));
    OK(finish(list));
    if (!breaking)
        OK(zeEventHostSynchronize(own, FOREVER));
    JUDGED(zeCommandListDestroy(list));
}

static void fills_keep_their_patterns(void)
{
    enum { KEPT = 1 << 14 };
    ze_command_list_handle_t list = new_ordered_list();
    int *values = device_ints();
    for (int i = 0; i < KEPT; i++)
        OK(zeCommandListAppendMemoryFill(list, values, &i, sizeof i, BYTES, NO_EVENTS));
    OK(breaking ? finish(list) : recent()->zeCommandListHostSynchronize(list, FOREVER));
    JUDGED(zeCommandListAppendMemoryFill(list, values, &(int){1}, sizeof(int), BYTES, NO_EVENTS));
}

static void options_travel_as_build_flags(void)
{
    ze_module_desc_t desc = spirv_desc(false);
    const ofz_spirv plain = {(uint32_t *)desc.pInputModule, .word_count = desc.inputSize / 4};
    ofz_spirv_writer writer;
    ofz_spirv_writer_init(&writer, &plain);
    OFZ_EACH_INSTRUCTION (code, &plain)
        ofz_spirv_copy(&writer, code);
    OFZ_SPIRV_EMIT(&writer, SpvOpString, ofz_spirv_new_id(&writer));
    ofz_spirv_append_text(&writer, OFZ_OPTIONS_STRING " -cl-denorms-are-zero");
    require(!ofz_spirv_writer_finish(&writer, (void **)&desc.pInputModule, &desc.inputSize));
    desc.pBuildFlags = breaking ? "" : "-cl-denorms-are-zero";
    static const void *volatile kept; /* for the leak checker, since the program may end here */
    kept = desc.pInputModule;
    JUDGED(zeModuleCreate(context, device, &desc, &(ze_module_handle_t){NULL}, NULL));
    free((void *)kept);
}

static void global_size_fits_32_bits(void)
{
    const ze_module_desc_t desc = spirv_desc(false);
    ze_module_handle_t module;
    OK(zeModuleCreate(context, device, &desc, &module, NULL));
    ze_kernel_handle_t kernel = new_kernel_of(module, "tell_size");
    OK(set_pointer(kernel, 0, pinned_ints()));
    OK(zeKernelSetGroupSize(kernel, 4, 1, 1));
    JUDGED(launch(new_regular_list(compute_ordinal), kernel, (1U << 30) - !breaking, NULL));
}

static void memory_runs_out_when_it_is_used(void)
{
    enum { PIECE = 128 << 20 };
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    ze_device_memory_properties_t all = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    OK(zeDeviceGetMemoryProperties(device, &(uint32_t){1}, &all));
    void *memory = NULL;
    for (uint64_t i = 0; i <= all.totalSize / PIECE; i++) {
        if (memory)
            OK(zeContextMakeMemoryResident(context, device, memory, PIECE));
        OK(zeMemAllocDevice(context, &desc, PIECE, 0, device, &memory));
    }
    require((breaking ? zeCommandListAppendMemoryFill(new_list(), memory, "x", 1, 1, NO_EVENTS)
                      : zeContextMakeMemoryResident(context, device, memory, PIECE)) ==
            ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
}

static void queue_index_is_in_its_group(void)
{
    const ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = compute_ordinal, .index = 1 + breaking};
    JUDGED(zeCommandListCreateImmediate(context, device, &desc, &(ze_command_list_handle_t){NULL}));
}

static void copy_offload_needs_a_recent_driver(void)
{
    const ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .flags = breaking ? OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD : 0};
    JUDGED(zeCommandListCreateImmediate(context, device, &desc, &(ze_command_list_handle_t){NULL}));
}

static ze_event_handle_t new_counting_event(void)
{
    const ofz_ze_counter_event_desc desc = {OFZ_ZE_STYPE_COUNTER_EVENT_DESC,
                                            .flags = OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE,
                                            .signal = HOST_SCOPE};
    ze_event_handle_t event;
    OK(recent()->zeEventCounterBasedCreate(context, device, &desc, &event));
    return event;
}

static void counting_event_needs_an_in_order_list(void)
{
    JUDGED(zeCommandListAppendBarrier(breaking ? new_list() : new_ordered_list(),
                                      new_counting_event(), 0, NULL));
}

static void counting_event_is_never_reset(void)
{
    ze_command_list_handle_t list = new_ordered_list();
    ze_event_handle_t event = new_counting_event();
    int *value = pinned_ints();
    for (int round = 1; round <= 2; round++) {
        append_set(list, value, 1, round);
        append_barrier(list, event);
        OK(zeEventHostSynchronize(event, FOREVER));
        require(*value == round);
    }
    JUDGED(breaking ? zeEventHostReset(event) : zeEventDestroy(event));
}

static void appended_list_is_idle(void)
{
    ze_command_list_handle_t list = new_ordered_list(), regular = new_regular_list(compute_ordinal);
    append_fill(regular, device_ints(), BYTES, 1);
    OK(zeCommandListClose(regular));
    OK(recent()->zeCommandListImmediateAppendCommandListsExp(list, 1, &regular, NO_EVENTS));
    if (!breaking)
        OK(finish(list));
    JUDGED(recent()->zeCommandListImmediateAppendCommandListsExp(list, 1, &regular, NO_EVENTS));
}

static void change_list(bool is_idle, bool is_closed_again)
{
    const ofz_ze *ze = recent();
    const ofz_ze_mutable_desc mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    const ofz_ze_mutable_desc id = {OFZ_ZE_STYPE_MUTABLE_ID_DESC, NULL, OFZ_ZE_MUTABLE_ARGUMENTS};
    const ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, &mutable,
                                         .commandQueueGroupOrdinal = compute_ordinal};
    ofz_ze_mutable_argument_desc change = {OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC, .argIndex = 1,
                                           .argSize = sizeof(int), .pArgValue = &(int){2}};
    const ofz_ze_mutable_desc changes = {OFZ_ZE_STYPE_MUTATIONS_DESC, .pNext = &change};
    ze_command_list_handle_t list = new_ordered_list(), regular;
    int *value = pinned_ints();
    OK(zeCommandListCreate(context, device, &desc, &regular));
    OK(ze->zeCommandListGetNextCommandIdExp(regular, &id, &change.commandId));
    append_set(regular, value, 1, 1);
    OK(zeCommandListClose(regular));
    OK(ze->zeCommandListImmediateAppendCommandListsExp(list, 1, &regular, NO_EVENTS));
    if (is_idle)
        OK(finish(list));
    ze_result_t result = ze->zeCommandListUpdateMutableCommandsExp(regular, &changes);
    if (is_closed_again)
        OK(zeCommandListClose(regular));
    JUDGED(result ? result
                  : ze->zeCommandListImmediateAppendCommandListsExp(list, 1, &regular, NO_EVENTS));
    OK(finish(list));
    require(*value == 2);
}

static void changed_list_is_idle(void)
{
    change_list(!breaking, true);
}

static void changed_list_is_closed_again(void)
{
    change_list(true, !breaking);
}

static void import_outlives_its_copies(void)
{
    static int from[COUNT];
    ofz_zexDriverImportExternalPointer *import;
    ofz_zexDriverReleaseImportedPointer *release;
    ze_command_list_handle_t list = new_list();
    OK(zeDriverGetExtensionFunctionAddress(driver, "zexDriverImportExternalPointer",
                                           (void **)&import));
    OK(zeDriverGetExtensionFunctionAddress(driver, "zexDriverReleaseImportedPointer",
                                           (void **)&release));
    OK(import(driver, from, BYTES));
    append_copy(list, device_ints(), from);
    if (!breaking)
        OK(finish(list));
    JUDGED(release(driver, from));
}

const rule recent_rules[] = {
    RULE(regular_list_waits_for_no_converted_event, .message = "wait for it forever", CURRENT),
    RULE(strided_region_is_not_in_ordinary_memory, .message = "spans 12 bytes .* only the 8"),
    RULE(printing_needs_the_kernels_own_event, .message = "'greet' printed .* never came out"),
    RULE(fills_keep_their_patterns, .message = "keeps each one's pattern", CURRENT),
    RULE(options_travel_as_build_flags, .message = "-cl-denorms-are-zero, .* only in pBuildFlags"),
    RULE(global_size_fits_32_bits, .message = "'tell_size' reads its global size"),
    RULE(memory_runs_out_when_it_is_used, .penalty = SHOWN, LATEST),
    RULE(queue_index_is_in_its_group, .message = "2 queues, so no index 2", LATEST),
    RULE(copy_offload_needs_a_recent_driver, .message = "API 1.14's", CURRENT),
    RULE(counting_event_needs_an_in_order_list, .message = "is not in order", LATEST),
    RULE(counting_event_is_never_reset, .message = "only an append changes it", LATEST),
    RULE(appended_list_is_idle, .message = "list . is in use", LATEST),
    RULE(changed_list_is_idle, .message = "list . is in use", LATEST),
    RULE(changed_list_is_closed_again, .message = "is not closed", LATEST),
    RULE(import_outlives_its_copies, .message = "import 1 is in use", LATEST),
    {0}};
