/* Atomics for a float or double in global or local memory, also by a generic pointer. Each gives
 * the old value:
 *
 *     T offze_atomic_add(volatile global T *target, T value);
 *     T offze_atomic_min(volatile global T *target, T value);
 *     T offze_atomic_max(volatile global T *target, T value);
 *
 * A device that has the instruction uses it, and any other runs a loop. In min and max a NaN loses
 * to any number. The double forms need 64-bit atomics as well as fp64. */
#ifndef OFFZE_KERNEL_ATOMIC_H
#define OFFZE_KERNEL_ATOMIC_H

#include <offze/kernel/hide_macros.h>

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* The loop compares bits, not numbers, so that a NaN cannot keep it going. When a program is built
 * for a device, a call is known by the loop's name, and may be replaced. */
#define OFFZE_DETAIL_ATOMIC(op, combined, space, T, Bits, exchange)                                \
    static inline __attribute__((overloadable))                                                    \
    T offze_detail_atomic_loop_##op(volatile space T *target, T value)                             \
    {                                                                                              \
        volatile space Bits *bits = (volatile space Bits *)target;                                 \
        Bits seen = *bits, expected;                                                               \
        do {                                                                                       \
            T old = as_##T(expected = seen);                                                       \
            if (as_##Bits(combined) != expected)                                                   \
                seen = exchange(bits, expected, as_##Bits(combined));                              \
        } while (seen != expected);                                                                \
        return as_##T(seen);                                                                       \
    }                                                                                              \
    static inline __attribute__((overloadable))                                                    \
    T offze_atomic_##op(volatile space T *target, T value)                                         \
    {                                                                                              \
        return offze_detail_atomic_loop_##op(target, value);                                       \
    }

#define OFFZE_DETAIL_ATOMICS(...)                                                                  \
    OFFZE_DETAIL_ATOMIC(add, old + value, __VA_ARGS__)                                             \
    OFFZE_DETAIL_ATOMIC(min, fmin(old, value), __VA_ARGS__)                                        \
    OFFZE_DETAIL_ATOMIC(max, fmax(old, value), __VA_ARGS__)

OFFZE_DETAIL_ATOMICS(global, float, uint, atomic_cmpxchg)
OFFZE_DETAIL_ATOMICS(local, float, uint, atomic_cmpxchg)
OFFZE_DETAIL_ATOMICS(global, double, ulong, atom_cmpxchg)
OFFZE_DETAIL_ATOMICS(local, double, ulong, atom_cmpxchg)

/* A generic pointer, which is all that a member function has, is into one of those two. */
#if defined(__opencl_c_generic_address_space) || defined(__OPENCL_CPP_VERSION__)
#define OFFZE_DETAIL_GENERIC_ATOMIC(name, T)                                                       \
    static inline __attribute__((overloadable)) T name(volatile __generic T *target, T value)      \
    {                                                                                              \
        return to_local((T *)target) ? name((volatile local T *)target, value)                     \
                                     : name((volatile global T *)target, value);                   \
    }
#define OFFZE_DETAIL_GENERIC_ATOMICS(T)                                                            \
    OFFZE_DETAIL_GENERIC_ATOMIC(offze_atomic_add, T)                                               \
    OFFZE_DETAIL_GENERIC_ATOMIC(offze_atomic_min, T)                                               \
    OFFZE_DETAIL_GENERIC_ATOMIC(offze_atomic_max, T)

OFFZE_DETAIL_GENERIC_ATOMICS(float)
OFFZE_DETAIL_GENERIC_ATOMICS(double)
#endif

#include <offze/kernel/restore_macros.h>
#endif
