/* The steps in which the lanes of a sub-group see each other's values. As on a GPU, a lane that is
 * not active shows whatever its register last held. */
#include "machine/actions.h"
#include "machine/numbers.h"
#include "machine/operations.h"
#include "machine/state.h"

static lane_set active_where(const sub_group *self, operand condition)
{
    lane_set set = 0;
    EACH_LANE (lane, self->active)
        set |= (lane_set)lanes_of(self, condition)[lane] << lane;
    return set;
}

static lane_set cluster_of(unsigned lane, word size)
{
    return (lane_set)(all_ones((int)size) << (lane - lane % size));
}

/* A lane takes none of those that are `horizon` or more above it. */
static void fold(sub_group *self, const step *step, unsigned horizon)
{
    const word *values = lanes_of(self, step->in[0]);
    const word cluster = lanes_of(self, step->in[2])[0], stride = lanes_of(self, step->in[3])[0];
    const lane_set chosen = active_where(self, step->in[1]);
    const lane_set spaced = (lane_set)(all_ones(MAX_LANES) / all_ones((int)stride));
    lane_set folded = 0;
    word total = step->number;
    EACH_LANE (lane, self->active) {
        const lane_set wanted = chosen & cluster_of(lane, cluster) & spaced << lane % stride &
                                (lane_set)(((word)1 << (lane + horizon)) - 1);
        if (folded & ~wanted) /* otherwise the last lane's total is a start */
            folded = 0, total = step->number;
        EACH_LANE (other, wanted & ~folded)
            total = apply(step->operation, total, values[other], step->bits, step->bits);
        folded = wanted;
        lanes_of(self, step->out)[lane] = total;
    }
}

void do_reduce(sub_group *self, const step *step)
{
    fold(self, step, MAX_LANES);
}

void do_inclusive_scan(sub_group *self, const step *step)
{
    fold(self, step, 1);
}

void do_exclusive_scan(sub_group *self, const step *step)
{
    fold(self, step, 0);
}

void do_ballot(sub_group *self, const step *step)
{
    const lane_set votes = active_where(self, step->in[0]);
    const word size = lanes_of(self, step->in[1])[0];
    EACH_LANE (lane, self->active)
        lanes_of(self, step->out)[lane] = (votes & cluster_of(lane, size)) >> (lane - lane % size);
}

void do_shuffle(sub_group *self, const step *step)
{
    const word *values = lanes_of(self, step->in[0]), *sources = lanes_of(self, step->in[1]);
    const word width = self->grid->launch->width;
    EACH_LANE (lane, self->active)
        lanes_of(self, step->out)[lane] = values[sources[lane] % width] & all_ones(step->bits);
}

void do_shuffle_down(sub_group *self, const step *step)
{
    const word width = self->grid->launch->width;
    EACH_LANE (lane, self->active) {
        const word source = lane + lanes_of(self, step->in[2])[lane];
        const word *values = lanes_of(self, step->in[source / width % 2]);
        lanes_of(self, step->out)[lane] = values[source % width] & all_ones(step->bits);
    }
}
