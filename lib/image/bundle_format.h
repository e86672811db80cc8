/* The bytes of a bundle, as docs/formats.md describes them. */
#ifndef OFZ_IMAGE_BUNDLE_FORMAT_H
#define OFZ_IMAGE_BUNDLE_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define OFZ_BUNDLE_MAGIC "\x89OFFZE\r\n"

enum { OFZ_BUNDLE_TARGET_CAPACITY = 68 };

typedef struct ofz_bundle_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of all that follows it */
    uint64_t size;
    uint32_t image_count;
    uint32_t entry_size; /* a later release may add to an entry's end */
} ofz_bundle_header;

typedef struct ofz_bundle_entry {
    uint64_t offset, size;
    uint32_t backend, format, features;
    char target[OFZ_BUNDLE_TARGET_CAPACITY];
} ofz_bundle_entry;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(ofz_bundle_header) == 32 &&
                   sizeof(ofz_bundle_entry) == 96,
               "the structs are the file's bytes");

/* What belongs in the header of these bytes, which hold a header at least. */
uint32_t ofz_bundle_checksum(const void *bytes, size_t size);

#endif
