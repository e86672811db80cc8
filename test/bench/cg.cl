/* The steps of conjugate gradients, but for its dot products. Scalars stay on the device. */
#include "gpu_peer.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void cg_start(global const double *restrict b, global double *restrict x,
                     global double *restrict r, global double *restrict p)
{
    uint i = get_global_id(0);
    x[i] = 0;
    r[i] = p[i] = b[i];
}

kernel void cg_multiply(global const double *restrict values, global const uint *restrict columns,
                        global const double *restrict p, global double *restrict q)
{
    uint n = get_global_size(0), i = get_global_id(0);
    double sum = 0;
#pragma unroll
    for (uint k = 0; k < BENCH_CG_POINTS; k++)
        sum += values[k * n + i] * p[columns[k * n + i]];
    q[i] = sum;
}

kernel void cg_advance(global const double *restrict rr, global const double *restrict pq,
                       global const double *restrict p, global const double *restrict q,
                       global double *restrict x, global double *restrict r)
{
    uint i = get_global_id(0);
    double alpha = *rr / *pq;
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
}

kernel void cg_turn(global const double *restrict old_rr, global const double *restrict new_rr,
                    global const double *restrict r, global double *restrict p)
{
    uint i = get_global_id(0);
    p[i] = r[i] + *new_rr / *old_rr * p[i];
}
