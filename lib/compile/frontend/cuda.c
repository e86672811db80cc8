#include "compile/frontend/cuda.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "compile/bitcode/annotations.h"
#include "compile/bitcode/declarations.h"
#include "compile/bitcode/function_pointers.h"
#include "spirv/code.h"

#define ALGORITHMS "use offze_queue_reduce, _scan, _sort and _select"

/* These go past clang's driver, since oneAPI's writes no rule for the device's half. */
#define WRITE_RULE(path)                                                                           \
    "-Xclang", "-dependency-file", "-Xclang", (path), "-Xclang", "-MT", "-Xclang", "-", "-Xclang", \
        "-sys-header-deps"

static const char *const libraries[][2] = {
    {"cub/", "offze has no CUB: " ALGORITHMS ", or cooperative groups inside a kernel"},
    {"thrust/", "offze has no Thrust: " ALGORITHMS},
    {"cuda/", "offze has no libcu++: use the C++ library, and functions such as atomicAdd"},
    {"cublas", "offze has no cuBLAS: use oneMKL, as docs/interop.md shows"},
    {"cusparse", "offze has no cuSPARSE: use oneMKL, as docs/interop.md shows"},
    {"cusolver", "offze has no cuSOLVER: use oneMKL, as docs/interop.md shows"},
    {"cufft", "offze has no cuFFT: use oneMKL, as docs/interop.md shows"},
    {"curand", "offze has no cuRAND: use oneMKL, or a generator such as Random123 in a kernel"},
    {"cudnn", "offze has no cuDNN: use oneDNN"},
    {"nccl", "offze has no NCCL: use MPI"},
    {"npp", "offze has no NPP: write the kernel"},
    {"nvrtc", "offze has no NVRTC: compile the kernel beforehand, with variants if need be"},
    {"nvToolsExt", "offze has no NVTX: use OFFZE_TRACE"},
    {"nvtx3/", "offze has no NVTX: use OFFZE_TRACE"},
    {"mma.h", "offze has no functions for tensor cores: use oneMKL"},
    {"cuda_fp4", "offze has no floating-point types of 4 bits: use those of cuda_fp8.h"},
    {"cuda_fp6", "offze has no floating-point types of 6 bits: use those of cuda_fp8.h"},
    {"cuda_awbarrier", "offze has no asynchronous barriers: use __syncthreads"},
    {"cuda_gl_interop", "offze shares no memory with OpenGL: copy it through the host"},
    {"cupti", "offze has no CUPTI: use OFFZE_PROFILE or OFFZE_TRACE"},
    {"nvml", "offze has no NVML: use cudaGetDeviceProperties and cudaMemGetInfo"},
    {"cuda_pipeline", "offze has no asynchronous copies in a kernel: use loads and stores"},
    {"cooperative_groups/memcpy_async",
     "offze has no asynchronous copies in a kernel: use loads and stores"},
};

const char *ofz_advice_for_library(const char *name)
{
    for (size_t i = 0; i < OFZ_COUNT(libraries); i++)
        if (ofz_starts_with(name, libraries[i][0]))
            return libraries[i][1];
    return NULL;
}

/* A header that is missing has its own name in the rule, and one of the toolkit its whole path. */
static void refuse_libraries(const ofz_compilation *self)
{
    ofz_arena *arena = self->clang.arena;
    const char *rule = ofz_scratch_file(self, "rule");
    const char *const flags[] = {"-E", "-o", "/dev/null", WRITE_RULE(rule), "-Xclang", "-MG", NULL};
    if (!ofz_run_clang(&self->clang, self->path, false, flags, &(char *){NULL}))
        return;
    char *rest = ofz_arena_read_file(arena, rule, NULL);
    for (const char *path; (path = strsep(&rest, " \n"));) {
        if (strcmp(path, "new") == 0)
            ofz_arena_fail(arena, ofz_fail(OFFZE_ERROR_NOT_FOUND,
                                           "%s finds no C++ library, which CUDA needs: install "
                                           "Debian's g++ or conda-forge's clangxx",
                                           self->clang.program));
        const char *folder = strstr(path, "/include/");
        const char *name = folder ? folder + strlen("/include/") : path;
        name += ofz_starts_with(name, "cccl/") ? strlen("cccl/") : 0;
        if (ofz_advice_for_library(name))
            ofz_arena_fail(arena, ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s: it includes %s, and %s",
                                           self->path, name, ofz_advice_for_library(name)));
    }
}

static ofz_bitcode *read_bitcode(const ofz_compilation *self, const char *path)
{
    size_t size;
    const char *bytes = ofz_arena_read_file(self->clang.arena, path, &size);
    return ofz_bitcode_prepare(self->clang.arena, bytes, size);
}

/* Gives NULL if clang fails. */
static ofz_bitcode *compile(const ofz_compilation *self, const char *option, char **log)
{
    const char *path = ofz_scratch_file(self, "clang.bc");
    const char *const flags[] = {
        "-c",      "-emit-llvm", "-o",   path, WRITE_RULE(ofz_scratch_file(self, "rule")),
        "-Xclang", "-MP",        option, NULL};
    return ofz_run_clang(&self->clang, self->path, false, flags, log) ? read_bitcode(self, path)
                                                                      : NULL;
}

static bool shares_identifier(const ofz_bitcode *bitcode, const ofz_symbol *kernel)
{
    OFZ_EACH (other, &bitcode->symbols)
        if (other != kernel &&
            strcmp(other->declaration ? other->declaration->identifier : other->name,
                   kernel->declaration->identifier) == 0)
            return true;
    return false;
}

/* Overloads keep their mangled names. */
static void describe_kernels(ofz_compilation *self)
{
    ofz_compilation again = *self;
    char *log;
    again.clang.has_types = true;
    const ofz_bitcode *with_debug_info = compile(&again, "-w", &log);
    if (!with_debug_info)
        ofz_fail_compilation(self, log);
    ofz_read_declarations(self->bitcode, with_debug_info);
    OFZ_EACH (symbol, &self->bitcode->symbols)
        if (symbol->declaration && !shares_identifier(self->bitcode, symbol))
            symbol->name = symbol->declaration->identifier;
}

const char *ofz_make_cuda_bitcode(ofz_compilation *self)
{
    ofz_arena *arena = self->clang.arena;
    /* The host's half of a program has the same warnings. */
    const bool has_host_half = self->clang.source->has_host_half;
    char *log;
    while (!(self->bitcode = compile(self, self->is_quiet || has_host_half ? "-w" : NULL, &log))) {
        if (!self->clang.has_typed_pointers) {
            refuse_libraries(self);
            ofz_fail_compilation(self, log);
        }
        self->clang.has_typed_pointers = false;
    }
    fputs(log, stderr);
    self->rule = ofz_arena_read_file(arena, ofz_scratch_file(self, "rule"), NULL);
    if (ofz_has_assembly(self->bitcode))
        ofz_arena_fail(arena, ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                                       "%s: it has inline PTX, which offze cannot run: write that "
                                       "in C++ or with CUDA's intrinsics",
                                       self->path));
    if (self->bitcode->missing_spares)
        ofz_arena_fail(arena, ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                                       "%s: the first value of a variable of the device leads to "
                                       "its own address: set that in a kernel",
                                       self->path));
    return ofz_scratch_file(self, "clang.bc");
}

/* Whether a mangled name may be one that is `static`, or that has such a type in it. */
static bool may_be_of_one_file(const char *name)
{
    for (const char *at = name; (at = strchr(at, 'L')); at++)
        if (isdigit((unsigned char)at[1]))
            return true;
    return strstr(name, "_GLOBAL__N") || strchr(name, '$');
}

/* clang makes every kernel a file's own, even the instance of a template that other files have too.
 * If two files do define one function, the host's linker says so. */
static void share_kernels(const ofz_bitcode *bitcode)
{
    for (size_t i = 0; i < bitcode->symbols.count; i++)
        if (ofz_bitcode_is_kernel(bitcode, i) && bitcode->symbols.items[i].linkage == OFZ_STRONG &&
            !may_be_of_one_file(bitcode->symbols.items[i].name))
            bitcode->symbols.items[i].linkage = OFZ_INLINE;
}

void ofz_compile_cuda_file(ofz_compilation *self)
{
    self->rule = "";
    if (self->clang.source->is_bitcode)
        self->bitcode = read_bitcode(self, self->path);
    else
        ofz_make_cuda_bitcode(self);
    ofz_take_annotations(self->bitcode);
    ofz_hide_function_pointers(self->bitcode);
    if (self->clang.source->has_host_half)
        share_kernels(self->bitcode);
    else
        describe_kernels(self);
}
