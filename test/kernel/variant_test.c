#include "support/fixture.h"
#include "variant.offze.h"
#include "variant_types.offze.h"

#define ONE OFFZE_ND_RANGE(.global = OFFZE_RANGE(1))

static void one_stub_chooses_by_number(void **state)
{
    int *out = new_memory(NULL, OFFZE_MEMORY_PINNED, 32 * sizeof *out);
    for (const int *count = (const int[]){1, 2, 8, 0}; *count; count++) {
        for (int i = 0; i < 32; i++)
            out[i] = i;
        assert_ok(repeat_launch(*state, ONE, *count, out, 10));
        if (*count > 1)
            assert_ok(last_launch(*state, ONE, *count, out + 1, out + 8));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(out[0], 11 * *count);
        assert_int_equal(out[1], *count > 1 ? 7 + 2 * *count : 1);
    }
    assert_fails(repeat_launch(*state, ONE, 3, out, 10), OFFZE_ERROR_NOT_FOUND,
                 "COUNT may be 1, 2, 8");
    assert_fails(last_launch(*state, ONE, 1, out, out), OFFZE_ERROR_NOT_FOUND, "COUNT may be 2, 8");
    assert_ok(offze_memory_free(out));
}

static void one_stub_chooses_by_name_and_each_variant_has_its_own(void **state)
{
    struct {
        float real;
        int64_t wholes[2];
    } *out = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *out);
    assert_ok(halve_into_launch(*state, ONE, "float", &out->real, OFFZE_VALUE(float, 7)));
    assert_ok(halve_into_launch(*state, ONE, "long", out->wholes, OFFZE_VALUE(int64_t, 7)));
    assert_ok(halve_into_long_launch(*state, ONE, out->wholes + 1, 9));
    assert_status(halve_into_launch(*state, ONE, "long", out->wholes, OFFZE_VALUE(float, 7)),
                  OFFZE_ERROR_ARGUMENT_TYPE);
    assert_fails(halve_into_launch(*state, ONE, "int", out->wholes, OFFZE_VALUE(int, 7)),
                 OFFZE_ERROR_NOT_FOUND, "T may be float, long");
    assert_ok(offze_queue_wait(*state));
    assert_true(out->real == 3.5f && out->wholes[0] == 3 && out->wholes[1] == 4);
    assert_ok(offze_memory_free(out));
}

static void tables_go_by_their_names_in_the_source(void **state)
{
    static const int seven = 7, weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    int *out = new_memory(NULL, OFFZE_MEMORY_PINNED, 4 * sizeof *out);
    offze_program *counts, *types;
    assert_ok(variant_get_program(&counts));
    assert_ok(variant_types_get_program(&types));
    assert_ok(offze_queue_set_table(*state, counts, "shared_weight", &seven, sizeof seven));
    assert_ok(offze_queue_set_table(*state, counts, "own_weights", weights, sizeof weights));
    assert_ok(offze_queue_set_table(*state, types, "model::rate", &seven, sizeof seven));
    assert_ok(weigh_launch(*state, ONE, 2, out));
    assert_ok(weigh_launch(*state, ONE, 8, out + 1));
    assert_ok(read_rate_launch(*state, ONE, "float", out + 2));
    assert_ok(read_rate_launch(*state, ONE, "long", out + 3));
    assert_ok(offze_queue_wait(*state));
    assert_memory_equal(out, ((int[]){214, 856, 7, 7}), 4 * sizeof *out);

    void *table;
    size_t bytes;
    offze_kernel *kernel;
    assert_ok(offze_program_get_table(counts, selected_device(), "shared_weight", &table, &bytes));
    assert_fails(offze_program_get_table(counts, selected_device(), "own_weights", &table, &bytes),
                 OFFZE_ERROR_NOT_FOUND, "own_weights_1");
    assert_ok(offze_program_get_table(counts, selected_device(), "own_weights_8", &table, &bytes));
    assert_int_equal(bytes, sizeof weights);
    assert_ok(offze_program_find_kernel(types, "model::read_rate_long", &kernel));
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(one_stub_chooses_by_number), queue_test(tables_go_by_their_names_in_the_source),
        queue_test(one_stub_chooses_by_name_and_each_variant_has_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
