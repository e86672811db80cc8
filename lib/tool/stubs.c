#include "tool/stubs.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Keeps a symbol within the 63 characters of a Fortran name. */
enum { MAX_NAME_IN_SYMBOL = 32 };

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static offze_status make_identifier(const char *prefix, const char *text, size_t length,
                                    char **identifier)
{
    const char *lead = isdigit((unsigned char)(*prefix ? *prefix : *text)) ? "_" : "";
    if (asprintf(identifier, "%s%s%.*s", lead, prefix, (int)length, text) < 0) {
        *identifier = NULL;
        return ofz_out_of_memory();
    }
    for (char *byte = *identifier; *byte; byte++)
        if (!is_word_byte(*byte))
            *byte = '_';
    return OFFZE_OK;
}

static uint64_t fnv1a(const unsigned char *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static offze_status name_program(ofz_stubs *stubs, const char *chosen)
{
    const char *name = chosen ? chosen : stubs->file_name;
    const char *extension = chosen ? NULL : strrchr(name, '.');
    size_t length = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    OFZ_TRY(make_identifier("", name, length, &stubs->name));
    if (asprintf(&stubs->symbol, "offze_bundle_%.*s_%016" PRIx64, MAX_NAME_IN_SYMBOL, stubs->name,
                 fnv1a(stubs->bundle, stubs->bundle_size)) < 0) {
        stubs->symbol = NULL;
        return ofz_out_of_memory();
    }
    return OFFZE_OK;
}

static offze_status name_kernel(ofz_stubs *stubs, const char *prefix, const char *kernel)
{
    char *name;
    OFZ_TRY(ofz_vector_reserve(&stubs->kernel_names, 1));
    OFZ_TRY(make_identifier(prefix, kernel, strlen(kernel), &name));
    size_t index = stubs->kernel_names.count++;
    stubs->kernel_names.items[index] = name;

    if (strcmp(name, "offze_queue") == 0)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the stub of kernel %s would be the library's own offze_queue_launch: "
                        "rename the kernel, or give --prefix",
                        kernel);
    for (size_t other = 0; other < index; other++)
        if (strcmp(name, stubs->kernel_names.items[other]) == 0)
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                            "kernels %s and %s would both have the stub %s_launch: rename one",
                            stubs->module->kernels.items[other].name, kernel, name);
    return OFFZE_OK;
}

offze_status ofz_stubs_init(ofz_stubs *stubs, const ofz_compile_options *options,
                            const ofz_spirv *module, const void *bundle, size_t bundle_size)
{
    *stubs = (ofz_stubs){.module = module,
                         .bundle = bundle,
                         .bundle_size = bundle_size,
                         .file_name = basename(options->input.path),
                         .header_embeds = !options->source};
    OFZ_TRY(name_program(stubs, options->name));
    OFZ_EACH (kernel, &module->kernels)
        OFZ_TRY(name_kernel(stubs, options->prefix, kernel->name));
    return OFFZE_OK;
}

void ofz_stubs_free(ofz_stubs *stubs)
{
    OFZ_EACH (name, &stubs->kernel_names)
        free(*name);
    ofz_vector_free(&stubs->kernel_names);
    free(stubs->name);
    free(stubs->symbol);
}

bool ofz_stubs_can_launch(const ofz_spirv_kernel *kernel)
{
    OFZ_EACH (parameter, &kernel->parameters)
        if (parameter->info.kind == OFFZE_PARAMETER_OPAQUE)
            return false;
    return true;
}

bool ofz_stubs_is_identifier(const char *name)
{
    const char *end = name;
    while (is_word_byte(*end))
        end++;
    return !*end && isalpha((unsigned char)*name);
}

static void print_comment_text(FILE *out, const char *text)
{
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) || strchr("/\\?", *text) ? '_' : *text, out);
}

void ofz_stubs_print_signature(FILE *out, const ofz_spirv_kernel *kernel)
{
    static const char *const spaces[] = {
        [OFFZE_PARAMETER_GLOBAL] = "global ",
        [OFFZE_PARAMETER_CONSTANT] = "constant ",
        [OFFZE_PARAMETER_LOCAL] = "local ",
        [OFFZE_PARAMETER_OPAQUE] = NULL,
    };
    print_comment_text(out, kernel->name);
    fputc('(', out);
    OFZ_EACH (parameter, &kernel->parameters) {
        const offze_parameter *info = &parameter->info;
        const char *space = spaces[info->kind];
        bool is_const = info->type.is_const && info->kind == OFFZE_PARAMETER_GLOBAL;
        fprintf(out, "%s%s%s", parameter == kernel->parameters.items ? "" : ", ",
                space ? space : "", is_const ? "const " : "");
        print_comment_text(out, info->type.name);
        fputs(space ? " *" : " ", out);
        print_comment_text(out, info->name);
    }
    fputc(')', out);
}
