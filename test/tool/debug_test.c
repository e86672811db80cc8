/* Debuggers, and what the tool tells of a kernel's cost. The planted bug writes past its array. */
#include "tool/tool.h"

static const char kernel[] = "typedef struct { char tag; float2 place; } item;\n"
                             "kernel void fill(global int *out, int c, int last)\n"
                             "{\n"
                             "    item step = {'x', (float2)(1.5f, -2)};\n"
                             "    int product = c * -6;\n"
                             "    for (int i = 0; i < 2; i++) product--;\n"
                             "    for (int i = last; i <= last; i++)\n"
                             "        out[i] = product + step.tag;\n"
                             "}\n";

static const char program[] =
    "#include <stdlib.h>\n#include <offze/offze.h>\n"
    "#include \"k.h\"\n"
    "int main(int argc, char **argv) {\n"
    "    offze_queue *queue; offze_buffer *out;\n"
    "    return offze_queue_create(NULL, &queue) ||\n"
    "        offze_buffer_create(OFFZE_BUFFER(int, .range = OFFZE_RANGE(1024)), &out) ||\n"
    "        fill_launch(queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(ITEMS)), out, 7,\n"
    "                    atoi(argv[1])) ||\n"
    "        offze_buffer_destroy(out) || offze_queue_destroy(queue);\n"
    "}\n";

static void build(const char *source, int items)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    skip_because("the library was built with sanitizers");
#endif
    put("k.cl", source);
    put("main.c", program);
    expect_silence(COMPILE("k.cl", "-g", "-O0", "--header", "k.h"));
    expect_silence(WORDS("cc", "main.c", "-I", INCLUDE_DIR, "-L", LIBRARY_DIR, "-loffze",
                         text_of("-Wl,-rpath,%s", LIBRARY_DIR), text_of("-DITEMS=%d", items)));
}

static void build_for(const char *debugger)
{
    if (!is_installed(debugger))
        skip_because(text_of("%s is not installed", debugger));
    build(kernel, 1);
}

#define ON_CPU "env", "OFFZE_DEVICE=cpu"

static void gdb_stops_at_a_line_and_shows_the_variables(void **state)
{
    (void)state;
    build_for("gdb");
    succeeds(WORDS(ON_CPU, "gdb", "-nx", "-batch", "-ex", "set breakpoint pending on", "-ex",
                   "break k.cl:8", "-ex", "run", "-ex", "info locals", "--args", "./a.out",
                   "1023"));
    if (strstr(printed, "ptrace"))
        skip_because("this system does not let gdb trace a program");
    assert_contains(printed, "out[i] = product + step.tag;");
    assert_contains(printed, "product = -44");
    assert_contains(printed, "c = 7");
    assert_contains(printed, "i = 1023");
    assert_contains(printed, "place = {1.5, -2}");
}

static void valgrind_names_the_line(void **state)
{
    (void)state;
    build_for("valgrind");
    expect_success(WORDS(ON_CPU, "valgrind", "-q", "--keep-debuginfo=yes", "./a.out", "1023"));
    assert_null(strstr(printed, "k.cl:"));
    succeeds(WORDS(ON_CPU, "valgrind", "-q", "--keep-debuginfo=yes", "./a.out", "1024"));
    assert_contains(printed, "Invalid write of size 4");
    assert_contains(printed, "k.cl:8");
}

/* Unoptimized, each of these calls has variables of its own in each work-item. */
static void a_long_kernel_runs_over_a_large_range(void **state)
{
    (void)state;
    build("#include <offze/kernel.h>\n"
          "#define TWICE(x) (x + x)\n"
          "kernel void fill(global int *out, int c, int last) {\n"
          "    size_t sum = TWICE(TWICE(TWICE(TWICE(offze_global_linear_id()))));\n"
          "    if (sum == 16 * (size_t)last) printf(\"%d\\n\", c);\n"
          "}\n",
          1 << 20);
    expect_success(WORDS(ON_CPU, "./a.out", "1048575"));
    assert_string_equal(printed, "7\n");
}

/* The first keeps 256 numbers alive in a group that leaves 64 registers for each work-item. */
static const char hungry_and_lean[] =
    "__attribute__((reqd_work_group_size(1024, 1, 1))) kernel void hungry(global float *data) {\n"
    "    float kept[256];\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < 256; i++) kept[i] = data[i * 1024 + "
    "get_global_id(0)];\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < 256; i++) data[i * 999 + get_global_id(0)] = "
    "kept[i];\n"
    "}\n"
    "kernel void lean(global float *data) {\n"
    "    local float shared[64];\n"
    "    shared[get_local_id(0)] = data[get_local_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    data[get_local_id(0)] = shared[63 - get_local_id(0)];\n"
    "}\n";

typedef struct usage {
    long simd_width, registers, spill_bytes, private_bytes, local_bytes;
} usage;

static usage shown_for(const char *name)
{
    char *at = strstr(printed, text_of("  %s\n", name));
    assert_non_null(at);
    while (at[-1] != '\n')
        at--;
    long numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtol(at, &at, 10);
    return (usage){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
}

static void expect_resources(void)
{
    expect_success(WORDS(TOOL, "inspect", "k.offze"));
    const usage hungry = shown_for("hungry"), lean = shown_for("lean");
    assert_true(hungry.spill_bytes > 0 && lean.spill_bytes == 0);
    assert_true(hungry.local_bytes == 0 && lean.local_bytes == 64 * sizeof(float));
    assert_in_range(lean.simd_width, 8, 32);
    assert_in_range(lean.registers, 4, hungry.registers);
}

static void an_nvidia_image_shows_its_resources_and_lines(void **state)
{
    (void)state;
    if (!is_installed("ptxas"))
        skip_because("ptxas is not in PATH");
    put("k.cl", hungry_and_lean);
    expect_silence(WORDS(TOOL, "compile", "k.cl", "-g", "-o", "k.offze"));
    expect_resources();
    expect_silence(WORDS(TOOL, "inspect", "k.offze", "--extract", "1", "--code", "-o", "k.ptx"));
    expect_silence(WORDS("ptxas", "-lineinfo", "--gpu-name", "sm_90", "k.ptx"));
    expect_success(WORDS("grep", "\\.loc.[0-9]* 11 ", "k.ptx"));
}

static void an_intel_image_shows_its_resources_and_lines(void **state)
{
    (void)state;
    const char *driver = getenv("OFFZE_TEST_INTEL_DIR");
    if (!driver || !exists(text_of("%s/bin/ocloc", driver)))
        skip_because("OFFZE_TEST_INTEL_DIR does not name Intel's current driver");
    put("k.cl", hungry_and_lean);
    expect_success(WORDS(
        "sh", "-c", "PATH=$1/bin:$PATH \"$0\" compile k.cl -g --no-native --intel pvc -o k.offze",
        TOOL, driver));
    assert_contains(printed, "spilled");
    expect_resources();
    expect_silence(WORDS(TOOL, "inspect", "k.offze", "--extract", "1", "--code", "-o", "k.bin"));
    expect_success(WORDS("grep", "-q", "debug_line", "k.bin"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(gdb_stops_at_a_line_and_shows_the_variables),
        folder_test(valgrind_names_the_line),
        folder_test(a_long_kernel_runs_over_a_large_range),
        folder_test(an_nvidia_image_shows_its_resources_and_lines),
        folder_test(an_intel_image_shows_its_resources_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
