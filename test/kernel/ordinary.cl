/* C as it is written for hosts, in OpenCL C 1.2. Each kernel is a case of language_test.c. */
#include <limits.h>
#include <stdint.h>

#define CASE(name) kernel void name(global long *out, global const long *in)
#define WIDE(number) number##ULL

typedef struct {
    long count;
    unsigned long int long spare;
} cell;

CASE(long_long)
{
    out[0] = 1ULL << in[0];
    out[1] = (in[1] * WIDE(0x9E3779B97F4A7C15)) >> 25;
    out[2] = sizeof(cell) + 100 * sizeof(1ll);
    out[3] = ((global const cell *)in)[1].count;
    out[4] = LLONG_MAX, out[5] = ULLONG_MAX >> 1 == INT64_MAX;
    out[6] = max((long long)in[0], 7LL) + __builtin_popcountll(~0ULL);
    out[7] = (uint8_t)in[2] + (int8_t)in[2] + sizeof(intmax_t);
}

CASE(half_without_a_pragma)
{
    half h = in[0];
    out[0] = h * h;
}

CASE(constant_rows)
{
    float s = in[0], r[3][3] = {{s, 0, 0}, {0, s, 0}, {0, 0, 1}};
    out[0] = r[0][0] + r[1][1] + r[in[1]][in[1]];
}

#pragma OPENCL EXTENSION __cl_clang_bitfields : enable

typedef struct {
    uint a : 12, b : 12;
    uchar after;
} three_bytes;

typedef struct __attribute__((packed)) {
    uchar before;
    int a : 29, b : 31, c : 30, d : 27, e : 17;
    uchar after;
} seventeen_bytes;

CASE(bit_fields)
{
    three_bytes small = {0, 0, 9};
    seventeen_bytes large = {5, 1, 2, 3, 4, 5, 6};
    small.a = in[0], small.b = in[1];
    large.c = in[2], large.e = in[3];
    out[0] = small.a, out[1] = small.b, out[2] = small.after;
    out[3] = large.b, out[4] = large.c, out[5] = large.d, out[6] = large.e;
    out[7] = 10 * large.before + large.after;
}

typedef struct state {
    constant struct state *next;
    long value;
} state;

extern constant state odd[];
constant state even[2] = {{&even[1], 1}, {odd, 2}};
constant state odd[1] = {{even, 3}};
constant state *constant start = &even[1];

CASE(tables_that_point_to_themselves)
{
    constant state *at = start;
    for (int i = 0; i < in[0]; i++, at = at->next)
        out[i] = at->value;
}

constant long seven = 7, nine = 9;
constant long *constant nowhere[3] = {0};
constant long *constant row[2] = {&seven, &nine};
constant long *constant rows[3][2] = {{&seven, &nine}, {0, 0}, {0, &seven}};

CASE(arrays_of_null_and_shared_pointers)
{
    out[0] = !nowhere[in[2]], out[1] = *row[in[1]], out[2] = *rows[in[0]][in[1]];
    out[3] = !rows[in[1]][in[1]], out[4] = *rows[in[2]][in[1]];
}

CASE(bits_of_a_constant_vector)
{
    const char16 bytes = (char16)in[0];
    out[0] = (as_char16((uint4)(0xff00ff00)) || bytes).s1;
    out[1] = (as_char16((uint4)(0xff00ff00)) || bytes).s2;
}

/* The conversion rounds up in every round, though only a phi uses its result. */
CASE(rounding_in_a_loop)
{
    int value = 0;
    for (int i = 0; i < in[0]; i++)
        value = convert_int_rtp(value + 0.25f);
    out[0] = value;
}

CASE(jumps_against_the_order_of_the_source)
{
    long sum = 0, step;
    goto last;
middle:
    sum += step;
    if (sum < in[0])
        goto middle;
    out[0] = sum;
    return;
last:
    step = in[1];
    goto middle;
}
