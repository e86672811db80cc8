/* What the host and the kernels share. Places are whole numbers, so both compute the same ones. */
#ifndef PARTICLE_H
#define PARTICLE_H

enum { CELL_WIDTH = 256, SIDE = 64, CELL_BITS = 12, CELLS = SIDE * SIDE, BOX = SIDE * CELL_WIDTH };

typedef struct particle {
    int x, y, vx, vy;
    float charge;
} particle;

/* The box pulls towards its centre, and loses what is fast enough to reach its edge. */
static inline particle moved(particle p)
{
    p.vx -= (p.x - BOX / 2) / CELL_WIDTH;
    p.vy -= (p.y - BOX / 2) / CELL_WIDTH;
    p.x += p.vx;
    p.y += p.vy;
    return p;
}

static inline int is_inside(particle p)
{
    return p.x >= 0 && p.x < BOX && p.y >= 0 && p.y < BOX;
}

static inline int cell_of(particle p)
{
    return p.y / CELL_WIDTH * SIDE + p.x / CELL_WIDTH;
}

static inline float energy_of(particle p)
{
    return 0.5f * (float)(p.vx * p.vx + p.vy * p.vy);
}

#endif
