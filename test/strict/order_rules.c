/* What runs when, and who sees its writes. */
#include <pthread.h>

#include "raw.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

static void work_is_deferred(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = pinned_ints();
    append_set(list, values, COUNT, 7);
    if (breaking)
        usleep(50000);
    else
        OK(finish(list));
    require(values[0] == (breaking ? 0 : 7));
}

static void polling_makes_progress(void)
{
    ze_command_queue_handle_t queue = new_queue();
    ze_command_list_handle_t list = new_regular_list(compute_ordinal);
    ze_fence_handle_t fence = new_fence(queue);
    ze_event_handle_t event = new_event(HOST_SCOPE);
    int *values = pinned_ints();
    append_fill(list, values, 1, 1);
    append_barrier(list, event);
    append_fill(list, values + 1, 1, 2);
    OK(zeCommandListClose(list));
    OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
    while (zeEventQueryStatus(event) == ZE_RESULT_NOT_READY)
        continue;
    while (!breaking && zeFenceQueryStatus(fence) == ZE_RESULT_NOT_READY)
        continue;
    require(values[0] == 1 && values[1] == (breaking ? 0 : 2));
}

static void order_unless_breaking(ze_command_list_handle_t list)
{
    if (!breaking)
        append_barrier(list, NULL);
}

/* The kernel's write cannot be watched in pinned memory, so only the order gives it away. */
static void unordered_commands_swap(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = pinned_ints();
    append_set(list, values, 1, 1);
    order_unless_breaking(list);
    append_set(list, values, 1, 2);
    OK(finish(list));
    require(values[0] == (breaking ? 1 : 2));
}

static void fill_races_with_copy(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints(), host[COUNT];
    append_fill(list, values + 3, sizeof(int), 1);
    order_unless_breaking(list);
    append_copy(list, host, values);
    JUDGED(finish(list));
}

static void kernel_races_with_reader(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints(), *sums = device_ints();
    append_set(list, values, COUNT, 7);
    order_unless_breaking(list);
    ze_kernel_handle_t kernel = new_kernel("add_one");
    OK(set_pointer(kernel, 0, sums));
    OK(set_pointer(kernel, 1, values));
    OK(launch(list, kernel, COUNT, NULL));
    JUDGED(finish(list));
    require(read_back(list, sums + COUNT - 1) == 8);
}

static void kernels_share_an_allocation(void)
{
    ze_command_list_handle_t first = new_list(), second = new_list();
    int *values = device_ints();
    append_set(first, values, COUNT / 2 + breaking, 1);
    append_set(second, values + COUNT / 2, COUNT / 2, 2);
    OK(finish(second));
    JUDGED(finish(first));
}

static void kernels_share_a_pointer(void)
{
    ze_command_list_handle_t first = new_list(), second = new_list();
    ze_kernel_handle_t kernel = append_set(first, device_ints(), COUNT / 2, 1);
    set_int(kernel, 1, 2);
    OK(zeKernelSetGlobalOffsetExp(kernel, COUNT / 2 - breaking, 0, 0));
    OK(launch(second, kernel, COUNT / 2, NULL));
    OK(finish(first));
    JUDGED(finish(second));
}

static void kernel_and_copy_share_an_allocation(void)
{
    ze_command_list_handle_t first = new_list(), second = new_list();
    int *values = device_ints(), host[COUNT];
    append_set(first, values, COUNT / 2 + breaking, 1);
    OK(zeCommandListAppendMemoryCopy(second, host, values + COUNT / 2, BYTES / 2, NO_EVENTS));
    OK(finish(first));
    JUDGED(finish(second));
}

static void only_atomics_may_share_bytes(void)
{
    ze_command_list_handle_t list = new_list();
    int *counter = device_ints();
    append_fill(list, counter, BYTES, 0);
    append_barrier(list, NULL);
    ze_kernel_handle_t kernel = new_kernel("count");
    OK(set_pointer(kernel, 0, counter));
    OK(launch(list, kernel, 5, NULL));
    OK(launch(list, kernel, 6, NULL));
    if (breaking)
        append_set(list, counter, 1, 100);
    JUDGED(finish(list));
    require(read_back(list, counter) == 11);
}

static void regions_interleave(void)
{
    ze_command_list_handle_t list = new_list();
    int *from = device_ints(), *to = device_ints();
    for (uint32_t column = 0; column < 2; column++) {
        const ze_copy_region_t region = {.originX = column * 8, .width = 8 + breaking, .height = 3};
        OK(zeCommandListAppendMemoryCopyRegion(list, to, &region, 20, 0, from, &region, 20, 0,
                                               NO_EVENTS));
    }
    JUDGED(finish(list));
}

static void barrier_with_waits_covers_only_them(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t other = new_event(0);
    int *values = device_ints();
    OK(zeEventHostSignal(other));
    append_fill(list, values, BYTES, 1);
    OK(zeCommandListAppendBarrier(list, NULL, breaking, breaking ? &other : NULL));
    append_fill(list, values, BYTES, 2);
    JUDGED(finish(list));
}

static void signal_is_no_barrier(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(HOST_SCOPE);
    int *values = pinned_ints();
    append_fill(list, values, 1, 1);
    order_unless_breaking(list);
    OK(zeCommandListAppendSignalEvent(list, event));
    OK(zeEventHostSynchronize(event, FOREVER));
    require(values[0] == !breaking);
}

static void barrier_covers_the_whole_queue(void)
{
    ze_command_queue_handle_t queue = new_queue();
    int *values = device_ints();
    for (char i = 0; i < 2; i++) {
        ze_command_list_handle_t list = new_regular_list(compute_ordinal);
        order_unless_breaking(list);
        append_fill(list, values, BYTES, i);
        OK(zeCommandListClose(list));
        OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
    }
    JUDGED(zeCommandQueueSynchronize(queue, FOREVER));
}

static void pass_between_lists(ze_event_scope_flags_t scope, bool waits)
{
    ze_command_list_handle_t first = new_list(), second = new_list();
    ze_event_handle_t event = new_event(scope);
    int *values = device_ints(), host[COUNT] = {0};
    append_set(first, values, COUNT, 7);
    append_barrier(first, event);
    if (waits)
        OK(zeCommandListAppendWaitOnEvents(second, 1, &event));
    append_copy(second, host, values);
    JUDGED(finish(second) | finish(first));
    require(host[COUNT - 1] == 7);
}

static void lists_need_an_event(void)
{
    pass_between_lists(ZE_EVENT_SCOPE_FLAG_DEVICE, !breaking);
}

static void lists_need_a_scope(void)
{
    pass_between_lists(breaking ? 0 : ZE_EVENT_SCOPE_FLAG_DEVICE, true);
}

static void host_needs_host_scope(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(breaking ? ZE_EVENT_SCOPE_FLAG_DEVICE : HOST_SCOPE);
    int *on_device = device_ints(), pageable[COUNT] = {0};
    int *copied = pinned_ints(), *pinned = pinned_ints(), *shared = new_ints(ZE_MEMORY_TYPE_SHARED);
    append_set(list, on_device, COUNT, 7);
    append_barrier(list, NULL);
    append_copy(list, pageable, on_device);
    append_copy(list, copied, on_device);
    append_set(list, pinned + 1, 1, 7);
    append_set(list, shared + 1, 1, 7);
    append_barrier(list, event);
    OK(zeEventHostSynchronize(event, FOREVER));
    const int *const written[] = {pageable, copied, pinned, shared};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        require(written[i][1] == (breaking ? 0 : 7));

    /* A later flush brings them, and spares what the host wrote beside them. */
    pinned[2] = 9;
    OK(finish(list));
    for (size_t i = 0; i < COUNT_OF(written); i++)
        require(written[i][1] == 7);
    require(pinned[2] == 9);
}

static void pageable_source_is_read_late(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints(), source[COUNT] = {1};
    append_copy(list, values, source);
    if (!breaking)
        OK(finish(list));
    source[0] = 2;
    require(read_back(list, values) == (breaking ? 2 : 1));
}

static void events_stay_signalled(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(HOST_SCOPE);
    int *values = pinned_ints();
    for (char round = 1; round <= 2; round++) {
        append_fill(list, values, 1, round);
        append_barrier(list, event);
        OK(zeEventHostSynchronize(event, FOREVER));
        if (!breaking)
            OK(zeEventHostReset(event));
    }
    require(values[0] == (breaking ? 1 : 2));
}

static void wait_must_be_able_to_end(void)
{
#if defined __SANITIZE_THREAD__ || __has_feature(thread_sanitizer)
    fputs("ThreadSanitizer has a thread of its own, which might end any wait", stderr);
    exit(CHILD_SKIPPED);
#endif
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(0);
    if (!breaking)
        OK(zeCommandListAppendSignalEvent(list, event));
    OK(zeCommandListAppendWaitOnEvents(list, 1, &event));
    OK(zeCommandListAppendSignalEvent(list, event));
    JUDGED(finish(list));
}

/* Late enough for the waiter to have looked for a thread that could help it. */
static void *signal_late(void *event)
{
    usleep(400000);
    OK(zeEventHostSignal(event));
    return NULL;
}

static void append_may_block_on_its_own_thread(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(0);
    int source[COUNT] = {0};
    OK(zeCommandListAppendWaitOnEvents(list, 1, &event));
    append_copy(list, device_ints(), source);
    if (breaking)
        JUDGED(zeEventHostSignal(event));
    pthread_t thread;
    require(pthread_create(&thread, NULL, signal_late, event) == 0);
    OK(finish(list));
    pthread_join(thread, NULL);
}

/* Only the oldest work runs unasked, so the newest is still to come. */
static void backlog_is_bounded(void)
{
    enum { ROUNDS = 20000 };
    ze_command_list_handle_t list = new_list();
    int *counter = pinned_ints();
    ze_kernel_handle_t kernel = new_kernel("count");
    OK(set_pointer(kernel, 0, counter));
    for (int i = 0; i < ROUNDS; i++) {
        OK(launch(list, kernel, 1, NULL));
        append_barrier(list, NULL);
    }
    if (breaking)
        OK(zeMemFree(context, device_ints())); /* waits for all that the real device was given */
    else
        OK(finish(list));
    require(breaking ? ROUNDS - 2048 <= *counter && *counter < ROUNDS : *counter == ROUNDS);
}

enum { RELAY_THREADS = 4, RELAY_ROUNDS = 300 };

typedef struct relay {
    int *values; /* two ints of an allocation that all the threads use */
    ze_kernel_handle_t kernel;
    ze_result_t result;
} relay;

/* Two lists take turns to add one. The device resets one event, and the host the other. */
static void *run_relay(void *argument)
{
    relay *own = argument;
    ze_command_list_handle_t lists[2] = {new_list(), new_list()};
    ze_event_handle_t events[2] = {new_event(ZE_EVENT_SCOPE_FLAG_DEVICE), new_event(HOST_SCOPE)};
    for (int round = 0; round < RELAY_ROUNDS && own->result == ZE_RESULT_SUCCESS; round++) {
        for (int side = 0; side < 2; side++) {
            OK(set_pointer(own->kernel, 0, own->values + !side));
            OK(set_pointer(own->kernel, 1, own->values + side));
            OK(launch(lists[side], own->kernel, 1, NULL));
            append_barrier(lists[side], events[side]);
            if (side == 0) {
                OK(zeCommandListAppendWaitOnEvents(lists[1], 1, &events[0]));
                OK(zeCommandListAppendEventReset(lists[1], events[0]));
            }
        }
        if (!breaking || round < RELAY_ROUNDS - 1)
            OK(zeEventHostSynchronize(events[1], FOREVER));
        own->result = zeEventHostReset(events[1]);
    }
    return NULL;
}

/* Long enough for what the layer remembers to be replaced many times. */
static void threads_keep_their_own_order(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints();
    append_fill(list, values, BYTES, 0);
    OK(finish(list));
    relay relays[RELAY_THREADS];
    pthread_t threads[RELAY_THREADS];
    for (size_t i = 0; i < RELAY_THREADS; i++) {
        relays[i] = (relay){values + 2 * i, new_kernel("add_one"), ZE_RESULT_SUCCESS};
        require(pthread_create(&threads[i], NULL, run_relay, &relays[i]) == 0);
    }
    for (size_t i = 0; i < RELAY_THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < RELAY_THREADS; i++) {
        JUDGED(relays[i].result);
        require(read_back(list, relays[i].values) == 2 * RELAY_ROUNDS);
    }
}

const rule order_rules[] = {
    RULE(work_is_deferred, .penalty = SHOWN),
    RULE(polling_makes_progress, .penalty = SHOWN),
    RULE(unordered_commands_swap, .penalty = SHOWN),
    RULE(fill_races_with_copy,
         .message = "the fill \\(command 1 of list 1\\) writes bytes of allocation 1 that the copy "
                    "\\(command 2 of list 1\\) uses, with no barrier or event"),
    RULE(kernel_races_with_reader, .message = "kernel 'set'.* kernel 'add_one'.* no barrier"),
    RULE(kernels_share_an_allocation, .message = "kernel 'set'.*list 2.*kernel 'set'.*list 1"),
    RULE(kernels_share_a_pointer, .message = "kernel 'set'.*kernel 'set'.* no barrier"),
    RULE(kernel_and_copy_share_an_allocation, .message = "kernel 'set'.* the copy"),
    RULE(only_atomics_may_share_bytes, .message = "kernel 'set'"),
    RULE(regions_interleave, .message = "the copy.* the copy"),
    RULE(barrier_with_waits_covers_only_them, .message = "the fill.* the fill"),
    RULE(signal_is_no_barrier, .penalty = SHOWN),
    RULE(barrier_covers_the_whole_queue, .message = "the fill.* the fill"),
    RULE(lists_need_an_event, .message = "kernel 'set'.* the copy.* no barrier or event"),
    RULE(lists_need_a_scope, .message = "kernel 'set'.* the copy.* has no scope"),
    RULE(host_needs_host_scope, .penalty = SHOWN),
    RULE(pageable_source_is_read_late, .penalty = SHOWN),
    RULE(events_stay_signalled, .penalty = SHOWN),
    RULE(wait_must_be_able_to_end, .message = "the wait for event 2 can never end"),
    RULE(append_may_block_on_its_own_thread, .message = "behind a wait for event 1"),
    RULE(backlog_is_bounded, .penalty = SHOWN),
    RULE(threads_keep_their_own_order, .message = "zeEventHostReset: event [0-9]+ is in use"),
    {0}};
