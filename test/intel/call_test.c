/* Intel's driver accepts what the library makes of each kind of command. */
#include "intel.h"
#include "kernels.offze.h"

enum { N = 1024, BYTES = N * sizeof(float) };

#define WHOLE_RANGE OFFZE_ND_RANGE(.global = OFFZE_RANGE(N))

typedef struct link_to {
    uint64_t address;
    int count;
} link_to;

static float host[N];

static offze_buffer *new_floats(float *memory)
{
    return new_buffer(OFFZE_BUFFER(float, .host = memory, .range = OFFZE_RANGE(N)));
}

static void the_device_is_described(void **state)
{
    (void)state;
    const offze_device_info *info = selected_info();
    const char *hierarchy = getenv("ZE_FLAT_DEVICE_HIERARCHY");
    bool shows_tiles = captured_gpu->tiles > 1 && hierarchy && strcmp(hierarchy, "COMPOSITE") == 0;
    assert_int_equal(info->backend, OFFZE_BACKEND_INTEL);
    assert_int_equal(info->vendor_id, 0x8086);
    assert_string_equal(info->selector, "intel:0");
    assert_true(info->is_gpu && info->has_shared_memory);
    assert_int_equal(device_has(OFFZE_FEATURE_FP64), captured_gpu->has_fp64);
    assert_int_equal(info->sub_device_count, shows_tiles ? captured_gpu->tiles : 0);
    assert_in_range(info->max_group_size, 256, 1024);
    assert_in_range(info->local_memory_bytes, 64 << 10, 128 << 10);
    assert_in_range(info->max_allocation_bytes, 1 << 20, info->memory_bytes);
    assert_true(info->timer_resolution > 1e-9 && info->timer_resolution < 1e-6);
}

static void launches_of_every_shape(void **state)
{
    offze_buffer *in = new_floats(host), *out = new_floats(NULL);
    const offze_nd_range *ranges[] = {
        WHOLE_RANGE,
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(31, 7)),
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(16, 8, 2), .local = OFFZE_RANGE(4, 4, 2)),
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(8, 8), .offset = OFFZE_RANGE(3, 5)),
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(N - 3), .pad = true),
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_ok(scale_launch(*state, ranges[i], in, out, 2));
    assert_ok(offze_buffer_destroy(out));
    assert_ok(offze_buffer_destroy(in));
}

static void arguments_of_every_kind(void **state)
{
    for (offze_memory_kind kind = OFFZE_MEMORY_DEVICE; kind <= OFFZE_MEMORY_SHARED; kind++) {
        int *memory = new_memory(NULL, kind, BYTES), *none = NULL;
        const offze_float4 vector = {1, 2, 3, 4};
        const link_to to = {(uintptr_t)memory, 1};
        assert_ok(every_argument_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N / 2)),
                                        memory + 1, memory, OFFZE_LOCAL(BYTES), 1, vector, none));
        assert_ok(follow_launch(*state, WHOLE_RANGE, to));
        assert_ok(fixed_group_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(16, 8)), memory));
        assert_ok(offze_memory_free(memory));
    }
}

/* The driver takes what is at a limit, and never sees what is over it. */
static void launches_at_the_limits(void **state)
{
    offze_program *program;
    offze_kernel *kernel;
    size_t items, bytes = selected_info()->local_memory_bytes;
    assert_ok(kernels_get_program(&program));
    assert_ok(offze_program_find_kernel(program, "every_argument", &kernel));
    assert_ok(offze_kernel_get_max_group_size(kernel, selected_device(), &items));

    int *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES);
    const offze_float4 vector = {0};
    const struct {
        size_t items, bytes;
        offze_status status;
    } cases[] = {
        {items + 1, bytes, OFFZE_ERROR_GROUP_SIZE},
        {items, bytes + 1, OFFZE_ERROR_LOCAL_MEMORY},
        {items, bytes, OFFZE_OK},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        offze_range group = OFFZE_RANGE(cases[i].items);
        assert_status(every_argument_launch(*state, OFFZE_ND_RANGE(.global = group, .local = group),
                                            memory, memory, OFFZE_LOCAL(cases[i].bytes), 1, vector,
                                            memory),
                      cases[i].status);
    }
    assert_ok(offze_memory_free(memory));
}

static void copies_between_all_kinds_of_memory(void **state)
{
    char *places[] = {new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES),
                      new_memory(NULL, OFFZE_MEMORY_PINNED, BYTES),
                      new_memory(NULL, OFFZE_MEMORY_SHARED, BYTES), (char *)host};
    for (size_t i = 0; i < COUNT_OF(places) * COUNT_OF(places); i++) {
        char *to = places[i / COUNT_OF(places)], *from = places[i % COUNT_OF(places)] + BYTES / 2;
        assert_ok(offze_queue_copy(*state, to + 1, from, 99));
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(float, .range = OFFZE_RANGE(3, 5), .to.pointer = to,
                                 .from.pointer = from, .from.shape = OFFZE_RANGE(16, 16))));
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(float, .range = OFFZE_RANGE(3, 4, 5), .from.pointer = from,
                                 .to.pointer = to, .to.shape = OFFZE_RANGE(8, 8, 8),
                                 .to.offset = OFFZE_RANGE(1, 2, 3))));
    }
    for (size_t i = 0; i < 3; i++)
        assert_ok(offze_memory_free(places[i]));
}

static void fills_of_any_element_size(void **state)
{
    static const size_t sizes[] = {1, 2, 3, 4, 8, 12, 16, 24, 128, 256};
    unsigned char element[256];
    for (size_t i = 0; i < sizeof element; i++)
        element[i] = (unsigned char)i;
    char *memory;
    assert_ok(offze_queue_alloc(*state, BYTES, (void **)&memory));
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t misalignment = 0; misalignment < 2; misalignment++)
            assert_ok(offze_queue_fill(*state, memory + misalignment, element, sizes[i], 5));
    assert_ok(offze_queue_free(*state, memory));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_queue_trim(*state));
}

static void too_large_an_allocation_names_the_limit(void **state)
{
    (void)state;
    size_t limit = selected_info()->max_allocation_bytes;
    bool is_all = limit == selected_info()->memory_bytes;
    void *memory;
    assert_fails(offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, limit + 1, &memory),
                 is_all ? OFFZE_ERROR_OUT_OF_MEMORY : OFFZE_ERROR_TOO_LARGE, text_of("%zu", limit));
}

static void buffers_move(void **state)
{
    offze_buffer *a = new_floats(host), *b = new_floats(NULL), *part;
    void *mapped;
    assert_ok(offze_queue_prefetch(*state, a));
    assert_ok(offze_queue_fill_buffer(*state, b, &(float){1}));
    assert_ok(offze_buffer_create_sub(
        a, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(7), .offset = OFFZE_RANGE(3)), &part));
    assert_ok(scale_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(7)), b, part, 2));
    assert_ok(offze_buffer_destroy(part));
    assert_ok(offze_queue_copy_buffer(*state, b, a));
    assert_ok(offze_queue_write_back(*state, a));
    assert_ok(offze_buffer_map(b, OFFZE_READ | OFFZE_WRITE, &mapped));
    assert_ok(offze_buffer_unmap(b));
    assert_ok(scale_launch(*state, WHOLE_RANGE, b, a, 2));
    assert_ok(offze_buffer_destroy(b));
    assert_ok(offze_buffer_destroy(a));
}

/* Hands a buffer and raw memory from the test's queue to one on `device`, and back. */
static void share_with(offze_queue *queue, offze_device *device)
{
    offze_queue *other = new_queue(device);
    offze_buffer *buffer = new_floats(host);
    void *near = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES);
    void *far = new_memory(device, OFFZE_MEMORY_DEVICE, BYTES);
    offze_event *event;
    assert_ok(scale_launch(queue, WHOLE_RANGE, buffer, buffer, 2));
    assert_ok(scale_launch(other, WHOLE_RANGE, buffer, buffer, 2));
    assert_ok(offze_queue_copy(other, far, near, BYTES));
    assert_ok(offze_queue_mark(other, &event));
    assert_ok(offze_queue_depend(queue, event));
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_queue_copy(queue, near, far, BYTES));
    assert_ok(offze_memory_free(far));
    assert_ok(offze_memory_free(near));
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_queue_destroy(other));
}

static void queues_devices_and_contexts_share_work(void **state)
{
    share_with(*state, selected_device());
    share_with(*state, twin_device());
    for (size_t i = 0; i < selected_info()->sub_device_count; i++) {
        offze_device *device;
        assert_ok(offze_device_get_sub_device(selected_device(), i, &device));
        share_with(*state, device);
    }
}

/* Waits return in capture mode, but an event has no timestamp until something signals it. The host
 * cannot do that for one that the driver has made counter-based, and this then gives false. */
static bool signal_for_the_gpu(offze_event *event)
{
    ze_event_handle_t handle;
    assert_ok(offze_event_get_ze(event, &handle));
    ze_result_t result = zeEventHostSignal(handle);
    if (result == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE && is_current_driver())
        return false;
    assert_ze(result);
    return true;
}

static void events_are_timed_and_reused(void **state)
{
    enum { ROUNDS = 3 };
    offze_buffer *buffer = new_floats(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        offze_event *launch, *mark;
        double seconds;
        bool complete = false;
        assert_ok(scale_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N), .event = &launch),
                               buffer, buffer, 2));
        assert_ok(offze_queue_mark(*state, &mark));
        assert_ok(offze_event_wait_for(mark, 60));
        assert_ok(offze_event_query(launch, &complete));
        assert_true(complete);
        if (signal_for_the_gpu(launch) && signal_for_the_gpu(mark)) {
            assert_ok(offze_event_get_duration(launch, &seconds));
            assert_ok(offze_event_get_elapsed(launch, mark, &seconds));
        } else if (round == ROUNDS - 1) { /* the driver looks for a timestamp for five seconds */
            assert_int_not_equal(offze_event_get_elapsed(launch, mark, &seconds), OFFZE_OK);
            assert_int_equal(offze_last_error()->ze_result, ZE_RESULT_NOT_READY);
        }
        assert_ok(offze_event_destroy(launch));
        assert_ok(offze_event_destroy(mark));
        assert_ok(offze_queue_wait_for(*state, 60));
    }
    assert_ok(offze_buffer_destroy(buffer));
}

static void count_call(int *calls, const float *values)
{
    *calls += values != NULL;
}

/* Work on each side of a host task, which does run. */
static void enqueue_step(offze_queue *queue, offze_buffer *a, offze_buffer *b, int *calls)
{
    const offze_arg args[] = {OFFZE_POINTER(calls), OFFZE_USE(b)};
    assert_ok(scale_launch(queue, WHOLE_RANGE, a, b, 2));
    assert_ok(offze_queue_call(queue, OFFZE_TASK(count_call), args, 2));
    assert_ok(offze_queue_fill_buffer(queue, a, &(float){1}));
    assert_ok(offze_queue_copy_buffer(queue, a, b));
    assert_ok(
        offze_queue_reduce(queue, OFFZE_REDUCTION(float, .operation = OFFZE_SUM, .x = OFFZE_USE(a),
                                                  .device_result = OFFZE_USE(b))));
}

static void host_tasks_reductions_and_graphs(void **state)
{
    enum { REPLAYS = 10 };
    offze_buffer *a = new_floats(host), *b = new_floats(NULL);
    offze_graph *graph;
    int calls = 0;
    enqueue_step(*state, a, b, &calls);
    assert_ok(offze_queue_begin_graph(*state));
    enqueue_step(*state, a, b, &calls);
    assert_ok(offze_queue_end_graph(*state, &graph));
    for (int i = 0; i < REPLAYS; i++) {
        if (i % 2)
            assert_ok(offze_graph_set_value(graph, "scale", "by", OFFZE_VALUE(float, i)));
        assert_ok(offze_graph_replay(graph));
    }
    float dot;
    assert_ok(
        offze_queue_reduce(*state, OFFZE_REDUCTION(float, .operation = OFFZE_DOT, .x = OFFZE_USE(a),
                                                   .y = OFFZE_USE(b), .result = &dot)));
    assert_int_equal(calls, 1 + REPLAYS);
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(b));
    assert_ok(offze_buffer_destroy(a));
}

static void raw_handles_are_adopted(void **state)
{
    offze_device *device = selected_device();
    offze_ze_device handles;
    assert_ok(offze_device_get_ze(device, &handles));
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    float *memory;
    assert_ze(zeMemAllocDevice(handles.context, &desc, BYTES, 0, handles.device, (void **)&memory));
    assert_ok(scale_launch(*state, WHOLE_RANGE, memory, memory, 2));
    assert_ok(offze_memory_adopt(device, memory, OFFZE_TAKE));

    ze_command_list_handle_t list;
    offze_queue *borrower;
    assert_ok(offze_queue_get_ze(*state, &list));
    assert_ok(offze_queue_adopt(device, list, OFFZE_BORROW, &borrower));
    assert_ok(scale_launch(borrower, WHOLE_RANGE, memory, memory, 2));
    assert_ok(offze_queue_destroy(borrower));
    assert_ok(offze_memory_free(memory));
    assert_status(scale_launch(*state, WHOLE_RANGE, host, host, 2), OFFZE_ERROR_INVALID_POINTER);
}

static void a_raw_event_is_adopted(void **state)
{
    (void)state;
    offze_ze_device handles;
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    ze_event_pool_handle_t pool;
    ze_event_handle_t handle;
    assert_ze(zeEventPoolCreate(handles.context, &pool_desc, 1, &handles.device, &pool));
    assert_ze(zeEventCreate(pool, &desc, &handle));
    assert_ze(zeEventHostSignal(handle));

    offze_event *event;
    offze_queue *queue = new_queue(NULL);
    assert_ok(offze_event_adopt(selected_device(), handle, OFFZE_TAKE, &event));
    assert_ok(offze_queue_depend(queue, event));
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_queue_destroy(queue));
    assert_ze(zeEventPoolDestroy(pool));
}

/* The library destroys a context only after losing a race, and synchronizes a command queue only
 * to recover from a failure. So the test makes these two calls itself. */
static void calls_of_the_rare_paths(void **state)
{
    (void)state;
    offze_ze_device handles;
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    const ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    ze_context_handle_t context;
    ze_command_queue_handle_t queue;
    assert_ze(zeContextCreate(handles.driver, &context_desc, &context));
    assert_ze(zeCommandQueueCreate(context, handles.device, &desc, &queue));
    assert_ze(zeCommandQueueSynchronize(queue, UINT64_MAX));
    assert_ze(zeCommandQueueDestroy(queue));
    assert_ze(zeContextDestroy(context));
}

static void tables_and_resources_are_found(void **state)
{
    offze_program *program;
    offze_kernel *kernel;
    offze_kernel_resources resources = {.struct_size = sizeof resources};
    void *memory;
    size_t bytes, free_bytes;
    assert_ok(kernels_get_program(&program));
    assert_ok(offze_program_get_table(program, selected_device(), "weights", &memory, &bytes));
    assert_int_equal(bytes, 4 * sizeof(int));
    assert_ok(offze_queue_set_table(*state, program, "weights", host, 4 * sizeof(int)));
    offze_buffer *out = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(1)));
    assert_ok(weigh_launch(*state, WHOLE_RANGE, out));
    assert_ok(offze_buffer_destroy(out));

    assert_ok(offze_program_find_kernel(program, "scale", &kernel));
    assert_ok(offze_kernel_get_resources(kernel, selected_device(), &resources));
    assert_in_range(resources.sub_group_size, 8, 32);
    assert_ok(offze_device_get_free_memory(selected_device(), &free_bytes));
    assert_in_range(free_bytes, 1, selected_info()->memory_bytes);
}

int run_call_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_described),
        queue_test(launches_of_every_shape),
        queue_test(arguments_of_every_kind),
        queue_test(launches_at_the_limits),
        queue_test(copies_between_all_kinds_of_memory),
        queue_test(fills_of_any_element_size),
        cmocka_unit_test(too_large_an_allocation_names_the_limit),
        queue_test(buffers_move),
        queue_test(queues_devices_and_contexts_share_work),
        queue_test(events_are_timed_and_reused),
        queue_test(host_tasks_reductions_and_graphs),
        queue_test(tables_and_resources_are_found),
        queue_test(raw_handles_are_adopted),
        cmocka_unit_test(a_raw_event_is_adopted),
        cmocka_unit_test(calls_of_the_rare_paths),
    };
    return cmocka_run_group_tests_name("calls", tests, NULL, NULL);
}
