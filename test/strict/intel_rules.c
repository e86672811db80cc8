/* What Intel's current drivers get wrong, or do unasked. */
#include "raw.h"
#include "ze/api.h"

static ze_command_list_handle_t new_list_with(uint32_t flags)
{
    return new_immediate_list((ze_command_queue_desc_t){
        .ordinal = compute_ordinal, .flags = flags, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS});
}

static char *device_bytes(size_t size)
{
    static const ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    const ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                             .pNext = &relaxed};
    void *memory;
    OK(zeMemAllocDevice(context, &desc, size, 0, device, &memory));
    return memory;
}

static ze_result_t copy_column(ze_command_list_handle_t list, void *to, const void *from,
                               uint32_t rows, uint32_t pitch)
{
    const ze_copy_region_t region = {.width = 1, .height = rows};
    return zeCommandListAppendMemoryCopyRegion(list, to, &region, 1, 0, from, &region, pitch, 0,
                                               NO_EVENTS);
}

static void offloaded_region_has_few_wide_rows(void)
{
    enum { ROWS = 128, PITCH = 256 << 10 };
    static char column[ROWS];
    JUDGED(copy_column(new_list_with(IN_ORDER | (breaking ? OFZ_ZE_QUEUE_FLAG_COPY_OFFLOAD : 0)),
                       column, device_bytes((size_t)ROWS * PITCH), ROWS, PITCH));
}

/* Neither of the next two lists ever runs. */
static void region_on_a_copy_engine_starts_within_4_gib(void)
{
    const size_t far = (size_t)4 << 30;
    JUDGED(copy_column(new_regular_list(breaking ? copy_ordinal : compute_ordinal), pinned_ints(),
                       device_bytes(far + 4096) + far, 2, 8));
}

static void fill_counts_its_words_in_32_bits(void)
{
    const size_t size = breaking ? (size_t)17 << 30 : BYTES;
    JUDGED(zeCommandListAppendMemoryFill(new_regular_list(compute_ordinal), device_ints(),
                                         &(double){1}, sizeof(double), size, NO_EVENTS));
}

static void list_outlives_its_unseen_events(void)
{
    ze_command_list_handle_t list = new_list_with(IN_ORDER);
    ze_event_handle_t event = new_event(HOST_SCOPE);
    append_barrier(list, event);
    OK(finish(list));
    if (!breaking)
        OK(zeEventQueryStatus(event));
    OK(zeCommandListDestroy(list));
    JUDGED(zeEventHostReset(event));
}

static void mutable_list_refuses_unoptimized_kernels(void)
{
    const ofz_ze_mutable_desc mutable = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    const ze_command_list_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                         breaking ? &mutable : NULL,
                                         .commandQueueGroupOrdinal = compute_ordinal};
    ze_module_desc_t source = spirv_desc(false);
    ze_module_handle_t module;
    ze_command_list_handle_t list;
    source.pBuildFlags = "-cl-opt-disable";
    OK(zeModuleCreate(context, device, &source, &module, NULL));
    OK(zeCommandListCreate(context, device, &desc, &list));
    ze_kernel_handle_t kernel = new_kernel_of(module, "tell_size");
    OK(set_pointer(kernel, 0, pinned_ints()));
    JUDGED(launch(list, kernel, 1, NULL));
}

/* Nothing runs at an event's first poll, unless the list was drained. */
static void small_pinned_copy_drains_a_list_that_has_not_waited(void)
{
    ze_command_list_handle_t list = new_list_with(IN_ORDER);
    ze_event_handle_t event = new_event(HOST_SCOPE);
    append_fill(list, device_ints(), BYTES, 1);
    append_barrier(list, event);
    if (!breaking)
        OK(zeCommandListAppendWaitOnEvents(list, 1, &event));
    append_copy(list, device_ints(), pinned_ints());
    require((zeEventQueryStatus(event) == ZE_RESULT_SUCCESS) == breaking);
}

static void suggestions_are_for_few_sizes(void)
{
    ze_kernel_handle_t kernel = new_kernel("set");
    uint32_t size[3];
    for (uint32_t i = 1; i <= 1024; i++)
        OK(zeKernelSuggestGroupSize(kernel, breaking ? i : 1, 1, 1, size, size + 1, size + 2));
    JUDGED(zeKernelSuggestGroupSize(kernel, 5000, 1, 1, size, size + 1, size + 2));
}

static void imports_are_not_counted(void)
{
    static int host[2 * COUNT];
    ofz_zexDriverImportExternalPointer *import;
    ofz_zexDriverReleaseImportedPointer *release;
    OK(zeDriverGetExtensionFunctionAddress(driver, "zexDriverImportExternalPointer",
                                           (void **)&import));
    OK(zeDriverGetExtensionFunctionAddress(driver, "zexDriverReleaseImportedPointer",
                                           (void **)&release));
    OK(import(driver, host, BYTES));
    OK(import(driver, host, BYTES / 2));
    require(import(driver, host, sizeof host) != ZE_RESULT_SUCCESS);
    if (breaking)
        OK(release(driver, host));
    JUDGED(release(driver, host));
}

static void long_term_driver_has_no_region_copies(void)
{
    ze_command_list_handle_t list = new_list();
    JUDGED(breaking
               ? copy_column(list, device_ints(), device_ints(), 2, 8)
               : zeCommandListAppendMemoryCopy(list, device_ints(), device_ints(), 2, NO_EVENTS));
}

static void long_term_driver_times_nothing_in_order(void)
{
    const ze_event_pool_flags_t timed =
        ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    JUDGED(zeCommandListAppendBarrier(new_list_with(breaking ? IN_ORDER : 0),
                                      new_event_in(new_pool(timed), HOST_SCOPE), 0, NULL));
}

const rule intel_rules[] = {
    RULE(offloaded_region_has_few_wide_rows, .message = "128 rows at a pitch of 262144", LATEST),
    RULE(region_on_a_copy_engine_starts_within_4_gib, .message = "starts 4294967296 bytes into",
         LATEST),
    RULE(fill_counts_its_words_in_32_bits, .message = "words are counted in 32 bits", LATEST),
    RULE(list_outlives_its_unseen_events, .message = "still points at list", LATEST),
    RULE(mutable_list_refuses_unoptimized_kernels, .penalty = SHOWN, LATEST),
    RULE(small_pinned_copy_drains_a_list_that_has_not_waited, .penalty = SHOWN, LATEST),
    RULE(suggestions_are_for_few_sizes, .message = "asked about 1024 sizes"),
    RULE(imports_are_not_counted, .message = "not the start of imported memory", LATEST),
    RULE(long_term_driver_has_no_region_copies, .message = "region copies are broken", LONG_TERM),
    RULE(long_term_driver_times_nothing_in_order, .message = "gives wrong answers", LONG_TERM),
    {0}};
