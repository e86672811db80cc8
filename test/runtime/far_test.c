/* Sizes, offsets and pitches past 2^32. Most of each allocation is never touched. */
#include "runtime/common.h"

#define GIB ((size_t)1 << 30)

static char *take_memory(size_t bytes)
{
    size_t free_bytes;
    assert_ok(offze_device_get_free_memory(selected_device(), &free_bytes));
    if (bytes > selected_info()->max_allocation_bytes || bytes > free_bytes / 4 * 3)
        skip_because(text_of("the device has no room for %zu bytes", bytes));
    return new_memory(NULL, OFFZE_MEMORY_DEVICE, bytes);
}

static uint64_t read_word(offze_queue *queue, const char *from)
{
    uint64_t word;
    assert_ok(offze_queue_copy(queue, &word, from, sizeof word));
    assert_ok(offze_queue_wait(queue));
    return word;
}

static void write_word(offze_queue *queue, char *to, uint64_t word)
{
    assert_ok(offze_queue_fill(queue, to, &word, sizeof word, 1));
}

/* A pitch of rows, a pitch of planes, and an offset, each just over 4 GiB. */
static void regions_reach_past_4_gib(void **state)
{
    const size_t words = 4 * GIB / 8 + 3, step = 8 * words;
    const struct {
        offze_range range, shape, offset;
        size_t first, second;
    } cases[] = {
        {OFFZE_RANGE(1, 2), OFFZE_RANGE(words, 2), OFFZE_RANGE(5, 0), 40, step + 40},
        {OFFZE_RANGE(1, 1, 2), OFFZE_RANGE(1, words, 2), OFFZE_RANGE(0, 7, 0), 56, step + 56},
        {OFFZE_RANGE(1, 2), OFFZE_RANGE(4, words), OFFZE_RANGE(1, GIB / 8), 4 * GIB + 8,
         4 * GIB + 40},
    };
    char *memory = take_memory(step + 4096);
    uint64_t ordinary[2], *pinned = new_memory(NULL, OFFZE_MEMORY_PINNED, sizeof ordinary);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        uint64_t *pair = i % 2 ? pinned : ordinary;
        const offze_place far = {
            .pointer = memory, .shape = cases[i / 2].shape, .offset = cases[i / 2].offset};
        const offze_range range = cases[i / 2].range;
        char *first = memory + cases[i / 2].first, *second = memory + cases[i / 2].second;
        pair[0] = 100 + i, pair[1] = 200 + i;
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(uint64_t, .range = range, .to = far, .from.pointer = pair)));
        assert_int_equal(read_word(*state, first), 100 + i);
        assert_int_equal(read_word(*state, second), 200 + i);
        write_word(*state, first, 300 + i);
        write_word(*state, second, 400 + i);
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(uint64_t, .range = range, .to.pointer = pair, .from = far)));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(pair[0], 300 + i);
        assert_int_equal(pair[1], 400 + i);
    }
    assert_ok(offze_memory_free(pinned));
    assert_ok(offze_memory_free(memory));
}

static void a_sub_buffer_starts_past_4_gib(void **state)
{
    char *memory = take_memory(4 * GIB + 4096);
    offze_buffer *part,
        *whole = new_buffer(
            OFFZE_BUFFER(uint8_t, .range = OFFZE_RANGE(4 * GIB + 4096), .device_memory = memory));
    assert_ok(offze_buffer_create_sub(
        whole, OFFZE_SUB_BUFFER(.range = OFFZE_RANGE(8), .offset = OFFZE_RANGE(4 * GIB + 8)),
        &part));
    write_word(*state, memory + 8, 1);
    assert_ok(offze_queue_fill_buffer(*state, part, &(uint8_t){0}));
    assert_ok(poke_launch(*state, ONE_ITEM, part, 0, 42));
    assert_int_equal(read_word(*state, memory + 4 * GIB + 8), 42);
    assert_int_equal(read_word(*state, memory + 8), 1);
    assert_ok(offze_buffer_destroy(part));
    assert_ok(offze_buffer_destroy(whole));
    assert_ok(offze_memory_free(memory));
}

/* These touch all of their memory, which on a CPU is the machine's. */
static void fills_and_copies_are_longer_than_4_gib(void **state)
{
    if (!selected_info()->is_gpu)
        skip_because("it would take 34 GiB of the host's memory");
    const size_t bytes = 17 * GIB, places[] = {0, GIB, 4 * GIB, 16 * GIB, bytes - 8};
    char *from = take_memory(2 * bytes), *to = from + bytes;
    assert_ok(offze_queue_fill(*state, from, &(uint64_t){0x0102030405060708}, 8, bytes / 8));
    write_word(*state, from + 16 * GIB + 8, 5);
    assert_ok(offze_queue_copy(*state, to, from, bytes));
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_int_equal(read_word(*state, to + places[i]), 0x0102030405060708);
    assert_int_equal(read_word(*state, to + 16 * GIB + 8), 5);
    assert_ok(offze_memory_free(from));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(regions_reach_past_4_gib),
        queue_test(a_sub_buffer_starts_past_4_gib),
        queue_test(fills_and_copies_are_longer_than_4_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
