#include "image/samples.h"

enum { READ_WRITE = OFFZE_READ | OFFZE_WRITE };

static const char advect[] = "_ZTSN4phys6AdvectIfLi3EEE";

static const ofz_spirv *sample(void)
{
    assemble_sample();
    return &bundle_in("sample.spv")->spirv;
}

static const ofz_spirv_kernel *kernel_in(const ofz_spirv *module, const char *name)
{
    const ofz_spirv_kernel *kernel = ofz_spirv_find_kernel(module, name);
    if (!kernel)
        fail_now("there is no kernel %s", name);
    return kernel;
}

typedef struct expected {
    const char *name, *type;
    offze_parameter_kind kind;
    offze_access access;
    offze_type_kind type_kind;
    size_t size, component_size;
} expected;

#define PARAMETER(name, type, kind, access, type_kind, size, component_size)                       \
    {                                                                                              \
        name, type, OFFZE_PARAMETER_##kind, access, OFFZE_TYPE_##type_kind, size, component_size   \
    }

static void assert_signature(const ofz_spirv_kernel *kernel, const expected *want, size_t count)
{
    assert_int_equal(kernel->parameters.count, count);
    for (size_t i = 0; i < count; i++) {
        const offze_parameter *got = &kernel->parameters.items[i].info;
        assert_string_equal(got->name, want[i].name);
        assert_string_equal(got->type.name, want[i].type);
        assert_int_equal(got->kind, want[i].kind);
        assert_int_equal(got->access, want[i].access);
        assert_int_equal(got->type.kind, want[i].type_kind);
        assert_int_equal(got->type.size, want[i].size);
        assert_int_equal(got->component_size, want[i].component_size);
    }
}

static void lays_types_out_as_opencl_does(void **state)
{
    (void)state;
    static const expected want[] = {
        PARAMETER("in", "float", GLOBAL, OFFZE_READ, FLOAT, 4, 4),
        PARAMETER("out", "cell", GLOBAL, READ_WRITE, UNSIGNED, 4, 4),
        PARAMETER("table", "short", CONSTANT, OFFZE_READ, SIGNED, 2, 2),
        PARAMETER("raw", "void", GLOBAL, READ_WRITE, OTHER, 0, 0),
        PARAMETER("scratch", "long2", LOCAL, 0, SIGNED, 16, 8),
        PARAMETER("bodies", "body", GLOBAL, READ_WRITE, OTHER, 48, 48),
        PARAMETER("one", "body", VALUE, 0, OTHER, 48, 48),
        PARAMETER("two", "tight", VALUE, 0, OTHER, 5, 5),
        PARAMETER("wind", "float3", VALUE, 0, FLOAT, 16, 4),
        PARAMETER("flag", "uchar", VALUE, 0, UNSIGNED, 1, 1),
    };
    const ofz_spirv_kernel *kernel = kernel_in(&bundle_in(stored_bundle)->spirv, "layouts");
    assert_signature(kernel, want, COUNT_OF(want));
    assert_true(kernel->parameters.items[0].info.type.is_const);
    assert_int_equal(kernel->parameters.items[6].alignment, 16);
    assert_int_equal(kernel->parameters.items[7].alignment, 1);
}

static void finds_what_compiled_kernels_need(void **state)
{
    (void)state;
    const ofz_spirv *module = &bundle_in(stored_bundle)->spirv;
    const ofz_spirv_kernel *plain = kernel_in(module, "layouts"),
                           *tiled = kernel_in(module, "tiled");
    assert_int_equal(plain->features | plain->static_local_bytes | plain->required_local[0], 0);
    assert_false(plain->follows_pointers || plain->uses_atomics);
    assert_int_equal(kernel_in(module, "widen")->features, OFFZE_FEATURE_FP64);
    assert_int_equal(tiled->features, OFFZE_FEATURE_FPGA_MEMORY);
    assert_int_equal(tiled->static_local_bytes, 16 * 4 + 4);
    assert_memory_equal(tiled->required_local, ((uint32_t[]){8, 2, 1}), 3 * sizeof(uint32_t));
    assert_true(tiled->follows_pointers && tiled->uses_atomics);
    assert_int_equal(module->constants.count, 1);
    assert_int_equal(module->constants.items[0].id, 5);
    assert_int_equal(module->constants.items[0].size, 4);
    assert_null(ofz_spirv_find_kernel(module, "twice"));
}

static void reads_signatures_of_other_translators(void **state)
{
    (void)state;
    static const expected wrapped[] = {
        PARAMETER("field", "float", GLOBAL, OFFZE_READ, FLOAT, 4, 4),
        PARAMETER("settings", "packed", VALUE, 0, OTHER, 5, 5),
        PARAMETER("arg2", "float3", VALUE, 0, FLOAT, 16, 4),
    };
    static const expected listed[] = {
        PARAMETER("arg0", "ushort4", GLOBAL, OFFZE_READ, UNSIGNED, 8, 2),
        PARAMETER("arg1", "Pair<int, 2>", GLOBAL, READ_WRITE, OTHER, 0, 0),
        PARAMETER("arg2", "index", VALUE, 0, SIGNED, 4, 4),
        PARAMETER("arg3", "half", GLOBAL, READ_WRITE, FLOAT, 2, 2),
    };
    const ofz_spirv *module = sample();
    assert_signature(kernel_in(module, advect), wrapped, COUNT_OF(wrapped));
    assert_signature(kernel_in(module, "listed"), listed, COUNT_OF(listed));
    assert_false(kernel_in(module, advect)->parameters.items[0].info.type.is_const);
    assert_true(kernel_in(module, "listed")->parameters.items[2].sign_is_unknown);
    assert_int_equal(kernel_in(module, "chase")->parameters.items[0].info.type.size, 24);
}

static void follows_needs_through_types_and_calls(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        offze_features features;
        bool follows_pointers;
        size_t local_bytes;
    } want[] = {{advect, OFFZE_FEATURE_FPGA_MEMORY, false, 160},
                {"listed", 0, false, 0},
                {"chase", OFFZE_FEATURE_FP64, true, 0},
                {"halve", OFFZE_FEATURE_FP16, false, 0},
                {"count", OFFZE_FEATURE_INT64_ATOMICS, true, 0}};
    const ofz_spirv *module = sample();
    assert_int_equal(module->kernels.count, COUNT_OF(want));
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        const ofz_spirv_kernel *kernel = &module->kernels.items[i];
        assert_string_equal(kernel->name, want[i].name);
        assert_int_equal(kernel->features, want[i].features);
        assert_int_equal(kernel->follows_pointers, want[i].follows_pointers);
        assert_int_equal(kernel->static_local_bytes, want[i].local_bytes);
    }
}

static void reads_swapped_and_unaligned_bytes(void **state)
{
    (void)state;
    const offze_image *image = bundle_in(stored_bundle)->images.items;
    char *swapped = malloc(image->size + 1);
    assert_non_null(swapped);
    for (size_t i = 0; i < image->size; i++)
        swapped[1 + (i ^ 3)] = ((const char *)image->bytes)[i];
    ofz_bundle bare;
    assert_ok(ofz_bundle_read(swapped + 1, image->size, &bare));
    assert_int_equal(bare.version, 0);
    assert_int_equal(bare.spirv.kernels.count, 3);
    assert_memory_equal(bare.images.items[0].bytes, image->bytes, image->size);
    ofz_bundle_free(&bare);
    free(swapped);
}

/* Leaves the result in cut.spv. */
static void check_restriction(const ofz_spirv *module, offze_features available)
{
    void *bytes;
    size_t size, kept = 0;
    ofz_spirv cut;
    assert_ok(ofz_spirv_restrict(module, available, &bytes, &size));
    write_whole_file("cut.spv", bytes, size);
    expect_silence(WORDS("spirv-val", "cut.spv"));
    assert_ok(ofz_spirv_read(bytes, size, &cut));
    assert_int_equal(cut.features, module->features & available);
    OFZ_EACH (kernel, &module->kernels) {
        bool runs = !(kernel->features & ~(available | OFFZE_FEATURE_FPGA_MEMORY));
        assert_int_equal(ofz_spirv_find_kernel(&cut, kernel->name) != NULL, runs);
        kept += runs;
    }
    assert_int_equal(cut.kernels.count, kept);
    if (available == OFZ_ALL_FEATURES)
        assert_memory_equal(bytes, module->words, size);
    ofz_spirv_free(&cut);
    free(bytes);
}

static void restricts_to_any_features(void **state)
{
    (void)state;
    const ofz_spirv *module = sample();
    for (offze_features missing = 0; missing <= OFZ_ALL_FEATURES; missing++)
        check_restriction(module, OFZ_ALL_FEATURES & ~missing);
    expect_success(WORDS("spirv-dis", "cut.spv"));
    static const char *const traces[] = {"double", "Float64", "OpTypeFloat 64", "twice",
                                         "chase",  "INTEL",   "Int64Atomics",   "SpecId 3"};
    for (size_t i = 0; i < COUNT_OF(traces); i++)
        assert_null(strstr(printed, traces[i]));
    assert_contains(printed, "SpecId 7");
}

static void intel_builds_what_is_left_without_fp64(void **state)
{
    (void)state;
    if (!is_installed("ocloc") || !is_installed("spirv-val"))
        skip_because("ocloc or spirv-val is not installed");
    const ofz_spirv *module = &bundle_in(stored_bundle)->spirv;
    check_restriction(module, 0);
    expect_success(WORDS("ocloc", "compile", "-spirv_input", "-device", "dg2", "-file", "cut.spv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(lays_types_out_as_opencl_does),
        folder_test(finds_what_compiled_kernels_need),
        folder_test(reads_signatures_of_other_translators),
        folder_test(follows_needs_through_types_and_calls),
        folder_test(reads_swapped_and_unaligned_bytes),
        folder_test(restricts_to_any_features),
        folder_test(intel_builds_what_is_left_without_fp64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
