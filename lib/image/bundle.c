#include "image/bundle.h"

#include <inttypes.h>
#include <string.h>

#include <zlib.h>

#include "base/file.h"
#include "image/bundle_format.h"

enum { IMAGE_ALIGNMENT = 16 };

#define damaged(...) ofz_fail(OFFZE_ERROR_DAMAGED, "damaged bundle: " __VA_ARGS__)
#define truncated(...) ofz_fail(OFFZE_ERROR_DAMAGED, "truncated bundle: " __VA_ARGS__)

uint32_t ofz_bundle_checksum(const void *bytes, size_t size)
{
    size_t start = offsetof(ofz_bundle_header, size);
    return (uint32_t)crc32_z(0, (const Bytef *)bytes + start, size - start);
}

bool ofz_bundle_has_magic(const void *bytes, size_t size)
{
    const size_t length = sizeof((ofz_bundle_header *)0)->magic;
    return size >= length && memcmp(bytes, OFZ_BUNDLE_MAGIC, length) == 0;
}

static offze_status check_limits(uint64_t size, size_t image_count)
{
    if (size > OFZ_BUNDLE_MAX_BYTES)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE,
                        "the bundle is too large: %" PRIu64 " bytes, over the limit of %d", size,
                        OFZ_BUNDLE_MAX_BYTES);
    if (image_count > OFZ_BUNDLE_MAX_IMAGES)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE,
                        "the bundle is too large: %zu images, over the limit of %d", image_count,
                        OFZ_BUNDLE_MAX_IMAGES);
    return OFFZE_OK;
}

static offze_status read_header(const void *bytes, size_t size, ofz_bundle_header *header)
{
    if (size == 0)
        return ofz_fail(OFFZE_ERROR_DAMAGED, "it is empty, not a bundle or SPIR-V");
    if (memcmp(bytes, OFZ_BUNDLE_MAGIC, OFZ_MIN(size, sizeof header->magic)) != 0)
        return ofz_fail(OFFZE_ERROR_DAMAGED,
                        "its %zu bytes are not a bundle or SPIR-V; offze compile makes one", size);
    if (size < sizeof *header)
        return truncated("%zu bytes, and its header takes %zu", size, sizeof *header);
    memcpy(header, bytes, sizeof *header);
    if (header->version > OFZ_BUNDLE_VERSION)
        return ofz_fail(OFFZE_ERROR_TOO_NEW,
                        "bundle version %u is newer than %d, the latest that this offze reads",
                        header->version, OFZ_BUNDLE_VERSION);
    OFZ_TRY(check_limits(header->size, header->image_count));
    if (size < header->size)
        return truncated("%zu of its %" PRIu64 " bytes", size, header->size);
    if (size > header->size)
        return damaged("%zu bytes, but its header says %" PRIu64, size, header->size);
    uint32_t checksum = ofz_bundle_checksum(bytes, size);
    if (checksum != header->checksum)
        return damaged("its checksum is %08x, but its header says %08x", checksum,
                       header->checksum);
    if (header->version == 0 || header->entry_size < sizeof(ofz_bundle_entry) ||
        (uint64_t)header->image_count * header->entry_size > size - sizeof *header)
        return damaged("version %u with %u entries of %u bytes", header->version,
                       header->image_count, header->entry_size);
    return OFFZE_OK;
}

/* What is not known comes from a later release, which keeps the SPIR-V for us. */
static bool is_known(const ofz_bundle_entry *entry)
{
    return entry->backend <= OFFZE_BACKEND_CPU && entry->format <= OFFZE_IMAGE_NATIVE &&
           (entry->format == OFFZE_IMAGE_SPIRV || !(entry->features & ~OFZ_ALL_FEATURES));
}

static offze_status read_entry(const char *bytes, const ofz_bundle_header *header, size_t index,
                               ofz_bundle *bundle)
{
    const char *place = bytes + sizeof *header + index * header->entry_size;
    ofz_bundle_entry entry;
    memcpy(&entry, place, sizeof entry);
    if (entry.offset > header->size || entry.size > header->size - entry.offset || !entry.size)
        return damaged("image %zu takes %" PRIu64 " bytes at %" PRIu64 ", of %" PRIu64, index,
                       entry.size, entry.offset, header->size);
    if (!memchr(entry.target, 0, sizeof entry.target))
        return damaged("the target of image %zu has no end", index);
    if (!is_known(&entry))
        return OFFZE_OK;
    offze_image image = {.backend = (offze_backend)entry.backend,
                         .format = (offze_image_format)entry.format,
                         .target = place + offsetof(ofz_bundle_entry, target),
                         .features = entry.features,
                         .bytes = bytes + entry.offset,
                         .size = entry.size};
    return ofz_vector_push(&bundle->images, image);
}

static offze_status find_images(const void *bytes, size_t size, ofz_bundle *bundle)
{
    if (ofz_spirv_has_magic(bytes, size))
        return ofz_vector_push(&bundle->images, (offze_image){.bytes = bytes, .size = size});
    ofz_bundle_header header;
    OFZ_TRY(read_header(bytes, size, &header));
    bundle->version = header.version;
    for (size_t i = 0; i < header.image_count; i++)
        OFZ_TRY(read_entry(bytes, &header, i, bundle));
    return OFFZE_OK;
}

offze_image ofz_spirv_image(const ofz_spirv *module)
{
    static const char *const targets[OFZ_SPIRV_MAX_MINOR_VERSION + 1] = {
        "spirv-1.0", "spirv-1.1", "spirv-1.2", "spirv-1.3", "spirv-1.4", "spirv-1.5", "spirv-1.6"};
    return (offze_image){.backend = OFFZE_BACKEND_GENERIC,
                         .format = OFFZE_IMAGE_SPIRV,
                         .target = targets[module->version_minor],
                         .features = module->features,
                         .bytes = module->words,
                         .size = module->word_count * sizeof *module->words};
}

static offze_status read_bundle(const void *bytes, size_t size, ofz_bundle *bundle)
{
    OFZ_TRY(find_images(bytes, size, bundle));
    offze_image *first = bundle->images.items;
    if (!first || first->format != OFFZE_IMAGE_SPIRV)
        return damaged("its first image is not SPIR-V");
    OFZ_TRY(ofz_spirv_read(first->bytes, first->size, &bundle->spirv));
    *first = ofz_spirv_image(&bundle->spirv);
    return OFFZE_OK;
}

offze_status ofz_bundle_read(const void *bytes, size_t size, ofz_bundle *bundle)
{
    *bundle = (ofz_bundle){0};
    offze_status status = read_bundle(bytes, size, bundle);
    if (status != OFFZE_OK)
        ofz_bundle_free(bundle);
    return status;
}

void ofz_bundle_free(ofz_bundle *bundle)
{
    ofz_vector_free(&bundle->images);
    ofz_spirv_free(&bundle->spirv);
}

offze_status ofz_bundle_load_file(const char *path, void **bytes, size_t *size)
{
    return ofz_file_read(path, OFZ_BUNDLE_MAX_BYTES, bytes, size);
}

static size_t align_image(size_t offset)
{
    return (offset + IMAGE_ALIGNMENT - 1) / IMAGE_ALIGNMENT * IMAGE_ALIGNMENT;
}

static offze_status measure(const offze_image *images, size_t count, size_t *size)
{
    *size = sizeof(ofz_bundle_header) + count * sizeof(ofz_bundle_entry);
    for (const offze_image *image = images; image < images + count; image++) {
        if (image->size == 0 || strlen(image->target) >= OFZ_BUNDLE_TARGET_CAPACITY)
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                            "the image for %s is empty, or that name is over %d bytes",
                            image->target, OFZ_BUNDLE_TARGET_CAPACITY - 1);
        OFZ_TRY(check_limits(image->size, count));
        *size = align_image(*size) + image->size;
    }
    return check_limits(*size, count);
}

offze_status ofz_bundle_write(const offze_image *images, size_t count, void **bytes, size_t *size)
{
    OFZ_TRY(measure(images, count, size));
    ofz_bundle_header *header = *bytes = calloc(1, *size);
    if (!header)
        return ofz_out_of_memory();
    *header = (ofz_bundle_header){.version = OFZ_BUNDLE_VERSION,
                                  .size = *size,
                                  .image_count = (uint32_t)count,
                                  .entry_size = sizeof(ofz_bundle_entry)};
    memcpy(header->magic, OFZ_BUNDLE_MAGIC, sizeof header->magic);
    ofz_bundle_entry *entry = (ofz_bundle_entry *)(header + 1);
    size_t end = sizeof *header + count * sizeof *entry;
    for (const offze_image *image = images; image < images + count; image++, entry++) {
        *entry = (ofz_bundle_entry){.offset = align_image(end),
                                    .size = image->size,
                                    .backend = image->backend,
                                    .format = image->format,
                                    .features = image->features};
        memcpy(entry->target, image->target, strlen(image->target) + 1);
        memcpy((char *)header + entry->offset, image->bytes, image->size);
        end = entry->offset + image->size;
    }
    header->checksum = ofz_bundle_checksum(header, *size);
    return OFFZE_OK;
}

const char *ofz_backend_name(offze_backend backend)
{
    static const char *const names[] = {[OFFZE_BACKEND_GENERIC] = "generic",
                                        [OFFZE_BACKEND_INTEL] = "intel",
                                        [OFFZE_BACKEND_CUDA] = "cuda",
                                        [OFFZE_BACKEND_CPU] = "cpu"};
    return names[(size_t)backend < OFZ_COUNT(names) ? backend : OFFZE_BACKEND_GENERIC];
}
