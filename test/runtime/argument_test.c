/* Every kind of kernel argument, and the checks on them. */
#include "arguments.offze.h"
#include "runtime/common.h"

/* The host's twins of the kernels' structs. */
typedef struct host_tiny {
    uint8_t bytes[3];
} host_tiny;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding is under test
typedef struct host_record {
    int8_t tag;
    int64_t id;
    host_tiny inner;
    float weights[5];
    int16_t last;
} host_record;

typedef struct host_span {
    uint32_t count;
    uint32_t *address;
} host_span;

typedef struct host_node {
    const struct host_node *next;
    int64_t value;
} host_node;

#define launch(queue, name, items, ...)                                                            \
    offze_queue_launch(queue, kernel_named(program_of(arguments_get_program), name),               \
                       OFFZE_ND_RANGE(.global = OFFZE_RANGE(items)), (offze_arg[]){__VA_ARGS__},   \
                       sizeof((offze_arg[]){__VA_ARGS__}) / sizeof(offze_arg))

/* Changing one argument at a time shows up a wrong guess at which ones are unchanged. */
static void scalars_of_each_size_change_one_at_a_time(void **state)
{
    int64_t want[] = {-128, INT64_MIN, 255, -32768, 0x3fc00000, 65535, INT32_MIN, -2, UINT32_MAX};
    const int64_t steps[] = {1, (int64_t)1 << 40, -1, 256, 1, -256, 1 << 24, INT64_MAX, -1};
    offze_buffer *out = new_buffer(OFFZE_BUFFER(int64_t, .range = OFFZE_RANGE(COUNT_OF(want))));
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        want[i] += steps[i];
        float real;
        memcpy(&real, &(int32_t){(int32_t)want[4]}, sizeof real);
        assert_ok(scalars_launch(*state, ONE_ITEM, out, (int8_t)want[0], want[1], (uint8_t)want[2],
                                 (int16_t)want[3], real, (uint16_t)want[5], (int32_t)want[6],
                                 (uint64_t)want[7], (uint32_t)want[8]));
        assert_buffer_holds(out, want);
    }
    assert_ok(offze_buffer_destroy(out));
}

static void vectors_by_value(void **state)
{
    float want[20];
    offze_buffer *out = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(COUNT_OF(want))));
    for (size_t i = 0; i < COUNT_OF(want); i++)
        want[i] = (float)i;
    const offze_char2 a = {0, 1};
    const offze_float3 b = {2, 3, 4};
    const offze_long2 d = {6, 7};
    const offze_float4 e = {8, 9, 10, 11};
    offze_short8 f = {{12, 13, 14, 15, 16, 17, 18, 19}};
    for (int16_t last = 0; last > -2; last--) {
        want[19] = f.s[7] = last;
        assert_ok(vectors_launch(*state, ONE_ITEM, out, a, b, 5, d, e, f));
        assert_buffer_holds(out, want);
    }
    assert_ok(offze_buffer_destroy(out));
}

static void structs_by_value_and_in_a_buffer(void **state)
{
    enum { ITEMS = 8 };
    const host_tiny small = {{1, 2, 3}};
    host_record large = {.tag = -1, .id = INT64_MAX, .weights = {10, 20, 30, 40, 50}}, got[ITEMS];
    for (large.last = 0; large.last < 2; large.last++) {
        offze_buffer *out =
            new_buffer(OFFZE_BUFFER(host_record, .range = OFFZE_RANGE(ITEMS), .host = got));
        assert_ok(launch(*state, "structs", ITEMS, OFFZE_USE(out), OFFZE_VALUE(host_tiny, small),
                         OFFZE_VALUE(host_record, large), OFFZE_VALUE(int8_t, -4)));
        assert_ok(offze_buffer_destroy(out));
        for (size_t i = 0; i < ITEMS; i++) {
            assert_true(got[i].tag == -1 && got[i].id == INT64_MAX && got[i].last == large.last);
            assert_memory_equal(&got[i].inner, &small, sizeof small);
            for (size_t k = 0; k < 5; k++)
                assert_true(got[i].weights[k] == large.weights[k] - (k == i % 5 ? 4.0f : 0));
        }
    }
}

static void constant_pointer_takes_a_const_buffer_or_memory(void **state)
{
    static const uint32_t table[] = {1, 2, 3, 4, 5, 6, 7}, want[] = {2, 6, 15, 28, 55, 12};
    static const uint32_t shifted[] = {4, 9, 20, 35, 66, 14};
    const offze_range six = OFFZE_RANGE(6);
    offze_buffer *out = new_buffer(OFFZE_BUFFER(uint32_t, .range = six));
    offze_buffer *in = new_buffer(OFFZE_BUFFER(const uint32_t, .range = six, .host = table));
    assert_ok(look_up_launch(*state, OFFZE_ND_RANGE(.global = six), out, in));
    assert_buffer_holds(out, want);
    uint32_t *memory = upload(*state, table, sizeof table);
    assert_ok(look_up_launch(*state, OFFZE_ND_RANGE(.global = six), out, memory + 1));
    assert_buffer_holds(out, shifted);
    assert_ok(offze_memory_free(memory));
    assert_ok(offze_buffer_destroy(in));
    assert_ok(offze_buffer_destroy(out));
}

static void null_pointer_arrives_as_null(void **state)
{
    offze_buffer *out = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(1)));
    int *present = upload(*state, &(int){11}, sizeof(int));
    for (int i = 0; i < 3; i++) {
        assert_ok(value_or_launch(*state, ONE_ITEM, out, i == 1 ? present : NULL, 22));
        assert_buffer_holds(out, &(int){i == 1 ? 11 : 22});
    }
    assert_ok(offze_memory_free(present));
    assert_ok(offze_buffer_destroy(out));
}

static void device_pointer_inside_a_struct_by_value(void **state)
{
    tracked *data = new_tracked_memory(*state);
    const host_span values = {COUNT - 1, data->memory + 1};
    assert_ok(launch(*state, "double_span", 1, OFFZE_VALUE(host_span, values)));
    for (size_t i = 1; i < COUNT; i++)
        data->want[i] *= 2;
    finish_tracked_memory(*state, data);
}

static void pointers_stored_in_memory_of_each_kind(void **state)
{
    host_node *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof *pinned);
    *pinned = (host_node){NULL, 100};
    host_node *device = upload(*state, &(host_node){pinned, 20}, sizeof *device);
    host_node head = {device, 3};
    offze_buffer *list =
        new_buffer(OFFZE_BUFFER(host_node, .range = OFFZE_RANGE(1), .host = &head));
    offze_buffer *sum = new_buffer(OFFZE_BUFFER(int64_t, .range = OFFZE_RANGE(1)));
    assert_ok(launch(*state, "sum_list", 1, OFFZE_USE(sum), OFFZE_USE(list)));
    assert_buffer_holds(sum, &(int64_t){123});
    assert_ok(offze_buffer_destroy(sum));
    assert_ok(offze_buffer_destroy(list));
    assert_ok(offze_memory_free(device));
    assert_ok(offze_memory_free(pinned));
}

static void one_buffer_as_two_arguments(void **state)
{
    tracked *data = new_tracked_buffer();
    combine_tracked(*state, data, data);
    finish_tracked_buffer(data);
}

static void element_types_match_by_kind_and_size(void **state)
{
    typedef unsigned cell;
    const offze_range one = OFFZE_RANGE(1);
    offze_buffer *good = new_buffer(OFFZE_BUFFER(cell, .range = one));
    assert_ok(advance_launch(*state, OVER(1), good, 1, 1));
    assert_ok(offze_buffer_destroy(good));
    const offze_buffer_desc *wrong[] = {OFFZE_BUFFER(float, .range = one),
                                        OFFZE_BUFFER(uint64_t, .range = one),
                                        OFFZE_BUFFER(host_tiny, .range = one)};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        offze_buffer *buffer = new_buffer(wrong[i]);
        assert_refused(*state, advance_launch(*state, OVER(1), buffer, 1, 1),
                       OFFZE_ERROR_ARGUMENT_TYPE, "advance", "data", "uint", wrong[i]->type.name);
        assert_ok(offze_buffer_destroy(buffer));
    }
}

/* The second buffer often has the address of the first. */
static void a_new_buffer_does_not_pass_for_a_destroyed_one(void **state)
{
    offze_buffer *good = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(1)));
    for (int i = 0; i < 2; i++)
        assert_ok(advance_launch(*state, OVER(1), good, 1, 1));
    assert_ok(offze_buffer_destroy(good));
    offze_buffer *wrong = new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(1)));
    assert_ok(offze_queue_fill_buffer(*state, wrong, &(float){1}));
    assert_status(advance_launch(*state, OVER(1), wrong, 1, 1), OFFZE_ERROR_ARGUMENT_TYPE);
    assert_ok(offze_buffer_destroy(wrong));
}

/* After a free the library takes every argument for unset, and marks it with those very bits. */
static void a_value_of_all_ones_is_set_after_a_free(void **state)
{
    offze_buffer *out = new_buffer(OFFZE_BUFFER(int64_t, .range = OFFZE_RANGE(9)));
    assert_ok(scalars_launch(*state, ONE_ITEM, out, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_memory_free(new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES)));
    assert_ok(scalars_launch(*state, ONE_ITEM, out, -1, -1, 0, -1, 0, 0, -1, UINT64_MAX, 0));
    assert_buffer_holds(out, (int64_t[]){-1, -1, 0, -1, 0, 0, -1, -1, 0});
    assert_ok(offze_buffer_destroy(out));
}

static void wrong_arguments_are_named(void **state)
{
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(1)));
    const offze_arg out = OFFZE_USE(buffer), null = OFFZE_POINTER(NULL), one = OFFZE_VALUE(int, 1);
    assert_refused(*state, launch(*state, "value_or", 1, out, null), OFFZE_ERROR_ARGUMENT_COUNT,
                   "value_or", " 2", " 3");
    assert_status(launch(*state, "value_or", 0, out, null, one, one), OFFZE_ERROR_ARGUMENT_COUNT);

    const offze_arg not_ints[] = {OFFZE_VALUE(int64_t, 1), OFFZE_VALUE(float, 1), out, null,
                                  OFFZE_LOCAL(4)};
    for (size_t i = 0; i < COUNT_OF(not_ints); i++)
        assert_refused(*state, launch(*state, "value_or", 1, out, null, not_ints[i]),
                       OFFZE_ERROR_ARGUMENT_TYPE, "value_or", "fallback");
    const offze_arg not_pointers[] = {OFFZE_VALUE(uint64_t, 0), OFFZE_LOCAL(4), {0}};
    for (size_t i = 0; i < COUNT_OF(not_pointers); i++)
        assert_refused(*state, launch(*state, "value_or", 1, out, not_pointers[i], one),
                       OFFZE_ERROR_ARGUMENT_TYPE, "optional");
    assert_fails(launch(*state, "double_span", 1, OFFZE_VALUE(host_record, {0})),
                 OFFZE_ERROR_ARGUMENT_TYPE, number(sizeof(host_record)), number(sizeof(host_span)));
    assert_ok(offze_buffer_destroy(buffer));
}

static void pointer_that_the_device_cannot_use_is_refused(void **state)
{
    /* Not a second device's, since the tiles of one card reach each other's memory. */
    uint32_t *remote = new_memory(twin_device(), OFFZE_MEMORY_DEVICE, BYTES), *host = malloc(BYTES);
    uint32_t *freed = new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES);
    assert_ok(advance_launch(*state, OVER(COUNT), freed, COUNT, 1));
    assert_ok(offze_memory_free(freed));
    uint32_t *const pointers[] = {freed, host, remote};
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        assert_refused(*state, advance_launch(*state, OVER(COUNT), pointers[i], COUNT, 1),
                       OFFZE_ERROR_INVALID_POINTER, "data", text_of("%p", (void *)pointers[i]));
    assert_ok(offze_memory_free(remote));
    free(host);
}

static void pointer_off_its_alignment_is_refused(void **state)
{
    float host[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    offze_buffer *whole = new_buffer(OFFZE_BUFFER(float, .host = host, .range = OFFZE_RANGE(12)));
    char *memory = upload(*state, host, sizeof host);
    for (size_t offset = 0; offset <= 5; offset++) { /* so the launch before is often steady */
        offze_buffer *part;
        const offze_status want = offset % 4 ? OFFZE_ERROR_INVALID_POINTER : OFFZE_OK;
        assert_ok(offze_buffer_create_sub(
            whole, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(4), .offset = OFFZE_RANGE(offset)),
            &part));
        assert_status(double_quad_launch(*state, ONE_ITEM, part), want);
        assert_status(double_quad_launch(*state, ONE_ITEM, (void *)(memory + 4 * offset)), want);
        assert_ok(offze_buffer_destroy(part));
    }
    assert_contains(offze_last_error()->message, "alignment of 16 bytes");
    assert_ok(offze_buffer_destroy(whole));
    assert_memory_equal(host, ((float[]){0, 2, 4, 6, 8, 10, 12, 14, 8}), 9 * sizeof *host);
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(scalars_of_each_size_change_one_at_a_time),
        queue_test(vectors_by_value),
        queue_test(structs_by_value_and_in_a_buffer),
        queue_test(constant_pointer_takes_a_const_buffer_or_memory),
        queue_test(null_pointer_arrives_as_null),
        queue_test(device_pointer_inside_a_struct_by_value),
        queue_test(pointers_stored_in_memory_of_each_kind),
        queue_test(one_buffer_as_two_arguments),
        queue_test(element_types_match_by_kind_and_size),
        queue_test(a_new_buffer_does_not_pass_for_a_destroyed_one),
        queue_test(a_value_of_all_ones_is_set_after_a_free),
        queue_test(wrong_arguments_are_named),
        queue_test(pointer_that_the_device_cannot_use_is_refused),
        queue_test(pointer_off_its_alignment_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
