/* The rows of plain.cl, whose kernels are written as a user would write them and are not tuned. The
 * one text is compiled by offze and, through peers/plain.cu, by nvcc.
 *
 * Each kernel takes `out`, `in` and `n`. `in` is random in [0, 1), and `out` starts as zeros.
 * PLAIN(kernel, element, n, elements of each array, dimensions, extent, local extent or 0) */
#ifndef OFZ_BENCH_PLAIN_H
#define OFZ_BENCH_PLAIN_H

#include "contestant.h"

/* clang-format off */
#define BENCH_PLAIN_KERNELS(PLAIN)                                                                 \
    PLAIN(tiled_product,   float,  2048,     n * n,     2, n,      16)                             \
    PLAIN(transpose,       float,  8192,     n * n,     2, n,      16)                             \
    PLAIN(sparse_product,  double, 1 << 21,  16 * n,    1, n,      256)                            \
    PLAIN(cube_stencil,    float,  397,      n * n * n, 3, n,      0)                              \
    PLAIN(prime_update,    float,  67108859, n,         1, n,      0)                              \
    PLAIN(prime_linear_id, float,  67108859, n,         1, n,      0)                              \
    PLAIN(pair_forces,     float,  1 << 17,  4 * n,     1, n,      256)                            \
    PLAIN(escape_time,     float,  4096,     n * n,     2, n,      16)                             \
    PLAIN(convolution,     float,  4096,     n * n,     2, n,      16)                             \
    PLAIN(block_sum,       float,  1 << 26,  n,         1, n,      256)                            \
    PLAIN(warp_scan,       float,  1 << 26,  n,         1, n,      256)                            \
    PLAIN(histogram,       double, 1 << 25,  n,         1, n,      256)                            \
    PLAIN(option_prices,   double, 1 << 24,  n,         1, n,      256)                            \
    PLAIN(double_waves,    double, 1 << 22,  n,         1, n,      256)                            \
    PLAIN(float_waves,     float,  1 << 22,  n,         1, n,      256)                            \
    PLAIN(activations,     float,  1 << 22,  n,         1, n,      256)                            \
    PLAIN(docking_poses,   float,  1 << 20,  n,         1, n / 8,  64)                             \
    PLAIN(table_search,    double, 1 << 22,  n,         1, n,      256)                            \
    PLAIN(random_walk,     float,  1 << 22,  n,         1, n,      256)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

/* What the module "plain" exports. It launches a kernel `repeats` times over at least `extent` in
 * each dimension, and waits. */
typedef void bench_plain_launcher(const char *kernel, const bench_job *job, unsigned dimensions,
                                  unsigned extent, unsigned local);
extern bench_plain_launcher *const bench_plain_launch;

#ifdef __cplusplus
}
#endif
#endif
