/* Running the offze command, and other programs, in a temporary folder. */
#ifndef OFZ_TEST_TOOL_TOOL_H
#define OFZ_TEST_TOOL_TOOL_H

#include "compile/toolchain.h"
#include "image/bundle.h"
#include "support/host.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define COMPILE(...) WORDS(TOOL, "compile", "--no-native", __VA_ARGS__)

#define INCLUDE_DIR (SOURCE_DIR "/include")
#define SOME_KERNEL "kernel void k(global int *out) { *out = 1; }\n"

/* What the last command printed. */
static char *printed;

static inline bool is_installed(const char *program)
{
    ofz_path path;
    return ofz_process_find(NULL, program, &path);
}

static inline bool succeeds(const char *const *command)
{
    const char *argv[32] = {"/usr/bin/env"};
    for (size_t i = 0; command[i]; i++)
        argv[i + 1] = command[i];
    free(printed);
    offze_status status = ofz_process_run(argv, &printed);
    if (!printed && !(printed = strdup("")))
        fail_now("out of memory");
    if (status != OFFZE_OK && !strstr(offze_last_error()->message, "exited with status"))
        fail_now("%s", offze_last_error()->message);
    return status == OFFZE_OK;
}

static inline void expect_success(const char *const *command)
{
    if (!succeeds(command))
        fail_now("%s failed: %s", command[0], printed);
}

static inline void expect_silence(const char *const *command)
{
    expect_success(command);
    assert_string_equal(printed, "");
}

static inline void expect_failure(const char *const *command, const char *const *parts)
{
    if (succeeds(command))
        fail_now("%s did not fail with \"%s\"", command[0], parts[0]);
    for (; *parts; parts++)
        assert_contains(printed, *parts);
}

static inline void put(const char *path, const char *text)
{
    write_whole_file(path, text, strlen(text));
}

static inline bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* It lasts until the next call. */
static inline const ofz_bundle *bundle_in(const char *path)
{
    static ofz_bundle bundle;
    static char *bytes;
    ofz_bundle_free(&bundle);
    free(bytes);
    size_t size;
    bytes = read_whole_file(path, &size);
    assert_ok(ofz_bundle_read(bytes, size, &bundle));
    return &bundle;
}

static inline void save_image(const offze_image *image, const char *path)
{
    write_whole_file(path, image->bytes, image->size);
}

/* Each test starts in an empty folder. */
static inline int enter_new_folder(void **state)
{
    (void)state;
    return chdir(mkdtemp(scratch_path("XXXXXX")));
}

#define folder_test(test) cmocka_unit_test_setup(test, enter_new_folder)

static inline bool can_compile(void)
{
    ofz_toolchain tools;
    if (ofz_toolchain_find(OFZ_TOOL_CLANG | OFZ_TOOL_LLVM_SPIRV, &tools) == OFFZE_OK)
        return true;
    printf("skipped: %s\n", offze_last_error()->message);
    return false;
}

enum { SKIPPED = 77 };

#define run_tool_tests(tests) (can_compile() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED)

#endif
