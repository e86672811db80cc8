/* The steps in raw Level Zero, with all that a current driver offers: in-order lists, regular lists
 * appended to the immediate one, and mutable lists. Only the argument that changes is set again.
 * There are two ways to wait, and the report takes the cheaper for each step.  */
#include "raw.h"

enum { VALUE_INDEX = 2 };

static ze_command_list_handle_t immediate, graph, changing_graph;
static ze_kernel_handle_t kernel;
static ze_event_handle_t done; /* NULL if the host waits for the list instead */
static uint64_t changing_command;
static const ze_group_count_t one_group = {1, 1, 1};

static ofz_zeCommandListHostSynchronize *synchronize_list;
static ofz_zeCommandListImmediateAppendCommandListsExp *append_lists;
static ofz_zeCommandListUpdateMutableCommandsExp *update_commands;

static void append_launch(ze_command_list_handle_t list, uint32_t value, ze_event_handle_t signal)
{
    CHECK_ZE(zeKernelSetArgumentValue(kernel, VALUE_INDEX, sizeof value, &value));
    CHECK_ZE(zeCommandListAppendLaunchKernel(list, kernel, &one_group, signal, 0, NULL));
}

static ze_command_list_handle_t record(bool is_mutable)
{
    const ofz_ze_mutable_desc mutable_desc = {.stype = OFZ_ZE_STYPE_MUTABLE_LIST_DESC};
    const ofz_ze_mutable_desc id_desc = {OFZ_ZE_STYPE_MUTABLE_ID_DESC, NULL,
                                         OFZ_ZE_MUTABLE_ARGUMENTS};
    const ze_command_list_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                         .pNext = is_mutable ? &mutable_desc : NULL,
                                         .flags = OFZ_ZE_LIST_FLAG_IN_ORDER};
    ofz_zeCommandListGetNextCommandIdExp *next_id = FIND(zeCommandListGetNextCommandIdExp);
    ze_command_list_handle_t list;
    CHECK_ZE(zeCommandListCreate(handles.context, handles.device, &desc, &list));
    for (uint32_t i = 0; i < GRAPH_KERNELS; i++) {
        if (is_mutable && i == GRAPH_KERNELS / 2)
            CHECK_ZE(next_id(list, &id_desc, &changing_command));
        append_launch(list, i, NULL);
    }
    CHECK_ZE(zeCommandListClose(list));
    return list;
}

static void start_with_list_waits(void)
{
    synchronize_list = FIND(zeCommandListHostSynchronize);
    append_lists = FIND(zeCommandListImmediateAppendCommandListsExp);
    update_commands = FIND(zeCommandListUpdateMutableCommandsExp);
    kernel = new_kernel("step_once", GROUP_ITEMS, 1, VALUE_INDEX);
    immediate = new_immediate_list();
    graph = record(false);
    changing_graph = record(true);
    done = NULL;
}

static void start_with_events(void)
{
    start_with_list_waits();
    done = new_event(ZE_EVENT_SCOPE_FLAG_HOST);
}

static void wait_for_list(void)
{
    CHECK_ZE(synchronize_list(immediate, UINT64_MAX));
}

static void wait_for_step(void)
{
    CHECK_ZE(done ? zeEventHostSynchronize(done, UINT64_MAX)
                  : synchronize_list(immediate, UINT64_MAX));
}

static void launch(uint32_t value)
{
    append_launch(immediate, value, NULL);
}

static void launch_and_wait(uint32_t value)
{
    append_launch(immediate, value, done);
    wait_for_step();
}

static void replay_and_wait(uint32_t value)
{
    (void)value;
    CHECK_ZE(append_lists(immediate, 1, &graph, done, 0, NULL));
    wait_for_step();
}

static void replay_then_launch(uint32_t value)
{
    CHECK_ZE(append_lists(immediate, 1, &graph, NULL, 0, NULL));
    launch(value);
}

static void change_and_replay(uint32_t value)
{
    const ofz_ze_mutable_argument_desc change = {.stype = OFZ_ZE_STYPE_MUTABLE_ARGUMENT_DESC,
                                                 .commandId = changing_command,
                                                 .argIndex = VALUE_INDEX,
                                                 .argSize = sizeof value,
                                                 .pArgValue = &value};
    const ofz_ze_mutable_desc changes = {.stype = OFZ_ZE_STYPE_MUTATIONS_DESC, .pNext = &change};
    CHECK_ZE(update_commands(changing_graph, &changes));
    CHECK_ZE(zeCommandListClose(changing_graph));
    CHECK_ZE(append_lists(immediate, 1, &changing_graph, done, 0, NULL));
    wait_for_step();
}

static const named_step steps[] = {STEP(launch),
                                   STEP(launch_and_wait),
                                   STEP(replay_and_wait),
                                   STEP(replay_then_launch),
                                   STEP(change_and_replay),
                                   {0}};

const side raw_with_events = {"raw_events", start_with_events, wait_for_list, steps};
const side raw_with_list_waits = {"raw_list_waits", start_with_list_waits, wait_for_list, steps};
