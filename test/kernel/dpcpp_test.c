/* SPIR-V from DPC++. SYCL's last dimension is the fastest. */
#include "dpcpp.offze.h"
#include "support/fixture.h"

enum { COLUMNS = 12, ROWS = 4, GROUP = 6, COUNT = COLUMNS * ROWS };

static int64_t *run(offze_queue *queue, const char *name, const offze_nd_range *range)
{
    offze_program *program;
    offze_kernel *kernel;
    int64_t *out = new_memory(NULL, OFFZE_MEMORY_PINNED, (COUNT + 1) * sizeof *out);
    out[0] = 0;
    assert_ok(dpcpp_get_program(&program));
    assert_ok(offze_program_find_kernel(program, name, &kernel));
    assert_ok(offze_queue_launch(queue, kernel, range, &OFFZE_POINTER(out), 1));
    assert_ok(offze_queue_wait(queue));
    return out;
}

static void its_kernels_know_their_places(void **state)
{
    int64_t *out = run(*state, "Places",
                       OFFZE_ND_RANGE(.global = OFFZE_SYCL_RANGE(ROWS, COLUMNS),
                                      .local = OFFZE_SYCL_RANGE(2, GROUP)));
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(out[i], 10000 * (i / COLUMNS) + 100 * (i % COLUMNS / GROUP) + i % GROUP);
    assert_ok(offze_memory_free(out));
}

static void its_group_functions_and_atomics_work(void **state)
{
    int64_t *out = run(*state, "Sums",
                       OFFZE_ND_RANGE(.global = OFFZE_RANGE(COUNT), .local = OFFZE_RANGE(GROUP)));
    assert_int_equal(out[0], COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(out[i + 1], i / GROUP * GROUP * GROUP + GROUP * (GROUP - 1) / 2);
    assert_ok(offze_memory_free(out));
}

int main(void)
{
    const struct CMUnitTest tests[] = {queue_test(its_kernels_know_their_places),
                                       queue_test(its_group_functions_and_atomics_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
