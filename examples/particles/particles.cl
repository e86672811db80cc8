#include <offze/kernel.h>

#include "particle.h"

kernel void push(global particle *particles, global uchar *stays)
{
    size_t i = get_global_id(0);
    particles[i] = moved(particles[i]);
    stays[i] = is_inside(particles[i]);
}

kernel void find_cells(global const particle *particles, global int *cells)
{
    size_t i = get_global_id(0);
    cells[i] = cell_of(particles[i]);
}

/* The range is padded, so that whole sub-groups take part. The particles are sorted, so a sub-group
 * is often all in one cell, and then one atomic serves it. */
kernel void deposit(global const particle *particles, global const int *cells, uint count,
                    global float *charge, global float *energy)
{
    size_t i = min(get_global_id(0), (size_t)count - 1);
    particle own = get_global_id(0) < count ? particles[i] : (particle){0};
    bool leads = get_sub_group_local_id() == 0;

    if (sub_group_all(cells[i] == sub_group_broadcast(cells[i], 0))) {
        float sum = sub_group_reduce_add(own.charge);
        if (leads)
            offze_atomic_add(&charge[cells[i]], sum);
    } else {
        offze_atomic_add(&charge[cells[i]], own.charge);
    }
    float sum = sub_group_reduce_add(energy_of(own));
    if (leads)
        offze_atomic_add(&energy[cells[i]], sum);
}
