/* What the code that clang generates for a file's kernels and for <<<>>> calls. Not for direct use.
 */
#ifndef OFFZE_CUDA_DETAIL_LAUNCH_H
#define OFFZE_CUDA_DETAIL_LAUNCH_H

#include "../cuda_runtime_api.h"
#include "binary.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

int offze_detail_cuda_push_per_thread(dim3 grid, dim3 block, size_t sharedBytes,
                                      cudaStream_t stream, const char *file, int line);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define OFFZE_DETAIL_PUSH __asm__("offze_detail_cuda_push_per_thread")
#else
#define OFFZE_DETAIL_PUSH
#endif

/* <<<>>> pushes its configuration, and the kernel's stub pops that and launches. The launch reads
 * what was pushed, and none of its own parameters but the kernel and its arguments. */
int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes OFFZE_DETAIL_OR(0),
                               cudaStream_t stream OFFZE_DETAIL_OR(0),
                               const char *file OFFZE_DETAIL_OR(__builtin_FILE()),
                               int line OFFZE_DETAIL_OR(__builtin_LINE())) OFFZE_DETAIL_PUSH;
cudaError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                            size_t sharedBytes, cudaStream_t stream);

/* clang declares these itself, with types of its own. */
#ifndef __HIP__
int __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, cudaStream_t *stream);

typedef struct offze_detail_cuda_binary {
    unsigned magic, version;
    const void *binary, *unused;
} offze_detail_cuda_binary;

void *__hipRegisterFatBinary(const offze_detail_cuda_binary *wrapper);
void __hipUnregisterFatBinary(void *module);
int __hipRegisterFunction(void *module, const void *kernel, const char *function, const char *name,
                          int threadLimit, void *thread, void *block, void *blockSize,
                          void *gridSize, int *warpSize);
void __hipRegisterVar(void *module, const void *symbol, const char *variable, const char *name,
                      int isExternal, size_t bytes, int isConstant, int isGlobal);
#endif

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* clang registers a file's kernels after its static constructors have run, and those may launch. So
 * its function for that also runs before any of them. The weak reference is null in a file that
 * has nothing to register. */
#if defined __HIP__ && !defined __HIP_DEVICE_COMPILE__
__asm__(".weakref offze_detail_cuda_register, __hip_module_ctor\n"
        ".pushsection .data.rel.ro, \"aw\"\n"
        ".balign 8\n"
        "offze_detail_cuda_registrar: .quad offze_detail_cuda_register\n"
        ".popsection");
extern "C" __attribute__((visibility("hidden"))) void (*const offze_detail_cuda_registrar)(void *);

__attribute__((constructor(101))) static void offze_detail_cuda_register_early()
{
    if (offze_detail_cuda_registrar)
        offze_detail_cuda_registrar(0);
}
#endif

#endif
