#include <offze/kernel.h>

enum { GROUP = 16 };

OFFZE_SINGLEPUMP constant int weights[3] = {1, 10, 100};

struct window {
    OFFZE_DOUBLEPUMP int taps[3];
    OFFZE_REGISTER int sum;
};

/* A weighted sum of three neighbours in a ring, the ring being the group. */
kernel void filter(global const int *in, global int *out)
{
    OFFZE_DOUBLEPUMP OFFZE_NUMBANKS(GROUP / 4) OFFZE_BANKWIDTH(sizeof(int)) local int ring[GROUP];
    OFFZE_MEMORY("MLAB") OFFZE_SINGLEPUMP int products[3];
    struct window window = {.sum = 0};

    size_t item = offze_local_linear_id();
    ring[item] = in[offze_global_linear_id()];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 3; i++) {
        window.taps[i] = ring[(item + i) % GROUP];
        products[i] = window.taps[i] * weights[i];
        window.sum += products[i];
    }
    out[offze_global_linear_id()] = window.sum;
}
