/* See plain.h. */
#ifdef __OPENCL_C_VERSION__
#include <offze/kernel.h>
#define SHARED local
#define BLOCK_SUM(value, scratch) offze_group_reduce_sum(value, scratch)
#define PLAIN_KERNEL(name, T)                                                                      \
    kernel void name(global T *restrict out, global const T *restrict in, uint n)
#endif

enum { TILE = 16 };

PLAIN_KERNEL(tiled_product, float)
{
    SHARED float a[TILE][TILE], b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a[y][x] = in[row * n + start + x];
        b[y][x] = in[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}

PLAIN_KERNEL(transpose, float)
{
    SHARED float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];
}

PLAIN_KERNEL(sparse_product, double)
{
    uint row = get_global_id(0);
    double sum = 0;
    for (uint k = 0; k < 8 + row / 64 % 8; k++) {
        double value = in[k * n + row];
        sum += value * in[(row + (uint)(value * 4096)) % n];
    }
    out[row] = sum;
}

PLAIN_KERNEL(cube_stencil, float)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), plane = n * n;
    size_t i = z * plane + y * n + x;
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
        out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] +
                                        in[i - plane] + in[i + plane]);
}

PLAIN_KERNEL(prime_update, float)
{
    size_t i = get_global_id(0);
    if (i < n)
        out[i] = 2 * in[i] + 1;
}

PLAIN_KERNEL(prime_linear_id, float)
{
    size_t i = offze_global_linear_id();
    if (i < n)
        out[i] = in[i] * in[i];
}

PLAIN_KERNEL(pair_forces, float)
{
    uint i = get_global_id(0);
    float x = in[4 * i], y = in[4 * i + 1], z = in[4 * i + 2], energy = 0;
    for (uint j = 0; j < 2048; j++) {
        float dx = in[4 * j] - x, dy = in[4 * j + 1] - y, dz = in[4 * j + 2] - z;
        float squared = dx * dx + dy * dy + dz * dz + 0.01f;
        energy += in[4 * j + 3] / (squared * sqrt(squared));
    }
    out[i] = energy;
}

PLAIN_KERNEL(escape_time, float)
{
    int column = get_global_id(0), row = get_global_id(1), steps = 0;
    float re = 3.0f * column / n - 2, im = 3.0f * row / n - 1.5f, x = 0, y = 0;
    while (steps < 256 && x * x + y * y < 4) {
        float next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        steps++;
    }
    out[row * n + column] = steps;
}

PLAIN_KERNEL(convolution, float)
{
    const float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    int x = get_global_id(0), y = get_global_id(1), last = n - 1;
    float sum = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            sum += weights[j + 2] * weights[i + 2] *
                   in[min(max(y + j, 0), last) * n + min(max(x + i, 0), last)];
    out[y * n + x] = sum;
}

PLAIN_KERNEL(block_sum, float)
{
    SHARED float scratch[256];
    float sum = BLOCK_SUM(in[get_global_id(0)], scratch);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = sum;
}

PLAIN_KERNEL(warp_scan, float)
{
    size_t i = get_global_id(0);
    out[i] = sub_group_scan_inclusive_add(in[i]);
}

PLAIN_KERNEL(histogram, double)
{
    double value = in[get_global_id(0)];
    offze_atomic_add(&out[(int)(value * 16384)], value);
}

PLAIN_KERNEL(option_prices, double)
{
    size_t i = get_global_id(0);
    double spot = 50 + 100 * in[i], years = 0.5 + in[n - 1 - i], spread = 0.3 * pow(years, 0.45);
    double d = (log(spot / 100) + 0.065 * years) / spread;
    out[i] = 0.5 * spot * erfc(-d * 0.7071) - 50 * exp(-0.02 * years) * erfc((spread - d) * 0.7071);
}

PLAIN_KERNEL(double_waves, double)
{
    size_t i = get_global_id(0);
    double sum = 0;
    for (int k = 1; k <= 16; k++)
        sum += sin(k * in[i]) * cos(k + in[i]);
    out[i] = sum;
}

PLAIN_KERNEL(float_waves, float)
{
    size_t i = get_global_id(0);
    float sum = 0;
    for (int k = 1; k <= 16; k++)
        sum += sin(k * in[i]) * cos(k + in[i]);
    out[i] = sum;
}

PLAIN_KERNEL(activations, float)
{
    size_t i = get_global_id(0);
    float x = in[i];
    for (int layer = 0; layer < 16; layer++)
        x = tanh(log(1.5f + pow(x, 1.5f)) + exp(-x));
    out[i] = x;
}

enum { POSES = 8 };

PLAIN_KERNEL(docking_poses, float)
{
    uint first = get_global_id(0) * POSES;
    float energy[POSES], turn[POSES][2];
    for (int pose = 0; pose < POSES; pose++) {
        turn[pose][0] = cos(in[first + pose]);
        turn[pose][1] = sin(in[first + pose]);
        energy[pose] = 0;
    }
    for (uint atom = 0; atom < 512; atom++) {
        float x = in[2 * atom], y = in[2 * atom + 1];
        for (int pose = 0; pose < POSES; pose++) {
            float dx = turn[pose][0] * x - turn[pose][1] * y - 0.5f;
            float dy = turn[pose][1] * x + turn[pose][0] * y - 0.5f;
            float distance = sqrt(dx * dx + dy * dy);
            energy[pose] += distance < 0.4f ? 2 * (0.4f - distance) : 0.1f * (distance - 0.4f);
        }
    }
    for (int pose = 0; pose < POSES; pose++)
        out[first + pose] = energy[pose];
}

PLAIN_KERNEL(table_search, double)
{
    size_t i = get_global_id(0);
    long low = 0, high = n - 1;
    while (high - low > 1) {
        long middle = low + (high - low) / 2;
        if (middle + in[middle] > in[i] * n)
            high = middle;
        else
            low = middle;
    }
    out[i] = in[low] + in[i] * (in[high] - in[low]);
}

PLAIN_KERNEL(random_walk, float)
{
    size_t i = get_global_id(0);
    ulong state = i;
    float place = in[i];
    for (int step = 0; step < 64; step++) {
        state = state * 6364136223846793005ul + 1442695040888963407ul;
        place += (uint)(state >> 33) % 1001 * 0.001f - 0.5f;
    }
    out[i] = place;
}
