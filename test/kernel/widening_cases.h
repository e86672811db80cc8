/* Narrow integers that are computed with in a wider type. A vectorizer has an instruction for each
 * of these forms, and must keep the signs apart. The host and the kernels share this text. */
#include <stdint.h>

enum { WIDENING_RESULTS = 7 };

#define WIDENING_RESULTS_OF(Narrow, Wide, a, b, results, stride)                                   \
    do {                                                                                           \
        const int bits = 8 * (int)sizeof(Narrow);                                                  \
        (results)[0 * (stride)] = (Narrow)((Wide)(a) * (b) >> bits);                               \
        (results)[1 * (stride)] = (Narrow)((Wide)(a) * (b) >> (bits - 1));                         \
        (results)[2 * (stride)] = (Narrow)((((Wide)(a) * (b) >> (bits - 2)) + 1) >> 1);            \
        (results)[3 * (stride)] = (Narrow)(((Wide)(a) + (b)) >> 1);                                \
        (results)[4 * (stride)] = (Narrow)(((Wide)(a) + (b) + 1) >> 1);                            \
        (results)[5 * (stride)] = (Narrow)(((Wide)(a)*8 - (b)) >> 4);                              \
        (results)[6 * (stride)] = (Narrow)((Wide)(a) / 7 + (Wide)(b) % 5);                         \
    } while (0)

#define WIDENING_CASES(X)                                                                          \
    X(char_in_int, int8_t, int32_t)                                                                \
    X(char_in_long, int8_t, int64_t)                                                               \
    X(uchar_in_int, uint8_t, int32_t)                                                              \
    X(uchar_in_ulong, uint8_t, uint64_t)                                                           \
    X(short_in_int, int16_t, int32_t)                                                              \
    X(short_in_long, int16_t, int64_t)                                                             \
    X(ushort_in_uint, uint16_t, uint32_t)                                                          \
    X(ushort_in_long, uint16_t, int64_t)                                                           \
    X(int_in_long, int32_t, int64_t)                                                               \
    X(uint_in_ulong, uint32_t, uint64_t)
