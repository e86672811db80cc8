/* The text of lowered PTX, and that NVIDIA's assembler takes it. Nothing runs here. */
#include "base/process.h"
#include "compile/lower.h"
#include "image/bundle.h"
#include "image/native.h"
#include "image/ptx.h"
#include "support/host.h"

static void *bundle_bytes;
static ofz_bundle bundle;

static int read_bundle(void **state)
{
    size_t size;
    (void)state;
    bundle_bytes = read_whole_file(BUNDLE_PATH, &size);
    assert_ok(ofz_bundle_read(bundle_bytes, size, &bundle));
    return 0;
}

static int free_bundle(void **state)
{
    (void)state;
    ofz_bundle_free(&bundle);
    free(bundle_bytes);
    return 0;
}

/* The caller's to free(). */
static char *bundled_ptx(void)
{
    OFZ_EACH (image, &bundle.images) {
        if (image->backend != OFFZE_BACKEND_CUDA)
            continue;
        ofz_native native;
        assert_ok(ofz_native_read(image->bytes, image->size, &native));
        char *ptx = strdup(native.payload);
        ofz_native_free(&native);
        assert_non_null(ptx);
        return ptx;
    }
    void *bytes;
    size_t size;
    assert_status(ofz_lower_for_cuda(&bundle.spirv, &(ofz_omissions){0}, &bytes, &size),
                  OFFZE_ERROR_NOT_FOUND);
    skip_because(offze_last_error()->message);
}

/* Cuts the text off after that entry, and gives its start. */
static const char *only_entry(char *ptx, const char *name)
{
    char *entry = strstr(ptx, text_of(".entry %s(", name));
    if (!entry)
        fail_now("there is no entry %s", name);
    char *next = strstr(entry + 1, ".entry ");
    if (next)
        *next = '\0';
    return entry;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void ptxas_assembles_it(void **state)
{
    (void)state;
    ofz_path ptxas;
    if (!ofz_process_find(NULL, "ptxas", &ptxas))
        skip_because("ptxas is not installed");
    char *ptx = bundled_ptx();
    const char *input = scratch_path("lowered.ptx");
    write_whole_file(input, ptx, strlen(ptx));
    free(ptx);
    const char *command[] = {ptxas.text, "-arch=sm_80", input, "-o", scratch_path("cubin"), NULL};
    assert_ok(ofz_process_run(command, NULL));
}

static void triad_is_two_cached_loads_and_a_fused_multiply(void **state)
{
    (void)state;
    char *ptx = bundled_ptx();
    const char *triad = only_entry(ptx, "triad");
    assert_int_equal(occurrences(triad, "ld.global.nc"), 2);
    assert_int_equal(occurrences(triad, "fma.rn.f32"), 1);
    assert_int_equal(occurrences(triad, "mul.lo.s64") + occurrences(triad, "call"), 0);
    free(ptx);
}

static void a_reserved_name_is_escaped_and_a_required_size_declared(void **state)
{
    (void)state;
    char *ptx = bundled_ptx();
    char *name = ofz_ptx_entry_name("vprintf");
    assert_string_equal(name, "$76printf");
    assert_contains(only_entry(ptx, name), ".reqntid 8, 4, 2");
    free(name);
    free(ptx);
}

static void constants_hold_their_defaults_and_can_be_patched(void **state)
{
    (void)state;
    char *ptx = bundled_ptx();
    assert_contains(ptx, "0x00000000FFFFFFFD/*7:4*/");
    ofz_ptx_specialize(ptx, 7, &(int32_t){0x1234});
    assert_contains(ptx, "0x0000000000001234/*7:4*/");
    assert_int_equal(occurrences(ptx, "FFFFFFFD/*"), 0);
    assert_contains(ptx, "0x000000003FC00000/*8:4*/");
    free(ptx);
}

static void code_for_an_early_start_waits_first_and_reads_coherently(void **state)
{
    (void)state;
    char *early = ofz_ptx_for_early_start(".version 6.4\n.target sm_70\n.visible .entry k(\n)\n{\n"
                                          "ld.global.nc.f32 a, [b];\n{\n}\n}\n");
    assert_string_equal(early, ".version 7.8\n.target sm_90\n.visible .entry k(\n)\n{\n"
                               "griddepcontrol.launch_dependents;\ngriddepcontrol.wait;\n"
                               "ld.global.f32 a, [b];\n{\n}\n}\n");
    free(early);
    assert_null(ofz_ptx_for_early_start(".version 6.4\n.global .u32 ofz$counter;\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ptxas_assembles_it),
        cmocka_unit_test(triad_is_two_cached_loads_and_a_fused_multiply),
        cmocka_unit_test(a_reserved_name_is_escaped_and_a_required_size_declared),
        cmocka_unit_test(constants_hold_their_defaults_and_can_be_patched),
        cmocka_unit_test(code_for_an_early_start_waits_first_and_reads_coherently),
    };
    return cmocka_run_group_tests(tests, read_bundle, free_bundle);
}
