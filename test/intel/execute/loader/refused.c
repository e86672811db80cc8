/* The driver would accept these, and nothing would carry them out. offze calls none of them. */
#include "loader/replace.h"

#define REFUSE(name)                                                                               \
    REPLACE(name, void)                                                                            \
    {                                                                                              \
        stop("the program calls " #name ", which the harness cannot execute");                     \
    }

REFUSE(zeCommandListAppendGraphExt)
REFUSE(zeCommandListAppendHostFunction)
REFUSE(zeCommandListAppendImageCopy)
REFUSE(zeCommandListAppendImageCopyFromMemory)
REFUSE(zeCommandListAppendImageCopyFromMemoryExt)
REFUSE(zeCommandListAppendImageCopyRegion)
REFUSE(zeCommandListAppendImageCopyToMemory)
REFUSE(zeCommandListAppendImageCopyToMemoryExt)
REFUSE(zeCommandListAppendLaunchCooperativeKernel)
REFUSE(zeCommandListAppendLaunchKernelIndirect)
REFUSE(zeCommandListAppendLaunchKernelWithArguments)
REFUSE(zeCommandListAppendLaunchKernelWithParameters)
REFUSE(zeCommandListAppendLaunchMultipleKernelsIndirect)
REFUSE(zeCommandListAppendMemoryCopyFromContext)
REFUSE(zeCommandListAppendMemoryCopyWithParameters)
REFUSE(zeCommandListAppendMemoryFillWithParameters)
REFUSE(zeCommandListAppendQueryKernelTimestamps)
REFUSE(zeCommandListAppendSignalExternalSemaphoreExt)
REFUSE(zeCommandListAppendWaitExternalSemaphoreExt)
REFUSE(zeCommandListAppendWriteGlobalTimestamp)
REFUSE(zeCommandListBeginCaptureIntoGraphExt)
REFUSE(zeCommandListBeginGraphCaptureExt)
REFUSE(zeCommandListCreateCloneExp)
REFUSE(zeCommandListGetNextCommandIdWithKernelsExp)
REFUSE(zeCommandListImmediateAppendCommandListsWithParameters)
REFUSE(zeCommandListUpdateMutableCommandKernelsExp)
REFUSE(zeCommandListUpdateMutableCommandSignalEventExp)
REFUSE(zeCommandListUpdateMutableCommandWaitEventsExp)
REFUSE(zeDeviceSynchronize)
REFUSE(zeMemFreeExt)
REFUSE(zeMemOpenIpcHandle)
REFUSE(zeModuleDynamicLink)
REFUSE(zeVirtualMemMap)
