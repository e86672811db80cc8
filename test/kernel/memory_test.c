#include "support/fixture.h"

#include "memory.offze.h"

enum { GROUP = 16, ITEMS = 4 * GROUP };

static void attributes_change_no_result(void **state)
{
    int in[ITEMS], out[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++)
        in[i] = i * i % 37;
    const offze_range all = OFFZE_RANGE(ITEMS);
    offze_buffer *from = new_buffer(OFFZE_BUFFER(const int, .host = in, .range = all));
    offze_buffer *to = new_buffer(OFFZE_BUFFER(int, .host = out, .range = all));
    assert_ok(filter_launch(*state, OFFZE_ND_RANGE(.global = all, .local = OFFZE_RANGE(GROUP)),
                            from, to));
    assert_ok(offze_buffer_destroy(to));
    assert_ok(offze_buffer_destroy(from));

    for (int i = 0; i < ITEMS; i++) {
        const int *ring = in + (i - i % GROUP);
        assert_int_equal(out[i], in[i] + 10 * ring[(i + 1) % GROUP] + 100 * ring[(i + 2) % GROUP]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(attributes_change_no_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
