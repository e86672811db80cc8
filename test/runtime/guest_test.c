/* The process stays the host's. Most cases need a fresh one, and so run this program again. */
#include <dlfcn.h>
#include <fenv.h>
#include <signal.h>
#include <sys/resource.h>

#include "guest.offze.h"
#include "runtime/common.h"
#include "support/heap.h"

static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGUSR1, SIGUSR2,
                              SIGTERM, SIGXCPU, SIGXFSZ, SIGPIPE, SIGFPE};
static volatile sig_atomic_t handled;

static void handle(int number)
{
    (void)number;
    handled++;
}

static void run_something(void)
{
    offze_queue *queue = new_queue(NULL);
    assert_queue_works(queue);
    assert_ok(offze_queue_destroy(queue));
}

static void keep_signals(void)
{
    const struct sigaction action = {.sa_handler = handle};
    sigset_t mask;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    run_something();
    for (size_t i = 0; i < 2 * COUNT_OF(signals); i++)
        raise(signals[i / 2]);
    assert_int_equal(handled, 2 * COUNT_OF(signals));
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    assert_true(sigisemptyset(&mask));
}

static void keep_traps(void)
{
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    feenableexcept(traps);
    fesetround(FE_UPWARD);
    offze_queue *queue = new_queue(NULL);
    float *values = new_memory(NULL, OFFZE_MEMORY_PINNED, 3 * sizeof *values);
    assert_ok(divide_launch(queue, ONE_ITEM, values, 0));
    assert_ok(offze_queue_destroy(queue));
    assert_int_equal(fegetexcept(), traps);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
    assert_true(__builtin_isinf(values[0]) && __builtin_isnan(values[1]) && values[2] == 1);
}

static tracked *at_exit;

static void check_at_exit(void)
{
    finish_tracked_buffer(at_exit);
    _exit(EXIT_SUCCESS);
}

static void exit_with_work_in_flight(void)
{
    offze_queue *queue = new_queue(NULL);
    atexit(check_at_exit); /* after the driver's own handler, so that it runs before */
    at_exit = new_tracked_buffer();
    advance_tracked(queue, at_exit, 1);
    exit(EXIT_FAILURE);
}

static void use_deep_stack(int *sum)
{
    volatile char frame[12 << 20];
    for (size_t i = sizeof frame; i > 0; i -= 1024)
        frame[i - 1] = 1;
    *sum = frame[sizeof frame - 1] + frame[1023];
}

static void run_deep_task(void)
{
    int sum = 0;
    offze_queue *queue = new_queue(NULL);
    assert_ok(offze_queue_call(queue, OFFZE_TASK(use_deep_stack), &OFFZE_POINTER(&sum), 1));
    assert_ok(offze_queue_destroy(queue));
    assert_int_equal(sum, 2);
}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {{"signals", keep_signals},
             {"traps", keep_traps},
             {"exit", exit_with_work_in_flight},
             {"stack", run_deep_task}};

static void assert_case_passes(const char *name)
{
    assert_int_equal(run_self("CMOCKA_TEST_ABORT=1", name), 0);
}

static void handlers_stay_the_programs(void **state)
{
    (void)state;
    assert_case_passes("signals");
}

static void traps_stay_the_programs_and_never_fire(void **state)
{
    (void)state;
    assert_case_passes("traps");
}

static void work_in_flight_ends_at_exit(void **state)
{
    (void)state;
    assert_case_passes("exit");
}

static void a_task_has_a_deep_stack_without_a_limit(void **state)
{
    struct rlimit before;
    (void)state;
    getrlimit(RLIMIT_STACK, &before);
#ifdef __SANITIZE_THREAD__
    skip_because("ThreadSanitizer does not run without a limit on the stack");
#endif
    if (setrlimit(RLIMIT_STACK, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) != 0)
        skip_because("the stack has a hard limit");
    assert_case_passes("stack");
    setrlimit(RLIMIT_STACK, &before);
}

static offze_buffer *buffer_from_plugin(uint32_t *host)
{
    offze_buffer *buffer;
    char *self = own_path((char[PATH_MAX]){0});
    void *plugin = dlopen(text_of("%s.plugin.so", self), RTLD_NOW);
    assert_non_null(plugin);
    offze_status (*make_things)(uint32_t *, offze_buffer **) = dlsym(plugin, "make_things");
    assert_ok(make_things(host, &buffer));
    assert_int_equal(dlclose(plugin), 0);
    return buffer;
}

static void a_plugin_leaves_no_dangling_name(void **state)
{
    uint32_t host = 1;
    offze_buffer *buffer = buffer_from_plugin(&host);
    assert_contains(offze_buffer_get_info(buffer)->site.file, "plugin.c");
    assert_string_equal(offze_buffer_get_info(buffer)->type.name, "uint32_t");
    assert_ok(advance_launch(*state, OVER(1), buffer, 1, 2));
    assert_ok(offze_buffer_destroy(buffer));
    assert_int_equal(host, 1 * 3 + 2);
}

static void a_plugin_leaves_no_program(void **state)
{
    enum { LOADS = 200, BYTES_PER_LOAD = 256 }; /* its program takes several kilobytes */
    size_t before = 0;
    (void)state;
    for (int load = -10; load < LOADS; load++) {
        before = load == 0 ? heap_bytes() : before;
        assert_ok(offze_buffer_destroy(buffer_from_plugin(NULL)));
    }
    if (before == 0)
        skip_because("a sanitizer has replaced malloc");
    assert_in_range(heap_bytes(), 0, before + (size_t)LOADS * BYTES_PER_LOAD);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < COUNT_OF(cases); i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            _exit(EXIT_SUCCESS);
        }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handlers_stay_the_programs),
        cmocka_unit_test(traps_stay_the_programs_and_never_fire),
        cmocka_unit_test(work_in_flight_ends_at_exit),
        cmocka_unit_test(a_task_has_a_deep_stack_without_a_limit),
        queue_test(a_plugin_leaves_no_dangling_name),
        cmocka_unit_test(a_plugin_leaves_no_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
