/* The CPU back end: one OpenCL device of CPU type. */
#ifndef OFZ_DRIVER_OPENCL_H
#define OFZ_DRIVER_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdatomic.h>

#include "driver/common/backend.h"
#include "driver/common/result.h"

struct ofz_backend_device {
    cl_device_id id;
    cl_context context;
    bool has_sub_groups, prints_doubles_as_floats;
    bool takes_heap; /* and otherwise only what clSVMAlloc gave */
    uint64_t memory_bytes;
};

#define OFZ_CL_TRY(call) OFZ_ZE_TRY(ofz_cl_result(call))

static inline ze_result_t ofz_cl_result(cl_int error)
{
    switch (error) {
    case CL_SUCCESS:
        return ZE_RESULT_SUCCESS;
    case CL_OUT_OF_HOST_MEMORY:
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    case CL_OUT_OF_RESOURCES:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    case CL_DEVICE_NOT_AVAILABLE:
        return ZE_RESULT_ERROR_DEVICE_LOST;
    default:
        ofz_error_set(OFFZE_ERROR_DRIVER, 0, "OpenCL failed with error %d", error);
        return ZE_RESULT_ERROR_UNKNOWN;
    }
}

/* What backend.h describes, by file. */

offze_status ofz_cl_discover(ofz_device_description *devices, uint32_t *count);

ze_result_t ofz_cl_allocate(ofz_place place, size_t size, size_t alignment, void **pointer);
void ofz_cl_free(ofz_place place, void *pointer);

offze_status ofz_cl_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                  const ze_module_constants_t *constants,
                                  ofz_backend_module **module);
void ofz_cl_module_destroy(ofz_backend_module *module);
ze_result_t ofz_cl_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                 ofz_backend_kernel **kernel, ofz_kernel_limits *limits);
void ofz_cl_kernel_destroy(ofz_backend_kernel *kernel);

ze_result_t ofz_cl_stream_create(ofz_backend_device *device, ofz_backend_stream **stream);
void ofz_cl_stream_destroy(ofz_backend_stream *stream);
ze_result_t ofz_cl_submit(ofz_backend_stream *stream, const ofz_backend_command *command);
ze_result_t ofz_cl_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker);
ze_result_t ofz_cl_marker_create(ofz_backend_stream *stream, bool timed,
                                 ofz_backend_marker **marker);
void ofz_cl_marker_destroy(ofz_backend_marker *marker);
ze_result_t ofz_cl_marker_query(ofz_backend_marker *marker);
ze_result_t ofz_cl_marker_wait(ofz_backend_marker *marker);
ze_result_t ofz_cl_marker_time(ofz_backend_marker *marker, uint64_t *time);
ze_result_t ofz_cl_read_clock(ofz_backend_device *device, uint64_t *time);

/* pocl.c: what PoCL needs of its surroundings, and does to them. */

/* clGetPlatformIDs, with a cache folder that PoCL can write. */
cl_uint ofz_cl_get_platforms(cl_platform_id *platforms, cl_uint room);

/* Fails, and says why, if PoCL would find no device, or would abort at the first launch. */
offze_status ofz_cl_check_pocl_cache(void);
offze_status ofz_cl_check_pocl_linker(void);

/* Keeps the process from exiting before a launch that may be compiled has started. */
void ofz_cl_outlast_compilation(cl_event launch);

/* pocl_faults.c: works around the faults of this release, once its devices have been listed. */
void ofz_cl_mend_pocl(cl_platform_id platform, unsigned long pocl_version);

/* pocl_threads.c: gives each thread a core, if the caller may run on just as many. */
void ofz_cl_pin_pocl_threads(const ofz_backend_device *device, uint32_t thread_count);

/* For the stream. `event` may be NULL. */
cl_int ofz_cl_enqueue_launch(cl_command_queue queue, const ofz_launch_command *launch,
                             cl_event *event);
cl_int ofz_cl_enqueue_copy(cl_command_queue queue, const ofz_copy_command *copy, cl_event *event);
cl_int ofz_cl_enqueue_fill(cl_command_queue queue, const ofz_fill_command *fill, cl_event *event);

#endif
