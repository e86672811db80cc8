/* What each thread keeps: its device, its last error, and the place that is calling. */
#ifndef OFZ_CUDA_THREAD_H
#define OFZ_CUDA_THREAD_H

#include <offze/cuda/cuda_runtime_api.h>
#include <offze/offze.h>

/* Returns from the calling function unless `step` succeeds. */
#define TRY(step)                                                                                  \
    do {                                                                                           \
        const cudaError_t tried = (step);                                                          \
        if (__builtin_expect(tried != cudaSuccess, 0))                                             \
            return tried;                                                                          \
    } while (0)

/* A macro, so that analysers see the value. */
#define FAIL(error, ...) (ofz_cuda_fail(error, __VA_ARGS__), (cudaError_t)(error))

#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FAIL(cudaErrorInvalidValue, "%s: %s is NULL", __func__, #pointer);              \
    } while (0)

#define REQUIRE_FLAGS(flags, known)                                                                \
    do {                                                                                           \
        if ((flags) & ~(unsigned)(known))                                                          \
            return FAIL(cudaErrorInvalidValue, "%s: the flags %#x are not valid", __func__,        \
                        flags);                                                                    \
    } while (0)

#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum { OFZ_CUDA_MESSAGE_BYTES = 2048, OFZ_CUDA_NESTED_LAUNCHES = 16 };

typedef struct ofz_cuda_configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    offze_site site;
} ofz_cuda_configuration;

typedef struct ofz_cuda_thread {
    int ordinal;
    cudaError_t last_error;
    offze_site site;       /* of the present call, if known */
    cudaStream_t stream_0; /* what stream 0 is there, if known */
    /* A launch's arguments may launch too. This is a ring, because one that throws is not popped.
     */
    unsigned depth;
    ofz_cuda_configuration configurations[OFZ_CUDA_NESTED_LAUNCHES];
    char message[OFZ_CUDA_MESSAGE_BYTES];
} ofz_cuda_thread;

extern _Thread_local ofz_cuda_thread ofz_cuda_this_thread __attribute__((visibility("hidden")));

/* Each makes an error the thread's last. The first puts the call's site before the message. */
__attribute__((cold, format(printf, 2, 3))) void ofz_cuda_fail(cudaError_t error,
                                                               const char *format, ...);
__attribute__((cold)) void ofz_cuda_raise(cudaError_t error, const char *message);

/* The same for offze's last error, and gives CUDA's code for that. */
__attribute__((cold)) cudaError_t ofz_cuda_translate(offze_status status);

#endif
