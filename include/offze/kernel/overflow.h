/* clang's __builtin_add_overflow and its kin, for which SPIR-V has no instructions. Each computes
 * the exact result in 128 bits, and says whether it differs from what was stored. */
#ifndef OFFZE_KERNEL_OVERFLOW_H
#define OFFZE_KERNEL_OVERFLOW_H

/* The upper half of any integer in 128 bits. */
#define OFFZE_DETAIL_HIGH(x) ((x) < 0 ? ~0ul : 0ul)

#define OFFZE_DETAIL_HIGH_OF_SUM(a, b, high_a, high_b) (high_a + high_b + (a + b < a))
#define OFFZE_DETAIL_HIGH_OF_DIFFERENCE(a, b, high_a, high_b) (high_a - high_b - (a < b))
#define OFFZE_DETAIL_HIGH_OF_PRODUCT(a, b, high_a, high_b)                                         \
    ((mul_hi)(a, b) + high_a * b + high_b * a)

/* The expansion's number is in the names, since an operand may be another such call. */
#define OFFZE_DETAIL_OVERFLOW_AS(n, high_of, op, first, second, result)                            \
    __extension__({                                                                                \
        const __auto_type __first##n = +(first);                                                   \
        const __auto_type __second##n = +(second);                                                 \
        const __auto_type __to##n = (result);                                                      \
        const unsigned long __a = __first##n, __b = __second##n, __low = __a op __b;               \
        const __auto_type __stored = +(*__to##n = __low);                                          \
        (bool)((unsigned long)__stored != __low ||                                                 \
               OFFZE_DETAIL_HIGH(__stored) != high_of(__a, __b, OFFZE_DETAIL_HIGH(__first##n),     \
                                                      OFFZE_DETAIL_HIGH(__second##n)));            \
    })
#define OFFZE_DETAIL_OVERFLOW_AT(...) OFFZE_DETAIL_OVERFLOW_AS(__VA_ARGS__)

#define __builtin_add_overflow(...)                                                                \
    OFFZE_DETAIL_OVERFLOW_AT(__COUNTER__, OFFZE_DETAIL_HIGH_OF_SUM, +, __VA_ARGS__)
#define __builtin_sub_overflow(...)                                                                \
    OFFZE_DETAIL_OVERFLOW_AT(__COUNTER__, OFFZE_DETAIL_HIGH_OF_DIFFERENCE, -, __VA_ARGS__)
#define __builtin_mul_overflow(...)                                                                \
    OFFZE_DETAIL_OVERFLOW_AT(__COUNTER__, OFFZE_DETAIL_HIGH_OF_PRODUCT, *, __VA_ARGS__)

#define __builtin_sadd_overflow(a, b, to) __builtin_add_overflow((int)(a), (int)(b), to)
#define __builtin_saddl_overflow(a, b, to) __builtin_add_overflow((long)(a), (long)(b), to)
#define __builtin_saddll_overflow(a, b, to) __builtin_add_overflow((long)(a), (long)(b), to)
#define __builtin_uadd_overflow(a, b, to) __builtin_add_overflow((uint)(a), (uint)(b), to)
#define __builtin_uaddl_overflow(a, b, to) __builtin_add_overflow((ulong)(a), (ulong)(b), to)
#define __builtin_uaddll_overflow(a, b, to) __builtin_add_overflow((ulong)(a), (ulong)(b), to)
#define __builtin_ssub_overflow(a, b, to) __builtin_sub_overflow((int)(a), (int)(b), to)
#define __builtin_ssubl_overflow(a, b, to) __builtin_sub_overflow((long)(a), (long)(b), to)
#define __builtin_ssubll_overflow(a, b, to) __builtin_sub_overflow((long)(a), (long)(b), to)
#define __builtin_usub_overflow(a, b, to) __builtin_sub_overflow((uint)(a), (uint)(b), to)
#define __builtin_usubl_overflow(a, b, to) __builtin_sub_overflow((ulong)(a), (ulong)(b), to)
#define __builtin_usubll_overflow(a, b, to) __builtin_sub_overflow((ulong)(a), (ulong)(b), to)
#define __builtin_smul_overflow(a, b, to) __builtin_mul_overflow((int)(a), (int)(b), to)
#define __builtin_smull_overflow(a, b, to) __builtin_mul_overflow((long)(a), (long)(b), to)
#define __builtin_smulll_overflow(a, b, to) __builtin_mul_overflow((long)(a), (long)(b), to)
#define __builtin_umul_overflow(a, b, to) __builtin_mul_overflow((uint)(a), (uint)(b), to)
#define __builtin_umull_overflow(a, b, to) __builtin_mul_overflow((ulong)(a), (ulong)(b), to)
#define __builtin_umulll_overflow(a, b, to) __builtin_mul_overflow((ulong)(a), (ulong)(b), to)

#endif
