#include "tool/options.h"

#include <ctype.h>
#include <string.h>

#include "spirv/code.h"

const char ofz_compile_usage[] =
    "usage: offze compile FILE... [-o BUNDLE] [OPTION]...\n"
    "Turns OpenCL C, CUDA kernels (.cu), a SPIR-V module or a bundle of any release into a "
    "current\n"
    "bundle of device images, and typed stubs.\n"
    "Several files of source are linked into one program.\n"
    "\n"
    "Outputs (at least one):\n"
    "  -o, --output FILE    the bundle, for offze_program_load\n"
    "  --header FILE        C and C++ stubs; without --source, the header embeds the bundle\n"
    "  --source FILE        a C file that embeds the bundle\n"
    "  --fortran FILE       the Fortran module NAME_kernels, with stubs and the bundle\n"
    "  --depfile FILE       a Make rule that lists the files that were read\n"
    "  --plain-colons       leave the colons of paths in it unescaped, as CMake wants them\n"
    "\n"
    "Stubs:\n"
    "  --name NAME          the NAME of NAME_get_program (default: the first FILE's name)\n"
    "  --prefix PREFIX      put PREFIX before each KERNEL_launch\n"
    "  --export             let the users of a shared library launch the kernels that it embeds\n"
    "\n"
    "Source:\n"
    "  -I FOLDER, -D NAME[=VALUE], -U NAME, -w, -W..., -cl-..., -std=...\n"
    "                       as for clang; the default is -cl-std=CL1.2, or C++ for .clcpp and "
    ".cpp\n"
    "  --variants NAME=VALUE[,VALUE]...\n"
    "                       compile once for each value of a macro; the stubs choose one\n"
    "  --spirv-version X.Y  the newest SPIR-V to write (default: the oldest that will do)\n"
    "  -g                   keep source lines and variables for debuggers and profilers\n"
    "  -O0                  do not optimize\n"
    "  -ze-opt-large-register-file\n"
    "                       give each thread of an Intel GPU twice the registers\n"
    "  --separate-kernels   where no image suits a device, build each kernel at its first launch\n"
    "  --cuda-accuracy      ask Intel's compiler for math that is as accurate as CUDA's\n"
    "\n"
    "Native images:\n"
    "  --intel GPU[,GPU]... add images for these Intel GPUs, such as pvc,dg2,tgllp\n"
    "  --nvidia GPU[,GPU]...\n"
    "                       add machine code for these NVIDIA GPUs, such as sm_80,sm_90\n"
    "  --no-native          leave out the CPU's image, and the PTX for NVIDIA GPUs\n"
    "  --cache              keep what is compiled for those two in offze's cache, and use it "
    "again\n"
    "\n"
    "  -h, --help           print this text\n"
    "  --version            print the version\n";

#define WORD_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

#define usage_error(...) ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* What is left of the command line. It is read without getopt, which cannot pass on clang's flags.
 */
typedef struct arguments {
    char **next, **end;
} arguments;

/* Takes "-o x", "-ox", "--output x" or "--output=x". The value is NULL if it is missing. */
static bool take_value(arguments *rest, const char *option, char **value)
{
    if (!ofz_starts_with(*rest->next, option))
        return false;
    char *joined = *rest->next + strlen(option);
    bool is_long = option[1] == '-';
    if (is_long && *joined && *joined != '=')
        return false;
    rest->next++;
    if (*joined)
        *value = joined + is_long;
    else
        *value = rest->next < rest->end ? *rest->next++ : NULL;
    return true;
}

static offze_status add_devices(const char *option, const char *example, char *list,
                                ofz_strings *devices)
{
    for (char *device; (device = strsep(&list, ","));) {
        if (!isalnum((unsigned char)*device))
            return usage_error("%s: \"%s\" is not the name of a GPU, such as %s", option, device,
                               example);
        OFZ_TRY(ofz_vector_push(devices, device));
    }
    return OFFZE_OK;
}

static offze_status add_variant(const char *value, ofz_variants *variants)
{
    if (!*value || strlen(value) > OFZ_MAX_VARIANT_LENGTH ||
        value[strspn(value, WORD_BYTES " .+-")])
        return usage_error("--variants: \"%s\" is not a number or a name of at most %d characters",
                           value, OFZ_MAX_VARIANT_LENGTH);
    if (variants->values.count == OFZ_MAX_VARIANTS)
        return usage_error("--variants: there may be at most %d values", OFZ_MAX_VARIANTS);
    OFZ_EACH (other, &variants->values)
        if (strcmp(ofz_variant_suffix(*other).text, ofz_variant_suffix(value).text) == 0)
            return usage_error("--variants: %s and %s would give their kernels the same names",
                               *other, value);
    return ofz_vector_push(&variants->values, value);
}

static offze_status set_variants(char *list, ofz_variants *variants)
{
    if (variants->macro)
        return usage_error("--variants may be given only once");
    size_t length = strspn(list, WORD_BYTES);
    if (length == 0 || list[length] != '=' || isdigit((unsigned char)*list))
        return usage_error("--variants: \"%s\" is not of the form NAME=VALUE,VALUE", list);
    variants->macro = strsep(&list, "=");
    for (char *value; (value = strsep(&list, ","));)
        OFZ_TRY(add_variant(value, variants));
    return OFFZE_OK;
}

static offze_status take_option_with_value(arguments *rest, ofz_compile_options *options)
{
    const struct {
        const char *name, **text;
    } known[] = {
        {"-o", &options->bundle},
        {"--output", &options->bundle},
        {"--header", &options->header},
        {"--source", &options->source},
        {"--fortran", &options->fortran},
        {"--depfile", &options->depfile},
        {"--name", &options->name},
        {"--prefix", &options->prefix},
        {"--spirv-version", &options->input.spirv_version},
        {"--intel", NULL},
        {"--nvidia", NULL},
        {"--variants", NULL},
        {"-I", NULL},
        {"-D", NULL},
        {"-U", NULL},
    };
    for (size_t i = 0; i < OFZ_COUNT(known); i++) {
        char *value;
        if (!take_value(rest, known[i].name, &value))
            continue;
        if (!value || !*value)
            return usage_error("%s needs a value", known[i].name);
        if (known[i].text) {
            *known[i].text = value;
            return OFFZE_OK;
        }
        if (strcmp(known[i].name, "--intel") == 0)
            return add_devices("--intel", "pvc", value, &options->intel_devices);
        if (strcmp(known[i].name, "--nvidia") == 0)
            return add_devices("--nvidia", "sm_90", value, &options->nvidia_devices);
        if (strcmp(known[i].name, "--variants") == 0)
            return set_variants(value, &options->input.variants);
        OFZ_TRY(ofz_vector_push(&options->input.clang_flags, known[i].name));
        return ofz_vector_push(&options->input.clang_flags, value);
    }
    return usage_error("unknown option %s", *rest->next);
}

static offze_status add_input(const char *path, ofz_compile_options *options)
{
    options->input.path = options->input.path ? options->input.path : path;
    return ofz_vector_push(&options->input.paths, path);
}

/* With -cl-opt-disable, clang would forbid even the inlining that a barrier needs. */
static bool is_for_clang(const char *word)
{
    return (ofz_starts_with(word, "-cl-") && strcmp(word, "-cl-opt-disable") != 0) ||
           ofz_starts_with(word, "-W") || ofz_starts_with(word, "-std=") || strcmp(word, "-w") == 0;
}

static offze_status take_argument(arguments *rest, ofz_compile_options *options)
{
    const char *word = *rest->next;
    ofz_options option = ofz_options_parse(word);
    options->input.options |= option;
    if (word[0] != '-')
        OFZ_TRY(add_input(word, options));
    else if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0)
        options->help = true;
    else if (strcmp(word, "--version") == 0)
        options->version = true;
    else if (strcmp(word, "--no-native") == 0)
        options->no_native = true;
    else if (strcmp(word, "--cache") == 0)
        options->uses_cache = true;
    else if (strcmp(word, "--export") == 0)
        options->exports = true;
    else if (strcmp(word, "--plain-colons") == 0)
        options->plain_colons = true;
    else if (strcmp(word, "-O0") == 0)
        options->input.options |= OFZ_OPTION_NO_OPTIMIZATION;
    else if (is_for_clang(word))
        OFZ_TRY(ofz_vector_push(&options->input.clang_flags, word));
    else if (!option)
        return take_option_with_value(rest, options);
    rest->next++;
    return OFFZE_OK;
}

static offze_status check(const ofz_compile_options *options)
{
    if (!options->input.path)
        return usage_error("no file to compile");
    if (!options->bundle && !options->header && !options->source && !options->fortran)
        return usage_error("nothing to write: give -o BUNDLE or --header FILE");
    OFZ_EACH (device, &options->nvidia_devices)
        if (!ofz_starts_with(*device, "sm_"))
            return usage_error("--nvidia: \"%s\" is not the name of a GPU, such as sm_90", *device);
    const char *version = options->input.spirv_version;
    if (version &&
        (!ofz_starts_with(version, "1.") || !isdigit((unsigned char)version[2]) || version[3]))
        return usage_error("--spirv-version: %s is not a version such as 1.2", version);
    return OFFZE_OK;
}

offze_status ofz_compile_options_parse(int argc, char **argv, ofz_compile_options *options)
{
    *options = (ofz_compile_options){.prefix = ""};
    arguments rest = {argv + 1, argv + argc};
    while (rest.next < rest.end && strcmp(*rest.next, "--") != 0)
        OFZ_TRY(take_argument(&rest, options));
    while (rest.next < rest.end && ++rest.next < rest.end)
        OFZ_TRY(add_input(*rest.next, options));
    if (options->input.path && ofz_is_cuda(&options->input))
        options->input.options |= OFZ_CUDA_OPTIONS;
    return options->help || options->version ? OFFZE_OK : check(options);
}

void ofz_compile_options_free(ofz_compile_options *options)
{
    ofz_vector_free(&options->input.clang_flags);
    ofz_vector_free(&options->input.paths);
    ofz_vector_free(&options->input.variants.values);
    ofz_vector_free(&options->intel_devices);
    ofz_vector_free(&options->nvidia_devices);
}
