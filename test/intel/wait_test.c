/* No list is encoded to wait forever.
 *
 * On some GPUs the current driver turns an event that an in-order immediate list signals into a
 * counter-based one, whose storage is the list's counter. When a regular list is told to wait for
 * that event, the driver turns it back, and the list polls an address that nothing will write. No
 * call fails, and in capture mode nothing hangs. But the driver tells an event's address, so these
 * tests watch every append that waits, and count the events whose address it changed. */
#include <stdatomic.h>

#include <level_zero/layers/zel_tracing_api.h>
#include <level_zero/layers/zel_tracing_register_cb.h>

#include "intel.h"
#include "kernels.offze.h"
#include "ze/api.h"

enum { N = 64 };

static ze_result_t (*get_event_address)(ze_event_handle_t, uint64_t *value, uint64_t *address);
static atomic_uint moved_events;
static zel_tracer_handle_t tracer;

static uintptr_t sum_of_addresses(uint32_t count, ze_event_handle_t *events)
{
    uintptr_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t value, address = 0; /* it stays 0 for a plain event with timestamps */
        get_event_address(events[i], &value, &address);
        sum += address;
    }
    return sum;
}

/* The first callback of a call keeps the sum, and the second compares with it. */
static void compare_addresses(uint32_t count, ze_event_handle_t *events, void **call_data)
{
    void *sum = (void *)(sum_of_addresses(count, events) | 1); // NOLINT(performance-no-int-to-ptr)
    moved_events += *call_data && *call_data != sum;
    *call_data = sum;
}

/* X(name in the tracing layer, its parameters, the count and the events that it waits for) */
#define WAITING_CALLS(X)                                                                           \
    X(WaitOnEvents, wait_on_events, pnumEvents, pphEvents)                                         \
    X(Barrier, barrier, pnumWaitEvents, pphWaitEvents)                                             \
    X(LaunchKernel, launch_kernel, pnumWaitEvents, pphWaitEvents)                                  \
    X(MemoryCopy, memory_copy, pnumWaitEvents, pphWaitEvents)                                      \
    X(MemoryCopyRegion, memory_copy_region, pnumWaitEvents, pphWaitEvents)                         \
    X(MemoryFill, memory_fill, pnumWaitEvents, pphWaitEvents)

#define DEFINE_CALLBACK(Name, name, count, events)                                                 \
    static void watch_##name(ze_command_list_append_##name##_params_t *call, ze_result_t result,   \
                             void *tracer_data, void **call_data)                                  \
    {                                                                                              \
        (void)result, (void)tracer_data;                                                           \
        compare_addresses(*call->count, *call->events, call_data);                                 \
    }
WAITING_CALLS(DEFINE_CALLBACK)

#define REGISTER_CALLBACK(Name, name, count, events)                                               \
    assert_ze(zelTracerCommandListAppend##Name##RegisterCallback(tracer, when, watch_##name));

static void register_callbacks(zel_tracer_reg_t when)
{
    WAITING_CALLS(REGISTER_CALLBACK)
}

static offze_ze_device selected_handles(void)
{
    offze_ze_device handles;
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    return handles;
}

static int start_watching(void **state)
{
    (void)state;
    assert_ze(zeDriverGetExtensionFunctionAddress(
        selected_handles().driver, "zexEventGetDeviceAddress", (void **)&get_event_address));
    zel_tracer_desc_t desc = {.stype = ZEL_STRUCTURE_TYPE_TRACER_EXP_DESC, .pUserData = &tracer};
    assert_ze(zelTracerCreate(&desc, &tracer));
    register_callbacks(ZEL_REGISTER_PROLOGUE);
    register_callbacks(ZEL_REGISTER_EPILOGUE);
    assert_ze(zelTracerSetEnabled(tracer, true));
    return 0;
}

static int stop_watching(void **state)
{
    (void)state;
    assert_ze(zelTracerSetEnabled(tracer, false));
    assert_ze(zelTracerDestroy(tracer));
    return 0;
}

/* The mistake in raw Level Zero, which shows that the watch can see it. */
static void a_regular_list_moves_a_converted_event(void **state)
{
    (void)state;
    offze_ze_device handles = selected_handles();
    const ze_command_queue_desc_t queue_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                                .flags = OFZ_ZE_QUEUE_FLAG_IN_ORDER};
    const ze_command_list_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                                                     ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
                                            .count = 1};
    const ze_event_desc_t event_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    ze_command_list_handle_t immediate, regular;
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    assert_ze(
        zeCommandListCreateImmediate(handles.context, handles.device, &queue_desc, &immediate));
    assert_ze(zeCommandListCreate(handles.context, handles.device, &list_desc, &regular));
    assert_ze(zeEventPoolCreate(handles.context, &pool_desc, 1, &handles.device, &pool));
    assert_ze(zeEventCreate(pool, &event_desc, &event));

    assert_ze(zeCommandListAppendBarrier(immediate, event, 0, NULL));
    bool is_converted = sum_of_addresses(1, &event) != 0;
    if (strcmp(captured_gpu->name, "pvc") == 0 || strcmp(captured_gpu->name, "bmg") == 0)
        assert_true(is_converted);
    assert_ze(zeCommandListAppendWaitOnEvents(regular, 1, &event));
    assert_int_equal(atomic_exchange(&moved_events, 0), is_converted);

    assert_ze(zeCommandListDestroy(regular));
    assert_ze(zeCommandListDestroy(immediate));
    assert_ze(zeEventDestroy(event));
    assert_ze(zeEventPoolDestroy(pool));
}

static void launch(offze_queue *queue, offze_buffer *buffer, offze_event **event)
{
    assert_ok(scale_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N), .event = event), buffer,
                           buffer, 2));
}

typedef enum before_replay {
    LAUNCH,
    TIMED_LAUNCH,
    MARK,
    TIMED_LAUNCH_ELSEWHERE,
    DEPENDENCY,
    KINDS
} before_replay;

static void enqueue(before_replay kind, offze_queue *queue, offze_queue *other, offze_buffer *data,
                    offze_event **event)
{
    launch(kind >= TIMED_LAUNCH_ELSEWHERE ? other : queue, data,
           kind == LAUNCH || kind == MARK ? NULL : event);
    if (kind == MARK)
        assert_ok(offze_queue_mark(queue, event));
    if (kind == DEPENDENCY)
        assert_ok(offze_queue_depend(queue, *event));
}

static void replays_move_no_event(void **state)
{
    offze_queue *queue = *state, *other = new_queue(NULL);
    offze_buffer *data = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)));
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(queue));
    launch(queue, data, NULL);
    assert_ok(offze_queue_end_graph(queue, &graph));

    /* In the later rounds the events have been used before. */
    for (int i = 0; i < 3 * KINDS; i++) {
        offze_event *event = NULL;
        enqueue(i % KINDS, queue, other, data, &event);
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_graph_replay(graph));
        if (atomic_exchange(&moved_events, 0))
            fail_now("a replay after work of kind %d would wait forever", i % KINDS);
        assert_ok(offze_queue_wait(queue));
        assert_ok(offze_event_destroy(event));
    }
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(data));
    assert_ok(offze_queue_destroy(other));
}

int run_wait_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_regular_list_moves_a_converted_event),
        queue_test(replays_move_no_event),
    };
    /* An older driver converts no events, and cannot tell their addresses. */
    if (!is_current_driver())
        return 0;
    return cmocka_run_group_tests_name("waits", tests, start_watching, stop_watching);
}
