/* usage: compare BUNDLE...
 * Runs the kernels that generate printed, in groups of several shapes, and compares their outputs
 * with the interpreter's. */
#include "program.h"
#include "support/fixture.h"
#include "support/host.h"

static const uint32_t shapes[][2] = {{1, 1}, {7, 1}, {32, 1}, {77, 1}, {96, 1}, {5, 7}, {16, 4}};

static char **bundles;

static bool agrees(offze_queue *queue, offze_kernel *kernel, const program *it, launch *got)
{
    static launch want;
    const size_t row = (size_t)GROUPS * got->width * got->height;
    const offze_arg arguments[] = {OFFZE_POINTER(got->in), OFFZE_POINTER(got->out),
                                   OFFZE_POINTER(&got->total)};
    want = *got;
    assert_ok(
        offze_queue_launch(queue, kernel,
                           OFFZE_ND_RANGE(.global = OFFZE_RANGE(GROUPS * want.width, want.height),
                                          .local = OFFZE_RANGE(want.width, want.height)),
                           arguments, COUNT_OF(arguments)));
    assert_ok(offze_queue_wait(queue));
    memcpy(want.out + SUB_GROUP_ROW * row, got->out + SUB_GROUP_ROW * row,
           2 * row * sizeof *got->out);
    interpret_program(it, &want);
    if (memcmp(&want, got, sizeof want) == 0)
        return true;
    print_error("flow_%lu is wrong in groups of %u by %u\n", it->seed, want.width, want.height);
    return false;
}

static bool is_right(offze_queue *queue, offze_kernel *kernel, launch *run)
{
    static program it;
    uint64_t seed = strtoull(offze_kernel_get_info(kernel)->name + strlen("flow_"), NULL, 10);
    make_program(seed, &it);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        *run = (launch){.width = shapes[i][0], .height = shapes[i][1]};
        for (size_t j = 0; j < INPUTS; j++)
            run->in[j] = (uint32_t)random_bits(&seed);
        if (!agrees(queue, kernel, &it, run))
            return false;
    }
    return true;
}

static void kernels_give_what_the_interpreter_does(void **state)
{
    launch *run = new_memory(selected_device(), OFFZE_MEMORY_PINNED, sizeof *run);
    size_t count = 0, wrong = 0;
    for (char **path = bundles; *path; path++) {
        offze_program *loaded;
        assert_ok(offze_program_load(*path, &loaded));
        for (size_t i = 0; i < offze_program_get_info(loaded)->kernel_count; i++, count++) {
            offze_kernel *kernel;
            assert_ok(offze_program_get_kernel(loaded, i, &kernel));
            wrong += !is_right(*state, kernel, run);
        }
        assert_ok(offze_program_destroy(loaded));
    }
    print_message("%zu wrong of %zu\n", wrong, count);
    assert_ok(offze_memory_free(run));
    assert_true(count > 0 && wrong == 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {queue_test(kernels_give_what_the_interpreter_does)};
    bundles = argv + (argc > 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
