/* One way of doing the steps whose cost on the host is counted. */
#ifndef OFZ_TEST_INTEL_COST_SIDE_H
#define OFZ_TEST_INTEL_COST_SIDE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GROUP_ITEMS = 64, GRAPH_KERNELS = 100 };

/* For the steps that stand for time loops. */
enum { MOST_ITEMS = 1 << 22, DOT_ITEMS = 1 << 20, ASSERTING_LAUNCHES = 8, STEP_LAUNCHES = 20 };
enum { HALO_SIDE = 1024, HALO_COPIES = 4, MANY_ARRAYS = 14, MANY_VALUES = 16 };

static inline uint32_t level_items(uint32_t value)
{
    return 1024U << 2 * (value % 6);
}

static inline uint32_t particle_count(uint32_t value)
{
    return 100003 + 37 * value;
}

static inline uint32_t grid_side(uint32_t value)
{
    return (16U << value % 4) + 1;
}

/* A step gets a value that differs from the last. */
typedef struct named_step {
    const char *name;
    void (*take)(uint32_t value);
} named_step;

#define STEP(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

/* Those that stand for time loops, as every side names them. */
#define LOOP_STEPS                                                                                 \
    STEP(six_sizes), STEP(changing_count), STEP(odd_grids), STEP(assertions), STEP(temporary),     \
        STEP(dot_to_host), STEP(two_queues), STEP(halo_exchange), STEP(thirty_arguments),          \
        STEP(twenty_launches)

typedef struct side {
    const char *name;
    /* Makes the queue, the arrays and the graphs. */
    void (*start)(void);
    void (*wait)(void);
    const named_step *steps; /* up to one without a name */
} side;

/* The sides in this program, up to a NULL. */
extern const side *const sides[];

__attribute__((noreturn)) void give_up(const char *what, const char *why);

#ifdef __cplusplus
}
#endif
#endif
