/* Graphs of made-up records, as Graphviz reads them. */
#include "trace/dot.h"
#include "trace/history.h"
#include "trace/tools.h"

#define PART(number, text, first, count)                                                           \
    {                                                                                              \
        .id = (number), .name = (text), .type = {.size = 4}, .offset = (first),                    \
        .bytes = 4 * (size_t)(count)                                                               \
    }

/* Ids above 10 are sub-buffers of `a`. */
static const offze_buffer_info a = PART(1, "a", 0, 100), b = PART(2, "b", 0, 100),
                               low = PART(11, "low", 0, 50), high = PART(12, NULL, 50, 50);

static ofz_dot *dot;
static uint64_t next_command;

static void feed(offze_trace_record record)
{
    record.parent = record.buffer && record.buffer->id > 10 ? a.id : 0;
    record.device = (offze_device *)&dot; /* any address will do */
    ofz_dot_add(&record, dot);
}

static void use(const offze_buffer_info *buffer, offze_access access)
{
    feed((offze_trace_record){OFFZE_TRACE_BUFFER_ACCESS, .command = next_command, .buffer = buffer,
                              .access = access});
}

static void command(offze_trace_record record)
{
    record.command = next_command++;
    record.queue += !record.queue;
    feed(record);
}

static void launch(uint64_t queue, const char *name, const offze_buffer_info *in,
                   const offze_buffer_info *out)
{
    if (in)
        use(in, OFFZE_READ);
    if (out)
        use(out, OFFZE_WRITE);
    command((offze_trace_record){OFFZE_TRACE_LAUNCH, .queue = queue, .name = name});
}

static void assert_drawn(const char *filter, const char *expected)
{
    const char *path = scratch_path("graph.dot");
    assert_ok(ofz_dot_write(dot, path));
    assert_graph(path, filter, expected);
}

static void an_empty_graph_is_valid(void **state)
{
    (void)state;
    assert_drawn("nodes", "[]");
}

static void each_kind_says_what_it_did(void **state)
{
    (void)state;
    command((offze_trace_record){OFFZE_TRACE_LAUNCH, .site = {"/src/main.c", 7}, .name = "k",
                                 .queue_name = "main", .global = OFFZE_RANGE(96, 40),
                                 .local = OFFZE_RANGE(16, 8)});
    command((offze_trace_record){OFFZE_TRACE_COPY, .bytes = 12, .queue = 2});
    command((offze_trace_record){OFFZE_TRACE_FILL, .bytes = 8});
    command((offze_trace_record){OFFZE_TRACE_TASK, .name = "dgemm_"});
    command((offze_trace_record){OFFZE_TRACE_REPLAY, .count = 5});
    command((offze_trace_record){OFFZE_TRACE_DOWNLOAD, .buffer = &a, .bytes = 400,
                                 .cause = "write-back"});
    feed((offze_trace_record){OFFZE_TRACE_BUFFER_ACCESS, .buffer = &b, .access = OFFZE_READ,
                              .on_host = true});
    assert_drawn("nodes", "[['copy','12 bytes'],['fill','8 bytes'],['host access','b: read'],"
                          "['k','global 96x40, local 16x8','main.c:7'],['replay','5 commands'],"
                          "['task dgemm_'],['write-back a','400 bytes']]");
    assert_drawn("frames", "[['host',1],['main',5],['queue 2',1]]");
}

static void readers_wait_for_writers_and_not_for_each_other(void **state)
{
    (void)state;
    launch(1, "w", NULL, &a);
    launch(2, "r1", &a, NULL);
    launch(3, "r2", &a, NULL);
    launch(4, "w2", NULL, &a);
    launch(4, "other", NULL, &b);
    assert_drawn("arrows",
                 "['r1>w2 a: write','r2>w2 a: write','w2>other','w>r1 a: read','w>r2 a: read']");
}

static void sub_buffers_meet_only_where_they_overlap(void **state)
{
    (void)state;
    launch(1, "all", NULL, &a);
    launch(2, "low", NULL, &low);
    launch(3, "high", NULL, &high);
    launch(4, "sum", &a, NULL);
    assert_drawn("arrows", "['all>high buffer 1 [50, 100): write','all>low low [0, 50): write',"
                           "'high>sum a: read','low>sum a: read']");
}

static void a_reader_waits_for_the_transfer_to_its_place(void **state)
{
    (void)state;
    launch(1, "w", NULL, &a);
    command((offze_trace_record){OFFZE_TRACE_DOWNLOAD, .queue = 2, .buffer = &a, .cause = "map"});
    feed((offze_trace_record){OFFZE_TRACE_BUFFER_ACCESS, .buffer = &a, .access = OFFZE_READ,
                              .on_host = true});
    launch(3, "r", &a, NULL);
    assert_drawn("arrows",
                 "['download a>host access a: read','w>download a a: read','w>r a: read']");
}

static void accesses_find_their_own_command(void **state)
{
    (void)state;
    launch(1, "w", NULL, &a);
    uint64_t slow = next_command;
    use(&a, OFFZE_READ);
    next_command++;
    launch(2, "between", &b, NULL);
    feed((offze_trace_record){OFFZE_TRACE_LAUNCH, .command = slow, .queue = 3, .name = "slow"});
    assert_drawn("arrows", "['w>slow a: read']");
}

static void nested_time_loops_fold(void **state)
{
    (void)state;
    launch(1, "init", NULL, &a);
    for (int output = 0; output < 300; output++) {
        for (int step = 0; step < 50; step++) {
            launch(1, "even", &a, &b);
            launch(1, "odd", &b, &a);
        }
        launch(2, "save", &a, NULL);
    }
    assert_drawn("frames", "[['queue 1',3],['queue 2',1],['repeated 300 times',1],"
                           "['repeated 300 times',2],['repeated 50 times',2]]");
    assert_drawn("arrows", "['even>odd a: write b: read','init>even a: read','odd>save a: read',"
                           "'odd~even a: read b: write','save~odd a: write']");
}

static void what_does_not_fold_keeps_a_stated_window(void **state)
{
    (void)state;
    for (int step = 1; step <= 2000; step++)
        launch(1, text_of("step %04d", step), NULL, NULL);
    assert_drawn("[lines, (nodes | length, first, last)]",
                 "[['The last 500 of 2000 commands: a graph keeps 500 nodes'],500,['step 1501'],"
                 "['step 2000']]");
}

static size_t unfold(const ofz_step *steps, size_t length, char *letters)
{
    size_t count = 0;
    for (const ofz_step *step = steps; step < steps + length; step++) {
        if (step->node)
            letters[count++] = *step->node->label;
        for (uint64_t i = 0; i < step->repeats; i++)
            count += unfold(step->body, step->length, letters + count);
    }
    return count;
}

static void folding_loses_nothing(void **state)
{
    (void)state;
    enum { COMMANDS = 3000 };
    for (uint64_t round = 0, seed = 1; round < 20; round++) {
        ofz_history history = {0};
        char given[COMMANDS + 1] = "", kept[COMMANDS + 1] = "";
        for (size_t i = 0, period = 1; i < COMMANDS; i++) {
            if (random_below(&seed, 2 + round * round) == 0)
                period = 1 + random_below(&seed, 40);
            given[i] =
                *(i < period || period > 30 ? &"abc"[random_below(&seed, 3)] : &given[i - period]);
            const offze_trace_record record = {OFFZE_TRACE_LAUNCH, .name = given + i};
            assert_ok(
                ofz_history_add(&history, ofz_dot_node_create(&record, &(ofz_dot_use){0}, 0)));
            assert_in_range(history.nodes, 1, OFZ_HISTORY_WINDOW);
        }
        unfold(history.steps, history.length, kept);
        assert_string_equal(kept, given + history.dropped);
        ofz_history_free(&history);
    }
}

static void any_name_is_drawn_as_it_is(void **state)
{
    (void)state;
    const offze_buffer_info awkward = PART(3, AWKWARD_NAME, 0, 1);
    use(&awkward, OFFZE_WRITE);
    command(
        (offze_trace_record){OFFZE_TRACE_LAUNCH, .name = AWKWARD_NAME, .queue_name = AWKWARD_NAME});
    launch(1, "r", &awkward, NULL);
    /* In the JSON of Graphviz 14, backslashes are doubled. A picture shows what people see. */
    const char *path = scratch_path("graph.dot");
    assert_ok(ofz_dot_write(dot, path));
    char *picture = output_of((const char *[]){"dot", "-Tsvg", path, NULL});
#define DRAWN "a&quot;b\\N&lt;c&gt;{|}&amp;lt;?\xc3\xa9?\\"
    const char *frame = strstr(picture, ">" DRAWN "</text>");
    assert_non_null(frame);
    assert_contains(frame + 1, ">" DRAWN "</text>"); /* the node */
    assert_contains(picture, DRAWN ": read");
    free(picture);
}

static void huge_commands_are_cut_short(void **state)
{
    (void)state;
    static char name[100000];
    memset(name, '&', sizeof name - 1);
    for (uint64_t queue = 1; queue <= 2; queue++) {
        for (size_t i = 0; i < 10000; i++)
            use(&(offze_buffer_info)PART(1, name, i, 1), OFFZE_WRITE);
        command((offze_trace_record){OFFZE_TRACE_LAUNCH, .queue = queue, .name = name});
    }
    assert_drawn("nodes[0] | [(first | length), last]",
                 "[303,'(edges for its first 64 buffers only)']");
}

static void a_file_that_cannot_be_written_is_an_error(void **state)
{
    (void)state;
    assert_fails(ofz_dot_write(dot, scratch_path("absent/g.dot")), OFFZE_ERROR_FILE, "absent/g.dot",
                 "No such file");
}

static int create(void **state)
{
    (void)state;
    next_command = 1;
    return ofz_dot_create(&dot);
}

static int destroy(void **state)
{
    (void)state;
    ofz_dot_destroy(dot);
    return 0;
}

#define dot_test(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        dot_test(an_empty_graph_is_valid),
        dot_test(each_kind_says_what_it_did),
        dot_test(readers_wait_for_writers_and_not_for_each_other),
        dot_test(sub_buffers_meet_only_where_they_overlap),
        dot_test(a_reader_waits_for_the_transfer_to_its_place),
        dot_test(accesses_find_their_own_command),
        dot_test(nested_time_loops_fold),
        dot_test(what_does_not_fold_keeps_a_stated_window),
        cmocka_unit_test(folding_loses_nothing),
        dot_test(any_name_is_drawn_as_it_is),
        dot_test(huge_commands_are_cut_short),
        dot_test(a_file_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
