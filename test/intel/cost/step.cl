kernel void step_once(global uint *out, global const uint *in, uint value)
{
    size_t i = get_global_id(0);
    out[i] += in[i] * value;
}
