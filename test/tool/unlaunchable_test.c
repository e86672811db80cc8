/* Kernels that compile, but that no device can be given. They are written here, since a file of
 * them could not be built for every device. */
#include "support/fixture.h"
#include "tool/tool.h"

static offze_status launch_source(const char *source, offze_arg arg)
{
    put("k.cl", source);
    expect_success(COMPILE("k.cl", "-o", "k.offze"));
    offze_program *program;
    offze_kernel *kernel;
    offze_queue *queue = new_queue(NULL);
    assert_ok(offze_program_load("k.offze", &program));
    assert_ok(offze_program_find_kernel(program, "k", &kernel));
    offze_status status =
        offze_queue_launch(queue, kernel, OFFZE_ND_RANGE(.global = OFFZE_RANGE(1)), &arg, 1);
    assert_ok(offze_queue_destroy(queue));
    assert_ok(offze_program_destroy(program));
    return status;
}

static void an_image_parameter_is_named(void **state)
{
    (void)state;
    assert_fails(
        launch_source("kernel void k(read_only image2d_t picture) {}", OFFZE_POINTER(NULL)),
        OFFZE_ERROR_UNSUPPORTED, "kernel k", "picture");
}

static void too_many_argument_bytes_name_the_limit(void **state)
{
    (void)state;
    size_t limit = selected_info()->max_argument_bytes;
    offze_arg value = {
        .kind = OFFZE_ARG_VALUE, .size = limit + 1, .data = text_of("%*s", (int)limit, "")};
    const char *source =
        text_of("typedef struct { char c[%zu]; } big; kernel void k(big b) {}", limit + 1);
    assert_fails(launch_source(source, value), OFFZE_ERROR_TOO_LARGE,
                 text_of("take %zu bytes", limit + 1), text_of("allows %zu", limit));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(an_image_parameter_is_named),
        folder_test(too_many_argument_bytes_name_the_limit),
    };
    return run_tool_tests(tests);
}
