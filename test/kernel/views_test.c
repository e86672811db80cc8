/* Pointers in structs that are passed by value, in each language of kernels. */
#include "support/fixture.h"
#include "support/host.h"

#include "views_1_2.offze.h"
#include "views_3_0.offze.h"
#include "views_cpp.offze.h"

typedef struct view {
    const int32_t *values;
    int32_t stride;
} view;

typedef struct target {
    char tag;
    int64_t *rows[2];
} target;

static offze_status (*const languages[])(offze_program **) = {
    views_1_2_get_program, views_3_0_get_program, views_cpp_get_program};

static offze_kernel *kernel_in(size_t language, const char *name)
{
    offze_program *program;
    offze_kernel *kernel;
    assert_ok(languages[language](&program));
    assert_ok(offze_program_find_kernel(program, name, &kernel));
    return kernel;
}

static int32_t *new_squares(size_t count)
{
    int32_t *squares = new_memory(selected_device(), OFFZE_MEMORY_PINNED, count * sizeof *squares);
    for (size_t i = 0; i < count; i++)
        squares[i] = (int32_t)(i * i);
    return squares;
}

static void a_kernel_reads_and_writes_through_them(void **state)
{
    int32_t *squares = new_squares(12);
    int64_t *out = new_memory(selected_device(), OFFZE_MEMORY_PINNED, 4 * sizeof *out);
    const view from = {squares, 3};
    const target to = {5, {out, out + 2}};
    for (size_t language = 0; language < COUNT_OF(languages); language++) {
        const int32_t scale = 10 + (int32_t)language;
        const offze_arg args[] = {OFFZE_VALUE(view, from), OFFZE_VALUE(int32_t, scale),
                                  OFFZE_VALUE(target, to)};
        assert_ok(offze_queue_launch(
            *state, kernel_in(language, "gather"),
            OFFZE_ND_RANGE(.global = OFFZE_RANGE(4), .local = OFFZE_RANGE(4)), args, 3));
        assert_ok(offze_queue_wait(*state));
        for (size_t item = 0; item < 4; item++)
            assert_int_equal(to.rows[item % 2][item / 2],
                             squares[(3 - item) * 3] * scale + 5 + (int)item);
    }
    assert_ok(offze_memory_free(squares));
    assert_ok(offze_memory_free(out));
}

static void a_stub_takes_them_over_a_prime_range(void **state)
{
    enum { COUNT = 10007 };
    int32_t *squares = new_squares((size_t)2 * COUNT), *sums = new_squares(COUNT);
    const view first = {squares, 1}, second = {squares + 1, 2};
    assert_ok(add_views_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT)), first, second,
                               sums));
    assert_ok(offze_queue_wait(*state));
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(sums[i], i * i + (2 * i + 1) * (2 * i + 1));
    assert_ok(offze_memory_free(squares));
    assert_ok(offze_memory_free(sums));
}

/* The kernel's second parameter takes its result. */
static int32_t result_of(offze_queue *queue, offze_kernel *kernel, offze_arg first, offze_arg last)
{
    int32_t *out = new_squares(1);
    const offze_arg args[] = {first, OFFZE_POINTER(out), last};
    assert_ok(offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), args,
                                 offze_kernel_get_info(kernel)->parameter_count));
    assert_ok(offze_queue_wait(queue));
    const int32_t result = *out;
    assert_ok(offze_memory_free(out));
    return result;
}

static void the_rest_of_the_file_keeps_its_meaning(void **state)
{
    typedef struct wide_view {
        const int32_t *unused[3], *values;
    } wide_view;
    int32_t *squares = new_squares(4);
    const wide_view wide = {.values = squares};
    const view narrow = {squares, 3};
    const offze_arg arg = OFFZE_VALUE(view, narrow);
    for (size_t language = 0; language < COUNT_OF(languages); language++) {
        assert_int_equal(
            result_of(*state, kernel_in(language, "odd_forms"), OFFZE_VALUE(wide_view, wide), arg),
            2 * 2 + 1 + 10 * 3 + 100 * 4 + 1000);
        assert_int_equal(result_of(*state, kernel_in(language, "hides_its_type"), arg, arg), 9);
    }
    const size_t cplusplus = COUNT_OF(languages) - 1;
    assert_int_equal(result_of(*state, kernel_in(cplusplus, "takes_a_template"), arg, arg), 9);
    assert_int_equal(result_of(*state, kernel_in(cplusplus, "takes_a_class"), arg, arg), 9);
    assert_ok(offze_memory_free(squares));
}

static void the_parameters_keep_their_names(void **state)
{
    (void)state;
    for (size_t language = 0; language < COUNT_OF(languages); language++) {
        const offze_parameter *second =
            offze_kernel_get_parameter(kernel_in(language, "add_views"), 1);
        assert_string_equal(second->name, "second");
        assert_string_equal(second->type.name, "view");
        assert_int_equal(second->type.size, sizeof(view));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(a_kernel_reads_and_writes_through_them),
        queue_test(a_stub_takes_them_over_a_prime_range),
        queue_test(the_rest_of_the_file_keeps_its_meaning),
        cmocka_unit_test(the_parameters_keep_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
