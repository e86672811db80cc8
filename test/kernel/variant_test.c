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

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(one_stub_chooses_by_number),
        queue_test(one_stub_chooses_by_name_and_each_variant_has_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
