/* What must outlive the work that uses it, and who may touch what. */
#include <pthread.h>

#include "raw.h"

static void finish_unless_breaking(ze_command_list_handle_t list)
{
    if (!breaking)
        OK(finish(list));
}

static void free_in_use(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = device_ints();
    append_set(list, values + 1, 1, 7);
    finish_unless_breaking(list);
    JUDGED(zeMemFree(context, values));
}

/* That the work has in fact run is not enough. */
static void free_after_waiting_for_something_else(void)
{
    ze_command_list_handle_t list = new_list();
    ze_event_handle_t event = new_event(HOST_SCOPE);
    int *values = device_ints();
    append_fill(list, values, BYTES, 1);
    require(zeCommandListAppendSignalEvent(list, event) == ZE_RESULT_SUCCESS);
    OK(zeEventHostSynchronize(event, FOREVER));
    finish_unless_breaking(list);
    JUDGED(zeMemFree(context, values));
}

static void free_twice(void)
{
    int *values = device_ints();
    if (breaking)
        OK(zeMemFree(context, values));
    JUDGED(zeMemFree(context, values));
}

static void destroy_kernel_in_use(void)
{
    ze_command_list_handle_t list = new_list();
    ze_kernel_handle_t kernel = append_set(list, device_ints(), 1, 7);
    finish_unless_breaking(list);
    JUDGED(zeKernelDestroy(kernel));
}

static void destroy_module_before_its_kernel(void)
{
    ze_module_handle_t module;
    const ze_module_desc_t desc = spirv_desc(false);
    OK(zeModuleCreate(context, device, &desc, &module, NULL));
    ze_kernel_handle_t kernel = new_kernel_of(module, "set");
    if (!breaking)
        OK(zeKernelDestroy(kernel));
    JUDGED(zeModuleDestroy(module));
}

static void destroy_list_in_use(void)
{
    ze_command_list_handle_t list = new_list();
    append_fill(list, device_ints(), BYTES, 1);
    finish_unless_breaking(list);
    append_barrier(list, NULL);
    JUDGED(zeCommandListDestroy(list));
}

static void destroy_context_in_use(void)
{
    ze_command_list_handle_t list = new_list();
    append_fill(list, device_ints(), BYTES, 1);
    finish_unless_breaking(list);
    JUDGED(zeContextDestroy(context));
}

/* The host has seen the event signalled, but a list may not have. */
static ze_event_handle_t event_with_a_waiter(void)
{
    ze_command_list_handle_t first = new_list(), second = new_list();
    ze_event_handle_t event = new_event(HOST_SCOPE);
    append_barrier(first, event);
    OK(zeCommandListAppendWaitOnEvents(second, 1, &event));
    OK(zeEventHostSynchronize(event, FOREVER));
    finish_unless_breaking(second);
    return event;
}

static void reset_event_before_its_waiter(void)
{
    JUDGED(zeEventHostReset(event_with_a_waiter()));
}

static void destroy_event_before_its_waiter(void)
{
    JUDGED(zeEventDestroy(event_with_a_waiter()));
}

static void destroy_pool_before_its_event(void)
{
    ze_event_pool_handle_t pool = new_pool(0);
    ze_event_handle_t event = new_event_in(pool, 0);
    if (!breaking)
        OK(zeEventDestroy(event));
    JUDGED(zeEventPoolDestroy(pool));
}

static void use_destroyed_handle(void)
{
    ze_event_handle_t event = new_event(0);
    if (breaking)
        OK(zeEventDestroy(event));
    JUDGED(zeEventHostSignal(event));
}

typedef struct submission {
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    ze_fence_handle_t fence;
    int *values;
} submission;

static submission submit(bool waits)
{
    submission made = {new_queue(), new_regular_list(compute_ordinal), NULL, device_ints()};
    made.fence = new_fence(made.queue);
    append_fill(made.list, made.values, BYTES, 1);
    OK(zeCommandListClose(made.list));
    OK(zeCommandQueueExecuteCommandLists(made.queue, 1, &made.list, made.fence));
    if (waits)
        OK(zeFenceHostSynchronize(made.fence, FOREVER));
    return made;
}

static void resubmit_running_list(void)
{
    submission running = submit(!breaking);
    JUDGED(zeCommandQueueExecuteCommandLists(running.queue, 1, &running.list, NULL));
}

static void reset_running_list(void)
{
    JUDGED(zeCommandListReset(submit(!breaking).list));
}

static void reset_pending_fence(void)
{
    JUDGED(zeFenceReset(submit(!breaking).fence));
}

static void destroy_running_queue(void)
{
    submission running = submit(!breaking);
    if (!breaking)
        OK(zeFenceDestroy(running.fence));
    JUDGED(zeCommandQueueDestroy(running.queue));
}

static void execute_list_over_freed_memory(void)
{
    submission done = submit(true);
    if (breaking)
        OK(zeMemFree(context, done.values));
    JUDGED(zeCommandQueueExecuteCommandLists(done.queue, 1, &done.list, NULL));
}

static void host_touches_device_memory(void)
{
    ze_command_list_handle_t list = new_list();
    int *values = breaking ? device_ints() : new_ints(ZE_MEMORY_TYPE_SHARED);
    append_fill(list, values, BYTES, 0);
    OK(finish(list));
    require(*(volatile int *)values == 0);
}

static void pointer_inside_a_value(void)
{
    ze_command_list_handle_t list = new_list();
    ze_kernel_handle_t kernel = new_kernel("set_at_address");
    int *value = device_ints();
    OK(set_pointer(kernel, 0, value));
    set_int(kernel, 1, 7);
    if (!breaking)
        OK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));
    JUDGED(launch(list, kernel, 1, NULL));
    require(read_back(list, value) == 7);
}

static void pointer_inside_a_buffer(void)
{
    ze_command_list_handle_t list = new_list();
    ze_kernel_handle_t kernel = new_kernel("set_at_stored_address");
    int *value = device_ints();
    OK(set_pointer(kernel, 0, memcpy(pinned_ints(), &value, sizeof value)));
    set_int(kernel, 1, 7);
    OK(zeContextMakeMemoryResident(context, device, value, BYTES));
    if (breaking)
        OK(zeContextEvictMemory(context, device, value, BYTES));
    OK(launch(list, kernel, 1, NULL));
    OK(finish(list));
    require(read_back(list, value) == 7);
}

static ze_event_handle_t entered, released;

static void *block_in_an_append(void *list)
{
    OK(zeCommandListAppendSignalEvent(list, entered));
    while (zeCommandListAppendWaitOnEvents(list, 1, &released) != ZE_RESULT_SUCCESS)
        continue;
    return NULL;
}

static void two_threads_in_one_list(void)
{
    ze_command_list_handle_t blocked =
        new_immediate_list((ze_command_queue_desc_t){.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS});
    ze_command_list_handle_t list = breaking ? blocked : new_list();
    entered = new_event(0);
    released = new_event(0);
    pthread_t thread;
    require(pthread_create(&thread, NULL, block_in_an_append, blocked) == 0);
    OK(zeEventHostSynchronize(entered, FOREVER));
    ze_result_t result;
    do /* until the other thread is inside */
        result = zeCommandListClose(list);
    while (breaking && result == ZE_RESULT_SUCCESS);
    OK(zeEventHostSignal(released));
    pthread_join(thread, NULL);
    JUDGED(result);
}

static void use_after_fork(void)
{
    pid_t child = breaking ? fork() : 0;
    if (child == 0) {
        JUDGED(zeContextGetStatus(context));
        return;
    }
    int status;
    require(waitpid(child, &status, 0) == child && WIFEXITED(status));
    exit(WEXITSTATUS(status));
}

const rule lifetime_rules[] = {
    RULE(free_in_use, .message = "zeMemFree: allocation 1 is in use"),
    RULE(free_after_waiting_for_something_else, .message = "zeMemFree: allocation 1 is in use"),
    RULE(free_twice, .message = "not the start of an allocation"),
    RULE(destroy_kernel_in_use, .message = "zeKernelDestroy: kernel 1 is in use"),
    RULE(destroy_module_before_its_kernel, .message = "module 1 must outlive"),
    RULE(destroy_list_in_use, .message = "zeCommandListDestroy: list 1 is in use"),
    RULE(destroy_context_in_use, .message = "context 1 is in use"),
    RULE(reset_event_before_its_waiter, .message = "zeEventHostReset: event 1 is in use"),
    RULE(destroy_event_before_its_waiter, .message = "zeEventDestroy: event 1 is in use"),
    RULE(destroy_pool_before_its_event, .message = "event pool 1 must outlive"),
    RULE(use_destroyed_handle, .message = "is no live event"),
    RULE(resubmit_running_list, .message = "ExecuteCommandLists: list 1 is in use"),
    RULE(reset_running_list, .message = "zeCommandListReset: list 1 is in use"),
    RULE(reset_pending_fence, .message = "zeFenceReset: fence 1 is in use"),
    RULE(destroy_running_queue, .message = "queue 1 is in use"),
    RULE(execute_list_over_freed_memory, .message = "uses allocation 1, which no longer exists"),
    RULE(host_touches_device_memory, .penalty = FAULT, .message = "allocation 1 is device memory"),
    RULE(pointer_inside_a_value, .message = "'set_at_address'.* zeKernelSetIndirectAccess"),
    RULE(pointer_inside_a_buffer, .penalty = FAULT, .message = "allocation 1 .* indirect access"),
    RULE(two_threads_in_one_list, .message = "another thread is in .* with the same handle"),
    RULE(use_after_fork, .message = "nothing works after fork"),
    {0}};
