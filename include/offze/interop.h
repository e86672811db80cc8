/* Sharing handles with raw Level Zero.
 *
 * The handles that the library gives stay its own, and last as long as the object they came from.
 * They may belong to a bundled driver that the loader does not know, so call Level Zero on them
 * through OFFZE_ZE, never directly. */
#ifndef OFFZE_INTEROP_H
#define OFFZE_INTEROP_H

#include <level_zero/ze_api.h>

#include <offze/offze.h>

OFFZE_BEGIN_DECLARATIONS

/* Who destroys an adopted handle. If adopting fails, it stays the caller's. */
typedef enum offze_ownership {
    OFFZE_BORROW = 0, /* the caller, after the object that wraps it is gone */
    OFFZE_TAKE = 1    /* the library, with that object */
} offze_ownership;

/* An entry point of the device's driver, or NULL if it is not of the compute subset. */
OFFZE_API offze_function offze_device_get_ze_function(offze_device *device, const char *name);

/* As in OFFZE_ZE(device, zeKernelCreate)(module, &desc, &kernel). */
#define OFFZE_ZE(device, name) ((__typeof__(&(name)))offze_device_get_ze_function(device, #name))

typedef struct offze_ze_device {
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
} offze_ze_device;

OFFZE_API offze_status offze_device_get_ze(offze_device *device, offze_ze_device *handles);

/* Makes a device that works in the caller's context, which it always borrows, for the rest of the
 * process; the same handles give the same device. The driver is one from the loader or from
 * offze_device_get_ze; any other fails with NO_DEVICE. */
OFFZE_API offze_status offze_device_adopt(const offze_ze_device *handles, offze_device **device);

/* Lends the queue's immediate list. What the caller appends before its next offze call on the
 * queue, or on a buffer that the queue has used, runs after the queue's earlier work and before its
 * later work; no other thread may use either meanwhile, and frees of memory are put off until then.
 * Blocks until earlier host tasks are done. Fails with RECORDING or DEADLOCK. */
OFFZE_API offze_status offze_queue_get_ze(offze_queue *queue, ze_command_list_handle_t *list);

/* Lends the CUstream, or cudaStream_t, behind a queue of the NVIDIA driver, on the terms of
 * offze_queue_get_ze; call it again before each further use. The stream is in the GPU's primary
 * context, which CUDA's libraries share. Fails with UNSUPPORTED on any other driver. */
OFFZE_API offze_status offze_queue_get_native_stream(offze_queue *queue, void **stream);

/* Makes a queue, the caller's to destroy, on an immediate list of the device's context that was
 * made for its first compute group. The list need not be in order. */
OFFZE_API offze_status offze_queue_adopt(offze_device *device, ze_command_list_handle_t list,
                                         offze_ownership ownership, offze_queue **queue);

/* A host-visible event, which the caller must not reset or signal. Blocks until earlier host tasks
 * of its queue are done. Fails with the queue's failure or DEADLOCK. */
OFFZE_API offze_status offze_event_get_ze(offze_event *event, ze_event_handle_t *handle);

/* Makes an event, the caller's to destroy, from a host-visible one. A borrowed handle must also
 * outlive the work that depends on it. The event has no device time. */
OFFZE_API offze_status offze_event_adopt(offze_device *device, ze_event_handle_t handle,
                                         offze_ownership ownership, offze_event **event);

/* The program's module on a device. Blocks and fails as offze_program_build does. */
OFFZE_API offze_status offze_program_get_ze(offze_program *program, offze_device *device,
                                            ze_module_handle_t *module);

/* Makes a program, the caller's to destroy, that runs on this device only. Level Zero cannot
 * describe parameters, so with `source`, the program whose image the module was made from,
 * arguments are checked as usual; with NULL only their number is, and every buffer counts as
 * written. The library keeps `source` alive. */
OFFZE_API offze_status offze_program_adopt(offze_device *device, ze_module_handle_t module,
                                           offze_program *source, offze_ownership ownership,
                                           offze_program **program);

/* A new handle of the kernel, which is the caller's to destroy, before the program. Blocks and
 * fails as offze_kernel_get_max_group_size does. */
OFFZE_API offze_status offze_kernel_create_ze(offze_kernel *kernel, offze_device *device,
                                              ze_kernel_handle_t *handle);

/* Wraps a handle of a kernel in an adopted program's module, once, before any launch of it. The
 * first queue that launches the kernel uses this handle, so the caller must not use it meanwhile;
 * other queues make their own. Fails with NOT_FOUND or IN_USE. */
OFFZE_API offze_status offze_kernel_adopt(offze_program *program, ze_kernel_handle_t handle,
                                          offze_ownership ownership, offze_kernel **kernel);

/* The buffer's memory on the queue's device, current for the commands that the caller next appends
 * to the list from offze_queue_get_ze; call that afterwards. Fails with MAPPED, READ_ONLY or
 * RECORDING. */
OFFZE_API offze_status offze_buffer_get_ze(offze_buffer *buffer, offze_queue *queue,
                                           offze_access access, void **memory);

/* Makes memory of the device's context known to the library, until offze_memory_free, which frees
 * it only if it was taken. What is borrowed may lie inside an allocation, as that of
 * sycl::malloc_device or omp_target_alloc does. Launches and copies on that device need no such
 * call; buffers over it and copies on other devices do. Fails with INVALID_POINTER. */
OFFZE_API offze_status offze_memory_adopt(offze_device *device, void *memory,
                                          offze_ownership ownership);

OFFZE_END_DECLARATIONS
#endif
