/* Arithmetic on counts and bits, for the library and the algorithms alike. */
#ifndef OFZ_CALL_NUMBERS_H
#define OFZ_CALL_NUMBERS_H

#include <offze/types.h>

static inline size_t ofz_divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

/* These three take a value from 1 to 2^63. The first rounds down. */
static inline unsigned ofz_log2(size_t value)
{
    return 63 - (unsigned)__builtin_clzll(value);
}

static inline size_t ofz_power_of_two_down(size_t value)
{
    return (size_t)1 << ofz_log2(value);
}

static inline size_t ofz_power_of_two_up(size_t value)
{
    return ofz_power_of_two_down(2 * value - 1);
}

/* 0 if the type has none. */
static inline uint64_t ofz_sign_bit(offze_type number)
{
    return number.kind == OFFZE_TYPE_UNSIGNED ? 0 : UINT64_C(1) << (8 * number.size - 1);
}

#endif
