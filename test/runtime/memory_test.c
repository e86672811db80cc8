/* Raw allocations and the pool. */
#include "runtime/common.h"

static void *from_pool(offze_queue *queue, size_t bytes)
{
    void *memory;
    assert_ok(offze_queue_alloc(queue, bytes, &memory));
    return memory;
}

static void host_and_kernels_take_turns(offze_queue *queue, offze_memory_kind kind)
{
    uint32_t *memory = new_memory(NULL, kind, BYTES), want[COUNT];
    randomize(want, BYTES);
    memcpy(memory, want, BYTES);
    for (uint32_t step = 0; step < 3; step++) {
        assert_ok(advance_launch(queue, OVER(COUNT), memory + step, COUNT - step, step));
        advance_on_host(want + step, COUNT - step, step);
        assert_ok(offze_queue_wait(queue));
        assert_memory_equal(memory, want, BYTES);
        memory[9] = want[9] = step;
    }
    assert_ok(offze_memory_free(memory));
}

static void pinned_memory_serves_host_and_kernels(void **state)
{
    host_and_kernels_take_turns(*state, OFFZE_MEMORY_PINNED);
}

static void shared_memory_serves_host_and_kernels(void **state)
{
    void *memory;
    if (selected_info()->has_shared_memory)
        host_and_kernels_take_turns(*state, OFFZE_MEMORY_SHARED);
    else
        assert_fails(offze_memory_alloc(selected_device(), OFFZE_MEMORY_SHARED, 1, &memory),
                     OFFZE_ERROR_UNSUPPORTED, "shared");
}

static void zero_bytes_after_one_alias_nothing(void **state)
{
    void *one = new_memory(NULL, OFFZE_MEMORY_DEVICE, 1), *none = one;
    assert_ok(offze_memory_alloc(selected_device(), OFFZE_MEMORY_DEVICE, 0, &none));
    assert_null(none);
    assert_ok(offze_memory_free(none));
    assert_ok(offze_queue_fill(*state, one, "x", 1, 1));
    assert_memory_holds(*state, one, "x", 1);
    assert_ok(offze_memory_free(one));
    assert_null(from_pool(*state, 0));
    assert_ok(offze_queue_free(*state, NULL));
}

static void free_checks_its_pointer(void **state)
{
    char host, *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 100);
    assert_fails(offze_memory_free(&host), OFFZE_ERROR_INVALID_POINTER,
                 text_of("%p", (void *)&host));
    assert_status(offze_memory_free(memory + 1), OFFZE_ERROR_INVALID_POINTER);
    assert_status(offze_queue_free(*state, memory), OFFZE_ERROR_INVALID_POINTER);
    assert_ok(offze_memory_free(memory));
    assert_status(offze_memory_free(memory), OFFZE_ERROR_INVALID_POINTER);
}

static void free_waits_for_the_work_before_it(void **state)
{
    tracked *out = new_tracked_memory(*state);
    for (int round = 0; round < 20; round++) {
        tracked *in = new_tracked_memory(*state);
        assert_ok(churn_launch(*state, ONE_ITEM, in->memory, 100000));
        in->want[0] = churn_on_host(in->want[0], 100000);
        combine_tracked(*state, in, out);
        assert_ok(offze_memory_free(in->memory));
        free(in);
    }
    finish_tracked_memory(*state, out);
}

static void free_does_not_block_on_a_held_queue(void **state)
{
    offze_queue *other = new_queue(NULL);
    tracked *in = new_tracked_memory(*state), *out = new_tracked_memory(*state);
    hold_queue(*state);
    combine_tracked(*state, in, out);
    assert_ok(offze_memory_free(in->memory));
    assert_queue_works(other); /* would take over the memory, had it been freed */
    release_queue();
    free(in);
    finish_tracked_memory(*state, out);
    assert_ok(offze_queue_destroy(other));
}

static void warm_pool_hands_out_the_same_memory(void **state)
{
    tracked *sum = new_tracked_memory(*state);
    void *first = NULL;
    for (uint32_t step = 0; step < 50; step++) {
        uint32_t *scratch = from_pool(*state, BYTES), want[COUNT];
        first = first ? first : scratch;
        assert_ptr_equal(scratch, first);
        assert_ok(offze_queue_fill(*state, scratch, &step, sizeof step, COUNT));
        assert_ok(combine_launch(*state, OVER(COUNT), scratch, sum->memory, COUNT));
        assert_ok(offze_queue_free(*state, scratch));
        for (size_t i = 0; i < COUNT; i++)
            want[i] = step;
        combine_on_host(want, sum->want, COUNT);
    }
    finish_tracked_memory(*state, sum);
}

static void live_pool_blocks_never_overlap(void **state)
{
    enum { SLOTS = 24, LARGEST = 1 << 17 };
    struct {
        void *memory;
        size_t bytes;
    } blocks[SLOTS] = {{0}};
    static uint8_t want[LARGEST];
    uint64_t seed = 1;
    for (int step = 0; step < 300; step++) {
        uint8_t slot = (uint8_t)random_below(&seed, SLOTS);
        if (blocks[slot].memory) {
            memset(want, slot, blocks[slot].bytes);
            assert_memory_holds(*state, blocks[slot].memory, want, blocks[slot].bytes);
            assert_ok(offze_queue_free(*state, blocks[slot].memory));
        }
        if (step % 50 == 0)
            assert_ok(offze_queue_trim(*state));
        blocks[slot].bytes = 1 + random_below(&seed, LARGEST >> random_below(&seed, 14));
        blocks[slot].memory = from_pool(*state, blocks[slot].bytes);
        assert_ok(offze_queue_fill(*state, blocks[slot].memory, &slot, 1, blocks[slot].bytes));
    }
}

static void trim_spares_memory_that_work_still_uses(void **state)
{
    tracked *in = new_tracked_memory(*state), *out = new_tracked_memory(*state);
    uint32_t *scratch = from_pool(*state, BYTES);
    assert_ok(offze_queue_copy(*state, scratch, in->memory, BYTES));
    assert_ok(combine_launch(*state, OVER(COUNT), scratch, out->memory, COUNT));
    combine_on_host(in->want, out->want, COUNT);
    assert_ok(offze_queue_free(*state, scratch));
    assert_ok(offze_queue_trim(*state));
    finish_tracked_memory(*state, in);
    finish_tracked_memory(*state, out);
}

static void pool_takes_back_only_its_own_memory_once(void **state)
{
    offze_queue *other = new_queue(NULL);
    void *memory = from_pool(*state, 100);
    assert_status(offze_queue_free(other, memory), OFFZE_ERROR_INVALID_POINTER);
    assert_status(offze_memory_free(memory), OFFZE_ERROR_INVALID_POINTER);
    assert_ok(offze_queue_free(*state, memory));
    assert_refused(*state, offze_queue_free(*state, memory), OFFZE_ERROR_INVALID_POINTER,
                   text_of("%p", memory));
    assert_ok(offze_queue_destroy(other));
}

static void repeated_launch_refuses_freed_pool_memory(void **state)
{
    uint32_t *memory = from_pool(*state, BYTES);
    assert_ok(advance_launch(*state, OVER(COUNT), memory, COUNT, 1));
    assert_ok(offze_queue_free(*state, memory));
    assert_refused(*state, advance_launch(*state, OVER(COUNT), memory, COUNT, 1),
                   OFFZE_ERROR_INVALID_POINTER, "freed");
}

static void the_programs_own_memory_is_pinned_once(void **state)
{
    uint32_t *host = malloc(2 * BYTES), want[COUNT];
    assert_non_null(host);
    randomize(host, BYTES);
    memcpy(want, host, BYTES);
    assert_ok(offze_memory_pin(selected_device(), host, 2 * BYTES));
    assert_fails(offze_memory_pin(selected_device(), host + 1, 4), OFFZE_ERROR_IN_USE, "pinned");
    void *memory = upload(*state, host, BYTES);
    assert_ok(offze_queue_copy(*state, host + COUNT, memory, BYTES));
    assert_status(offze_memory_unpin(host + 1), OFFZE_ERROR_INVALID_POINTER);
    assert_ok(offze_memory_unpin(host)); /* it waits for the copy */
    assert_memory_equal(host + COUNT, want, BYTES);
    assert_status(offze_memory_unpin(host), OFFZE_ERROR_INVALID_POINTER);
    assert_ok(offze_memory_free(memory));
    free(host);
}

/* Each bit of `pinned` is a quarter of the host's memory, which is pinned by itself. */
static void copy_with_parts_pinned(offze_queue *queue, unsigned pinned, size_t quarter)
{
    const size_t bytes = 4 * quarter;
    char *host = aligned_alloc(4096, bytes), *want = malloc(bytes);
    char *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, bytes);
    assert_true(host && want);
    randomize(want, bytes);
    memcpy(host, want, bytes);
    for (size_t i = 0; i < 4; i++)
        if (pinned >> i & 1)
            assert_ok(offze_memory_pin(selected_device(), host + i * quarter, quarter));
    assert_ok(offze_queue_copy(queue, memory, host, bytes));
    assert_ok(offze_queue_wait(queue));
    memset(host, 0, bytes);
    assert_ok(offze_queue_copy(queue, host + 3, memory + 3, bytes - 3));
    assert_ok(offze_queue_wait(queue));
    assert_true(memcmp(host + 3, want + 3, bytes - 3) == 0);
    for (size_t i = 0; i < 4; i++)
        if (pinned >> i & 1)
            assert_ok(offze_memory_unpin(host + i * quarter));
    assert_ok(offze_memory_free(memory));
    free(host);
    free(want);
}

static void a_copy_is_right_whatever_part_of_it_is_pinned(void **state)
{
    for (unsigned pinned = 1; pinned < 16; pinned++) {
        copy_with_parts_pinned(*state, pinned, 3 << 12);
        copy_with_parts_pinned(*state, pinned, 5 << 16);
    }
}

static void free_memory_is_within_the_devices_size(void **state)
{
    (void)state;
    enum { SIZE = 64 << 20 };
    size_t free_bytes;
    void *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, SIZE);
    assert_ok(offze_device_get_free_memory(selected_device(), &free_bytes));
    assert_in_range(free_bytes, 1, selected_info()->memory_bytes - SIZE);
    assert_ok(offze_memory_free(memory));
}

static void a_refused_copy_or_fill_says_where_it_came_from(void **state)
{
    char *memory = new_memory(NULL, OFFZE_MEMORY_DEVICE, 8), host[16];
    assert_fails(offze_queue_copy(*state, host, memory, 9), OFFZE_ERROR_OUT_OF_BOUNDS,
                 "memory_test.c:");
    assert_fails(offze_queue_fill(*state, memory, "a", 1, 9), OFFZE_ERROR_OUT_OF_BOUNDS,
                 "memory_test.c:");
    assert_ok(offze_queue_fill(*state, memory, "a", 1, 8));
    assert_ok(offze_memory_free(memory));
}

/* The library pins the memory of a large buffer that moves often. */
static void a_buffers_memory_can_be_pinned_at_any_time(void **state)
{
    enum { WORDS = 2 << 20, MOVES = 8 };
    uint32_t *host = calloc(WORDS, sizeof *host), want = 0;
    offze_buffer *buffer =
        new_buffer(OFFZE_BUFFER(uint32_t, .host = host, .range = OFFZE_RANGE(WORDS)));
    for (uint32_t i = 0; i < 3 * MOVES; i++) {
        if (i == MOVES)
            assert_ok(offze_memory_pin(selected_device(), host, WORDS * sizeof *host));
        if (i == 2 * MOVES)
            assert_ok(offze_memory_unpin(host));
        assert_ok(advance_launch(*state, OVER(1), buffer, 1, i));
        advance_on_host(&want, 1, i);
        assert_ok(offze_buffer_map(buffer, OFFZE_READ | OFFZE_WRITE, &(void *){NULL}));
        assert_int_equal(host[0], want);
        assert_ok(offze_buffer_unmap(buffer));
    }
    assert_status(offze_memory_unpin(host), OFFZE_ERROR_INVALID_POINTER);
    assert_ok(offze_buffer_destroy(buffer));
    free(host);
}

static void hints_change_no_result(void **state)
{
    const offze_memory_kind kind =
        selected_info()->has_shared_memory ? OFFZE_MEMORY_SHARED : OFFZE_MEMORY_PINNED;
    uint32_t *memory = new_memory(NULL, kind, BYTES), want[COUNT];
    offze_queue *queue;
    randomize(want, BYTES);
    memcpy(memory, want, BYTES);
    for (offze_priority priority = 0; priority <= OFFZE_PRIORITY_HIGH; priority++) {
        assert_ok(offze_queue_create(OFFZE_QUEUE(.priority = priority), &queue));
        assert_ok(offze_queue_prefetch_memory(queue, memory + 1, BYTES - sizeof *memory));
        assert_ok(advance_launch(queue, OVER(COUNT), memory, COUNT, priority));
        assert_ok(offze_queue_destroy(queue));
        advance_on_host(want, COUNT, priority);
        assert_memory_equal(memory, want, BYTES);
    }
    assert_fails(offze_queue_create(OFFZE_QUEUE(.priority = 3), &queue),
                 OFFZE_ERROR_INVALID_ARGUMENT, "priority");
    assert_status(offze_queue_prefetch_memory(*state, memory + 1, BYTES),
                  OFFZE_ERROR_OUT_OF_BOUNDS);
    assert_ok(offze_memory_free(memory));
}

static void an_address_leads_to_its_allocation(void **state)
{
    offze_allocation found = {.struct_size = sizeof found};
    for (offze_memory_kind kind = 0; kind <= OFFZE_MEMORY_PINNED; kind++) {
        char *memory = new_memory(NULL, kind, 100);
        assert_int_equal((uintptr_t)memory % 256, 0);
        assert_ok(offze_memory_find(selected_device(), memory + 99, &found));
        assert_true(found.start == memory && found.bytes == 100 && found.kind == kind);
        assert_ptr_equal(found.device, selected_device());
        hold_queue(*state);
        assert_ok(offze_memory_free(memory));
        assert_fails(offze_memory_find(selected_device(), memory, &found),
                     OFFZE_ERROR_INVALID_POINTER, "was freed");
        release_queue();
    }
    assert_ok(offze_memory_find(selected_device(), &found, &found));
    assert_true(!found.start && !found.device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(an_address_leads_to_its_allocation),
        queue_test(pinned_memory_serves_host_and_kernels),
        queue_test(shared_memory_serves_host_and_kernels),
        queue_test(zero_bytes_after_one_alias_nothing),
        queue_test(free_checks_its_pointer),
        queue_test(free_waits_for_the_work_before_it),
        queue_test(free_does_not_block_on_a_held_queue),
        queue_test(warm_pool_hands_out_the_same_memory),
        queue_test(live_pool_blocks_never_overlap),
        queue_test(trim_spares_memory_that_work_still_uses),
        queue_test(pool_takes_back_only_its_own_memory_once),
        queue_test(repeated_launch_refuses_freed_pool_memory),
        queue_test(the_programs_own_memory_is_pinned_once),
        queue_test(a_copy_is_right_whatever_part_of_it_is_pinned),
        queue_test(free_memory_is_within_the_devices_size),
        queue_test(a_refused_copy_or_fill_says_where_it_came_from),
        queue_test(a_buffers_memory_can_be_pinned_at_any_time),
        queue_test(hints_change_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
