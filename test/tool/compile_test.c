#include <byteswap.h>

#include "compile/ptx/nvrtc.h"
#include "tool/tool.h"

static const offze_image *find_image(const ofz_bundle *bundle, offze_backend backend)
{
    OFZ_EACH (image, &bundle->images)
        if (image->backend == backend)
            return image;
    fail_now("there is no image for %s", ofz_backend_name(backend));
}

static void signatures_survive(void **state)
{
    (void)state;
    put("k.cl", "typedef ushort index;\n"
                "kernel void k(global const float *in, global index *out, local int *spare) {}\n");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    const ofz_bundle *bundle = bundle_in("k.offze");
    assert_int_equal(bundle->images.count, 1);
    assert_in_range(bundle->spirv.version_minor, 0, 2);

    const ofz_spirv_parameter *parameters = bundle->spirv.kernels.items[0].parameters.items;
    assert_string_equal(parameters[0].info.name, "in");
    assert_string_equal(parameters[0].info.type.name, "float");
    assert_true(parameters[0].info.type.is_const);
    assert_false(parameters[1].info.type.is_const);
    assert_int_equal(parameters[1].info.type.kind, OFFZE_TYPE_UNSIGNED);
    assert_int_equal(parameters[1].info.type.size, 2);
    assert_int_equal(parameters[2].info.kind, OFFZE_PARAMETER_LOCAL);
}

/* From LLVM 17 on, the translator guesses what a pointer points to from how it is used. */
static void a_struct_is_never_taken_for_its_first_field(void **state)
{
    (void)state;
    put("k.cl", "typedef struct { float a, b; } inner;\n"
                "typedef struct tag { inner first; int rest[3]; } outer;\n"
                "typedef outer again;\n"
                "kernel void k(global outer *x, global again *y, global struct tag *z, int i)\n"
                "{ x->first.a = 1; (&y->first)[i].b = 2; z[i].rest[i] = 3; }\n");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    const ofz_spirv_parameter *parameters =
        bundle_in("k.offze")->spirv.kernels.items[0].parameters.items;
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(parameters[i].info.type.kind, OFFZE_TYPE_OTHER);
        assert_true(parameters[i].info.type.size == 20 || parameters[i].info.type.size == 0);
    }
    assert_int_equal(parameters[2].info.type.size, 20);
}

static void flags_reach_clang_and_headers_reach_the_depfile(void **state)
{
    (void)state;
    assert_int_equal(mkdir("my headers", 0700), 0);
    put("my headers/name.h", "#define NAME chosen\n");
    put("k.cl", "#include <name.h>\n"
                "#if __OPENCL_C_VERSION__ == 200 && A == 1 && B == 2 && !defined C\n"
                "kernel void NAME(void) {}\n#endif\n");
    expect_silence(COMPILE("k.cl", "-I", "my headers", "-DA", "-D", "B=2", "-DC", "-UC",
                           "-cl-std=CL2.0", "--output=k 1.offze", "--depfile", "k.d"));
    assert_non_null(ofz_spirv_find_kernel(&bundle_in("k 1.offze")->spirv, "chosen"));
    expect_success(WORDS("cat", "k.d"));
    assert_contains(printed, "k\\ 1.offze: k.cl");
    assert_contains(printed, "my\\ headers/name.h");
}

static void an_error_shows_its_place_and_changes_no_file(void **state)
{
    (void)state;
    put("part.h", "\n\nint broken = missing;\n");
    put("k.cl", "#include \"part.h\"\n" SOME_KERNEL);
    put("k.offze", "old");
    expect_failure(COMPILE("k.cl", "-o", "k.offze", "--header", "k.h"),
                   WORDS("part.h:3:", "missing"));

    put("k.cl", SOME_KERNEL);
    expect_failure(COMPILE("k.cl", "-o", "k.offze", "--header", "nowhere/k.h"),
                   WORDS("cannot write nowhere/k.h"));
    expect_failure(COMPILE("k.cl", "-o", "k.offze", "--header", "/dev/full"),
                   WORDS("cannot write /dev/full"));
    expect_failure(COMPILE("k.cl", "-o", "./k.cl"), WORDS("is the input"));
    expect_success(WORDS("cat", "k.offze", "k.cl"));
    assert_string_equal(printed, "old" SOME_KERNEL);
    expect_success(WORDS("ls"));
    assert_string_equal(printed, "k.cl\nk.offze\npart.h\n");
}

static void the_same_source_gives_the_same_bundle(void **state)
{
    (void)state;
    put("k.cl", SOME_KERNEL);
    expect_silence(WORDS(TOOL, "compile", "k.cl", "-o", "a"));
    assert_int_equal(rename("k.cl", "renamed.cl"), 0);
    expect_silence(WORDS(TOOL, "compile", "renamed.cl", "-o", "b"));
    expect_silence(WORDS("cmp", "a", "b"));
}

/* LLVM narrows this switch to an integer of two bits. */
static void what_the_optimizer_makes_untranslatable_still_builds(void **state)
{
    (void)state;
    put("k.cl", "inline int low(int x) { return x & 3; }\n"
                "kernel void k(global int *p) {\n"
                "  switch (low(p[0])) {\n"
                "  case 0: p[1] = 1; break; case 1: p[2] = 5; break;\n"
                "  case 2: p[7] += 2; break; case 3: p[9] *= 3; break; }\n"
                "  *(global long3 *)p = convert_long3(((global double3 *)p)[1]);\n"
                "}\n");
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    save_image(bundle_in("k.offze")->images.items, "k.spv");
    expect_silence(WORDS("spirv-val", "--target-env", "spv1.2", "k.spv"));
}

/* LLVM 15 puts the first loop's exit before its body, gives the second a merge block that is also
 * its continue target, and chooses between vectors by a scalar. Only code that was not optimized
 * has function variables. */
static void optimized_code_is_made_valid(void **state)
{
    (void)state;
    put("k.cl", "kernel void k(global float *p, int n, long which, global float4 *v) {\n"
                "  float sum = 0;\n"
                "  for (int i = 0; i < 1000; i++) sum += p[i] * sum;\n"
                "  #pragma unroll 4\n"
                "  for (int i = 0; i < n; i++) p[i + 1] += sum;\n"
                "  switch (which) { case 1: p[1] = 2; break; case 7: p[5] *= sum; break; }\n"
                "  *v = sum > 1 ? (float4)(1, 2, 3, 4) : (float4)0;\n"
                "}\n");
    expect_silence(WORDS(TOOL, "compile", "k.cl", "-o", "k.offze"));
    save_image(bundle_in("k.offze")->images.items, "k.spv");
    expect_success(WORDS("spirv-dis", "k.spv"));
    assert_null(strstr(printed, "OpTypePointer Function"));
    /* Only newer versions of spirv-val refuse a decoration that is repeated. */
    assert_contains(printed, "NoSignedWrap");
    expect_silence(WORDS("sh", "-c", "spirv-dis k.spv | grep Wrap | sort | uniq -d"));
}

static void a_parameter_with_a_copy_constructor_is_an_error(void **state)
{
    (void)state;
    put("k.cl", "struct counted { MEMBER; counted(const counted &) {} };\n"
                "kernel void takes(counted from, global int *out) { *out = sizeof from; }\n");
    const char *const members[] = {"-DMEMBER=int count", "-DMEMBER=global int *count"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        expect_failure(COMPILE("k.cl", "-cl-std=CLC++2021", members[i], "-o", "k.offze"),
                       WORDS("kernel takes is not trivially copyable"));
}

static void spirv_from_elsewhere_is_taken_if_valid(void **state)
{
    (void)state;
    put("k.cl", SOME_KERNEL);
    expect_silence(COMPILE("k.cl", "-o", "k.offze"));
    save_image(bundle_in("k.offze")->images.items, "k.spv");
    size_t size;
    uint32_t *words = (uint32_t *)read_whole_file("k.spv", &size);

    write_whole_file("cut.spv", words, size - 6);
    words[3] = 2; /* the bound on ids */
    write_whole_file("invalid.spv", words, size);
    memcpy(words, bundle_in("k.offze")->spirv.words, size);
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = bswap_32(words[i]);
    write_whole_file("swapped", words, size);
    free(words);

    expect_silence(COMPILE("swapped", "-o", "again.offze", "--depfile", "k.d"));
    expect_silence(WORDS("cmp", "k.offze", "again.offze"));
    expect_success(WORDS("cat", "k.d"));
    assert_string_equal(printed, "again.offze: swapped\n");
    expect_failure(COMPILE("cut.spv", "-o", "bad.offze"), WORDS("cut.spv"));
    expect_failure(COMPILE("invalid.spv", "-o", "bad.offze"), WORDS("invalid.spv"));
    assert_false(exists("bad.offze"));
}

static void require_tools(unsigned wanted)
{
    ofz_toolchain tools;
    if (ofz_toolchain_find(wanted, &tools) != OFFZE_OK)
        skip_because(offze_last_error()->message);
}

static void native_images_are_made_where_they_can_be(void **state)
{
    (void)state;
    put("k.cl", SOME_KERNEL);
    expect_silence(WORDS("CUDA_HOME=absent", TOOL, "compile", "k.cl", "-o", "k.offze"));
    assert_int_equal(bundle_in("k.offze")->images.count, 2);
    assert_int_equal(find_image(bundle_in("k.offze"), OFFZE_BACKEND_CPU)->format,
                     OFFZE_IMAGE_NATIVE);
    expect_silence(WORDS(TOOL, "compile", "k.cl", "--no-native", "-o", "k.offze"));
    assert_int_equal(bundle_in("k.offze")->images.count, 1);
}

static void the_cache_is_used_only_on_request(void **state)
{
    (void)state;
#define WITH_CACHE(...) WORDS("CUDA_HOME=absent", "OFFZE_CACHE_DIR=cache", __VA_ARGS__)
    put("k.cl", SOME_KERNEL);
    expect_silence(WITH_CACHE(TOOL, "compile", "k.cl", "-o", "plain.offze"));
    assert_false(exists("cache"));
    expect_silence(WITH_CACHE(TOOL, "compile", "k.cl", "--cache", "-o", "first.offze"));
    expect_silence(
        WITH_CACHE("OFFZE_CC=absent", TOOL, "compile", "k.cl", "--cache", "-o", "second.offze"));
    expect_success(WORDS("cmp", "plain.offze", "second.offze"));
}

static void cubins_come_before_the_ptx(void **state)
{
    (void)state;
    put("k.cl", SOME_KERNEL);
    expect_failure(
        WORDS("CUDA_HOME=absent", TOOL, "compile", "k.cl", "--nvidia", "sm_90", "-o", "k.offze"),
        WORDS("sm_90", "NVRTC", "CUDA_HOME"));
    if (ofz_nvrtc_open() != OFFZE_OK)
        skip_because(offze_last_error()->message);
    expect_failure(COMPILE("k.cl", "--nvidia", "sm_1", "-o", "k.offze"), WORDS("sm_1"));
    expect_silence(WORDS(TOOL, "compile", "k.cl", "--nvidia", "sm_80,sm_90", "-o", "k.offze"));
    const offze_image *images = bundle_in("k.offze")->images.items;
    assert_string_equal(images[1].target, "sm_80");
    assert_string_equal(images[2].target, "sm_90");
    assert_string_equal(images[3].target, "ptx");
}

static void an_intel_image_leaves_out_what_its_gpu_lacks(void **state)
{
    (void)state;
    require_tools(OFZ_TOOL_OCLOC);
    put("k.cl", SOME_KERNEL "kernel void wide(global double *x) { *x = *x * *x + 1; }\n");
    expect_silence(COMPILE("k.cl", "-o", "k.offze", "--intel", "pvc,tgllp"));
    const offze_image *images = bundle_in("k.offze")->images.items;
    assert_string_equal(images[1].target, "pvc");
    assert_int_equal(images[1].features, OFFZE_FEATURE_FP64);
    assert_string_equal(images[2].target, "tgllp");
    assert_int_equal(images[2].features, 0);
    expect_failure(COMPILE("k.cl", "-o", "k.offze", "--intel", "abacus"), WORDS("GPU abacus"));
}

static void a_wrong_command_line_is_explained(void **state)
{
    (void)state;
    expect_failure(COMPILE("-o", "x"), WORDS("no file"));
    expect_failure(COMPILE("k.cl"), WORDS("-o BUNDLE"));
    expect_failure(COMPILE("k.cl", "-o"), WORDS("-o needs a value"));
    expect_failure(COMPILE("k.cl", "--headers=x"), WORDS("unknown option --headers"));
    expect_failure(COMPILE("k.cl", "-ox", "--spirv-version", "2"), WORDS("such as 1.2"));
    expect_failure(COMPILE("absent.cl", "-ox"), WORDS("absent.cl", "No such file"));
    expect_failure(WORDS(TOOL, "complie"), WORDS("complie", "compile"));
    expect_success(COMPILE("--help"));
    assert_contains(printed, "--depfile");
    expect_success(WORDS(TOOL, "--version"));
    assert_string_equal(printed, text_of("offze %d.%d.%d\n", OFFZE_VERSION_MAJOR,
                                         OFFZE_VERSION_MINOR, OFFZE_VERSION_PATCH));
}

static void an_old_bundle_is_made_anew(void **state)
{
    (void)state;
    const char *stored = SOURCE_DIR "/test/image/data/version1.offze";
    const size_t kernels = bundle_in(stored)->spirv.kernels.count;
    assert_true(bundle_in(stored)->images.count > 1);
    expect_success(COMPILE(stored, "-o", "new.offze", "--header", "new.h"));
    assert_contains(printed, "--intel tgllp");
    assert_int_equal(bundle_in("new.offze")->spirv.kernels.count, kernels);
    const ofz_bundle *renewed = bundle_in("new.offze");
    OFZ_EACH (image, &renewed->images)
        assert_int_equal(image->format, OFFZE_IMAGE_SPIRV);
    expect_silence(COMPILE("new.offze", "-o", "newer.offze"));
    expect_silence(WORDS("cmp", "new.offze", "newer.offze"));
    expect_silence(WORDS("truncate", "--size=100", "new.offze"));
    expect_failure(COMPILE("new.offze", "-o", "newer.offze"), WORDS("new.offze", "truncated"));
}

/* Inlined, this would be a million loops. */
static void images_grow_with_the_source_of_a_call_tree(void **state)
{
    enum { LEVELS = 20, MOST_BYTES = 1 << 20 };
    FILE *source = fopen("k.cl", "w");
    (void)state;
    assert_non_null(source);
    fputs("long f0(long x, int n) { while (n-- > 0) x = x * 77 + (x >> 9); return x; }\n", source);
    for (int i = 1; i <= LEVELS; i++)
        fprintf(source, "long f%d(long x, int n) { return f%d(x, n) ^ f%d(x + %d, n); }\n", i,
                i - 1, i - 1, i);
    fprintf(source, "kernel void k(global long *x, int n) { *x = f%d(*x, n); }\n", LEVELS);
    assert_int_equal(fclose(source), 0);
    expect_success(WORDS(TOOL, "compile", "k.cl", "-o", "k.offze"));
    const ofz_bundle *bundle = bundle_in("k.offze");
    assert_true(bundle->images.count > 1);
    OFZ_EACH (image, &bundle->images)
        assert_in_range(image->size, 1, MOST_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(signatures_survive),
        folder_test(a_struct_is_never_taken_for_its_first_field),
        folder_test(flags_reach_clang_and_headers_reach_the_depfile),
        folder_test(an_error_shows_its_place_and_changes_no_file),
        folder_test(the_same_source_gives_the_same_bundle),
        folder_test(what_the_optimizer_makes_untranslatable_still_builds),
        folder_test(optimized_code_is_made_valid),
        folder_test(a_parameter_with_a_copy_constructor_is_an_error),
        folder_test(spirv_from_elsewhere_is_taken_if_valid),
        folder_test(native_images_are_made_where_they_can_be),
        folder_test(the_cache_is_used_only_on_request),
        folder_test(cubins_come_before_the_ptx),
        folder_test(an_intel_image_leaves_out_what_its_gpu_lacks),
        folder_test(an_old_bundle_is_made_anew),
        folder_test(a_wrong_command_line_is_explained),
        folder_test(images_grow_with_the_source_of_a_call_tree),
    };
    return run_tool_tests(tests);
}
