#include <math.h>

#include "support/fixture.h"
#include "support/host.h"

#include "group.offze.h"

enum { SUM, MIN, MAX, OPERATIONS };
enum { REDUCE, INCLUSIVE, EXCLUSIVE, FORMS };
enum { BROADCAST = OPERATIONS * FORMS, RESULTS, GROUPS = 3, MAX_ITEMS = GROUPS * 256 };

/* It holds every value of every type exactly. */
typedef long double number;

typedef struct element_type {
    const char *kernel;
    offze_type type;
    number lowest, highest;
    void (*store)(void *array, size_t index, number value);
    number (*load)(const void *array, size_t index);
} element_type;

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define ELEMENT_TYPE(name, T, lowest, highest)                                                     \
    static void store_##name(void *array, size_t index, number value)                              \
    {                                                                                              \
        ((T *)array)[index] = (T)value;                                                            \
    }                                                                                              \
    static number load_##name(const void *array, size_t index)                                     \
    {                                                                                              \
        return ((const T *)array)[index];                                                          \
    }                                                                                              \
    static element_type name##_type(void)                                                          \
    {                                                                                              \
        return (element_type){"collectives_" #name, OFFZE_TYPE(T), lowest, highest,                \
                              store_##name,         load_##name};                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

ELEMENT_TYPE(int, int32_t, INT32_MIN, INT32_MAX)
ELEMENT_TYPE(uint, uint32_t, 0, UINT32_MAX)
ELEMENT_TYPE(long, int64_t, INT64_MIN, INT64_MAX)
ELEMENT_TYPE(ulong, uint64_t, 0, UINT64_MAX)
ELEMENT_TYPE(float, float, -INFINITY, INFINITY)
ELEMENT_TYPE(double, double, -INFINITY, INFINITY)

static number combine(int operation, number a, number b)
{
    return operation == SUM ? a + b : operation == MIN ? fminl(a, b) : fmaxl(a, b);
}

static void check_group(const element_type *type, const void *in, const void *out, size_t first,
                        size_t size)
{
    const number identities[OPERATIONS] = {0, type->highest, type->lowest};
    for (int operation = 0; operation < OPERATIONS; operation++) {
        number running = identities[operation];
        for (size_t at = first; at < first + size; at++) {
            assert_true(type->load(out, at * RESULTS + operation * FORMS + EXCLUSIVE) == running);
            running = combine(operation, running, type->load(in, at));
            assert_true(type->load(out, at * RESULTS + operation * FORMS + INCLUSIVE) == running);
        }
        for (size_t at = first; at < first + size; at++)
            assert_true(type->load(out, at * RESULTS + operation * FORMS + REDUCE) == running);
    }
    for (size_t at = first; at < first + size; at++)
        assert_true(type->load(out, at * RESULTS + BROADCAST) == type->load(in, first + size / 2));
}

static void check_collectives(offze_queue *queue, element_type type, offze_range local)
{
    static uint64_t in[MAX_ITEMS], out[MAX_ITEMS * RESULTS], seed = 1;
    const size_t size = offze_range_count(local), total = GROUPS * size;
    /* Whole numbers this small add up exactly in any order. */
    for (size_t i = 0; i < total; i++)
        type.store(in, i, (number)random_below(&seed, 2000) - (type.lowest < 0 ? 1000 : 0));

    offze_program *program;
    offze_kernel *kernel;
    assert_ok(group_get_program(&program));
    assert_ok(offze_program_find_kernel(program, type.kernel, &kernel));
    offze_buffer *buffers[] = {
        new_buffer(OFFZE_DETAIL_DESC(offze_buffer_desc, .type = type.type, .host = in,
                                     .range = OFFZE_RANGE(total))),
        new_buffer(OFFZE_DETAIL_DESC(offze_buffer_desc, .type = type.type, .host = out,
                                     .range = OFFZE_RANGE(total * RESULTS)))};
    const offze_arg args[] = {OFFZE_USE(buffers[0]), OFFZE_USE(buffers[1]),
                              OFFZE_LOCAL(size * type.type.size),
                              OFFZE_VALUE(uint32_t, (uint32_t)size / 2)};
    offze_range global = local;
    global.extent[local.dims - 1] *= GROUPS;
    assert_ok(offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = global, .local = local),
                                 args, COUNT_OF(args)));
    assert_ok(offze_buffer_destroy(buffers[1]));
    assert_ok(offze_buffer_destroy(buffers[0]));

    for (size_t first = 0; first < total; first += size)
        check_group(&type, in, out, first, size);
}

static void groups_of_any_size_and_shape(void **state)
{
    const offze_range shapes[] = {OFFZE_RANGE(1), OFFZE_RANGE(2), OFFZE_RANGE(97), OFFZE_RANGE(256),
                                  OFFZE_RANGE(3, 5, 7)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_collectives(*state, int_type(), shapes[i]);
}

static void other_integers_and_float(void **state)
{
    const element_type types[] = {uint_type(), long_type(), ulong_type(), float_type()};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        check_collectives(*state, types[i], OFFZE_RANGE(7, 3));
}

static void doubles(void **state)
{
    require_fp64();
    check_collectives(*state, double_type(), OFFZE_RANGE(7, 3));
}

static void only_doubles_need_fp64(void **state)
{
    (void)state;
    offze_program *program;
    offze_kernel *kernel;
    assert_ok(group_get_program(&program));
    assert_ok(offze_program_find_kernel(program, "collectives_float", &kernel));
    assert_int_equal(offze_kernel_get_info(kernel)->features, 0);
    assert_ok(offze_program_find_kernel(program, "collectives_double", &kernel));
    assert_int_equal(offze_kernel_get_info(kernel)->features, OFFZE_FEATURE_FP64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(groups_of_any_size_and_shape),
        queue_test(other_integers_and_float),
        queue_test(doubles),
        cmocka_unit_test(only_doubles_need_fp64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
