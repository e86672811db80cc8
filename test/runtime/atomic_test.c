/* Every atomic operation, under contention. */
#include "atomics.offze.h"
#include "runtime/common.h"

enum { ADD, SUB, INC, DEC, MIN, MAX, SIGNED_MIN, SIGNED_MAX, AND, OR, XOR, SWAP_ADD, XCHG, CELLS };
enum { ITEMS = 16 * GROUP };

/* Numbers of `width` bytes: the cells, then a value for each item. */
typedef struct numbers {
    size_t width;
    unsigned char bytes[(CELLS + ITEMS) * sizeof(uint64_t)];
} numbers;

static uint64_t number_at(const numbers *all, size_t index)
{
    uint64_t value = 0;
    memcpy(&value, all->bytes + index * all->width, all->width);
    return value;
}

static void apply_all(uint64_t cells[CELLS], uint64_t value, uint64_t sign)
{
    cells[ADD] += value;
    cells[SUB] -= value;
    cells[INC]++;
    cells[DEC]--;
    cells[MIN] = value < cells[MIN] ? value : cells[MIN];
    cells[MAX] = value > cells[MAX] ? value : cells[MAX];
    cells[SIGNED_MIN] = (value ^ sign) < (cells[SIGNED_MIN] ^ sign) ? value : cells[SIGNED_MIN];
    cells[SIGNED_MAX] = (value ^ sign) > (cells[SIGNED_MAX] ^ sign) ? value : cells[SIGNED_MAX];
    cells[AND] &= value | ~(uint64_t)0xf0;
    cells[OR] |= value & 0xf0;
    cells[XOR] ^= value;
    cells[SWAP_ADD] += value;
}

static void check_atomics(offze_queue *queue, const char *name, size_t width, size_t items)
{
    numbers before = {.width = width}, after = before;
    randomize(before.bytes, sizeof before.bytes);
    char *data = upload(queue, before.bytes, sizeof before.bytes);
    const offze_arg args[] = {OFFZE_POINTER(data), OFFZE_POINTER(data + CELLS * width)};
    assert_ok(offze_queue_launch(queue, kernel_named(program_of(atomics_get_program), name),
                                 OVER(items), args, COUNT_OF(args)));
    download(queue, after.bytes, data, sizeof after.bytes);
    assert_ok(offze_memory_free(data));

    const uint64_t sign = (uint64_t)1 << (8 * width - 1), mask = 2 * sign - 1;
    uint64_t want[CELLS];
    for (size_t cell = 0; cell < CELLS; cell++)
        want[cell] = number_at(&before, cell);
    for (size_t i = CELLS; i < CELLS + items; i++) {
        apply_all(want, number_at(&before, i), sign);
        /* Exchanges only permute: what an item did not take out is still in the cell. */
        want[XCHG] += number_at(&before, i) - number_at(&after, i);
    }
    for (size_t cell = 0; cell < CELLS; cell++)
        if (number_at(&after, cell) != (want[cell] & mask))
            fail_now("cell %zu is %#lx, not %#lx", cell, number_at(&after, cell),
                     want[cell] & mask);
}

static void global_32_bit_atomics(void **state)
{
    check_atomics(*state, "atomics32", sizeof(uint32_t), ITEMS);
}

static void local_32_bit_atomics(void **state)
{
    check_atomics(*state, "local_atomics32", sizeof(uint32_t), GROUP);
}

static void global_64_bit_atomics(void **state)
{
    if (!device_has(OFFZE_FEATURE_INT64_ATOMICS))
        skip_because("the device has no 64-bit atomics");
    check_atomics(*state, "atomics64", sizeof(uint64_t), ITEMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        queue_test(global_32_bit_atomics),
        queue_test(local_32_bit_atomics),
        queue_test(global_64_bit_atomics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
