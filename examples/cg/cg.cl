/* q = A p, for a matrix in compressed sparse rows. */
kernel void multiply(global const int *row_start, global const int *column,
                     global const float *value, global const float *p, global float *q)
{
    size_t row = get_global_id(0);
    float sum = 0;
    for (int k = row_start[row]; k < row_start[row + 1]; k++)
        sum += value[k] * p[column[k]];
    q[row] = sum;
}

/* An iteration after exact convergence changes nothing. */
static float ratio(float over, float under)
{
    return under > 0 ? over / under : 0;
}

kernel void descend(global const float *rr, global const float *pq, global const float *p,
                    global const float *q, global float *x, global float *r)
{
    size_t i = get_global_id(0);
    float alpha = ratio(*rr, *pq);
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
}

kernel void turn(global const float *rr, global const float *old_rr, global const float *r,
                 global float *p)
{
    size_t i = get_global_id(0);
    p[i] = r[i] + ratio(*rr, *old_rr) * p[i];
}
