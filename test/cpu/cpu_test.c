/* What the CPU driver needs of a machine, and what it takes. Most cases need a fresh process. */
#include <dlfcn.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "support/fixture.h"
#include "support/host.h"

#include "bare.offze.h"
#include "kernels.offze.h"

enum { ITEMS = 10000, MOST_TRIES = 600 };

#define ALL OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS))

/* The parent never opens the driver, so each child finds its own environment. */
static void in_child(void (*run)(void), const char *const *settings)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child > 0) {
        assert_int_equal(wait_for_child(child), 0);
        return;
    }
    assert_int_equal(child, 0);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    for (; *settings; settings++)
        putenv((char *)*settings);
    run();
    _exit(EXIT_SUCCESS);
}

#define assert_passes(run, ...) in_child(run, (const char *const[]){__VA_ARGS__, NULL})

static void run_squares(bool is_bare)
{
    offze_queue *queue = new_queue(NULL);
    int *values = new_memory(NULL, OFFZE_MEMORY_PINNED, ITEMS * sizeof *values);
    assert_ok(is_bare ? bare_square_launch(queue, ALL, values) : square_launch(queue, ALL, values));
    assert_ok(offze_queue_destroy(queue));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(values[i], i * i);
    assert_ok(offze_memory_free(values));
}

static void run_native(void)
{
    run_squares(false);
}

static void run_bare(void)
{
    run_squares(true);
}

static void a_native_image_needs_no_compiler_and_no_folder(void **state)
{
    (void)state;
    assert_passes(run_native, "OFFZE_CC=absent", "PATH=/absent", "TMPDIR=/dev/null/absent",
                  "OFFZE_CACHE_DIR=/dev/null/absent");
}

static void miss_the_compiler(void)
{
    assert_fails(bare_square_launch(new_queue(NULL), ALL, NULL), OFFZE_ERROR_BUILD, "OFFZE_CC");
}

static void spirv_is_compiled_once(void **state)
{
    const char *cache = text_of("OFFZE_CACHE_DIR=%s", scratch_path("once"));
    glob_t files;
    (void)state;
    assert_passes(miss_the_compiler, cache, "OFFZE_CC=absent");
    assert_passes(run_bare, cache);
    assert_passes(run_bare, cache, "OFFZE_CC=absent");

    assert_int_equal(glob(scratch_path("once/*"), 0, NULL, &files), 0);
    size_t size;
    char *bytes = read_whole_file(files.gl_pathv[0], &size);
    bytes[size - 1] ^= 1;
    write_whole_file(files.gl_pathv[0], bytes, size);
    assert_passes(miss_the_compiler, cache, "OFFZE_CC=absent");
    assert_passes(run_bare, cache);
    free(bytes);
    globfree(&files);
}

static void run_bare_without_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    run_bare();
}

static void spirv_is_compiled_in_a_bare_job(void **state)
{
    (void)state;
    assert_passes(run_bare_without_children, "OFFZE_CACHE_DIR=/dev/null/absent",
                  access("/usr/bin/cc", X_OK) == 0 ? "PATH=/absent" : NULL);
}

static cpu_set_t cores_of(pid_t thread)
{
    cpu_set_t cores;
    assert_int_equal(sched_getaffinity(thread, sizeof cores, &cores), 0);
    return cores;
}

static void use_all_cores_under_openmp(void)
{
    const cpu_set_t given = cores_of(0);
    assert_non_null(dlopen("libgomp.so.1", RTLD_NOW));
    const cpu_set_t bound = cores_of(0);
    assert_int_equal(CPU_COUNT(&bound), 1);
    run_native();
    cpu_set_t used = cores_of(0);
    assert_true(CPU_EQUAL(&used, &bound));
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    for (char **path = threads.gl_pathv; *path; path++) {
        const cpu_set_t own = cores_of((pid_t)strtol(basename(*path), NULL, 10));
        CPU_OR(&used, &used, &own);
    }
    assert_true(CPU_EQUAL(&used, &given));
}

static void openmp_binds_only_its_own_threads(void **state)
{
    const cpu_set_t given = cores_of(0);
    (void)state;
    if (CPU_COUNT(&given) == 1)
        skip_because("it needs several cores");
    assert_passes(use_all_cores_under_openmp, "OMP_PROC_BIND=true");
}

static void expect_threads(void)
{
    assert_int_equal(selected_info()->compute_units, number_from_environment("EXPECTED", 0));
    run_native();
}

static void expect_one_thread_on_one_core(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    expect_threads();
}

static void a_process_has_a_thread_for_each_of_its_cores(void **state)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    (void)state;
    assert_passes(expect_one_thread_on_one_core, "EXPECTED=1");
    assert_passes(expect_threads, "EXPECTED=1", text_of("OMPI_COMM_WORLD_LOCAL_SIZE=%ld", cores));
    assert_passes(expect_threads, "EXPECTED=1",
                  text_of("SLURM_STEP_TASKS_PER_NODE=%ld(x3)", cores));
    assert_passes(expect_threads, "EXPECTED=5", "OFFZE_CPU_THREADS=5");
}

static long count_switches(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

/* A thread that spins takes time, and one that naps gives up its core more often than this does. */
static void fall_asleep(void)
{
    enum { NAP_MICROSECONDS = 50000 };
    run_native();
    for (int tries = 0;; tries++) {
        const long switches = count_switches();
        const clock_t ticks = clock();
        usleep(NAP_MICROSECONDS);
        if (count_switches() - switches <= 1 && clock() - ticks < CLOCKS_PER_SEC / 500)
            return;
        assert_true(tries < MOST_TRIES);
    }
}

static void idle_threads_sleep(void **state)
{
    (void)state;
#ifdef __SANITIZE_THREAD__
    skip_because("ThreadSanitizer has a thread that wakes now and then");
#endif
    assert_passes(fall_asleep, "OFFZE_CPU_THREADS=3");
}

static void fill_the_memory(void)
{
    void *first = new_memory(NULL, OFFZE_MEMORY_DEVICE, 40 << 20), *second;
    assert_int_equal(selected_info()->memory_bytes, 64 << 20);
    assert_int_equal(offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, 40 << 20, &second),
                     OFFZE_ERROR_OUT_OF_MEMORY);
    assert_ok(offze_memory_free(first));
    assert_ok(offze_memory_free(new_memory(NULL, OFFZE_MEMORY_DEVICE, 40 << 20)));
}

static void name_the_variable(void)
{
    assert_fails(offze_device_select("cpu", &(offze_device *){NULL}), OFFZE_ERROR_NO_DEVICE,
                 getenv("EXPECTED"));
}

static void memory_is_as_set_and_bad_settings_are_named(void **state)
{
    (void)state;
    assert_passes(fill_the_memory, "OFFZE_CPU_MEMORY=64M");
    assert_passes(name_the_variable, "OFFZE_CPU_MEMORY=4GiB", "EXPECTED=OFFZE_CPU_MEMORY");
    assert_passes(name_the_variable, "OFFZE_CPU_THREADS=0", "EXPECTED=OFFZE_CPU_THREADS");
}

static void post_to_a_kernel(void)
{
    offze_queue *queue = new_queue(NULL);
    int *numbers = new_memory(NULL, OFFZE_MEMORY_PINNED, 4 * sizeof *numbers);
    numbers[0] = numbers[1] = numbers[2] = 0;
    alarm(100);
    assert_ok(poll_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), numbers));
    while (!__atomic_load_n(&numbers[2], __ATOMIC_SEQ_CST))
        sched_yield();
    __atomic_store_n(&numbers[1], 7, __ATOMIC_SEQ_CST);
    __atomic_store_n(&numbers[0], 1, __ATOMIC_SEQ_CST);
    assert_ok(offze_queue_wait(queue));
    assert_int_equal(numbers[3], 7);
}

static void a_kernel_starts_without_a_wait_and_rereads_a_volatile_struct(void **state)
{
    (void)state;
    assert_passes(post_to_a_kernel, "OFFZE_CPU_THREADS=1");
}

static void take_a_lock(void)
{
    const offze_range group = OFFZE_RANGE(50);
    offze_queue *queue = new_queue(NULL);
    int *total = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *total);
    alarm(100);
    assert_ok(
        count_under_lock_launch(queue, OFFZE_ND_RANGE(.global = group, .local = group), total));
    assert_ok(offze_queue_wait(queue));
    assert_int_equal(*total, 50);
}

static void work_items_between_barriers_may_spin_for_a_lock(void **state)
{
    (void)state;
    assert_passes(take_a_lock, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_native_image_needs_no_compiler_and_no_folder),
        cmocka_unit_test(spirv_is_compiled_once),
        cmocka_unit_test(spirv_is_compiled_in_a_bare_job),
        cmocka_unit_test(openmp_binds_only_its_own_threads),
        cmocka_unit_test(a_process_has_a_thread_for_each_of_its_cores),
        cmocka_unit_test(idle_threads_sleep),
        cmocka_unit_test(memory_is_as_set_and_bad_settings_are_named),
        cmocka_unit_test(a_kernel_starts_without_a_wait_and_rereads_a_volatile_struct),
        cmocka_unit_test(work_items_between_barriers_may_spin_for_a_lock),
    };
    setenv("OFFZE_DEVICE", "cpu", 1);
    unsetenv("OFFZE_STRICT");
    unsetenv("OFFZE_CPU_THREADS");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
