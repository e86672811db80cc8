/* The values that Intel's driver and hardware put in a kernel's registers before it starts. */
#include <string.h>

#include "machine/actions.h"
#include "machine/numbers.h"
#include "machine/printf.h"
#include "machine/state.h"

/* These values do not depend on control flow, so it does no harm that every lane gets one. */
static void broadcast(sub_group *self, const step *step, word value)
{
    word *out = lanes_of(self, step->out);
    value &= all_ones(step->bits);
    for (int lane = 0; lane < MAX_LANES; lane++)
        out[lane] = value;
}

static word element_of(const uint32_t values[3], const step *step)
{
    return step->number < 3 ? values[step->number] : 0;
}

void do_argument(sub_group *self, const step *step)
{
    word value = 0;
    const size_t size = bytes_for(step->bits);
    memcpy(&value, reach(self, 0, tagged(TAG_ARGUMENTS, step->number), size), size);
    broadcast(self, step, value);
}

/* The register r0. */
void do_thread_header(sub_group *self, const step *step)
{
    const uint32_t header[8] = {[1] = self->group_id[0],
                                [2] = self->index,
                                [6] = self->group_id[1],
                                [7] = self->group_id[2]};
    broadcast(self, step, header[step->number % 8]);
}

void do_global_offset(sub_group *self, const step *step)
{
    broadcast(self, step, element_of(self->grid->launch->global_offset, step));
}

void do_dimensions(sub_group *self, const step *step)
{
    const launch *launch = self->grid->launch;
    int count = 3;
    while (count > 1 && launch->group_count[count - 1] == 1 && launch->group_size[count - 1] == 1)
        count--;
    broadcast(self, step, count);
}

void do_group_count(sub_group *self, const step *step)
{
    broadcast(self, step, element_of(self->grid->launch->group_count, step));
}

void do_group_size(sub_group *self, const step *step)
{
    broadcast(self, step, element_of(self->grid->launch->group_size, step));
}

void do_global_size(sub_group *self, const step *step)
{
    const launch *launch = self->grid->launch;
    broadcast(self, step,
              element_of(launch->group_count, step) * element_of(launch->group_size, step));
}

void do_local_id(sub_group *self, const step *step)
{
    const launch *launch = self->grid->launch;
    const uint32_t *size = launch->group_size, first = self->index * launch->width;
    uint32_t id[3] = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    for (uint32_t lane = 0; lane < launch->width; lane++) {
        lanes_of(self, step->out)[lane] = id[step->number];
        for (int i = 0; i < 3 && ++id[i] == size[i]; i++)
            id[i] = 0;
    }
}

void do_lane(sub_group *self, const step *step)
{
    for (int lane = 0; lane < MAX_LANES; lane++)
        lanes_of(self, step->out)[lane] = lane;
}

void do_width(sub_group *self, const step *step)
{
    broadcast(self, step, self->grid->launch->width);
}

void do_sub_group_id(sub_group *self, const step *step)
{
    broadcast(self, step, self->index);
}

void do_printf_buffer(sub_group *self, const step *step)
{
    if (!self->grid->printed.size)
        self->grid->printed = open_printf_buffer();
    broadcast(self, step, self->grid->printed.address);
}
