/* Kernels that show the shape of a launch, and the work of groups. */

static size_t place(void)
{
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);
    return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

/* Each item writes 7 numbers for each of 3 dimensions, then the number of dimensions. */
kernel void report(global ulong *out)
{
    out += 22 * place();
    for (uint dim = 0; dim < 3; dim++) {
        *out++ = get_global_id(dim);
        *out++ = get_global_size(dim);
        *out++ = get_global_offset(dim);
        *out++ = get_local_id(dim);
        *out++ = get_local_size(dim);
        *out++ = get_group_id(dim);
        *out++ = get_num_groups(dim);
    }
    *out = get_work_dim();
}

/* It cannot tell how it is grouped. Each item writes 3 numbers for each of 2 dimensions, and adds
 * `amount` to a seventh. */
kernel void survey(global ulong *out, uint amount)
{
    out += 7 * place();
    for (uint dim = 0; dim < 2; dim++) {
        *out++ = get_global_id(dim);
        *out++ = get_global_size(dim);
        *out++ = get_global_offset(dim);
    }
    *out += amount;
}

kernel void visit(global uint *visits)
{
    atomic_inc(&visits[place()]);
}

__attribute__((reqd_work_group_size(6, 2, 1))) kernel void fixed_tile(global uint *sizes)
{
    sizes[place()] = (uint)(get_local_size(0) * 100 + get_local_size(1));
}

/* Barriers in a loop: each group's running sums. */
kernel void running_sums(global uint *data, local uint *sums)
{
    size_t item = get_local_id(0);
    sums[item] = data[get_global_id(0)];
    for (size_t step = 1; step < get_local_size(0); step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint earlier = item >= step ? sums[item - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] += earlier;
    }
    data[get_global_id(0)] = sums[item];
}

/* Groups of 25 items. Each reads what its mirror image wrote to five areas of local memory. */
kernel void mirror(global ulong *out, local uchar *bytes, local ulong2 *pairs, local ushort *shorts)
{
    local uchar fixed_bytes[25];
    local uint fixed_words[25];
    size_t item = get_local_id(0), other = 24 - item, id = get_global_id(0);
    bytes[item] = (uchar)(id + 1);
    pairs[item] = (ulong2)(id + 2, id + 3);
    shorts[item] = (ushort)(id + 4);
    fixed_bytes[item] = (uchar)(id + 5);
    fixed_words[item] = (uint)(id + 6);
    barrier(CLK_LOCAL_MEM_FENCE);
    out += 6 * id;
    out[0] = bytes[other];
    out[1] = pairs[other].x;
    out[2] = pairs[other].y;
    out[3] = shorts[other];
    out[4] = fixed_bytes[other];
    out[5] = fixed_words[other];
}

/* It reads nothing but its ids. */
kernel void stamp(global uint *visits, uint width, uint amount)
{
    visits[get_global_id(1) * width + get_global_id(0)] += amount;
}
