/* Enumeration, properties and selection. */
#include "runtime/common.h"

static size_t root_count(void)
{
    size_t count;
    assert_ok(offze_device_count(&count));
    return count;
}

static offze_device *root(size_t index)
{
    offze_device *device;
    assert_ok(offze_device_get(index, &device));
    return device;
}

static offze_device *sub_device(offze_device *parent, size_t index)
{
    offze_device *device;
    assert_ok(offze_device_get_sub_device(parent, index, &device));
    return device;
}

static offze_device *first_of(offze_backend backend)
{
    for (size_t i = 0; i < root_count(); i++)
        if (offze_device_get_info(root(i))->backend == backend)
            return root(i);
    return NULL;
}

static void assert_described(offze_device *device, offze_device *parent)
{
    const offze_device_info *info = offze_device_get_info(device);
    assert_true(*info->name);
    assert_ptr_equal(info->parent, parent);
    assert_int_equal(info->api_major, 1);
    assert_true(!info->has_in_order_lists || info->api_minor >= 7);
    assert_true(info->compute_units && info->local_memory_bytes && info->max_argument_bytes);
    assert_true(info->memory_bytes && info->max_allocation_bytes);
    for (int dim = 0; dim < 3; dim++) {
        assert_in_range(info->max_group_extent[dim], 1, info->max_group_size);
        assert_true(info->max_group_count[dim] > 0);
    }
    assert_true(info->timer_resolution > 0 && info->timer_resolution < 1e-3);

    offze_device *selected;
    assert_ok(offze_device_select(info->selector, &selected));
    assert_ptr_equal(selected, device);
}

static void every_device_is_described_and_selectable(void **state)
{
    (void)state;
    assert_true(root_count() > 0);
    for (size_t i = 0; i < root_count(); i++) {
        assert_described(root(i), NULL);
        for (size_t j = 0; j < offze_device_get_info(root(i))->sub_device_count; j++)
            assert_described(sub_device(root(i), j), root(i));
    }
}

static void sub_devices_share_a_buffer_with_their_parent(void **state)
{
    size_t count = selected_info()->sub_device_count;
    if (!count)
        skip_because("the device has no sub-devices");
    tracked *data = new_tracked_buffer();
    for (size_t i = 0; i < count; i++) {
        offze_queue *queue = new_queue(sub_device(selected_device(), i));
        advance_tracked(queue, data, 1);
        advance_tracked(*state, data, 2);
        assert_ok(offze_queue_destroy(queue));
    }
    finish_tracked_buffer(data);
}

static void index_past_the_last_is_no_device(void **state)
{
    (void)state;
    offze_device *device;
    assert_fails(offze_device_get(root_count(), &device), OFFZE_ERROR_NO_DEVICE,
                 number(root_count()));
    size_t count = selected_info()->sub_device_count;
    assert_fails(offze_device_get_sub_device(selected_device(), count, &device),
                 OFFZE_ERROR_NO_DEVICE, number(count));
}

static void family_gives_its_first_device_or_none(void **state)
{
    (void)state;
    offze_device *intel = first_of(OFFZE_BACKEND_INTEL), *cuda = first_of(OFFZE_BACKEND_CUDA);
    const struct {
        const char *selector;
        offze_device *want;
    } families[] = {{"intel", intel},
                    {"cuda", cuda},
                    {"cpu", first_of(OFFZE_BACKEND_CPU)},
                    {"gpu", intel ? intel : cuda}};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *selector = families[i].selector;
        offze_device *device = NULL;
        if (families[i].want)
            assert_ok(offze_device_select(selector, &device));
        else
            assert_fails(offze_device_select(selector, &device), OFFZE_ERROR_NO_DEVICE, selector);
        assert_ptr_equal(device, families[i].want);
    }
}

static void bad_selector_is_named(void **state)
{
    (void)state;
    static const char *const selectors[] = {"fpga",           "cpus",
                                            "cpu:99",         "cpu:0.99",
                                            "cpu:",           "cpu:x",
                                            "cpu:-1",         "cpu:0:0",
                                            "cpu:0.",         "cpu:0x",
                                            "cpu:0.0.0",      ":0",
                                            "cpu:4294967296", "cpu:18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        offze_device *device;
        assert_fails(offze_device_select(selectors[i], &device), OFFZE_ERROR_NO_DEVICE,
                     selectors[i]);
    }
}

static void variable_selects_the_device(void **state)
{
    (void)state;
    for (size_t i = 0; i < root_count(); i++) {
        const char *selector = offze_device_get_info(root(i))->selector;
        assert_int_equal(run_self(text_of("OFFZE_DEVICE=%s", selector), selector), 0);
    }
}

static void default_is_intel_then_nvidia_then_the_cpu(void **state)
{
    (void)state;
    offze_device *want = first_of(OFFZE_BACKEND_INTEL);
    want = want ? want : first_of(OFFZE_BACKEND_CUDA);
    want = want ? want : first_of(OFFZE_BACKEND_CPU);
    assert_int_equal(run_self("OFFZE_DEVICE=", offze_device_get_info(want)->selector), 0);
}

static void absent_device_is_never_replaced(void **state)
{
    (void)state;
    assert_int_equal(run_self("OFFZE_DEVICE=gpu:99", ""), OFFZE_ERROR_NO_DEVICE);
    assert_int_equal(run_self("OFFZE_DEVICE=abacus", ""), OFFZE_ERROR_NO_DEVICE);
}

static void drivers_account_for_the_devices(void **state)
{
    (void)state;
    size_t devices = 0;
    for (size_t i = 0; offze_driver_get_info(i); i++) {
        const offze_driver_info *driver = offze_driver_get_info(i);
        assert_true(*driver->name);
        assert_true(driver->device_count ? *driver->path && !driver->problem : *driver->problem);
        devices += driver->device_count;
    }
    assert_int_equal(devices, root_count());
}

/* The child of run_self: 0 if the default queue is on the device with this selector. */
static int check_default_device(const char *selector)
{
    offze_queue *queue;
    offze_status status = offze_queue_create(NULL, &queue);
    if (status != OFFZE_OK)
        return (int)status;
    int differs = strcmp(offze_device_get_info(offze_queue_get_device(queue))->selector, selector);
    return offze_queue_destroy(queue) != OFFZE_OK || differs;
}

/* Two tiles of a card reach each other. */
static void a_buffer_goes_straight_from_tile_to_tile(void **state)
{
    if (selected_info()->sub_device_count < 2)
        skip_because("the device has no two tiles");
    offze_queue *queues[] = {new_queue(sub_device(selected_device(), 0)),
                             new_queue(sub_device(selected_device(), 1))};
    tracked *data = new_tracked_buffer();
    (void)state;
    for (uint32_t turn = 0; turn < 6; turn++)
        advance_tracked(queues[turn % 2], data, turn);
    assert_moved(6 * BYTES, 0);
    finish_tracked_buffer(data);
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        assert_ok(offze_queue_destroy(queues[i]));
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return check_default_device(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_device_is_described_and_selectable),
        queue_test(sub_devices_share_a_buffer_with_their_parent),
        cmocka_unit_test(index_past_the_last_is_no_device),
        cmocka_unit_test(family_gives_its_first_device_or_none),
        cmocka_unit_test(bad_selector_is_named),
        cmocka_unit_test(variable_selects_the_device),
        cmocka_unit_test(default_is_intel_then_nvidia_then_the_cpu),
        cmocka_unit_test(absent_device_is_never_replaced),
        cmocka_unit_test(drivers_account_for_the_devices),
        transfer_test(a_buffer_goes_straight_from_tile_to_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
