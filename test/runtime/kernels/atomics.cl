#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* Every item applies each operation to a cell of its own kind; the host knows the order of cells.
 */
#define APPLY_ALL(op, U, S, cells, signed_cells, value, exchanged)                                 \
    do {                                                                                           \
        op##_add(cells + 0, value);                                                                \
        op##_sub(cells + 1, value);                                                                \
        op##_inc(cells + 2);                                                                       \
        op##_dec(cells + 3);                                                                       \
        op##_min(cells + 4, value);                                                                \
        op##_max(cells + 5, value);                                                                \
        op##_min(signed_cells + 6, (S)value);                                                      \
        op##_max(signed_cells + 7, (S)value);                                                      \
        op##_and(cells + 8, value | ~(U)0xf0);                                                     \
        op##_or(cells + 9, value & 0xf0);                                                          \
        op##_xor(cells + 10, value);                                                               \
        for (U guess = 0, seen; (seen = op##_cmpxchg(cells + 11, guess, guess + value)) != guess;) \
            guess = seen;                                                                          \
        exchanged = op##_xchg(cells + 12, value);                                                  \
    } while (0)

kernel void atomics32(global uint *cells, global uint *values)
{
    uint value = values[get_global_id(0)];
    APPLY_ALL(atomic, uint, int, cells, (global int *)cells, value, values[get_global_id(0)]);
}

/* One group only. */
kernel void local_atomics32(global uint *results, global uint *values)
{
    local uint cells[13];
    size_t item = get_local_id(0);
    uint value = values[item];
    if (item < 13)
        cells[item] = results[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    APPLY_ALL(atomic, uint, int, cells, (local int *)cells, value, values[item]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < 13)
        results[item] = cells[item];
}

kernel void atomics64(global ulong *cells, global ulong *values)
{
    ulong value = values[get_global_id(0)];
    APPLY_ALL(atom, ulong, long, cells, (global long *)cells, value, values[get_global_id(0)]);
}
