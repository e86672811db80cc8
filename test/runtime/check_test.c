/* OFFZE_CHECK and OFFZE_PROFILE. Each planted bug has its correct twin. */
#include <math.h>

#include "runtime/common.h"

static void expect_stray(offze_queue *queue, const char *offset)
{
    assert_fails(offze_queue_wait(queue), OFFZE_ERROR_KERNEL_FAILED, "check_test.c:", "kernel poke",
                 "argument 0 (bytes)", text_of("at byte offset %s", offset));
}

static void a_write_beside_a_buffer_is_reported(void **state)
{
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint8_t, .range = OFFZE_RANGE(100)));
    assert_ok(poke_launch(*state, ONE_ITEM, buffer, 0, 1));
    assert_ok(poke_launch(*state, ONE_ITEM, buffer, 99, 1));
    assert_ok(offze_queue_wait(*state));
    static const int64_t offsets[] = {100, 100 + 4095, -1, -4096};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        assert_ok(poke_launch(*state, ONE_ITEM, buffer, (uint64_t)offsets[i], 1));
        expect_stray(*state, text_of("%ld", offsets[i]));
    }
    offze_buffer_destroy(buffer); /* it may report the failures again */
}

static void so_is_one_beside_an_allocation_and_one_in_a_graph(void **state)
{
    void *pooled;
    offze_graph *graph;
    assert_ok(offze_queue_alloc(*state, 10, &pooled));
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(poke_launch(*state, ONE_ITEM, (uint8_t *)pooled + 4, 5, 1));
    assert_ok(offze_queue_end_graph(*state, &graph));
    assert_ok(offze_graph_replay(graph));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_graph_set_value(graph, NULL, "index", OFFZE_VALUE(uint64_t, 6)));
    assert_ok(offze_graph_replay(graph));
    expect_stray(*state, "6");
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_queue_free(*state, pooled));
}

static void two_buffers_cannot_have_the_same_host_bytes(void **state)
{
    int host[8] = {0};
    offze_buffer *second,
        *first = new_buffer(OFFZE_BUFFER(int, .host = host, .range = OFFZE_RANGE(5)));
    (void)state;
    assert_fails(
        offze_buffer_create(OFFZE_BUFFER(int, .host = host + 4, .range = OFFZE_RANGE(4)), &second),
        OFFZE_ERROR_INVALID_POINTER, "still owns");
    second = new_buffer(OFFZE_BUFFER(int, .host = host + 5, .range = OFFZE_RANGE(3)));
    assert_ok(offze_buffer_destroy(first));
    assert_ok(offze_buffer_destroy(second));
}

static void the_host_reaches_a_buffer_only_through_a_map(void **state)
{
    float host[4] = {1, 2, 3, 4};
    void *mapped;
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(float, .host = host, .range = OFFZE_RANGE(4)));
    (void)state;
    assert_true(isnan(host[1]));
    assert_ok(offze_buffer_map(buffer, OFFZE_READ | OFFZE_WRITE, &mapped));
    assert_ptr_equal(mapped, host);
    host[1] += 10;
    assert_ok(offze_buffer_unmap(buffer));
    assert_ok(offze_buffer_destroy(buffer));
    assert_memory_equal(host, ((float[]){1, 12, 3, 4}), sizeof host);

    buffer = new_buffer(OFFZE_BUFFER(float, .host = host, .range = OFFZE_RANGE(4)));
    host[2] = 5;
    assert_fails(offze_buffer_destroy(buffer), OFFZE_ERROR_NOT_MAPPED, "wrote to element 2");
}

#define assert_stale(call, kind)                                                                   \
    assert_fails(call, OFFZE_ERROR_DESTROYED, kind, "destroyed already")

static void a_destroyed_handle_of_any_kind_is_refused(void **state)
{
    offze_queue *queue = new_queue(NULL);
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT)));
    offze_program *program = new_common_program();
    offze_kernel *kernel = kernel_named(program, "advance");
    offze_event *event;
    offze_graph *graph;
    assert_ok(offze_queue_mark(queue, &event));
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(offze_queue_end_graph(queue, &graph));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_event_destroy(event));
    assert_ok(offze_program_destroy(program));
    assert_ok(offze_buffer_destroy(buffer));
    assert_ok(offze_queue_destroy(queue));

    assert_stale(offze_graph_replay(graph), "graph");
    assert_stale(offze_graph_destroy(graph), "graph");
    assert_stale(offze_queue_depend(*state, event), "event");
    assert_stale(offze_event_destroy(event), "event");
    assert_stale(offze_queue_launch(*state, kernel, ONE_ITEM, NULL, 0), "program");
    assert_stale(offze_program_destroy(program), "program");
    assert_stale(advance_launch(*state, ONE_ITEM, buffer, 1, 1), "buffer made at");
    assert_stale(offze_buffer_destroy(buffer), "buffer");
    assert_stale(advance_launch(queue, ONE_ITEM, NULL, 0, 1), "queue");
    assert_stale(offze_queue_destroy(queue), "queue");
}

/* As a child: a time loop in a graph, whose buffer the host changes at every step. */
static int run_loop(bool leaks)
{
    static uint32_t host[COUNT];
    offze_graph *graph;
    if (!freopen(getenv("ERRORS"), "w", stderr))
        return EXIT_FAILURE;
    offze_queue *queue = new_queue(NULL);
    offze_buffer *data = new_buffer(
        OFFZE_BUFFER(uint32_t, .host = host, .range = OFFZE_RANGE(COUNT), .name = "field"));
    assert_ok(offze_queue_begin_graph(queue));
    assert_ok(advance_launch(queue, OVER(COUNT), data, COUNT, 1));
    assert_ok(offze_queue_end_graph(queue, &graph));
    for (int step = 0; step < 10; step++) {
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_buffer_map(data, OFFZE_READ | OFFZE_WRITE, &(void *){NULL}));
        assert_ok(offze_buffer_unmap(data));
    }
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 2 * BYTES);
    static uint32_t other[COUNT];
    assert_ok(offze_queue_copy(queue, memory, other, BYTES));
    assert_ok(offze_queue_copy(queue, memory, other, 8));
    assert_ok(offze_queue_copy(queue, (char *)memory + BYTES, memory, BYTES));
    assert_ok(offze_queue_copy(queue, other, memory, BYTES));
    assert_ok(offze_memory_free(memory));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(leaks ? NULL : data));
    assert_ok(offze_queue_destroy(queue));
    return EXIT_SUCCESS;
}

/* The caller's to free(). */
static char *errors_of(const char *setting, const char *loop)
{
    setenv("ERRORS", scratch_path("errors"), 1);
    assert_int_equal(run_self(setting, loop), 0);
    return read_whole_file(getenv("ERRORS"), NULL);
}

static void a_leak_is_named_at_exit(void **state)
{
    char *clean = errors_of("OFFZE_CHECK=1", "clean"), *leaky = errors_of("OFFZE_CHECK=1", "leaky");
    (void)state;
    assert_null(strstr(clean, "offze check"));
    assert_contains(leaky, "offze check: the buffer made at ");
    assert_contains(leaky, "was leaked");
    free(clean);
    free(leaky);
}

static void a_profile_takes_the_words_of_a_switch(void **state)
{
    (void)state;
    char *on = errors_of("OFFZE_PROFILE=on", "clean");
    char *off = errors_of("OFFZE_PROFILE=off", "clean");
    assert_contains(on, "\nadvance ");
    assert_null(strstr(off, "\nadvance "));
    assert_int_not_equal(access("off", F_OK), 0);
    free(on);
    free(off);
}

static void a_profile_counts_kernels_and_transfers_and_gives_hints(void **state)
{
    unsigned long calls, bytes;
    double total;
    (void)state;
    setenv("OFFZE_PROFILE", scratch_path("profile"), 1);
    free(errors_of("OFFZE_CHECK=0", "clean"));
    char *table = read_whole_file(getenv("OFFZE_PROFILE"), NULL);
    unsetenv("OFFZE_PROFILE");
    assert_contains(table, "\nadvance ");
    assert_int_equal(sscanf(strstr(table, "\nadvance "), " advance %lu %lf", &calls, &total), 2);
    assert_true(calls == 10 && total > 0);
    assert_contains(table, "download for map");
    assert_int_equal(sscanf(strstr(table, "download for map"),
                            "download for map %lu %*f %*f %*f%% %lu", &calls, &bytes),
                     2);
    assert_true(calls == 10 && bytes == 10 * BYTES);
    const char *upload = strstr(table, "copy to the device");
    assert_contains(upload ? upload + 1 : "", "copy to the device"); /* one for each call */
    assert_contains(table, "copy on the device");
    assert_contains(table, "copy to the host");
    assert_contains(table, "  check_test.c:");
    assert_contains(table, "wait in map");
    assert_contains(table, "The buffer field moves back and forth");
    assert_null(strstr(table, "too small"));
    free(table);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_write_beside_a_buffer_is_reported),
        queue_test(so_is_one_beside_an_allocation_and_one_in_a_graph),
        cmocka_unit_test(two_buffers_cannot_have_the_same_host_bytes),
        cmocka_unit_test(the_host_reaches_a_buffer_only_through_a_map),
        queue_test(a_destroyed_handle_of_any_kind_is_refused),
        cmocka_unit_test(a_leak_is_named_at_exit),
        cmocka_unit_test(a_profile_takes_the_words_of_a_switch),
        cmocka_unit_test(a_profile_counts_kernels_and_transfers_and_gives_hints),
    };
    if (argc > 1)
        return run_loop(strcmp(argv[1], "leaky") == 0);
    if (!getenv("OFFZE_CHECK")) { /* the library reads it as it is loaded */
        setenv("OFFZE_CHECK", "1", 1);
        return execv("/proc/self/exe", argv);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
