/* What lets the public macros read the same in C11 and C++17. Not for direct use. */
#ifndef OFFZE_DETAIL_H
#define OFFZE_DETAIL_H

#define OFFZE_API __attribute__((visibility("default")))

#define OFFZE_DETAIL_FOURTH(a, b, c, d, ...) d

#ifndef __cplusplus

#define OFFZE_BEGIN_DECLARATIONS
#define OFFZE_END_DECLARATIONS

#define OFFZE_DETAIL_LITERAL(T, ...) ((T){__VA_ARGS__})
#define OFFZE_DETAIL_CAST(T, value) ((T)(value))

/* The address of a copy that lasts to the end of the block. An array, so that a struct fits too. */
#define OFFZE_DETAIL_COPY(T, value) ((const void *)(__typeof__(T)[1]){value})

#define OFFZE_DETAIL_DESC(T, ...)                                                                  \
    (&(T){.struct_size = sizeof(T), .site = {__FILE__, __LINE__}, __VA_ARGS__})

/* A descriptor whose `count` is OFFZE_ALL unless it is given, which a compiler would warn of. */
#define OFFZE_DETAIL_COUNTED_DESC(T, ...)                                                          \
    __builtin_choose_expr(sizeof(__extension__({                                                   \
                              _Pragma("GCC diagnostic push")                                       \
                                  _Pragma("GCC diagnostic ignored \"-Woverride-init\"") 0;         \
                          })),                                                                     \
                          OFFZE_DETAIL_DESC(T, .count = OFFZE_ALL, __VA_ARGS__),                   \
                          __extension__({ _Pragma("GCC diagnostic pop") 0; }))

/* clang-format off */
#define OFFZE_DETAIL_KIND(T)                                                                       \
    _Generic(*(__typeof__(T) *)0,                                                                  \
        char: (char)-1 < 0 ? OFFZE_TYPE_SIGNED : OFFZE_TYPE_UNSIGNED,                              \
        signed char: OFFZE_TYPE_SIGNED, unsigned char: OFFZE_TYPE_UNSIGNED,                        \
        short: OFFZE_TYPE_SIGNED,       unsigned short: OFFZE_TYPE_UNSIGNED,                       \
        int: OFFZE_TYPE_SIGNED,         unsigned: OFFZE_TYPE_UNSIGNED,                             \
        long: OFFZE_TYPE_SIGNED,        unsigned long: OFFZE_TYPE_UNSIGNED,                        \
        long long: OFFZE_TYPE_SIGNED,   unsigned long long: OFFZE_TYPE_UNSIGNED,                   \
        _Bool: OFFZE_TYPE_UNSIGNED,                                                                \
        float: OFFZE_TYPE_FLOAT,        double: OFFZE_TYPE_FLOAT,                                  \
        default: OFFZE_TYPE_OTHER)
#define OFFZE_DETAIL_IS_CONST(T) _Generic((__typeof__(T) *)0, const __typeof__(T) *: 1, default: 0)
/* clang-format on */

#else

#include <type_traits>

#define OFFZE_BEGIN_DECLARATIONS extern "C" {
#define OFFZE_END_DECLARATIONS }

/* A temporary lasts to the end of the full expression. */
template <class T> const T *offze_detail_address(const T &temporary)
{
    return &temporary;
}

template <class T> constexpr int offze_detail_kind()
{
    if constexpr (std::is_enum_v<T>)
        return offze_detail_kind<std::underlying_type_t<T>>();
    else if constexpr (std::is_integral_v<T>)
        return std::is_signed_v<T> ? 1 : 2;
    else
        return std::is_floating_point_v<T> && sizeof(T) <= sizeof(double) ? 3 : 0;
}

#define OFFZE_DETAIL_LITERAL(T, ...) (T{__VA_ARGS__})
#define OFFZE_DETAIL_CAST(T, value) (static_cast<T>(value))
#define OFFZE_DETAIL_COPY(T, value) offze_detail_address<T>(value)
#define OFFZE_DETAIL_KIND(T) static_cast<offze_type_kind>(offze_detail_kind<T>())
#define OFFZE_DETAIL_IS_CONST(T) std::is_const_v<T>

/* C++17 has no designators, so each `.field = value` becomes an assignment. A 25th is an error. */
#define OFFZE_DETAIL_SET4(a, b, c, d)                                                              \
    (void)(offze_desc a), (void)(offze_desc b), (void)(offze_desc c), (void)(offze_desc d);
#define OFFZE_DETAIL_SET12(a, b, c, d, e, f, g, h, i, j, k, l, next, ...)                          \
    static_assert(sizeof #next == 1, "a descriptor has too many fields");                          \
    OFFZE_DETAIL_SET4(a, b, c, d)                                                                  \
    OFFZE_DETAIL_SET4(e, f, g, h)                                                                  \
    OFFZE_DETAIL_SET4(i, j, k, l)
#define OFFZE_DETAIL_SET24(a, b, c, d, e, f, g, h, i, j, k, l, ...)                                \
    OFFZE_DETAIL_SET12(a, b, c, d, e, f, g, h, i, j, k, l, , ) OFFZE_DETAIL_SET12(__VA_ARGS__)
#define OFFZE_DETAIL_DESC(T, ...)                                                                  \
    offze_detail_address([&] {                                                                     \
        T offze_desc{};                                                                            \
        offze_desc.struct_size = sizeof(T);                                                        \
        offze_desc.site = offze_site{__FILE__, __LINE__};                                          \
        OFFZE_DETAIL_SET24(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , )        \
        return offze_desc;                                                                         \
    }())
#define OFFZE_DETAIL_COUNTED_DESC(T, ...) OFFZE_DETAIL_DESC(T, .count = OFFZE_ALL, __VA_ARGS__)

#endif
#endif
