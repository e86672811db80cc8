/* That what stubs pass arrives. test/tool checks what they accept and refuse. */
#include "support/fixture.h"

#include "stubs.offze.h"
#include "stubs_body.h"

#define TWO_ITEMS OFFZE_ND_RANGE(.global = OFFZE_RANGE(2))

static void shared_structs_and_vectors_arrive(void **state)
{
    body bodies[2] = {{1, {1, 2, 3}, 4}, {2, {5, 6, 7}, 8}};
    unsigned moved = 0;
    offze_buffer *all = new_buffer(OFFZE_BUFFER(body, .host = bodies, .range = OFFZE_RANGE(2)));
    offze_buffer *count =
        new_buffer(OFFZE_BUFFER(unsigned, .host = &moved, .range = OFFZE_RANGE(1)));
    const offze_float3 shift = {100, 200, 300};
    const offze_int8 wide = {.s[7] = 1000};
    assert_ok(
        move_launch(*state, TWO_ITEMS, all, (body){10, {10, 20, 30}, 40}, shift, count, wide));
    assert_ok(offze_buffer_destroy(count));
    assert_ok(offze_buffer_destroy(all));

    assert_int_equal(moved, 2);
    assert_int_equal(bodies[1].id, 1012);
    assert_true(bodies[1].place.x == 115 && bodies[1].place.y == 226 && bodies[1].place.z == 337);
    assert_true(bodies[1].mass == 48);
}

static void raw_pointers_and_a_struct_of_the_hosts_own_arrive(void **state)
{
    const struct {
        float times;
        signed char plus;
    } gain = {1.5f, 2};
    offze_float2 *values = new_memory(NULL, OFFZE_MEMORY_SHARED, 2 * sizeof *values);
    values[0] = values[1] = (offze_float2){2, 4};
    assert_ok(amplify_launch(*state, TWO_ITEMS, values, gain, NULL));
    assert_ok(offze_queue_wait(*state));
    assert_true(values[1].x == 7 && values[1].y == 14);
    assert_ok(offze_memory_free(values));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(shared_structs_and_vectors_arrive),
        queue_test(raw_pointers_and_a_struct_of_the_hosts_own_arrive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
