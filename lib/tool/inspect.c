#include "tool/inspect.h"

#include <string.h>

#include <offze/trace.h>

#include "base/file.h"
#include "image/native.h"
#include "tool/info_report.h"
#include "tool/inspect_print.h"

static const char usage[] =
    "usage: offze inspect FILE [--json] [--nvidia ARCHITECTURE]\n"
    "       offze inspect FILE --extract INDEX [--code] -o OUT\n"
    "Shows the images and kernels of a bundle or of SPIR-V, or writes one image to a file.\n"
    "  --nvidia  the GPU for which ptxas counts the kernels' resources; by default sm_90\n"
    "  --code    write what the vendor's tools take: PTX, a cubin or a shared object\n";

typedef struct request {
    const char *path, *image, *output, *architecture;
    bool json, code, help;
} request;

static const char **value_of(request *asked, const char *option)
{
    return strcmp(option, "-o") == 0          ? &asked->output
           : strcmp(option, "--extract") == 0 ? &asked->image
           : strcmp(option, "--nvidia") == 0  ? &asked->architecture
                                              : NULL;
}

/* Gives 0, or the exit status for a wrong command line. */
static int parse(int argc, char **argv, request *asked)
{
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (value_of(asked, word)) {
            if (++i == argc)
                return ofz_report_misuse(usage, "%s needs a value", word);
            *value_of(asked, word) = argv[i];
        } else if (strcmp(word, "--code") == 0) {
            asked->code = true;
        } else if (strcmp(word, "--json") == 0) {
            asked->json = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            asked->help = true;
        } else if (word[0] == '-') {
            return ofz_report_misuse(usage, "unknown option %s", word);
        } else if (asked->path) {
            return ofz_report_misuse(usage, "one file at a time, not %s too", word);
        } else {
            asked->path = word;
        }
    }
    return 0;
}

static const char *find_conflict(const request *asked)
{
    if (!asked->path)
        return "no file was given";
    if (!asked->image != !asked->output)
        return "--extract and -o go together";
    if (asked->code && !asked->image)
        return "--code is for --extract";
    if (asked->image && asked->json)
        return "--extract prints nothing, so it takes no --json";
    return NULL;
}

static offze_status extract(const ofz_inspection *file, const request *asked)
{
    char *end;
    size_t index = strtoul(asked->image, &end, 10), count = file->bundle.images.count;
    if (end == asked->image || *end || index >= count)
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s has no image %s: its images are 0 to %zu",
                        file->path, asked->image, count - 1);
    const offze_image *image = &file->bundle.images.items[index];
    if (!asked->code || image->format != OFFZE_IMAGE_NATIVE ||
        image->backend == OFFZE_BACKEND_INTEL)
        return ofz_file_write(asked->output, image->bytes, image->size);
    ofz_native native;
    OFZ_TRY(ofz_native_read(image->bytes, image->size, &native));
    offze_status status =
        ofz_file_write(asked->output, native.code.payload.bytes, native.code.payload.size);
    ofz_native_free(&native);
    return status;
}

static offze_status demangle_names(ofz_inspection *file)
{
    OFZ_EACH (kernel, &file->bundle.spirv.kernels) {
        OFZ_TRY(ofz_vector_push(&file->display_names, NULL));
        char **name = &file->display_names.items[file->display_names.count - 1];
        if (offze_demangle(kernel->name, name) != OFFZE_OK)
            return ofz_out_of_memory();
    }
    return OFFZE_OK;
}

static offze_status inspect(const request *asked, ofz_inspection *file)
{
    OFZ_TRY(ofz_bundle_load_file(file->path, &file->bytes, &file->size));
    offze_status status = ofz_bundle_read(file->bytes, file->size, &file->bundle);
    if (status != OFFZE_OK) {
        ofz_error_prefix("%s", file->path);
        return status;
    }
    if (asked->image)
        return extract(file, asked);
    OFZ_TRY(demangle_names(file));
    OFZ_TRY(ofz_spirv_read_hints(&file->bundle.spirv, &file->hints));
    OFZ_TRY(ofz_find_kernel_usages(&file->bundle, asked->architecture, &file->usages));
    (asked->json ? ofz_inspection_print_json : ofz_inspection_print_text)(file);
    return OFFZE_OK;
}

static void free_inspection(ofz_inspection *file)
{
    OFZ_EACH (name, &file->display_names)
        free(*name);
    ofz_vector_free(&file->display_names);
    ofz_vector_free(&file->hints);
    ofz_vector_free(&file->usages);
    ofz_bundle_free(&file->bundle);
    free(file->bytes);
}

int ofz_tool_inspect(int argc, char **argv)
{
    request asked = {.architecture = "sm_90"};
    int misuse = parse(argc, argv, &asked);
    if (misuse)
        return misuse;
    if (asked.help) {
        fputs(usage, stdout);
        return ofz_report_end(NULL);
    }
    if (find_conflict(&asked))
        return ofz_report_misuse(usage, "%s", find_conflict(&asked));
    ofz_inspection file = {.path = asked.path};
    offze_status status = inspect(&asked, &file);
    free_inspection(&file);
    return ofz_report_end(status == OFFZE_OK ? NULL : offze_last_error()->message);
}
