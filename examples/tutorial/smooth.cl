kernel void smooth(global const float *from, global float *to, float weight)
{
    size_t i = get_global_id(0) + 1;
    to[i] = from[i] + weight * (from[i - 1] - 2 * from[i] + from[i + 1]);
}
