/* The types and constants of CUDA's runtime API. The numbers are those that NVIDIA documents. */
#ifndef OFFZE_CUDA_DRIVER_TYPES_H
#define OFFZE_CUDA_DRIVER_TYPES_H

#include <limits.h>
#include <stddef.h>

#include "vector_types.h"

/* X(name, number, what cudaGetErrorString gives). Programs also name codes that never occur here.
 */
#define OFFZE_DETAIL_CUDA_ERRORS(X)                                                                \
    X(cudaSuccess, 0, "no error")                                                                  \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                                \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                               \
    X(cudaErrorInitializationError, 3, "initialization error")                                     \
    X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                 \
    X(cudaErrorProfilerDisabled, 5, "the profiler is disabled")                                    \
    X(cudaErrorProfilerNotInitialized, 6, "the profiler is not initialized")                       \
    X(cudaErrorProfilerAlreadyStarted, 7, "the profiler has started already")                      \
    X(cudaErrorProfilerAlreadyStopped, 8, "the profiler has stopped already")                      \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                          \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                    \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                         \
    X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                     \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                 \
    X(cudaErrorInvalidTexture, 18, "invalid texture")                                              \
    X(cudaErrorInvalidTextureBinding, 19, "invalid texture binding")                               \
    X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                         \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction")                               \
    X(cudaErrorAddressOfConstant, 22, "a constant's address was taken")                            \
    X(cudaErrorTextureFetchFailed, 23, "a texture fetch failed")                                   \
    X(cudaErrorTextureNotBound, 24, "the texture is not bound")                                    \
    X(cudaErrorSynchronizationError, 25, "synchronization error")                                  \
    X(cudaErrorInvalidFilterSetting, 26, "invalid filter setting")                                 \
    X(cudaErrorInvalidNormSetting, 27, "invalid normalization setting")                            \
    X(cudaErrorMixedDeviceExecution, 28, "device and emulated execution were mixed")               \
    X(cudaErrorNotYetImplemented, 31, "not implemented")                                           \
    X(cudaErrorMemoryValueTooLarge, 32, "a pointer is too large")                                  \
    X(cudaErrorStubLibrary, 34, "the driver is a stub")                                            \
    X(cudaErrorInsufficientDriver, 35, "the driver is older than the runtime")                     \
    X(cudaErrorInvalidSurface, 37, "invalid surface")                                              \
    X(cudaErrorDuplicateVariableName, 43, "two variables have one name")                           \
    X(cudaErrorDuplicateTextureName, 44, "two textures have one name")                             \
    X(cudaErrorDuplicateSurfaceName, 45, "two surfaces have one name")                             \
    X(cudaErrorDevicesUnavailable, 46, "the devices are busy or unavailable")                      \
    X(cudaErrorIncompatibleDriverContext, 49, "the driver's context is incompatible")              \
    X(cudaErrorMissingConfiguration, 52, "a launch has no configuration")                          \
    X(cudaErrorPriorLaunchFailure, 53, "an earlier launch failed")                                 \
    X(cudaErrorLaunchMaxDepthExceeded, 65, "launches are nested too deeply")                       \
    X(cudaErrorLaunchFileScopedTex, 66, "a nested launch uses a texture at file scope")            \
    X(cudaErrorLaunchFileScopedSurf, 67, "a nested launch uses a surface at file scope")           \
    X(cudaErrorSyncDepthExceeded, 68, "waits are nested too deeply")                               \
    X(cudaErrorLaunchPendingCountExceeded, 69, "too many nested launches are pending")             \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                               \
    X(cudaErrorNoDevice, 100, "no device was found")                                               \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                       \
    X(cudaErrorStartupFailure, 127, "the runtime failed to start")                                 \
    X(cudaErrorInvalidKernelImage, 200, "invalid kernel image")                                    \
    X(cudaErrorDeviceUninitialized, 201, "invalid device context")                                 \
    X(cudaErrorMapBufferObjectFailed, 205, "a buffer object cannot be mapped")                     \
    X(cudaErrorUnmapBufferObjectFailed, 206, "a buffer object cannot be unmapped")                 \
    X(cudaErrorNoKernelImageForDevice, 209, "the kernel cannot be built for the device")           \
    X(cudaErrorECCUncorrectable, 214, "uncorrectable ECC error")                                   \
    X(cudaErrorUnsupportedLimit, 215, "the limit is not supported")                                \
    X(cudaErrorDeviceAlreadyInUse, 216, "another thread is using the device")                      \
    X(cudaErrorPeerAccessUnsupported, 217, "the devices cannot reach each other")                  \
    X(cudaErrorInvalidPtx, 218, "invalid PTX")                                                     \
    X(cudaErrorInvalidGraphicsContext, 219, "invalid graphics context")                            \
    X(cudaErrorNvlinkUncorrectable, 220, "uncorrectable NVLink error")                             \
    X(cudaErrorJitCompilerNotFound, 221, "the just-in-time compiler was not found")                \
    X(cudaErrorInvalidSource, 300, "invalid kernel source")                                        \
    X(cudaErrorFileNotFound, 301, "file not found")                                                \
    X(cudaErrorSharedObjectSymbolNotFound, 302, "a shared object lacks a symbol")                  \
    X(cudaErrorSharedObjectInitFailed, 303, "a shared object failed to start")                     \
    X(cudaErrorOperatingSystem, 304, "a system call failed")                                       \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                              \
    X(cudaErrorIllegalState, 401, "the object's state does not allow that")                        \
    X(cudaErrorSymbolNotFound, 500, "symbol not found")                                            \
    X(cudaErrorNotReady, 600, "device not ready")                                                  \
    X(cudaErrorIllegalAddress, 700, "illegal memory access")                                       \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")               \
    X(cudaErrorLaunchTimeout, 702, "the launch timed out")                                         \
    X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                    \
    X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")                            \
    X(cudaErrorSetOnActiveProcess, 708, "the device is active already")                            \
    X(cudaErrorContextIsDestroyed, 709, "the context was destroyed")                               \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                        \
    X(cudaErrorTooManyPeers, 711, "too many peers")                                                \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "the host memory is already registered")          \
    X(cudaErrorHostMemoryNotRegistered, 713, "the host memory is not registered")                  \
    X(cudaErrorHardwareStackError, 714, "stack error")                                             \
    X(cudaErrorIllegalInstruction, 715, "illegal instruction")                                     \
    X(cudaErrorMisalignedAddress, 716, "misaligned address")                                       \
    X(cudaErrorInvalidAddressSpace, 717, "invalid address space")                                  \
    X(cudaErrorInvalidPc, 718, "invalid program counter")                                          \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                   \
    X(cudaErrorCooperativeLaunchTooLarge, 720, "the cooperative launch is too large")              \
    X(cudaErrorNotPermitted, 800, "operation not permitted")                                       \
    X(cudaErrorNotSupported, 801, "operation not supported")                                       \
    X(cudaErrorSystemNotReady, 802, "the system is not ready")                                     \
    X(cudaErrorSystemDriverMismatch, 803, "the system's drivers do not match")                     \
    X(cudaErrorStreamCaptureUnsupported, 900, "not permitted while the stream records")            \
    X(cudaErrorTimeout, 909, "the wait timed out")                                                 \
    X(cudaErrorUnknown, 999, "unknown error")                                                      \
    X(cudaErrorApiFailureBase, 10000, "driver failure")

#define OFFZE_DETAIL_CUDA_ERROR(name, number, text) name = (number),
typedef enum cudaError { OFFZE_DETAIL_CUDA_ERRORS(OFFZE_DETAIL_CUDA_ERROR) } cudaError_t;

/* A stream is a queue of offze's, so that either API takes it. */
typedef struct offze_queue *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef void (*cudaHostFn_t)(void *userData);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *userData);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01

#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventWaitDefault 0x00

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04

#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaPeerAccessDefault 0x00
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

typedef enum cudaMemcpyKind {
    cudaMemcpyHostToHost = 0,
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost = 2,
    cudaMemcpyDeviceToDevice = 3,
    cudaMemcpyDefault = 4
} cudaMemcpyKind;

enum cudaMemoryType {
    cudaMemoryTypeUnregistered = 0,
    cudaMemoryTypeHost = 1,
    cudaMemoryTypeDevice = 2,
    cudaMemoryTypeManaged = 3
};

enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly = 2,
    cudaMemAdviseSetPreferredLocation = 3,
    cudaMemAdviseUnsetPreferredLocation = 4,
    cudaMemAdviseSetAccessedBy = 5,
    cudaMemAdviseUnsetAccessedBy = 6
};

enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost = 2 };

typedef struct cudaMemLocation {
    enum cudaMemLocationType type;
    int id;
} cudaMemLocation;

typedef struct offze_device *cudaMemPool_t;

enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold = 4 };

enum cudaLimit {
    cudaLimitStackSize = 0,
    cudaLimitPrintfFifoSize = 1,
    cudaLimitMallocHeapSize = 2,
    cudaLimitDevRuntimeSyncDepth = 3,
    cudaLimitDevRuntimePendingLaunchCount = 4,
    cudaLimitMaxL2FetchGranularity = 5,
    cudaLimitPersistingL2CacheSize = 6
};

enum cudaFuncCache {
    cudaFuncCachePreferNone = 0,
    cudaFuncCachePreferShared = 1,
    cudaFuncCachePreferL1 = 2,
    cudaFuncCachePreferEqual = 3
};

enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault = 0,
    cudaSharedMemBankSizeFourByte = 1,
    cudaSharedMemBankSizeEightByte = 2
};

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout = 9
};

enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1 = 0,
    cudaSharedmemCarveoutMaxShared = 100
};

enum cudaComputeMode {
    cudaComputeModeDefault = 0,
    cudaComputeModeExclusive = 1,
    cudaComputeModeProhibited = 2,
    cudaComputeModeExclusiveProcess = 3
};

/* X(name, number, its field of cudaDeviceProp) */
#define OFFZE_DETAIL_CUDA_ATTRIBUTES(X)                                                            \
    X(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock)                                        \
    X(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0])                                                \
    X(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1])                                                \
    X(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2])                                                \
    X(cudaDevAttrMaxGridDimX, 5, maxGridSize[0])                                                   \
    X(cudaDevAttrMaxGridDimY, 6, maxGridSize[1])                                                   \
    X(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2])                                                   \
    X(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                                    \
    X(cudaDevAttrTotalConstantMemory, 9, totalConstMem)                                            \
    X(cudaDevAttrWarpSize, 10, warpSize)                                                           \
    X(cudaDevAttrMaxPitch, 11, memPitch)                                                           \
    X(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock)                                           \
    X(cudaDevAttrClockRate, 13, clockRate)                                                         \
    X(cudaDevAttrTextureAlignment, 14, textureAlignment)                                           \
    X(cudaDevAttrGpuOverlap, 15, deviceOverlap)                                                    \
    X(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount)                                     \
    X(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled)                                  \
    X(cudaDevAttrIntegrated, 18, integrated)                                                       \
    X(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory)                                           \
    X(cudaDevAttrComputeMode, 20, computeMode)                                                     \
    X(cudaDevAttrConcurrentKernels, 31, concurrentKernels)                                         \
    X(cudaDevAttrEccEnabled, 32, ECCEnabled)                                                       \
    X(cudaDevAttrPciBusId, 33, pciBusID)                                                           \
    X(cudaDevAttrPciDeviceId, 34, pciDeviceID)                                                     \
    X(cudaDevAttrTccDriver, 35, tccDriver)                                                         \
    X(cudaDevAttrMemoryClockRate, 36, memoryClockRate)                                             \
    X(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth)                                         \
    X(cudaDevAttrL2CacheSize, 38, l2CacheSize)                                                     \
    X(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                     \
    X(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount)                                           \
    X(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing)                                         \
    X(cudaDevAttrPciDomainId, 50, pciDomainID)                                                     \
    X(cudaDevAttrTexturePitchAlignment, 51, texturePitchAlignment)                                 \
    X(cudaDevAttrComputeCapabilityMajor, 75, major)                                                \
    X(cudaDevAttrComputeCapabilityMinor, 76, minor)                                                \
    X(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported)                         \
    X(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported)                               \
    X(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported)                                 \
    X(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                 \
    X(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                         \
    X(cudaDevAttrManagedMemory, 83, managedMemory)                                                 \
    X(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard)                                             \
    X(cudaDevAttrMultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                                   \
    X(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported)                         \
    X(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)           \
    X(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess)                                   \
    X(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess)                             \
    X(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported)                       \
    X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)         \
    X(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch)                                         \
    X(cudaDevAttrCooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)                   \
    X(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                         \
    X(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported)                                 \
    X(cudaDevAttrPageableMemoryAccessUsesHostPageTables, 100,                                      \
      pageableMemoryAccessUsesHostPageTables)                                                      \
    X(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)              \
    X(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                      \
    X(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                          \
    X(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                        \
    X(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)                     \
    X(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported)

#define OFFZE_DETAIL_CUDA_ATTRIBUTE(name, number, field) name = (number),
enum cudaDeviceAttr { OFFZE_DETAIL_CUDA_ATTRIBUTES(OFFZE_DETAIL_CUDA_ATTRIBUTE) };

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    int major, minor, warpSize;
    size_t totalGlobalMem, totalConstMem, memPitch;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
    int clockRate, memoryClockRate; /* in kHz */
    int memoryBusWidth, l2CacheSize;
    int computeMode, integrated, ECCEnabled;
    int deviceOverlap, asyncEngineCount, concurrentKernels, streamPrioritiesSupported;
    int unifiedAddressing, canMapHostMemory, hostRegisterSupported, memoryPoolsSupported;
    int managedMemory, concurrentManagedAccess;

    /* The rest is 0: offze lacks the feature, or cannot know the value. */
    int regsPerBlock, regsPerMultiprocessor;
    int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, multiGpuBoardGroupID, tccDriver;
    int kernelExecTimeoutEnabled, computePreemptionSupported, singleToDoublePrecisionPerfRatio;
    int globalL1CacheSupported, localL1CacheSupported;
    int persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
    int hostNativeAtomicSupported, canUseHostPointerForRegisteredMem;
    int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
    int directManagedMemAccessFromHost;
    int cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch;
    size_t reservedSharedMemPerBlock, textureAlignment, texturePitchAlignment, surfaceAlignment;
    int maxTexture1D, maxTexture1DLinear, maxTexture1DLayered[2];
    int maxTexture2D[2], maxTexture2DLinear[3], maxTexture2DLayered[3], maxTexture3D[3];
    int maxSurface1D, maxSurface2D[2], maxSurface3D[3];
    int reserved[64]; /* so that later releases can add fields */
} cudaDeviceProp;

typedef struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
    int reserved[16];
} cudaFuncAttributes;

typedef struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
} cudaPointerAttributes;

/* Widths and positions along x are in bytes. */
typedef struct cudaExtent {
    size_t width, height, depth;
} cudaExtent;

typedef struct cudaPos {
    size_t x, y, z;
} cudaPos;

typedef struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
} cudaPitchedPtr;

typedef struct cudaMemcpy3DParms {
    const void *srcArray; /* must be NULL */
    cudaPos srcPos;
    cudaPitchedPtr srcPtr;
    const void *dstArray; /* must be NULL */
    cudaPos dstPos;
    cudaPitchedPtr dstPtr;
    cudaExtent extent;
    cudaMemcpyKind kind;
} cudaMemcpy3DParms;

#endif
