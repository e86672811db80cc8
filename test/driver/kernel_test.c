/* Launches, and the parts of OpenCL C that a lowering could lose. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "fixture.h"
#include "spirv/module.h"

/* A kernel whose first parameter is `size` bytes of zeroed host memory. */
static ze_kernel_handle_t kernel_with_output(const char *name, void *out_address, size_t size)
{
    ze_kernel_handle_t kernel = new_kernel(the.module, name);
    void *out = new_memory(ZE_MEMORY_TYPE_HOST, size);
    set_argument(kernel, 0, out);
    memcpy(out_address, &out, sizeof out);
    return kernel;
}

static ze_kernel_properties_t properties_of(ze_kernel_handle_t kernel)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    assert_ze(zeKernelGetProperties(kernel, &properties));
    return properties;
}

static void ids_hold_in_three_dimensions_with_offsets(void **state)
{
    enum { ITEMS = 4 * 5 * 3 * 2 * 2 * 7 };
    const uint32_t local[] = {4, 3, 2}, groups[] = {5, 2, 7}, offset[] = {1, 4000000000U, 30};
    uint64_t(*out)[3][5];
    ze_kernel_handle_t kernel = kernel_with_output("ids", &out, ITEMS * sizeof *out);
    ze_command_list_handle_t list = new_immediate_list();
    const ze_group_count_t count = {groups[0], groups[1], groups[2]};
    (void)state;
    assert_ze(zeKernelSetGroupSize(kernel, local[0], local[1], local[2]));
    assert_ze(zeKernelSetGlobalOffsetExp(kernel, offset[0], offset[1], offset[2]));
    assert_ze(zeCommandListAppendLaunchKernel(list, kernel, &count, NO_EVENTS));
    finish(list);
    for (size_t item = 0; item < ITEMS; item++) {
        for (size_t axis = 0, rest = item; axis < 3; axis++) {
            size_t extent = local[axis] * groups[axis], id = rest % extent;
            const uint64_t expected[] = {id + offset[axis], id % local[axis], id / local[axis],
                                         local[axis], groups[axis]};
            assert_memory_equal(out[item][axis], expected, sizeof expected);
            rest /= extent;
        }
    }
}

static void arguments_of_every_shape_arrive(void **state)
{
    const int8_t small = -3;
    const struct {
        char tag;
        double weight;
        int16_t parts[3];
    } whole = {1, 0.5, {0, 0, 200}};
    const float four[4] = {1, 2, 3, 4};
    const uint16_t medium = 60000;
    const int32_t three[4] = {5, 6, 7};
    const int64_t large = -(INT64_C(1) << 40);
    int32_t *table = (int32_t *)new_memory(ZE_MEMORY_TYPE_SHARED, 16) + 1;
    double *out;
    ze_kernel_handle_t kernel = kernel_with_output("mixed", &out, 8 * sizeof *out);
    (void)state;
    table[1] = 99;
    set_argument(kernel, 1, small);
    set_argument(kernel, 2, whole);
    set_argument(kernel, 3, four);
    set_argument(kernel, 4, medium);
    set_argument(kernel, 5, three);
    set_argument(kernel, 6, large);
    set_argument(kernel, 7, table);
    assert_ze(zeKernelSetArgumentValue(kernel, 8, sizeof(void *), NULL));
    run(kernel, 1);
    assert_memory_equal(out, ((double[]){-3, 201.5, 41, 60000, 75, -0x1p40, 99, 1}),
                        8 * sizeof *out);
}

static void local_arguments_lie_beside_static_local_memory(void **state)
{
    ze_device_compute_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    const ze_group_count_t one = {1, 1, 1};
    int64_t *out;
    ze_kernel_handle_t kernel = kernel_with_output("mirror", &out, 24 * sizeof *out);
    (void)state;
    assert_ze(zeDeviceGetComputeProperties(the.device, &device));
    assert_in_range(properties_of(kernel).localMemSize, 8 * sizeof(int32_t), 256);
    assert_ze(zeKernelSetGroupSize(kernel, 8, 1, 1));
    assert_ze(zeKernelSetArgumentValue(kernel, 2, 8 * sizeof(int64_t), NULL));
    assert_ze(zeKernelSetArgumentValue(kernel, 1, device.maxSharedLocalMemory, NULL));
    assert_refused(zeCommandListAppendLaunchKernel(new_immediate_list(), kernel, &one, NO_EVENTS),
                   OUT_OF_DEVICE_MEMORY);
    const size_t sizes[] = {9, device.maxSharedLocalMemory - 512};
    for (int round = 0; round < 2; round++) {
        memset(out, 0, 24 * sizeof *out);
        assert_ze(zeKernelSetArgumentValue(kernel, 1, sizes[round], NULL));
        run(kernel, 3);
        for (int i = 0; i < 24; i++)
            assert_int_equal(out[i], (8 - i % 8) * 10101);
    }
}

static void bad_arguments_and_groups_are_refused(void **state)
{
    const ze_group_count_t one = {1, 1, 1};
    const uint64_t wide = 0;
    uint32_t *out;
    ze_kernel_handle_t kernel = kernel_with_output("advance", &out, 4 * 8192);
    ze_kernel_properties_t properties = properties_of(kernel);
    uint32_t limit = properties.maxSubgroupSize * properties.maxNumSubgroups;
    (void)state;
    assert_true(properties.numKernelArgs == 2 || properties.numKernelArgs == 2 + OFZ_HIDDEN_COUNT);
    assert_refused(zeKernelSetArgumentValue(kernel, properties.numKernelArgs, 4, &wide),
                   INVALID_KERNEL_ARGUMENT_INDEX);
    assert_refused(zeKernelSetArgumentValue(kernel, 1, 8, &wide), INVALID_KERNEL_ARGUMENT_SIZE);
    assert_refused(zeCommandListAppendLaunchKernel(new_immediate_list(), kernel, &one, NO_EVENTS),
                   INVALID_ARGUMENT);
    assert_refused(zeKernelSetGroupSize(kernel, 1, 0, 1), INVALID_GROUP_SIZE_DIMENSION);
    assert_refused(zeKernelSetGroupSize(kernel, limit / 2 + 1, 2, 1), INVALID_GROUP_SIZE_DIMENSION);
    assert_refused(zeKernelSetGroupSize(new_kernel(the.module, "mirror"), 4, 1, 1),
                   INVALID_GROUP_SIZE_DIMENSION);

    assert_in_range(limit, 256, 8192);
    assert_ze(zeKernelSetGroupSize(kernel, limit, 1, 1));
    set_argument(kernel, 1, limit);
    run(kernel, 0);
    run(kernel, 1);
    assert_int_equal(out[limit - 1], limit);
}

static void suggested_groups_divide_and_fit(void **state)
{
    static const uint32_t extents[] = {1, 2, 7, 96, 1000, 4099, 1000000, 1 << 24, UINT32_MAX};
    ze_kernel_handle_t kernel = new_kernel(the.module, "advance");
    uint32_t x, y, z;
    (void)state;
    for (size_t i = 0; i < 9 * 9 * 9; i++) {
        uint32_t width = extents[i % 9], height = extents[i / 9 % 9], depth = extents[i / 81];
        assert_ze(zeKernelSuggestGroupSize(kernel, width, height, depth, &x, &y, &z));
        assert_ze(zeKernelSetGroupSize(kernel, x, y, z));
        assert_true(width % x == 0 && height % y == 0 && depth % z == 0);
        assert_true(width != 1000000 || x >= 128);
    }
    assert_ze(zeKernelSuggestGroupSize(new_kernel(the.module, "mirror"), 1024, 1, 1, &x, &y, &z));
    assert_int_equal(x, 8);
    assert_refused(zeKernelSuggestGroupSize(kernel, 4, 0, 1, &x, &y, &z),
                   INVALID_GLOBAL_WIDTH_DIMENSION);
}

static void atomics_of_both_widths_lose_nothing(void **state)
{
    enum { ITEMS = 1024, SUM = ITEMS * (ITEMS - 1) / 2 };
    int32_t *narrow;
    int64_t *wide = new_memory(ZE_MEMORY_TYPE_SHARED, 3 * sizeof *wide);
    ze_kernel_handle_t kernel = new_kernel(the.module, "atomics");
    (void)state;
    narrow = new_memory(ZE_MEMORY_TYPE_SHARED, 5 * sizeof *narrow);
    set_argument(kernel, 0, narrow);
    set_argument(kernel, 1, wide);
    assert_ze(zeKernelSetGroupSize(kernel, 32, 1, 1));
    run(kernel, ITEMS / 32);
    assert_memory_equal(narrow, ((int32_t[]){SUM, ITEMS - 1, 1 - ITEMS, ITEMS, 2 * ITEMS}),
                        5 * sizeof *narrow);
    assert_memory_equal(
        wide, ((int64_t[]){(int64_t)SUM << 32, (ITEMS - INT64_C(1)) << 32, (int64_t)ITEMS << 33}),
        3 * sizeof *wide);
}

static void assert_close(double actual, double expected, double tolerance)
{
    if (!(fabs(actual / expected - 1) <= tolerance))
        fail_now("%.17g is not %.17g", actual, expected);
}

static void math_built_ins_agree_with_the_host(void **state)
{
    const float single = 0.75F;
    const double x = single, y = 1.75;
    const double expected[] = {sin(x), cos(x),      exp(x),    pow(x, 2.5), hypot(x, 2), 10 * x,
                               log(y), atan2(y, 2), y * y + 1, 1,           255,         3};
    double *out;
    ze_kernel_handle_t kernel = kernel_with_output("math", &out, sizeof expected);
    (void)state;
    set_argument(kernel, 1, single);
    set_argument(kernel, 2, y);
    run(kernel, 1);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_close(out[i], expected[i], i < 6 ? 2e-6 : 2e-15);
}

static void built_ins_take_the_widest_vectors(void **state)
{
    enum { HALF_ONE = 0x3c00, HALF_SIXTEENTH = 0x40 }; /* the bits of 1, and a step of 1/16 */
    uint16_t *halves = new_memory(ZE_MEMORY_TYPE_HOST, 32 * sizeof *halves);
    double(*values)[16];
    ze_kernel_handle_t kernel = kernel_with_output("wide_math", &values, 7 * sizeof *values);
    (void)state;
    for (int i = 0; i < 16; i++)
        values[0][i] = 1 + i / 16.0;
    set_argument(kernel, 1, halves);
    run(kernel, 1);
    for (int i = 0; i < 16; i++) {
        double x = values[0][i];
        assert_close(values[1][i], sin(x), 2e-15);
        assert_close(values[2][i], cos(x), 2e-15);
        assert_close(values[3][i], pow(x, 3 * x), 4e-15);
        assert_close(values[4][i], exp(x), 1e-3);
        assert_close(values[5][i], fmin(fmax(x * x + x, 2.5), 5), 0);
        assert_close(values[6][i], x < 1.5 ? -x : x, 0);
        assert_int_equal(halves[16 + i], HALF_ONE + i * HALF_SIXTEENTH);
    }
    for (int i = 1; i <= 3; i++)
        assert_int_equal(halves[3 + i], HALF_ONE + i * HALF_SIXTEENTH);
}

static void structs_are_zeroed_and_copied_whole(void **state)
{
    const int32_t index = 4;
    int32_t(*blocks)[40];
    ze_kernel_handle_t kernel = kernel_with_output("blocks", &blocks, 3 * sizeof *blocks);
    (void)state;
    blocks[0][0] = index;
    for (int i = 0; i < 40; i++)
        blocks[1][i] = i + 1;
    set_argument(kernel, 1, index);
    run(kernel, 1);
    for (int i = 0; i < 40; i++) {
        assert_int_equal(blocks[1][i], i == index ? 111 : 0);
        assert_int_equal(blocks[2][i], i + 1);
    }
}

static void the_largest_group_has_room_for_its_private_arrays(void **state)
{
    uint32_t *out;
    ze_kernel_handle_t kernel = kernel_with_output("hoard", &out, 4 * 8192);
    ze_kernel_properties_t properties = properties_of(kernel);
    uint32_t limit = properties.maxSubgroupSize * properties.maxNumSubgroups;
    (void)state;
    assert_true(properties.privateMemSize >= 4096 * sizeof *out);
    assert_ze(zeKernelSetGroupSize(kernel, limit, 1, 1));
    run(kernel, 1);
    for (uint32_t i = 0; i < limit; i++)
        assert_int_equal(out[i], 3 * i);
}

static void a_kernel_gets_a_wider_range_while_other_lists_run_it(void **state)
{
    enum { LISTS = 4, WIDEST = 4, ROUNDS = 5000000 };
    ze_command_list_handle_t lists[LISTS];
    ze_kernel_handle_t kernel = new_kernel(the.module, "churn");
    uint32_t *values = new_memory(ZE_MEMORY_TYPE_HOST, LISTS * sizeof *values);
    (void)state;
    for (size_t i = 0; i < LISTS; i++)
        lists[i] = new_immediate_list();
    assert_ze(zeKernelSetGroupSize(kernel, 1, 1, 1));
    for (uint32_t width = 1; width <= WIDEST; width++) {
        for (size_t i = 0; i < LISTS; i++) {
            const bool is_wide = i == LISTS - 1;
            const uint32_t *value = &values[i], rounds = is_wide ? 0 : ROUNDS;
            const ze_group_count_t groups = {is_wide ? width : 1, 1, 1};
            set_argument(kernel, 0, value);
            set_argument(kernel, 1, rounds);
            assert_ze(zeCommandListAppendLaunchKernel(lists[i], kernel, &groups, NO_EVENTS));
        }
        for (size_t i = 0; i < LISTS; i++)
            finish(lists[i]);
        assert_true(values[0] != 0 && values[1] == values[0] && values[2] == values[0]);
    }
}

static void printf_reaches_standard_output(void **state)
{
    const int32_t number = 43;
    char text[64] = "";
    ze_kernel_handle_t kernel = new_kernel(the.module, "greet");
    FILE *capture = tmpfile();
    int original = dup(STDOUT_FILENO);
    (void)state;
    if (!capture || original < 0)
        fail_now("cannot capture standard output");
    set_argument(kernel, 0, number);
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    run(kernel, 1);
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    assert_true(pread(fileno(capture), text, sizeof text - 1, 0) >= 0);
    fclose(capture);
    assert_string_equal(text, "hello 43 21.5\n");
}

int run_kernel_tests(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(ids_hold_in_three_dimensions_with_offsets),
        driver_test(arguments_of_every_shape_arrive),
        driver_test(local_arguments_lie_beside_static_local_memory),
        driver_test(bad_arguments_and_groups_are_refused),
        driver_test(suggested_groups_divide_and_fit),
        driver_test(atomics_of_both_widths_lose_nothing),
        driver_test(math_built_ins_agree_with_the_host),
        driver_test(built_ins_take_the_widest_vectors),
        driver_test(structs_are_zeroed_and_copied_whole),
        driver_test(the_largest_group_has_room_for_its_private_arrays),
        driver_test(a_kernel_gets_a_wider_range_while_other_lists_run_it),
        driver_test(printf_reaches_standard_output),
    };
    return cmocka_run_group_tests_name("kernels", tests, NULL, NULL);
}
