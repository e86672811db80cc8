/* Copies, strided copies and fills, between every kind of place. */
#include "runtime/common.h"

enum { SPAN = 8192 };

typedef enum place_kind { HOST, PINNED, DEVICE, REMOTE, REMOTE_PINNED, BUFFER } place_kind;

/* SPAN random bytes. */
typedef struct place {
    place_kind kind;
    uint8_t *pointer;
    offze_buffer *buffer;
    uint8_t host[SPAN], want[SPAN];
} place;

typedef struct triple {
    uint8_t bytes[3];
} triple;

static void open_place(offze_queue *queue, place *it, place_kind kind)
{
    *it = (place){.kind = kind};
    randomize(it->want, SPAN);
    memcpy(it->host, it->want, SPAN);
    if (kind == BUFFER) {
        it->buffer = new_buffer(
            OFFZE_BUFFER(triple, .range = OFFZE_RANGE(SPAN / sizeof(triple)), .host = it->host));
    } else if (kind == HOST) {
        it->pointer = it->host;
    } else {
        it->pointer = new_memory(
            kind >= REMOTE ? second_device() : selected_device(),
            kind == DEVICE || kind == REMOTE ? OFFZE_MEMORY_DEVICE : OFFZE_MEMORY_PINNED, SPAN);
        assert_ok(offze_queue_copy(queue, it->pointer, it->host, SPAN));
    }
}

static void finish_place(offze_queue *queue, place *it)
{
    assert_ok(offze_buffer_destroy(it->buffer));
    assert_memory_holds(queue, it->pointer ? it->pointer : it->host, it->want, SPAN);
    if (it->kind != HOST)
        assert_ok(offze_memory_free(it->pointer));
}

static void copy_between_any_two_places(void **state)
{
    for (place_kind to_kind = HOST; to_kind < BUFFER; to_kind++)
        for (place_kind from_kind = HOST; from_kind < BUFFER; from_kind++) {
            place to, from;
            open_place(*state, &to, to_kind);
            open_place(*state, &from, from_kind);
            assert_ok(offze_queue_copy(*state, to.pointer + 3, from.pointer + 10, 4099));
            memcpy(to.want + 3, from.want + 10, 4099);
            assert_ok(offze_queue_copy(*state, to.pointer, from.pointer, 0));
            finish_place(*state, &to);
            finish_place(*state, &from);
        }
}

static void copy_within_one_allocation(void **state)
{
    place it;
    open_place(*state, &it, DEVICE);
    assert_ok(offze_queue_copy(*state, it.pointer + 100, it.pointer, 100));
    memcpy(it.want + 100, it.want, 100);
    finish_place(*state, &it);
}

static void host_copy_takes_its_turn_in_the_queue(void **state)
{
    tracked *data = new_tracked_memory(*state);
    uint32_t *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, BYTES), got[COUNT];
    advance_tracked(*state, data, 1);
    assert_ok(offze_queue_copy(*state, pinned, data->memory, BYTES));
    download(*state, got, pinned, BYTES);
    assert_memory_equal(got, data->want, BYTES);
    assert_ok(offze_memory_free(pinned));
    finish_tracked_memory(*state, data);
}

static void copy_checks_both_ends(void **state)
{
    place it;
    open_place(*state, &it, DEVICE);
    assert_refused(*state, offze_queue_copy(*state, it.pointer + SPAN - 77, it.host, 123),
                   OFFZE_ERROR_OUT_OF_BOUNDS, "123");
    assert_refused(*state, offze_queue_copy(*state, it.host, it.pointer + 1, SPAN),
                   OFFZE_ERROR_OUT_OF_BOUNDS, number(SPAN));
    assert_status(offze_queue_copy(*state, it.pointer + 2, it.host, SIZE_MAX),
                  OFFZE_ERROR_OUT_OF_BOUNDS);
    finish_place(*state, &it);
}

static void fill_is_exact_for_any_size_and_alignment(void **state)
{
    static const size_t sizes[] = {1, 2, 3, 4, 5, 8, 12, 16, 24, 32, 100, 128, 256, 1000};
    static const size_t offsets[] = {0, 1, 2, 4, 7, 24};
    for (size_t s = 0; s < COUNT_OF(sizes); s++)
        for (size_t o = 0; o < COUNT_OF(offsets); o++) {
            const size_t size = sizes[s], most = (SPAN - 100) / size;
            const size_t counts[] = {most, 1, most / 2 + 1, 0, 3}, count = counts[(s + o) % 5];
            uint8_t element[1000];
            place it;
            open_place(*state, &it, o % 3 == 2 ? PINNED : DEVICE);
            randomize(element, size);
            assert_ok(offze_queue_fill(*state, it.pointer + offsets[o], element, size, count));
            for (size_t i = 0; i < count; i++)
                memcpy(it.want + offsets[o] + i * size, element, size);
            memset(element, 0, size); /* the call has copied it */
            finish_place(*state, &it);
        }
}

static void long_fill_of_odd_elements(void **state)
{
    enum { SIZE = 12, ELEMENTS = 300007 };
    uint8_t element[SIZE], *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, SIZE * ELEMENTS);
    static uint8_t want[ELEMENTS][SIZE];
    randomize(element, SIZE);
    for (size_t i = 0; i < ELEMENTS; i++)
        memcpy(want[i], element, SIZE);
    assert_ok(offze_queue_fill(*state, memory, element, SIZE, ELEMENTS));
    assert_memory_holds(*state, memory, want, sizeof want);
    assert_ok(offze_memory_free(memory));
}

static void fill_checks_its_target(void **state)
{
    place it;
    const uint64_t element = 0;
    open_place(*state, &it, DEVICE);
    assert_refused(*state, offze_queue_fill(*state, it.pointer, &element, 8, SPAN / 8 + 1),
                   OFFZE_ERROR_OUT_OF_BOUNDS, number(SPAN + 8), number(SPAN));
    assert_refused(*state, offze_queue_fill(*state, it.pointer, &element, 8, SIZE_MAX / 4),
                   OFFZE_ERROR_OVERFLOW, number(SIZE_MAX / 4));
    assert_refused(*state, offze_queue_fill(*state, it.host, &element, 8, 1),
                   OFFZE_ERROR_INVALID_POINTER, text_of("%p", (void *)it.host));
    assert_status(offze_queue_fill(*state, it.pointer, &element, 0, 1),
                  OFFZE_ERROR_INVALID_ARGUMENT);
    finish_place(*state, &it);
}

static offze_place random_end(uint64_t *seed, const place *it, offze_range range)
{
    offze_place end = {it->buffer, it->pointer, range, range};
    for (size_t dim = 0; dim < range.dims; dim++) {
        end.offset.extent[dim] = random_below(seed, 4);
        end.shape.extent[dim] += end.offset.extent[dim] + random_below(seed, 3);
    }
    return end;
}

static triple *element_at(place *it, const offze_place *end, size_t x, size_t y, size_t z)
{
    const size_t *shape = end->shape.extent, *offset = end->offset.extent;
    return (triple *)it->want + ((z + offset[2]) * shape[1] + y + offset[1]) * shape[0] + x +
           offset[0];
}

static void copy_random_region(offze_queue *queue, uint64_t *seed, place *to, place *from,
                               size_t dims)
{
    offze_range range = {.dims = dims};
    size_t extent[3] = {1, 1, 1};
    for (size_t dim = 0; dim < dims; dim++)
        range.extent[dim] = extent[dim] = 1 + random_below(seed, 7);
    const offze_region *region =
        OFFZE_REGION(triple, .range = range, .to = random_end(seed, to, range),
                     .from = random_end(seed, from, range));
    assert_ok(offze_queue_copy_region(queue, region));
    for (size_t z = 0; z < extent[2]; z++)
        for (size_t y = 0; y < extent[1]; y++)
            for (size_t x = 0; x < extent[0]; x++)
                *element_at(to, &region->to, x, y, z) = *element_at(from, &region->from, x, y, z);
}

static void region_between_any_two_places(void **state)
{
    uint64_t seed = 1;
    for (place_kind to_kind = HOST; to_kind <= BUFFER; to_kind++)
        for (place_kind from_kind = HOST; from_kind <= BUFFER; from_kind++) {
            place to, from;
            open_place(*state, &to, to_kind);
            open_place(*state, &from, from_kind);
            for (size_t dims = 1; dims <= 3; dims++)
                copy_random_region(*state, &seed, &to, &from, dims);
            finish_place(*state, &to);
            finish_place(*state, &from);
        }
}

/* The packed end takes the region's shape, and the buffer its own. */
static void halo_column_wraps_round_a_grid(void **state)
{
    enum { NX = 9, NY = 6 };
    float grid[NY][NX], want[NY][NX], packed[NY];
    for (int i = 0; i < NX * NY; i++)
        grid[i / NX][i % NX] = want[i / NX][i % NX] = (float)i;
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(float, .range = OFFZE_RANGE(NX, NY), .host = grid));
    const offze_range column = OFFZE_RANGE(1, NY);
    const offze_place last_inner = {.buffer = buffer, .offset = OFFZE_RANGE(NX - 2, 0)};
    assert_ok(offze_queue_copy_region(
        *state, OFFZE_REGION(float, .range = column, .to.pointer = packed, .from = last_inner)));
    assert_ok(offze_queue_copy_region(
        *state, OFFZE_REGION(float, .range = column, .to.buffer = buffer, .from = last_inner)));
    assert_ok(
        offze_queue_copy_region(*state, OFFZE_REGION(float, .range = OFFZE_RANGE(1, 0),
                                                     .to.buffer = buffer, .from = last_inner)));
    assert_ok(offze_queue_wait(*state));
    assert_ok(offze_buffer_destroy(buffer));
    for (int y = 0; y < NY; y++)
        assert_true(packed[y] == (want[y][0] = want[y][NX - 2]));
    assert_memory_equal(grid, want, sizeof grid);
}

/* Every unit from 1 to 16 bytes, more rows than a grid has groups, and more bytes than one piece.
 */
static void large_regions_are_exact(void **state)
{
    static const size_t shapes[][4] = {/* bytes of a row, its pitch, rows, planes */
                                       {1, 3, 70001, 1},
                                       {6, 10, 300, 301},
                                       {4, 4100, 17, 5},
                                       {1000, 1032, 33, 65},
                                       {4096, 4112, 70, 70}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const size_t width = shapes[i][0], pitch = shapes[i][1], rows = shapes[i][2],
                     planes = shapes[i][3];
        const offze_range range = OFFZE_RANGE(width, rows, planes),
                          whole = OFFZE_RANGE(pitch, rows + 1, planes);
        const size_t count = offze_range_count(range), total = offze_range_count(whole);
        uint8_t *packed = malloc(count), *back = malloc(count), *grid = calloc(total, 1),
                *want = calloc(total, 1);
        for (size_t at = 0; at < count; at++)
            want[at % width + (at / width % rows + 1 + at / width / rows * (rows + 1)) * pitch] =
                packed[at] = (uint8_t)(at % 251 + 1);
        offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint8_t, .range = whole, .host = grid));
        const offze_place inner = {.buffer = buffer, .offset = OFFZE_RANGE(0, 1, 0)};
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(uint8_t, .range = range, .to = inner, .from.pointer = packed)));
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(uint8_t, .range = range, .to.pointer = back, .from = inner)));
        assert_ok(offze_queue_wait(*state));
        assert_ok(offze_buffer_destroy(buffer));
        assert_true(memcmp(grid, want, total) == 0 && memcmp(back, packed, count) == 0);
        free(packed), free(back), free(grid), free(want);
    }
}

static void region_is_checked(void **state)
{
    static const int table[20][30];
    int host[20][30];
    offze_buffer *grid =
        new_buffer(OFFZE_BUFFER(int, .range = OFFZE_RANGE(30, 20), .name = "grid"));
    offze_buffer *fixed =
        new_buffer(OFFZE_BUFFER(const int, .range = OFFZE_RANGE(30, 20), .host = table));
    const offze_region good =
        *OFFZE_REGION(int, .range = OFFZE_RANGE(11, 13), .to.buffer = grid, .from.pointer = host);
    offze_region bad = good;
    bad.to.offset = OFFZE_RANGE(0, 8);
    assert_refused(*state, offze_queue_copy_region(*state, &bad), OFFZE_ERROR_OUT_OF_BOUNDS, "13",
                   "8", "20");
    bad.to.offset = OFFZE_RANGE(SIZE_MAX, 0);
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_OUT_OF_BOUNDS);
    bad.to.offset = OFFZE_RANGE(0, 0, 0);
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_INVALID_RANGE);
    bad = good, bad.to.shape = OFFZE_RANGE(300, 20);
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_OUT_OF_BOUNDS);
    bad = good, bad.from.shape = OFFZE_RANGE(SIZE_MAX / 2, 20);
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_OVERFLOW);
    bad = good, bad.type = OFFZE_TYPE(short);
    assert_fails(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_ARGUMENT_TYPE, "short", "int");
    bad = good, bad.to.buffer = fixed;
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_READ_ONLY);
    bad = good, bad.to.buffer = NULL;
    assert_status(offze_queue_copy_region(*state, &bad), OFFZE_ERROR_INVALID_ARGUMENT);

    void *mapped;
    assert_ok(offze_buffer_map(grid, OFFZE_READ, &mapped));
    assert_fails(offze_queue_copy_region(*state, &good), OFFZE_ERROR_MAPPED, "grid");
    assert_ok(offze_buffer_unmap(grid));
    assert_ok(offze_buffer_destroy(grid));
    assert_ok(offze_buffer_destroy(fixed));
}

/* The host marks each byte of the source, to see whether the target has one of them. */
static void regions_are_refused_just_when_they_share_an_element(void **state)
{
    enum { LENGTH = 400, MOST = 6 };
    uint8_t *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, LENGTH);
    uint64_t seed = number_from_environment("OFFZE_TEST_SEED", 5);
    size_t refused = 0, rounds = 400;
    for (size_t round = 0; round < rounds; round++) {
        offze_range range = {.dims = 3}, shapes[2] = {range, range};
        size_t starts[2] = {random_below(&seed, 40), random_below(&seed, 40)};
        bool is_read[LENGTH] = {false}, is_shared = false;
        for (size_t d = 0; d < 3; d++) {
            range.extent[d] = 1 + random_below(&seed, MOST / 2);
            for (size_t end = 0; end < 2; end++)
                shapes[end].extent[d] = range.extent[d] + random_below(&seed, MOST / 2 + 1);
        }
        shapes[1] = shapes[round % 2];
        for (size_t end = 0; end < 2; end++)
            for (size_t i = 0; i < offze_range_count(range); i++) {
                bool *mark = &is_read[starts[end] +
                                      offze_range_linear_id(shapes[end], offze_range_id(range, i))];
                is_shared |= end && *mark;
                *mark |= !end;
            }
        assert_status(offze_queue_copy_region(
                          *state, OFFZE_REGION(uint8_t, .range = range,
                                               .from = {.pointer = memory + starts[0], shapes[0]},
                                               .to = {.pointer = memory + starts[1], shapes[1]})),
                      is_shared ? OFFZE_ERROR_INVALID_ARGUMENT : OFFZE_OK);
        refused += is_shared;
    }
    assert_in_range(refused, 20, rounds - 20);
    assert_ok(offze_memory_free(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(copy_between_any_two_places),
        queue_test(copy_within_one_allocation),
        queue_test(host_copy_takes_its_turn_in_the_queue),
        queue_test(copy_checks_both_ends),
        queue_test(fill_is_exact_for_any_size_and_alignment),
        queue_test(long_fill_of_odd_elements),
        queue_test(fill_checks_its_target),
        queue_test(region_between_any_two_places),
        queue_test(halo_column_wraps_round_a_grid),
        queue_test(large_regions_are_exact),
        queue_test(region_is_checked),
        queue_test(regions_are_refused_just_when_they_share_an_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
