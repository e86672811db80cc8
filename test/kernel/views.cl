/* Struct parameters that hold pointers, in forms that each language of kernels has. */
#include <offze/kernel.h>

typedef struct {
    global const int *values;
    int stride;
} view;

struct target {
    char tag;
    struct {
        global long *rows[2];
    } nested;
};

#define GATHER(name) kernel void name(const view from, int scale, /* ; { */ struct target to)

GATHER(gather);

/* It changes its own copy of `to`, which no other work-item may see. */
GATHER(gather)
{
    local int shared[4];
    const size_t item = get_local_id(0);
    shared[item] = from.values[item * from.stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    to.tag += (char)item;
    to.nested.rows[item % 2][item / 2] = shared[3 - item] * scale + to.tag;
}

kernel void add_views(view first, view second, global int *sums)
{
    const size_t i = offze_global_linear_id();
    sums[i] = first.values[i * first.stride] + second.values[i * second.stride];
}

typedef view alias;

/* Two types with one name. */
#ifdef __OPENCL_CPP_VERSION__
namespace wider
{
#endif
struct view {
    global const int *unused[3], *values;
};

#define IS_FIRST(item) ((item) == 0)
#define abs(x) (abs(x) + 1)
#undef M_PI
enum { M_PI = 3, FROM_FLAG_VALUE = FROM_FLAG };
#undef FROM_FLAG
enum { FROM_FLAG = 1000 };

/* Each macro applies once, and the pragmas keep their places. */
kernel void odd_forms(struct view wide, global int *out, alias unused)
{
#pragma OPENCL FP_CONTRACT OFF
#pragma unroll
    for (int i = 0; i < 2; i++)
        if (IS_FIRST(i))
            out[0] = abs(-wide.values[2]) + 10 * M_PI + 100 * FROM_FLAG_VALUE + FROM_FLAG;
}
#ifdef __OPENCL_CPP_VERSION__
}
#endif

kernel void hides_its_type(alias alias, global int *out)
{
    out[0] = alias.values[alias.stride];
}

#ifdef __OPENCL_CPP_VERSION__
template <typename T> struct typed_view {
    global const T *values;
    int stride;
};

kernel void takes_a_template(typed_view<int> from, global int *out)
{
    out[0] = from.values[from.stride];
}

namespace inner
{
struct counted {
    global const int *values;
    int stride;
    counted() : values(nullptr), stride(0)
    {
    }
};

/* The host's bytes become the parameter, and no constructor runs. */
kernel void takes_a_class(counted from, global int *out)
{
    out[0] = from.values[from.stride];
}
} // namespace inner
#endif
