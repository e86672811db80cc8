/* A host in C launches the kernels of kernels.cu through their stubs. */
#include <stdio.h>

#include <offze/offze.h>

#include "kernels.offze.h"
#include "support/test.h"

static offze_queue *queue;

static void a_template_runs_on_buffers(void **state)
{
    (void)state;
    double x[] = {1, 2, 3}, y[] = {10, 20, 30};
    const double expected[] = {-11, -23, -35};
    const float offset = 1;
    offze_buffer *xs, *ys;
    offze_program *program;
    assert_ok(kernels_get_program(&program));
    assert_ok(offze_queue_set_table(queue, program, "offset", &offset, sizeof offset));
    assert_ok(
        offze_buffer_create(OFFZE_BUFFER(const double, .host = x, .range = OFFZE_RANGE(3)), &xs));
    assert_ok(offze_buffer_create(OFFZE_BUFFER(double, .host = y, .range = OFFZE_RANGE(3)), &ys));
    assert_ok(linear_axpy_double_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(3)), 3, 2, xs,
                                        ys, true));
    assert_ok(offze_buffer_destroy(xs));
    assert_ok(offze_buffer_destroy(ys));
    assert_memory_equal(y, expected, sizeof y);
}

typedef struct body {
    float place[3];
    int id;
} body;

static void structs_and_dynamic_shared_memory_are_passed(void **state)
{
    (void)state;
    body bodies[] = {{.id = 1}, {.id = 2}};
    const body extra = {.id = 10};
    const offze_float4 weights = {0, 0, 0, 100};
    offze_buffer *buffer;
    assert_ok(
        offze_buffer_create(OFFZE_BUFFER(body, .host = bodies, .range = OFFZE_RANGE(2)), &buffer));
    assert_ok(swap_ids_launch(queue,
                              OFFZE_ND_RANGE(.global = OFFZE_RANGE(2), .local = OFFZE_RANGE(2)),
                              buffer, extra, weights, 200, NULL, OFFZE_LOCAL(2 * sizeof(int))));
    assert_ok(offze_buffer_destroy(buffer));
    assert_true(bodies[0].id == 312 && bodies[1].id == 311);
}

static void reals_are_added_atomically(void **state)
{
    (void)state;
    float total = 0;
    offze_buffer *buffer;
    assert_ok(
        offze_buffer_create(OFFZE_BUFFER(float, .host = &total, .range = OFFZE_RANGE(1)), &buffer));
    assert_ok(count_halves_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1000)), buffer));
    assert_ok(offze_buffer_destroy(buffer));
    assert_true(total == 500);
}

static void assert_parameter(const char *kernel_name, size_t index, const char *name,
                             const char *type, size_t size, bool is_const)
{
    offze_program *program;
    offze_kernel *kernel;
    assert_ok(kernels_get_program(&program));
    assert_ok(offze_program_find_kernel(program, kernel_name, &kernel));
    const offze_parameter *parameter = offze_kernel_get_parameter(kernel, index);
    assert_string_equal(parameter->name, name);
    assert_string_equal(parameter->type.name, type);
    assert_int_equal(parameter->type.size, size);
    assert_int_equal(parameter->type.is_const, is_const);
}

static void parameters_have_the_types_of_the_source(void **state)
{
    (void)state;
    assert_parameter("linear_axpy_double", 0, "count", "ulong", 8, false);
    assert_parameter("linear_axpy_double", 2, "x", "double", 8, true);
    assert_parameter("swap_ids", 0, "bodies", "struct body", 16, false);
    assert_parameter("swap_ids", 2, "weights", "float4", 16, false);
    assert_parameter("swap_ids", 3, "step", "uchar", 1, false);
    assert_parameter("swap_ids", 4, "arg4", "half", 2, true);
    assert_parameter("overloaded(float*)", 0, "out", "float", 4, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_template_runs_on_buffers),
        cmocka_unit_test(structs_and_dynamic_shared_memory_are_passed),
        cmocka_unit_test(reals_are_added_atomically),
        cmocka_unit_test(parameters_have_the_types_of_the_source),
    };
    if (offze_queue_create(NULL, &queue) != OFFZE_OK)
        return fprintf(stderr, "%s\n", offze_last_error()->message), 1;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return offze_queue_destroy(queue) != OFFZE_OK || failed;
}
