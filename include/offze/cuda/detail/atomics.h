/* CUDA's atomic functions. All are relaxed, and give the old value. */
#pragma once
#pragma clang system_header

#include "spirv.h"

/* clang-format off */
#define OFFZE_DETAIL_ATOMIC(name, scope, instruction, T)                                           \
    __device__ T __spirv_Atomic##instruction(T *, int, int, T);                                    \
    OFFZE_DETAIL_DEVICE T name(T *target, T value)                                                 \
    { return __spirv_Atomic##instruction(target, scope, offze_detail::relaxed, value); }

#define OFFZE_DETAIL_ATOMICS_OF(end, scope, sign, T)                                               \
    OFFZE_DETAIL_ATOMIC(atomicAdd##end, scope, IAdd, T)                                            \
    OFFZE_DETAIL_ATOMIC(atomicSub##end, scope, ISub, T)                                            \
    OFFZE_DETAIL_ATOMIC(atomicExch##end, scope, Exchange, T)                                       \
    OFFZE_DETAIL_ATOMIC(atomicMin##end, scope, sign##Min, T)                                       \
    OFFZE_DETAIL_ATOMIC(atomicMax##end, scope, sign##Max, T)                                       \
    OFFZE_DETAIL_ATOMIC(atomicAnd##end, scope, And, T)                                             \
    OFFZE_DETAIL_ATOMIC(atomicOr##end, scope, Or, T)                                               \
    OFFZE_DETAIL_ATOMIC(atomicXor##end, scope, Xor, T)                                             \
    OFFZE_DETAIL_SWAP_IF(end, scope, T)
#define OFFZE_DETAIL_SWAP_IF(end, scope, T)                                                        \
    __device__ T __spirv_AtomicCompareExchange(T *, int, int, int, T, T);                          \
    OFFZE_DETAIL_DEVICE T atomicCAS##end(T *target, T expected, T value)                           \
    {                                                                                              \
        return __spirv_AtomicCompareExchange(target, scope, offze_detail::relaxed,                 \
                                             offze_detail::relaxed, value, expected);              \
    }

/* CUDA has fewer functions for long long, and programs define the others. */
#define OFFZE_DETAIL_INTEGER_ATOMICS(end, scope)                                                   \
    OFFZE_DETAIL_ATOMICS_OF(end, scope, S, int)                                                    \
    OFFZE_DETAIL_ATOMICS_OF(end, scope, U, unsigned)                                               \
    OFFZE_DETAIL_ATOMIC(atomicAdd##end, scope, IAdd, unsigned long long)                           \
    OFFZE_DETAIL_ATOMIC(atomicExch##end, scope, Exchange, unsigned long long)                      \
    OFFZE_DETAIL_WIDE_ATOMICS(end, scope, U, unsigned long long)                                   \
    OFFZE_DETAIL_WIDE_ATOMICS(end, scope, S, long long)                                            \
    OFFZE_DETAIL_SWAP_IF(end, scope, unsigned long long)
#define OFFZE_DETAIL_WIDE_ATOMICS(end, scope, sign, T)                                             \
    OFFZE_DETAIL_ATOMIC(atomicMin##end, scope, sign##Min, T)                                       \
    OFFZE_DETAIL_ATOMIC(atomicMax##end, scope, sign##Max, T)                                       \
    OFFZE_DETAIL_ATOMIC(atomicAnd##end, scope, And, T)                                             \
    OFFZE_DETAIL_ATOMIC(atomicOr##end, scope, Or, T)                                               \
    OFFZE_DETAIL_ATOMIC(atomicXor##end, scope, Xor, T)

OFFZE_DETAIL_INTEGER_ATOMICS(, offze_detail::device)
OFFZE_DETAIL_INTEGER_ATOMICS(_block, offze_detail::group)
OFFZE_DETAIL_INTEGER_ATOMICS(_system, offze_detail::all_devices)
/* clang-format on */

namespace offze_detail
{
/* Replaces the bits with a function of them. */
template <class Bits, class Function>
OFFZE_DETAIL_DEVICE Bits update(Bits *target, Function function)
{
    Bits seen = *(volatile Bits *)target, expected;
    do
        expected = seen, seen = atomicCAS(target, expected, function(expected));
    while (seen != expected);
    return seen;
}

/* The same for 16 bits, through the word that holds them. */
template <class Function>
OFFZE_DETAIL_DEVICE unsigned short update_short(unsigned short *target, Function function)
{
    const unsigned place = (size_t)target / 2 % 2, shift = 16 * place;
    const unsigned old = update((unsigned *)(target - place), [&](unsigned word) {
        return (word & ~(0xffffu << shift)) | (unsigned)function((unsigned short)(word >> shift))
                                                  << shift;
    });
    return (unsigned short)(old >> shift);
}

/* As in offze/kernel/atomic.h, a call is known by this name, and a device that has the instruction
 * for that memory gets it instead. */
template <class Bits, class T, class Pointer>
static __device__ T offze_detail_atomic_loop_add(Pointer target, T value)
{
    return __builtin_bit_cast(T, update((Bits *)target, [value](Bits old) {
                                  return __builtin_bit_cast(Bits,
                                                            __builtin_bit_cast(T, old) + value);
                              }));
}

template <class Bits, class T> OFFZE_DETAIL_DEVICE T add_real(T *target, T value)
{
    if (__spirv_GenericCastToPtrExplicit_ToLocal(target, local_storage))
        return offze_detail_atomic_loop_add<Bits>((OFFZE_DETAIL_LOCAL T *)target, value);
    return offze_detail_atomic_loop_add<Bits>((OFFZE_DETAIL_GLOBAL T *)target, value);
}
} // namespace offze_detail

/* SPIR-V has no instruction for these. NVIDIA's GPUs do, and a call is known by the name. */
static __device__ unsigned offze_detail_loop_up(unsigned *target, unsigned last)
{
    return offze_detail::update(target, [last](unsigned old) { return old < last ? old + 1 : 0; });
}

static __device__ unsigned offze_detail_loop_down(unsigned *target, unsigned last)
{
    return offze_detail::update(target,
                                [last](unsigned old) { return old - 1 < last ? old - 1 : last; });
}

/* clang-format off */
#define OFFZE_DETAIL_OTHER_ATOMICS(end)                                                            \
    OFFZE_DETAIL_DEVICE float atomicAdd##end(float *target, float value)                           \
    { return offze_detail::add_real<unsigned>(target, value); }                                    \
    OFFZE_DETAIL_DEVICE double atomicAdd##end(double *target, double value)                        \
    { return offze_detail::add_real<unsigned long long>(target, value); }                          \
    OFFZE_DETAIL_DEVICE float atomicExch##end(float *target, float value)                          \
    {                                                                                              \
        return __builtin_bit_cast(float, atomicExch##end((int *)target,                            \
                                                         __builtin_bit_cast(int, value)));         \
    }                                                                                              \
    OFFZE_DETAIL_DEVICE unsigned atomicInc##end(unsigned *target, unsigned last)                   \
    { return last == ~0u ? atomicAdd##end(target, 1u) : offze_detail_loop_up(target, last); }      \
    OFFZE_DETAIL_DEVICE unsigned atomicDec##end(unsigned *target, unsigned last)                   \
    { return last == ~0u ? atomicSub##end(target, 1u) : offze_detail_loop_down(target, last); }

OFFZE_DETAIL_OTHER_ATOMICS()
OFFZE_DETAIL_OTHER_ATOMICS(_block)
OFFZE_DETAIL_OTHER_ATOMICS(_system)
/* clang-format on */

OFFZE_DETAIL_DEVICE unsigned short atomicCAS(unsigned short *target, unsigned short expected,
                                             unsigned short value)
{
    return offze_detail::update_short(
        target, [=](unsigned short old) { return old == expected ? value : old; });
}
