/* The functions that a driver exports. The loader asks for every one of them. */
#include <level_zero/zes_ddi.h>
#include <level_zero/zet_ddi.h>
#include <pthread.h>
#include <string.h>

#include "driver/common/backend.h"
#include "driver/common/entry_points.h"
#include "driver/common/result.h"

typedef void (*entry)(void);

/* Tables only grow at their ends, so a version of the API is a number of entries in each. */
enum { DESCRIBED_VERSIONS = 5 /* 1.0 to 1.4 */ };

static ofz_entry_points entry_points;

/* Stands in for entry points of any signature, which the ABIs allow: callers clean up. */
static ze_result_t unsupported(void)
{
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

static void put_entry(void *table, size_t index, entry function)
{
    memcpy((char *)table + index * sizeof function, &function, sizeof function);
}

static void fill_entry_points(void)
{
    for (size_t i = 0; i < sizeof entry_points.ze / sizeof(entry); i++)
        put_entry(&entry_points.ze, i, (entry)unsupported);
    ofz_add_driver_entries(&entry_points);
    ofz_add_device_entries(&entry_points);
    ofz_add_context_entries(&entry_points);
    ofz_add_memory_entries(&entry_points);
    ofz_add_event_entries(&entry_points);
    ofz_add_queue_entries(&entry_points);
    ofz_add_list_entries(&entry_points);
    ofz_add_append_entries(&entry_points);
    ofz_add_mutation_entries(&entry_points);
    ofz_add_module_entries(&entry_points);
    ofz_add_kernel_entries(&entry_points);
    if (ofz_driver_backend.wrap)
        ofz_driver_backend.wrap(&entry_points);
}

static ze_result_t check_request(ze_api_version_t version, const void *table)
{
    OFZ_ZE_CHECK(table, INVALID_NULL_POINTER);
    OFZ_ZE_CHECK(ZE_MAJOR_VERSION(version) == 1, UNSUPPORTED_VERSION);
    return ZE_RESULT_SUCCESS;
}

/* The recent entries stand past those that the headers describe, each at its own index. */
static void put_recent_entries(unsigned minor, const char *name, void *theirs)
{
#define PUT(table, prefix, member, index, since)                                                   \
    if (minor >= (since) && strcmp(name, #table) == 0)                                             \
        put_entry(theirs, index, (entry)entry_points.prefix##member);
    OFZ_ZE_RECENT_FUNCTIONS(PUT)
#undef PUT
}

static ze_result_t copy_table(ze_api_version_t version, const char *name, void *theirs,
                              const void *ours, const size_t counts[DESCRIBED_VERSIONS])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    OFZ_ZE_TRY(check_request(version, theirs));
    pthread_once(&once, fill_entry_points);
    unsigned minor = ZE_MINOR_VERSION(version);
    memcpy(theirs, ours, counts[OFZ_MIN(minor, DESCRIBED_VERSIONS - 1)] * sizeof(entry));
    put_recent_entries(minor, name, theirs);
    return ZE_RESULT_SUCCESS;
}

/* Under a name of its own in C, since only newer headers declare it, with a type that older lack.
 */
__attribute__((visibility("default")))
ofz_ze_table_getter ofz_get_list_exp_table __asm__("zeGetCommandListExpProcAddrTable");

ze_result_t ofz_get_list_exp_table(ze_api_version_t version, void *table)
{
    return copy_table(version, "CommandListExp", table, &entry_points,
                      (const size_t[DESCRIBED_VERSIONS]){0});
}

#define TABLE(Name, name, ...)                                                                     \
    ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version,                               \
                                           ze_##name##_dditable_t *pDdiTable)                      \
    {                                                                                              \
        return copy_table(version, #Name, pDdiTable, &entry_points.ze.Name,                        \
                          (const size_t[DESCRIBED_VERSIONS]){__VA_ARGS__});                        \
    }

#define EMPTY_TABLE(api, Name, name)                                                               \
    ze_result_t api##Get##Name##ProcAddrTable(ze_api_version_t version,                            \
                                              api##_##name##_dditable_t *pDdiTable)                \
    {                                                                                              \
        return check_request(version, pDdiTable);                                                  \
    }

TABLE(Global, global, 1, 1, 1, 1, 1)
TABLE(Driver, driver, 5, 6, 6, 6, 6)
TABLE(Device, device, 14, 15, 17, 18, 18)
TABLE(DeviceExp, device_exp, 0, 0, 0, 0, 1)
TABLE(Context, context, 8, 9, 9, 9, 9)
TABLE(CommandQueue, command_queue, 4, 4, 4, 4, 4)
TABLE(CommandList, command_list, 26, 26, 26, 28, 28)
TABLE(Image, image, 3, 3, 3, 4, 4)
TABLE(ImageExp, image_exp, 0, 0, 2, 2, 2)
TABLE(Fence, fence, 5, 5, 5, 5, 5)
TABLE(EventPool, event_pool, 5, 5, 5, 5, 5)
TABLE(Event, event, 7, 7, 7, 7, 7)
TABLE(EventExp, event_exp, 0, 0, 1, 1, 1)
TABLE(Module, module, 8, 8, 8, 9, 9)
TABLE(ModuleBuildLog, module_build_log, 2, 2, 2, 2, 2)
TABLE(Kernel, kernel, 12, 12, 12, 12, 12)
TABLE(KernelExp, kernel_exp, 0, 1, 2, 2, 2)
TABLE(Sampler, sampler, 2, 2, 2, 2, 2)
TABLE(PhysicalMem, physical_mem, 2, 2, 2, 2, 2)
TABLE(Mem, mem, 9, 9, 9, 10, 10)
TABLE(VirtualMem, virtual_mem, 7, 7, 7, 7, 7)
TABLE(FabricVertexExp, fabric_vertex_exp, 0, 0, 0, 0, 4)
TABLE(FabricEdgeExp, fabric_edge_exp, 0, 0, 0, 0, 3)

EMPTY_TABLE(zet, Device, device)
EMPTY_TABLE(zet, Context, context)
EMPTY_TABLE(zet, CommandList, command_list)
EMPTY_TABLE(zet, Module, module)
EMPTY_TABLE(zet, Kernel, kernel)
EMPTY_TABLE(zet, MetricGroup, metric_group)
EMPTY_TABLE(zet, MetricGroupExp, metric_group_exp)
EMPTY_TABLE(zet, Metric, metric)
EMPTY_TABLE(zet, MetricStreamer, metric_streamer)
EMPTY_TABLE(zet, MetricQueryPool, metric_query_pool)
EMPTY_TABLE(zet, MetricQuery, metric_query)
EMPTY_TABLE(zet, TracerExp, tracer_exp)
EMPTY_TABLE(zet, Debug, debug)

EMPTY_TABLE(zes, Driver, driver)
EMPTY_TABLE(zes, Device, device)
EMPTY_TABLE(zes, Scheduler, scheduler)
EMPTY_TABLE(zes, PerformanceFactor, performance_factor)
EMPTY_TABLE(zes, Power, power)
EMPTY_TABLE(zes, Frequency, frequency)
EMPTY_TABLE(zes, Engine, engine)
EMPTY_TABLE(zes, Standby, standby)
EMPTY_TABLE(zes, Firmware, firmware)
EMPTY_TABLE(zes, Memory, memory)
EMPTY_TABLE(zes, FabricPort, fabric_port)
EMPTY_TABLE(zes, Temperature, temperature)
EMPTY_TABLE(zes, Psu, psu)
EMPTY_TABLE(zes, Fan, fan)
EMPTY_TABLE(zes, Led, led)
EMPTY_TABLE(zes, Ras, ras)
EMPTY_TABLE(zes, Diagnostics, diagnostics)
