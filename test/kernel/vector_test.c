#include <math.h>

#include "support/fixture.h"

#include "vector.offze.h"

enum { ITEMS = 512, VALUES = ITEMS + 3 * 16 };

static uint64_t next_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 32;
}

static double next_real(void)
{
    static const double edges[] = {
        0, 0.5, 1, 2.5, 0x1p23 - 0.5, 0x1p31 + 0.5, 0x1p52 - 0.5, 0x1p60, INFINITY, NAN};
    const uint64_t bits = next_bits();
    return copysign(edges[bits / 2 % (sizeof edges / sizeof *edges)], bits & 1 ? -1 : 1);
}

#define CHECK(kernel, T, next)                                                                     \
    do {                                                                                           \
        T in[VALUES];                                                                              \
        int wrong_line = 0;                                                                        \
        for (int i = 0; i < VALUES; i++)                                                           \
            in[i] = (T)next();                                                                     \
        offze_buffer *from =                                                                       \
            new_buffer(OFFZE_BUFFER(const T, .host = in, .range = OFFZE_RANGE(VALUES)));           \
        offze_buffer *to =                                                                         \
            new_buffer(OFFZE_BUFFER(int, .host = &wrong_line, .range = OFFZE_RANGE(1)));           \
        assert_ok(                                                                                 \
            kernel##_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS)), from, to));      \
        assert_ok(offze_buffer_destroy(to));                                                       \
        assert_ok(offze_buffer_destroy(from));                                                     \
        assert_int_equal(wrong_line, 0);                                                           \
    } while (0)

static void vectors_of_integers_give_what_their_lanes_do(void **state)
{
    CHECK(integers, uint64_t, next_bits);
}

static void vectors_of_floats_give_what_their_lanes_do(void **state)
{
    CHECK(floats, float, next_real);
}

static void vectors_of_doubles_give_what_their_lanes_do(void **state)
{
    require_fp64();
    CHECK(doubles, double, next_real);
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(vectors_of_integers_give_what_their_lanes_do),
                                       queue_test(vectors_of_floats_give_what_their_lanes_do),
                                       queue_test(vectors_of_doubles_give_what_their_lanes_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
