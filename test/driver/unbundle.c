/* unbundle BUNDLE STEM writes a bundle's images to STEM.generic, STEM.cpu and STEM.cuda, so that
 * the suite reads them as any Level Zero program would. */
#include "base/file.h"
#include "base/process.h"
#include "image/bundle.h"

static offze_status write_image(const offze_image *image, const char *stem)
{
    ofz_path path;
    OFZ_TRY(ofz_path_format(&path, "%s.%s", stem, ofz_backend_name(image->backend)));
    return ofz_file_write(path.text, image->bytes, image->size);
}

static offze_status write_images(const void *bytes, size_t size, const char *stem)
{
    ofz_bundle bundle;
    OFZ_TRY(ofz_bundle_read(bytes, size, &bundle));
    offze_status status = OFFZE_OK;
    /* Backwards, so that the first image for each back end is the one that stays. */
    for (size_t i = bundle.images.count; i-- > 0 && status == OFFZE_OK;)
        status = write_image(&bundle.images.items[i], stem);
    ofz_bundle_free(&bundle);
    return status;
}

int main(int argc, char **argv)
{
    void *bytes = NULL;
    size_t size;
    if (argc != 3)
        return EXIT_FAILURE;
    bool done = ofz_bundle_load_file(argv[1], &bytes, &size) == OFFZE_OK &&
                write_images(bytes, size, argv[2]) == OFFZE_OK;
    if (!done)
        fprintf(stderr, "unbundle: %s\n", offze_last_error()->message);
    free(bytes);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
