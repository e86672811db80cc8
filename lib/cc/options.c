#include "cc/options.h"

#include <ctype.h>
#include <string.h>

#include "compile/frontend/cuda.h"
#include "compile/ptx/nvrtc.h"
#include "spirv/code.h"

const char ofz_cc_usage[] =
    "usage: offze-cc [OPTION]... FILE...\n"
    "Compiles and links CUDA programs for offze. It takes nvcc's usual options, such as -c, -o, "
    "-I,\n"
    "-D, -O3, -g, -G, -std=c++17, -arch, -Xcompiler, -ccbin, --use_fast_math, -L and -l.\n"
    "\n"
    "Its own:\n"
    "  --intel GPU[,GPU]... add images for these Intel GPUs, such as pvc,bmg\n"
    "  --no-native          leave out the images for the CPU and for NVIDIA GPUs\n"
    "  --cache              keep those in offze's cache, and use them again\n"
    "  -ze-opt-large-register-file\n"
    "                       give each thread of an Intel GPU twice the registers\n";

typedef enum action {
    HINT, /* it changes nothing that a program could tell */
    GOAL,
    PARTS, /* unless its value is false */
    FOR_ALL,
    FOR_HOST,
    FOR_LINKER,
    LIBRARY,
    HOST_LIST,
    LINKER_LIST,
    OUTPUT,
    HOST_COMPILER,
    LANGUAGE,
    STANDARD,
    DEVICE_OPTION, /* it is on, unless its value is false */
    FAST_MATH,
    ARCHITECTURE,
    DEFAULT_STREAM,
    INTEL,
    NO_NATIVE,
    CACHE,
    VERBOSE,
    REFUSED
} action;

enum { ALONE, WITH_VALUE };

static const struct row {
    const char *name, *long_name;
    bool has_value;
    action action;
    const char *flag; /* of clang; NULL if that has the same name */
    unsigned detail;  /* a goal, or an option of the device */
} rows[] = {
    {"-c", "--compile", ALONE, GOAL, NULL, OFZ_CC_OBJECTS},
    {"-dc", "--device-c", ALONE, PARTS, NULL, OFZ_CC_OBJECTS},
    {"-rdc", "--relocatable-device-code", WITH_VALUE, PARTS, NULL, OFZ_CC_PROGRAM},
    {"-dw", "--device-w", ALONE, GOAL, NULL, OFZ_CC_OBJECTS},
    {"-dlink", "--device-link", ALONE, GOAL, NULL, OFZ_CC_DEVICE_LINK},
    {"-lib", "--lib", ALONE, GOAL, NULL, OFZ_CC_ARCHIVE},
    {"-link", "--link", ALONE, GOAL, NULL, OFZ_CC_PROGRAM},
    {"-E", "--preprocess", ALONE, GOAL, "-E", OFZ_CC_TEXT},
    {"-M", "--generate-dependencies", ALONE, GOAL, "-M", OFZ_CC_TEXT},
    {"-MM", "--generate-nonsystem-dependencies", ALONE, GOAL, "-MM", OFZ_CC_TEXT},
    {"-V", "--version", ALONE, GOAL, NULL, OFZ_CC_VERSION},
    {"-h", "--help", ALONE, GOAL, NULL, OFZ_CC_HELP},
    {"-o", "--output-file", WITH_VALUE, .action = OUTPUT},
    {"-x", "--x", WITH_VALUE, .action = LANGUAGE},
    {"-std", "--std", WITH_VALUE, .action = STANDARD},
    {"-ccbin", "--compiler-bindir", WITH_VALUE, .action = HOST_COMPILER},
    {"-v", "--verbose", ALONE, .action = VERBOSE},

    {"-I", "--include-path", WITH_VALUE, .action = FOR_ALL},
    {"-isystem", "--system-include", WITH_VALUE, .action = FOR_ALL},
    {"-idirafter", "--include-directory-after", WITH_VALUE, .action = FOR_ALL},
    {"-include", "--pre-include", WITH_VALUE, .action = FOR_ALL},
    {"-D", "--define-macro", WITH_VALUE, .action = FOR_ALL},
    {"-U", "--undefine-macro", WITH_VALUE, .action = FOR_ALL},
    {"-default-stream", "--default-stream", WITH_VALUE, .action = DEFAULT_STREAM},

    {"-O", "--optimize", WITH_VALUE, .action = FOR_HOST},
    {"-g", "--debug", ALONE, .action = FOR_HOST},
    {"-w", "--disable-warnings", ALONE, .action = FOR_HOST},
    {"-MD", "--generate-dependencies-with-compile", ALONE, .action = FOR_HOST},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", ALONE, .action = FOR_HOST},
    {"-MP", "--generate-dependency-targets", ALONE, .action = FOR_HOST},
    {"-MF", "--dependency-output", WITH_VALUE, .action = FOR_HOST},
    {"-MT", "--dependency-target-name", WITH_VALUE, .action = FOR_HOST},
    {"-Xcompiler", "--compiler-options", WITH_VALUE, .action = HOST_LIST},

    {"-L", "--library-path", WITH_VALUE, .action = FOR_LINKER},
    {"-l", "--library", WITH_VALUE, .action = LIBRARY},
    {"-shared", "--shared", ALONE, .action = FOR_LINKER},
    {"-Xlinker", "--linker-options", WITH_VALUE, .action = LINKER_LIST},

    {"-G", "--device-debug", ALONE, DEVICE_OPTION, NULL, OFZ_OPTION_DEBUG},
    {"-fmad", "--fmad", WITH_VALUE, DEVICE_OPTION, NULL, OFZ_OPTION_MAD},
    {"-ftz", "--ftz", WITH_VALUE, DEVICE_OPTION, NULL, OFZ_OPTION_FLUSH_DENORMALS},
    {"-ze-opt-large-register-file", "", ALONE, DEVICE_OPTION, NULL, OFZ_OPTION_LARGE_REGISTERS},
    {"-use_fast_math", "--use_fast_math", ALONE, .action = FAST_MATH},
    {"-arch", "--gpu-architecture", WITH_VALUE, .action = ARCHITECTURE},
    {"-code", "--gpu-code", WITH_VALUE, .action = ARCHITECTURE},
    {"-gencode", "--generate-code", WITH_VALUE, .action = ARCHITECTURE},
    {"", "--intel", WITH_VALUE, .action = INTEL},
    {"", "--no-native", ALONE, .action = NO_NATIVE},
    {"", "--cache", ALONE, .action = CACHE},

    {"-prec-div", "--prec-div", WITH_VALUE, .action = HINT},
    {"-prec-sqrt", "--prec-sqrt", WITH_VALUE, .action = HINT},
    {"-m", "--machine", WITH_VALUE, .action = HINT},
    {"-t", "--threads", WITH_VALUE, .action = HINT},
    {"-cudart", "--cudart", WITH_VALUE, .action = HINT},
    {"-maxrregcount", "--maxrregcount", WITH_VALUE, .action = HINT},
    {"-Xptxas", "--ptxas-options", WITH_VALUE, .action = HINT},
    {"-Xnvlink", "--nvlink-options", WITH_VALUE, .action = HINT},
    {"-Xfatbin", "--fatbin-options", WITH_VALUE, .action = HINT},
    {"-Xcudafe", "", WITH_VALUE, .action = HINT},
    {"-Werror", "--Werror", WITH_VALUE, .action = HINT},
    {"-diag-suppress", "--diag-suppress", WITH_VALUE, .action = HINT},
    {"-lineinfo", "--generate-line-info", ALONE, .action = HINT},
    {"-restrict", "--restrict", ALONE, .action = HINT},
    {"-dlto", "--dlink-time-opt", ALONE, .action = HINT},
    {"-res-usage", "--resource-usage", ALONE, .action = HINT},
    {"-extended-lambda", "--extended-lambda", ALONE, .action = HINT},
    {"-expt-extended-lambda", "--expt-extended-lambda", ALONE, .action = HINT},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", ALONE, .action = HINT},
    {"-extra-device-vectorization", "--extra-device-vectorization", ALONE, .action = HINT},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", ALONE, .action = HINT},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", ALONE, .action = HINT},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", ALONE,
     .action = HINT},

    {"-ptx", "--ptx", ALONE, .action = REFUSED},
    {"-cubin", "--cubin", ALONE, .action = REFUSED},
    {"-fatbin", "--fatbin", ALONE, .action = REFUSED},
};

typedef struct parser {
    ofz_arena *arena;
    ofz_cc_options options;
    ofz_strings architectures;
} parser;

#define refuse(self, ...)                                                                          \
    ofz_arena_fail((self)->arena, ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, __VA_ARGS__))
#define PUSH(self, list, word) OFZ_PUSH((self)->arena, &(self)->options.list, word)

/* Both halves of a file must see the same declarations. */
static void add_for_host(parser *self, const char *flag)
{
    self->options.has_openmp |= ofz_starts_with(flag, "-fopenmp");
    if (flag[0] == '-' && flag[1] && strchr("DUI", flag[1]))
        PUSH(self, for_all, flag);
    else
        PUSH(self, for_host, flag);
}

/* offze::cuda stands for CUDA's own libraries. */
static void add_library(parser *self, const char *name)
{
    if (ofz_advice_for_library(name))
        refuse(self, "-l%s: %s", name, ofz_advice_for_library(name));
    if (strcmp(name, "cuda") != 0 && !ofz_starts_with(name, "cudart") &&
        strcmp(name, "cudadevrt") != 0)
        PUSH(self, for_linker, ofz_arena_format(self->arena, "-l%s", name));
}

static void add_item(parser *self, action what, char *item)
{
    const char *machine = strstr(item, "sm_");
    if (what == HOST_LIST) {
        add_for_host(self, item);
    } else if (what == LINKER_LIST) {
        PUSH(self, for_linker, "-Xlinker");
        PUSH(self, for_linker, item);
    } else if (what == LIBRARY) {
        add_library(self, item);
    } else if (what == INTEL) {
        PUSH(self, device.intel_devices, item);
    } else if (machine) {
        OFZ_PUSH(self->arena, &self->architectures, machine);
    }
}

static void add_flag(parser *self, const struct row *row, const char *value)
{
    const char *flag = ofz_arena_format(self->arena, "%s%s", row->name, value);
    if (row->action == FOR_ALL)
        PUSH(self, for_all, flag);
    else if (row->action == FOR_HOST)
        PUSH(self, for_host, flag);
    else
        PUSH(self, for_linker, flag);
}

static void apply(parser *self, const struct row *row, char *value)
{
    ofz_cc_options *options = &self->options;
    ofz_options *device = &options->device.input.options;
    switch (row->action) {
    case HINT:
        break;
    case PARTS:
        options->makes_parts = strcmp(value, "false") != 0;
        __attribute__((fallthrough));
    case GOAL:
        options->goal = OFZ_MAX(options->goal, (ofz_cc_goal)row->detail);
        if (row->flag)
            PUSH(self, for_host, row->flag);
        break;
    case FOR_ALL:
    case FOR_HOST:
    case FOR_LINKER:
        add_flag(self, row, value);
        break;
    case OUTPUT:
        options->output = value;
        break;
    case HOST_COMPILER:
        options->host_compiler = value;
        break;
    case LANGUAGE:
        options->language = value;
        break;
    case STANDARD:
        options->standard = ofz_arena_format(self->arena, "-std=%s", value);
        break;
    case DEVICE_OPTION:
        *device = strcmp(value, "false") == 0 ? *device & ~row->detail : *device | row->detail;
        break;
    case FAST_MATH: /* unlike OpenCL's, it reorders nothing and keeps infinities */
        *device = (*device | OFZ_OPTION_FLUSH_DENORMALS) & ~(ofz_options)OFZ_OPTION_EXACT_DIVIDE;
        PUSH(self, for_all, "-D__USE_FAST_MATH__");
        break;
    case DEFAULT_STREAM:
        if (strcmp(value, "per-thread") == 0)
            PUSH(self, for_all, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
        break;
    case NO_NATIVE:
        options->device.no_native = true;
        break;
    case CACHE:
        options->device.uses_cache = true;
        break;
    case VERBOSE:
        options->is_verbose = true;
        break;
    case REFUSED:
        refuse(self, "%s: use `offze compile` to make a bundle of kernels", row->name);
    default:
        for (char *item; (item = strsep(&value, ", []\""));)
            if (*item)
                add_item(self, row->action, item);
    }
}

/* Gives what follows the option's name and its "=", or NULL if the word is not that option. */
static char *match(char *word, const char *name, bool has_value, bool may_be_joined)
{
    if (!*name || !ofz_starts_with(word, name))
        return NULL;
    char *rest = word + strlen(name);
    if (!*rest || (has_value && may_be_joined && strlen(name) == 2))
        return rest;
    return has_value && *rest == '=' ? rest + 1 : NULL;
}

/* A value may be joined to a name of one letter, but -lineinfo is no library. */
static const struct row *find(char *word, char **value)
{
    for (int may_be_joined = 0; may_be_joined < 2; may_be_joined++)
        for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
            const bool joins = may_be_joined && (row->action != HINT || isdigit((int)word[2]));
            if ((*value = match(word, row->name, row->has_value, joins)) ||
                (*value = match(word, row->long_name, row->has_value, false)))
                return row;
        }
    return NULL;
}

static void add_file(parser *self, const char *path)
{
    static const char *const endings[] = {".cu", ".c", ".cc", ".cpp", ".cxx", ".C"};
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    bool is_source = self->options.language && strcmp(ending, ".o") != 0 &&
                     strcmp(ending, ".a") != 0 && !strstr(path, ".so");
    for (size_t i = 0; i < OFZ_COUNT(endings); i++)
        is_source |= strcmp(ending, endings[i]) == 0;
    if (is_source)
        PUSH(self, sources, path);
    PUSH(self, for_linker, path);
}

/* A GPU that the command names gets machine code where NVRTC can make that. Any other does without,
 * since the bundle runs on it all the same. */
static void choose_architectures(parser *self)
{
    ofz_compile_options *device = &self->options.device;
    OFZ_EACH (name, &self->architectures) {
        bool is_wanted = !device->no_native && ofz_nvrtc_supports(*name);
        OFZ_EACH (earlier, &device->nvidia_devices)
            is_wanted &= strcmp(*earlier, *name) != 0;
        if (is_wanted)
            PUSH(self, device.nvidia_devices, *name);
    }
}

ofz_cc_options ofz_cc_parse(ofz_arena *arena, char **words, size_t count)
{
    parser self = {arena,
                   .options.device.input = {.options = OFZ_CUDA_OPTIONS, .has_host_half = true}};
    bool has_file = false;
    for (size_t i = 0; i < count; i++) {
        char *word = words[i], *value;
        const struct row *row = word[0] == '-' ? find(word, &value) : NULL;
        has_file |= word[0] != '-';
        if (row && row->has_value && !*value && ++i == count)
            refuse(&self, "%s needs a value", word);
        if (row)
            apply(&self, row, row->has_value && !*value ? words[i] : value);
        else if (word[0] != '-')
            add_file(&self, word);
        else if (word[1] == '-')
            refuse(&self, "unknown option %s", word);
        else
            add_for_host(&self, word);
    }
    if (!has_file && self.options.goal < OFZ_CC_VERSION)
        refuse(&self, "no file to compile or link");
    choose_architectures(&self);
    return self.options;
}
