/* OpenCL C 3.0. Each kernel is a case of language_test.c. */
#include <offze/kernel.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define CASE(name) kernel void name(global long *out, global const long *in)

__attribute__((noinline)) long space_of(const long *pointer)
{
    return 100 * !!to_global(pointer) + 10 * !!to_local(pointer) + !!to_private(pointer);
}

__attribute__((noinline)) void triple(long *pointer)
{
    *pointer *= 3;
}

CASE(generic_pointers)
{
    local long shared;
    long own = shared = in[0];
    out[0] = in[0];
    triple(out), triple(&shared), triple(&own);
    out[1] = shared + own;
    out[2] = space_of(in), out[3] = space_of(&shared), out[4] = space_of(&own);
    out[5] = vload2(0, in).y;
}

/* Each is wrong in some version of a math library or of ptxas. */
CASE(edges_of_integers)
{
    out[0] = sub_sat((int)in[0], (int)in[1]);
    out[1] = (char)-(char)in[2];
    out[2] = (short)abs((short)in[3]);
    *(global uchar *)&out[3] = as_uint((float)in[4]);
    out[4] = hadd((short)1, (short)-(uint)(ushort)in[3]);
    const long2 magnitudes = as_long2(abs((long2)(in[5], in[4])));
    out[5] = select((long2)(in[4]), (long2)(in[2]), magnitudes).x;
}

CASE(prefetch_is_only_a_hint)
{
    prefetch(in, 2);
    prefetch((global const float4 *)in[1], 1000);
    out[0] = in[0];
}

CASE(c11_atomics)
{
    local atomic_int tickets;
    local atomic_flag flag;
    global atomic_long *all = (global atomic_long *)out;
    long item = get_local_id(0), seen = 0;
    if (item == 0) {
        atomic_init(&tickets, 0);
        atomic_flag_clear(&flag);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&all[0], atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed));
    atomic_fetch_min_explicit(&all[1], -item, memory_order_acq_rel, memory_scope_device);
    atomic_fetch_xor(&all[2], 1l << item);
    atomic_fetch_add(&all[3], !atomic_flag_test_and_set(&flag));
    while (!atomic_compare_exchange_weak(&all[4], &seen, seen + 2))
        continue;
}

CASE(work_group_functions)
{
    long item = get_local_id(0);
    long total = work_group_reduce_add(item), before = work_group_scan_exclusive_add(item);
    int least = work_group_scan_inclusive_min(20 - (int)item), any = work_group_any(item == 7);
    float given = work_group_broadcast(0.5f * item, 36), most = work_group_reduce_max(-1.0f - item);
    if (item == 35)
        vstore8((long8)(total, before, least, any, given, most, 0, 0), 0, out);
}

global long calls = 40, untouched[3];
global long *global counter = &calls;

CASE(count_call)
{
    out[0] = ++*counter + untouched[2];
}

CASE(read_count)
{
    out[0] = calls;
}

constant short low[] = {1, 2, 3}, high[] = {40, 50};
constant short *constant rows[] = {low, high + 1, 0};
constant uchar million[1000000] = {1, 2, 3, [8 ... 999998] = 7, 9};

CASE(tables)
{
    out[0] = rows[in[0]][2], out[1] = *rows[in[1]], out[2] = rows[in[2]] == 0;
    out[3] = million[in[3]], out[4] = million[in[3] - 1], out[5] = million[in[2]];
}

/* Each input is the bits of a half. */
CASE(halves)
{
    half a = as_half((ushort)in[0]), b = as_half((ushort)in[1]), tiny = as_half((ushort)in[2]);
    half2 both = (half2)(a, b) * (half2)(b, tiny);
    out[0] = as_ushort((half)(a + b)), out[1] = as_ushort((half)(a / b));
    out[2] = as_uint(both), out[3] = as_ushort(sqrt(b)), out[4] = as_ushort(nextafter(a, b));
    out[5] = as_ushort(convert_half_rtz((float)in[3])), out[6] = as_ushort((half)in[3]);
    out[7] = isnormal(tiny) + 2 * (a < b);
}

typedef struct __attribute__((packed)) tight {
    char tag;
    long value;
} tight;

CASE(packed_structs)
{
    global tight *pair = (global tight *)(out + 1);
    pair[1] = (tight){1, in[0]};
    out[0] = pair[1].value;
    pair[1] = (tight){0};
}

void meet(cl_mem_fence_flags flags)
{
    barrier(flags);
    mem_fence(flags);
}

CASE(fence_flags_in_a_variable)
{
    local long first;
    if (get_local_id(0) == 0)
        first = in[0];
    meet(in[0]);
    if (get_local_id(0) == 1)
        out[0] = first;
}

/* OpenCL gives each some value, and none may stop the program. */
CASE(division_by_zero)
{
    volatile long sink = in[0] / in[1] + (int)in[0] % (int)in[1] + in[2] / in[3];
    out[0] = 1;
}

CASE(macros_and_dimensions)
{
#if defined(cl_intel_subgroups) || defined(cl_khr_3d_image_writes) || defined(cl_amd_media_ops)
#error "an extension that does not work has its macro"
#endif
    out[0] = __OPENCL_VERSION__, out[1] = get_work_dim();
}

CASE(past_the_last_dimension)
{
    const uint far = (uint)in[0], near = (uint)in[1];
    if (get_global_id(0) != 2)
        return;
    out[0] = get_global_size(far), out[1] = get_local_size(far), out[2] = get_num_groups(far);
    out[3] = get_enqueued_local_size(far), out[4] = get_global_size(7);
    out[5] = get_global_id(far) + get_local_id(far) + get_group_id(far) + get_global_offset(far);
    out[6] = get_global_size(near), out[7] = get_local_id(near);
}

typedef struct narrow {
    int value;
} narrow;

typedef struct __attribute__((aligned(64))) aligned {
    long value;
    int other;
} aligned;

kernel void take_structs(global long *out, narrow first, aligned second)
{
    second.other += get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = first.value + second.value + second.other + (ulong)&second % 64;
}

int add_in_order(global atomic_int *counter, int value, memory_order order)
{
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_device);
    return atomic_fetch_add_explicit(counter, value, order);
}

CASE(orders_and_floats_in_atomics)
{
    float seen = 0;
    double wide = 0;
    add_in_order((global atomic_int *)out, 1, (memory_order)in[0]);
    while (!atomic_compare_exchange_strong((global atomic_float *)&out[1], &seen, seen + 1))
        continue;
    while (!atomic_compare_exchange_weak_explicit((global atomic_double *)&out[2], &wide, wide + 1,
                                                  (memory_order)in[0], memory_order_relaxed))
        continue;
}

global int near[2], far[2];

/* clang cannot tell whether the addresses are equal, and folds all else around that. */
CASE(orders_of_truth_values)
{
#define TRUTH ((long)((void *)(near + 2) == (void *)far) != 5)
    out[0] = TRUTH <= 0, out[1] = TRUTH > 0, out[2] = TRUTH < 1, out[3] = TRUTH >= 1;
    out[4] = TRUTH <= 0UL, out[5] = TRUTH > 0UL, out[6] = TRUTH < 1UL, out[7] = TRUTH >= 1UL;
}
