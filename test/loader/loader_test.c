/* The library without a loader, through one, and beside another user of it. A process initializes
 * Level Zero only once, so each test runs in its own: test_loader [TEST]. */
#include <dlfcn.h>

#include "kernels.offze.h"
#include "support/fixture.h"
#include "support/host.h"

enum { LOADER = 0, BUNDLED_CPU = 2, N = 100 };

#define INTEL_DRIVER "libze_intel_gpu.so.1"

static void *open_or_skip(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY);
    if (!handle)
        skip_because(text_of("%s", dlerror()));
    return handle;
}

/* What a program that knows nothing of offze calls. */
#define RAW(name) ((__typeof__(&(name)))dlsym(open_or_skip("libze_loader.so.1"), #name))

static void load_drivers(const char *list)
{
    assert_int_equal(setenv("ZE_ENABLE_ALT_DRIVERS", list, 1), 0);
}

static void require_no_intel_gpu(void)
{
    open_or_skip(INTEL_DRIVER);
    if (access("/dev/dri", F_OK) == 0)
        skip_because("this machine may have an Intel GPU");
}

static void assert_loader_has(size_t device_count)
{
    open_or_skip("libze_loader.so.1");
    const offze_driver_info *loader = offze_driver_get_info(LOADER);
    const char *folder = getenv("EXPECTED_LOADER");
    assert_contains(loader->path, text_of("%s/libze_loader.so.1", folder ? folder : ""));
    assert_int_equal(loader->device_count, device_count);
    assert_int_equal(loader->problem != NULL, device_count == 0);
}

/* One buffer goes round the first `device_count` CPU devices, in a launch and a graph on each. */
static void assert_offze_works(size_t device_count)
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(int, .host = values, .range = OFFZE_RANGE(N)));
    for (size_t i = 0; i < device_count; i++) {
        offze_device *device;
        offze_graph *graph;
        assert_ok(offze_device_select(text_of("cpu:%zu", i), &device));
        offze_queue *queue = new_queue(device);
        assert_ok(add_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), buffer, 3));
        assert_ok(offze_queue_begin_graph(queue));
        assert_ok(add_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(N)), buffer, 4));
        assert_ok(offze_queue_end_graph(queue, &graph));
        assert_ok(offze_graph_replay(graph));
        assert_ok(offze_graph_destroy(graph));
        assert_ok(offze_queue_destroy(queue));
    }
    assert_ok(offze_buffer_destroy(buffer));
    for (int i = 0; i < N; i++)
        assert_int_equal(values[i], i + 7 * device_count);
}

static void assert_only_intel_is_missing(void)
{
    offze_device *device;
    assert_fails(offze_device_select("intel", &device), OFFZE_ERROR_NO_DEVICE, "intel",
                 offze_driver_get_info(LOADER)->problem);
    assert_int_not_equal(selected_info()->backend, OFFZE_BACKEND_INTEL);
    assert_offze_works(1);
}

static void no_loader(void **state)
{
    (void)state;
    assert_string_equal(offze_driver_get_info(LOADER)->path, "");
    assert_contains(offze_driver_get_info(LOADER)->problem, "libze_loader.so.1");
    assert_only_intel_is_missing();
}

static void intel_driver_without_a_gpu(void **state)
{
    (void)state;
    require_no_intel_gpu();
    assert_loader_has(0);
    assert_only_intel_is_missing();
}

static void one_driver(void **state)
{
    (void)state;
    load_drivers(CPU_DRIVER);
    assert_loader_has(1);
    assert_int_equal(offze_driver_get_info(BUNDLED_CPU)->device_count, 0); /* not listed twice */
    assert_offze_works(1);
}

static void two_drivers(void **state)
{
    (void)state;
    load_drivers(CPU_DRIVER "," SECOND_DRIVER);
    assert_loader_has(2);
    assert_offze_works(2);
}

static void beside_intel_driver_without_a_gpu(void **state)
{
    (void)state;
    require_no_intel_gpu();
    load_drivers(INTEL_DRIVER "," CPU_DRIVER);
    assert_loader_has(1);
    assert_offze_works(1);
}

typedef struct other_user {
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    int *memory;
} other_user;

static other_user start_other_user(void)
{
    ze_driver_handle_t drivers[3];
    ze_device_handle_t device;
    uint32_t count = 0;
    assert_ze(RAW(zeInit)(0));
    assert_ze(RAW(zeDriverGet)(&count, NULL));
    assert_int_equal(count, 2);
    assert_ze(RAW(zeDriverGet)(&count, drivers));
    assert_ze(RAW(zeDeviceGet)(drivers[0], &(uint32_t){1}, &device));

    const ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                           .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    const ze_host_mem_alloc_desc_t memory = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    other_user user;
    assert_ze(RAW(zeContextCreate)(drivers[0], &context, &user.context));
    assert_ze(RAW(zeCommandListCreateImmediate)(user.context, device, &queue, &user.list));
    assert_ze(RAW(zeMemAllocHost)(user.context, &memory, sizeof(int), 0, (void **)&user.memory));
    return user;
}

static void finish_other_user(other_user user)
{
    const int value = 12345;
    assert_ze(RAW(zeCommandListAppendMemoryCopy)(user.list, user.memory, &value, sizeof value, NULL,
                                                 0, NULL));
    assert_int_equal(*user.memory, value);
    assert_ze(RAW(zeMemFree)(user.context, user.memory));
    assert_ze(RAW(zeCommandListDestroy)(user.list));
    assert_ze(RAW(zeContextDestroy)(user.context));
}

static void another_user_starts_first(void **state)
{
    (void)state;
    load_drivers(CPU_DRIVER "," SECOND_DRIVER);
    other_user user = start_other_user();
    assert_offze_works(2);
    finish_other_user(user);
    assert_offze_works(2);
}

static void another_user_starts_later(void **state)
{
    (void)state;
    load_drivers(CPU_DRIVER "," SECOND_DRIVER);
    assert_offze_works(2);
    finish_other_user(start_other_user());
    assert_offze_works(2);
}

static void another_user_has_failed_to_start(void **state)
{
    (void)state;
    require_no_intel_gpu();
    assert_int_not_equal(RAW(zeInit)(ZE_INIT_FLAG_GPU_ONLY), ZE_RESULT_SUCCESS);
    assert_only_intel_is_missing();
}

static void another_user_does_not_get_the_bundled_driver(void **state)
{
    (void)state;
    require_no_intel_gpu();
    assert_offze_works(1);
    assert_null(getenv("ZE_ENABLE_ALT_DRIVERS"));
    assert_null(dlsym(RTLD_DEFAULT, "zeGetGlobalProcAddrTable"));
    assert_int_not_equal(RAW(zeInit)(0), ZE_RESULT_SUCCESS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_loader),
        cmocka_unit_test(intel_driver_without_a_gpu),
        cmocka_unit_test(one_driver),
        cmocka_unit_test(two_drivers),
        cmocka_unit_test(beside_intel_driver_without_a_gpu),
        cmocka_unit_test(another_user_starts_first),
        cmocka_unit_test(another_user_starts_later),
        cmocka_unit_test(another_user_has_failed_to_start),
        cmocka_unit_test(another_user_does_not_get_the_bundled_driver),
    };
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
        return cmocka_run_group_tests_name(argv[1], tests, NULL, NULL);
    }

    unsetenv("OFFZE_DEVICE");
    unsetenv("OFFZE_STRICT");
    unsetenv("ZE_ENABLE_ALT_DRIVERS");
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        bool hides_loader = tests[i].test_func == no_loader;
        int status = run_self(hides_loader ? "LD_AUDIT=" HIDE_LOADER : "LD_AUDIT=", tests[i].name);
        if (status != 0)
            print_error("%s ended with status %d\n", tests[i].name, status);
        failures += status != 0;
    }
    return failures > 0;
}
