/* What holds for every function: null handles, descriptor sizes, errors and fork. */
#include "runtime/common.h"

#define assert_invalid(call) assert_status(call, OFFZE_ERROR_INVALID_ARGUMENT)

static void version_is_that_of_the_header(void **state)
{
    (void)state;
    assert_string_equal(offze_version(), text_of("%d.%d.%d", OFFZE_VERSION_MAJOR,
                                                 OFFZE_VERSION_MINOR, OFFZE_VERSION_PATCH));
}

static void null_is_destroyed_and_described_quietly(void **state)
{
    (void)state;
    assert_ok(offze_queue_destroy(NULL));
    assert_ok(offze_event_destroy(NULL));
    assert_ok(offze_buffer_destroy(NULL));
    assert_ok(offze_program_destroy(NULL));
    assert_ok(offze_graph_destroy(NULL));
    assert_ok(offze_memory_free(NULL));
    assert_null(offze_device_get_info(NULL));
    assert_null(offze_queue_get_device(NULL));
    assert_null(offze_buffer_get_info(NULL));
    assert_null(offze_program_get_info(NULL));
    assert_null(offze_kernel_get_info(NULL));
    assert_null(offze_kernel_get_parameter(NULL, 0));
    assert_null(offze_device_get_ze_function(NULL, "zeMemFree"));
}

static void null_handles_and_results_are_invalid(void **state)
{
    offze_queue *queue = *state;
    offze_program *program = program_of(common_get_program);
    offze_kernel *kernel = kernel_named(program, "advance");
    tracked *data = new_tracked_buffer();
    void *out;
    assert_invalid(offze_device_select(NULL, NULL));
    assert_invalid(offze_device_count(NULL));
    assert_invalid(offze_device_get(0, NULL));
    assert_invalid(offze_device_get_sub_device(NULL, 0, (offze_device **)&out));
    assert_invalid(offze_device_adopt(&(offze_ze_device){0}, (offze_device **)&out));
    assert_invalid(offze_queue_create(NULL, NULL));
    assert_invalid(offze_queue_wait(NULL));
    assert_invalid(offze_queue_wait_for(queue, -1));
    assert_invalid(offze_queue_wait_for(queue, __builtin_nan("")));
    assert_invalid(offze_queue_mark(queue, NULL));
    assert_invalid(offze_queue_depend(queue, NULL));
    assert_invalid(offze_event_wait(NULL));
    assert_invalid(offze_event_query(NULL, &(bool){0}));
    assert_invalid(offze_event_get_duration(NULL, &(double){0}));
    assert_invalid(offze_buffer_create(NULL, (offze_buffer **)&out));
    assert_invalid(offze_buffer_create_sub(data->buffer, NULL, (offze_buffer **)&out));
    assert_invalid((offze_buffer_map)(data->buffer, OFFZE_READ, NULL));
    assert_invalid(offze_buffer_unmap(NULL));
    assert_invalid(offze_buffer_discard(NULL));
    assert_invalid(offze_queue_prefetch(queue, NULL));
    assert_invalid(offze_queue_write_back(NULL, data->buffer));
    assert_invalid(offze_queue_copy_buffer(queue, data->buffer, NULL));
    assert_invalid(offze_queue_fill_buffer(queue, data->buffer, NULL));
    assert_invalid(offze_memory_alloc(NULL, OFFZE_MEMORY_DEVICE, 1, &out));
    assert_invalid(offze_memory_alloc(selected_device(), (offze_memory_kind)3, 1, &out));
    assert_invalid(offze_queue_alloc(queue, 1, NULL));
    assert_invalid(offze_queue_copy(queue, NULL, &out, 1));
    assert_invalid(offze_queue_copy_region(queue, NULL));
    assert_invalid(offze_program_load(NULL, (offze_program **)&out));
    assert_invalid(offze_program_build(program, NULL));
    assert_invalid(offze_program_find_kernel(program, NULL, &kernel));
    assert_invalid(offze_image_copy(NULL, &out));
    assert_invalid(offze_queue_launch(queue, NULL, OVER(1), NULL, 0));
    assert_invalid(offze_queue_launch(queue, kernel, OVER(1), NULL, 3));
    assert_invalid(advance_launch(NULL, OVER(1), data->buffer, 1, 1));
    assert_invalid(advance_launch(queue, NULL, data->buffer, 1, 1));
    assert_invalid(advance_launch(queue, OVER(1), (offze_buffer *)NULL, 1, 1));
    assert_invalid(offze_queue_call(queue, NULL, NULL, 0));
    assert_invalid(offze_queue_begin_graph(NULL));
    assert_invalid(offze_graph_replay(NULL));
    finish_tracked_buffer(data);
}

static void error_holds_the_callers_site(void **state)
{
    const offze_nd_range *range =
        OFFZE_ND_RANGE(.global = OFFZE_RANGE(10), .local = OFFZE_RANGE(3));
    assert_fails(advance_launch(*state, range, (uint32_t *)NULL, 0, 0), OFFZE_ERROR_INVALID_RANGE,
                 text_of("%s:%d", __FILE__, range->site.line));
    assert_queue_works(*state); /* a success leaves the last error alone */
    const offze_error *error = offze_last_error();
    assert_int_equal(error->status, OFFZE_ERROR_INVALID_RANGE);
    assert_int_equal(error->ze_result, 0);
    assert_string_equal(error->site.file, __FILE__);
    assert_int_equal(error->site.line, range->site.line);
}

/* A descriptor of another release: `size` bytes, of which those past today's are `extra`. */
static void *resized(const void *desc, size_t size, char extra)
{
    static _Alignas(max_align_t) char copy[1024];
    const size_t known = *(const size_t *)desc;
    memset(copy, 0xff, sizeof copy);
    memset(copy, extra, size);
    memcpy(copy, desc, size < known ? size : known);
    memcpy(copy, &size, sizeof size);
    return copy;
}

static offze_status use_queue_desc(offze_queue *queue, const void *desc)
{
    offze_status status = offze_queue_create(desc, &queue);
    return status == OFFZE_OK ? offze_queue_destroy(queue) : status;
}

static offze_status use_buffer_desc(offze_queue *queue, const void *desc)
{
    (void)queue;
    offze_buffer *buffer;
    offze_status status = offze_buffer_create(desc, &buffer);
    return status == OFFZE_OK ? offze_buffer_destroy(buffer) : status;
}

static offze_status use_sub_buffer_desc(offze_queue *queue, const void *desc)
{
    (void)queue;
    offze_buffer *parent = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(1))), *part = NULL;
    offze_status status = offze_buffer_create_sub(parent, desc, &part);
    assert_ok(offze_buffer_destroy(part));
    assert_ok(offze_buffer_destroy(parent));
    return status;
}

static offze_status use_nd_range(offze_queue *queue, const void *desc)
{
    return advance_launch(queue, desc, (uint32_t *)NULL, 0, 0);
}

static offze_status use_region(offze_queue *queue, const void *desc)
{
    return offze_queue_copy_region(queue, desc);
}

static offze_status use_task(offze_queue *queue, const void *desc)
{
    return offze_queue_call(queue, desc, NULL, 0);
}

static void descriptors_of_other_sizes(void **state)
{
    static char to, from;
    const offze_range one = OFFZE_RANGE(1);
    const struct {
        offze_status (*use)(offze_queue *queue, const void *desc);
        const void *desc;
    } cases[] = {
        {use_queue_desc, OFFZE_QUEUE(.name = "newer")},
        {use_buffer_desc, OFFZE_BUFFER(int, .range = one)},
        {use_sub_buffer_desc, OFFZE_SUB_BUFFER(.range = one)},
        {use_nd_range, OVER(1)},
        {use_region, OFFZE_REGION(char, .range = one, .to.pointer = &to, .from.pointer = &from)},
        {use_task, OFFZE_TASK(getpid)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const void *desc = cases[i].desc;
        const size_t known = *(const size_t *)desc, newer = known + 16;
        assert_fails(cases[i].use(*state, resized(desc, newer, 0)), OFFZE_ERROR_TOO_NEW,
                     number(newer), number(known));
        assert_fails(cases[i].use(*state, resized(desc, known - 8, 0)),
                     OFFZE_ERROR_INVALID_ARGUMENT, number(known - 8));
        assert_ok(cases[i].use(*state, memset(resized(desc, known, 0), 0, sizeof known)));
    }
}

/* The number of the first call that does not fail with FORKED, or 0. */
static int use_after_fork(offze_queue *queue, tracked *data, offze_event *event, void *memory)
{
    void *out;
    const offze_status statuses[] = {
        offze_device_select(NULL, (offze_device **)&out),
        offze_queue_create(NULL, (offze_queue **)&out),
        advance_launch(queue, OVER(COUNT), data->buffer, COUNT, 1),
        offze_queue_fill(queue, memory, "", 1, 1),
        offze_queue_call(queue, OFFZE_TASK(abort), NULL, 0),
        offze_queue_wait(queue),
        offze_event_wait(event),
        offze_buffer_map(data->buffer, OFFZE_READ, &out),
        offze_memory_alloc(offze_queue_get_device(queue), OFFZE_MEMORY_DEVICE, 1, &out),
        offze_memory_free(memory),
        offze_event_destroy(event),
        offze_buffer_destroy(data->buffer),
        offze_queue_destroy(queue)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i] != OFFZE_ERROR_FORKED)
            return (int)i + 1;
    return strstr(offze_last_error()->message, "fork") ? 0 : 100;
}

static void use_after_fork_is_an_error_and_spares_the_parent(void **state)
{
    tracked *data = new_tracked_buffer();
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 1);
    offze_event *event;
    advance_tracked(*state, data, 1);
    hold_queue(*state);
    assert_ok(offze_queue_mark(*state, &event));
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(use_after_fork(*state, data, event, memory));
    }
    release_queue();
    assert_int_equal(wait_for_child(child), 0);
    advance_tracked(*state, data, 2);
    finish_tracked_buffer(data);
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_is_that_of_the_header),
        cmocka_unit_test(null_is_destroyed_and_described_quietly),
        queue_test(null_handles_and_results_are_invalid),
        queue_test(error_holds_the_callers_site),
        queue_test(descriptors_of_other_sizes),
        queue_test(use_after_fork_is_an_error_and_spares_the_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
