/* Atomic addition for a float or double in global or local memory. It gives the old value:
 *
 *     T offze_atomic_add(volatile global T *sum, T value);
 *     T offze_atomic_add(volatile local T *sum, T value);
 *
 * The double forms need 64-bit atomics as well as fp64. */
#ifndef OFFZE_KERNEL_ATOMIC_H
#define OFFZE_KERNEL_ATOMIC_H

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* It compares bits, not numbers, so that a NaN cannot keep it looping. */
#define OFFZE_DETAIL_ATOMIC_ADD(space, T, Bits, exchange)                                          \
    static inline __attribute__((overloadable)) T offze_atomic_add(volatile space T *sum, T value) \
    {                                                                                              \
        volatile space Bits *bits = (volatile space Bits *)sum;                                    \
        Bits seen = *bits, expected;                                                               \
        do {                                                                                       \
            expected = seen;                                                                       \
            seen = exchange(bits, expected, as_##Bits(as_##T(expected) + value));                  \
        } while (seen != expected);                                                                \
        return as_##T(seen);                                                                       \
    }

OFFZE_DETAIL_ATOMIC_ADD(global, float, uint, atomic_cmpxchg)
OFFZE_DETAIL_ATOMIC_ADD(local, float, uint, atomic_cmpxchg)
OFFZE_DETAIL_ATOMIC_ADD(global, double, ulong, atom_cmpxchg)
OFFZE_DETAIL_ATOMIC_ADD(local, double, ulong, atom_cmpxchg)

#endif
