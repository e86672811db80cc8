/* The steps of time loops in raw Level Zero at its best. Each use of a kernel has a handle of its
 * own, in one size of group, so that only what changes is set. A temporary array is made once. Two
 * plain launches stand for the passes of a dot product, and one for each copy of a halo. */
#include "raw.h"

enum { OUT, IN, VALUE, EXTRA, WIDTH = 256, TILE_WIDTH = 32, TILE_HEIGHT = 8 };

static ze_command_list_handle_t lists[2];
static ze_event_handle_t done, turns[2];
static ze_kernel_handle_t plain[1 + HALO_COPIES], below, within, flagging, many;
static void *arrays[2];
static volatile uint32_t *pinned;
static ofz_zeCommandListHostSynchronize *synchronize_list;

static inline void set(ze_kernel_handle_t kernel, uint32_t index, uint32_t value)
{
    CHECK_ZE(zeKernelSetArgumentValue(kernel, index, sizeof value, &value));
}

static inline void append(ze_kernel_handle_t kernel, uint32_t items, ze_event_handle_t signal)
{
    const ze_group_count_t groups = {(items + WIDTH - 1) / WIDTH, 1, 1};
    CHECK_ZE(zeCommandListAppendLaunchKernel(lists[0], kernel, &groups, signal, 0, NULL));
}

static void start(void)
{
    for (size_t i = 0; i < sizeof plain / sizeof(ze_kernel_handle_t); i++)
        set(plain[i] = new_kernel("step_once", WIDTH, 1, VALUE), VALUE, 0);
    below = new_kernel("step_below", WIDTH, 1, VALUE);
    within = new_kernel("step_within", TILE_WIDTH, TILE_HEIGHT, VALUE);
    flagging = new_kernel("step_flagging", WIDTH, 1, VALUE);
    many = new_kernel("step_many", WIDTH, 1, MANY_ARRAYS);
    for (uint32_t i = 0; i < MANY_VALUES; i++)
        set(many, MANY_ARRAYS + i, i);
    for (size_t i = 0; i < 2; i++) {
        lists[i] = new_immediate_list();
        turns[i] = new_event(0);
        CHECK_ZE(zeCommandListAppendBarrier(lists[i], turns[i], 0, NULL));
        arrays[i] = new_array();
    }
    const ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    CHECK_ZE(zeMemAllocHost(handles.context, &desc, sizeof *pinned, 0, (void **)&pinned));
    CHECK_ZE(zeKernelSetArgumentValue(flagging, EXTRA, sizeof pinned, &pinned));
    *pinned = 0;
    done = new_event(ZE_EVENT_SCOPE_FLAG_HOST);
    synchronize_list = FIND(zeCommandListHostSynchronize);
}

static void wait_for_lists(void)
{
    for (size_t i = 0; i < 2; i++)
        CHECK_ZE(synchronize_list(lists[i], UINT64_MAX));
}

static void wait_and_read(void)
{
    CHECK_ZE(zeEventHostSynchronize(done, UINT64_MAX));
    if (*pinned)
        give_up("a kernel", "it says that it failed");
}

static void six_sizes(uint32_t value)
{
    set(*plain, VALUE, value);
    append(*plain, level_items(value), NULL);
}

static void changing_count(uint32_t value)
{
    set(below, VALUE, value);
    set(below, EXTRA, particle_count(value));
    append(below, particle_count(value), NULL);
}

static void odd_grids(uint32_t value)
{
    const uint32_t edge = grid_side(value);
    const ze_group_count_t groups = {edge / TILE_WIDTH + 1, edge / TILE_HEIGHT + 1, edge};
    set(within, VALUE, value);
    set(within, EXTRA, edge);
    CHECK_ZE(zeCommandListAppendLaunchKernel(lists[0], within, &groups, NULL, 0, NULL));
}

static void assertions(uint32_t value)
{
    for (uint32_t i = 1; i <= ASSERTING_LAUNCHES; i++) {
        set(flagging, VALUE, value * ASSERTING_LAUNCHES + i);
        append(flagging, WIDTH, i == ASSERTING_LAUNCHES ? done : NULL);
    }
    wait_and_read();
}

static void temporary(uint32_t value)
{
    for (size_t i = 0; i < 2; i++) {
        set(plain[i], VALUE, value);
        append(plain[i], WIDTH, NULL);
    }
}

static void dot_to_host(uint32_t value)
{
    (void)value;
    append(plain[0], DOT_ITEMS, NULL);
    append(plain[1], WIDTH, done);
    wait_and_read();
}

static void two_queues(uint32_t value)
{
    const uint32_t turn = value % 2;
    set(plain[turn], VALUE, value);
    CHECK_ZE(zeCommandListAppendLaunchKernel(lists[turn], plain[turn], &(ze_group_count_t){1, 1, 1},
                                             turns[turn], 1, &turns[!turn]));
}

static void halo_exchange(uint32_t value)
{
    for (size_t i = 1; i <= HALO_COPIES; i++)
        append(plain[i], HALO_SIDE, NULL);
    set(*plain, VALUE, value);
    append(*plain, HALO_SIDE * HALO_SIDE, NULL);
}

static void thirty_arguments(uint32_t value)
{
    set(many, MANY_ARRAYS, value);
    append(many, WIDTH, NULL);
}

static void twenty_launches(uint32_t value)
{
    set(*plain, VALUE, value);
    CHECK_ZE(zeKernelSetArgumentValue(*plain, OUT, sizeof *arrays, &arrays[value % 2]));
    CHECK_ZE(zeKernelSetArgumentValue(*plain, IN, sizeof *arrays, &arrays[!(value % 2)]));
    for (uint32_t i = 1; i <= STEP_LAUNCHES; i++)
        append(*plain, WIDTH, i == STEP_LAUNCHES ? done : NULL);
    wait_and_read();
}

static const named_step steps[] = {LOOP_STEPS, {"following_queues", two_queues}, {0}};
const side raw_loops = {"raw_loops", start, wait_for_lists, steps};
