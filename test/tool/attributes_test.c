#include "tool/tool.h"

#define PREAMBLE "#include <offze/kernel.h>\n"

/* The declaration is on line 3. */
static void put_kernel(const char *declaration)
{
    put("k.cl",
        text_of(PREAMBLE "kernel void k(global int *out) {\n%s\n*out = 1; }\n", declaration));
}

/* Leaves the text of a valid image in `printed`. */
static void disassemble(size_t index)
{
    save_image(&bundle_in("k.offze")->images.items[index], "k.spv");
    expect_silence(WORDS("spirv-val", "--target-env", "spv1.2", "k.spv"));
    expect_success(WORDS("spirv-dis", "k.spv", "-o", "k.txt"));
    /* Newer tools give the same decorations another vendor's name. */
    expect_success(WORDS("sed", "s/ALTERA/INTEL/g", "k.txt"));
}

static size_t count_printed(const char *part)
{
    size_t count = 0;
    for (const char *at = printed; (at = strstr(at, part)); at++)
        count++;
    return count;
}

static void attributes_become_decorations(void **state)
{
    (void)state;
    put("k.cl",
        PREAMBLE "enum { BANKS = 4 };\n"
                 "OFFZE_SINGLEPUMP constant int table[2] = {1, 2};\n"
                 "typedef struct { OFFZE_DOUBLEPUMP int a[2]; char b; OFFZE_REGISTER int c; } s;\n"
                 "kernel void k(global int *out) {\n"
                 "  OFFZE_NUMBANKS(BANKS * 2) OFFZE_BANKWIDTH(sizeof(short)) local int tile[8];\n"
                 "  int own[4] OFFZE_DOUBLEPUMP OFFZE_MEMORY(\"MLAB\");\n"
                 "  OFFZE_REGISTER int one = 1;\n"
                 "  local s fields;\n"
                 "  fields.a[0] = own[*out] = tile[*out] = table[*out] + one;\n"
                 "}\n");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    const char *const decorations[] = {
        "%table SinglepumpINTEL",      "%table MemoryINTEL \"DEFAULT\"",
        "%k_tile NumbanksINTEL 8",     "%k_tile BankwidthINTEL 2",
        "%k_tile MemoryINTEL \"DEF",   "%own DoublepumpINTEL",
        "%own MemoryINTEL \"MLAB\"",   "%one RegisterINTEL",
        "%struct_s 0 DoublepumpINTEL", "%struct_s 0 MemoryINTEL \"DEFAULT\"",
        "%struct_s 2 RegisterINTEL",   "OpCapability FPGAMemoryAttributesINTEL",
    };
    disassemble(0);
    for (size_t i = 0; i < COUNT_OF(decorations); i++)
        assert_contains(printed, decorations[i]);
    assert_int_equal(count_printed(" MemoryINTEL"), 4);

    disassemble(1);
    assert_int_equal(count_printed("INTEL"), 0);
    assert_contains(printed, "OpEntryPoint Kernel");
}

static void a_field_alone_declares_the_extension(void **state)
{
    (void)state;
    put_kernel("struct pair { int a; OFFZE_SINGLEPUMP int b[2]; } p = {*out};");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    disassemble(0);
    assert_contains(printed, "%struct_pair 1 SinglepumpINTEL");
    assert_contains(printed, "OpExtension \"SPV_INTEL_fpga_memory_attributes\"");
}

static void each_instance_of_a_template_has_its_own_values(void **state)
{
    (void)state;
    put("k.cl", PREAMBLE
        "template <int N> struct tile { int n; OFFZE_NUMBANKS(N) int at[64]; };\n"
        "template <int N> int f(int i) { OFFZE_BANKWIDTH(N) int x[4] = {i}; return x[i]; }\n"
        "kernel void k(global int *out) { tile<2> a; tile<BANKS> b;\n"
        "  a.at[*out] = f<16>(*out), b.at[*out] = f<32>(*out); }\n");
    expect_silence(COMPILE("k.cl", "-cl-std=CLC++2021", "-DBANKS=8", "-o", "k.offze"));
    disassemble(0);
    const char *const decorations[] = {" 1 NumbanksINTEL 2", " 1 NumbanksINTEL 8",
                                       "BankwidthINTEL 16", "BankwidthINTEL 32"};
    for (size_t i = 0; i < COUNT_OF(decorations); i++)
        assert_int_equal(count_printed(decorations[i]), 1);
    expect_failure(COMPILE("k.cl", "-cl-std=CLC++2021", "-DBANKS=3", "-o", "k.offze"),
                   WORDS("k.cl:2: error: ", "3 is not a power of two"));
}

static void wrong_attributes_are_errors_with_their_place(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"OFFZE_SINGLEPUMP OFFZE_DOUBLEPUMP int x[2];", "not compatible with OFFZE_SINGLEPUMP"},
        {"OFFZE_DOUBLEPUMP local int x[2] OFFZE_SINGLEPUMP;", "not compatible"},
        {"OFFZE_REGISTER OFFZE_SINGLEPUMP int x;", "not compatible with OFFZE_REGISTER"},
        {"OFFZE_SINGLEPUMP OFFZE_REGISTER int x;", "not compatible"},
        {"OFFZE_REGISTER OFFZE_DOUBLEPUMP int x;", "not compatible"},
        {"OFFZE_DOUBLEPUMP OFFZE_REGISTER int x;", "not compatible"},
        {"struct unused { OFFZE_SINGLEPUMP OFFZE_DOUBLEPUMP int x; };", "on 'x'"},
        {"OFFZE_NUMBANKS(3) int x[4];", "3 is not a power of two"},
        {"OFFZE_NUMBANKS(0) int x[4];", "0 is not a power of two"},
        {"OFFZE_BANKWIDTH(-4) int x[4];", "-4 is not a power of two"},
        {"OFFZE_MEMORY(\"TAPE\") int x[4];", "\"TAPE\" is not"},
        {"typedef OFFZE_SINGLEPUMP int x;", "only to variables"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_kernel(cases[i][0]);
        expect_failure(COMPILE("k.cl", "-o", "k.offze"), WORDS("k.cl:3: error: ", cases[i][1]));
    }
    assert_false(exists("k.offze"));
}

static void a_repeat_is_a_warning_but_neighbours_are_not(void **state)
{
    (void)state;
    put_kernel("OFFZE_SINGLEPUMP int x[2]; OFFZE_DOUBLEPUMP int y[2], z[2];");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));

    put_kernel("OFFZE_SINGLEPUMP OFFZE_NUMBANKS(2) OFFZE_SINGLEPUMP OFFZE_NUMBANKS(4) int x[4];");
    expect_success(COMPILE("k.cl", "-o", "k.offze"));
    assert_contains(printed, "k.cl:3: warning: OFFZE_SINGLEPUMP is repeated on 'x'");
    disassemble(0);
    assert_int_equal(count_printed("SinglepumpINTEL"), 1);
    assert_int_equal(count_printed("NumbanksINTEL"), 1);
    assert_contains(printed, "NumbanksINTEL 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(attributes_become_decorations),
        folder_test(a_field_alone_declares_the_extension),
        folder_test(each_instance_of_a_template_has_its_own_values),
        folder_test(wrong_attributes_are_errors_with_their_place),
        folder_test(a_repeat_is_a_warning_but_neighbours_are_not),
    };
    return run_tool_tests(tests);
}
