#include "tool/inspect_print.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tool/info_report.h"

static const char *const parameter_kinds[] = {[OFFZE_PARAMETER_VALUE] = "value",
                                              [OFFZE_PARAMETER_GLOBAL] = "global",
                                              [OFFZE_PARAMETER_CONSTANT] = "constant",
                                              [OFFZE_PARAMETER_LOCAL] = "local",
                                              [OFFZE_PARAMETER_OPAQUE] = "opaque"};

static const char *format_name(const offze_image *image)
{
    return image->format == OFFZE_IMAGE_SPIRV ? "spirv" : "native";
}

static bool starts_target(const ofz_memory_hints *hints, const ofz_memory_hint *hint)
{
    return hint == hints->items || ofz_memory_hint_compare_targets(hint - 1, hint) != 0;
}

static bool ends_target(const ofz_memory_hints *hints, const ofz_memory_hint *hint)
{
    return hint + 1 == hints->items + hints->count || starts_target(hints, hint + 1);
}

static void print_parameter_text(const offze_parameter *parameter)
{
    bool is_pointer =
        parameter->kind != OFFZE_PARAMETER_VALUE && parameter->kind != OFFZE_PARAMETER_OPAQUE;
    if (is_pointer)
        printf("%s ", parameter_kinds[parameter->kind]);
    if (parameter->type.is_const && parameter->kind == OFFZE_PARAMETER_GLOBAL)
        fputs("const ", stdout);
    ofz_report_text(parameter->type.name);
    fputs(is_pointer ? " *" : " ", stdout);
    ofz_report_text(parameter->name);
}

static void print_kernel_text(const ofz_spirv_kernel *kernel, const char *display_name)
{
    fputs("  ", stdout);
    ofz_report_text(display_name);
    putchar('(');
    OFZ_EACH (parameter, &kernel->parameters) {
        fputs(parameter == kernel->parameters.items ? "" : ", ", stdout);
        print_parameter_text(&parameter->info);
    }
    putchar(')');
    if (strcmp(display_name, kernel->name) != 0) {
        fputs("\n    name          ", stdout);
        ofz_report_text(kernel->name);
    }
    if (kernel->features) {
        fputs("\n    features      ", stdout);
        ofz_report_features(kernel->features);
    }
    if (kernel->required_local[0])
        printf("\n    group size    %u x %u x %u", kernel->required_local[0],
               kernel->required_local[1], kernel->required_local[2]);
    if (kernel->static_local_bytes)
        printf("\n    local memory  %zu bytes", kernel->static_local_bytes);
    putchar('\n');
}

static void print_target_text(const ofz_memory_hint *hint)
{
    printf("  %s ", hint->space);
    if (hint->function) {
        ofz_report_text(hint->function);
        putchar('.');
    }
    if (hint->name)
        ofz_report_text(hint->name);
    else
        printf("%%%u", hint->id);
    if (hint->field_name) {
        putchar('.');
        ofz_report_text(hint->field_name);
    } else if (hint->field >= 0) {
        printf(".%" PRId64, hint->field);
    }
    putchar(':');
}

static void print_hints_text(const ofz_memory_hints *hints)
{
    if (hints->count)
        puts("\nFPGA memory attributes:");
    OFZ_EACH (hint, hints) {
        if (starts_target(hints, hint))
            print_target_text(hint);
        printf(" %s", hint->attribute);
        if (hint->text) {
            putchar('(');
            ofz_report_text(hint->text);
            putchar(')');
        } else if (hint->number >= 0) {
            printf("(%" PRId64 ")", hint->number);
        }
        putchar(ends_target(hints, hint) ? '\n' : ',');
    }
}

static void print_usages_text(const ofz_inspection *file)
{
    OFZ_EACH (usage, &file->usages) {
        if (usage == file->usages.items || usage->image != usage[-1].image)
            printf("\nResources in image %td:\n  SIMD  registers  spill bytes  private bytes  "
                   "local bytes\n",
                   usage->image - file->bundle.images.items);
        printf("  %4zu  %9zu  %11zu  %13zu  %11zu  ", usage->simd_width, usage->registers,
               usage->spill_bytes, usage->private_bytes, usage->local_bytes);
        ofz_report_text(file->display_names.items[usage->kernel]);
        putchar('\n');
    }
}

void ofz_inspection_print_text(const ofz_inspection *file)
{
    const ofz_bundle *bundle = &file->bundle;
    ofz_report_text(file->path);
    if (bundle->version)
        printf(": bundle version %u", bundle->version);
    else
        fputs(": SPIR-V", stdout);
    printf(", %zu bytes\n\nImages:\n", file->size);
    OFZ_EACH (image, &bundle->images) {
        printf("  %td  %-7s  %-6s  %8zu bytes  ", image - bundle->images.items,
               ofz_backend_name(image->backend), format_name(image), image->size);
        ofz_report_text(image->target);
        fputs(", features: ", stdout);
        ofz_report_features(image->features);
        putchar('\n');
    }
    puts(bundle->spirv.kernels.count ? "\nKernels:" : "\nNo kernels.");
    for (size_t i = 0; i < bundle->spirv.kernels.count; i++)
        print_kernel_text(&bundle->spirv.kernels.items[i], file->display_names.items[i]);
    if (bundle->spirv.constants.count)
        puts("\nSpecialization constants:");
    OFZ_EACH (constant, &bundle->spirv.constants)
        printf("  id %u: %zu bytes\n", constant->id, constant->size);
    print_hints_text(&file->hints);
    print_usages_text(file);
}

static void print_image_json(ofz_json *json, const offze_image *image)
{
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "backend", ofz_backend_name(image->backend));
    ofz_json_string(json, "format", format_name(image));
    ofz_json_string(json, "target", image->target);
    ofz_json_size(json, "size", image->size);
    ofz_json_features(json, image->features);
    ofz_json_close(json, '}');
}

static void print_parameter_json(ofz_json *json, const offze_parameter *parameter)
{
    static const char *const accesses[] = {[OFFZE_READ] = "read",
                                           [OFFZE_READ | OFFZE_WRITE] = "read_write"};
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "name", parameter->name);
    ofz_json_string(json, "kind", parameter_kinds[parameter->kind]);
    ofz_json_string(json, "type", parameter->type.name);
    ofz_json_size(json, "size", parameter->type.size);
    ofz_json_bool(json, "is_const", parameter->type.is_const);
    ofz_json_string(json, "access", accesses[parameter->access]);
    ofz_json_close(json, '}');
}

static void print_kernel_json(ofz_json *json, const ofz_spirv_kernel *kernel,
                              const char *display_name)
{
    const uint32_t *local = kernel->required_local;
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "name", kernel->name);
    ofz_json_string(json, "display_name", display_name);
    ofz_json_features(json, kernel->features);
    if (local[0])
        ofz_json_literal(json, "required_local", "[%u, %u, %u]", local[0], local[1], local[2]);
    else
        ofz_json_literal(json, "required_local", "null");
    ofz_json_size(json, "static_local_bytes", kernel->static_local_bytes);
    ofz_json_open(json, "parameters", '[');
    OFZ_EACH (parameter, &kernel->parameters)
        print_parameter_json(json, &parameter->info);
    ofz_json_close(json, ']');
    ofz_json_close(json, '}');
}

static void open_target_json(ofz_json *json, const ofz_memory_hint *hint)
{
    ofz_json_open(json, NULL, '{');
    ofz_json_string(json, "space", hint->space);
    ofz_json_size(json, "id", hint->id);
    ofz_json_string(json, "name", hint->name);
    if (hint->function)
        ofz_json_string(json, "function", hint->function);
    if (hint->field >= 0) {
        ofz_json_size(json, "field", (size_t)hint->field);
        ofz_json_string(json, "field_name", hint->field_name);
    }
    ofz_json_open(json, "attributes", '{');
}

static void print_hints_json(ofz_json *json, const ofz_memory_hints *hints)
{
    ofz_json_open(json, "memory_attributes", '[');
    OFZ_EACH (hint, hints) {
        if (starts_target(hints, hint))
            open_target_json(json, hint);
        if (hint->text)
            ofz_json_string(json, hint->attribute, hint->text);
        else if (hint->number >= 0)
            ofz_json_size(json, hint->attribute, (size_t)hint->number);
        else
            ofz_json_bool(json, hint->attribute, true);
        if (ends_target(hints, hint)) {
            ofz_json_close(json, '}');
            ofz_json_close(json, '}');
        }
    }
    ofz_json_close(json, ']');
}

static void print_usages_json(ofz_json *json, const ofz_inspection *file)
{
    ofz_json_open(json, "resources", '[');
    OFZ_EACH (usage, &file->usages) {
        ofz_json_open(json, NULL, '{');
        ofz_json_size(json, "image", (size_t)(usage->image - file->bundle.images.items));
        ofz_json_string(json, "kernel", file->bundle.spirv.kernels.items[usage->kernel].name);
        ofz_json_size(json, "simd_width", usage->simd_width);
        ofz_json_size(json, "registers", usage->registers);
        ofz_json_size(json, "spill_bytes", usage->spill_bytes);
        ofz_json_size(json, "private_bytes", usage->private_bytes);
        ofz_json_size(json, "local_bytes", usage->local_bytes);
        ofz_json_close(json, '}');
    }
    ofz_json_close(json, ']');
}

void ofz_inspection_print_json(const ofz_inspection *file)
{
    const ofz_bundle *bundle = &file->bundle;
    ofz_json json = {0};
    ofz_json_open(&json, NULL, '{');
    ofz_json_string(&json, "file", file->path);
    ofz_json_size(&json, "size", file->size);
    ofz_json_size(&json, "bundle_version", bundle->version);
    ofz_json_open(&json, "images", '[');
    OFZ_EACH (image, &bundle->images)
        print_image_json(&json, image);
    ofz_json_close(&json, ']');
    ofz_json_open(&json, "kernels", '[');
    for (size_t i = 0; i < bundle->spirv.kernels.count; i++)
        print_kernel_json(&json, &bundle->spirv.kernels.items[i], file->display_names.items[i]);
    ofz_json_close(&json, ']');
    ofz_json_open(&json, "constants", '[');
    OFZ_EACH (constant, &bundle->spirv.constants)
        ofz_json_literal(&json, NULL, "{\"id\": %u, \"size\": %zu}", constant->id, constant->size);
    ofz_json_close(&json, ']');
    print_hints_json(&json, &file->hints);
    print_usages_json(&json, file);
    ofz_json_close(&json, '}');
}
