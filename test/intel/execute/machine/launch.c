#include "machine/launch.h"

#include <string.h>

#include "machine/numbers.h"
#include "machine/printf.h"
#include "machine/state.h"
#include "stop.h"

/* A further group starts only while the earlier ones are busy in loops, which may wait for it. */
enum { MAX_RESIDENT_GROUPS = 64 };

enum { MAX_SUB_GROUPS = 128 };

typedef struct group {
    uint32_t id[3];
    region local;
    bool has_started;
    uint32_t finished_count;
    sub_group *members[MAX_SUB_GROUPS]; /* NULL once finished */
} group;

static uint32_t items_in_group(const launch *launch)
{
    return launch->group_size[0] * launch->group_size[1] * launch->group_size[2];
}

static uint32_t sub_group_count(const launch *launch)
{
    return (items_in_group(launch) + launch->width - 1) / launch->width;
}

static sub_group *start_sub_group(grid *grid, const group *group, uint32_t index)
{
    const launch *launch = grid->launch;
    sub_group *self =
        grid->spare.count ? grid->spare.items[--grid->spare.count] : allocate(sizeof *self);
    const uint32_t items_left = items_in_group(launch) - index * launch->width;
    self->active = (lane_set)all_ones((int)OFZ_MIN(items_left, launch->width));
    self->grid = grid;
    self->local = group->local;
    self->index = index;
    self->progress = PAUSED;
    memcpy(self->group_id, group->id, sizeof group->id);
    enter(self, launch->kernel->entry, NULL);
    return self;
}

/* Gives each sub-group that can run a turn, and says whether any has only paused. The last goes
 * first, so that a kernel which lacks a barrier is less likely to be right by luck. */
static bool take_turns(grid *grid, group *group)
{
    bool has_paused = false;
    for (uint32_t i = sub_group_count(grid->launch); i-- > 0;) {
        sub_group *member =
            group->has_started ? group->members[i] : start_sub_group(grid, group, i);
        if (member && member->progress == PAUSED)
            resume(member);
        if (member && member->progress == FINISHED) {
            PUSH(&grid->spare, member);
            group->finished_count++;
            member = NULL;
        }
        has_paused |= member && member->progress == PAUSED;
        group->members[i] = member;
    }
    group->has_started = true;
    return has_paused;
}

/* Runs the group until it ends, which it reports, or pauses. */
static bool run_group(grid *grid, group *group)
{
    const uint32_t count = sub_group_count(grid->launch);
    while (!take_turns(grid, group)) {
        if (group->finished_count == count)
            return true;
        for (uint32_t i = 0; i < count; i++) {
            if (group->members[i] && group->finished_count)
                stop_lane(group->members[i], __builtin_ctz(group->members[i]->active),
                          "it waits at a barrier, but another sub-group has ended");
            if (group->members[i])
                group->members[i]->progress = PAUSED;
        }
    }
    return false;
}

/* Turns the size of each local argument into an address, and gives a group's whole local size. As
 * with the driver, the addresses start at 0: the kernel itself adds the size of its variables. */
static size_t place_local_arguments(const launch *launch, uint8_t *arguments)
{
    size_t end = 0;
    for (size_t i = 0; i < launch->kernel->parameter_count; i++) {
        const parameter *parameter = &launch->kernel->parameters[i];
        if (!parameter->is_local)
            continue;
        const size_t start = round_up(end, MAX_ALIGNMENT);
        word size, address = tagged(TAG_LOCAL, start);
        memcpy(&size, arguments + parameter->offset, sizeof size);
        memcpy(arguments + parameter->offset, &address, sizeof address);
        end = start + size;
    }
    return round_up(launch->fixed_local_size, MAX_ALIGNMENT) + round_up(end, MAX_ALIGNMENT);
}

/* Counts with dimension 0 fastest, and gives false after the last group. */
static bool next_id(uint32_t id[3], const uint32_t count[3])
{
    for (int i = 0; i < 3; i++) {
        if (++id[i] < count[i])
            return true;
        id[i] = 0;
    }
    return false;
}

static void run_groups(grid *grid, size_t local_size)
{
    const uint32_t *count = grid->launch->group_count;
    OFZ_VECTOR(group *) resident = {0};
    uint32_t id[3] = {0};
    for (bool has_more = count[0] && count[1] && count[2]; has_more || resident.count;) {
        if (has_more && resident.count < MAX_RESIDENT_GROUPS) {
            group *next = allocate(sizeof *next + local_size);
            memcpy(next->id, id, sizeof id);
            next->local = (region){tagged(TAG_LOCAL, 0), local_size, (uint8_t *)(next + 1)};
            memset(next->local.bytes, 0xa5, local_size); /* a GPU does not clear it */
            PUSH(&resident, next);
            has_more = next_id(id, count);
        }
        size_t kept = 0;
        OFZ_EACH (each, &resident) {
            if (run_group(grid, *each))
                free(*each);
            else
                resident.items[kept++] = *each;
        }
        resident.count = kept;
    }
    ofz_vector_free(&resident);
}

void run_launch(const launch *launch)
{
    if (launch->width == 0 || launch->width > MAX_LANES || sub_group_count(launch) > MAX_SUB_GROUPS)
        stop("kernel %s has groups of %u in sub-groups of %u", launch->kernel->name,
             items_in_group(launch), launch->width);
    const size_t size = launch->kernel->argument_size;
    grid grid = {.launch = launch,
                 .arguments = {tagged(TAG_ARGUMENTS, 0), size, duplicate(launch->arguments, size)}};
    run_groups(&grid, place_local_arguments(launch, grid.arguments.bytes));
    if (grid.printed.size)
        close_printf_buffer(grid.printed);

    OFZ_EACH (spare, &grid.spare) {
        ofz_vector_free(&(*spare)->frames);
        ofz_vector_free(&(*spare)->registers);
        free((*spare)->private_bytes);
        free(*spare);
    }
    ofz_vector_free(&grid.spare);
    free(grid.arguments.bytes);
}
