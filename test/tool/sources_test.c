/* Kernel sources as people save and name them. */
#include "tool/tool.h"

/* The stubs of k.h compile, and `call` does. */
static void expect_callable(const char *call)
{
    put("main.c", text_of("#include <errno.h>\n#include <math.h>\n#include <stdio.h>\n"
                          "#include \"k.h\"\nint main(void) { return (int)%s; }\n",
                          call));
    expect_silence(
        WORDS("cc", "-std=gnu11", "-Wall", "-fsyntax-only", "-I", INCLUDE_DIR, "main.c"));
    if (is_installed("c++"))
        expect_silence(WORDS("c++", "-std=c++17", "-Wall", "-fsyntax-only", "-I", INCLUDE_DIR,
                             "-xc++", "main.c"));
}

static void line_ends_marks_and_accents_change_nothing(void **state)
{
    (void)state;
    put("k.cl", "#include <offze/kernel.h>\n#define ONE \\\n 1\n"
                "kernel void k(global int *out) { *out = ONE; }\n");
    expect_silence(COMPILE("k.cl", "-o", "plain"));
    put("k.cl", "\xef\xbb\xbf#include <offze/kernel.h>\r\n#define ONE \\\r\n 1\r\n"
                "/* caf\xc3\xa9, or caf\xe9 in Latin-1 */\r\n"
                "kernel void k(global int *out) { *out = ONE; }");
    expect_silence(COMPILE("k.cl", "-o", "windows"));
    expect_silence(WORDS("cmp", "plain", "windows"));
}

static void any_path_will_do(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"-my kernel.cl", "_my_kernel"}, {"@k.cl", "_k"},
        {"2d.heat.txt", "_2d_heat"},     {"it's \"$(x)\" \\ ?\?-.cl", "it_s____x________"},
        {"\xc3\xa9t\xe9", "__t_"},       {"end*/k.cl", "k"},
    };
    assert_int_equal(mkdir("end*", 0700), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put(files[i][0], "#include <offze/kernel.h>\nkernel void k(global int *out)\n"
                         "{ OFFZE_REGISTER int one = 1; *out = one; }\n");
        expect_silence(COMPILE("--header", "k.h", "--", files[i][0]));
        expect_callable(text_of("%s_get_program(NULL)", files[i][1]));
    }
}

static void names_may_be_the_hosts_keywords_macros_and_functions(void **state)
{
    (void)state;
    put("k.cl", "kernel void class(global int *new, int errno, float this, int linux) {}\n"
                "kernel void exit(global int *queue, int range, int end, int stdin) {}\n"
                "kernel void free(void) {}\n"
                "kernel void smooth(int a$b, int _Value) { int \xc3\xa9t\xc3\xa9 = 0; }\n"
                "kernel void sample(read_only image2d_t image) {}\n");
    expect_silence(COMPILE("k.cl", "--header", "k.h"));
    expect_callable("(class_launch(NULL, NULL, NULL, 1, 2, 3) | free_launch(NULL, NULL) | "
                    "exit_launch(NULL, NULL, NULL, 1, 2, 3) | "
                    "smooth_launch(NULL, NULL, 1, 2))");
}

static void stubs_that_would_collide_are_refused(void **state)
{
    (void)state;
    put("k.cl", "kernel void offze_queue(void) {}\n");
    expect_failure(COMPILE("k.cl", "--header", "k.h"), WORDS("offze_queue_launch", "--prefix"));
    expect_silence(COMPILE("k.cl", "--header", "k.h", "--prefix", "my_"));
    expect_callable("my_offze_queue_launch(NULL, NULL)");

    put("k.cl", "kernel void a$b(void) {}\nkernel void a_b(void) {}\n");
    expect_failure(COMPILE("k.cl", "--header", "k.h"), WORDS("a$b and a_b"));
}

static void a_lasting_name_with_accents_is_refused(void **state)
{
    (void)state;
    put("k.cl", "kernel void liss\xc3\xa9(void) {}\n");
    expect_failure(COMPILE("k.cl", "-o", "out"), WORDS("liss\xc3\xa9 is not ASCII"));
    put("k.cl", "kernel void k(float \xce\xb1) {}\n");
    expect_failure(COMPILE("k.cl", "-o", "out"), WORDS("\xce\xb1 is not ASCII"));
}

static void what_holds_no_kernel_is_refused(void **state)
{
    (void)state;
    put("k.cl", "");
    expect_failure(COMPILE("k.cl", "-o", "out"), WORDS("k.cl", "empty"));
    put("k.cl", "void helper(global int *out) { *out = 1; }\n");
    expect_failure(COMPILE("k.cl", "-o", "out"), WORDS("k.cl", "no kernels"));
    write_whole_file("k.cl", "\xff\xfek\0e\0r\0", 8);
    expect_failure(COMPILE("k.cl", "-o", "out"), WORDS("k.cl", "UTF-8"));
    expect_failure(COMPILE(".", "-o", "out"), WORDS("directory"));
    assert_false(exists("out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(line_ends_marks_and_accents_change_nothing),
        folder_test(any_path_will_do),
        folder_test(names_may_be_the_hosts_keywords_macros_and_functions),
        folder_test(stubs_that_would_collide_are_refused),
        folder_test(a_lasting_name_with_accents_is_refused),
        folder_test(what_holds_no_kernel_is_refused),
    };
    return run_tool_tests(tests);
}
