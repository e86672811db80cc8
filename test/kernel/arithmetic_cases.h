/* The code that the host's compiler and the device both run. */
#ifndef TEST_KERNEL_ARITHMETIC_CASES_H
#define TEST_KERNEL_ARITHMETIC_CASES_H

#include <stdint.h>

#define OVERFLOW_CASES(X)                                                                          \
    X(of_ints, int32_t, int32_t, int32_t)                                                          \
    X(of_longs, int64_t, int64_t, int64_t)                                                         \
    X(of_ulongs, uint64_t, uint64_t, uint64_t)                                                     \
    X(of_both_signs, int64_t, uint64_t, int64_t)                                                   \
    X(into_unsigned, int32_t, int64_t, uint64_t)                                                   \
    X(into_a_byte, uint32_t, int16_t, int8_t)

#define OVERFLOWS(Left, Right, Result, a, b, out)                                                  \
    do {                                                                                           \
        Result results[3];                                                                         \
        (out)[0] = __builtin_add_overflow((Left)(a), (Right)(b), &results[0]);                     \
        (out)[1] = __builtin_sub_overflow((Left)(a), (Right)(b), &results[1]);                     \
        (out)[2] = __builtin_mul_overflow((Left)(a), (Right)(b), &results[2]);                     \
        for (int k = 0; k < 3; k++)                                                                \
            (out)[3 + k] = (int64_t)results[k];                                                    \
    } while (0)

/* The product and the quotient of two numbers whose four parts `i` chooses. */
#define COMPLEX_RESULTS(parts, count, i, out)                                                      \
    do {                                                                                           \
        _Complex float a, b;                                                                       \
        __real__ a = (parts)[(i) % (count)], __imag__ a = (parts)[(i) / (count) % (count)];        \
        __real__ b = (parts)[(i) / (count) / (count) % (count)];                                   \
        __imag__ b = (parts)[(i) / (count) / (count) / (count)];                                   \
        const _Complex float product = a * b, quotient = a / b;                                    \
        (out)[0] = __real__ product, (out)[1] = __imag__ product;                                  \
        (out)[2] = __real__ quotient, (out)[3] = __imag__ quotient;                                \
    } while (0)

#endif
