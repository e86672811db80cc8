#include "tool/tool.h"

#define KERNELS (SOURCE_DIR "/test/tool/data/typed.cl")
#define CALLS (SOURCE_DIR "/test/tool/data/calls.inc")
#define HOST(compiler, ...)                                                                        \
    WORDS((compiler)->name, (compiler)->language, (compiler)->standard, "-I.", "-I", INCLUDE_DIR,  \
          __VA_ARGS__)
#define STRICT "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow"

typedef struct compiler {
    const char *name, *language, *standard;
} compiler;

static void prepare(const compiler *host)
{
    if (!is_installed(host->name))
        skip_because("the compiler is not installed");
    expect_silence(COMPILE(KERNELS, "--header", "typed.offze.h"));
    put("other.c", "#include \"typed.offze.h\"\n"
                   "void call_from_other_unit(void) { nothing_launch(NULL, NULL); }\n");
}

static void right_calls_compile_cleanly_and_pass_their_arguments(void **state)
{
    const compiler *host = *state;
    prepare(host);
    expect_silence(HOST(host, STRICT, CALLS, "other.c", "-o", "calls"));
    expect_silence(WORDS("./calls"));

    expect_silence(COMPILE(KERNELS, "--header", "typed.offze.h", "--source", "typed.c"));
    expect_silence(HOST(host, STRICT, "-O2", CALLS, "other.c", "typed.c", "-o", "calls"));
    expect_silence(WORDS("./calls"));
}

/* With -w, so that only a hard error counts. */
static void wrong_calls_do_not_compile(void **state)
{
    static const char *const calls[] = {
        "scale_launch(q, r, buffer, buffer, 1)",
        "scale_launch(q, r, buffer, buffer, 1, OFFZE_LOCAL(4), 1)",
        "scale_launch(q, r, &u, buffer, 1, OFFZE_LOCAL(4))",
        "scale_launch(q, r, &buffer, buffer, 1, OFFZE_LOCAL(4))",
        "scale_launch(q, r, 1, buffer, 1, OFFZE_LOCAL(4))",
        "scale_launch(q, r, buffer, fixed, 1, OFFZE_LOCAL(4))",
        "scale_launch(q, r, buffer, (const void *)fixed, 1, OFFZE_LOCAL(4))",
        "scale_launch(q, r, buffer, buffer, 1, 4)",
        "integers_launch(q, r, &p.x, buffer, buffer, buffer)",
        "integers_launch(q, r, buffer, &d.x, buffer, buffer)",
        "integers_launch(q, r, buffer, buffer, buffer, fixed)",
        "integers_launch(q, r, buffer, buffer, buffer, q)",
        "records_launch(q, r, t, buffer, p, buffer)",
        "records_launch(q, r, &p, buffer, p, buffer)",
        "records_launch(q, r, p, &t, p, buffer)",
        "records_launch(q, r, p, &wide, p, buffer)",
        "records_launch(q, r, p, fixed_pair, p, buffer)",
        "records_launch(q, r, p, buffer, p)",
        "records_launch(q, r, p, buffer, p, buffer, buffer)",
        "records_launch(q, r, (pair){1, 2}, p, buffer, p, buffer)",
        "vectors_launch(q, r, b, b, buffer, d, 1)",
        "vectors_launch(q, r, a, b, floats, d, 1)",
        "vectors_launch(q, r, a, b, buffer, a, 1)",
        "nothing_launch(q, r, 1)",
    };
    const compiler *host = *state;
    prepare(host);
    expect_silence(HOST(host, "-w", "-fsyntax-only", "-DWRONG=nothing_launch(q, r)", CALLS));
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (succeeds(HOST(host, "-w", "-fsyntax-only", text_of("-DWRONG=%s", calls[i]), CALLS)))
            fail_now("%s compiled %s", host->name, calls[i]);
}

static void a_wrong_argument_gives_one_error_that_names_it(void **state)
{
    static const char *const cases[][2] = {
        {"scale_launch(q, r, 1, buffer, 1, OFFZE_LOCAL(4))", "kernel scale, parameter "},
        {"scale_launch(q, r, p, buffer, 1, OFFZE_LOCAL(4))", "argument 1 after"},
        {"scale_launch(q, r, buffer, fixed, 1, OFFZE_LOCAL(4))", "argument 2 after"},
        {"records_launch(q, r, 1.5, buffer, p, buffer)", "kernel records, parameter "},
        /* In C++, the language's own errors for these are as short. */
        {"scale_launch(q, r, buffer, buffer, buffer, OFFZE_LOCAL(4))", "argument 3 after"},
        {"scale_launch(q, r, buffer, buffer, 1, 4)", "argument 4 after"},
        {"scale_launch(q, r, q, buffer, 1, OFFZE_LOCAL(4))", "argument 1 after"},
        {"vectors_launch(q, r, a, b, buffer, a, 1)", "kernel vectors, parameter "},
    };
    const compiler *host = *state;
    prepare(host);
    for (size_t i = 0; i < (strchr(host->name, '+') ? 4 : COUNT_OF(cases)); i++) {
        assert_false(
            succeeds(HOST(host, "-fsyntax-only", text_of("-DWRONG=%s", cases[i][0]), CALLS)));
        const char *error = strstr(printed, "error: ");
        const char *named = strstr(printed, cases[i][1]);
        if (!error || !named || named > strchr(error, '\n') || strstr(error + 1, "error: "))
            fail_now("%s gave:\n%s", cases[i][0], printed);
    }
}

static void put_program_with_fields(int count)
{
    FILE *out = fopen("fields.cpp", "w");
    assert_non_null(out);
    fputs("#include <offze/offze.h>\nint main() { return OFFZE_QUEUE(.struct_size = 1", out);
    for (int i = 2; i <= count; i++)
        fprintf(out, ", .struct_size = %d", i);
    fprintf(out, ")->struct_size != %d; }\n", count);
    assert_int_equal(fclose(out), 0);
}

static void no_field_of_a_descriptor_is_dropped(void **state)
{
    const compiler *host = *state;
    prepare(host);
    put_program_with_fields(24);
    expect_silence(HOST(host, "fields.cpp", "-o", "fields"));
    expect_silence(WORDS("./fields"));
    put_program_with_fields(25);
    expect_failure(HOST(host, "-fsyntax-only", "fields.cpp"), WORDS("too many fields"));
}

#define compiler_test(test, name, language, standard)                                              \
    {                                                                                              \
        name ": " #test, test, enter_new_folder, NULL, &(compiler){name, language, standard},      \
    }
#define compiler_tests(...)                                                                        \
    compiler_test(right_calls_compile_cleanly_and_pass_their_arguments, __VA_ARGS__),              \
        compiler_test(wrong_calls_do_not_compile, __VA_ARGS__),                                    \
        compiler_test(a_wrong_argument_gives_one_error_that_names_it, __VA_ARGS__)

int main(void)
{
    const struct CMUnitTest tests[] = {
        compiler_tests("gcc", "-xc", "-std=c11"),
        compiler_tests("clang", "-xc", "-std=c11"),
        compiler_tests("g++", "-xc++", "-std=c++17"),
        compiler_tests("clang++", "-xc++", "-std=c++17"),
        compiler_test(no_field_of_a_descriptor_is_dropped, "g++", "-xc++", "-std=c++17"),
    };
    return run_tool_tests(tests);
}
