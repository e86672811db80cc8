/* offze_add_kernels, in projects that compile its output and do not link. */
#include "tool/tool.h"

static void put_project(const char *languages, const char *body)
{
    assert_int_equal(mkdir("my project", 0700) | chdir("my project") | mkdir("sub", 0700), 0);
    put("CMakeLists.txt",
        text_of("cmake_minimum_required(VERSION 3.20)\n"
                "project(user %s)\n"
                "add_executable(offze::tool IMPORTED GLOBAL)\n"
                "set_property(TARGET offze::tool PROPERTY IMPORTED_LOCATION \"%s\")\n"
                "include(\"%s/cmake/OffzeKernels.cmake\")\n"
                "include_directories(\"%s/include\")\n%s",
                languages, TOOL, SOURCE_DIR, SOURCE_DIR, body));
}

static size_t build_and_count_compiles(void)
{
    expect_success(WORDS(CMAKE, "--build", "build"));
    size_t count = 0;
    for (const char *at = printed; (at = strstr(at, "Compiling kernels")); at++)
        count++;
    return count;
}

static void check_tracking(const char *generator, const char *program)
{
    if (!is_installed(program))
        skip_because("the build tool is not installed");
    put_project("C", "add_library(one STATIC user.c)\nadd_library(two STATIC user.c)\n"
                     "offze_add_kernels(one my-k.cl INCLUDE_DIRECTORIES sub\n"
                     "  DEFINITIONS \"T=unsigned int\" $<$<BOOL:0>:NEVER> OPTIONS --no-native)\n"
                     "add_subdirectory(sub)\n");
    put("sub/CMakeLists.txt", "offze_add_kernels(two ../my-k.cl INCLUDE_DIRECTORIES .\n"
                              "  DEFINITIONS T=float OPTIONS --no-native)\n");
    put("sub/name.h", "#define NAME first\n");
    put("my-k.cl", "#include <name.h>\nkernel void NAME(T value) {}\n");
    put("user.c", "#include \"my-k.offze.h\"\nvoid f(void) { first_launch(NULL, NULL, 1); }\n");
    expect_success(WORDS(CMAKE, "-G", generator, "-B", "build"));
    assert_int_equal(build_and_count_compiles(), 2);
    assert_int_equal(build_and_count_compiles(), 0);

    put("sub/name.h", "#define NAME second\n");
    put("user.c", "#include \"my-k.offze.h\"\nvoid f(void) { second_launch(NULL, NULL, 1); }\n");
    assert_int_equal(build_and_count_compiles(), 2);
    const ofz_spirv *module = &bundle_in("build/two.kernels/my-k.offze")->spirv;
    assert_string_equal(module->kernels.items[0].name, "second");
    assert_string_equal(module->kernels.items[0].parameters.items[0].info.type.name, "float");

    put("my-k.cl", "kernel void second(T value) {}\n");
    assert_int_equal(unlink("sub/name.h"), 0);
    assert_true(build_and_count_compiles() >= 2); /* CMake's Makefiles never forget the header */
}

static void make_tracks_headers(void **state)
{
    (void)state;
    check_tracking("Unix Makefiles", "make");
}

static void ninja_tracks_headers(void **state)
{
    (void)state;
    check_tracking("Ninja", "ninja");
}

static void each_configuration_has_its_own_kernels(void **state)
{
    (void)state;
    if (!is_installed("ninja"))
        skip_because("ninja is not installed");
    put_project("C",
                "add_library(one STATIC user.c)\n"
                "offze_add_kernels(one k.cl DEFINITIONS NAME=for_$<CONFIG> OPTIONS --no-native)\n");
    put("k.cl", "kernel void NAME(void) {}\n");
    put("user.c", "#include \"k.offze.h\"\n");
    expect_success(WORDS(CMAKE, "-G", "Ninja Multi-Config", "-B", "build",
                         "-DCMAKE_CROSS_CONFIGS=all", "-DCMAKE_DEFAULT_CONFIGS=all"));
    build_and_count_compiles();
    assert_string_equal(bundle_in("build/one.kernels/Debug/k.offze")->spirv.kernels.items->name,
                        "for_Debug");
    assert_string_equal(bundle_in("build/one.kernels/Release/k.offze")->spirv.kernels.items->name,
                        "for_Release");
}

static void a_colon_in_a_path_is_tracked(void **state)
{
    (void)state;
    if (!is_installed("ninja"))
        skip_because("ninja is not installed");
    assert_int_equal(mkdir("run 12:30", 0700) | chdir("run 12:30"), 0);
    check_tracking("Ninja", "ninja");

    put("a:b.cl", SOME_KERNEL);
    put("Makefile", "include rule.d\n");
    expect_silence(COMPILE("a:b.cl", "-o", "c:d.offze", "--depfile", "rule.d"));
    expect_success(WORDS("make", "c:d.offze"));
}

static void two_files_of_one_name_need_a_second_name(void **state)
{
    (void)state;
    put_project("C", "add_library(one STATIC user.c)\noffze_add_kernels(one k.cl)\n"
                     "offze_add_kernels(one sub/k.cl ${RENAME})\n");
    put("k.cl", SOME_KERNEL);
    put("sub/k.cl", SOME_KERNEL);
    put("user.c", "#include \"k.offze.h\"\n#include \"sub_k.offze.h\"\n"
                  "void f(int *p) { k_launch(NULL, NULL, p); sub_k_launch(NULL, NULL, p); }\n");
    expect_failure(WORDS(CMAKE, "-B", "build"), WORDS("sub/k.cl", "NAME"));
    expect_success(WORDS(CMAKE, "-B", "build", "-DRENAME=NAME;sub_k;PREFIX;sub_"));
    assert_int_equal(build_and_count_compiles(), 2);
}

static void generated_inputs_are_made_first(void **state)
{
    (void)state;
    put_project("C", "add_custom_command(OUTPUT rates.cl COMMAND ${CMAKE_COMMAND} -E copy\n"
                     "  ${CMAKE_SOURCE_DIR}/rates.in rates.cl VERBATIM)\n"
                     "add_library(one STATIC user.c)\n"
                     "offze_add_kernels(one k.cl LINK rates.cl OPTIONS --no-native)\n");
    put("rates.in", "int rate(void) { return 4; }\n");
    put("k.cl", "int rate(void);\nkernel void k(global int *out) { *out = rate(); }\n");
    put("user.c", "#include \"k.offze.h\"\n");
    expect_success(WORDS(CMAKE, "-B", "build"));
    assert_int_equal(build_and_count_compiles(), 1);
}

static void a_librarys_users_can_launch_its_kernels(void **state)
{
    (void)state;
    put_project("C", "foreach(type STATIC SHARED OBJECT)\n"
                     "  add_library(${type}_library ${type} empty.c)\n"
                     "  offze_add_kernels(${type}_library k.cl OPTIONS --no-native)\n"
                     "  add_executable(${type}_user user.c)\n"
                     "  target_link_libraries(${type}_user ${type}_library)\n"
                     "endforeach()\n");
    put("k.cl", SOME_KERNEL);
    put("empty.c", "int unused;\n");
    put("user.c", "#include \"k.offze.h\"\n"
                  "offze_status offze_program_get_embedded(offze_embedded_program *embedded,\n"
                  "                                        offze_program **program)\n"
                  "{ return embedded->size > 0 ? OFFZE_OK : OFFZE_ERROR_DAMAGED; }\n"
                  "int main(void) { return k_get_program(NULL); }\n");
    expect_success(WORDS(CMAKE, "-B", "build"));
    assert_int_equal(build_and_count_compiles(), 3);
    expect_success(
        WORDS("sh", "-c", "build/STATIC_user && build/SHARED_user && build/OBJECT_user"));
}

static void missing_tools_are_named_when_it_configures(void **state)
{
    (void)state;
    put_project("C", "add_library(one STATIC user.c)\noffze_add_kernels(one k.cl)\n");
    put("k.cl", SOME_KERNEL);
    put("user.c", "");
    put("sub/clang-19", "");
    expect_failure(WORDS("sh", "-c", "OFFZE_LLVM=$PWD/sub \"$0\" -B build", CMAKE),
                   WORDS("finds no llvm-spirv,", "icx"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(make_tracks_headers),
        folder_test(ninja_tracks_headers),
        folder_test(each_configuration_has_its_own_kernels),
        folder_test(a_colon_in_a_path_is_tracked),
        folder_test(two_files_of_one_name_need_a_second_name),
        folder_test(generated_inputs_are_made_first),
        folder_test(a_librarys_users_can_launch_its_kernels),
        folder_test(missing_tools_are_named_when_it_configures),
    };
    return run_tool_tests(tests);
}
