/* Kernels that hand their arguments back. */

kernel void scalars(global long *out, char a, long b, uchar c, short d, float e, ushort f, int g,
                    ulong h, uint i)
{
    long all[] = {a, b, c, d, as_int(e), f, g, h, i};
    for (int k = 0; k < 9; k++)
        out[k] = all[k];
}

kernel void vectors(global float *out, char2 a, float3 b, uchar c, long2 d, float4 e, short8 f)
{
    vstore2(convert_float2(a), 0, out);
    vstore3(b, 0, out + 2);
    out[5] = c;
    vstore2(convert_float2(d), 0, out + 6);
    vstore4(e, 0, out + 8);
    vstore8(convert_float8(f), 0, out + 12);
}

typedef struct {
    uchar bytes[3];
} tiny;

typedef struct {
    char tag;
    long id;
    tiny inner;
    float weights[5];
    short last;
} record;

/* Each item changes its own copy of the arguments. */
kernel void structs(global record *out, tiny small, record large, char after)
{
    size_t i = get_global_id(0);
    large.inner = small;
    large.weights[i % 5] += (float)after;
    out[i] = large;
}

constant uint primes[] = {2, 3, 5, 7, 11};

kernel void look_up(global uint *out, constant uint *table)
{
    size_t i = get_global_id(0);
    out[i] = table[i] * primes[i % 5];
}

kernel void value_or(global int *out, global const int *optional, int fallback)
{
    *out = optional ? *optional : fallback;
}

typedef struct {
    uint count;
    ulong address; /* a pointer that the signature does not show */
} span;

kernel void double_span(span values)
{
    for (uint i = 0; i < values.count; i++)
        ((global uint *)values.address)[i] *= 2;
}

typedef struct node {
    global const struct node *next;
    long value;
} node;

kernel void sum_list(global long *sum, global const node *first)
{
    for (*sum = 0; first; first = first->next)
        *sum += first->value;
}

kernel void double_quad(global float4 *quad)
{
    *quad *= 2;
}
