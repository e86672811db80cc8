/* The source of version1.offze, which was made once, with `offze compile --intel tgllp`, and must
 * open in every later release. Do not make it again. */
#include <offze/kernel.h>

typedef uint cell;
typedef struct {
    char tag;
    float3 at;
    short mass;
} body;
typedef struct __attribute__((packed)) {
    char tag;
    int value;
} tight;
typedef struct {
    int bins[4] OFFZE_SINGLEPUMP;
    int total;
} tally;

OFFZE_SPEC_CONSTANT(int, radius, 5, 2);

kernel void layouts(global const float *in, global cell *out, constant short *table,
                    global void *raw, local long2 *scratch, global body *bodies, body one,
                    tight two, float3 wind, uchar flag)
{
    *out = *in + *table + one.mass + two.value + wind.z + flag + radius() + radius();
    bodies->tag = *(global char *)raw = scratch->x;
}

static double twice(double x)
{
    return 2 * x;
}

kernel void widen(global float *x)
{
    *x = twice(*x) / 3;
}

kernel __attribute__((reqd_work_group_size(8, 2, 1))) void tiled(global int *x, ulong address)
{
    local int tile[16] OFFZE_DOUBLEPUMP OFFZE_NUMBANKS(4);
    local char marks[4];
    tally counts = {{0}};
    counts.bins[*x & 3] = marks[*x & 3] = tile[offze_local_linear_id()] = *(global int *)address;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(x, tile[0] + marks[0] + counts.bins[0]);
}
