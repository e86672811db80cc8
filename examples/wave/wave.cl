/* One leapfrog step inside a fixed rim. `other` holds the step before `now`, and gets the next. */
kernel void advance(global const float *now, global float *other, float courant_squared)
{
    size_t width = get_global_size(0) + 2;
    size_t i = (get_global_id(1) + 1) * width + get_global_id(0) + 1;
    float around = now[i - 1] + now[i + 1] + now[i - width] + now[i + width];
    other[i] = 2 * now[i] - other[i] + courant_squared * (around - 4 * now[i]);
}
