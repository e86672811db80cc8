/* A cloud of bodies falls in on itself: all-pairs gravity, tiled through local memory. The check is
 * that the potential energy which it loses turns up as kinetic energy.
 * Usage: nbody [bodies [steps]] */
#include "example.h"
#include "nbody.offze.h"

enum { TILE = 128 };
static const float dt = 0.005f, softening_squared = 0.01f;

/* Equal masses, spread evenly but not regularly through a unit cube. */
static offze_float4 *create_cloud(int count)
{
    offze_float4 *body = allocate((size_t)count, sizeof *body);
    for (int i = 0; i < count; i++)
        body[i] = (offze_float4){(float)fmod(i * 0.8191725134, 1), (float)fmod(i * 0.6710436067, 1),
                                 (float)fmod(i * 0.5497004779, 1), 1 / (float)count};
    return body;
}

static double square(double x, double y, double z)
{
    return x * x + y * y + z * z;
}

static double potential_energy(const offze_float4 *body, int count)
{
    double energy = 0;
    for (const offze_float4 *a = body; a < body + count; a++)
        for (const offze_float4 *b = body; b < a; b++)
            energy -= a->w * b->w /
                      sqrt(square(a->x - b->x, a->y - b->y, a->z - b->z) + softening_squared);
    return energy;
}

static double kinetic_energy(const offze_float4 *body, const offze_float4 *velocity, int count)
{
    double energy = 0;
    for (int i = 0; i < count; i++)
        energy += body[i].w * square(velocity[i].x, velocity[i].y, velocity[i].z) / 2;
    return energy;
}

/* Leapfrog steps. The last kick is timed on the device. */
static void simulate(offze_queue *queue, offze_buffer *bodies, offze_buffer *velocities, int count,
                     int steps)
{
    offze_nd_range range =
        *OFFZE_ND_RANGE(.global = OFFZE_RANGE(count), .local = OFFZE_RANGE(TILE), .pad = true);
    offze_nd_range timed = range;
    offze_event *last_kick = NULL;
    timed.event = &last_kick;
    for (int step = 1; step <= steps; step++) {
        check(drift_launch(queue, &range, bodies, velocities, count, dt / 2));
        check(kick_launch(queue, step == steps ? &timed : &range, bodies, velocities, count, dt,
                          softening_squared, OFFZE_LOCAL(TILE * sizeof(offze_float4))));
        check(drift_launch(queue, &range, bodies, velocities, count, dt / 2));
    }
    double seconds;
    check(offze_event_get_duration(last_kick, &seconds));
    check(offze_event_destroy(last_kick));
    printf("%.2f billion interactions a second\n", (double)count * count / seconds / 1e9);
}

int main(int argc, char **argv)
{
    const int count = number_argument(argc, argv, 1, "number of bodies", 2, 1 << 20, 5000);
    const int steps = number_argument(argc, argv, 2, "number of steps", 10, 1000000, 40);
    offze_float4 *body = create_cloud(count), *velocity = allocate((size_t)count, sizeof *velocity);
    const double first_potential = potential_energy(body, count);

    offze_queue *queue;
    offze_buffer *bodies, *velocities;
    const offze_range all = OFFZE_RANGE(count);
    check(offze_queue_create(NULL, &queue));
    check(offze_buffer_create(OFFZE_BUFFER(offze_float4, .range = all, .host = body), &bodies));
    check(offze_buffer_create(OFFZE_BUFFER(offze_float4, .range = all, .host = velocity),
                              &velocities));
    printf("%d bodies, %d steps, on %s\n", count, steps, device_name(queue));
    simulate(queue, bodies, velocities, count, steps);
    check(offze_buffer_destroy(bodies));
    check(offze_buffer_destroy(velocities));
    check(offze_queue_destroy(queue));

    const double lost = first_potential - potential_energy(body, count);
    const double gained = kinetic_energy(body, velocity, count);
    printf("potential energy lost: %.6f, kinetic energy gained: %.6f\n", lost, gained);
    free(body);
    free(velocity);
    return verdict(fabs(gained - lost) < 0.002 * lost);
}
