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

kernel void round_to_zeros(global long *out, double zero, double half_below)
{
    out[0] = as_long(floor(-zero));
    out[1] = as_long(ceil((double2)(1, half_below)).y);
    out[2] = as_long(floor(-half_below));
    out[3] = floor(half_below);
}

kernel void high_halves(global long *out, ushort a, ushort b)
{
    out[0] = (short)mul_hi(a, b) < 0;
    out[1] = (short)mad_hi((ushort2)a, (ushort2)b, (ushort2)0).y < 0;
    out[2] = mul_hi(a, (ushort)3);
    out[3] = mad_hi(a, b, (ushort)7);
}

kernel void append_to_struct(global long *out, int first, int count)
{
    struct {
        int items[40], used;
    } list;
    list.used = 7;
    int i = 0;
    do {
        const int used = list.used;
        list.used = used + 1;
        list.items[first + i] = 10 * used;
    } while (++i < count);
    out[0] = list.used;
    out[1] = list.items[first];
    out[2] = list.items[first + count - 1];
}

static bool overflows(ulong a, ulong b)
{
    return a != 0 && a * b / a != b;
}

kernel void test_products(global long *numbers)
{
    short result = numbers[0];
    const uchar if_it_fits = numbers[1];
    const int a = numbers[2];
    const uint b = numbers[3];
    switch ((int)overflows(a, b)) {
    case 0:
        result = if_it_fits;
    case 1:;
    }
    numbers[0] = result;
    numbers[1] = ULONG_MAX / b < (ulong)a;
}

kernel void compare_sums(global long *out, float small)
{
    out[0] = small + 1e10f > 1e10f;
    out[1] = -1e10f < small - 1e10f;
    out[2] = (0x1p30f + (float2)(small, 1) == 0x1p30f).x;
    out[3] = small - 1 < 7.5f;
}

kernel void switch_on_shifted(global long *out, short small)
{
    switch ((ulong)small >> 19) {
    case 1:
        out[0] = 1;
        break;
    case 0x100000000:
        out[1] = 2;
        break;
    case 0x1fffffffffff:
        out[2] = 3;
    }
}
