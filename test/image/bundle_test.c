#include "image/bundle_format.h"
#include "image/samples.h"

/* A fresh copy of the stored bundle for each test. */
static ofz_bundle_header *header;
static ofz_bundle_entry *entries;
static size_t size;
static ofz_bundle bundle;

static int load(void **state)
{
    header = (ofz_bundle_header *)read_whole_file(stored_bundle, &size);
    entries = (ofz_bundle_entry *)(header + 1);
    return enter_new_folder(state);
}

static int unload(void **state)
{
    (void)state;
    ofz_bundle_free(&bundle);
    free(header);
    return 0;
}

static offze_status read_first(size_t count)
{
    ofz_bundle_free(&bundle);
    return ofz_bundle_read(header, count, &bundle);
}

static offze_status seal_and_read(void)
{
    header->checksum = ofz_bundle_checksum(header, size);
    return read_first(size);
}

static void opens_the_stored_version_1_bundle(void **state)
{
    (void)state;
    static const struct {
        const char *backend, *target, *content;
        offze_features features;
    } want[] = {
        {"generic", "spirv-1.1", "fpga_memory", OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FPGA_MEMORY},
        {"generic", "spirv-1.1", "OpenCL.std", OFFZE_FEATURE_FP64},
        {"cpu", "spir", "BC\xc0\xde", OFFZE_FEATURE_FP64},
        {"cuda", "ptx", ".entry widen", OFFZE_FEATURE_FP64},
        {"intel", "tgllp", "\177ELF", 0},
    };
    assert_ok(read_first(size));
    assert_int_equal(bundle.version, 1);
    assert_int_equal(bundle.spirv.kernels.count, 3);
    assert_int_equal(bundle.images.count, COUNT_OF(want));
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        const offze_image *image = &bundle.images.items[i];
        assert_string_equal(ofz_backend_name(image->backend), want[i].backend);
        assert_int_equal(image->format, i < 2 ? OFFZE_IMAGE_SPIRV : OFFZE_IMAGE_NATIVE);
        assert_string_equal(image->target, want[i].target);
        assert_int_equal(image->features, want[i].features);
        assert_non_null(
            memmem(image->bytes, image->size, want[i].content, strlen(want[i].content)));
    }
}

static void writes_the_same_bytes_again(void **state)
{
    (void)state;
    void *written;
    size_t written_size;
    assert_ok(read_first(size));
    assert_ok(ofz_bundle_write(bundle.images.items, bundle.images.count, &written, &written_size));
    assert_int_equal(written_size, size);
    assert_memory_equal(written, header, size);
    free(written);
}

/* The expected value is the CRC-32 that catalogues give for this text. */
static void sums_with_crc32(void **state)
{
    (void)state;
    static const char bytes[] = "(sixteen bytes.)The quick brown fox jumps over the lazy dog";
    assert_int_equal(ofz_bundle_checksum(bytes, sizeof bytes - 1), 0x414fa339);
}

static void says_which_way_a_file_is_wrong(void **state)
{
    (void)state;
    assert_fails(read_first(0), OFFZE_ERROR_DAMAGED, "empty");
    for (size_t cut = 1; cut < size; cut += 1 + cut / 8)
        assert_fails(read_first(cut), OFFZE_ERROR_DAMAGED, "truncated", text_of("%zu", cut));
    assert_fails(read_first(size + 1), OFFZE_ERROR_DAMAGED, "damaged", text_of("%zu", size));
    assert_fails(ofz_bundle_read("kernel void", 11, &bundle), OFFZE_ERROR_DAMAGED, "not a bundle");
    header->image_count = 1025;
    assert_fails(read_first(size), OFFZE_ERROR_TOO_LARGE, "1025 images", "1024");
    header->size = UINT64_MAX;
    assert_fails(read_first(size), OFFZE_ERROR_TOO_LARGE, "18446744073709551615 bytes");
    header->version = 2;
    assert_fails(read_first(size), OFFZE_ERROR_TOO_NEW, "version 2");
}

static void notices_any_flipped_bit(void **state)
{
    (void)state;
    unsigned char *bytes = (unsigned char *)header;
    for (size_t i = 0; i < size; i += 1 + i / 64) {
        bytes[i] ^= 1 << i % 8;
        assert_int_not_equal(read_first(size), OFFZE_OK);
        bytes[i] ^= 1 << i % 8;
    }
    bytes[size - 1] ^= 1;
    assert_fails(read_first(size), OFFZE_ERROR_DAMAGED, "checksum");
}

static void checks_entries_behind_a_good_checksum(void **state)
{
    (void)state;
    entries[0].format = OFFZE_IMAGE_NATIVE;
    assert_fails(seal_and_read(), OFFZE_ERROR_DAMAGED, "first image");
    memset(entries[2].target, 'x', sizeof entries[2].target);
    assert_fails(seal_and_read(), OFFZE_ERROR_DAMAGED, "target of image 2");
    entries[1].size = UINT64_MAX - entries[1].offset + 2;
    assert_fails(seal_and_read(), OFFZE_ERROR_DAMAGED, "image 1 takes");
    header->entry_size = UINT32_MAX;
    assert_fails(seal_and_read(), OFFZE_ERROR_DAMAGED, "entries of 4294967295 bytes");
}

static void passes_over_what_later_releases_add(void **state)
{
    (void)state;
    entries[1].format = 99;
    entries[2].backend = 99;
    entries[4].features |= 1u << 31;
    assert_ok(seal_and_read());
    assert_int_equal(bundle.images.count, 2);
    assert_string_equal(bundle.images.items[1].target, "ptx");
    header->image_count = 2;
    header->entry_size *= 3;
    assert_ok(seal_and_read());
    assert_string_equal(bundle.images.items[1].target, "ptx");
}

static void refuses_a_huge_file_unread(void **state)
{
    (void)state;
    void *bytes;
    put("huge", "");
    assert_int_equal(truncate("huge", OFZ_BUNDLE_MAX_BYTES + 1), 0);
    assert_fails(ofz_bundle_load_file("huge", &bytes, &size), OFFZE_ERROR_TOO_LARGE, "1073741825");
}

#define stored_test(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void)
{
    const struct CMUnitTest tests[] = {
        stored_test(opens_the_stored_version_1_bundle),
        stored_test(writes_the_same_bytes_again),
        stored_test(sums_with_crc32),
        stored_test(says_which_way_a_file_is_wrong),
        stored_test(notices_any_flipped_bit),
        stored_test(checks_entries_behind_a_good_checksum),
        stored_test(passes_over_what_later_releases_add),
        stored_test(refuses_a_huge_file_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
