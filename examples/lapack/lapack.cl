/* The equation is u(x) - integral from 0 to 1 of exp(x y) u(y) / 4 dy = f(x), on midpoints.
 * Its f is chosen so that u(x) = exp(x). */

static float midpoint(uint dimension)
{
    return (get_global_id(dimension) + 0.5f) / get_global_size(dimension);
}

/* Dimension 0 is fastest, so the matrix is in LAPACK's order of columns. */
kernel void assemble(global float *matrix, global float *f)
{
    size_t row = get_global_id(0), column = get_global_id(1), n = get_global_size(0);
    float x = midpoint(0), y = midpoint(1);
    matrix[column * n + row] = (row == column) - exp(x * y) / (4 * n);
    if (column == 0)
        f[row] = exp(x) - (exp(x + 1) - 1) / (4 * (x + 1));
}

kernel void subtract_exact(global float *u)
{
    u[get_global_id(0)] -= exp(midpoint(0));
}
