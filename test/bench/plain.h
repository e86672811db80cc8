/* The rows of plain.cl, whose kernels are written as a user would write them and are not tuned. The
 * one text is compiled by offze, by nvcc through peers/plain.cu, and by OpenCL platforms through
 * peers/plain_opencl.cl.
 *
 * Each kernel takes `out`, `in` and `n`. `in` is random in [0, 1), and `out` starts as zeros.
 * PLAIN(kernel, element, n on a GPU, n on a CPU, elements of each array, dimensions, extent,
 *       local extent or 0) */
#ifndef OFZ_BENCH_PLAIN_H
#define OFZ_BENCH_PLAIN_H

#include <stdbool.h>

#include "contestant.h"

/* clang-format off */
#define BENCH_PLAIN_KERNELS(PLAIN)                                                                 \
    PLAIN(tiled_product,   float,  2048,     512,     n * n,     2, n,     16)                     \
    PLAIN(transpose,       float,  8192,     2048,    n * n,     2, n,     16)                     \
    PLAIN(sparse_product,  double, 1 << 21,  1 << 18, 16 * n,    1, n,     256)                    \
    PLAIN(cube_stencil,    float,  397,      199,     n * n * n, 3, n,     0)                      \
    PLAIN(prime_update,    float,  67108859, 8388593, n,         1, n,     0)                      \
    PLAIN(prime_linear_id, float,  67108859, 8388593, n,         1, n,     0)                      \
    PLAIN(pair_forces,     float,  1 << 17,  1 << 13, 4 * n,     1, n,     256)                    \
    PLAIN(escape_time,     float,  4096,     512,     n * n,     2, n,     16)                     \
    PLAIN(convolution,     float,  4096,     1024,    n * n,     2, n,     16)                     \
    PLAIN(block_sum,       float,  1 << 26,  1 << 23, n,         1, n,     256)                    \
    PLAIN(warp_scan,       float,  1 << 26,  1 << 23, n,         1, n,     256)                    \
    PLAIN(histogram,       double, 1 << 25,  1 << 20, n,         1, n,     256)                    \
    PLAIN(option_prices,   double, 1 << 24,  1 << 18, n,         1, n,     256)                    \
    PLAIN(double_waves,    double, 1 << 22,  1 << 16, n,         1, n,     256)                    \
    PLAIN(float_waves,     float,  1 << 22,  1 << 17, n,         1, n,     256)                    \
    PLAIN(activations,     float,  1 << 22,  1 << 15, n,         1, n,     256)                    \
    PLAIN(docking_poses,   float,  1 << 20,  1 << 15, n,         1, n / 8, 64)                     \
    PLAIN(table_search,    double, 1 << 22,  1 << 18, n,         1, n,     256)                    \
    PLAIN(random_walk,     float,  1 << 22,  1 << 18, n,         1, n,     256)                    \
    PLAIN(set_polynomial,  float,  1 << 24,  1 << 17, n,         1, n,     256)                    \
    PLAIN(struct_swaps,    float,  1 << 20,  1 << 15, n,         1, n,     256)                    \
    PLAIN(remainders,      float,  1 << 20,  1 << 15, n,         1, n,     256)                    \
    PLAIN(bit_counts,      float,  1 << 25,  1 << 20, n,         1, n,     256)                    \
    PLAIN(rare_division,   float,  1 << 21,  1 << 16, n,         1, n,     256)                    \
    PLAIN(window_median,   float,  1 << 24,  1 << 18, n,         1, n,     256)                    \
    PLAIN(private_bins,    float,  1 << 22,  1 << 18, n,         1, n,     256)                    \
    PLAIN(bitonic_sort,    float,  1 << 24,  1 << 18, n,         1, n,     256)                    \
    PLAIN(block_scan,      float,  1 << 25,  1 << 21, n,         1, n,     256)                    \
    PLAIN(row_products,    float,  8192,     2048,    n * n,     1, n,     64)                     \
    PLAIN(nearest_centre,  float,  1 << 22,  1 << 17, 4 * n,     1, n,     256)                    \
    PLAIN(life,            float,  8192,     2048,    n * n,     2, n,     16)                     \
    PLAIN(ray_spheres,     float,  2048,     512,     n * n,     2, n,     16)                     \
    PLAIN(hailstones,      float,  1 << 22,  1 << 16, n,         1, n,     256)                    \
    PLAIN(checksums,       float,  1 << 22,  1 << 17, n,         1, n,     256)                    \
    PLAIN(edit_distance,   float,  1 << 22,  1 << 16, n,         1, n,     256)                    \
    PLAIN(small_solve,     double, 1 << 22,  1 << 18, n,         1, n,     256)                    \
    PLAIN(orbit_steps,     double, 1 << 20,  1 << 15, n,         1, n,     256)                    \
    PLAIN(bilinear_turn,   float,  8192,     2048,    n * n,     2, n,     16)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

/* What the modules "plain", "pocl" and "intel" export. It launches a kernel `repeats` times over at
 * least `extent` in each dimension, and waits. It is false if the peer lacks the kernel. */
typedef bool bench_plain_launcher(const char *kernel, const bench_job *job, unsigned dimensions,
                                  unsigned extent, unsigned local);
extern bench_plain_launcher *const bench_plain_launch;

#ifdef __cplusplus
}
#endif
#endif
