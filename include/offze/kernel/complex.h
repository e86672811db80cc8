/* What clang calls for the product and the quotient of _Complex numbers, where the plain formulas
 * could give NaN or overflow. These follow annex G of the C standard. Not for direct use. */
#ifndef OFFZE_KERNEL_COMPLEX_H
#define OFFZE_KERNEL_COMPLEX_H

/* 1 with its sign for an infinity, and 0 with its sign for anything else. */
#define OFFZE_DETAIL_BOX(T, x) (copysign)((T)((isinf)(x) != 0), x)
#define OFFZE_DETAIL_UNLESS_NAN(T, x) ((isnan)(x) ? (copysign)((T)0, x) : x)

#define OFFZE_DETAIL_COMPLEX(T, multiply, divide)                                                  \
    __attribute__((__weak__, __nodebug__)) _Complex T multiply(T __a, T __b, T __c, T __d)         \
    {                                                                                              \
        const T __ac = __a * __c, __bd = __b * __d, __ad = __a * __d, __bc = __b * __c;            \
        _Complex T __z = {__ac - __bd, __ad + __bc};                                               \
        const int __first = (isinf)(__a) || (isinf)(__b), __second = (isinf)(__c) || (isinf)(__d); \
        if (!(isnan)(__real__ __z) || !(isnan)(__imag__ __z) ||                                    \
            !(__first || __second || (isinf)(__ac) || (isinf)(__bd) || (isinf)(__ad) ||            \
              (isinf)(__bc)))                                                                      \
            return __z;                                                                            \
        __a = __first ? OFFZE_DETAIL_BOX(T, __a) : OFFZE_DETAIL_UNLESS_NAN(T, __a);                \
        __b = __first ? OFFZE_DETAIL_BOX(T, __b) : OFFZE_DETAIL_UNLESS_NAN(T, __b);                \
        __c = __second ? OFFZE_DETAIL_BOX(T, __c) : OFFZE_DETAIL_UNLESS_NAN(T, __c);               \
        __d = __second ? OFFZE_DETAIL_BOX(T, __d) : OFFZE_DETAIL_UNLESS_NAN(T, __d);               \
        __real__ __z = INFINITY * (__a * __c - __b * __d);                                         \
        __imag__ __z = INFINITY * (__a * __d + __b * __c);                                         \
        return __z;                                                                                \
    }                                                                                              \
    __attribute__((__weak__, __nodebug__)) _Complex T divide(T __a, T __b, T __c, T __d)           \
    {                                                                                              \
        const T __power = (logb)((fmax)((fabs)(__c), (fabs)(__d)));                                \
        const int __scale = (isfinite)(__power) ? -(int)__power : 0;                               \
        __c = (ldexp)(__c, __scale), __d = (ldexp)(__d, __scale);                                  \
        const T __norm = __c * __c + __d * __d;                                                    \
        _Complex T __z = {(ldexp)((__a * __c + __b * __d) / __norm, __scale),                      \
                          (ldexp)((__b * __c - __a * __d) / __norm, __scale)};                     \
        if (!(isnan)(__real__ __z) || !(isnan)(__imag__ __z))                                      \
            return __z;                                                                            \
        T __size = INFINITY;                                                                       \
        if (__norm == 0 && !((isnan)(__a) && (isnan)(__b)))                                        \
            __c = (copysign)((T)1, __c), __d = 0;                                                  \
        else if (((isinf)(__a) || (isinf)(__b)) && (isfinite)(__c) && (isfinite)(__d))             \
            __a = OFFZE_DETAIL_BOX(T, __a), __b = OFFZE_DETAIL_BOX(T, __b);                        \
        else if (__power == INFINITY && (isfinite)(__a) && (isfinite)(__b))                        \
            __c = OFFZE_DETAIL_BOX(T, __c), __d = OFFZE_DETAIL_BOX(T, __d), __size = 0;            \
        else                                                                                       \
            return __z;                                                                            \
        __real__ __z = __size * (__d == 0 ? __a * __c : __a * __c + __b * __d);                    \
        __imag__ __z = __size * (__d == 0 ? __b * __c : __b * __c - __a * __d);                    \
        return __z;                                                                                \
    }

#ifdef __cplusplus
extern "C" {
#endif
OFFZE_DETAIL_COMPLEX(float, __mulsc3, __divsc3)
OFFZE_DETAIL_COMPLEX(double, __muldc3, __divdc3)
#ifdef __cplusplus
}
#endif

#endif
