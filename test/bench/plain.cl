/* See plain.h. */
#ifndef PLAIN_KERNEL
#include <offze/kernel.h>
#define SHARED local
#define SETTABLE OFFZE_SETTABLE constant
#define FUNCTION
#define GLOBAL global
#define LOCAL local
#define SUB_GROUPS_OF_32 __attribute__((intel_reqd_sub_group_size(32)))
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

#ifdef SUB_GROUPS_OF_32
SUB_GROUPS_OF_32 PLAIN_KERNEL(warp_scan, float)
{
    size_t i = get_global_id(0);
    out[i] = sub_group_scan_inclusive_add(in[i]);
}
#endif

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

#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

SETTABLE float coefficients[256] = {
    FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(0.5f, -0.25f, 0.75f, 0.125f)))};

PLAIN_KERNEL(set_polynomial, float)
{
    int i = get_global_id(0);
    float x = in[i], sum = 0;
    for (int k = 0; k < 256; k++)
        sum = sum * x + coefficients[k];
    out[i] = sum;
}

typedef struct __attribute__((aligned(16))) quad {
    float a, b, c, d;
} quad;

FUNCTION void exchange(LOCAL quad *p, LOCAL quad *q)
{
    quad kept;
    kept = *p;
    *p = *q;
    *q = kept;
}

PLAIN_KERNEL(struct_swaps, float)
{
    SHARED quad quads[512];
    int i = get_global_id(0), own = get_local_id(0), rounds = 200 + (int)in[0];
    quad first = {in[i], 1, 2, 3}, second = {4, 5, 6, 7};
    quads[own] = first;
    quads[own + 256] = second;
    for (int k = 0; k < rounds; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        exchange(quads + (own ^ (k & 32)), quads + 256 + own);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = quads[own].a + quads[own].b + quads[own].c + quads[own].d;
}

PLAIN_KERNEL(remainders, float)
{
    int i = get_global_id(0);
    long count = 1000 + (long)in[0], sum = i;
    for (int k = 0; k < count; k++)
        sum += k % 7;
    out[i] = sum;
}

PLAIN_KERNEL(bit_counts, float)
{
    int i = get_global_id(0), count = 0;
    for (ulong bits = i * 0x9e3779b97f4a7c15ul; bits; count++)
        bits &= bits - 1;
    out[i] = count;
}

typedef struct __attribute__((aligned(8))) point {
    float x, y;
} point;

/* The inputs never take the branch that divides. */
PLAIN_KERNEL(rare_division, float)
{
    GLOBAL const point *points = (GLOBAL const point *)in;
    int i = get_global_id(0);
    float limit = 1 + in[i], sum = 0;
    for (int k = 0; k < 300; k++) {
        point p = points[k];
        if (p.x > limit)
            sum += (p.x + 1) / (p.y + limit + 2);
        else
            sum += p.y;
    }
    out[i] = sum;
}

PLAIN_KERNEL(window_median, float)
{
    uint i = get_global_id(0);
    float window[9];
    for (int k = 0; k < 9; k++)
        window[k] = in[(i + k) % n];
    for (int pass = 0; pass < 8; pass++)
        for (int k = 0; k < 8 - pass; k++)
            if (window[k] > window[k + 1]) {
                float larger = window[k];
                window[k] = window[k + 1];
                window[k + 1] = larger;
            }
    out[i] = window[4];
}

PLAIN_KERNEL(private_bins, float)
{
    uint i = get_global_id(0);
    int bins[8] = {0}, fullest = 0;
    for (uint k = 0; k < 48; k++)
        bins[(int)(in[(i + 64 * k) & (n - 1)] * 7.99f)]++;
    for (int k = 0; k < 8; k++)
        fullest = max(fullest, bins[k]);
    out[i] = fullest;
}

PLAIN_KERNEL(bitonic_sort, float)
{
    SHARED float keys[256];
    uint i = get_global_id(0), own = get_local_id(0);
    keys[own] = in[i];
    for (uint run = 2; run <= 256; run *= 2)
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = own ^ gap;
            if (other > own && (keys[own] > keys[other]) == ((own & run) == 0)) {
                float key = keys[own];
                keys[own] = keys[other];
                keys[other] = key;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = keys[own];
}

PLAIN_KERNEL(block_scan, float)
{
    SHARED float sums[256];
    int i = get_global_id(0), own = get_local_id(0);
    sums[own] = in[i];
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float before = own >= gap ? sums[own - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[own] += before;
    }
    out[i] = sums[own];
}

/* The matrix is stored by columns. */
PLAIN_KERNEL(row_products, float)
{
    int row = get_global_id(0), size = n;
    float sum = 0;
    for (int column = 0; column < size; column++)
        sum += in[column * size + row] * in[column];
    out[row] = sum;
}

PLAIN_KERNEL(nearest_centre, float)
{
    int i = get_global_id(0), nearest = 0;
    float least = 100;
    for (int centre = 0; centre < 64; centre++) {
        float distance = 0;
        for (int axis = 0; axis < 4; axis++) {
            float gap = in[4 * i + axis] - in[4 * centre + axis];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            nearest = centre;
        }
    }
    out[i] = nearest;
}

PLAIN_KERNEL(life, float)
{
    int x = get_global_id(0), y = get_global_id(1), size = n, alive = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            if ((i || j) && x + i >= 0 && x + i < size && y + j >= 0 && y + j < size)
                alive += in[(y + j) * size + x + i] < 0.3f;
    out[y * size + x] = alive == 3 || (alive == 2 && in[y * size + x] < 0.3f);
}

typedef struct ray {
    float x, y, z;
} ray;

FUNCTION float distance_to_sphere(ray way, GLOBAL const float *sphere)
{
    float x = 2 * sphere[0] - 1, y = 2 * sphere[1] - 1, z = 2 + sphere[2],
          radius = 0.1f * sphere[3];
    float along = way.x * x + way.y * y + way.z * z;
    float inside = along * along - (x * x + y * y + z * z) + radius * radius;
    if (inside < 0)
        return 10;
    return along - sqrt(inside);
}

PLAIN_KERNEL(ray_spheres, float)
{
    int column = get_global_id(0), row = get_global_id(1);
    float x = (float)column / n - 0.5f, y = (float)row / n - 0.5f, scale = rsqrt(x * x + y * y + 1);
    ray way = {x * scale, y * scale, scale};
    float nearest = 10;
    for (int k = 0; k < 64; k++)
        nearest = fmin(nearest, distance_to_sphere(way, in + 4 * k));
    out[row * n + column] = nearest;
}

PLAIN_KERNEL(hailstones, float)
{
    size_t i = get_global_id(0);
    int steps = 0;
    for (ulong value = i + 1; value != 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    out[i] = steps;
}

PLAIN_KERNEL(checksums, float)
{
    uint i = get_global_id(0), sum = ~0u;
    for (uint k = 0; k < 32; k++) {
        sum ^= (unsigned char)(in[(i + k) & (n - 1)] * 255);
        for (int bit = 0; bit < 8; bit++)
            sum = sum & 1 ? sum >> 1 ^ 0xedb88320 : sum >> 1;
    }
    out[i] = sum % 1000;
}

/* Between two words of 12 letters, each of 2 bits. */
PLAIN_KERNEL(edit_distance, float)
{
    int i = get_global_id(0), row[13];
    uint first = in[i] * (1 << 24), second = in[n - 1 - i] * (1 << 24);
    for (int k = 0; k <= 12; k++)
        row[k] = k;
    for (int j = 1; j <= 12; j++) {
        int diagonal = row[0];
        row[0] = j;
        for (int k = 1; k <= 12; k++) {
            int differs = ((first >> 2 * (j - 1) ^ second >> 2 * (k - 1)) & 3) != 0;
            int best = min(min(row[k], row[k - 1]) + 1, diagonal + differs);
            diagonal = row[k];
            row[k] = best;
        }
    }
    out[i] = row[12];
}

PLAIN_KERNEL(small_solve, double)
{
    uint i = get_global_id(0);
    double rows[4][5];
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 5; c++)
            rows[r][c] = in[(i + 32 * (5 * r + c)) & (n - 1)] + (r == c ? 4 : 0);
    for (int pivot = 0; pivot < 4; pivot++)
        for (int r = 0; r < 4; r++) {
            if (r == pivot)
                continue;
            double factor = rows[r][pivot] / rows[pivot][pivot];
            for (int c = pivot; c < 5; c++)
                rows[r][c] -= factor * rows[pivot][c];
        }
    out[i] = rows[0][4] / rows[0][0] + rows[3][4] / rows[3][3];
}

typedef struct body {
    double x, y, speed_x, speed_y;
} body;

FUNCTION void advance(body *b, double time)
{
    double squared = b->x * b->x + b->y * b->y, pull = time / (squared * sqrt(squared));
    b->speed_x -= pull * b->x;
    b->speed_y -= pull * b->y;
    b->x += time * b->speed_x;
    b->y += time * b->speed_y;
}

PLAIN_KERNEL(orbit_steps, double)
{
    size_t i = get_global_id(0);
    body planet = {1 + in[i], 0, 0, 0.8};
    for (int k = 0; k < 200; k++)
        advance(&planet, 0.01);
    out[i] = planet.x + planet.y;
}

PLAIN_KERNEL(bilinear_turn, float)
{
    int column = get_global_id(0), row = get_global_id(1), size = n;
    float x = 0.75f * column + 0.25f * row, y = 0.75f * row - 0.25f * column + size / 8;
    int left = floor(x), top = floor(y);
    if (left < 0 || top < 0 || left >= size - 1 || top >= size - 1)
        return;
    GLOBAL const float *corner = in + top * size + left;
    float across = x - left, upper = corner[0] + across * (corner[1] - corner[0]);
    float lower = corner[size] + across * (corner[size + 1] - corner[size]);
    out[row * size + column] = upper + (y - top) * (lower - upper);
}
