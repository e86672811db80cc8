/* A launch is a task whose units are its groups. */
#include <stdio.h>

#include "base/clock.h"
#include "driver/cpu/parts.h"

static size_t round_up(size_t bytes)
{
    return (bytes + OFZ_CPU_ROOM_ALIGNMENT - 1) / OFZ_CPU_ROOM_ALIGNMENT * OFZ_CPU_ROOM_ALIGNMENT;
}

static uint64_t count_items(const ofz_cpu_launch *launch)
{
    return launch->group_size[0] * launch->group_size[1] * launch->group_size[2];
}

/* The last gang's lanes past the group get ids too, which nothing uses. */
static void fill_in_ids(const ofz_cpu_launch *launch, ofz_cpu_seat *seat)
{
    const unsigned long long *size = launch->group_size;
    if (memcmp(seat->ids_are_of, size, sizeof seat->ids_are_of) == 0)
        return;
    memcpy(seat->ids_are_of, size, sizeof seat->ids_are_of);
    for (uint64_t item = 0; item < count_items(launch) + OFZ_CPU_WIDEST_GANG; item++) {
        seat->room->ids[0][item] = (unsigned)(item % size[0]);
        seat->room->ids[1][item] = (unsigned)(item / size[0] % size[1]);
        seat->room->ids[2][item] = (unsigned)(item / size[0] / size[1]);
    }
}

static bool make_room(const ofz_cpu_task *task, ofz_cpu_seat *seat)
{
    const size_t local_start = round_up(sizeof *seat->room);
    const size_t frames_start = local_start + round_up(task->local_bytes);
    const size_t bytes = frames_start + round_up(task->frame_bytes);
    if (bytes > seat->room_bytes) {
        free(seat->room);
        *seat = (ofz_cpu_seat){seat->number, .room = aligned_alloc(OFZ_CPU_ROOM_ALIGNMENT, bytes)};
        if (!seat->room)
            return false;
        seat->room_bytes = bytes;
    }
    seat->room->local = (unsigned char *)seat->room + local_start;
    seat->room->frames = (unsigned char *)seat->room + frames_start;
    if (task->runner == task->entry->run_gangs && task->entry->has_sub_groups)
        fill_in_ids(&task->launch, seat);
    return true;
}

/* Groups differ in their work and threads are interrupted, so items must win most comparisons. */
static bool judge(const ofz_cpu_contest *contest)
{
    const float margin = 1.1F;
    unsigned wins = 0, pairs = 0;
    for (unsigned of_gangs = 0; of_gangs < OFZ_CPU_TRIALS; of_gangs += 2)
        for (unsigned of_items = 1; of_items < OFZ_CPU_TRIALS; of_items += 2, pairs++)
            wins += contest->times[of_items] * margin < contest->times[of_gangs];
    return 3 * wins > 2 * pairs;
}

/* An estimate cannot know how the lanes will part, or what the C compiler makes of a loop. Gives
 * the first group that is still to run. */
static uint64_t run_trials(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first,
                           uint64_t end)
{
    enum { LEAST_ITEMS = 256 };
    ofz_cpu_contest *contest = task->entry->contest;
    while (__atomic_load_n(&contest->started, __ATOMIC_RELAXED) < OFZ_CPU_TRIALS) {
        const uint64_t items = count_items(&task->launch),
                       groups = (LEAST_ITEMS + items - 1) / items;
        const unsigned trial = end - first < groups
                                   ? OFZ_CPU_TRIALS
                                   : __atomic_fetch_add(&contest->started, 1, __ATOMIC_RELAXED);
        if (trial >= OFZ_CPU_TRIALS)
            break;
        const uint64_t start = ofz_now();
        (trial % 2 ? task->entry->run_items : task->runner)(&task->launch, seat->room, first,
                                                            first + groups);
        contest->times[trial] = (float)(ofz_now() - start) / (float)(groups * items);
        first += groups;
        if (__atomic_add_fetch(&contest->ended, 1, __ATOMIC_ACQ_REL) == OFZ_CPU_TRIALS)
            __atomic_store_n(&contest->items_have_won, judge(contest), __ATOMIC_RELAXED);
    }
    return first;
}

static bool run(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first, uint64_t end)
{
    if (!make_room(task, seat))
        return false;
    ofz_cpu_contest *contest = task->runner == task->entry->run_gangs ? task->entry->contest : NULL;
    if (contest)
        first = run_trials(task, seat, first, end);
    const bool prefers_items =
        contest && __atomic_load_n(&contest->items_have_won, __ATOMIC_RELAXED);
    if (first < end)
        (prefers_items ? task->entry->run_items : task->runner)(&task->launch, seat->room, first,
                                                                end);
    if (task->prints)
        fflush(stdout);
    return true;
}

static void choose_runner(ofz_cpu_task *task)
{
    const ofz_cpu_entry *entry = task->entry;
    const uint64_t items = count_items(&task->launch);
    const uint64_t row = entry->has_sub_groups ? items : task->launch.group_size[0];
    const uint64_t step = entry->has_sub_groups ? task->launch.sub_group_size : entry->width;
    if (entry->run_items &&
        (!entry->run_gangs || items == 1 || OFZ_MIN(row, step) < entry->shortest_row)) {
        task->runner = entry->run_items;
        task->frame_bytes = 0;
        return;
    }
    task->runner = entry->run_gangs;
    task->frame_bytes =
        entry->frame_bytes * (entry->stops ? (row + step - 1) / step * (items / row) : 1);
}

ze_result_t ofz_cpu_plan_launch(const ofz_launch_command *launch, ofz_cpu_task *task)
{
    static const ofz_cpu_task_type type = {.run = run};
    const ofz_backend_kernel *kernel = launch->kernel;
    task->type = &type;
    task->stack_bytes = 2 * (size_t)launch->signature->private_bytes;
    task->launch = (ofz_cpu_launch){.dimensions = ofz_launch_dimensions(launch),
                                    .sub_group_size = kernel->sub_group_size,
                                    .arguments = task->bytes,
                                    .data = kernel->data};
    int64_t groups = 1;
    for (int axis = 0; axis < 3; axis++) {
        task->launch.group_count[axis] = launch->group_count[axis];
        task->launch.group_size[axis] = launch->group_size[axis];
        task->launch.offset[axis] = launch->global_offset[axis];
        OFZ_ZE_CHECK(!__builtin_mul_overflow(groups, launch->group_count[axis], &groups),
                     INVALID_GLOBAL_WIDTH_DIMENSION);
    }
    task->unit_count = (uint64_t)groups;
    task->entry = kernel->entry;
    task->local_bytes = kernel->entry->local_bytes + launch->dynamic_local_bytes;
    task->prints = launch->signature->prints;
    choose_runner(task);
    memcpy(task->bytes, launch->arguments, launch->signature->argument_bytes);
    return ZE_RESULT_SUCCESS;
}
