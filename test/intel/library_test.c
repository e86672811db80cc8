/* What the driver compiles of the libraries' own kernels. No other group may come before this. */
#include <offze/algorithms.h>

#include "intel.h"

enum { SPIRV = ZE_MODULE_FORMAT_IL_SPIRV, NATIVE = ZE_MODULE_FORMAT_NATIVE, N = 8 };

/* Since the last call, so many more kernels were used, from so many more files. */
static void assert_built(unsigned kernels, unsigned files)
{
    const bool has_images = strstr(GPUS_WITH_IMAGES, captured_gpu->name);
    const module_counts modules = take_module_counts();
    assert_int_equal(modules.accepted[SPIRV], has_images ? 0 : kernels);
    assert_int_equal(modules.accepted[NATIVE], has_images ? files : 0);
}

static void each_kernel_is_built_once_unless_it_has_an_image(void **state)
{
    uint64_t *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, (N + 1) * sizeof *memory);
    const offze_arg all = OFFZE_POINTER(memory), last = OFFZE_POINTER(memory + N);
    take_module_counts();
    assert_ok(offze_queue_reduce(
        *state, OFFZE_REDUCTION(float, .x = all, .count = N, .device_result = last)));
    assert_built(1, 1);
    assert_ok(offze_queue_reduce(
        *state, OFFZE_REDUCTION(double, .x = all, .count = N, .device_result = last)));
    assert_built(1, 0);
    assert_ok(offze_queue_reduce(
        *state, OFFZE_REDUCTION(float, .x = all, .count = N, .device_result = last)));
    assert_built(0, 0);
    assert_ok(offze_queue_scan(*state, OFFZE_SCAN(uint32_t, .from = all, .count = N)));
    assert_built(1, 1);
    assert_ok(offze_queue_sort(*state, OFFZE_SORT(uint32_t, .keys = all, .count = N)));
    assert_built(1, 1);
    assert_ok(offze_memory_free(memory));
}

int run_library_tests(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(each_kernel_is_built_once_unless_it_has_an_image)};
    return cmocka_run_group_tests_name("library", tests, NULL, NULL);
}
