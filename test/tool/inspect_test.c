#include "image/samples.h"
#include "tool/printed.h"

#define INSPECT(...) WORDS(TOOL, "inspect", __VA_ARGS__)

static void shows_a_bundle(void **state)
{
    (void)state;
    expect_success(INSPECT(stored_bundle));
    assert_printed(WORDS("bundle version 1", "tgllp, features: none",
                         "layouts(global const float *in, global cell *out, constant short *table,",
                         "local long2 *scratch, global body *bodies, body one,",
                         "widen(global float *x)\n    features      fp64\n", "8 x 2 x 1",
                         "68 bytes", "id 5: 4 bytes",
                         "tiled.tile: doublepump, memory(DEFAULT), numbanks(4)\n",
                         "field tally.bins: memory(DEFAULT), singlepump\n"));
}

static void shows_spirv_made_elsewhere(void **state)
{
    (void)state;
    assemble_sample();
    expect_success(INSPECT("sample.spv"));
    assert_printed(WORDS("sample.spv: SPIR-V", "phys::Advect<float, 3>(global float *field,",
                         "_ZTSN4phys6AdvectIfLi3EEE", "private advect.spill: register\n"));
}

static void keeps_odd_names_as_text(void **state)
{
    (void)state;
    static const char odd[] = "a\"b\033[2J\xff.offze";
    assert_int_equal(symlink(stored_bundle, odd), 0);
    expect_success(INSPECT(odd));
    assert_contains(printed, "a\"b\\x1b[2J\\xff.offze");
    expect_success(INSPECT("--json", odd));
    assert_json(".file == \"a\\\"b\\u001b[2J\\ufffd.offze\"");
}

static void prints_json(void **state)
{
    (void)state;
    expect_success(INSPECT(stored_bundle, "--json"));
    assert_json("[.bundle_version, .images[4].target, .kernels[1].features, .constants, "
                " .kernels[2].required_local, .kernels[0].parameters[0].access, "
                " .memory_attributes[0].attributes, .memory_attributes[1].field_name] == "
                "[1, \"tgllp\", [\"fp64\"], [{id: 5, size: 4}], [8, 2, 1], \"read\", "
                " {doublepump: true, memory: \"DEFAULT\", numbanks: 4}, \"bins\"]");
}

static void extracts_each_image(void **state)
{
    (void)state;
    const ofz_bundle *bundle = bundle_in(stored_bundle);
    for (size_t i = 0; i < bundle->images.count; i++) {
        size_t size;
        expect_silence(INSPECT(stored_bundle, "--extract", text_of("%zu", i), "-o", "image"));
        char *bytes = read_whole_file("image", &size);
        assert_int_equal(size, bundle->images.items[i].size);
        assert_memory_equal(bytes, bundle->images.items[i].bytes, size);
        free(bytes);
    }
}

static void says_what_is_wrong(void **state)
{
    (void)state;
    put("k.cl", SOME_KERNEL);
    expect_failure(INSPECT("k.cl"), WORDS("k.cl", "not a bundle"));
    expect_failure(INSPECT("absent"), WORDS("absent", "No such file"));
    expect_failure(WORDS(TOOL, "inspect"), WORDS("no file", "usage"));
    expect_failure(INSPECT("a", "b"), WORDS("one file"));
    expect_failure(INSPECT("a", "--yaml"), WORDS("--yaml"));
    expect_failure(INSPECT("a", "-o"), WORDS("-o needs a value"));
    expect_failure(INSPECT("a", "--extract", "0"), WORDS("go together"));
    expect_failure(INSPECT(stored_bundle, "--extract", "5", "-o", "out"), WORDS("0 to 4"));
    expect_failure(INSPECT(stored_bundle, "--extract", "1x", "-o", "out"), WORDS("no image 1x"));
    assert_false(exists("out"));
    expect_failure(WORDS("sh", "-c", "\"$0\" inspect \"$1\" >/dev/full", TOOL, stored_bundle),
                   WORDS("cannot write"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(shows_a_bundle),          folder_test(shows_spirv_made_elsewhere),
        folder_test(keeps_odd_names_as_text), folder_test(prints_json),
        folder_test(extracts_each_image),     folder_test(says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
