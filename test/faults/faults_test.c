/* Every allocation and Level Zero call of each scenario fails in turn. A run must report a clear
 * error or give the right result, and must not crash, hang, leak or damage the host's data. */
#include <signal.h>

#include "faults/fault.h"
#include "faults/scenarios.h"

enum { REPEATS = 8, CACHE_ALLOWANCE = 32, SECONDS_FOR_A_RUN = 120 };

typedef offze_status (*scenario)(stage *it);

typedef struct outcome {
    bool has_failed;
    bool may_be_unfinished; /* the scenario or the write-back has reported a failure */
    char complaint[PATH_MAX];
} outcome;

static uint32_t first_x[COUNT], first_y[COUNT];
static offze_device *other_device;

static void note(outcome *result, offze_status status)
{
    if (status == OFFZE_OK)
        return;
    result->has_failed = true;
    const offze_error *error = offze_last_error();
    const bool is_from_driver = error->ze_result && strstr(error->message, "ze");
    const bool is_clear = fault_current_mode() == LOSE_DEVICE
                              ? status == OFFZE_ERROR_DEVICE_LOST && is_from_driver
                              : (status == OFFZE_ERROR_OUT_OF_MEMORY && *error->message) ||
                                    (status == OFFZE_ERROR_DRIVER && is_from_driver) ||
                                    is_missing_tool(status);
    if (!is_clear || error->status != status)
        format_into(result->complaint, "an unclear %s: %s", offze_status_name(status),
                    error->message);
}

/* Unlike a destroy, a free that fails has changed nothing, and must be tried again. */
static void free_memory(stage *it, outcome *result)
{
    void **const all[] = {&it->memory, &it->remote_memory};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const offze_status status = offze_memory_free(*all[i]);
        note(result, status);
        *all[i] = status == OFFZE_OK ? NULL : *all[i];
    }
}

/* The queues go last, so that destroying a buffer meets work in flight. */
static void clear_stage(stage *it, outcome *result)
{
    free_memory(it, result);
    note(result, offze_event_destroy(it->start));
    note(result, offze_event_destroy(it->end));
    note(result, offze_buffer_destroy(it->halves[0]));
    note(result, offze_buffer_destroy(it->halves[1]));
    const offze_status written_back = offze_buffer_destroy(it->y);
    note(result, written_back);
    result->may_be_unfinished |= written_back != OFFZE_OK;
    note(result, offze_buffer_destroy(it->x));
    note(result, offze_buffer_destroy(it->scratch));
    note(result, offze_graph_destroy(it->graph));
    note(result, offze_program_destroy(it->adopted));
    note(result, offze_program_destroy(it->program));
    note(result, offze_queue_destroy(it->queue));
    note(result, offze_queue_destroy(it->other_queue));
}

static void check_host_data(const stage *it, outcome *result)
{
    if (memcmp(it->host_x, first_x, BYTES) != 0)
        format_into(result->complaint, "the input was changed");
    for (size_t i = 0; i < COUNT; i++) {
        uint32_t want = first_y[i];
        for (int step = 0;
             step < it->steps && !(result->may_be_unfinished && want == it->host_y[i]); step++)
            combine_on_host(&first_x[i], &want, 1);
        if (it->host_y[i] != want)
            format_into(result->complaint, "element %zu is %s", i,
                        result->may_be_unfinished ? "damaged"
                                                  : "wrong, and the write-back succeeded");
    }
}

static void fail_run(const char *function, const char *complaint)
{
    fault_print_stack();
    fail_now("after the failure of %s, called as above: %s", function, complaint);
}

/* Gives the function that was made to fail, if any. */
__attribute__((noinline)) static const char *run(scenario play, bool again)
{
    static stage it;
    it = (stage){.other_device = other_device};
    memcpy(it.host_x, first_x, BYTES);
    memcpy(it.host_y, first_y, BYTES);
    outcome result = {0};
    alarm(SECONDS_FOR_A_RUN);
    fault_begin_run(again);
    note(&result, play(&it));
    result.may_be_unfinished = result.has_failed;
    clear_stage(&it, &result);
    const char *function = fault_end_run();
    free_memory(&it, &result);
    check_host_data(&it, &result);
    if (!function && result.has_failed)
        fail_run("an earlier run", offze_last_error()->message);
    if (*result.complaint)
        fail_run(function ? function : "nothing", result.complaint);
    return function;
}

static long live_things(void)
{
    return live_allocations() + live_level_zero_objects();
}

/* Devices, embedded programs and spare events stay for good, but only a leak grows every time. */
static void sweep(scenario play, fault_mode mode)
{
    const long at_start = live_things();
    long most = at_start, faults = 0;
    fault_begin_sweep(mode);
    for (const char *function = ""; function; faults += function != NULL) {
        for (int repeat = 0; repeat == 0 || live_things() > most; repeat++) {
            if (repeat == REPEATS)
                fail_run(function ? function : "nothing", "each run leaks");
            most = live_things() > most ? live_things() : most;
            const char *failed = run(play, repeat > 0);
            function = repeat ? function : failed;
        }
    }
    print_message("%ld faults\n", faults);
    assert_true(faults > 0);
    if (mode != FAIL_ONCE) /* that sweep came first, and filled the caches */
        assert_true(live_things() <= at_start + CACHE_ALLOWANCE);
}

static void sweep_every_way(scenario play)
{
    sweep(play, FAIL_ONCE);
    sweep(play, STARVE);
    sweep(play, LOSE_DEVICE);
}

/* This comes first, and so also finds the device and builds the embedded program. */
static void saxpy(void **state)
{
    (void)state;
    sweep_every_way(play_saxpy);
}

static void halo_exchange(void **state)
{
    (void)state;
    sweep_every_way(play_halo_exchange);
}

static void recorded_solver(void **state)
{
    (void)state;
    sweep_every_way(play_recorded_solver);
}

static void host_tasks(void **state)
{
    (void)state;
    sweep_every_way(play_host_tasks);
}

static void host_tasks_while_tracing(void **state)
{
    start_counting(state);
    sweep_every_way(play_host_tasks);
    stop_counting(state);
}

static void two_devices(void **state)
{
    (void)state;
    other_device = twin_device(); /* its driver is the one that fails */
    sweep_every_way(play_two_devices);
}

static void loaded_program(void **state)
{
    (void)state;
    sweep_every_way(play_loaded_program);
}

static void report_hang(int signal_number)
{
    fault_print_stack(); // NOLINT(bugprone-signal-handler): it neither allocates nor locks
    _exit(128 + signal_number);
}

int main(void)
{
    randomize(first_x, BYTES);
    randomize(first_y, BYTES);
    signal(SIGALRM, report_hang);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saxpy),
        cmocka_unit_test(halo_exchange),
        cmocka_unit_test(recorded_solver),
        cmocka_unit_test(host_tasks),
        cmocka_unit_test(host_tasks_while_tracing),
        cmocka_unit_test(two_devices),
        cmocka_unit_test(loaded_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
