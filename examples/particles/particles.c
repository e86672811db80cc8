/* particles [COUNT [STEPS]]: charged particles in a box of cells. Each step moves them, drops those
 * that have left, sorts the rest by cell, and deposits their charge. The host does it too, to
 * check.
 */
#include <string.h>

#include <offze/algorithms.h>

#include "example.h"
#include "particle.h"
#include "particles.offze.h"

typedef struct plasma {
    offze_queue *queue;
    offze_buffer *particles, *spare; /* the first `count` of `particles` are alive */
    offze_buffer *stays, *cells;     /* one for each particle */
    offze_buffer *charge, *energy;   /* one for each cell */
    size_t count;
} plasma;

static int random_below(int limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 8) % limit;
}

static particle random_particle(void)
{
    particle p;
    p.x = random_below(BOX);
    p.y = random_below(BOX);
    p.vx = random_below(601) - 300;
    p.vy = random_below(601) - 300;
    p.charge = (float)(random_below(9) - 4) / 4; /* sums of quarters are exact in any order */
    return p;
}

static plasma create(const particle *start, size_t count)
{
    plasma p = {.count = count};
    const offze_range each = OFFZE_RANGE(count), grid = OFFZE_RANGE(SIDE, SIDE);
    particle *host;
    check(offze_queue_create(NULL, &p.queue));
    check(offze_buffer_create(OFFZE_BUFFER(particle, .range = each), &p.particles));
    check(offze_buffer_create(OFFZE_BUFFER(particle, .range = each), &p.spare));
    check(offze_buffer_create(OFFZE_BUFFER(uint8_t, .range = each, .name = "stays"), &p.stays));
    check(offze_buffer_create(OFFZE_BUFFER(int, .range = each, .name = "cells"), &p.cells));
    check(offze_buffer_create(OFFZE_BUFFER(float, .range = grid, .name = "charge"), &p.charge));
    check(offze_buffer_create(OFFZE_BUFFER(float, .range = grid, .name = "energy"), &p.energy));
    check(offze_buffer_map(p.particles, OFFZE_WRITE, (void **)&host));
    memcpy(host, start, count * sizeof *start);
    check(offze_buffer_unmap(p.particles));
    return p;
}

static void move_and_compact(plasma *p)
{
    offze_buffer *all = p->particles, *kept = p->spare;
    check(push_launch(p->queue, OFFZE_ND_RANGE(.global = OFFZE_RANGE(p->count)), all, p->stays));
    check(offze_queue_select(
        p->queue, OFFZE_SELECTION(particle, .from = OFFZE_USE(all), .flags = OFFZE_USE(p->stays),
                                  .to = OFFZE_USE(kept), .count = p->count, .result = &p->count)));
    p->particles = kept;
    p->spare = all;
}

static void sort_and_deposit(const plasma *p)
{
    const offze_range alive = OFFZE_RANGE(p->count);
    check(offze_queue_fill_buffer(p->queue, p->charge, &(float){0}));
    check(offze_queue_fill_buffer(p->queue, p->energy, &(float){0}));
    if (p->count == 0)
        return;
    check(find_cells_launch(p->queue, OFFZE_ND_RANGE(.global = alive), p->particles, p->cells));
    check(offze_queue_sort(p->queue, OFFZE_SORT(int, .keys = OFFZE_USE(p->cells),
                                                .values = OFFZE_USE(p->particles),
                                                .count = p->count, .key_bits = CELL_BITS)));
    check(deposit_launch(p->queue,
                         OFFZE_ND_RANGE(.global = alive, .local = OFFZE_RANGE(128), .pad = true),
                         p->particles, p->cells, (uint32_t)p->count, p->charge, p->energy));
}

static void destroy(const plasma *p)
{
    offze_buffer *buffers[] = {p->particles, p->spare, p->stays, p->cells, p->charge, p->energy};
    for (size_t i = 0; i < sizeof buffers / sizeof(offze_buffer *); i++)
        check(offze_buffer_destroy(buffers[i]));
    check(offze_queue_destroy(p->queue));
}

/* Follows each particle alone, and compares what is left with what the device has. */
static bool agrees_with_host(const plasma *p, const particle *start, size_t count, int steps)
{
    static float want[CELLS];
    double want_energy = 0;
    size_t alive = 0;
    for (size_t i = 0; i < count; i++) {
        particle one = start[i];
        for (int step = 0; step < steps && is_inside(one); step++)
            one = moved(one);
        if (!is_inside(one))
            continue;
        alive++;
        want[cell_of(one)] += one.charge;
        want_energy += energy_of(one);
    }

    float *charge, energy;
    check(offze_queue_reduce(p->queue,
                             OFFZE_REDUCTION(float, .operation = OFFZE_SUM,
                                             .x = OFFZE_USE(p->energy), .result = &energy)));
    check(offze_buffer_map(p->charge, OFFZE_READ, (void **)&charge));
    bool is_right = alive == p->count && fabs(energy - want_energy) <= 1e-4 * want_energy;
    for (int cell = 0; cell < CELLS; cell++)
        is_right &= charge[cell] == want[cell];
    check(offze_buffer_unmap(p->charge));
    printf("%zu of %zu particles are left, with an energy of %.5g\n", p->count, count, energy);
    return is_right;
}

int main(int argc, char **argv)
{
    const size_t count = (size_t)number_argument(argc, argv, 1, "count", 1, 1 << 26, 1 << 20);
    const int steps = number_argument(argc, argv, 2, "number of steps", 1, 10000, 20);
    particle *start = allocate(count, sizeof *start);
    for (size_t i = 0; i < count; i++)
        start[i] = random_particle();

    plasma p = create(start, count);
    printf("%d steps on %s\n", steps, device_name(p.queue));
    for (int step = 0; step < steps && p.count > 0; step++) {
        move_and_compact(&p);
        sort_and_deposit(&p);
    }
    const bool is_right = agrees_with_host(&p, start, count, steps);
    destroy(&p);
    free(start);
    return verdict(is_right);
}
