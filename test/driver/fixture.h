/* A program that knows only Level Zero, on the bundled driver that OFFZE_DEVICE names. */
#ifndef OFZ_TEST_DRIVER_FIXTURE_H
#define OFZ_TEST_DRIVER_FIXTURE_H

#include <level_zero/ze_api.h>
#include <stdbool.h>

#include "support/test.h"

#define assert_result(call, expected)                                                              \
    do {                                                                                           \
        ze_result_t actual_result = (call);                                                        \
        if (actual_result != (expected))                                                           \
            fail_now("%s gave %#x, not %s", #call, actual_result, #expected);                      \
    } while (0)

#define assert_ze(call) assert_result(call, ZE_RESULT_SUCCESS)
#define assert_refused(call, error) assert_result(call, ZE_RESULT_ERROR_##error)
#define assert_not_ready(call) assert_result(call, ZE_RESULT_NOT_READY)

#define FOREVER UINT64_MAX
#define MILLISECOND UINT64_C(1000000)
#define NO_EVENTS NULL, 0, NULL

typedef struct image {
    uint8_t *bytes; /* NULL if the build could not make it */
    size_t size;
} image;

typedef struct test_setting {
    const char *backend; /* "cpu" or "cuda" */
    char driver_path[4096];
    bool has_company; /* the loader has a second driver */
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    image spirv, native, foreign; /* of kernels.cl; the last is for the other back end */
    ze_module_handle_t module;
} test_setting;

extern test_setting the;

/* Returns 0, or the status to exit with. */
int open_driver(bool beside_another);
int close_driver(void);

/* What these make lasts until the test ends: list each test with driver_test. */
#define driver_test(test) cmocka_unit_test_teardown(test, release_objects)
int release_objects(void **state);

void *new_memory(ze_memory_type_t type, size_t size); /* zeroed, unless it is device memory */
ze_command_list_handle_t new_immediate_list(void);
ze_command_list_handle_t new_regular_list(void);
ze_command_queue_handle_t new_queue(void);
ze_fence_handle_t new_fence(ze_command_queue_handle_t queue, ze_fence_flags_t flags);
ze_event_handle_t new_event(ze_event_pool_flags_t flags); /* host-visible besides */
ze_kernel_handle_t new_kernel(ze_module_handle_t module, const char *name);

/* `module` is made to last until the test ends. `log` gets the build log, if it is not NULL. */
ze_result_t try_module(ze_module_format_t format, image code,
                       const ze_module_constants_t *constants, ze_module_handle_t *module,
                       char log[256]);

#define set_argument(kernel, index, value) set_bytes(kernel, index, &(value), sizeof(value))
void set_bytes(ze_kernel_handle_t kernel, uint32_t index, const void *value, size_t size);

void finish(ze_command_list_handle_t list);

/* Launches groups in a row on a list of its own, and waits. */
void run(ze_kernel_handle_t kernel, uint32_t group_count);

/* Appends `*value = *value * 3 + term` with the kernel "advance". */
void append_step(ze_command_list_handle_t list, ze_kernel_handle_t kernel, uint32_t *value,
                 uint32_t term, ze_event_handle_t signal, ze_event_handle_t wait);

int run_device_tests(void);
int run_memory_tests(void);
int run_event_tests(void);
int run_list_tests(void);
int run_module_tests(void);
int run_kernel_tests(void);
int run_recent_tests(void);

#endif
