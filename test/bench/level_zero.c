/* The launches in raw Level Zero, on offze's driver, context and module. */
#include <offze/interop.h>

#include "bench.h"
#include "kernels.offze.h"

enum { IN_ORDER = 1 << 1 /* of API 1.7 */, MAX_QUEUE_GROUPS = 16 };

#define CHECK_ZE(call) ((call) == ZE_RESULT_SUCCESS ? (void)0 : bench_fail("%s failed", #call))
#define ZE(name) OFFZE_ZE(bench.device, name)

static offze_ze_device handles;
static ze_command_list_handle_t list;
static ze_event_pool_handle_t pool;
static ze_event_handle_t done;
static ze_kernel_handle_t kernel;

/* Looked up once, since they are timed. */
static struct {
    __typeof__(&zeKernelSetArgumentValue) set_argument;
    __typeof__(&zeCommandListAppendLaunchKernel) launch;
    __typeof__(&zeCommandListAppendBarrier) barrier;
    __typeof__(&zeEventHostSynchronize) synchronize;
    __typeof__(&zeEventHostReset) reset;
} ze;

static uint32_t compute_ordinal(void)
{
    ze_command_queue_group_properties_t groups[MAX_QUEUE_GROUPS];
    uint32_t count = MAX_QUEUE_GROUPS, ordinal = 0;
    for (uint32_t i = 0; i < count; i++)
        groups[i] =
            (__typeof__(*groups)){.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    CHECK_ZE(ZE(zeDeviceGetCommandQueueGroupProperties)(handles.device, &count, groups));
    while (ordinal + 1 < count &&
           !(groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE))
        ordinal++;
    return ordinal;
}

static void create_list_and_event(void)
{
    const ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                               .ordinal = compute_ordinal(),
                                               .flags =
                                                   bench.info->has_in_order_lists ? IN_ORDER : 0,
                                               .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    CHECK_ZE(ZE(zeCommandListCreateImmediate)(handles.context, handles.device, &list_desc, &list));
    CHECK_ZE(ZE(zeEventPoolCreate)(handles.context, &pool_desc, 1, &handles.device, &pool));
    CHECK_ZE(ZE(zeEventCreate)(pool, &desc, &done));
}

static const char *start(const char *device_name)
{
    offze_program *program;
    offze_kernel *tick;
    (void)device_name;
    if (list)
        return NULL;
    bench_open_device();
    BENCH_CHECK(offze_device_get_ze(bench.device, &handles));
    BENCH_CHECK(kernels_get_program(&program));
    BENCH_CHECK(offze_program_find_kernel(program, "tick", &tick));
    BENCH_CHECK(offze_kernel_create_ze(tick, bench.device, &kernel));
    create_list_and_event();
    ze = (__typeof__(ze)){ZE(zeKernelSetArgumentValue), ZE(zeCommandListAppendLaunchKernel),
                          ZE(zeCommandListAppendBarrier), ZE(zeEventHostSynchronize),
                          ZE(zeEventHostReset)};
    return NULL;
}

static void await(void)
{
    CHECK_ZE(ze.synchronize(done, UINT64_MAX));
    CHECK_ZE(ze.reset(done));
}

static void copy(void *to, const void *from, size_t bytes)
{
    CHECK_ZE(ZE(zeCommandListAppendMemoryCopy)(list, to, from, bytes, done, 0, NULL));
    await();
}

static void *upload(const void *host, bench_element element, size_t count)
{
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    size_t bytes = count * bench_element_size(element);
    void *array;
    CHECK_ZE(ZE(zeMemAllocDevice)(handles.context, &desc, bytes, 0, handles.device, &array));
    copy(array, host, bytes);
    return array;
}

static void collect(void *array, void *host, size_t bytes)
{
    if (host)
        copy(host, array, bytes);
    CHECK_ZE(ZE(zeMemFree)(handles.context, array));
}

/* Only the argument that changes is set again, and a launch that is waited for signals itself. */
static void run(bench_workload workload, bench_job *job)
{
    const ze_group_count_t one = {1, 1, 1};
    const uint64_t factor = BENCH_FACTOR; /* a loader may read 8 bytes */
    CHECK_ZE(ZE(zeKernelSetGroupSize)(kernel, (uint32_t)job->n, 1, 1));
    CHECK_ZE(ze.set_argument(kernel, 0, sizeof job->out, &job->out));
    CHECK_ZE(ze.set_argument(kernel, 1, sizeof job->a, &job->a));
    CHECK_ZE(ze.set_argument(kernel, 2, sizeof(uint32_t), &factor));
    for (uint64_t repeat = 0; repeat < job->repeats; repeat++) {
        bool waits = workload == BENCH_LAUNCH_WAIT || repeat + 1 == job->repeats;
        CHECK_ZE(ze.set_argument(kernel, 3, sizeof(uint32_t), &repeat));
        CHECK_ZE(ze.launch(list, kernel, &one, waits ? done : NULL, 0, NULL));
        if (waits)
            await();
        else if (!bench.info->has_in_order_lists)
            CHECK_ZE(ze.barrier(list, NULL, 0, NULL));
    }
}

const bench_contestant bench_level_zero = {start, upload, collect, run};
