/* One driver's Level Zero entry points: the compute subset of API 1.4, and a few later ones. */
#ifndef OFZ_ZE_API_H
#define OFZ_ZE_API_H

#include <level_zero/ze_api.h>

#include "base/error.h"
#include "ze/recent.h"

/* X(dispatch table, prefix of the function's name, member), grouped by table. */
/* clang-format off */
#define OFZ_ZE_FUNCTIONS(X)                                                                        \
    X(Global, ze, Init)                                                                            \
    X(Driver, zeDriver, Get)                                                                       \
    X(Driver, zeDriver, GetApiVersion)                                                             \
    X(Driver, zeDriver, GetProperties)                                                             \
    X(Driver, zeDriver, GetExtensionProperties)                                                    \
    X(Driver, zeDriver, GetExtensionFunctionAddress)                                               \
    X(Device, zeDevice, Get)                                                                       \
    X(Device, zeDevice, GetSubDevices)                                                             \
    X(Device, zeDevice, GetProperties)                                                             \
    X(Device, zeDevice, GetComputeProperties)                                                      \
    X(Device, zeDevice, GetModuleProperties)                                                       \
    X(Device, zeDevice, GetCommandQueueGroupProperties)                                            \
    X(Device, zeDevice, GetMemoryProperties)                                                       \
    X(Device, zeDevice, GetMemoryAccessProperties)                                                 \
    X(Device, zeDevice, GetCacheProperties)                                                        \
    X(Device, zeDevice, GetP2PProperties)                                                          \
    X(Device, zeDevice, CanAccessPeer)                                                             \
    X(Device, zeDevice, GetStatus)                                                                 \
    X(Device, zeDevice, GetGlobalTimestamps)                                                       \
    X(Context, zeContext, Create)                                                                  \
    X(Context, zeContext, Destroy)                                                                 \
    X(Context, zeContext, GetStatus)                                                               \
    X(Context, zeContext, MakeMemoryResident)                                                      \
    X(Context, zeContext, EvictMemory)                                                             \
    X(CommandQueue, zeCommandQueue, Create)                                                        \
    X(CommandQueue, zeCommandQueue, Destroy)                                                       \
    X(CommandQueue, zeCommandQueue, ExecuteCommandLists)                                           \
    X(CommandQueue, zeCommandQueue, Synchronize)                                                   \
    X(CommandList, zeCommandList, Create)                                                          \
    X(CommandList, zeCommandList, CreateImmediate)                                                 \
    X(CommandList, zeCommandList, Destroy)                                                         \
    X(CommandList, zeCommandList, Close)                                                           \
    X(CommandList, zeCommandList, Reset)                                                           \
    X(CommandList, zeCommandList, AppendWriteGlobalTimestamp)                                      \
    X(CommandList, zeCommandList, AppendBarrier)                                                   \
    X(CommandList, zeCommandList, AppendMemoryRangesBarrier)                                       \
    X(CommandList, zeCommandList, AppendMemoryCopy)                                                \
    X(CommandList, zeCommandList, AppendMemoryFill)                                                \
    X(CommandList, zeCommandList, AppendMemoryCopyRegion)                                          \
    X(CommandList, zeCommandList, AppendMemoryPrefetch)                                            \
    X(CommandList, zeCommandList, AppendMemAdvise)                                                 \
    X(CommandList, zeCommandList, AppendSignalEvent)                                               \
    X(CommandList, zeCommandList, AppendWaitOnEvents)                                              \
    X(CommandList, zeCommandList, AppendEventReset)                                                \
    X(CommandList, zeCommandList, AppendQueryKernelTimestamps)                                     \
    X(CommandList, zeCommandList, AppendLaunchKernel)                                              \
    X(CommandList, zeCommandList, AppendLaunchCooperativeKernel)                                   \
    X(CommandList, zeCommandList, AppendLaunchKernelIndirect)                                      \
    X(Fence, zeFence, Create)                                                                      \
    X(Fence, zeFence, Destroy)                                                                     \
    X(Fence, zeFence, HostSynchronize)                                                             \
    X(Fence, zeFence, QueryStatus)                                                                 \
    X(Fence, zeFence, Reset)                                                                       \
    X(EventPool, zeEventPool, Create)                                                              \
    X(EventPool, zeEventPool, Destroy)                                                             \
    X(Event, zeEvent, Create)                                                                      \
    X(Event, zeEvent, Destroy)                                                                     \
    X(Event, zeEvent, HostSignal)                                                                  \
    X(Event, zeEvent, HostSynchronize)                                                             \
    X(Event, zeEvent, QueryStatus)                                                                 \
    X(Event, zeEvent, HostReset)                                                                   \
    X(Event, zeEvent, QueryKernelTimestamp)                                                        \
    X(Module, zeModule, Create)                                                                    \
    X(Module, zeModule, Destroy)                                                                   \
    X(Module, zeModule, GetNativeBinary)                                                           \
    X(Module, zeModule, GetGlobalPointer)                                                          \
    X(Module, zeModule, GetKernelNames)                                                            \
    X(Module, zeModule, GetProperties)                                                             \
    X(ModuleBuildLog, zeModuleBuildLog, Destroy)                                                   \
    X(ModuleBuildLog, zeModuleBuildLog, GetString)                                                 \
    X(Kernel, zeKernel, Create)                                                                    \
    X(Kernel, zeKernel, Destroy)                                                                   \
    X(Kernel, zeKernel, SetCacheConfig)                                                            \
    X(Kernel, zeKernel, SetGroupSize)                                                              \
    X(Kernel, zeKernel, SuggestGroupSize)                                                          \
    X(Kernel, zeKernel, SuggestMaxCooperativeGroupCount)                                           \
    X(Kernel, zeKernel, SetArgumentValue)                                                          \
    X(Kernel, zeKernel, SetIndirectAccess)                                                         \
    X(Kernel, zeKernel, GetIndirectAccess)                                                         \
    X(Kernel, zeKernel, GetProperties)                                                             \
    X(Kernel, zeKernel, GetName)                                                                   \
    X(KernelExp, zeKernel, SetGlobalOffsetExp)                                                     \
    X(Mem, zeMem, AllocShared)                                                                     \
    X(Mem, zeMem, AllocDevice)                                                                     \
    X(Mem, zeMem, AllocHost)                                                                       \
    X(Mem, zeMem, Free)                                                                            \
    X(Mem, zeMem, GetAllocProperties)                                                              \
    X(Mem, zeMem, GetAddressRange)
/* clang-format on */

typedef struct ofz_ze {
#define OFZ_ZE_MEMBER(table, prefix, member) __typeof__(prefix##member) *prefix##member;
    OFZ_ZE_FUNCTIONS(OFZ_ZE_MEMBER)
#undef OFZ_ZE_MEMBER
#define OFZ_ZE_MEMBER(table, prefix, member, index, minor) ofz_##prefix##member *prefix##member;
    OFZ_ZE_RECENT_FUNCTIONS(OFZ_ZE_MEMBER)
#undef OFZ_ZE_MEMBER
} ofz_ze;

/* API 1.7's flags, which older headers lack. */
enum { OFZ_ZE_QUEUE_FLAG_IN_ORDER = 1 << 1, OFZ_ZE_LIST_FLAG_IN_ORDER = 1 << 3 };

typedef void (*ofz_ze_function)(void);

/* Fill the table from the loader's exports, or from a driver's dispatch tables. An entry that is
 * missing returns UNSUPPORTED_FEATURE. */
void ofz_ze_fill_from_loader(ofz_ze *ze, void *library);
void ofz_ze_fill_from_driver(ofz_ze *ze, void *library);

/* False for an entry that was missing. A loader has the entries of its own age, whatever the age of
 * the driver behind it, so ask for the driver's version or extension too. */
#define OFZ_ZE_HAS(ze, function) ofz_ze_is_present((ofz_ze_function)(ze)->function)
bool ofz_ze_is_present(ofz_ze_function function);

/* NULL for a name that is not in the table. */
ofz_ze_function ofz_ze_find(const ofz_ze *ze, const char *name);

/* Records a failed call as the last error. */
__attribute__((cold)) offze_status ofz_ze_fail(ze_result_t result, const char *function);

static inline offze_status ofz_ze_check(ze_result_t result, const char *function)
{
    if (__builtin_expect(result == ZE_RESULT_SUCCESS, 1))
        return OFFZE_OK;
    offze_status status = ofz_ze_fail(result, function);
    if (status == OFFZE_OK)
        __builtin_unreachable();
    return status;
}

/* Calls an entry point and gives an offze_status. */
#define OFZ_ZE(ze, function, ...) ofz_ze_check((ze)->function(__VA_ARGS__), #function)

#endif
