/* What the runtime reports of real work on the selected device. */
#include "support/fixture.h"
#include "trace/tools.h"

#include "sample.offze.h"

enum { N = 64, STEPS = 500, MAX_RECORDS = 256 };

#define ALL OFFZE_ND_RANGE(.global = OFFZE_RANGE(N))

typedef struct seen {
    offze_trace_record record; /* whose pointers have expired */
    offze_buffer_info buffer;
    char type[32], cause[32];
} seen;

static seen records[MAX_RECORDS];
static size_t record_count;

static void keep(const offze_trace_record *record, void *unused)
{
    (void)unused;
    if (!record->buffer || record->kind == OFFZE_TRACE_WAIT || record_count == MAX_RECORDS)
        return;
    seen *kept = &records[record_count++];
    *kept = (seen){.record = *record, .buffer = *record->buffer};
    snprintf(kept->type, sizeof kept->type, "%s", record->buffer->type.name);
    snprintf(kept->cause, sizeof kept->cause, "%s", record->cause ? record->cause : "");
}

/* The nth record of a kind, or NULL. */
static const seen *find(offze_trace_kind kind, size_t nth)
{
    for (size_t i = 0; i < record_count; i++)
        if (records[i].record.kind == kind && nth-- == 0)
            return &records[i];
    return NULL;
}

static const seen *get(offze_trace_kind kind, size_t nth)
{
    const seen *found = find(kind, nth);
    if (!found)
        fail_now("there is no record %zu of kind %d", nth, kind);
    return found;
}

static void a_buffer_reports_its_whole_life(void **state)
{
    static float host[N];
    const int line = __LINE__ + 1;
    offze_buffer *b = new_buffer(OFFZE_BUFFER(float, .host = host, .range = OFFZE_RANGE(16, 4)));
    assert_int_equal(record_count, 1);
    const seen *made = get(OFFZE_TRACE_BUFFER_CONSTRUCT, 0);
    assert_ptr_equal(made->buffer.host, host);
    assert_string_equal(made->type, "float");
    assert_int_equal(made->buffer.type.size, 4);
    assert_memory_equal(&made->buffer.range, &OFFZE_RANGE(16, 4), sizeof(offze_range));
    assert_string_equal(made->record.site.file, __FILE__);
    assert_int_equal(made->record.site.line, line);

    assert_ok(f_launch(*state, ALL, b));
    const offze_trace_record *access = &get(OFFZE_TRACE_BUFFER_ACCESS, 0)->record;
    assert_int_equal(access->site.line, __LINE__ - 2);
    assert_true(access->command && !access->on_host && (access->access & OFFZE_WRITE));
    assert_string_equal(get(OFFZE_TRACE_UPLOAD, 0)->cause, "launch");
    assert_int_equal(get(OFFZE_TRACE_UPLOAD, 0)->record.bytes, sizeof host);

    assert_ok(offze_buffer_map(b, OFFZE_READ, &(void *){NULL}));
    access = &get(OFFZE_TRACE_BUFFER_ACCESS, 1)->record;
    assert_int_equal(access->site.line, __LINE__ - 2);
    assert_true(!access->command && access->on_host && access->access == OFFZE_READ);
    assert_string_equal(get(OFFZE_TRACE_DOWNLOAD, 0)->cause, "map");
    assert_ok(offze_buffer_unmap(b));

    assert_ok(f_launch(*state, ALL, b));
    assert_ok(offze_buffer_destroy(b));
    assert_null(find(OFFZE_TRACE_UPLOAD, 1));
    assert_string_equal(get(OFFZE_TRACE_DOWNLOAD, 1)->cause, "write-back");
    assert_ptr_equal(get(OFFZE_TRACE_BUFFER_DESTRUCT, 0), &records[record_count - 1]);
}

static void each_device_associates_once_and_releases(void **state)
{
    offze_queue *queues[] = {*state, new_queue(second_device())};
    offze_buffer *b = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(N)));
    for (int i = 0; i < 4; i++)
        assert_ok(f_launch(queues[i % 2], ALL, b));
    assert_ok(offze_queue_destroy(queues[1]));
    assert_ok(offze_buffer_destroy(b));

    assert_null(get(OFFZE_TRACE_BUFFER_CONSTRUCT, 0)->buffer.host);
    assert_null(find(OFFZE_TRACE_BUFFER_ASSOCIATE, 2));
    assert_null(find(OFFZE_TRACE_BUFFER_RELEASE, 2));
    for (size_t i = 0; i < 2; i++) {
        const offze_trace_record *given = &get(OFFZE_TRACE_BUFFER_ASSOCIATE, i)->record;
        assert_ptr_equal(given->device, i ? second_device() : selected_device());
        assert_non_null(given->memory);
        size_t nth = get(OFFZE_TRACE_BUFFER_RELEASE, 0)->record.device != given->device;
        assert_ptr_equal(get(OFFZE_TRACE_BUFFER_RELEASE, nth)->record.device, given->device);
        assert_ptr_equal(get(OFFZE_TRACE_BUFFER_RELEASE, nth)->record.memory, given->memory);
    }
}

static void sub_buffers_report_their_place_and_ids_are_new(void **state)
{
    (void)state;
    offze_buffer *parent = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(8, 8))), *part;
    for (size_t row = 1; row < 8; row++) {
        assert_ok(offze_buffer_create_sub(
            parent, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(8, 1), .offset = OFFZE_RANGE(0, row)),
            &part));
        assert_ok(offze_buffer_destroy(part));
        const seen *made = get(OFFZE_TRACE_BUFFER_CONSTRUCT, row);
        assert_int_equal(made->record.parent, offze_buffer_get_info(parent)->id);
        assert_int_equal(made->buffer.offset, 8 * row);
        assert_true(made->buffer.id > get(OFFZE_TRACE_BUFFER_CONSTRUCT, row - 1)->buffer.id);
    }
    assert_ok(offze_buffer_destroy(parent));
}

static void look(const float *values)
{
    (void)values;
}

static void advect(offze_queue *queue, offze_buffer *in, offze_buffer *out)
{
    assert_ok(_ZTSN4phys6AdvectIfLi3EEE_launch(queue, ALL, in, out));
}

static void a_recorded_graph_is_drawn(void **state)
{
    offze_buffer *a = new_buffer(OFFZE_BUFFER(float, .name = "a", .range = OFFZE_RANGE(N)));
    offze_buffer *b = new_buffer(OFFZE_BUFFER(float, .name = "b", .range = OFFZE_RANGE(N)));
    offze_graph *graph;
    assert_ok(offze_queue_begin_graph(*state));
    assert_ok(f_launch(*state, ALL, a));
    advect(*state, a, b);
    assert_ok(offze_queue_call(*state, OFFZE_TASK(look), &OFFZE_USE_READ(b), 1));
    assert_ok(offze_queue_end_graph(*state, &graph));
    const char *path = scratch_path("recorded.dot");
    assert_ok(offze_graph_write_dot(graph, path));
    assert_ok(offze_graph_destroy(graph));
    assert_ok(offze_buffer_destroy(a));
    assert_ok(offze_buffer_destroy(b));
    assert_graph(path, "arrows",
                 "['f>phys::Advect<float, 3> a: read','phys::Advect<float, 3>>task look b: read']");
}

static offze_buffer *destroyed_at_exit;

static void destroy_at_exit(void)
{
    assert_ok(offze_buffer_destroy(destroyed_at_exit));
    destroyed_at_exit = NULL;
}

/* It leaks its queues and a buffer. */
static int run_time_loop(void)
{
    static float host[N];
    atexit(destroy_at_exit);
    static offze_queue *solver, *output; /* static, for leak checkers to pass over them */
    static offze_buffer *volatile a;
    assert_ok(offze_queue_create(OFFZE_QUEUE(.name = "solver"), &solver));
    assert_ok(offze_queue_create(OFFZE_QUEUE(.name = "output"), &output));
    a = new_buffer(OFFZE_BUFFER(float, .name = "a", .range = OFFZE_RANGE(N)));
    offze_buffer *b = destroyed_at_exit =
        new_buffer(OFFZE_BUFFER(float, .name = "b", .range = OFFZE_RANGE(N), .host = host));
    assert_ok(offze_queue_prefetch(solver, b));
    assert_ok(offze_queue_fill_buffer(solver, a, &(float){0}));
    for (int step = 0; step < STEPS; step++) {
        advect(solver, a, b);
        assert_ok(offze_queue_copy_buffer(output, a, b));
    }
    assert_ok(offze_queue_wait(solver));
    assert_ok(offze_queue_wait(output));
    if (selected_info()->backend == OFFZE_BACKEND_CUDA)
        atexit(destroy_at_exit); /* CUDA shuts down before a handler that is older than its start */
    return 0;
}

static void the_timeline_has_each_command_on_its_queues_track(void **state)
{
    (void)state;
    const char *path = scratch_path("trace.json"), *kernel = "phys::Advect<float, 3>";
    assert_int_equal(run_self(text_of("OFFZE_TRACE=%s", path), "loop"), 0);
    assert_events(path, "buffer.construct", "map(.args | [.name, (.host | type), .range])",
                  "[['a','null',[64,0,0]],['b','string',[64,0,0]]]");
    assert_events(path, "enqueue.download", "map(.args | .cause, .bytes)", "['write-back',256]");
    assert_events(path, "wait", "length >= 2", "true");
    assert_events(path, kernel, "[length, (map(.tid) | unique | length), (map(.dur) | add > 0)]",
                  "[500,1,true]");
    assert_events(path, "copy", "length", "500");
    assert_events(path, "thread_name", "map(.args.name) | contains([\"solver\", \"output\"])",
                  "true");
    /* Device times are on the host's clock: well within a second of the host's own events. */
    assert_jq(path,
              "[.traceEvents[] | select(.cat == \"host\").ts] as $host | [.traceEvents[] | "
              "select(.cat == \"queue\").ts] | min > ($host | min) - 1e6 and "
              "max < ($host | max) + 1e6",
              "true");
}

static void the_graph_folds_the_time_loop(void **state)
{
    (void)state;
    const char *path = scratch_path("graph.dot");
    assert_int_equal(run_self(text_of("OFFZE_GRAPH=%s", path), "loop"), 0);
    assert_graph(path, "nodes | map(first)",
                 "['copy','fill','phys::Advect<float, 3>','upload b','write-back b']");
    assert_graph(path, "frames | map(first | select(startswith(\"repeated\")))",
                 "['repeated 500 times','repeated 500 times']");
    assert_graph(path, "arrows | map(select(contains(\"copy\") and contains(\"phys\")))",
                 "['copy~phys::Advect<float, 3> a: read b: read_write',"
                 "'phys::Advect<float, 3>>copy a: write b: read']");
}

static int subscribe(void **state)
{
    record_count = 0;
    assert_ok(offze_trace_subscribe(keep, NULL));
    return open_queue(state);
}

static int unsubscribe(void **state)
{
    assert_ok(offze_trace_unsubscribe(keep, NULL));
    return close_queue(state);
}

#define subscribed_test(test) cmocka_unit_test_setup_teardown(test, subscribe, unsubscribe)

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        return run_time_loop();
    const struct CMUnitTest tests[] = {
        subscribed_test(a_buffer_reports_its_whole_life),
        subscribed_test(each_device_associates_once_and_releases),
        subscribed_test(sub_buffers_report_their_place_and_ids_are_new),
        queue_test(a_recorded_graph_is_drawn),
        cmocka_unit_test(the_timeline_has_each_command_on_its_queues_track),
        cmocka_unit_test(the_graph_folds_the_time_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
