#include "tool/stubs.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "image/bundle_format.h"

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

static offze_status name_program(ofz_stubs *stubs, const char *chosen)
{
    const char *name = chosen ? chosen : stubs->file_name;
    const char *extension = chosen ? NULL : strrchr(name, '.');
    size_t length = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    OFZ_TRY(make_identifier("", name, length, &stubs->name));
    if (asprintf(&stubs->symbol, "offze_bundle_%.*s_%zx_%08" PRIx32, MAX_NAME_IN_SYMBOL,
                 stubs->name, stubs->bundle_size,
                 ofz_bundle_checksum(stubs->bundle, stubs->bundle_size)) < 0) {
        stubs->symbol = NULL;
        return ofz_out_of_memory();
    }
    return OFFZE_OK;
}

/* `length` is that of the part of the kernel's name which names the stub. */
static offze_status add_stub(ofz_stubs *stubs, const char *prefix, const ofz_spirv_kernel *kernel,
                             size_t length)
{
    char *name;
    OFZ_TRY(ofz_vector_reserve(&stubs->list, 1));
    OFZ_TRY(make_identifier(prefix, kernel->name, length, &name));
    size_t index = stubs->list.count++;
    stubs->list.items[index] = (ofz_stub){.name = name, .kernel = kernel};

    if (strcmp(name, "offze_queue") == 0)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the stub of kernel %s would be the library's own offze_queue_launch: "
                        "rename the kernel, or give --prefix",
                        kernel->name);
    for (const ofz_stub *other = stubs->list.items; other < stubs->list.items + index; other++)
        if (strcmp(name, other->name) == 0)
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                            "kernels %s and %s would both have the stub %s_launch: rename one",
                            other->kernel->name, kernel->name, name);
    return OFFZE_OK;
}

static const ofz_spirv_kernel *find_variant(const ofz_stubs *stubs, const char *stem, size_t length,
                                            size_t variant)
{
    const ofz_suffix suffix = ofz_variant_suffix(stubs->variants->values.items[variant]);
    OFZ_EACH (kernel, &stubs->module->kernels)
        if (strncmp(kernel->name, stem, length) == 0 &&
            strcmp(kernel->name + length, suffix.text) == 0)
            return kernel;
    return NULL;
}

/* Adds the stub that chooses among a kernel's variants, if this is the first of them. */
static offze_status add_chooser(ofz_stubs *stubs, const char *prefix,
                                const ofz_spirv_kernel *kernel, size_t variant)
{
    const ofz_suffix suffix = ofz_variant_suffix(stubs->variants->values.items[variant]);
    size_t length = strlen(kernel->name) - OFZ_MIN(strlen(suffix.text), strlen(kernel->name));
    for (size_t i = 0; i <= variant; i++)
        if (find_variant(stubs, kernel->name, length, i) != (i == variant ? kernel : NULL))
            return OFFZE_OK;

    OFZ_TRY(add_stub(stubs, prefix, kernel, length));
    ofz_stub *stub = &stubs->list.items[stubs->list.count - 1];
    for (size_t i = 0; i < stubs->variants->values.count; i++) {
        const ofz_spirv_kernel *choice = find_variant(stubs, kernel->name, length, i);
        if (choice && choice->parameters.count != kernel->parameters.count)
            return ofz_fail(
                OFFZE_ERROR_INVALID_ARGUMENT,
                "the variants %s and %s share a stub, so they need the same number of parameters",
                kernel->name, choice->name);
        OFZ_TRY(ofz_vector_push(&stub->choices, choice));
    }
    return OFFZE_OK;
}

/* It must read the same in C and in Fortran, so it is decimal, and fits a default integer. */
static bool is_number(const char *text)
{
    char *end, again[32];
    long number = strtol(text, &end, 10);
    snprintf(again, sizeof again, "%ld", number);
    return strcmp(again, text) == 0 && number >= -INT32_MAX && number <= INT32_MAX;
}

offze_status ofz_stubs_init(ofz_stubs *stubs, const ofz_compile_options *options,
                            const ofz_spirv *module, const void *bundle, size_t bundle_size)
{
    *stubs = (ofz_stubs){.module = module,
                         .bundle = bundle,
                         .bundle_size = bundle_size,
                         .file_name = basename(options->input.path),
                         .exports = options->exports,
                         .header_embeds = !options->source,
                         .variants = &options->input.variants,
                         .has_numbered_variants = true};
    OFZ_TRY(name_program(stubs, options->name));
    OFZ_EACH (kernel, &module->kernels)
        OFZ_TRY(add_stub(stubs, options->prefix, kernel, strlen(kernel->name)));
    for (size_t i = 0; i < stubs->variants->values.count; i++) {
        stubs->has_numbered_variants &= is_number(stubs->variants->values.items[i]);
        OFZ_EACH (kernel, &module->kernels)
            OFZ_TRY(add_chooser(stubs, options->prefix, kernel, i));
    }
    return OFFZE_OK;
}

void ofz_stubs_free(ofz_stubs *stubs)
{
    OFZ_EACH (stub, &stubs->list) {
        free(stub->name);
        ofz_vector_free(&stub->choices);
    }
    ofz_vector_free(&stubs->list);
    free(stubs->name);
    free(stubs->symbol);
}

bool ofz_stub_parameter_varies(const ofz_stub *stub, size_t index)
{
    const offze_parameter *first = &stub->kernel->parameters.items[index].info;
    OFZ_EACH (choice, &stub->choices) {
        const offze_parameter *other = *choice ? &(*choice)->parameters.items[index].info : first;
        if (other->kind != first->kind || other->type.size != first->type.size ||
            other->type.kind != first->type.kind ||
            other->component_size != first->component_size ||
            other->type.is_const != first->type.is_const)
            return true;
    }
    return false;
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
