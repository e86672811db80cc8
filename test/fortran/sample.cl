#include <offze/kernel.h>

typedef struct {
    float x, y;
    int id;
} particle;

typedef struct {
    float values[100];
} table;

kernel void axpy(float a, global const float *x, global float *y)
{
    y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void every_kind(global long *out, char c, ushort s, uint u, long l, float3 f, int2 v,
                       particle p, table t, local int *scratch)
{
    scratch[0] = p.id;
    long values[] = {c, s, u, l, f.x, f.z, v.y, p.y, scratch[0], t.values[99]};
    for (int i = 0; i < 10; i++)
        out[i] = values[i];
}

/* Parameters whose names Fortran cannot keep. */
kernel void awkward(global uint *queue, int n, int N, int _x, int size, int c_float)
{
    *queue = n + 10 * N + 100 * _x + 1000 * size + 10000 * c_float;
}

kernel void rotate_where(global float2 *z, global int *mask, float2 by, int inverted)
{
    size_t i = get_global_id(0);
    if (mask[i] != inverted)
        z[i] = (float2)(z[i].x * by.x - z[i].y * by.y, z[i].x * by.y + z[i].y * by.x);
    mask[i] = !mask[i];
}

OFFZE_SETTABLE constant int primes[4] = {0};

kernel void read_primes(global int *out)
{
    *out = primes[0] * primes[3];
}

kernel void unpack(global float *out, float3 three, float4 four)
{
    vstore3(three, 0, out);
    vstore4(four, 0, out + 3);
}
