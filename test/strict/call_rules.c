/* Arguments that a forgiving driver lets through. */
#include "raw.h"

static void input_needs_stype(void)
{
    const ze_event_pool_desc_t desc = {.stype = breaking ? 0 : ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                       .count = 1};
    JUDGED(zeEventPoolCreate(context, &desc, 0, NULL, &(ze_event_pool_handle_t){0}));
}

static void output_needs_stype(void)
{
    ze_device_properties_t properties = {.stype =
                                             breaking ? 0 : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    JUDGED(zeDeviceGetProperties(device, &properties));
}

static void host_waits_only_for_visible_events(void)
{
    ze_event_handle_t event =
        new_event_in(new_pool(breaking ? 0 : ZE_EVENT_POOL_FLAG_HOST_VISIBLE), HOST_SCOPE);
    append_barrier(new_list(), event);
    JUDGED(zeEventHostSynchronize(event, FOREVER));
}

static void live_events_have_their_own_index(void)
{
    ze_event_pool_handle_t pool = new_pool(0);
    ze_event_handle_t event = new_event_in(pool, 0);
    if (!breaking)
        OK(zeEventDestroy(event));
    JUDGED(zeEventCreate(pool, &(ze_event_desc_t){.stype = ZE_STRUCTURE_TYPE_EVENT_DESC}, &event));
}

static void timestamps_need_their_pool(void)
{
    ze_event_pool_flags_t timed = breaking ? 0 : ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    ze_event_handle_t event = new_event_in(new_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timed), 0);
    append_barrier(new_list(), event);
    OK(zeEventHostSynchronize(event, FOREVER));
    JUDGED(zeEventQueryKernelTimestamp(event, &(ze_kernel_timestamp_result_t){0}));
}

static ze_result_t execute(ze_command_list_handle_t list, ze_fence_handle_t fence)
{
    return zeCommandQueueExecuteCommandLists(new_queue(), 1, &list, fence);
}

static void executed_list_is_closed(void)
{
    ze_command_list_handle_t list = new_regular_list(compute_ordinal);
    if (!breaking)
        OK(zeCommandListClose(list));
    JUDGED(execute(list, NULL));
}

static void closed_list_takes_nothing(void)
{
    ze_command_list_handle_t list = new_regular_list(compute_ordinal);
    OK(zeCommandListClose(list));
    if (!breaking)
        OK(zeCommandListReset(list));
    JUDGED(zeCommandListAppendBarrier(list, NO_EVENTS));
}

static void list_matches_its_queue(void)
{
    ze_command_list_handle_t list = new_regular_list(breaking ? copy_ordinal : compute_ordinal);
    OK(zeCommandListClose(list));
    JUDGED(execute(list, NULL));
}

static void fence_matches_its_queue(void)
{
    ze_command_list_handle_t list = new_regular_list(compute_ordinal);
    OK(zeCommandListClose(list));
    JUDGED(execute(list, breaking ? new_fence(new_queue()) : NULL));
}

static void argument_is_no_malloc_pointer(void)
{
    static int ordinary[COUNT];
    JUDGED(set_pointer(new_kernel("set"), 0, breaking ? ordinary : pinned_ints() + 1));
}

static void argument_is_of_the_same_context(void)
{
    ze_kernel_handle_t kernel = new_kernel("set");
    if (breaking)
        OK(zeContextCreate(driver, &(ze_context_desc_t){.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC},
                           &context));
    JUDGED(set_pointer(kernel, 0, device_ints()));
}

static void argument_has_its_size(void)
{
    JUDGED(zeKernelSetArgumentValue(new_kernel("set"), 1, breaking ? 8 : 4, &(int64_t){0}));
}

static void every_argument_is_set(void)
{
    ze_kernel_handle_t kernel = new_kernel("set");
    OK(set_pointer(kernel, 0, device_ints()));
    if (!breaking)
        set_int(kernel, 1, 7);
    JUDGED(launch(new_list(), kernel, 1, NULL));
}

static void arguments_are_captured_at_the_append(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints();
    ze_kernel_handle_t kernel = append_set(list, values, 1, 1);
    set_int(kernel, 1, 2);
    append_barrier(list, NULL);
    if (!breaking)
        OK(launch(list, kernel, 1, NULL));
    require(read_back(list, values) == (breaking ? 1 : 2));
}

static void local_memory_has_no_value(void)
{
    JUDGED(
        zeKernelSetArgumentValue(new_kernel("use_local"), 1, 8, breaking ? &(int64_t){0} : NULL));
}

static void local_memory_runs_out_at_the_append(void)
{
    ze_device_compute_properties_t limits = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    OK(zeDeviceGetComputeProperties(device, &limits));
    ze_command_list_handle_t list = new_list();
    ze_kernel_handle_t kernel = new_kernel("use_local");
    OK(set_pointer(kernel, 0, device_ints()));
    OK(zeKernelSetArgumentValue(kernel, 1, limits.maxSharedLocalMemory + breaking, NULL));
    require(launch(list, kernel, 1, NULL) ==
            (breaking ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : ZE_RESULT_SUCCESS));
    OK(finish(list));
}

static void kernel_limit_is_below_the_device_limit(void)
{
    ze_device_compute_properties_t limits = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    OK(zeDeviceGetComputeProperties(device, &limits));
    ze_kernel_handle_t kernel = new_kernel("set");
    uint32_t x, y, z;
    OK(zeKernelSuggestGroupSize(kernel, 3 << 20, 1, 1, &x, &y, &z));
    require((3 << 20) % x == 0);
    JUDGED(zeKernelSetGroupSize(kernel, breaking ? limits.maxTotalGroupSize : x, y, z));
}

static void group_has_the_required_size(void)
{
    JUDGED(zeKernelSetGroupSize(new_kernel("in_pairs"), breaking ? 4 : 2, 1, 1));
}

static void copy_engine_launches_nothing(void)
{
    ze_kernel_handle_t kernel = new_kernel("count");
    OK(set_pointer(kernel, 0, device_ints()));
    JUDGED(launch(new_regular_list(breaking ? copy_ordinal : compute_ordinal), kernel, 1, NULL));
}

static ze_result_t fill(uint32_t ordinal, void *to, size_t pattern_size, size_t size)
{
    return zeCommandListAppendMemoryFill(new_regular_list(ordinal), to, (char[32]){0}, pattern_size,
                                         size, NO_EVENTS);
}

static void pattern_is_a_power_of_two(void)
{
    JUDGED(fill(compute_ordinal, device_ints(), breaking ? 12 : 16, 48));
}

static void fill_is_whole_patterns(void)
{
    JUDGED(fill(compute_ordinal, device_ints(), 8, breaking ? 20 : 24));
}

static void fill_is_aligned(void)
{
    JUDGED(fill(compute_ordinal, device_ints() + (breaking ? 1 : 2), 8, 8));
}

static void fill_is_not_of_pageable_memory(void)
{
    JUDGED(fill(compute_ordinal, breaking ? (int[1]){0} : pinned_ints(), 4, 4));
}

static void old_copy_engine_takes_16_bytes(void)
{
    JUDGED(fill(copy_ordinal, device_ints(), breaking ? 32 : 16, BYTES));
}

static void current_copy_engine_takes_1_byte(void)
{
    require(copy_ordinal == 0);
    JUDGED(fill(copy_ordinal, device_ints(), breaking ? 2 : 1, BYTES));
}

static void copy_stays_in_its_allocation(void)
{
    JUDGED(zeCommandListAppendMemoryCopy(new_list(), device_ints(), pinned_ints() + breaking, BYTES,
                                         NO_EVENTS));
}

static void copy_does_not_overlap(void)
{
    int *values = device_ints();
    JUDGED(zeCommandListAppendMemoryCopy(new_list(), values, values + 2, 8 + breaking, NO_EVENTS));
}

static void region_fits_its_pitch(void)
{
    const ze_copy_region_t region = {.originX = 4, .width = 4, .height = 2, .depth = 2};
    ze_command_list_handle_t list = new_list();
    int *from = pinned_ints(), *to = pinned_ints();
    for (int i = 0; i < COUNT; i++)
        from[i] = i;
    JUDGED(zeCommandListAppendMemoryCopyRegion(list, to, &region, 8, breaking ? 8 : 16, from,
                                               &region, 16, 32, NO_EVENTS));
    OK(finish(list));
    require(memcmp(to, (int[]){0, 1, 0, 5, 0, 9, 0, 13}, 8 * sizeof(int)) == 0);
}

static void global_timestamp_is_aligned(void)
{
    ze_command_list_handle_t list = new_list();
    int *memory = pinned_ints();
    uint64_t host, before, written, after;
    OK(zeDeviceGetGlobalTimestamps(device, &host, &before));
    JUDGED(zeCommandListAppendWriteGlobalTimestamp(list, (void *)(memory + breaking), NO_EVENTS));
    OK(finish(list));
    OK(zeDeviceGetGlobalTimestamps(device, &host, &after));
    memcpy(&written, memory, sizeof written);
    require(written - before <= after - before);
}

const rule call_rules[] = {
    RULE(input_needs_stype, .message = "stype is 0, not ZE_STRUCTURE_TYPE_EVENT_POOL_DESC"),
    RULE(output_needs_stype, .message = "stype is 0, not ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES"),
    RULE(host_waits_only_for_visible_events, .message = "not HOST_VISIBLE"),
    RULE(live_events_have_their_own_index, .message = "index 0 .* already has a live event"),
    RULE(timestamps_need_their_pool, .message = "without KERNEL_TIMESTAMP"),
    RULE(executed_list_is_closed, .message = "list 1 is not closed"),
    RULE(closed_list_takes_nothing, .message = "list 1 is closed"),
    RULE(list_matches_its_queue, .message = "list 1 is for ordinal 0, and queue 1 has 1"),
    RULE(fence_matches_its_queue, .message = "fence 1 belongs to queue 1, not to queue 2"),
    RULE(argument_is_no_malloc_pointer, .message = "argument 0 of kernel 'set'.* no live alloc"),
    RULE(argument_is_of_the_same_context, .message = "belongs to context 2, not to context 1"),
    RULE(argument_has_its_size, .message = "has 4 bytes, not 8"),
    RULE(every_argument_is_set, .message = "argument 1 of kernel 'set' has not been set"),
    RULE(arguments_are_captured_at_the_append, .penalty = SHOWN),
    RULE(local_memory_has_no_value, .message = "takes a size and no value"),
    RULE(local_memory_runs_out_at_the_append, .penalty = SHOWN),
    RULE(kernel_limit_is_below_the_device_limit, .message = "1 to 512 work-items, not 1024"),
    RULE(group_has_the_required_size, .message = "requires groups of 2 x 1 x 1, not 4"),
    RULE(copy_engine_launches_nothing, .message = "copy engine .* cannot launch kernel 'count'"),
    RULE(pattern_is_a_power_of_two, .message = "the pattern has 12 bytes"),
    RULE(fill_is_whole_patterns, .message = "20 bytes are no whole number of patterns of 8"),
    RULE(fill_is_aligned, .message = "not aligned to the 8 bytes"),
    RULE(fill_is_not_of_pageable_memory, .message = "is in no allocation"),
    RULE(old_copy_engine_takes_16_bytes, .message = "32 bytes.* up to 16$", OLD),
    RULE(current_copy_engine_takes_1_byte, .message = "2 bytes.* up to 1$", CURRENT),
    RULE(copy_stays_in_its_allocation, .message = "64 bytes at offset 4 run past the 64"),
    RULE(copy_does_not_overlap, .message = "overlap"),
    RULE(region_fits_its_pitch, .message = "a slice pitch of 8 does not hold 2 rows"),
    RULE(global_timestamp_is_aligned, .message = "not aligned to the 8 bytes"),
    {0}};
