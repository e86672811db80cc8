/* The language that people bring. The right values follow from OpenCL's specification. */
#include "support/fixture.h"
#include "support/host.h"

#include "language.offze.h"
#include "objects.offze.h"
#include "ordinary.offze.h"
#include "templates.offze.h"

enum { VALUES = 8 };

typedef struct language_case {
    const char *kernel;
    size_t items; /* of the one group */
    int64_t in[VALUES], out[VALUES];
} language_case;

static const language_case cases[] = {
    {"generic_pointers", 1, {5, 6}, {15, 30, 100, 10, 1, 6}},
    /* The float 89 has the bits 0x42b20000. */
    {"edges_of_integers",
     1,
     {0, INT32_MIN, INT8_MIN, INT16_MIN, 89, INT64_MIN},
     {INT32_MAX, INT8_MIN, INT16_MIN, 0, INT16_MIN / 2, INT8_MIN}},
    {"prefetch_is_only_a_hint", 1, {7, 4096}, {7}},
    {"c11_atomics", 40, {0}, {39 * 40 / 2, -39, (INT64_C(1) << 40) - 1, 1, 80}},
    {"work_group_functions", 37, {0}, {36 * 37 / 2, 34 * 35 / 2, -15, 1, 18, -1}},
    {"count_call", 1, {0}, {41}},
    {"count_call", 1, {0}, {42}},
    {"read_count", 1, {0}, {42}},
    {"tables", 1, {0, 1, 2, 999999}, {3, 50, 1, 9, 7, 3}},
    /* 1.5, 4 and 2^-24; 2051 lies between 2050 and 2052. */
    {"halves",
     1,
     {0x3e00, 0x4400, 1, 2051},
     {0x4580, 0x3600, 0x44600, 0x4000, 0x3e01, 0x6801, 0x6802, 2}},
    {"packed_structs", 1, {0x0123456789abcdef}, {0x0123456789abcdef}},
    {"fence_flags_in_a_variable", 2, {1}, {1}},
    {"division_by_zero", 1, {7, 0, INT64_MIN, -1}, {1}},
    {"macros_and_dimensions", 1, {0}, {300, 1}},
    {"past_the_last_dimension", 5, {3, 0}, {1, 1, 1, 1, 1, 0, 5, 2}},
    {"past_the_last_dimension", 5, {4, 0}, {1, 1, 1, 1, 1, 0, 5, 2}},
    {"templates_and_lambdas", 1, {2, 3, 4}, {24, 13}},
    {"own_functions_keep_their_names", 1, {100, 2, 3}, {212, 13, 5, 101}},
    /* 8 is 0x41000000 as a float, and 0x402 and zeros as a double. 0 is the relaxed order. */
    {"orders_and_floats_in_atomics", 8, {0}, {8, 0x41000000, INT64_C(0x402) << 52}},
    {"orders_of_truth_values", 1, {0}, {0, 1, 0, 1, 0, 1, 0, 1}},
    {"long_long",
     1,
     {40, 3, 200},
     {1LL << 40, (3 * 0x9E3779B97F4A7C15ULL) >> 25, 816, 200, INT64_MAX, 1, 104, 200 - 56 + 8}},
    {"half_without_a_pragma", 1, {3}, {9}},
    {"constant_rows", 1, {4, 2}, {9}},
    {"bit_fields", 1, {0x1abc, 2, -77, 1 << 16}, {0xabc, 2, 9, 2, -77, 4, -(1 << 16), 56}},
    {"tables_that_point_to_themselves", 1, {5}, {2, 3, 1, 2, 3}},
    {"arrays_of_null_and_shared_pointers", 1, {0, 1, 2}, {1, 9, 9, 1, 7}},
    {"bits_of_a_constant_vector", 1, {0}, {-1, 0}},
    {"rounding_in_a_loop", 1, {5}, {5}},
    {"jumps_against_the_order_of_the_source", 1, {10, 4}, {12}},
    {"constexpr_tables", 1, {3, 1, 2}, {9, 40, 17}},
    {"objects_at_file_scope", 1, {1}, {3, 12, 24, 10, 72}},
    {"objects_at_file_scope", 1, {0}, {3, 12, 25, 5, 72}},
    {"second_base", 1, {6}, {13}},
    {"generic_pointers_in_members", 4, {5, 6}, {20, 24, 20}},
    {"attributes_in_templates", 1, {3}, {30}},
};

static offze_kernel *find_kernel(const char *name)
{
    offze_status (*const getters[])(offze_program **) = {
        language_get_program, ordinary_get_program, templates_get_program, objects_get_program};
    for (size_t i = 0; i < COUNT_OF(getters); i++) {
        offze_program *program;
        offze_kernel *kernel;
        assert_ok(getters[i](&program));
        if (offze_program_find_kernel(program, name, &kernel) == OFFZE_OK)
            return kernel;
    }
    fail_now("no file has the kernel %s", name);
}

static void each_case_gives_its_values(void **state)
{
    int64_t *in = new_memory(selected_device(), OFFZE_MEMORY_PINNED, sizeof cases->in);
    int64_t *out = new_memory(selected_device(), OFFZE_MEMORY_PINNED, sizeof cases->out);
    for (const language_case *each = cases; each < cases + COUNT_OF(cases); each++) {
        offze_range items = OFFZE_RANGE(each->items);
        offze_kernel *kernel = find_kernel(each->kernel);
        if (offze_kernel_get_info(kernel)->features & OFFZE_FEATURE_FP64 &
            ~offze_device_get_info(selected_device())->features)
            continue;
        memcpy(in, each->in, sizeof each->in);
        memset(out, 0, sizeof each->out);
        assert_ok(offze_queue_launch(*state, kernel,
                                     OFFZE_ND_RANGE(.global = items, .local = items),
                                     (offze_arg[]){OFFZE_POINTER(out), OFFZE_POINTER(in)}, 2));
        assert_ok(offze_queue_wait(*state));
        for (size_t i = 0; i < VALUES; i++)
            if (out[i] != each->out[i])
                fail_now("%s: value %zu is %#lx, not %#lx", each->kernel, i, out[i], each->out[i]);
    }
    assert_ok(offze_memory_free(in));
    assert_ok(offze_memory_free(out));
}

static void each_item_has_its_own_aligned_copy_of_a_struct(void **state)
{
    struct {
        int32_t value;
    } first = {1};
    struct {
        _Alignas(64) int64_t value;
        int32_t other;
    } second = {20, 300};
    int64_t *out = new_memory(selected_device(), OFFZE_MEMORY_PINNED, 4 * sizeof *out);
    assert_ok(take_structs_launch(*state,
                                  OFFZE_ND_RANGE(.global = OFFZE_RANGE(4), .local = OFFZE_RANGE(4)),
                                  out, first, second));
    assert_ok(offze_queue_wait(*state));
    for (int i = 0; i < 4; i++)
        assert_int_equal(out[i], 321 + i);
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(each_case_gives_its_values),
        queue_test(each_item_has_its_own_aligned_copy_of_a_struct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
