/* Reading a word as a number of some width, and back. Rounding follows the current mode. */
#ifndef EXECUTE_MACHINE_NUMBERS_H
#define EXECUTE_MACHINE_NUMBERS_H

#include <math.h>

#include "machine/code.h"

static inline word all_ones(int bits)
{
    return UINT64_MAX >> (64 - bits);
}

static inline size_t bytes_for(int bits)
{
    return ((size_t)bits + 7) / 8;
}

static inline word sign_bit(int bits)
{
    return (word)1 << (bits - 1);
}

static inline int64_t as_signed(word value, int bits)
{
    return (int64_t)((value ^ sign_bit(bits)) - sign_bit(bits));
}

double from_half(word half);
word to_half(long double value);

typedef union float_bits {
    uint32_t bits;
    float value;
} float_bits;

typedef union double_bits {
    uint64_t bits;
    double value;
} double_bits;

static inline double as_real(word value, int bits)
{
    return bits == 32   ? (float_bits){.bits = (uint32_t)value}.value
           : bits == 64 ? (double_bits){.bits = value}.value
                        : from_half(value);
}

/* Rounds once, from whichever type `number` has. */
#define FROM_REAL(number, width)                                                                   \
    ((width) == 32   ? (float_bits){.value = (float)(number)}.bits                                 \
     : (width) == 64 ? (double_bits){.value = (double)(number)}.bits                               \
                     : to_half(number))

#endif
