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
        *seat = (ofz_cpu_seat){.number = seat->number};
        seat->room = aligned_alloc(OFZ_CPU_ROOM_ALIGNMENT, bytes);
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

/* Groups differ in their work and threads are interrupted, so items must win nearly all trials, and
 * also in total. */
static bool judge(const ofz_cpu_contest *contest)
{
    float lead = 0;
    unsigned wins = 0;
    for (unsigned i = 0; i < OFZ_CPU_TRIALS; i++) {
        lead += contest->leads[i];
        wins += contest->leads[i] > 0;
    }
    return lead > 0 && 4 * wins >= 3 * OFZ_CPU_TRIALS;
}

static float time_groups(ofz_cpu_runner *runner, const ofz_cpu_task *task, ofz_cpu_seat *seat,
                         uint64_t first, uint64_t count)
{
    const uint64_t start = ofz_now();
    runner(&task->launch, seat->room, first, first + count);
    return (float)(ofz_now() - start) / (float)(count * count_items(&task->launch));
}

/* An estimate cannot know how the lanes will part, or what the C compiler makes of a loop. So the
 * first launches try both ways, at places all over their ranges. Gives the first group that is
 * still to run. */
static uint64_t run_trials(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first,
                           uint64_t end)
{
    enum { LEAST_ITEMS = 256 };
    const ofz_cpu_entry *entry = task->entry;
    ofz_cpu_contest *contest = entry->contest;
    while (__atomic_load_n(&contest->started, __ATOMIC_RELAXED) < OFZ_CPU_TRIALS) {
        const uint64_t groups = (LEAST_ITEMS - 1) / count_items(&task->launch) + 1;
        if (end - first < 2 * groups)
            break;
        const unsigned trial = __atomic_fetch_add(&contest->started, 1, __ATOMIC_RELAXED);
        if (trial >= OFZ_CPU_TRIALS)
            break;
        /* The first to run brings memory into the cache for the second, so they take turns. */
        ofz_cpu_runner *const runners[] = {entry->run_gangs, entry->run_items};
        float times[2];
        for (unsigned i = 0; i < 2; i++, first += groups)
            times[(trial + i) % 2] =
                time_groups(runners[(trial + i) % 2], task, seat, first, groups);
        contest->leads[trial] = times[0] - times[1];
        if (__atomic_add_fetch(&contest->ended, 1, __ATOMIC_ACQ_REL) == OFZ_CPU_TRIALS) {
            __atomic_store_n(&contest->items_have_won, judge(contest), __ATOMIC_RELAXED);
            break;
        }
        const uint64_t next = OFZ_MIN(first + task->unit_count / (OFZ_CPU_TRIALS + 1), end);
        entry->run_gangs(&task->launch, seat->room, first, next);
        first = next;
    }
    return first;
}

static bool run(const ofz_cpu_task *task, ofz_cpu_seat *seat, uint64_t first, uint64_t end)
{
    if (!make_room(task, seat))
        return false;
    const ofz_cpu_entry *entry = task->entry;
    ofz_cpu_runner *runner = task->runner;
    if (entry->contest && runner == entry->run_gangs) {
        first = run_trials(task, seat, first, end);
        if (__atomic_load_n(&entry->contest->items_have_won, __ATOMIC_RELAXED))
            runner = entry->run_items;
    }
    runner(&task->launch, seat->room, first, end);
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
