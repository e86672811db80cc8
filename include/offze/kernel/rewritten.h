/* What `offze compile` puts into a file whose kernels it has rewritten. Not for direct use. */
#ifndef OFFZE_KERNEL_REWRITTEN_H
#define OFFZE_KERNEL_REWRITTEN_H

#define OFFZE_DETAIL_SCALARS(X)                                                                    \
    X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong) X(half) X(float) X(double)

/* A type's code is one of these. Or it is PER_SCALAR times its scalar's place in that list, counted
 * from 1, and for a vector the number of its components more. */
enum {
    OFFZE_DETAIL_TYPE_BUILT_IN, /* its name or its SPIR-V type says all */
    OFFZE_DETAIL_TYPE_OTHER,    /* only its size and its alignment count */
    OFFZE_DETAIL_TYPE_UNKNOWN,
    OFFZE_DETAIL_PER_SCALAR = 32
};

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
#pragma clang system_header

/* The classes of __builtin_classify_type. */
enum { OFFZE_DETAIL_CLASS_POINTER = 5, OFFZE_DETAIL_CLASS_STRUCT = 12 };

#define OFFZE_DETAIL_PLACE(T) OFFZE_DETAIL_PLACE_OF_##T,
enum { OFFZE_DETAIL_NO_PLACE, OFFZE_DETAIL_SCALARS(OFFZE_DETAIL_PLACE) };

#ifdef __cplusplus
extern "C" void offze_detail_describe(int, unsigned long, unsigned long);
#define OFFZE_DETAIL_IS_ENUM(value) 0
#define OFFZE_DETAIL_RECEIVE(kernel, qualifier, name, carrier)                                     \
    static_assert(__is_trivially_copyable(__typeof__(*carrier)),                                   \
                  "a parameter of kernel " #kernel " is not trivially copyable");                  \
    OFFZE_DETAIL_COPY(auto, qualifier, name, carrier)
#else
void offze_detail_describe(int, unsigned long, unsigned long);
/* C lets an enum pass for an integer, and an integer for any enum, but not one enum for another. */
enum offze_detail_unsigned { OFFZE_DETAIL_ONE = 1 };
enum offze_detail_signed { OFFZE_DETAIL_MINUS_ONE = -1 };
#define OFFZE_DETAIL_IS_ENUM(value)                                                                \
    (_Generic(value, int : 1, uint : 1, default : 0) &&                                            \
     _Generic(value, enum offze_detail_unsigned : 0, enum offze_detail_signed : 0, default : 1))
#define OFFZE_DETAIL_RECEIVE(kernel, ...) OFFZE_DETAIL_COPY(__auto_type, __VA_ARGS__)
#endif

#define OFFZE_DETAIL_COPY(automatic, qualifier, name, carrier)                                     \
    _Static_assert(__builtin_classify_type(*carrier) >= OFFZE_DETAIL_CLASS_STRUCT,                 \
                   "spell out the type of " #name ", whose name also stands for a struct");        \
    __attribute__((unused)) qualifier automatic name = *carrier;

#define OFFZE_DETAIL_CODE(T, length) (OFFZE_DETAIL_PLACE_OF_##T * OFFZE_DETAIL_PER_SCALAR + length)
#define OFFZE_DETAIL_VECTOR_CASE(T, length) T##length : OFFZE_DETAIL_CODE(T, length),
#define OFFZE_DETAIL_CASES(T)                                                                      \
    T:                                                                                             \
    OFFZE_DETAIL_CODE(T, 0), OFFZE_DETAIL_VECTOR_CASE(T, 2) OFFZE_DETAIL_VECTOR_CASE(T, 3)         \
                                 OFFZE_DETAIL_VECTOR_CASE(T, 4) OFFZE_DETAIL_VECTOR_CASE(T, 8)     \
                                     OFFZE_DETAIL_VECTOR_CASE(T, 16)

#define OFFZE_DETAIL_DESCRIBE_VALUE(value)                                                         \
    offze_detail_describe(                                                                         \
        __builtin_choose_expr(                                                                     \
            OFFZE_DETAIL_IS_ENUM(value), OFFZE_DETAIL_TYPE_BUILT_IN,                               \
            _Generic(value, OFFZE_DETAIL_SCALARS(OFFZE_DETAIL_CASES) signed char                   \
                     : OFFZE_DETAIL_CODE(char, 0), default                                         \
                     : __builtin_classify_type(value) >= OFFZE_DETAIL_CLASS_POINTER)),             \
        sizeof(value), __alignof(__typeof__(value)));

/* It describes what a pointer points to, and any other parameter itself. */
#define OFFZE_DETAIL_DESCRIBE(name)                                                                \
    OFFZE_DETAIL_DESCRIBE_VALUE(*__builtin_choose_expr(                                            \
        __builtin_classify_type(name) == OFFZE_DETAIL_CLASS_POINTER, name, &name))
#define OFFZE_DETAIL_DESCRIBE_AS(code) offze_detail_describe(OFFZE_DETAIL_TYPE_##code, 0, 0);

#define OFFZE_DETAIL_SPARE(name) __attribute__((weak, nodebug)) __constant char name = 0;

#endif
#endif
