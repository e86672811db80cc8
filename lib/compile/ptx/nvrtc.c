#include "compile/ptx/nvrtc.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/environment.h"

enum { OLDEST_ARCHITECTURE = 70, MOST_ARCHITECTURES = 256 };
enum { NVRTC_SUCCESS = 0, NVRTC_OUT_OF_MEMORY = 1, NVRTC_INVALID_OPTION = 5 };

/* Declared here, so that offze builds without the toolkit. A program is a pointer. */
#define FUNCTIONS(X)                                                                               \
    X(Version, int *, int *)                                                                       \
    X(GetNumSupportedArchs, int *)                                                                 \
    X(GetSupportedArchs, int *)                                                                    \
    X(CreateProgram, void **, const char *, const char *, int, const char **, const char **)       \
    X(DestroyProgram, void **)                                                                     \
    X(CompileProgram, void *, int, const char *const *)                                            \
    X(GetProgramLogSize, void *, size_t *)                                                         \
    X(GetProgramLog, void *, char *)                                                               \
    X(GetPTXSize, void *, size_t *)                                                                \
    X(GetPTX, void *, char *)                                                                      \
    X(GetCUBINSize, void *, size_t *)                                                              \
    X(GetCUBIN, void *, char *)

#define MEMBER(name, ...) int (*(name))(__VA_ARGS__);

static struct {
    FUNCTIONS(MEMBER)
    int version;                           /* as 100 * major + minor; 0 if there is none */
    int architectures[MOST_ARCHITECTURES]; /* zeros after the last */
    char oldest_architecture[sizeof "-arch=compute_2147483647"];
} nvrtc;

/* NVRTC opens its built-ins by their bare name, which works only if they are loaded already or on
 * the loader's path. */
static void open_built_ins(void *library, int major, int minor)
{
    Dl_info found;
    ofz_path path;
    if (!dladdr(dlsym(library, "nvrtcVersion"), &found) || !strrchr(found.dli_fname, '/'))
        return;
    const int length = (int)(strrchr(found.dli_fname, '/') - found.dli_fname);
    if (ofz_path_format(&path, "%.*s/libnvrtc-builtins.so.%d.%d", length, found.dli_fname, major,
                        minor) == OFFZE_OK)
        dlopen(path.text, RTLD_LAZY);
}

static bool bind_functions(void *library)
{
    bool has_all = true;
#define BIND(name, ...)                                                                            \
    memcpy(&nvrtc.name, &(void *){dlsym(library, "nvrtc" #name)}, sizeof nvrtc.name);              \
    has_all &= nvrtc.name != NULL;
    FUNCTIONS(BIND)
    return has_all;
}

static bool try_library(const char *folder, const char *subfolder, const char *name)
{
    int major = 0, minor = 0, count = 0, *architectures = nvrtc.architectures;
    ofz_path path;
    void *library = ofz_path_format(&path, "%s%s%s", folder, subfolder, name) == OFFZE_OK
                        ? dlopen(path.text, RTLD_LAZY)
                        : NULL;
    if (!library)
        return false;
    if (!bind_functions(library) || nvrtc.Version(&major, &minor) || major < 12 ||
        nvrtc.GetNumSupportedArchs(&count) || count > MOST_ARCHITECTURES ||
        nvrtc.GetSupportedArchs(architectures)) {
        dlclose(library);
        return false;
    }
    while (count-- > 0 && architectures[count] >= OLDEST_ARCHITECTURE)
        snprintf(nvrtc.oldest_architecture, sizeof nvrtc.oldest_architecture, "-arch=compute_%d",
                 architectures[count]);
    open_built_ins(library, major, minor);
    nvrtc.version = 100 * major + minor;
    return true;
}

/* With an empty folder, the dynamic loader searches. */
static bool try_toolkit(const char *folder)
{
    static const char *const subfolders[] = {"/lib64/", "/lib/"};
    static const char *const names[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"};
    for (size_t i = 0; i < OFZ_COUNT(subfolders); i++)
        for (size_t j = 0; j < OFZ_COUNT(names); j++)
            if (try_library(folder, *folder ? subfolders[i] : "", names[j]))
                return true;
    return false;
}

static void search(void)
{
    const char *home = ofz_env_text(OFZ_ENV_CUDA_HOME);
    ofz_path nvcc;
    if (home) {
        try_toolkit(home);
        return;
    }
    if (ofz_process_find(NULL, "nvcc", &nvcc)) {
        memcpy(strrchr(nvcc.text, '/'), "/..", sizeof "/..");
        if (try_toolkit(nvcc.text))
            return;
    }
    if (!try_toolkit(""))
        try_toolkit("/usr/local/cuda");
}

offze_status ofz_nvrtc_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    if (nvrtc.version)
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NOT_FOUND,
                    "making code for NVIDIA GPUs needs NVRTC 12 or later, and there is no "
                    "libnvrtc.so%s: install the CUDA toolkit, or set CUDA_HOME to its folder",
                    ofz_env_text(OFZ_ENV_CUDA_HOME) ? " in CUDA_HOME" : "");
}

bool ofz_nvrtc_supports(const char *architecture)
{
    char name[sizeof "sm_2147483647"] = "";
    for (size_t i = 0; i < MOST_ARCHITECTURES && strcmp(name, architecture) != 0; i++)
        if (ofz_nvrtc_open() == OFFZE_OK && nvrtc.architectures[i] >= OLDEST_ARCHITECTURE)
            snprintf(name, sizeof name, "sm_%d", nvrtc.architectures[i]);
    return strcmp(name, architecture) == 0;
}

static offze_status fail_with_log(void *program, offze_status status)
{
    size_t size = 0;
    nvrtc.GetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return ofz_out_of_memory();
    nvrtc.GetProgramLog(program, log);
    ofz_error_set(status, 0, "NVRTC %d.%d failed:\n%s", nvrtc.version / 100, nvrtc.version % 100,
                  log);
    free(log);
    return status;
}

static bool has_option(const char *const *options, const char *start)
{
    while (*options && strncmp(*options, start, strlen(start)) != 0)
        options++;
    return *options != NULL;
}

static offze_status compile(void *program, const char *const *given, ofz_strings *options,
                            void **bytes, size_t *size)
{
    const bool makes_cubin = has_option(given, "-arch=sm_");
    OFZ_TRY(ofz_strings_add_all(options, given));
    if (!has_option(given, "-arch="))
        OFZ_TRY(ofz_strings_add(options, nvrtc.oldest_architecture));
    /* The first saves reading headers that the text has no use for. Without the second, NVRTC would
     * start CUDA's driver. */
    if (nvrtc.version >= 1204)
        OFZ_TRY(ofz_strings_add(options, "--minimal"));
    if (nvrtc.version >= 1209)
        OFZ_TRY(ofz_strings_add(options, "--no-cache"));
    const int result = nvrtc.CompileProgram(program, (int)options->count, options->items);
    if (result == NVRTC_OUT_OF_MEMORY)
        return ofz_out_of_memory();
    if (result != NVRTC_SUCCESS ||
        (makes_cubin ? nvrtc.GetCUBINSize : nvrtc.GetPTXSize)(program, size) || *size == 0)
        return fail_with_log(program, result == NVRTC_INVALID_OPTION ? OFFZE_ERROR_UNSUPPORTED
                                                                     : OFFZE_ERROR_BUILD);
    if (!(*bytes = calloc(*size, 1)))
        return ofz_out_of_memory();
    (makes_cubin ? nvrtc.GetCUBIN : nvrtc.GetPTX)(program, *bytes);
    *size -= !makes_cubin; /* PTX is counted with the zero after it */
    return OFFZE_OK;
}

offze_status ofz_compile_cuda(const ofz_recipe *recipe, void **bytes, size_t *size)
{
    void *program;
    ofz_strings options = {0};
    OFZ_TRY(ofz_nvrtc_open());
    if (nvrtc.CreateProgram(&program, recipe->text, "kernels.cu", 0, NULL, NULL) != NVRTC_SUCCESS)
        return ofz_out_of_memory();
    const offze_status status = compile(program, recipe->options, &options, bytes, size);
    nvrtc.DestroyProgram(&program);
    ofz_vector_free(&options);
    return status;
}
