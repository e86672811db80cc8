/* What NVRTC makes of translated code. Nothing runs here. */
#include <elf.h>

#include "base/process.h"
#include "compile/lower.h"
#include "image/bundle.h"
#include "image/native.h"
#include "support/host.h"

typedef struct bundle_file {
    void *bytes;
    ofz_bundle bundle;
} bundle_file;

static bundle_file opencl, cuda;

static void read_bundle(const char *path, bundle_file *file)
{
    size_t size;
    file->bytes = read_whole_file(path, &size);
    assert_ok(ofz_bundle_read(file->bytes, size, &file->bundle));
}

static void free_bundle(bundle_file *file)
{
    ofz_bundle_free(&file->bundle);
    free(file->bytes);
}

static int read_bundles(void **state)
{
    (void)state;
    read_bundle(BUNDLES "/lowered.offze", &opencl);
    read_bundle(BUNDLES "/idioms.offze", &cuda);
    return 0;
}

static int free_bundles(void **state)
{
    (void)state;
    free_bundle(&opencl);
    free_bundle(&cuda);
    return 0;
}

typedef struct lowered {
    void *bytes;
    ofz_native native;
} lowered;

static lowered lower(const bundle_file *file, ofz_lowering lowering)
{
    lowered made;
    size_t size;
    ofz_omissions omissions = {0};
    const offze_status status =
        ofz_lower_for_cuda(&file->bundle.spirv, lowering, &omissions, &made.bytes, &size);
    if (status == OFFZE_ERROR_NOT_FOUND)
        skip_because(offze_last_error()->message);
    assert_ok(status);
    assert_int_equal(omissions.count, 0);
    assert_ok(ofz_native_read(made.bytes, size, &made.native));
    return made;
}

static void free_lowered(lowered *made)
{
    ofz_native_free(&made->native);
    free(made->bytes);
}

static lowered plain;

static const ofz_native *plain_image(void)
{
    if (!plain.bytes)
        plain = lower(&opencl, (ofz_lowering){.is_for_bundle = true});
    return &plain.native;
}

/* It lasts until the next call. */
static const char *entry_in(const ofz_native *image, ofz_blob ptx, const char *name)
{
    static char text[1 << 16];
    size_t place = 0;
    while (strcmp(image->kernels.items[place].name, name) != 0)
        assert_true(++place < image->kernels.count);
    const char *entry =
        strstr(ptx.bytes, text_of(".entry %s(", ofz_entry_name_of(place, name).text));
    assert_non_null(entry);
    snprintf(text, sizeof text, "%.*s", (int)(strstr(entry, "\n}\n") - entry), entry);
    return text;
}

static const char *plain_entry(const char *name)
{
    return entry_in(plain_image(), plain_image()->code.payload, name);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void an_architecture_gives_a_cubin(void **state)
{
    (void)state;
    lowered made = lower(&opencl, (ofz_lowering){.architecture = "sm_80"});
    Elf64_Ehdr header;
    memcpy(&header, made.native.code.payload.bytes, sizeof header);
    assert_memory_equal(header.e_ident, ELFMAG, SELFMAG);
    assert_int_equal(header.e_machine, EM_CUDA);
    free_lowered(&made);
    assert_fails(ofz_lower_for_cuda(&opencl.bundle.spirv, (ofz_lowering){.architecture = "sm_1"},
                                    &(ofz_omissions){0}, &(void *){NULL}, &(size_t){0}),
                 OFFZE_ERROR_UNSUPPORTED, "arch");
}

static void triad_is_two_cached_loads_and_a_fused_multiply(void **state)
{
    (void)state;
    const char *triad = plain_entry("triad");
    assert_int_equal(occurrences(triad, "ld.global.nc"), 2);
    assert_int_equal(occurrences(triad, "fma.rn.f32"), 1);
    assert_int_equal(occurrences(triad, "mul.lo.s64") + occurrences(triad, "call"), 0);
}

static void a_required_size_bounds_the_launch(void **state)
{
    (void)state;
    assert_contains(plain_entry("vprintf"), ".maxntid 64");
}

static void constants_are_folded_and_also_left_open(void **state)
{
    (void)state;
    assert_int_equal(occurrences(plain_entry("specialized"), "ld.const"), 0);
    const char *open = entry_in(plain_image(), plain_image()->code.open_payload, "specialized");
    assert_contains(open, "[constant7]");
    assert_contains(open, "[has_constant8]");
}

static void a_settable_table_is_in_the_constant_bank_if_it_fits(void **state)
{
    (void)state;
    const char *entry = plain_entry("look_up");
    assert_int_equal(occurrences(entry, "ld.const"), 1);
    size_t tables = 0;
    OFZ_EACH (variable, &plain_image()->data.variables) {
        tables += *variable->name != '\0';
        assert_int_equal(variable->is_in_bank, strcmp(variable->name, "small_table") == 0);
    }
    assert_int_equal(tables, 2);
}

static void code_for_an_early_start_waits_first_and_reads_coherently(void **state)
{
    (void)state;
    lowered made =
        lower(&opencl, (ofz_lowering){.starts_early = true, .architecture = "compute_90"});
    const char *triad = entry_in(&made.native, made.native.code.payload, "triad");
    const char *wait = strstr(triad, "griddepcontrol.wait"), *load = strstr(triad, "ld.global");
    assert_true(wait && load && wait < load);
    assert_int_equal(occurrences(triad, "ld.global.nc"), 0);
    free_lowered(&made);
}

static void idioms_of_cuda_give_short_code(void **state)
{
    static const struct {
        const char *kernel, *part;
        size_t count;
    } rows[] = {
        {"weigh", "ld.const", 1},          {"add_neighbours", "shl.b64", 0},
        {"add_shared", "ld.shared.v4", 1}, {"fuse_pairs", "fma.rn.f16x2", 1},
        {"round_up", "cvt.rp.f32.s64", 1}, {"count_around", "atom.", 4},
        {"count_around", ".cas.", 0},
    };
    (void)state;
    lowered made = lower(&cuda, (ofz_lowering){0});
    for (size_t i = 0; i < OFZ_COUNT(rows); i++) {
        const char *entry = entry_in(&made.native, made.native.code.payload, rows[i].kernel);
        if (occurrences(entry, rows[i].part) != rows[i].count)
            fail_msg("expected %zu of %s in %s", rows[i].count, rows[i].part, entry);
    }
    free_lowered(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_architecture_gives_a_cubin),
        cmocka_unit_test(triad_is_two_cached_loads_and_a_fused_multiply),
        cmocka_unit_test(a_required_size_bounds_the_launch),
        cmocka_unit_test(constants_are_folded_and_also_left_open),
        cmocka_unit_test(a_settable_table_is_in_the_constant_bank_if_it_fits),
        cmocka_unit_test(code_for_an_early_start_waits_first_and_reads_coherently),
        cmocka_unit_test(idioms_of_cuda_give_short_code),
    };
    const int failures = cmocka_run_group_tests(tests, read_bundles, free_bundles);
    free_lowered(&plain);
    return failures;
}
