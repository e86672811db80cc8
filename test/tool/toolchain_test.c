/* The search for tools, among scripts that only say their version. */
#include "tool/tool.h"

enum { FRONT_END = OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV };

static ofz_toolchain tools;

static void install(const char *name, int version)
{
    put(name, text_of("#!/bin/sh\necho 'Some LLVM version %d.0.1'\n", version));
    assert_int_equal(chmod(name, 0700), 0);
}

static int enter_empty_path(void **state)
{
    unsetenv("OFFZE_LLVM");
    return enter_new_folder(state) || setenv("PATH", "/nonexistent::.", 1);
}

static void a_set_is_of_one_version_with_or_without_suffixes(void **state)
{
    (void)state;
    install("clang-15", 15);
    install("clang", 19);
    install("llvm-spirv-19", 19);
    install("llvm-spirv", 17);
    assert_ok(ofz_toolchain_find(FRONT_END, &tools));
    assert_int_equal(tools.llvm_version, 19);
    assert_string_equal(tools.clang.text, "./clang");
    assert_string_equal(tools.llvm_spirv.text, "./llvm-spirv-19");

    install("llvm-spirv-15", 15);
    assert_ok(ofz_toolchain_find(FRONT_END, &tools));
    assert_int_equal(tools.llvm_version, 19); /* the newest */
}

static void the_environment_chooses(void **state)
{
    (void)state;
    assert_int_equal(mkdir("own", 0700), 0);
    install("own/llvm-spirv", 21);
    install("llvm-spirv-14", 14);
    install("llvm-spirv-15", 15);

    setenv("OFFZE_LLVM", "14", 1);
    assert_ok(ofz_toolchain_find(OFZ_TOOL_LLVM_SPIRV, &tools));
    assert_string_equal(tools.llvm_spirv.text, "./llvm-spirv-14");
    setenv("OFFZE_LLVM", "own", 1);
    assert_ok(ofz_toolchain_find(OFZ_TOOL_LLVM_SPIRV, &tools));
    assert_int_equal(tools.llvm_version, 21);
    setenv("OFFZE_LLVM", "16", 1);
    assert_fails(ofz_toolchain_find(OFZ_TOOL_LLVM_SPIRV, &tools), OFFZE_ERROR_NOT_FOUND,
                 "llvm-spirv-16");
}

static void oneapi_has_its_tools_in_a_folder_beside_icx(void **state)
{
    (void)state;
    assert_int_equal(mkdir("compiler", 0700), 0);
    install("icx", 2025);
    install("compiler/clang", 2025);
    install("compiler/llvm-spirv", 21);
    assert_ok(ofz_toolchain_find(FRONT_END, &tools));
    assert_contains(tools.clang.text, "/compiler/clang");
    assert_contains(tools.llvm_spirv.text, "/compiler/llvm-spirv");
    setenv("OFFZE_LLVM", "compiler", 1);
    assert_ok(ofz_toolchain_find(FRONT_END, &tools));
    assert_string_equal(tools.clang.text, "compiler/clang");
}

static void a_missing_tool_is_named_with_its_package(void **state)
{
    (void)state;
    assert_fails(ofz_toolchain_find(FRONT_END, &tools), OFFZE_ERROR_NOT_FOUND, "llvm-spirv-15");
    install("llvm-spirv-18", 18);
    install("clang-17", 17);
    assert_fails(ofz_toolchain_find(FRONT_END, &tools), OFFZE_ERROR_NOT_FOUND, "clang-18");
}

static void a_failed_program_gives_its_status_and_all_its_output(void **state)
{
    (void)state;
    char *log;
    assert_fails(
        ofz_process_run(WORDS("/bin/sh", "-c", "printf %100000s x; echo y >&2; exit 3"), &log),
        OFFZE_ERROR_BUILD, "/bin/sh", "status 3");
    assert_string_equal(log + 99999, "xy\n");
    free(log);
    assert_fails(ofz_process_run(WORDS("/bin/sh", "-c", "kill -9 $$"), NULL), OFFZE_ERROR_BUILD,
                 "signal 9");
    assert_fails(ofz_process_run(WORDS("./absent"), NULL), OFFZE_ERROR_BUILD, "./absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_set_is_of_one_version_with_or_without_suffixes, enter_empty_path),
        cmocka_unit_test_setup(the_environment_chooses, enter_empty_path),
        cmocka_unit_test_setup(oneapi_has_its_tools_in_a_folder_beside_icx, enter_empty_path),
        cmocka_unit_test_setup(a_missing_tool_is_named_with_its_package, enter_empty_path),
        folder_test(a_failed_program_gives_its_status_and_all_its_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
