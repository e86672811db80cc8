/* Allocations, copies and fills. */
#include "fixture.h"

static const ze_memory_type_t kinds[] = {ZE_MEMORY_TYPE_HOST, ZE_MEMORY_TYPE_DEVICE,
                                         ZE_MEMORY_TYPE_SHARED};
static const ze_device_mem_alloc_desc_t device_desc = {.stype =
                                                           ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};

static ze_memory_allocation_properties_t properties_of(const void *pointer)
{
    ze_memory_allocation_properties_t properties = {
        .stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    assert_ze(zeMemGetAllocProperties(the.context, pointer, &properties, NULL));
    return properties;
}

static uint8_t byte_at(size_t index)
{
    return (uint8_t)(index % 251);
}

static void interior_pointers_find_their_allocation(void **state)
{
    uint64_t last_id = 0;
    for (size_t i = 0; i < 3; i++) {
        char *memory = new_memory(kinds[i], 1000);
        void *base;
        size_t size;
        assert_int_equal(properties_of(memory + 999).type, kinds[i]);
        assert_int_equal(properties_of(memory + 1000).type, ZE_MEMORY_TYPE_UNKNOWN);
        assert_int_not_equal(properties_of(memory).id, last_id);
        last_id = properties_of(memory).id;
        assert_ze(zeMemGetAddressRange(the.context, memory + 500, &base, &size));
        assert_ptr_equal(base, memory);
        assert_int_equal(size, 1000);
    }
    assert_int_equal(properties_of(state).type, ZE_MEMORY_TYPE_UNKNOWN);
}

static void only_a_live_base_can_be_freed(void **state)
{
    char *memory;
    assert_ze(
        zeMemAllocDevice(the.context, &device_desc, 64, 1 << 16, the.device, (void **)&memory));
    assert_int_equal((uintptr_t)memory % (1 << 16), 0);
    assert_refused(zeMemFree(the.context, memory + 1), INVALID_ARGUMENT);
    assert_refused(zeMemFree(the.context, state), INVALID_ARGUMENT);
    assert_ze(zeMemFree(the.context, memory));
    assert_refused(zeMemFree(the.context, memory), INVALID_ARGUMENT);
}

static void freeing_waits_for_no_other_work(void **state)
{
    ze_command_list_handle_t list = new_immediate_list();
    ze_event_handle_t done = new_event(0);
    ze_kernel_handle_t kernel = new_kernel(the.module, "churn");
    uint32_t *value = new_memory(ZE_MEMORY_TYPE_HOST, sizeof *value), rounds = 1 << 27;
    void *memory;
    (void)state;
    assert_ze(zeMemAllocDevice(the.context, &device_desc, 1 << 20, 0, the.device, &memory));
    set_argument(kernel, 0, value);
    set_argument(kernel, 1, rounds);
    assert_ze(
        zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){1, 1, 1}, done, 0, NULL));
    assert_ze(zeMemFree(the.context, memory));
    assert_not_ready(zeEventQueryStatus(done));
    finish(list);
}

static void impossible_allocations_are_refused(void **state)
{
    ze_device_memory_properties_t all = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    void *memory;
    (void)state;
    assert_ze(zeDeviceGetMemoryProperties(the.device, &(uint32_t){1}, &all));
    assert_refused(zeMemAllocDevice(the.context, &device_desc, 0, 0, the.device, &memory),
                   UNSUPPORTED_SIZE);
    assert_refused(zeMemAllocDevice(the.context, &device_desc, 8, 24, the.device, &memory),
                   UNSUPPORTED_ALIGNMENT);
    assert_refused(
        zeMemAllocDevice(the.context, &device_desc, all.totalSize + 1, 0, the.device, &memory),
        OUT_OF_DEVICE_MEMORY);
    assert_refused(zeMemAllocDevice(the.context, &device_desc, SIZE_MAX, 0, the.device, &memory),
                   OUT_OF_DEVICE_MEMORY);

    /* Each of these would fit alone. */
    void *parts[16];
    size_t count = 0;
    ze_result_t result = ZE_RESULT_SUCCESS;
    while (count < 16 && result == ZE_RESULT_SUCCESS) {
        result = zeMemAllocDevice(the.context, &device_desc, all.totalSize / 8, 0, the.device,
                                  &parts[count]);
        count += result == ZE_RESULT_SUCCESS;
    }
    while (count > 0)
        assert_ze(zeMemFree(the.context, parts[--count]));
    assert_refused(result, OUT_OF_DEVICE_MEMORY);
    new_memory(ZE_MEMORY_TYPE_DEVICE, 1 << 20);
}

static void the_end_of_five_gibibytes_works(void **state)
{
    const size_t size = (size_t)5 << 30;
    ze_device_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    (void)state;
    assert_ze(zeDeviceGetProperties(the.device, &device));
    if (device.maxMemAllocSize < size)
        skip_because("the device's largest allocation is under 5 GiB");
    uint32_t *last = (uint32_t *)new_memory(ZE_MEMORY_TYPE_DEVICE, size) + size / 4 - 1, value = 7;
    ze_command_list_handle_t list = new_immediate_list();
    assert_ze(zeCommandListAppendMemoryFill(list, last, &value, 4, 4, NO_EVENTS));
    append_step(list, new_kernel(the.module, "advance"), last, 2, NULL, NULL);
    assert_ze(zeCommandListAppendMemoryCopy(list, &value, last, 4, NO_EVENTS));
    finish(list);
    assert_int_equal(value, 7 * 3 + 2);
}

/* Pageable, through every kind, and back; large enough for a back end to stage it in pieces. */
static void copies_pass_through_every_kind(void **state)
{
    enum { SIZE = (40 << 20) + 13 };
    static uint8_t first[SIZE], last[SIZE];
    ze_command_list_handle_t list = new_immediate_list();
    (void)state;
    for (size_t i = 0; i < SIZE; i++)
        first[i] = byte_at(i);
    const void *source = first;
    for (size_t i = 1; i <= 4; i++) {
        char *target = (char *)new_memory(kinds[i % 3], SIZE + i) + i;
        assert_ze(zeCommandListAppendMemoryPrefetch(list, target, SIZE));
        assert_ze(zeCommandListAppendMemoryCopy(list, target, source, SIZE, NO_EVENTS));
        source = target;
    }
    assert_ze(zeCommandListAppendMemoryCopy(list, last, source, SIZE, NO_EVENTS));
    finish(list);
    assert_true(memcmp(first, last, SIZE) == 0);
}

static void check_region(uint32_t depth)
{
    enum { ROW = 20, SLICE = ROW * 7 + 3, SIZE = SLICE * 5, WIDTH = 5, HEIGHT = 3 };
    const ze_copy_region_t from = {3, 2, depth ? 1 : 0, WIDTH, HEIGHT, depth};
    const ze_copy_region_t packed = {0, 0, 0, WIDTH, HEIGHT, depth};
    const ze_copy_region_t to = {11, 4, depth ? 2 : 0, WIDTH, HEIGHT, depth};
    uint8_t source[SIZE], target[SIZE] = {0}, expected[SIZE] = {0};
    for (size_t i = 0; i < SIZE; i++)
        source[i] = byte_at(i);
    for (size_t z = 0; z < (depth ? depth : 1); z++)
        for (size_t y = 0; y < HEIGHT; y++)
            memcpy(&expected[(to.originZ + z) * SLICE + (4 + y) * ROW + 11],
                   &source[(from.originZ + z) * SLICE + (2 + y) * ROW + 3], WIDTH);

    void *middle = new_memory(ZE_MEMORY_TYPE_DEVICE, WIDTH * HEIGHT * 3);
    ze_command_list_handle_t list = new_immediate_list();
    assert_ze(zeCommandListAppendMemoryCopyRegion(list, middle, &packed, WIDTH, WIDTH * HEIGHT,
                                                  source, &from, ROW, SLICE, NO_EVENTS));
    assert_ze(zeCommandListAppendMemoryCopyRegion(list, target, &to, ROW, SLICE, middle, &packed,
                                                  WIDTH, WIDTH * HEIGHT, NO_EVENTS));
    finish(list);
    assert_memory_equal(target, expected, SIZE);
}

static void regions_are_copied_in_two_and_three_dimensions(void **state)
{
    (void)state;
    check_region(0);
    check_region(3);
}

static void fills_take_every_pattern_size(void **state)
{
    ze_command_queue_group_properties_t group = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    uint8_t pattern[128], result[1024];
    uint8_t *memory = new_memory(ZE_MEMORY_TYPE_DEVICE, sizeof result);
    ze_command_list_handle_t list = new_immediate_list();
    (void)state;
    assert_ze(zeDeviceGetCommandQueueGroupProperties(the.device, &(uint32_t){1}, &group));
    assert_in_range(group.maxMemoryFillPatternSize, 4, sizeof pattern);
    for (size_t size = 1; size <= group.maxMemoryFillPatternSize; size *= 2) {
        for (size_t i = 0; i < size; i++)
            pattern[i] = (uint8_t)(i + 1);
        assert_ze(zeCommandListAppendMemoryFill(list, memory, "", 1, sizeof result, NO_EVENTS));
        assert_ze(
            zeCommandListAppendMemoryFill(list, memory + size, pattern, size, 5 * size, NO_EVENTS));
        memset(pattern, 0, size); /* it was captured */
        assert_ze(zeCommandListAppendMemoryCopy(list, result, memory, sizeof result, NO_EVENTS));
        finish(list);
        for (size_t i = 0; i < sizeof result; i++)
            assert_int_equal(result[i], i >= size && i < 6 * size ? i % size + 1 : 0);
    }
}

static void bad_transfers_are_refused(void **state)
{
    char *memory = new_memory(ZE_MEMORY_TYPE_DEVICE, 64), host[128] = {0};
    const ze_copy_region_t tall = {0, 0, 0, 8, 9, 0}, short_one = {0, 0, 0, 8, 2, 0};
    ze_command_list_handle_t list = new_immediate_list();
    (void)state;
    assert_refused(zeCommandListAppendMemoryCopy(list, memory + 1, host, 64, NO_EVENTS),
                   INVALID_SIZE);
    assert_refused(zeCommandListAppendMemoryCopy(list, memory + 8, memory, 9, NO_EVENTS),
                   OVERLAPPING_REGIONS);
    assert_refused(zeCommandListAppendMemoryFill(list, memory, host, 3, 6, NO_EVENTS),
                   INVALID_SIZE);
    assert_refused(zeCommandListAppendMemoryFill(list, memory, host, 4, 68, NO_EVENTS),
                   INVALID_SIZE);
    assert_refused(zeCommandListAppendMemoryFill(list, memory + 1, host, 4, 8, NO_EVENTS),
                   UNSUPPORTED_ALIGNMENT);
    assert_refused(zeCommandListAppendMemoryCopyRegion(list, memory, &tall, 8, 0, host, &tall, 8, 0,
                                                       NO_EVENTS),
                   INVALID_SIZE);
    assert_refused(zeCommandListAppendMemoryCopyRegion(list, memory, &short_one, 8, 0, host, &tall,
                                                       8, 0, NO_EVENTS),
                   INVALID_ARGUMENT);
    finish(list);
}

int run_memory_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(interior_pointers_find_their_allocation),
        driver_test(only_a_live_base_can_be_freed),
        driver_test(freeing_waits_for_no_other_work),
        driver_test(impossible_allocations_are_refused),
        driver_test(the_end_of_five_gibibytes_works),
        driver_test(copies_pass_through_every_kind),
        driver_test(regions_are_copied_in_two_and_three_dimensions),
        driver_test(fills_take_every_pattern_size),
        driver_test(bad_transfers_are_refused),
    };
    return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
