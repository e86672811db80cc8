/* What the front end makes of a source, where that shows in the module or in a message. */
#include "spirv/fit.h"
#include "spirv/spirv.h"
#include "tool/tool.h"

static const ofz_spirv *compile(const char *source, const char *option)
{
    put("k.cl", source);
    expect_silence(COMPILE("k.cl", "-o", "k.offze", option));
    return &bundle_in("k.offze")->spirv;
}

static void disassemble(const ofz_spirv *module)
{
    write_whole_file("k.spv", module->words, module->word_count * sizeof *module->words);
    expect_silence(WORDS("spirv-val", "k.spv"));
    expect_success(WORDS("spirv-dis", "k.spv"));
}

/* Each construct is on line 3. */
static void a_refusal_names_the_line_and_the_construct(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"int elsewhere(int);", "*p = elsewhere(*p);",
         "elsewhere is declared and used, but not defined"},
        {"namespace far { int away(int); }", "*p = far::away(*p);", "far::away is declared"},
        {"extern constant int table[];", "*p = table[*p];", "table is declared and used"},
        {"", "asm volatile(\"nop\");", "inline assembly"},
        {"", "*p = (_BitInt(24))*p * (_BitInt(24))p[1];", "integers of 24 bits"},
        {"", "*p = __builtin_readcyclecounter();", "built-in function readcyclecounter"},
        {"", "long double x = *p; *p = x * x;", "long double"},
        {"", "typedef int five __attribute__((ext_vector_type(5))); five x = *p; *p = (x * x).s4;",
         "a vector of other than"},
        {"", "*p = *(int *)__builtin_alloca(*p);", "length is known only when it runs"},
        {"", "static int first = *p; p[1] = first;", "needs a constant initializer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("k.clcpp",
            text_of("%s\nkernel void k(global int *p) {\n%s\n}\n", cases[i][0], cases[i][1]));
        expect_failure(COMPILE("k.clcpp", "-o", "k.offze"),
                       WORDS("error: k.clcpp:3: ", cases[i][2]));
    }

    /* oneAPI's llvm-spirv has a form for this one. */
    put("k.cl", "struct s { int n; int v[]; };\nkernel void k(global int *p) {\n"
                "*p = ((global struct s *)p)->v[1];\n}\n");
    if (!succeeds(COMPILE("k.cl", "-o", "k.offze")))
        assert_contains(printed, "k.cl:1: a kernel cannot have a member that is an array without");
}

static void what_no_kernel_uses_asks_for_nothing(void **state)
{
    (void)state;
    const ofz_spirv *module =
        compile("double elsewhere(double);\ndouble unused(double x) { return elsewhere(x); }\n"
                "kernel void k(float x) { printf(\"%f %f\", x, 0.5f); }\n",
                NULL);
    assert_int_equal(module->features, 0);
}

static void folded_truth_values_are_ordered_as_integers(void **state)
{
    (void)state;
    disassemble(compile("global int a[2], b[2];\nkernel void k(global long *o) {\n"
                        "*o = ((long)((void *)(a + 2) == (void *)b) != 5) > 0UL;\n}\n",
                        "-cl-std=CL3.0"));
}

static void files_that_disagree_are_both_named(void **state)
{
    (void)state;
    put("k.cl", "float scale(float);\nkernel void k(global float *o) { o[0] = scale(o[1]); }\n");
    put("physics.cl", "double scale(double x) { return 2 * x; }\n");
    expect_failure(COMPILE("k.cl", "physics.cl", "-o", "k.offze"),
                   WORDS("k.cl:2: scale", "physics.cl"));
    put("physics.cl", "float scale(float x) { return x; }\n");
    put("more.cl", "\nfloat scale(float x) { return -x; }\n");
    expect_failure(COMPILE("k.cl", "physics.cl", "more.cl", "-o", "k.offze"),
                   WORDS("more.cl:2: scale is also defined in physics.cl"));
}

static void a_string_is_only_text(void **state)
{
    (void)state;
    const ofz_spirv *module =
        compile("constant char note[] = \"a = external b = weak kernel void f(long long\";\n"
                "kernel void k(global char *o) { _Static_assert(sizeof note == 46, \"\"); *o = "
                "note[*o + N]; }\n",
                "--variants=N=1,2");
    assert_int_equal(module->kernels.count, 2);
    assert_int_equal(module->options, 0);
}

/* Intel's compiler would take them for one function. */
static void no_two_functions_have_one_name(void **state)
{
    (void)state;
    disassemble(compile("static int scale(int x) { return N * x; }\n"
                        "kernel void k(global int *p) { *p = scale(*p); }\n",
                        "--variants=N=1,2,3"));
    assert_contains(printed, "scale");
    expect_silence(WORDS("sh", "-c", "spirv-dis k.spv | grep -o '\"scale.*' | sort | uniq -d"));
}

static bool is_of_language(const char *word)
{
    static const char words[] =
        " atom_cmpxchg atomic_cmpxchg atomic_xchg barrier bool char const constant default define "
        "defined "
        "do "
        "double else endif enum extern float fmax fmin for global half if ifdef ifndef include "
        "inline int local long mem_fence mul_hi pragma return short size_t sizeof static struct "
        "to_local typedef uchar uint ulong undef unsigned ushort void volatile while enable ";
    return strstr(words, text_of(" %s ", word)) || ofz_starts_with(word, "offze") ||
           ofz_starts_with(word, "get_") || ofz_starts_with(word, "sub_group_") ||
           ofz_starts_with(word, "cl_");
}

/* It defines every word in lower case that the headers have, but for OpenCL's own. */
static void a_users_macro_breaks_no_header(void **state)
{
    (void)state;
    static const char list_words[] =
        "cat \"$0\"/offze/kernel/[a-qs]*.h | cc -fpreprocessed -dD -E -w - |"
        "grep -ow '[a-z][a-z_]*' | sort -u";
    expect_success(WORDS("sh", "-c", list_words, INCLUDE_DIR));
    static char command[8192] = "\"$0\" compile --no-native -cl-std=CL3.0 k.cl -o k.offze";
    size_t count = 0;
    for (char *rest = printed, *word; (word = strsep(&rest, "\n")) && *word;)
        if (!is_of_language(word) && strcmp(word, "kernel") != 0 && strcmp(word, "h") != 0) {
            snprintf(command + strlen(command), sizeof command - strlen(command), " -D%s=+", word);
            count++;
        }
    assert_true(count > 40);
    put("k.cl", "#include <offze/kernel.h>\nOFFZE_SPEC_CONSTANT(int, Radius, 0, 3);\n"
                "OFFZE_SETTABLE constant int Table = 1;\n"
                "kernel void K(global int *Out) { OFFZE_REGISTER int One = 1 count 1;\n"
                "offze_assert(!__builtin_add_overflow(One, Radius(), Out)); }\n");
    expect_silence(WORDS("sh", "-c", command, TOOL));
}

static void an_unroll_count_lasts_until_a_driver_is_too_old(void **state)
{
    (void)state;
    static const char *const loops[] = {
        "for (int i = 0; i < n; i++) p[i] *= 2;", "while (n-- > 0 && p[n] > 0) p[n] *= 2;",
        "do p[n] *= 2; while (n--);",
        "for (;;) { if (!p[n++]) break; if (n & 1) continue; p[n] = 1; }"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const char *source =
            text_of("kernel void k(global int *p, int n) { for (int j = 0; j < p[0]; j++) {\n"
                    "#pragma unroll 8\n%s } }\n",
                    loops[i]);
        ofz_spirv module = *compile(source, NULL);
        disassemble(&module);
        assert_contains(printed, "PartialCount 8");

        void *owned = NULL;
        assert_ok(ofz_spirv_fit(
            (ofz_spirv_consumer){.newest_minor_version = 2, .max_argument_bytes = 1024}, &module,
            &owned));
        disassemble(&module);
        free(owned);
        assert_contains(printed, "Version: 1.2");
        assert_contains(printed, " Unroll\n");
        assert_int_equal(compile(source, "--spirv-version=1.2")->version_minor, 2);
    }
}

/* A struct with a pointer keeps its members, for Intel's compiler to pass one by one. */
static void no_carrier_is_left(void **state)
{
    (void)state;
    const ofz_spirv *module =
        compile("typedef struct { global float *to; float by[260]; } job;\n"
                "kernel void k(job it) { *it.to = it.by[get_global_id(0)]; }\n",
                NULL);
    const ofz_spirv_parameter *parameter = module->kernels.items->parameters.items;
    assert_string_equal(parameter->info.name, "it");
    assert_string_equal(parameter->info.type.name, "job");
    assert_int_equal(parameter->info.type.size, 8 + 260 * sizeof(float));
    assert_true(module->kernels.items->follows_pointers);
    disassemble(module);
    assert_contains(printed, "%it = OpFunctionParameter %_ptr_Function_struct_job");
    assert_null(strstr(printed, "OpCopyMemory"));
}

static void a_pointer_that_nothing_writes_through_is_read_only(void **state)
{
    (void)state;
    const ofz_spirv *module = compile(
        "int get(global int *from, int i) { return from[i]; }\n"
        "void put(global int *to, int value) { *to = value; }\n"
        "kernel void k(global int *a, global int *b, global int *c, global int *d, global long "
        "*e)\n"
        "{ for (global int *p = *a ? b : c; *p; p++) put(p, get(a, 1));\n *e = (long)d; }\n",
        NULL);
    const ofz_spirv_parameter *parameters = module->kernels.items->parameters.items;
    assert_int_equal(parameters[0].info.access, OFFZE_READ);
    for (size_t i = 1; i < 5; i++)
        assert_int_equal(parameters[i].info.access, OFFZE_READ | OFFZE_WRITE);
}

static void an_incomplete_type_can_be_pointed_to(void **state)
{
    (void)state;
    const ofz_spirv *module =
        compile("struct secret;\nkernel void k(global struct secret *it) {}\n", NULL);
    assert_int_equal(module->kernels.items->parameters.items->info.type.size, 0);
}

static void spirv_is_taken_where_no_tool_is_installed(void **state)
{
    (void)state;
    disassemble(compile(SOME_KERNEL, NULL));
    expect_silence(WORDS("PATH=/nonexistent", TOOL, "compile", "k.spv", "--header", "k.h"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_refusal_names_the_line_and_the_construct),
        folder_test(what_no_kernel_uses_asks_for_nothing),
        folder_test(folded_truth_values_are_ordered_as_integers),
        folder_test(files_that_disagree_are_both_named),
        folder_test(a_string_is_only_text),
        folder_test(no_two_functions_have_one_name),
        folder_test(a_users_macro_breaks_no_header),
        folder_test(an_unroll_count_lasts_until_a_driver_is_too_old),
        folder_test(no_carrier_is_left),
        folder_test(a_pointer_that_nothing_writes_through_is_read_only),
        folder_test(an_incomplete_type_can_be_pointed_to),
        folder_test(spirv_is_taken_where_no_tool_is_installed),
    };
    return run_tool_tests(tests);
}
