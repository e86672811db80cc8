#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void tick(global uint *out, global const uint *a, uint factor, uint repeat)
{
    size_t i = get_global_id(0);
    out[i] += a[i] * factor + repeat;
}

kernel void copy(global double *restrict out, global const double *restrict a)
{
    size_t i = get_global_id(0);
    out[i] = a[i];
}

kernel void mul(global double *restrict out, global const double *restrict a, double scalar)
{
    size_t i = get_global_id(0);
    out[i] = scalar * a[i];
}

kernel void add(global double *restrict out, global const double *restrict a,
                global const double *restrict b)
{
    size_t i = get_global_id(0);
    out[i] = a[i] + b[i];
}

kernel void triad(global double *restrict out, global const double *restrict a,
                  global const double *restrict b, double scalar)
{
    size_t i = get_global_id(0);
    out[i] = a[i] + scalar * b[i];
}

kernel void math(global double *restrict out, global const double *restrict a)
{
    size_t i = get_global_id(0);
    out[i] = exp(-a[i]) * sin(a[i]) + log(1 + a[i]);
}

kernel void stencil(global float *restrict out, global const float *restrict a, float centre,
                    float neighbour)
{
    size_t row = get_global_size(0) + 2;
    size_t i = (get_global_id(1) + 1) * row + get_global_id(0) + 1;
    out[i] = centre * a[i] + neighbour * (a[i - 1] + a[i + 1] + a[i - row] + a[i + row]);
}

static float sum_of_8(float8 lanes)
{
    float4 halves = lanes.lo + lanes.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

static float sum_of_16(float16 lanes)
{
    return sum_of_8(lanes.lo + lanes.hi);
}

/* Each body meets LANES others at a time. */
#define NBODY(LANES)                                                                               \
    kernel void nbody_##LANES(global float *restrict out, global const float *restrict a,          \
                              float softening)                                                     \
    {                                                                                              \
        typedef float##LANES lanes;                                                                \
        uint n = get_global_size(0), i = get_global_id(0), blocks = n / LANES;                     \
        global const lanes *x = (global const lanes *)a, *y = x + blocks, *z = y + blocks;         \
        global const lanes *mass = z + blocks;                                                     \
        float3 own = (float3)(a[i], a[n + i], a[2 * n + i]);                                       \
        lanes pull_x = 0, pull_y = 0, pull_z = 0;                                                  \
        for (uint j = 0; j < blocks; j++) {                                                        \
            lanes dx = x[j] - own.x, dy = y[j] - own.y, dz = z[j] - own.z;                         \
            lanes inverse = rsqrt(dx * dx + (dy * dy + (dz * dz + softening)));                    \
            lanes strength = mass[j] * inverse * inverse * inverse;                                \
            pull_x += dx * strength;                                                               \
            pull_y += dy * strength;                                                               \
            pull_z += dz * strength;                                                               \
        }                                                                                          \
        out[i] = sum_of_##LANES(pull_x);                                                           \
        out[n + i] = sum_of_##LANES(pull_y);                                                       \
        out[2 * n + i] = sum_of_##LANES(pull_z);                                                   \
    }

NBODY(8)  /* for a GPU, like its peer */
NBODY(16) /* for a CPU, whose peer has the widest vectors that the processor does */
