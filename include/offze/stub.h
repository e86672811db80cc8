/* What generated stubs are made of: it checks their arguments when the caller is compiled, and
 * turns each into an offze_arg. Not for direct use. */
#ifndef OFFZE_STUB_H
#define OFFZE_STUB_H

#include <offze/launch.h>
#include <offze/vectors.h>

/* How like the kernel's type T the caller's type U must be. The first six ask for the size of T,
 * and have a bit for each offze_type_kind that will do. */
#define OFFZE_DETAIL_LIKE_STRUCT 1
#define OFFZE_DETAIL_LIKE_SIGNED 2
#define OFFZE_DETAIL_LIKE_UNSIGNED 4
#define OFFZE_DETAIL_LIKE_INTEGER 6
#define OFFZE_DETAIL_LIKE_FLOAT 8
#define OFFZE_DETAIL_LIKE_SIZE 15
#define OFFZE_DETAIL_LIKE_EXACTLY 16
#define OFFZE_DETAIL_LIKE_ANYTHING 32

#define OFFZE_DETAIL_IS_LIKE(like, T, U)                                                           \
    ((like) == OFFZE_DETAIL_LIKE_ANYTHING || OFFZE_DETAIL_IS_SAME(T, U) ||                         \
     (sizeof(U) == sizeof(T) && (((like) >> OFFZE_DETAIL_KIND(U)) & 1)))

/* The same bundle may be defined by several objects of one program, and the linker keeps one. */
#define OFFZE_DETAIL_HIDDEN __attribute__((visibility("hidden")))
#define OFFZE_DETAIL_EXPORTED __attribute__((visibility("default")))
#define OFFZE_DETAIL_MERGED __attribute__((weak))

static inline offze_arg offze_detail_arg(offze_arg_kind kind, uint16_t type, size_t size,
                                         const void *data)
{
    const offze_arg arg = {kind, type, 0, size, data};
    return arg;
}

#ifdef __cplusplus

/* In C++ a stub's parameters each have a type that converts from just what they accept. */
#include <cstddef>

#define OFFZE_DETAIL_IS_SAME(T, U) std::is_same_v<T, std::remove_cv_t<U>>

template <class T, int like, bool writes, class U> constexpr bool offze_detail_suits_pointer()
{
    if constexpr (writes && std::is_const_v<U>)
        return false;
    else if constexpr (std::is_same_v<U, offze_buffer> || std::is_void_v<U>)
        return true;
    else
        return OFFZE_DETAIL_IS_LIKE(like, T, U);
}

/* The constructor with an ellipsis is chosen last, so NULL is still a pointer. */
#define OFFZE_DETAIL_POINTER_TYPE(name, T, like, writes, message)                                  \
    namespace                                                                                      \
    {                                                                                              \
    struct name : offze_arg {                                                                      \
        name(std::nullptr_t) : offze_arg{OFFZE_ARG_POINTER, 0, 0, 0, nullptr}                      \
        {                                                                                          \
        }                                                                                          \
        template <class U>                                                                         \
        name(U *offze_pointer)                                                                     \
            : offze_arg{std::is_same_v<U, offze_buffer> ? OFFZE_ARG_BUFFER : OFFZE_ARG_POINTER, 0, \
                        0, 0, offze_pointer}                                                       \
        {                                                                                          \
            static_assert(offze_detail_suits_pointer<T, like, writes, U>(), message);              \
        }                                                                                          \
        template <bool is_pointer = false> name(...)                                               \
        {                                                                                          \
            static_assert(is_pointer, message);                                                    \
        }                                                                                          \
    };                                                                                             \
    }

#define OFFZE_DETAIL_VALUE_TYPE(name, T, like, message)                                            \
    namespace                                                                                      \
    {                                                                                              \
    struct name : offze_arg {                                                                      \
        template <class U>                                                                         \
        name(const U &offze_value) : offze_arg{OFFZE_ARG_VALUE, 0, 0, sizeof(U), &offze_value}     \
        {                                                                                          \
            static_assert(                                                                         \
                (std::is_class_v<U> || std::is_union_v<U>)&&OFFZE_DETAIL_IS_LIKE(like, T, U),      \
                message);                                                                          \
        }                                                                                          \
    };                                                                                             \
    }

#else

/* In C a macro of the stub's name converts them. */
#define OFFZE_DETAIL_IS_SAME(T, U) __builtin_types_compatible_p(T, U)
#define OFFZE_DETAIL_POINTER_TYPE(name, T, like, writes, message) typedef offze_arg name;
#define OFFZE_DETAIL_VALUE_TYPE(name, T, like, message) typedef offze_arg name;

/* Each check gives one error, its own message: what follows it is valid for any argument. Unlike a
 * mismatch with a prototype, which may be a mere warning, it cannot be passed over. */
#define OFFZE_DETAIL_CHECKED(condition, message, value)                                            \
    __builtin_choose_expr(sizeof(__extension__({                                                   \
                              _Static_assert(condition, message);                                  \
                              0;                                                                   \
                          })),                                                                     \
                          value, 0)

/* The type classes of gcc and clang: 5 is a pointer or an array, 12 a struct and 13 a union. */
#define OFFZE_DETAIL_IS_POINTER(value) (__builtin_classify_type(value) == 5)
#define OFFZE_DETAIL_IS_RECORD(value) (__builtin_classify_type(value) / 2 == 12 / 2)

#define OFFZE_DETAIL_IS_NUMBER(value)                                                              \
    (!OFFZE_DETAIL_IS_POINTER(value) && !OFFZE_DETAIL_IS_RECORD(value))
#define OFFZE_DETAIL_NUMBER(message, value)                                                        \
    OFFZE_DETAIL_CHECKED(OFFZE_DETAIL_IS_NUMBER(value), message,                                   \
                         __builtin_choose_expr(OFFZE_DETAIL_IS_NUMBER(value), value, 0))

/* clang-format off */
#define OFFZE_DETAIL_OR_NULL(pointer)                                                              \
    __builtin_choose_expr(OFFZE_DETAIL_IS_POINTER(pointer), pointer, (void *)0)

/* Something of the type of `pointer` that has no side effects, and is not an array. */
#define OFFZE_DETAIL_NULL_AS(pointer) ((__typeof__(1 ? OFFZE_DETAIL_OR_NULL(pointer) : 0))0)

/* What `pointer` points to. Handles and untyped pointers count as pointing to a T. */
#define OFFZE_DETAIL_POINTEE(T, pointer)                                                           \
    __typeof__(*_Generic(OFFZE_DETAIL_NULL_AS(pointer),                                            \
        offze_buffer *: (__typeof__(T) *)0,                                                        \
        void *: (__typeof__(T) *)0,                                                                \
        const void *: (const __typeof__(T) *)0,                                                    \
        offze_queue *: (__typeof__(T) *)0,                                                         \
        offze_event *: (__typeof__(T) *)0,                                                         \
        default: OFFZE_DETAIL_NULL_AS(pointer)))

#define OFFZE_DETAIL_POINTER(T, like, writes, message, pointer)                                    \
    OFFZE_DETAIL_CHECKED(                                                                          \
        OFFZE_DETAIL_IS_POINTER(pointer) &&                                                        \
            _Generic(OFFZE_DETAIL_NULL_AS(pointer),                                                \
                     offze_queue *: 0, offze_event *: 0, default: 1) &&                            \
            OFFZE_DETAIL_IS_LIKE(like, T, OFFZE_DETAIL_POINTEE(T, pointer)) &&                     \
            !((writes) && OFFZE_DETAIL_IS_CONST(OFFZE_DETAIL_POINTEE(T, pointer))),                \
        message,                                                                                   \
        offze_detail_arg(_Generic(OFFZE_DETAIL_NULL_AS(pointer),                                   \
                                  offze_buffer *: OFFZE_ARG_BUFFER, default: OFFZE_ARG_POINTER),   \
                         0, 0, OFFZE_DETAIL_OR_NULL(pointer)))
/* clang-format on */

/* `pieces` is one struct or vector in parentheses; the builtin rejects two. */
#define OFFZE_DETAIL_VALUE(T, like, message, pieces)                                               \
    OFFZE_DETAIL_ONE_VALUE(T, like, message,                                                       \
                           (__builtin_choose_expr(1, OFFZE_DETAIL_UNPACK pieces, 0)))
#define OFFZE_DETAIL_ONE_VALUE(T, like, message, value)                                            \
    OFFZE_DETAIL_CHECKED(                                                                          \
        OFFZE_DETAIL_IS_RECORD(*(__typeof__(value) *)0) &&                                         \
            OFFZE_DETAIL_IS_LIKE(like, T, __typeof__(value)),                                      \
        message, offze_detail_arg(OFFZE_ARG_VALUE, 0, sizeof(T), (__typeof__(value)[1]){value}))

#define OFFZE_DETAIL_EXACTLY(T, message, value)                                                    \
    OFFZE_DETAIL_CHECKED(                                                                          \
        OFFZE_DETAIL_IS_SAME(T, __typeof__(value)), message,                                       \
        __builtin_choose_expr(OFFZE_DETAIL_IS_SAME(T, __typeof__(value)), value, *(T *)0))

/* The preprocessor cuts (offze_int2){1, 2} at its comma. Given the arguments from a struct or
 * vector on, and a last `~`, this puts that argument's pieces in parentheses: the first piece
 * alone, unless it starts like a compound literal, and then all but those that the macro `drop`
 * drops. */
#define OFFZE_DETAIL_GATHER(drop, first, ...)                                                      \
    OFFZE_DETAIL_GATHER_N(OFFZE_DETAIL_IF_LITERAL(first, drop(__VA_ARGS__), 1), (first),           \
                          __VA_ARGS__)
#define OFFZE_DETAIL_GATHER_N(count, ...) OFFZE_DETAIL_GATHER_PASTE(count, __VA_ARGS__)
#define OFFZE_DETAIL_GATHER_PASTE(count, ...) OFFZE_DETAIL_TAKE##count(__VA_ARGS__)

/* A piece in which something follows the first parentheses makes the list one longer; a piece that
 * is all in parentheses makes it two longer. */
#define OFFZE_DETAIL_IF_LITERAL(piece, yes, no)                                                    \
    OFFZE_DETAIL_CALL(OFFZE_DETAIL_FOURTH, OFFZE_DETAIL_OPENS piece(), no, yes, no, ~)
#define OFFZE_DETAIL_OPENS(...) ~, OFFZE_DETAIL_ENDS
#define OFFZE_DETAIL_ENDS(...) ~, ~

#define OFFZE_DETAIL_CALL(macro, ...) macro(__VA_ARGS__)
#define OFFZE_DETAIL_UNPACK(...) __VA_ARGS__

/* clang-format off */
#define OFFZE_DETAIL_COUNT(...)                                                                    \
    OFFZE_DETAIL_33RD(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
                      16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define OFFZE_DETAIL_33RD(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p,                          \
                          A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, count, ...) count

#define OFFZE_DETAIL_TAKE1(...) __VA_ARGS__
#define OFFZE_DETAIL_TAKE2(t, p, ...) OFFZE_DETAIL_TAKE1((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE3(t, p, ...) OFFZE_DETAIL_TAKE2((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE4(t, p, ...) OFFZE_DETAIL_TAKE3((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE5(t, p, ...) OFFZE_DETAIL_TAKE4((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE6(t, p, ...) OFFZE_DETAIL_TAKE5((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE7(t, p, ...) OFFZE_DETAIL_TAKE6((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE8(t, p, ...) OFFZE_DETAIL_TAKE7((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE9(t, p, ...) OFFZE_DETAIL_TAKE8((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE10(t, p, ...) OFFZE_DETAIL_TAKE9((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE11(t, p, ...) OFFZE_DETAIL_TAKE10((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE12(t, p, ...) OFFZE_DETAIL_TAKE11((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE13(t, p, ...) OFFZE_DETAIL_TAKE12((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE14(t, p, ...) OFFZE_DETAIL_TAKE13((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE15(t, p, ...) OFFZE_DETAIL_TAKE14((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE16(t, p, ...) OFFZE_DETAIL_TAKE15((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE17(t, p, ...) OFFZE_DETAIL_TAKE16((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE18(t, p, ...) OFFZE_DETAIL_TAKE17((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE19(t, p, ...) OFFZE_DETAIL_TAKE18((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE20(t, p, ...) OFFZE_DETAIL_TAKE19((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE21(t, p, ...) OFFZE_DETAIL_TAKE20((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE22(t, p, ...) OFFZE_DETAIL_TAKE21((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE23(t, p, ...) OFFZE_DETAIL_TAKE22((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE24(t, p, ...) OFFZE_DETAIL_TAKE23((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE25(t, p, ...) OFFZE_DETAIL_TAKE24((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE26(t, p, ...) OFFZE_DETAIL_TAKE25((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE27(t, p, ...) OFFZE_DETAIL_TAKE26((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE28(t, p, ...) OFFZE_DETAIL_TAKE27((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE29(t, p, ...) OFFZE_DETAIL_TAKE28((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE30(t, p, ...) OFFZE_DETAIL_TAKE29((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE31(t, p, ...) OFFZE_DETAIL_TAKE30((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
#define OFFZE_DETAIL_TAKE32(t, p, ...) OFFZE_DETAIL_TAKE31((OFFZE_DETAIL_UNPACK t, p), __VA_ARGS__)
/* clang-format on */

#endif
#endif
