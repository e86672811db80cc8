/* The state of a running launch, for the machine's own files. */
#ifndef EXECUTE_MACHINE_STATE_H
#define EXECUTE_MACHINE_STATE_H

#include "machine/launch.h"
#include "machine/memory.h"
#include "storage.h"

/* A bit for each lane. */
typedef uint32_t lane_set;

/* Loops over the lanes of a set, from the lowest. */
#define EACH_LANE(lane, set)                                                                       \
    for (lane_set left_ = (set), lane; left_ && ((lane) = __builtin_ctz(left_), true);             \
         left_ &= left_ - 1)

enum { RECENT_REGIONS = 8 };

/* What all groups of a launch share. */
typedef struct grid {
    const launch *launch;
    region arguments;
    region printed;                /* made when the kernel first asks for it */
    region recent[RECENT_REGIONS]; /* spares most accesses a search and its lock */
    unsigned region_misses;
    OFZ_VECTOR(sub_group *) spare;
} grid;

/* A call of a function that has not yet returned in every lane. */
typedef struct frame {
    const function *function;
    const step *call;
    lane_set entered, live;
    uint32_t places[MAX_LANES]; /* where each live lane waits, unless it is active */
    size_t first_register, private_start;
} frame;

typedef enum progress { RUNNING, PAUSED, AT_BARRIER, FINISHED } progress;

struct sub_group {
    const step *next;
    lane_set active;
    progress progress;
    row *rows[2]; /* the current function's registers and constants */
    unsigned turns_left;
    OFZ_VECTOR(frame) frames;
    OFZ_VECTOR(row) registers;
    uint8_t *private_bytes; /* `private_room` for each lane, of which `private_size` is in use */
    size_t private_room, private_size;

    grid *grid;
    region local;
    uint32_t group_id[3], index;
};

static inline word *lanes_of(const sub_group *self, operand operand)
{
    return self->rows[operand % 2][operand / 2].lanes;
}

/* Starts a function in the active lanes. `call` is NULL for the kernel's own. */
void enter(sub_group *self, const function *function, const step *call);

/* Runs until the sub-group ends or meets a barrier, or until its loops have turned many times. */
void resume(sub_group *self);

/* The bytes that a lane means by an address. Stops the run if a GPU would have none there. */
uint8_t *reach(sub_group *self, unsigned lane, word address, size_t size);

/* Stops the run with a reason that names the kernel and the work-item. */
__attribute__((format(printf, 3, 4))) _Noreturn void stop_lane(const sub_group *self, unsigned lane,
                                                               const char *format, ...);

#endif
