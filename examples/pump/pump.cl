#include <offze/kernel.h>

enum { TAPS = 4, GROUP = 64 };

constant int weights[TAPS] OFFZE_SINGLEPUMP = {1, 3, 5, 7};

/* A filter that wraps round within each group. On an FPGA, a double-pumped memory runs at twice the
 * clock, and so has twice the ports for the taps to read through. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void filter(global int *samples)
{
    local int window[GROUP] OFFZE_DOUBLEPUMP OFFZE_NUMBANKS(2) OFFZE_BANKWIDTH(4);
    size_t item = get_local_id(0);
    window[item] = samples[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum OFFZE_REGISTER = 0;
    for (int tap = 0; tap < TAPS; tap++)
        sum += weights[tap] * window[(item + tap) % GROUP];
    samples[get_global_id(0)] = sum;
}
