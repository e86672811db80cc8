#include "tool/inspect_resources.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "image/native.h"

enum { WARP = 32 };

/* Only the first `key` counts, and none gives 0. */
static size_t number_after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? strtoul(found + strlen(key), NULL, 10) : 0;
}

static size_t number_before(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    while (found && found > text && found[-1] >= '0' && found[-1] <= '9')
        found--;
    return found ? strtoul(found, NULL, 10) : 0;
}

/* The size of a thread's buffer that has this use. */
static size_t buffer_size(const char *text, const char *usage)
{
    const char *found = strstr(text, usage);
    return found ? number_after(found, "size:") : 0;
}

static void read_intel(const char *text, ofz_kernel_usage *usage)
{
    usage->simd_width = number_after(text, " simd_size:");
    usage->registers = number_after(text, " grf_count:");
    usage->local_bytes = number_after(text, " slm_size:");
    usage->spill_bytes =
        OFZ_MAX(number_after(text, " spill_size:"), buffer_size(text, "spill_fill_space"));
    usage->private_bytes =
        OFZ_MAX(number_after(text, " private_size:"), buffer_size(text, "private_space"));
}

static void read_nvidia(const char *text, ofz_kernel_usage *usage)
{
    usage->simd_width = WARP;
    usage->registers = number_before(text, " registers");
    usage->local_bytes = number_before(text, " bytes smem");
    usage->spill_bytes = number_before(text, " bytes spill stores");
    usage->private_bytes = number_before(text, " bytes stack frame");
}

/* A compiler's report has a part for each kernel, which starts with `heading` and the name. */
typedef struct report_format {
    const char *heading;
    void (*read)(const char *part, ofz_kernel_usage *usage);
    const ofz_native *native; /* if the names are those of its entries */
} report_format;

/* The name that the source gives to the kernel of a part, or NULL. It cuts the part's own name off.
 */
static const char *kernel_of(const report_format *format, char *part)
{
    char *given = part + strspn(part, " '");
    given[strcspn(given, "'\n")] = '\0';
    if (!format->native)
        return given;
    OFZ_EACH (kernel, &format->native->kernels) {
        const size_t place = (size_t)(kernel - format->native->kernels.items);
        if (strcmp(ofz_entry_name_of(place, kernel->name).text, given) == 0)
            return kernel->name;
    }
    return NULL;
}

static offze_status read_part(const ofz_bundle *bundle, const report_format *format, char *part,
                              ofz_kernel_usage usage, ofz_kernel_usages *usages)
{
    format->read(part, &usage);
    const char *name = usage.simd_width ? kernel_of(format, part) : NULL;
    for (; name && usage.kernel < bundle->spirv.kernels.count; usage.kernel++)
        if (strcmp(bundle->spirv.kernels.items[usage.kernel].name, name) == 0)
            return ofz_vector_push(usages, usage);
    return OFFZE_OK;
}

/* It cuts the report up, and frees it. */
static offze_status read_report(const ofz_bundle *bundle, const offze_image *image,
                                const report_format *format, char *report,
                                ofz_kernel_usages *usages)
{
    offze_status status = OFFZE_OK;
    char *next = report ? strstr(report, format->heading) : NULL;
    while (next && status == OFFZE_OK) {
        char *part = next + strlen(format->heading);
        next = strstr(part, format->heading);
        if (next)
            *next = '\0';
        status = read_part(bundle, format, part, (ofz_kernel_usage){.image = image}, usages);
    }
    free(report);
    return status;
}

/* An image in the zebin format has its report in the section .ze_info, as YAML. */
static offze_status add_intel(const ofz_bundle *bundle, const offze_image *image,
                              ofz_kernel_usages *usages)
{
    static const char start[] = "\nkernels:";
    static const report_format format = {"\n  - name:", read_intel, NULL};
    const char *bytes = image->bytes, *found = memmem(bytes, image->size, start, strlen(start));
    return read_report(bundle, image, &format,
                       found ? strndup(found, image->size - (size_t)(found - bytes)) : NULL,
                       usages);
}

static offze_status run_ptxas(ofz_blob ptx, const char *architecture, const ofz_scratch *scratch,
                              char **log)
{
    const ofz_path input = ofz_scratch_path(scratch, "image.ptx");
    const ofz_path output = ofz_scratch_path(scratch, "image.cubin");
    ofz_path ptxas;
    if (!ofz_process_find(NULL, "ptxas", &ptxas))
        return ofz_fail(OFFZE_ERROR_NOT_FOUND, "ptxas is not in PATH");
    OFZ_TRY(ofz_file_write(input.text, ptx.bytes, ptx.size));
    return ofz_process_run((const char *[]){ptxas.text, "--verbose", "--gpu-name", architecture,
                                            input.text, "-o", output.text, NULL},
                           log);
}

static offze_status add_nvidia(const ofz_bundle *bundle, const offze_image *image,
                               const char *architecture, ofz_kernel_usages *usages)
{
    ofz_native native;
    ofz_scratch scratch;
    char *log = NULL;
    offze_status status = ofz_native_read(image->bytes, image->size, &native);
    const bool was_read = status == OFFZE_OK;
    if (was_read && (status = ofz_scratch_create(&scratch)) == OFFZE_OK) {
        status = run_ptxas(native.code.payload, architecture, &scratch, &log);
        ofz_scratch_remove(&scratch);
    }
    /* An earlier release's image is never run, so its resources do not matter. */
    if (status != OFFZE_OK && status != OFFZE_ERROR_NOT_FOUND && status != OFFZE_ERROR_UNSUPPORTED)
        fprintf(stderr, "offze: warning: no resources for NVIDIA: %s\n",
                offze_last_error()->message);
    if (!was_read)
        return OFFZE_OK;
    status = read_report(bundle, image,
                         &(report_format){"Compiling entry function", read_nvidia, &native}, log,
                         usages);
    ofz_native_free(&native);
    return status;
}

offze_status ofz_find_kernel_usages(const ofz_bundle *bundle, const char *architecture,
                                    ofz_kernel_usages *usages)
{
    OFZ_EACH (image, &bundle->images) {
        if (image->format == OFFZE_IMAGE_NATIVE && image->backend == OFFZE_BACKEND_INTEL)
            OFZ_TRY(add_intel(bundle, image, usages));
        if (image->format == OFFZE_IMAGE_NATIVE && image->backend == OFFZE_BACKEND_CUDA &&
            strcmp(image->target, "ptx") == 0)
            OFZ_TRY(add_nvidia(bundle, image, architecture, usages));
    }
    return OFFZE_OK;
}
