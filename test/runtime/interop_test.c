/* Sharing handles with raw Level Zero, in both directions. */
#include "runtime/common.h"

#define ZE(name) OFFZE_ZE(selected_device(), name)

enum { LONG_CHURN = 5000000 };

static offze_ze_device handles(void)
{
    offze_ze_device ze;
    assert_ok(offze_device_get_ze(selected_device(), &ze));
    return ze;
}

static ze_module_handle_t new_module(const offze_image *image)
{
    const bool is_spirv = image->format == OFFZE_IMAGE_SPIRV;
    if (is_spirv) {
        offze_program *bare;
        assert_ok(offze_program_create(image->bytes, image->size, &bare));
        offze_status status = offze_program_build(bare, selected_device());
        assert_ok(offze_program_destroy(bare));
        require_built_from_spirv(status);
    }
    const ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                   .format = is_spirv ? ZE_MODULE_FORMAT_IL_SPIRV
                                                      : ZE_MODULE_FORMAT_NATIVE,
                                   .inputSize = image->size,
                                   .pInputModule = image->bytes};
    ze_module_handle_t module;
    assert_ze(ZE(zeModuleCreate)(handles().context, handles().device, &desc, &module, NULL));
    return module;
}

static ze_kernel_handle_t new_kernel(ze_module_handle_t module, const char *name)
{
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    assert_ze(ZE(zeKernelCreate)(module, &desc, &kernel));
    return kernel;
}

static ze_command_list_handle_t new_immediate_list(void)
{
    return new_immediate_list_in(handles());
}

static ze_event_handle_t new_event(ze_event_pool_handle_t *pool)
{
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    assert_ze(ZE(zeEventPoolCreate)(handles().context, &pool_desc, 0, NULL, pool));
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                  .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_handle_t event;
    assert_ze(ZE(zeEventCreate)(*pool, &desc, &event));
    return event;
}

static const offze_image *native_of(offze_program *program)
{
    const offze_image *image;
    assert_ok(offze_program_build(program, selected_device()));
    assert_ok(offze_program_get_native_image(program, selected_device(), &image));
    return image;
}

static void round_trip(offze_queue *queue, const offze_image *image, offze_program *source,
                       offze_ownership ownership)
{
    ze_module_handle_t module = new_module(image);
    ze_kernel_handle_t handle = new_kernel(module, "advance");
    offze_program *program;
    offze_kernel *kernel;
    assert_ok(offze_program_adopt(selected_device(), module, source, ownership, &program));
    assert_ok(offze_kernel_adopt(program, handle, ownership, &kernel));
    assert_string_equal(offze_kernel_get_info(kernel)->name, "advance");

    offze_queue *other = new_queue(NULL);
    tracked *data = new_tracked_buffer();
    advance_with(queue, kernel, data, 1);
    advance_with(other, kernel, data, 2);
    advance_with(queue, kernel, data, 3);
    assert_status(offze_queue_launch(queue, kernel, OVER(1), &OFFZE_USE(data->buffer), 1),
                  OFFZE_ERROR_ARGUMENT_COUNT);
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(other));
    assert_ok(offze_program_destroy(program));
    if (ownership == OFFZE_BORROW) {
        assert_ze(ZE(zeKernelDestroy)(handle));
        assert_ze(ZE(zeModuleDestroy)(module));
    }
}

static void spirv_makes_the_round_trip(void **state)
{
    offze_program *source = program_of(common_get_program);
    round_trip(*state, spirv_of(source), source, OFFZE_TAKE);
    round_trip(*state, spirv_of(source), NULL, OFFZE_BORROW);
}

static void native_binary_makes_the_round_trip(void **state)
{
    offze_program *source = program_of(common_get_program);
    round_trip(*state, native_of(source), source, OFFZE_BORROW);
    round_trip(*state, native_of(source), NULL, OFFZE_TAKE);
}

static void adopted_program_keeps_its_source_and_its_device(void **state)
{
    offze_program *source = new_common_program(), *program;
    ze_module_handle_t module = new_module(native_of(source));
    assert_ok(offze_program_adopt(selected_device(), module, source, OFFZE_TAKE, &program));
    assert_ok(offze_program_destroy(source));
    offze_kernel *kernel = kernel_named(program, "advance");
    const offze_arg args[] = {OFFZE_POINTER(NULL), OFFZE_VALUE(uint32_t, 0), OFFZE_VALUE(float, 1)};
    assert_fails(offze_queue_launch(*state, kernel, OVER(1), args, COUNT_OF(args)),
                 OFFZE_ERROR_ARGUMENT_TYPE, "addend");
    assert_int_not_equal(offze_program_build(program, second_device()), OFFZE_OK);

    tracked *data = new_tracked_buffer();
    advance_with(*state, kernel, data, 1);
    finish_tracked_buffer(data);
    ze_kernel_handle_t late = new_kernel(module, "advance");
    assert_fails(offze_kernel_adopt(program, late, OFFZE_TAKE, &kernel), OFFZE_ERROR_IN_USE,
                 "advance");
    assert_ze(ZE(zeKernelDestroy)(late));
    assert_ok(offze_program_destroy(program));
}

static void append_advance(ze_command_list_handle_t list, ze_kernel_handle_t kernel, void *memory,
                           uint32_t addend)
{
    const uint64_t values[] = {COUNT, addend}; /* some loaders read 8 bytes of every argument */
    assert_ze(ZE(zeKernelSetArgumentValue)(kernel, 0, sizeof memory, &memory));
    assert_ze(ZE(zeKernelSetArgumentValue)(kernel, 1, sizeof addend, &values[0]));
    assert_ze(ZE(zeKernelSetArgumentValue)(kernel, 2, sizeof addend, &values[1]));
    assert_ze(ZE(zeKernelSetGroupSize)(kernel, GROUP, 1, 1));
    const ze_group_count_t groups = {(COUNT + GROUP - 1) / GROUP, 1, 1};
    assert_ze(ZE(zeCommandListAppendLaunchKernel)(list, kernel, &groups, NULL, 0, NULL));
}

/* Long enough to be still running if nothing waits for it. */
static void append_long_churn(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                              uint32_t *value)
{
    const uint64_t rounds = LONG_CHURN;
    assert_ze(ZE(zeKernelSetArgumentValue)(kernel, 0, sizeof value, &value));
    assert_ze(ZE(zeKernelSetArgumentValue)(kernel, 1, sizeof(uint32_t), &rounds));
    assert_ze(ZE(zeKernelSetGroupSize)(kernel, 1, 1, 1));
    assert_ze(ZE(zeCommandListAppendLaunchKernel)(list, kernel, &(ze_group_count_t){1, 1, 1}, NULL,
                                                  0, NULL));
}

static void assert_wait_covers_raw_work(offze_queue *(*start)(ze_kernel_handle_t, uint32_t *))
{
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *pinned);
    const uint32_t want = churn_on_host(*pinned = 1, LONG_CHURN);
    ze_kernel_handle_t kernel;
    assert_ok(offze_kernel_create_ze(kernel_named(program_of(common_get_program), "churn"),
                                     selected_device(), &kernel));
    offze_queue *queue = start(kernel, pinned);
    assert_ok(offze_queue_wait(queue));
    assert_int_equal(*pinned, want);
    assert_ok(offze_queue_destroy(queue));
    assert_ze(ZE(zeKernelDestroy)(kernel));
    assert_ok(offze_memory_free(pinned));
}

static offze_queue *append_after_a_free(ze_kernel_handle_t kernel, uint32_t *value)
{
    offze_queue *queue = new_queue(NULL);
    ze_command_list_handle_t list;
    assert_ok(offze_queue_get_ze(queue, &list));
    assert_ok(offze_memory_free(new_memory(NULL, OFFZE_MEMORY_DEVICE, 1)));
    append_long_churn(list, kernel, value);
    return queue;
}

static void free_leaves_a_lent_list_alone(void **state)
{
    (void)state;
    assert_wait_covers_raw_work(append_after_a_free);
}

static offze_queue *append_before_adopting(ze_kernel_handle_t kernel, uint32_t *value)
{
    offze_queue *queue;
    ze_command_list_handle_t list = new_immediate_list();
    append_long_churn(list, kernel, value);
    assert_ok(offze_queue_adopt(selected_device(), list, OFFZE_TAKE, &queue));
    return queue;
}

static void adopted_list_brings_its_earlier_work(void **state)
{
    (void)state;
    assert_wait_covers_raw_work(append_before_adopting);
}

static void raw_launches_on_a_buffer_between_the_librarys(void **state)
{
    offze_program *program = program_of(common_get_program);
    ze_module_handle_t module;
    ze_kernel_handle_t kernels[2];
    assert_ok(offze_program_get_ze(program, selected_device(), &module));
    kernels[0] = new_kernel(module, "advance");
    assert_ok(
        offze_kernel_create_ze(kernel_named(program, "advance"), selected_device(), &kernels[1]));

    offze_queue *other = new_queue(second_device());
    tracked *data = new_tracked_buffer();
    for (uint32_t step = 0; step < 6; step++) {
        void *memory;
        ze_command_list_handle_t list;
        assert_ok(offze_buffer_get_ze(data->buffer, *state, OFFZE_READ | OFFZE_WRITE, &memory));
        assert_ok(offze_queue_get_ze(*state, &list));
        append_advance(list, kernels[step % 2], memory, step);
        advance_on_host(data->want, COUNT, step);
        if (step % 3 == 2)
            assert_buffer_holds(data->buffer, data->want);
        else
            advance_tracked(step % 3 ? other : *state, data, 9);
    }
    finish_tracked_buffer(data);
    assert_ok(offze_queue_destroy(other));
    assert_ze(ZE(zeKernelDestroy)(kernels[0]));
    assert_ze(ZE(zeKernelDestroy)(kernels[1]));
}

static void queue_on_the_callers_list_is_in_order(void **state)
{
    for (offze_ownership ownership = OFFZE_BORROW; ownership <= OFFZE_TAKE; ownership++) {
        ze_command_list_handle_t list = new_immediate_list(), lent;
        offze_queue *queue;
        assert_ok(offze_queue_adopt(selected_device(), list, ownership, &queue));
        assert_ok(offze_queue_get_ze(queue, &lent));
        assert_ptr_equal(lent, list);
        tracked *data = new_tracked_buffer();
        for (uint32_t step = 0; step < 20; step++)
            advance_tracked(step % 5 ? queue : *state, data, step);
        assert_ok(offze_queue_destroy(queue));
        finish_tracked_buffer(data);
        if (ownership == OFFZE_BORROW)
            assert_ze(ZE(zeCommandListDestroy)(list));
    }
}

static void raw_code_waits_for_the_librarys_event(void **state)
{
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *pinned);
    *pinned = 1;
    offze_event *event;
    ze_event_handle_t handle;
    assert_ok(churn_launch(*state, ONE_ITEM, pinned, 100000));
    assert_ok(offze_queue_mark(*state, &event));
    assert_ok(offze_event_get_ze(event, &handle));
    assert_ze(ZE(zeEventHostSynchronize)(handle, UINT64_MAX));
    assert_int_equal(*pinned, churn_on_host(1, 100000));
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_memory_free(pinned));
}

static void queue_waits_for_the_callers_event(void **state)
{
    for (offze_ownership ownership = OFFZE_BORROW; ownership <= OFFZE_TAKE; ownership++) {
        tracked *data = new_tracked_memory(*state);
        ze_event_pool_handle_t pool;
        ze_event_handle_t handle = new_event(&pool);
        offze_event *event;
        assert_ok(offze_event_adopt(selected_device(), handle, ownership, &event));
        assert_status(offze_event_wait_for(event, 0.001), OFFZE_ERROR_TIMEOUT);

        ze_command_list_handle_t list = new_immediate_list();
        assert_ze(
            ZE(zeCommandListAppendMemoryFill)(list, data->memory, "\0", 1, BYTES, handle, 0, NULL));
        memset(data->want, 0, BYTES);
        assert_ok(offze_queue_depend(*state, event));
        advance_tracked(*state, data, 1);
        finish_tracked_memory(*state, data);

        double seconds;
        assert_ok(offze_event_wait(event));
        assert_int_not_equal(offze_event_get_duration(event, &seconds), OFFZE_OK);
        assert_ok(offze_event_destroy(event));
        assert_ze(ZE(zeCommandListDestroy)(list));
        if (ownership == OFFZE_BORROW)
            assert_ze(ZE(zeEventDestroy)(handle));
        assert_ze(ZE(zeEventPoolDestroy)(pool));
    }
}

static void callers_allocation_works_as_it_is_and_adopted(void **state)
{
    for (offze_ownership ownership = OFFZE_BORROW; ownership <= OFFZE_TAKE; ownership++) {
        const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
        void *memory;
        assert_ze(
            ZE(zeMemAllocDevice)(handles().context, &desc, BYTES, 0, handles().device, &memory));
        uint32_t want[COUNT];
        randomize(want, BYTES);
        assert_ok(offze_queue_copy(*state, memory, want, BYTES));
        assert_ok(advance_launch(*state, OVER(COUNT), (uint32_t *)memory, COUNT, 1));
        assert_ok(offze_queue_wait(*state));
        advance_on_host(want, COUNT, 1);
        assert_status(offze_memory_free(memory), OFFZE_ERROR_INVALID_POINTER);

        assert_ok(offze_memory_adopt(selected_device(), memory, ownership));
        offze_buffer *buffer = new_buffer(
            OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .device_memory = memory));
        assert_buffer_holds(buffer, want);
        assert_ok(offze_buffer_destroy(buffer));
        assert_ok(offze_memory_free(memory));
        if (ownership == OFFZE_BORROW) {
            assert_memory_holds(*state, memory, want, BYTES);
            assert_ze(ZE(zeMemFree)(handles().context, memory));
        }
    }
    assert_status(offze_memory_adopt(selected_device(), state, OFFZE_BORROW),
                  OFFZE_ERROR_INVALID_POINTER);
}

static void device_in_the_callers_context(void **state)
{
    (void)state;
    offze_ze_device ze;
    offze_device *device;
    assert_ok(offze_device_get_ze(twin_device(), &ze));
    assert_ptr_not_equal(ze.context, handles().context);
    assert_ok(offze_device_adopt(&ze, &device));
    assert_ptr_equal(device, twin_device());
    assert_string_equal(offze_device_get_info(device)->selector, "");
    assert_string_equal(offze_device_get_info(device)->name, selected_info()->name);
    offze_queue *queue = new_queue(device);
    assert_queue_works(queue);
    assert_ok(offze_queue_destroy(queue));

    ze = handles();
    assert_ok(offze_device_adopt(&ze, &device));
    assert_ptr_equal(device, selected_device());
    ze.driver = (ze_driver_handle_t)&ze;
    assert_status(offze_device_adopt(&ze, &device), OFFZE_ERROR_NO_DEVICE);
}

static void only_the_compute_subset_has_entry_points(void **state)
{
    (void)state;
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    assert_ze(ZE(zeDeviceGetProperties)(handles().device, &properties));
    assert_string_equal(properties.name, selected_info()->name);
    assert_null(offze_device_get_ze_function(selected_device(), "zeImageCreate"));
    assert_null(offze_device_get_ze_function(selected_device(), "printf"));
    assert_null(offze_device_get_ze_function(selected_device(), ""));
}

static void parts_of_another_runtimes_pool_are_borrowed(void **state)
{
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    uint32_t *pool, want[COUNT];
    offze_buffer *buffer;
    assert_ze(ZE(zeMemAllocDevice)(handles().context, &desc, (size_t)3 * BYTES, 0, handles().device,
                                   (void **)&pool));
    uint32_t *first = pool + COUNT, *second = first + COUNT;
    const offze_buffer_desc *over_second =
        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .device_memory = second);
    randomize(want, BYTES);
    assert_ok(offze_queue_copy(*state, second, want, BYTES));
    assert_ok(offze_queue_wait(*state));
    assert_fails(offze_memory_adopt(selected_device(), first, OFFZE_TAKE),
                 OFFZE_ERROR_INVALID_POINTER, "borrowed");
    assert_ok(offze_memory_adopt(selected_device(), first, OFFZE_BORROW));
    assert_ok(offze_memory_adopt(selected_device(), second, OFFZE_BORROW));
    assert_ok(offze_memory_free(first));

    buffer = new_buffer(over_second);
    assert_ok(advance_launch(*state, OVER(COUNT), buffer, COUNT, 1));
    advance_on_host(want, COUNT, 1);
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_memory_free(second));
    assert_status(offze_buffer_create(over_second, &buffer), OFFZE_ERROR_INVALID_POINTER);
    assert_memory_holds(*state, second, want, BYTES);
    assert_ze(ZE(zeMemFree)(handles().context, pool));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(spirv_makes_the_round_trip),
        queue_test(native_binary_makes_the_round_trip),
        queue_test(adopted_program_keeps_its_source_and_its_device),
        cmocka_unit_test(free_leaves_a_lent_list_alone),
        cmocka_unit_test(adopted_list_brings_its_earlier_work),
        queue_test(raw_launches_on_a_buffer_between_the_librarys),
        queue_test(queue_on_the_callers_list_is_in_order),
        queue_test(raw_code_waits_for_the_librarys_event),
        queue_test(queue_waits_for_the_callers_event),
        queue_test(callers_allocation_works_as_it_is_and_adopted),
        cmocka_unit_test(device_in_the_callers_context),
        cmocka_unit_test(only_the_compute_subset_has_entry_points),
        queue_test(parts_of_another_runtimes_pool_are_borrowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
