#include <string.h>

#include "fuzz.h"
#include "image/bundle.h"
#include "image/bundle_format.h"

static void check_round_trip(const ofz_bundle *bundle)
{
    void *bytes;
    size_t size;
    require(ofz_bundle_write(bundle->images.items, bundle->images.count, &bytes, &size) ==
            OFFZE_OK);
    ofz_bundle again;
    require(ofz_bundle_read(bytes, size, &again) == OFFZE_OK);
    require(again.images.count == bundle->images.count);
    for (size_t i = 0; i < again.images.count; i++) {
        const offze_image *a = &bundle->images.items[i], *b = &again.images.items[i];
        require(a->backend == b->backend && a->format == b->format && a->features == b->features);
        require(strcmp(a->target, b->target) == 0);
        require(a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0);
    }
    ofz_bundle_free(&again);
    free(bytes);
}

static bool read_and_check(const void *bytes, size_t size)
{
    ofz_bundle bundle;
    if (!accepted(ofz_bundle_read(bytes, size, &bundle)))
        return false;
    check_round_trip(&bundle);
    ofz_bundle_free(&bundle);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (read_and_check(data, size) || size < sizeof(ofz_bundle_header))
        return 0;
    /* Few mutations leave the size and checksum right, so they are mended for a second try. */
    ofz_bundle_header *mended = malloc(size);
    require(mended);
    memcpy(mended, data, size);
    mended->size = size;
    mended->checksum = ofz_bundle_checksum(mended, size);
    read_and_check(mended, size);
    free(mended);
    return 0;
}
