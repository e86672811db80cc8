/* What the device has of the C and C++ libraries, its hints for caches, and what it lacks. */
#pragma once
#pragma clang system_header

#include <offze/kernel/failure.h>

#include "ids.h"

extern "C" {
__device__ int printf(const char *format, ...);
__device__ OFFZE_DETAIL_GLOBAL char *offze_detail_failure_bytes();
__device__ OFFZE_DETAIL_GLOBAL unsigned *offze_detail_failure_lock();
__device__ __attribute__((noreturn)) void offze_detail_leave();
}

namespace offze_detail
{
static inline __device__ void append(volatile offze_detail_failure *record, unsigned &length,
                                     const char *text)
{
    for (; *text && length + 1 < sizeof record->text; text++)
        record->text[length++] = *text;
    record->text[length] = 0;
}

/* It takes the record as offze_detail_fail does, and joins the message from its parts. */
static inline __device__ void report(const char *file, unsigned line, const char *before,
                                     const char *subject, const char *after)
{
    volatile offze_detail_failure *record = (offze_detail_failure *)offze_detail_failure_bytes();
    unsigned *lock = (unsigned *)offze_detail_failure_lock();
    record->has_failed = 1;
    if (atomicCAS(lock, 0u, 1u) != 0)
        return;
    if (record->state == OFFZE_DETAIL_FAILURE_NONE) {
        char number[] = ":4294967295", *digit = number + sizeof number - 1;
        do
            *--digit = (char)('0' + line % 10);
        while (line /= 10);
        *--digit = ':';
        const char *const parts[] = {file, digit, before, subject, after};
        unsigned length = 0;
        for (const char *part : parts)
            append(record, length, part);
        for (unsigned axis = 0; axis < 3; axis++)
            record->item[axis] = offze_detail_global_id(axis);
        __spirv_MemoryBarrier(device, ordered | all_memory);
        record->state = OFFZE_DETAIL_FAILURE_WHOLE;
        __spirv_MemoryBarrier(device, ordered | all_memory);
    }
    atomicExch(lock, 0u);
}
} // namespace offze_detail

/* The C library's assert calls this. */
OFFZE_DETAIL_DEVICE __attribute__((noreturn)) void
__assert_fail(const char *condition, const char *file, unsigned line, const char *)
{
    offze_detail::report(file, line, ": the assertion `", condition, "` failed");
    offze_detail_leave();
}

OFFZE_DETAIL_BOTH __attribute__((noreturn)) void __trap(const char *file = __builtin_FILE(),
                                                        unsigned line = __builtin_LINE())
{
#ifdef __CUDA_ARCH__
    offze_detail::report(file, line, ": a trap was reached", "", "");
    offze_detail_leave();
#else
    __builtin_trap();
#endif
}

/* SPIR-V has no trap, and llvm-spirv would drop it without a word. */
#ifdef __CUDA_ARCH__
#define __builtin_trap() __trap()
#endif

OFFZE_DETAIL_DEVICE void *memcpy(void *to, const void *from, size_t bytes)
{
    return __builtin_memcpy(to, from, bytes);
}

OFFZE_DETAIL_DEVICE void *memset(void *to, int value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)to)[i] = (unsigned char)value;
    return to;
}

namespace std
{
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

/* clang-format off */
__forceinline__ __device__ void *operator new(size_t, void *place) noexcept { return place; }
__forceinline__ __device__ void *operator new[](size_t, void *place) noexcept { return place; }
__forceinline__ __device__ void operator delete(void *, void *) noexcept {}
__forceinline__ __device__ void operator delete[](void *, void *) noexcept {}

/* Those that pass the cache of a block by must see what other blocks have written. */
#define OFFZE_DETAIL_LOAD(name, ...)                                                               \
    template <class T> OFFZE_DETAIL_DEVICE T name(const T *from) { __VA_ARGS__; return *from; }
#define OFFZE_DETAIL_STORE(name)                                                                   \
    template <class T> OFFZE_DETAIL_DEVICE                                                         \
    void name(T *to, typename offze_detail::only_if<true, T>::type value) { *to = value; }

OFFZE_DETAIL_LOAD(__ldg)
OFFZE_DETAIL_LOAD(__ldca)
OFFZE_DETAIL_LOAD(__ldcs)
OFFZE_DETAIL_LOAD(__ldlu)
OFFZE_DETAIL_LOAD(__ldcg, __threadfence())
OFFZE_DETAIL_LOAD(__ldcv, __threadfence())
OFFZE_DETAIL_STORE(__stwb)
OFFZE_DETAIL_STORE(__stcg)
OFFZE_DETAIL_STORE(__stcs)
OFFZE_DETAIL_STORE(__stwt)

/* It may sleep for no time at all. */
OFFZE_DETAIL_DEVICE void __nanosleep(unsigned) {}

OFFZE_DETAIL_DEVICE unsigned __isShared(const void *pointer)
{ return __spirv_GenericCastToPtrExplicit_ToLocal(pointer, offze_detail::local_storage) != nullptr; }

#define OFFZE_DETAIL_NO_HEAP                                                                       \
    OFFZE_DETAIL_ABSENT("offze has no heap on the device: pass memory from cudaMalloc")
#define OFFZE_DETAIL_NO_CLOCK                                                                      \
    OFFZE_DETAIL_ABSENT("offze has no clock on the device: time launches with events")
#define OFFZE_DETAIL_NO_TEXTURE(name)                                                              \
    template <class T = float, class... Operands>                                                  \
    OFFZE_DETAIL_ABSENT("offze has no textures: read the array through a pointer")                 \
    T name(Operands...);

OFFZE_DETAIL_NO_HEAP void *malloc(size_t);
OFFZE_DETAIL_NO_HEAP void free(void *);
OFFZE_DETAIL_NO_CLOCK clock_t clock();
OFFZE_DETAIL_NO_CLOCK long long clock64();
OFFZE_DETAIL_NO_TEXTURE(tex1Dfetch)
OFFZE_DETAIL_NO_TEXTURE(tex1D)
OFFZE_DETAIL_NO_TEXTURE(tex2D)
OFFZE_DETAIL_NO_TEXTURE(tex3D)
/* clang-format on */
