/* usage: compare BUNDLE...
 * Runs the kernels that make.sh made, and compares their outputs with those in BUNDLE.expected. */
#include "shape.h"
#include "support/fixture.h"
#include "support/host.h"

static char **bundles;
static size_t programs, wrong;

static void compare_kernel(offze_kernel *kernel, const uint64_t *got, const uint64_t *expected)
{
    for (size_t program = 0; program < PROGRAMS_IN_KERNEL; program++, programs++) {
        for (size_t i = 0; i < KERNEL_OUTPUTS; i++) {
            if (i / OUTPUTS % PROGRAMS_IN_KERNEL != program || got[i] == expected[i])
                continue;
            print_error("%s, program %zu, item %zu: output %zu is %#lx, not %#lx\n",
                        offze_kernel_get_info(kernel)->name, program,
                        i / OUTPUTS / PROGRAMS_IN_KERNEL, i % OUTPUTS, got[i], expected[i]);
            wrong++;
            break;
        }
    }
}

static void compare_bundle(offze_queue *queue, const char *path, uint64_t *in, uint64_t *out)
{
    offze_program *program;
    size_t size;
    uint64_t *expected = (uint64_t *)read_whole_file(text_of("%s.expected", path), &size);
    assert_ok(offze_program_load(path, &program));
    size_t count = offze_program_get_info(program)->kernel_count;
    assert_int_equal(size, (ITEMS * INPUTS + count * KERNEL_OUTPUTS) * sizeof *expected);
    memcpy(in, expected, ITEMS * INPUTS * sizeof *in);
    for (size_t i = 0; i < count; i++) {
        offze_kernel *kernel;
        assert_ok(offze_program_get_kernel(program, i, &kernel));
        assert_ok(offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS)),
                                     (offze_arg[]){OFFZE_POINTER(in), OFFZE_POINTER(out)}, 2));
        assert_ok(offze_queue_wait(queue));
        compare_kernel(kernel, out, expected + ITEMS * INPUTS + i * KERNEL_OUTPUTS);
    }
    assert_ok(offze_program_destroy(program));
    free(expected);
}

static void random_programs_give_what_the_host_does(void **state)
{
    require_fp64();
    uint64_t *in = new_memory(selected_device(), OFFZE_MEMORY_PINNED, sizeof *in * ITEMS * INPUTS);
    uint64_t *out =
        new_memory(selected_device(), OFFZE_MEMORY_PINNED, sizeof *out * KERNEL_OUTPUTS);
    for (char **path = bundles; *path; path++)
        compare_bundle(*state, *path, in, out);
    print_message("%zu wrong of %zu\n", wrong, programs);
    assert_ok(offze_memory_free(in));
    assert_ok(offze_memory_free(out));
    assert_true(programs > 0 && wrong == 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {queue_test(random_programs_give_what_the_host_does)};
    bundles = argv + (argc > 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
