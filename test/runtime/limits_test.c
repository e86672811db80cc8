/* Very large allocations, and very many commands. */

#include "runtime/common.h"
#include "support/heap.h"

/* For a size over the limit of one allocation. */
static offze_status refusal_of(size_t bytes)
{
    return bytes > selected_info()->memory_bytes ? OFFZE_ERROR_OUT_OF_MEMORY
                                                 : OFFZE_ERROR_TOO_LARGE;
}

static void last_element_of_5_gib_works_or_the_limit_is_named(void **state)
{
    const size_t size = (size_t)5 << 30, limit = selected_info()->max_allocation_bytes;
    offze_buffer *buffer = new_buffer(OFFZE_BUFFER(uint8_t, .range = OFFZE_RANGE(size)));
    offze_status status = poke_launch(*state, ONE_ITEM, buffer, size - 1, 42);
    if (size > limit) {
        assert_fails(status, refusal_of(size), number(size), number(limit));
    } else if (status == OFFZE_OK) {
        /* This is where the element would be if its index were cut to 32 bits. */
        assert_ok(poke_launch(*state, ONE_ITEM, buffer, (uint32_t)(size - 1), 7));
        uint8_t last = 0;
        assert_ok(offze_queue_copy_region(
            *state, OFFZE_REGION(uint8_t, .range = OFFZE_RANGE(1), .to.pointer = &last,
                                 .from = {.buffer = buffer, .offset = OFFZE_RANGE(size - 1)})));
        assert_ok(offze_queue_wait(*state));
        assert_int_equal(last, 42);
    } else {
        assert_fails(status, OFFZE_ERROR_OUT_OF_MEMORY, number(size));
    }
    assert_ok(offze_buffer_destroy(buffer));
    assert_queue_works(*state);
}

static void allocation_over_the_limit_names_it(void **state)
{
    const size_t limit = selected_info()->max_allocation_bytes, sizes[] = {limit + 1, SIZE_MAX};
    void *memory;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const offze_status want = refusal_of(sizes[i]);
        assert_refused(
            *state, offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, sizes[i], &memory),
            want, number(sizes[i]), number(limit));
        assert_refused(*state, offze_queue_alloc(*state, sizes[i], &memory), want, number(sizes[i]),
                       number(limit));
    }
}

static void more_than_the_device_has_is_out_of_memory(void **state)
{
    enum { MOST = 256 };
    const offze_device_info *info = selected_info();
    const size_t bytes = info->max_allocation_bytes, enough = info->memory_bytes / bytes + 1;
    assert_in_range(enough, 1, MOST);
    void *blocks[MOST];
    size_t count = 0;
    offze_status status = OFFZE_OK;
    while (count < enough && status == OFFZE_OK) {
        status = offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, bytes, &blocks[count]);
        count += status == OFFZE_OK;
    }
    while (count > 0)
        assert_ok(offze_memory_free(blocks[--count]));
    if (status == OFFZE_OK && info->backend == OFFZE_BACKEND_INTEL)
        skip_because("the driver grants more memory than the device has");
    assert_refused(*state, status, OFFZE_ERROR_OUT_OF_MEMORY, number(bytes));
}

static bool heap_is_counted(void)
{
    const size_t before = heap_bytes(), bytes = 1 << 20;
    void *volatile probe = malloc(bytes);
    const bool is_counted = heap_bytes() >= before + bytes / 2;
    free(probe);
    return is_counted;
}

/* Nothing here waits. The allowance covers the commands in flight, and is far less than a million
 * events or commands would take. */
static void a_million_launches_with_events_take_bounded_memory(void **state)
{
    enum { ALLOWANCE = 16 << 20 };
    const bool is_counted = heap_is_counted();
    const size_t launches =
        number_from_environment("OFFZE_TEST_LAUNCHES", is_counted ? 1000000 : 10000);
    tracked *data = new_tracked_memory(*state);
    assert_ok(churn_launch(*state, ONE_ITEM, data->memory, 0));
    assert_ok(offze_queue_wait(*state));
    const size_t before = heap_bytes();
    for (size_t i = 0; i < launches; i++) {
        offze_event *event;
        assert_ok(churn_launch(*state, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1), .event = &event),
                               data->memory, 1));
        assert_ok(offze_event_destroy(event));
        data->want[0] = churn_on_host(data->want[0], 1);
    }
    const size_t after = heap_bytes();
    finish_tracked_memory(*state, data);
    if (!is_counted)
        skip_because("this allocator keeps no statistics");
    assert_in_range(after, 0, before + ALLOWANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(last_element_of_5_gib_works_or_the_limit_is_named),
        queue_test(allocation_over_the_limit_names_it),
        queue_test(more_than_the_device_has_is_out_of_memory),
        queue_test(a_million_launches_with_events_take_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
