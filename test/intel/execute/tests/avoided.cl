/* Forms that Intel's compiler gets wrong, unless lib/spirv/intel has rewritten them. */

kernel void of_known_reals(global long *out)
{
    out[0] = convert_int_sat(1e10f);
    out[1] = convert_uint2_sat_rtp((float2)(0.5f, 1e10f)).y;
    out[2] = convert_long_sat_rte(0x1p64);
    out[3] = rint((double2)(2.5, -0x1p70)).y / 0x1p60;
}

kernel void mad_sat_of_longs(global long *numbers)
{
    global long *own = numbers + 4 * get_global_id(0);
    own[3] = mad_sat(own[0], own[1], own[2]);
}

kernel void change_a_byte(global long *out, short small, int changes)
{
    union {
        ulong whole;
        uchar bytes[8];
    } both = {out[1]};
    for (int i = 0; i < changes; i++) {
        both.whole = small + i;
        if (out[i + 1])
            both.whole = small;
        both.bytes[7] = i;
    }
    *out = both.whole;
}

kernel void switch_on_truth(global long *out, long a, long b)
{
    switch ((a < b ? -1L : 0L) & 7) {
    case 0:
        out[0] = 10;
        break;
    case 1:
        out[1] = 11;
        break;
    case 7:
        out[2] = 17;
    }
    switch (b) {
    case 1:
        out[3] = 1;
        break;
    case 2:
        out[1] = 2;
    }
}
