/* Subscribers, and the files that the environment asks for. Each file is written by a child process
 * that emits made-up records. */
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#include "trace/path.h"
#include "trace/tools.h"
#include "trace/trace.h"

#define emit(...) ofz_trace_emit(&(offze_trace_record){.kind = __VA_ARGS__})

enum { THREADS = 4, RECORDS = 3000 };

static const offze_buffer_info buffer = {.id = 5,
                                         .name = AWKWARD_NAME,
                                         .site = {"main.c", 12},
                                         .type = {.name = "struct cell", .size = 24},
                                         .range = {2, {6, 4}},
                                         .bytes = 576};

static void *emit_many(void *unused)
{
    for (int i = 0; i < RECORDS; i++)
        emit(OFFZE_TRACE_FILL, .queue = 1, .bytes = 1);
    return unused;
}

static void emit_from_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, emit_many, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void emit_samples(void)
{
    emit(OFFZE_TRACE_BUFFER_CONSTRUCT, .site = buffer.site, .buffer = &buffer);
    emit(OFFZE_TRACE_UPLOAD, .command = 1, .queue = 1, .buffer = &buffer, .bytes = 576,
         .cause = "launch");
    for (uint64_t i = 0; i < 4; i++)
        emit(OFFZE_TRACE_COMPLETE, .time = 1234567 + i * 9000, .duration = 8005, .name = "k",
             .queue = 1 + i % 2, .queue_name = i % 2 ? "halo" : NULL);
}

static bool emits_last;

/* Runs after the library's own destructor. */
__attribute__((destructor(200))) static void emit_last(void)
{
    if (!emits_last)
        return;
    emit(OFFZE_TRACE_DOWNLOAD, .queue = 1, .buffer = &buffer, .cause = "write-back");
    emit(OFFZE_TRACE_BUFFER_DESTRUCT, .buffer = &buffer);
}

static void emit_around_fork(void)
{
    emit_many(NULL);
    int parent_is_done[2];
    assert_int_equal(pipe(parent_is_done), 0);
    pid_t child = fork();
    if (child == 0) {
        assert_int_equal(read(parent_is_done[0], &(char){0}, 1), 1);
        emit_samples();
        exit(0);
    }
    emit_many(NULL);
    assert_int_equal(write(parent_is_done[1], "", 1), 1);
    assert_int_equal(wait_for_child(child), 0);
}

static int run_scenario(const char *scenario)
{
    if (strcmp(scenario, "unwritable") == 0) {
        for (int i = 0; i < 2; i++)
            assert_fails(ofz_trace_start(), OFFZE_ERROR_FILE, "OFFZE_", "absent/", "No such file");
        return 0;
    }
    assert_ok(ofz_trace_start());
    if (strcmp(scenario, "samples") == 0) {
        emit_samples();
    } else if (strcmp(scenario, "late") == 0) {
        emits_last = true;
        assert_int_equal(chdir("/"), 0);
    } else if (strcmp(scenario, "fork") == 0) {
        emit_around_fork();
    } else if (strcmp(scenario, "spawn") == 0) {
        emit_many(NULL);
        return run_self("CHILD=1", "samples");
    } else {
        if (strcmp(scenario, "full") == 0) {
            signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, 200000});
        }
        emit_from_threads();
        if (strcmp(scenario, "killed") == 0)
            _exit(0);
    }
    return 0;
}

/* The path is relative to the scratch folder, and so a bare name. */
static const char *run(const char *variable, const char *path, const char *scenario)
{
    assert_int_equal(run_self(text_of("%s=%s", variable, path), scenario), 0);
    return path;
}

static void count(const offze_trace_record *record, void *total)
{
    assert_true(record->time > 0);
    ++*(int *)total;
}

static void subscribers_get_every_record_until_they_leave(void **state)
{
    (void)state;
    int totals[17] = {0};
    assert_false(ofz_tracing());
    for (int i = 0; i < 16; i++)
        assert_ok(offze_trace_subscribe(count, &totals[i]));
    assert_true(ofz_tracing());
    assert_fails(offze_trace_subscribe(count, &totals[16]), OFFZE_ERROR_TOO_LARGE, "16");
    assert_status(offze_trace_unsubscribe(count, &totals[16]), OFFZE_ERROR_NOT_FOUND);
    emit_from_threads();
    for (int i = 0; i < 16; i++) {
        assert_ok(offze_trace_unsubscribe(count, &totals[i]));
        emit(OFFZE_TRACE_WAIT);
    }
    for (int i = 0; i < 16; i++)
        assert_int_equal(totals[i], THREADS * RECORDS + i);
    assert_false(ofz_tracing());
}

static void leave(const offze_trace_record *record, void *status)
{
    (void)record;
    *(offze_status *)status = offze_trace_unsubscribe(leave, status);
}

static void a_callback_that_calls_back_in_gets_an_error(void **state)
{
    (void)state;
    offze_status status = OFFZE_OK;
    assert_ok(offze_trace_subscribe(leave, &status));
    emit(OFFZE_TRACE_WAIT);
    assert_int_equal(status, OFFZE_ERROR_DEADLOCK);
    assert_ok(offze_trace_unsubscribe(leave, &status));
}

static void assert_path(const char *pattern, const char *expected)
{
    char path[PATH_MAX];
    assert_ok(ofz_trace_path(pattern, path));
    assert_string_equal(path, expected);
}

static void ranks_get_paths_of_their_own(void **state)
{
    (void)state;
    setenv("OMPI_COMM_WORLD_RANK", "0", 1);
    assert_path("t.json", "t.json");
    assert_path("%r-%p-%%r-%s%", text_of("0-%d-%%r-%%s%%", getpid()));
    setenv("OMPI_COMM_WORLD_RANK", "12", 1);
    assert_path("t%r.json", "t12.json");
    assert_path("t.json", "t.12.json");
    assert_path("%p.json", text_of("%d.12.json", getpid()));
    assert_path("run.d/.trace", "run.d/.trace.12");
    assert_path("/dev/null", "/dev/null");
    unsetenv("OMPI_COMM_WORLD_RANK");
    assert_fails(offze_trace_write_dot(text_of("%4090s", "")), OFFZE_ERROR_FILE, "longer");
}

static void events_hold_their_records(void **state)
{
    (void)state;
    const char *path = run("OFFZE_TRACE", "samples.json", "samples");
    assert_events(path, "buffer.construct",
                  "map(.args | .host, .type, .element_size, .dims, .range, .file, .line)",
                  "[null,'struct cell',24,2,[6,4,0],'main.c',12]");
    assert_events(path, "buffer.construct", "map(.args.name)",
                  "['a\\'b\\\\N<c>{|}&lt;\\t\xc3\xa9\xef\xbf\xbd\\\\']");
    assert_events(path, "enqueue.upload", "map(.args | .buffer, .bytes, .cause)",
                  "[5,576,'launch']");
    assert_events(path, "k", "first | [.ph, .ts, .dur]", "['X',1234.567,8.005]");
    assert_jq(path,
              ".traceEvents as $all | [$all[] | select(.name == \"k\").tid as $track | $all[] | "
              "select(.name == \"thread_name\" and .tid == $track).args.name]",
              "['queue 1','halo','queue 1','halo']");
}

static void threads_lose_no_event(void **state)
{
    (void)state;
    const char *path = run("OFFZE_TRACE", "threads.json", "threads");
    assert_events(path, "enqueue.fill", "group_by(.tid) | map(length)", "[3000,3000,3000,3000]");
    assert_jq(path, ".otherData.complete", "true");
}

static void a_trace_that_is_cut_short_is_valid_and_says_so(void **state)
{
    (void)state;
    const char *filter = "[.otherData.complete, (.traceEvents | length > 500)]";
    assert_jq(run("OFFZE_TRACE", "killed.json", "killed"), filter, "[false,true]");
    assert_jq(run("OFFZE_TRACE", "full.json", "full"), filter, "[false,true]");
}

static void records_during_exit_are_kept(void **state)
{
    (void)state;
    assert_events(run("OFFZE_TRACE", "late.json", "late"), "buffer.destruct", "length", "1");
    assert_graph(run("OFFZE_GRAPH", "late.dot", "late"), "nodes[0][0][:10]", "'write-back'");
}

static void children_leave_the_parents_files_alone(void **state)
{
    (void)state;
    const char *filter = "[.traceEvents[] | select(.ph != \"M\")] | length";
    assert_jq(run("OFFZE_TRACE", "fork.json", "fork"), filter, "6000");
    assert_jq(run("OFFZE_TRACE", "spawn.json", "spawn"), filter, "3000");
    assert_graph(run("OFFZE_GRAPH", "fork.dot", "fork"), "frames[1]", "['repeated 6000 times',1]");
}

static void a_pipe_gets_a_whole_trace(void **state)
{
    (void)state;
    char self[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", self));
    const char *script = "OFFZE_TRACE=/dev/stdout \"$0\" threads | cat >piped.json";
    free(output_of((const char *[]){"sh", "-c", script, self, NULL}));
    assert_events("piped.json", "enqueue.fill", "length", "12000");
}

static void an_unwritable_path_is_an_error_at_the_start(void **state)
{
    (void)state;
    run("OFFZE_TRACE", "absent/t.json", "unwritable");
    run("OFFZE_GRAPH", "absent/g.dot", "unwritable");
}

static void the_graph_can_be_written_at_any_moment(void **state)
{
    (void)state;
    assert_fails(offze_trace_write_dot("now.dot"), OFFZE_ERROR_RECORDING, "keep_graph");
    assert_ok(offze_trace_keep_graph());
    for (int commands = 1; commands <= 2; commands++) {
        emit(OFFZE_TRACE_FILL, .queue = 1, .bytes = commands);
        assert_ok(offze_trace_keep_graph());
        assert_ok(offze_trace_write_dot("now-%r.dot"));
        assert_graph("now-0.dot", "nodes | length", text_of("%d", commands));
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return run_scenario(argv[1]);
    unsetenv("OFFZE_TRACE");
    unsetenv("OFFZE_GRAPH");
    assert_int_equal(chdir(scratch_folder()), 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subscribers_get_every_record_until_they_leave),
        cmocka_unit_test(a_callback_that_calls_back_in_gets_an_error),
        cmocka_unit_test(ranks_get_paths_of_their_own),
        cmocka_unit_test(events_hold_their_records),
        cmocka_unit_test(threads_lose_no_event),
        cmocka_unit_test(a_trace_that_is_cut_short_is_valid_and_says_so),
        cmocka_unit_test(records_during_exit_are_kept),
        cmocka_unit_test(children_leave_the_parents_files_alone),
        cmocka_unit_test(a_pipe_gets_a_whole_trace),
        cmocka_unit_test(an_unwritable_path_is_an_error_at_the_start),
        cmocka_unit_test(the_graph_can_be_written_at_any_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
