/* Seeded arrays of each type of number, and the sizes to try. */
#ifndef OFZ_TEST_ALGORITHMS_NUMBERS_H
#define OFZ_TEST_ALGORITHMS_NUMBERS_H

#include <math.h>

#include <offze/algorithms.h>

#include "support/fixture.h"
#include "support/host.h"

/* Around the sizes of a vector, a sub-group, a round and a portion, and then a seeded one. */
static inline size_t size_to_try(size_t index, uint64_t *seed)
{
    static const size_t awkward[] = {0,   1,    2,    3,    5,    31,   33,    127,
                                     513, 2047, 2048, 4097, 8192, 8193, 32769, 100003};
    const size_t limit = number_from_environment(
        "OFFZE_TEST_ELEMENTS", selected_info()->backend == OFFZE_BACKEND_CPU ? 300000 : 9000000);
    return index < COUNT_OF(awkward) ? awkward[index] : random_below(seed, limit);
}

enum { SIZES = 18, TYPES = 6 };

static inline offze_type type_to_try(size_t index)
{
    const offze_type types[TYPES] = {OFFZE_TYPE(int32_t), OFFZE_TYPE(uint32_t),
                                     OFFZE_TYPE(int64_t), OFFZE_TYPE(uint64_t),
                                     OFFZE_TYPE(float),   OFFZE_TYPE(double)};
    return types[index];
}

/* The last is double. */
static inline size_t types_to_try(void)
{
    return TYPES - !device_has(OFFZE_FEATURE_FP64);
}

/* A long double holds every value of every type. */
static inline long double number_at(offze_type type, const void *array, size_t i)
{
    if (type.kind == OFFZE_TYPE_FLOAT)
        return type.size == 4 ? ((const float *)array)[i] : ((const double *)array)[i];
    if (type.kind == OFFZE_TYPE_SIGNED)
        return type.size == 4 ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
    return type.size == 4 ? ((const uint32_t *)array)[i] : ((const uint64_t *)array)[i];
}

/* An integer gets the low bits, and a real number the signed value. */
static inline void set_number(offze_type type, void *array, size_t i, uint64_t bits)
{
    if (type.kind != OFFZE_TYPE_FLOAT)
        memcpy((char *)array + i * type.size, &bits, type.size);
    else if (type.size == 4)
        ((float *)array)[i] = (float)(int64_t)bits;
    else
        ((double *)array)[i] = (double)(int64_t)bits;
}

static inline long double as_number(offze_type type, uint64_t bits)
{
    union {
        uint64_t u64;
        int64_t s64;
        uint32_t u32;
        int32_t s32;
        float f32;
        double f64;
    } element;
    set_number(type, &element, 0, bits);
    return number_at(type, &element, 0);
}

static inline long double identity_of(offze_type type, offze_operation operation)
{
    uint64_t sign = type.kind == OFFZE_TYPE_SIGNED ? UINT64_C(1) << (8 * type.size - 1) : 0;
    if (operation != OFFZE_MIN && operation != OFFZE_MAX)
        return 0;
    if (type.kind == OFFZE_TYPE_FLOAT)
        return operation == OFFZE_MIN ? INFINITY : -INFINITY;
    return as_number(type, operation == OFFZE_MIN ? ~sign : sign);
}

/* Integers use all their bits. Real numbers are from -1 to 1 where their sums must be exact. */
static inline uint64_t seeded_bits(offze_type type, offze_operation operation, uint64_t *seed)
{
    bool is_summed = operation == OFFZE_SUM || operation == OFFZE_DOT;
    return type.kind == OFFZE_TYPE_FLOAT && is_summed ? random_below(seed, 3) - 1
                                                      : random_bits(seed);
}

static inline void *new_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    assert_non_null(array);
    return array;
}

static inline offze_buffer *buffer_over(offze_type type, void *host, size_t count)
{
    return new_buffer(
        &(offze_buffer_desc){.type = type, .range = OFFZE_RANGE(count), .host = host});
}

#endif
