/* The back end's functions, as driver/common/backend.h describes them, and what they share. */
#ifndef OFZ_DRIVER_CUDA_PARTS_H
#define OFZ_DRIVER_CUDA_PARTS_H

#include "driver/cuda/device.h"
#include "ptx_launch.h"

/* memory.c */

ze_result_t ofz_cuda_allocate(ofz_place place, size_t size, size_t alignment, void **pointer);
void ofz_cuda_free(ofz_place place, void *pointer);
ze_result_t ofz_cuda_read_free_memory(ofz_backend_device *device, uint64_t *bytes);
ze_result_t ofz_cuda_upload(ofz_backend_device *device, void *target, const void *source,
                            size_t size);
ze_result_t ofz_cuda_pin(ofz_backend_device *device, void *pointer, size_t size);
void ofz_cuda_unpin(ofz_backend_device *device, void *pointer);

static inline CUdeviceptr ofz_cuda_address(const void *pointer)
{
    return (CUdeviceptr)(uintptr_t)pointer;
}

static inline void *ofz_cuda_pointer(CUdeviceptr address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's addresses are integers */
    return (void *)(uintptr_t)address;
}

/* module.c */

struct ofz_backend_module {
    ofz_backend_device *device;
    const ofz_native *image;
    void *data;
    CUmodule handle;
    pthread_mutex_t lock; /* over the next two */
    bool may_make_early;
    CUmodule early_handle;
};

offze_status ofz_cuda_lower(ofz_backend_device *device, const ofz_spirv *spirv,
                            ofz_omissions *omissions, void **bytes, size_t *size);
offze_status ofz_cuda_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                    const ze_module_constants_t *constants,
                                    ofz_backend_module **module);
void ofz_cuda_module_destroy(ofz_backend_module *module);
ze_result_t ofz_cuda_find_table(ofz_backend_module *module, uint32_t number, void **pointer);

/* The module's kernels, compiled at the first call to start early; NULL if that cannot be done. */
CUmodule ofz_cuda_get_early_module(ofz_backend_module *module);

/* kernel.c */

enum { OFZ_CUDA_MAX_PARAMETERS = 1024 };

struct ofz_backend_kernel {
    CUfunction functions[OFZ_PTX_SHAPES]; /* the best entry for each */
    ofz_backend_module *module;
    const ofz_native_kernel *signature;
    void *data; /* the module's */
    _Atomic(CUfunction) early_functions[OFZ_PTX_SHAPES];
};

ze_result_t ofz_cuda_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                   ofz_backend_kernel **kernel, ofz_kernel_limits *limits);
void ofz_cuda_kernel_destroy(ofz_backend_kernel *kernel);

/* The kernel in the early module, or NULL. It is called in the device's context. */
CUfunction ofz_cuda_get_early_function(ofz_backend_kernel *kernel, int shape);

/* stream.c */

struct ofz_backend_stream {
    ofz_backend_device *device;
    CUstream handle;
    bool is_idle; /* it was waited for, and has had no work since */
};

ze_result_t ofz_cuda_stream_create(ofz_backend_device *device, ofz_backend_stream **stream);
void ofz_cuda_stream_destroy(ofz_backend_stream *stream);
void *ofz_cuda_stream_lend(ofz_backend_stream *stream);
ze_result_t ofz_cuda_submit(ofz_backend_stream *stream, const ofz_backend_command *command);

/* marker.c */

ze_result_t ofz_cuda_marker_create(ofz_backend_stream *stream, bool timed,
                                   ofz_backend_marker **marker);
void ofz_cuda_marker_destroy(ofz_backend_marker *marker);
ze_result_t ofz_cuda_marker_query(ofz_backend_marker *marker);
ze_result_t ofz_cuda_marker_wait(ofz_backend_marker *marker);
ze_result_t ofz_cuda_marker_time(ofz_backend_marker *marker, uint64_t *time);
ze_result_t ofz_cuda_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker);
ze_result_t ofz_cuda_read_clock(ofz_backend_device *device, uint64_t *time);

/* graph.c */

ze_result_t ofz_cuda_graph_update(ofz_backend_device *device, const ofz_backend_command *commands,
                                  size_t count, ofz_backend_graph **graph);
ze_result_t ofz_cuda_graph_launch(ofz_backend_stream *stream, ofz_backend_graph *graph);
void ofz_cuda_graph_destroy(ofz_backend_graph *graph);

#endif
