/* What the drivers have of Level Zero after 1.4, and what benchmarks of other projects ask of them.
 * Debian 12's loader lacks the recent functions, so they come from the driver's own tables. */
#include <dlfcn.h>

#include "fixture.h"
#include "spirv/module.h"
#include "ze/api.h"

static ofz_ze ze;

static void a_wait_keeps_a_counting_events_meaning(void **state)
{
    const ofz_ze_counter_event_desc desc = {OFZ_ZE_STYPE_COUNTER_EVENT_DESC,
                                            .flags = OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE};
    ze_command_list_handle_t first = new_immediate_list(), second = new_immediate_list();
    ze_kernel_handle_t kernel = new_kernel(the.module, "advance");
    ze_event_handle_t counting, gate = new_event(0), last_gate = new_event(0);
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, sizeof *value);
    (void)state;
    assert_ze(ze.zeEventCounterBasedCreate(the.context, the.device, &desc, &counting));
    assert_ze(zeEventQueryStatus(counting));
    assert_refused(zeEventHostReset(counting), UNSUPPORTED_FEATURE);

    append_step(first, kernel, value, 1, counting, gate);
    append_step(second, kernel, value, 2, NULL, counting);
    append_step(first, kernel, value, 4, counting, last_gate);
    assert_not_ready(zeEventQueryStatus(counting));
    assert_ze(zeEventHostSignal(gate));
    finish(second);
    assert_int_equal(*value, 1 * 3 + 2);
    assert_ze(zeEventHostSignal(last_gate));
    assert_ze(zeEventHostSynchronize(counting, FOREVER));
    assert_int_equal(*value, (1 * 3 + 2) * 3 + 4);
    assert_ze(zeEventDestroy(counting));
}

static void an_appended_list_takes_new_arguments(void **state)
{
    const ofz_ze_mutable_desc mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    const ofz_ze_mutable_desc id = {OFZ_ZE_STYPE_MUTABLE_ID_DESC, NULL, OFZ_ZE_MUTABLE_ARGUMENTS};
    const ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, .pNext = &mutable};
    ze_command_list_handle_t immediate = new_immediate_list(), regular;
    ze_kernel_handle_t kernel = new_kernel(the.module, "advance");
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, sizeof *value), term, want = 0;
    ofz_ze_mutable_argument_desc change = {OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC, .argIndex = 1,
                                           .argSize = sizeof term, .pArgValue = &term};
    const ofz_ze_mutable_desc changes = {OFZ_ZE_STYPE_MUTATIONS_DESC, .pNext = &change};
    (void)state;
    assert_ze(zeCommandListCreate(the.context, the.device, &desc, &regular));
    append_step(regular, kernel, value, 1, NULL, NULL);
    assert_ze(ze.zeCommandListGetNextCommandIdExp(regular, &id, &change.commandId));
    append_step(regular, kernel, value, 0, NULL, NULL);
    append_step(regular, kernel, value, 2, NULL, NULL);
    assert_ze(zeCommandListClose(regular));
    for (term = 10; term < 13; term++) {
        assert_ze(ze.zeCommandListUpdateMutableCommandsExp(regular, &changes));
        assert_ze(zeCommandListClose(regular));
        assert_ze(
            ze.zeCommandListImmediateAppendCommandListsExp(immediate, 1, &regular, NO_EVENTS));
        append_step(immediate, kernel, value, 7, NULL, NULL);
        assert_ze(ze.zeCommandListHostSynchronize(immediate, FOREVER));
        want = (((want * 3 + 1) * 3 + term) * 3 + 2) * 3 + 7;
        assert_int_equal(*value, want);
    }
    change.argIndex = 2 + OFZ_HIDDEN_COUNT;
    assert_refused(ze.zeCommandListUpdateMutableCommandsExp(regular, &changes),
                   INVALID_KERNEL_ARGUMENT_INDEX);
    assert_ze(zeCommandListDestroy(regular));
}

static void imported_memory_copies_both_ways(void **state)
{
    enum { SIZE = 1 << 20 };
    static char from[SIZE], to[SIZE];
    ofz_zexDriverImportExternalPointer *import;
    ofz_zexDriverReleaseImportedPointer *release;
    ze_command_list_handle_t list = new_immediate_list();
    void *device = new_memory(ZE_MEMORY_TYPE_DEVICE, SIZE);
    (void)state;
    assert_ze(zeDriverGetExtensionFunctionAddress(the.driver, "zexDriverImportExternalPointer",
                                                  (void **)&import));
    assert_ze(zeDriverGetExtensionFunctionAddress(the.driver, "zexDriverReleaseImportedPointer",
                                                  (void **)&release));
    for (size_t i = 0; i < SIZE; i++)
        from[i] = (char)(i % 251);
    assert_ze(import(the.driver, from, SIZE));
    assert_refused(import(the.driver, from + 1, 1), INVALID_ARGUMENT);
    assert_refused(zeMemFree(the.context, from), INVALID_ARGUMENT);
    assert_ze(zeCommandListAppendMemoryCopy(list, device, from, SIZE, NO_EVENTS));
    assert_ze(zeCommandListAppendMemoryCopy(list, to, device, SIZE, NO_EVENTS));
    finish(list);
    assert_memory_equal(to, from, SIZE);
    assert_ze(release(the.driver, from));
    assert_refused(release(the.driver, from), INVALID_ARGUMENT);
}

static void timestamps_are_written_to_memory(void **state)
{
    ze_command_list_handle_t list = new_immediate_list();
    ze_event_handle_t timed = new_event(ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
    uint64_t *around = new_memory(ZE_MEMORY_TYPE_HOST, 2 * sizeof *around);
    ze_kernel_timestamp_result_t *written = new_memory(ZE_MEMORY_TYPE_HOST, sizeof *written), asked;
    (void)state;
    assert_ze(zeCommandListAppendWriteGlobalTimestamp(list, &around[0], NO_EVENTS));
    append_step(list, new_kernel(the.module, "advance"), new_memory(ZE_MEMORY_TYPE_HOST, 4), 1,
                timed, NULL);
    assert_ze(zeCommandListAppendWriteGlobalTimestamp(list, &around[1], NO_EVENTS));
    assert_ze(zeCommandListAppendQueryKernelTimestamps(list, 1, &timed, written, NULL, NO_EVENTS));
    finish(list);
    assert_ze(zeEventQueryKernelTimestamp(timed, &asked));
    assert_memory_equal(written, &asked, sizeof asked);
    assert_in_range(asked.global.kernelStart, around[0], asked.global.kernelEnd);
    assert_in_range(around[1], asked.global.kernelEnd, UINT64_MAX);
}

static void clients_can_compute_with_the_properties(void **state)
{
    ze_device_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_device_memory_properties_t memory = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    ze_device_memory_access_properties_t access = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    (void)state;
    assert_ze(zeDeviceGetProperties(the.device, &device));
    assert_in_range(device.timestampValidBits, 48, 63);
    assert_in_range(device.kernelTimestampValidBits, 48, 63);
    assert_ze(zeDeviceGetMemoryProperties(the.device, &(uint32_t){1}, &memory));
    assert_in_range(memory.maxBusWidth, 32, 1 << 16);
    assert_ze(zeDeviceGetMemoryAccessProperties(the.device, &access));
    assert_true(access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);
}

int run_recent_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(timestamps_are_written_to_memory),
        driver_test(clients_can_compute_with_the_properties),
        driver_test(a_wait_keeps_a_counting_events_meaning),
        driver_test(an_appended_list_takes_new_arguments),
        driver_test(imported_memory_copies_both_ways),
    };
    enum { THROUGH_THE_LOADER = 2 }; /* the others cannot take handles that it has wrapped */
    ofz_ze_fill_from_driver(&ze, dlopen(the.driver_path, RTLD_NOW));
    return _cmocka_run_group_tests(
        "recent", tests, the.has_company ? THROUGH_THE_LOADER : sizeof tests / sizeof *tests, NULL,
        NULL);
}
