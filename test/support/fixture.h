/* What tests on the selected device share. A failure in any of these fails the calling test. */
#ifndef OFZ_TEST_SUPPORT_FIXTURE_H
#define OFZ_TEST_SUPPORT_FIXTURE_H

#include <offze/interop.h>

#include "support/test.h"

#define assert_ze(call) assert_int_equal(call, ZE_RESULT_SUCCESS)

/* A test whose `*state` is a fresh queue on the selected device, which must end without failure. */
#define queue_test(test) cmocka_unit_test_setup_teardown(test, open_queue, close_queue)

static inline offze_device *selected_device(void)
{
    offze_device *device;
    assert_ok(offze_device_select(NULL, &device));
    return device;
}

static inline const offze_device_info *selected_info(void)
{
    return offze_device_get_info(selected_device());
}

static inline bool device_has(offze_features features)
{
    return (selected_info()->features & features) == features;
}

static inline void require_fp64(void)
{
    if (!device_has(OFFZE_FEATURE_FP64))
        skip_because("the device has no fp64");
}

/* A bundled driver may need tools to build SPIR-V, and has a result for the lack of one. */
static inline bool is_missing_tool(offze_status status)
{
    return status != OFFZE_OK &&
           offze_last_error()->ze_result == ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE;
}

static inline void require_built_from_spirv(offze_status status)
{
    if (is_missing_tool(status))
        skip_because(offze_last_error()->message);
    assert_ok(status);
}

/* The selected device once more, in a context of its own that lasts as long as the process. */
static inline offze_device *twin_device(void)
{
    static offze_device *twin;
    if (twin)
        return twin;
    offze_ze_device handles;
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    assert_ze(
        OFFZE_ZE(selected_device(), zeContextCreate)(handles.driver, &desc, &handles.context));
    assert_ok(offze_device_adopt(&handles, &twin));
    return twin;
}

/* A list for the first compute group, as offze_queue_adopt takes it. */
static inline ze_command_list_handle_t new_immediate_list_in(offze_ze_device handles)
{
    offze_device *device = selected_device();
    ze_command_queue_group_properties_t groups[16];
    uint32_t count = sizeof groups / sizeof *groups, ordinal = 0;
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    assert_ze(
        OFFZE_ZE(device, zeDeviceGetCommandQueueGroupProperties)(handles.device, &count, groups));
    while (!(groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE))
        assert_true(++ordinal < count);
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = ordinal,
                                          .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_handle_t list;
    assert_ze(OFFZE_ZE(device, zeCommandListCreateImmediate)(handles.context, handles.device, &desc,
                                                             &list));
    return list;
}

/* A device that shares no memory with the selected one: another if there is one, else its twin. */
static inline offze_device *second_device(void)
{
    offze_device *first = selected_info()->parent ? selected_info()->parent : selected_device();
    size_t count;
    assert_ok(offze_device_count(&count));
    for (size_t i = 0; i < count; i++) {
        offze_device *device;
        assert_ok(offze_device_get(i, &device));
        if (device != first)
            return device;
    }
    return twin_device();
}

/* NULL means the selected device. */
static inline offze_queue *new_queue(offze_device *device)
{
    offze_queue *queue;
    assert_ok(offze_queue_create(OFFZE_QUEUE(.device = device), &queue));
    return queue;
}

static inline offze_buffer *new_buffer(const offze_buffer_desc *desc)
{
    offze_buffer *buffer;
    assert_ok(offze_buffer_create(desc, &buffer));
    return buffer;
}

static inline void *new_memory(offze_device *device, offze_memory_kind kind, size_t bytes)
{
    void *memory;
    assert_ok(offze_memory_alloc(device ? device : selected_device(), kind, bytes, &memory));
    return memory;
}

static inline int open_queue(void **state)
{
    *state = new_queue(NULL);
    return 0;
}

static inline int close_queue(void **state)
{
    assert_ok(offze_queue_destroy(*state));
    return 0;
}

#endif
