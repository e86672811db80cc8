/* What a buffer knows of itself, the memory it is given, maps, and write-back. */
#include "runtime/common.h"

typedef struct particle {
    float position[3];
    uint8_t species;
} particle;

static void buffer_describes_itself(void **state)
{
    (void)state;
    particle host[4][3][2];
    const offze_buffer_desc *desc =
        OFFZE_BUFFER(particle, .range = OFFZE_RANGE(2, 3, 4), .host = host, .name = "cloud");
    offze_buffer *buffer = new_buffer(desc);
    const offze_buffer_info *info = offze_buffer_get_info(buffer);
    assert_string_equal(info->name, "cloud");
    assert_string_equal(info->site.file, __FILE__);
    assert_int_equal(info->site.line, desc->site.line);
    assert_string_equal(info->type.name, "particle");
    assert_int_equal(info->type.size, sizeof(particle));
    assert_int_equal(info->type.kind, OFFZE_TYPE_OTHER);
    assert_false(info->type.is_const);
    assert_memory_equal(&info->range, &OFFZE_RANGE(2, 3, 4), sizeof info->range);
    assert_int_equal(info->bytes, sizeof host);
    assert_ptr_equal(info->host, host);
    assert_null(info->parent);
    assert_int_equal(info->offset, 0);
    assert_ok(offze_buffer_destroy(buffer));
}

static void unused_dimensions_are_zero(void **state)
{
    (void)state;
    for (size_t dims = 1; dims <= 3; dims++) {
        offze_buffer *buffer = new_buffer(OFFZE_BUFFER(short, .range = {dims, {5, 5, 5}}));
        const offze_buffer_info *info = offze_buffer_get_info(buffer);
        assert_int_equal(info->range.dims, dims);
        for (size_t dim = 0; dim < 3; dim++)
            assert_int_equal(info->range.extent[dim], dim < dims ? 5 : 0);
        assert_int_equal(info->bytes, ((size_t[]){10, 50, 250})[dims - 1]);
        assert_int_equal(info->type.kind, OFFZE_TYPE_SIGNED);
        assert_null(info->host);
        assert_null(info->name);
        assert_ok(offze_buffer_destroy(buffer));
    }
}

static void names_are_copied_and_ids_never_return(void **state)
{
    (void)state;
    uint64_t last = 0;
    for (int i = 0; i < 10; i++) {
        char name[] = "field", type[] = "real";
        offze_buffer_desc desc = *OFFZE_BUFFER(float, .range = OFFZE_RANGE(1), .name = name);
        desc.type.name = type;
        offze_buffer *buffer = new_buffer(&desc);
        name[0] = type[0] = '?';
        const offze_buffer_info *info = offze_buffer_get_info(buffer);
        assert_string_equal(info->name, "field");
        assert_string_equal(info->type.name, "real");
        assert_true(info->id > last);
        last = info->id;
        assert_ok(offze_buffer_destroy(buffer));
    }
}

static void bad_ranges_are_refused(void **state)
{
    (void)state;
    offze_buffer *buffer;
    assert_status(offze_buffer_create(OFFZE_BUFFER(int, .name = "shapeless"), &buffer),
                  OFFZE_ERROR_INVALID_RANGE);
    assert_fails(offze_buffer_create(OFFZE_BUFFER(int, .range = {4, {1, 1, 1}}), &buffer),
                 OFFZE_ERROR_INVALID_RANGE, "4");
    assert_fails(
        offze_buffer_create(OFFZE_BUFFER(int, .range = OFFZE_RANGE(SIZE_MAX / 2)), &buffer),
        OFFZE_ERROR_OVERFLOW, number(SIZE_MAX / 2));
    const size_t side = (size_t)1 << 22;
    assert_fails(
        offze_buffer_create(OFFZE_BUFFER(char, .range = OFFZE_RANGE(side, side, side)), &buffer),
        OFFZE_ERROR_OVERFLOW, number(side));
}

static void empty_buffer_takes_every_operation(void **state)
{
    offze_buffer *empty = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(8, 0)));
    offze_buffer *other = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(0)));
    assert_int_equal(offze_buffer_get_info(empty)->bytes, 0);
    assert_int_equal(offze_buffer_get_info(empty)->range.dims, 2);
    assert_ok(offze_queue_fill_buffer(*state, empty, &(uint32_t){1}));
    assert_ok(offze_queue_copy_buffer(*state, other, empty));
    assert_ok(offze_queue_prefetch(*state, empty));
    assert_ok(advance_launch(*state, OVER(1), empty, 0, 1));
    assert_ok(offze_queue_write_back(*state, empty));
    void *mapped;
    assert_ok(offze_buffer_map(empty, OFFZE_READ | OFFZE_WRITE, &mapped));
    assert_ok(offze_buffer_unmap(empty));
    assert_ok(offze_buffer_destroy(empty));
    assert_ok(offze_buffer_destroy(other));
}

static void destroy_writes_back_in_every_dimension(void **state)
{
    const offze_range shapes[] = {OFFZE_RANGE(COUNT), OFFZE_RANGE(40, 25), OFFZE_RANGE(20, 10, 5)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        uint32_t host[COUNT + 2], want[COUNT + 2];
        randomize(want, sizeof want);
        memcpy(host, want, sizeof host);
        offze_buffer *buffer =
            new_buffer(OFFZE_BUFFER(uint32_t, .range = shapes[i], .host = host + 1));
        assert_ok(advance_launch(*state, OVER(COUNT), buffer, COUNT, 9));
        advance_on_host(want + 1, COUNT, 9);
        assert_ok(offze_buffer_destroy(buffer));
        assert_memory_equal(host, want, sizeof host);
    }
}

static void maps_and_kernels_take_turns(void **state)
{
    for (int has_host = 0; has_host < 2; has_host++) {
        uint32_t host[COUNT], want[COUNT];
        offze_buffer *buffer = new_buffer(
            OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .host = has_host ? host : NULL));
        void *mapped;
        assert_ok(offze_buffer_map(buffer, OFFZE_WRITE, &mapped));
        assert_int_equal(mapped == host, has_host);
        randomize(want, BYTES);
        memcpy(mapped, want, BYTES);
        assert_ok(offze_buffer_unmap(buffer));
        for (uint32_t step = 0; step < 4; step++) {
            assert_ok(advance_launch(*state, OVER(COUNT), buffer, COUNT, step));
            advance_on_host(want, COUNT, step);
            /* A map for writing alone keeps what the host does not overwrite. */
            assert_ok(offze_buffer_map(buffer, step % 2 ? OFFZE_WRITE : OFFZE_READ | OFFZE_WRITE,
                                       &mapped));
            ((uint32_t *)mapped)[step] = want[step] = 0;
            assert_ok(offze_buffer_unmap(buffer));
        }
        assert_buffer_holds(buffer, want);
        assert_ok(offze_buffer_destroy(buffer));
    }
}

static void map_for_writing_excludes_every_use(void **state)
{
    tracked *data = new_tracked_buffer(), *other = new_tracked_buffer();
    offze_buffer *buffer = data->buffer;
    void *mapped;
    assert_ok(offze_buffer_map(buffer, OFFZE_WRITE, &mapped));
    assert_refused(*state, combine_launch(*state, OVER(COUNT), buffer, other->buffer, COUNT),
                   OFFZE_ERROR_MAPPED, "tracked");
    assert_status(offze_queue_copy_buffer(*state, other->buffer, buffer), OFFZE_ERROR_MAPPED);
    assert_status(offze_queue_fill_buffer(*state, buffer, &(uint32_t){0}), OFFZE_ERROR_MAPPED);
    assert_status(offze_queue_prefetch(*state, buffer), OFFZE_ERROR_MAPPED);
    assert_status(offze_buffer_discard(buffer), OFFZE_ERROR_MAPPED);
    assert_fails(offze_buffer_destroy(buffer), OFFZE_ERROR_MAPPED, "tracked");
    assert_ok(offze_buffer_unmap(buffer));
    finish_tracked_buffer(data);
    finish_tracked_buffer(other);
}

static void maps_for_reading_nest_and_exclude_only_writes(void **state)
{
    tracked *data = new_tracked_buffer(), *other = new_tracked_buffer();
    void *outer, *inner;
    assert_ok(offze_buffer_map(data->buffer, OFFZE_READ, &outer));
    assert_ok(offze_buffer_map(data->buffer, OFFZE_READ, &inner));
    assert_ptr_equal(inner, outer);
    for (int depth = 2; depth > 0; depth--) {
        combine_tracked(*state, data, other);
        assert_status(advance_launch(*state, OVER(COUNT), data->buffer, COUNT, 1),
                      OFFZE_ERROR_MAPPED);
        assert_ok(offze_buffer_unmap(data->buffer));
    }
    assert_fails(offze_buffer_unmap(data->buffer), OFFZE_ERROR_NOT_MAPPED, "tracked");
    advance_tracked(*state, data, 1);
    finish_tracked_buffer(data);
    finish_tracked_buffer(other);
}

static void map_needs_a_mode(void **state)
{
    (void)state;
    tracked *data = new_tracked_buffer();
    void *mapped;
    assert_status(offze_buffer_map(data->buffer, 0, &mapped), OFFZE_ERROR_INVALID_ARGUMENT);
    assert_fails(offze_buffer_map(data->buffer, 4, &mapped), OFFZE_ERROR_INVALID_ARGUMENT, "4");
    finish_tracked_buffer(data);
}

/* The table is in read-only pages, so a write-back would crash. */
static void const_buffer_is_never_written(void **state)
{
    static const uint32_t table[COUNT] = {1, 2, 3, [COUNT - 1] = 4};
    offze_buffer *buffer = new_buffer(
        OFFZE_BUFFER(const uint32_t, .range = OFFZE_RANGE(COUNT), .host = table, .name = "table"));
    assert_true(offze_buffer_get_info(buffer)->type.is_const);
    tracked *out = new_tracked_buffer();
    assert_ok(combine_launch(*state, OVER(COUNT), buffer, out->buffer, COUNT));
    combine_on_host(table, out->want, COUNT);

    void *mapped;
    assert_refused(*state, advance_launch(*state, OVER(COUNT), buffer, COUNT, 1),
                   OFFZE_ERROR_READ_ONLY, "table", "advance");
    assert_fails(offze_buffer_map(buffer, OFFZE_WRITE, &mapped), OFFZE_ERROR_READ_ONLY, "table");
    assert_status(offze_queue_fill_buffer(*state, buffer, table), OFFZE_ERROR_READ_ONLY);
    assert_status(offze_queue_copy_buffer(*state, buffer, out->buffer), OFFZE_ERROR_READ_ONLY);
    assert_status(offze_buffer_discard(buffer), OFFZE_ERROR_READ_ONLY);
    assert_ok(offze_queue_write_back(*state, buffer));
    assert_buffer_holds(buffer, table);
    assert_ok(offze_buffer_destroy(buffer));
    finish_tracked_buffer(out);
}

static void buffers_of_structs_fill_and_copy(void **state)
{
    particle host[7][5], element;
    randomize(&element, sizeof element);
    offze_buffer *from = new_buffer(OFFZE_BUFFER(particle, .range = OFFZE_RANGE(35)));
    offze_buffer *to = new_buffer(OFFZE_BUFFER(particle, .range = OFFZE_RANGE(5, 7), .host = host));
    assert_ok(offze_queue_fill_buffer(*state, from, &element));
    assert_ok(offze_queue_copy_buffer(*state, to, from));
    assert_ok(offze_buffer_destroy(from));
    assert_ok(offze_buffer_destroy(to));
    for (int i = 0; i < 35; i++)
        assert_memory_equal(&host[i / 5][i % 5], &element, sizeof element);
}

static void copy_needs_one_size_and_no_overlap(void **state)
{
    tracked *data = new_tracked_buffer();
    offze_buffer *small = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(333)));
    assert_refused(*state, offze_queue_copy_buffer(*state, data->buffer, small),
                   OFFZE_ERROR_OUT_OF_BOUNDS, number(BYTES), number(333 * sizeof(uint32_t)));
    assert_int_not_equal(offze_queue_copy_buffer(*state, data->buffer, data->buffer), OFFZE_OK);
    assert_contains(offze_last_error()->message, "overlap");
    assert_ok(offze_buffer_destroy(small));
    finish_tracked_buffer(data);
}

/* The latest contents are on another device, then on the host: both must reach the memory. */
static void buffer_over_the_callers_device_memory(void **state)
{
    offze_queue *other = new_queue(second_device());
    for (int ends_on_host = 0; ends_on_host < 2; ends_on_host++) {
        tracked *data = new_tracked_memory(*state);
        offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT - 8),
                                                       .device_memory = data->memory + 8));
        assert_null(offze_buffer_get_info(buffer)->host);
        assert_buffer_holds(buffer, data->want + 8);
        assert_ok(advance_launch(*state, OVER(COUNT), buffer, COUNT - 8, 1));
        assert_ok(advance_launch(other, OVER(COUNT), buffer, COUNT - 8, 2));
        advance_on_host(data->want + 8, COUNT - 8, 1);
        advance_on_host(data->want + 8, COUNT - 8, 2);
        if (ends_on_host) {
            void *mapped;
            assert_ok(offze_buffer_map(buffer, OFFZE_WRITE, &mapped));
            *(uint32_t *)mapped = data->want[8] = 77;
            assert_ok(offze_buffer_unmap(buffer));
        }
        assert_ok(offze_buffer_destroy(buffer));
        finish_tracked_memory(*state, data);
    }
    assert_ok(offze_queue_destroy(other));
}

static void buffer_over_pinned_memory(void **state)
{
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, BYTES), want[COUNT];
    const offze_buffer_desc *descs[] = {
        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .device_memory = pinned),
        OFFZE_BUFFER(uint32_t, .range = OFFZE_RANGE(COUNT), .host = pinned)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        randomize(want, BYTES);
        memcpy(pinned, want, BYTES);
        offze_buffer *buffer = new_buffer(descs[i]);
        assert_ok(advance_launch(*state, OVER(COUNT), buffer, COUNT, 1));
        advance_on_host(want, COUNT, 1);
        assert_ok(offze_buffer_destroy(buffer));
        assert_memory_equal(pinned, want, BYTES);
    }
    assert_ok(offze_memory_free(pinned));
}

static void device_memory_of_a_buffer_is_checked(void **state)
{
    (void)state;
    char host[100], *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 100);
    offze_buffer_desc desc = *OFFZE_BUFFER(char, .range = OFFZE_RANGE(101), .device_memory = host);
    offze_buffer *buffer;
    assert_fails(offze_buffer_create(&desc, &buffer), OFFZE_ERROR_INVALID_POINTER,
                 text_of("%p", (void *)host));
    desc.device_memory = memory;
    assert_fails(offze_buffer_create(&desc, &buffer), OFFZE_ERROR_OUT_OF_BOUNDS, "101", "100");
    desc.range = OFFZE_RANGE(100);
    desc.host = host;
    assert_status(offze_buffer_create(&desc, &buffer), OFFZE_ERROR_INVALID_ARGUMENT);
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffer_describes_itself),
        cmocka_unit_test(unused_dimensions_are_zero),
        cmocka_unit_test(names_are_copied_and_ids_never_return),
        cmocka_unit_test(bad_ranges_are_refused),
        queue_test(empty_buffer_takes_every_operation),
        queue_test(destroy_writes_back_in_every_dimension),
        queue_test(maps_and_kernels_take_turns),
        queue_test(map_for_writing_excludes_every_use),
        queue_test(maps_for_reading_nest_and_exclude_only_writes),
        cmocka_unit_test(map_needs_a_mode),
        queue_test(const_buffer_is_never_written),
        queue_test(buffers_of_structs_fill_and_copy),
        queue_test(copy_needs_one_size_and_no_overlap),
        queue_test(buffer_over_the_callers_device_memory),
        queue_test(buffer_over_pinned_memory),
        cmocka_unit_test(device_memory_of_a_buffer_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
