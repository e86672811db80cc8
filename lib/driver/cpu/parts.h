/* The back end's functions, as driver/common/backend.h describes them, and what they share. */
#ifndef OFZ_DRIVER_CPU_PARTS_H
#define OFZ_DRIVER_CPU_PARTS_H

#include "driver/common/result.h"
#include "driver/cpu/cores.h"
#include "driver/cpu/task.h"

/* device.c */

struct ofz_backend_device {
    ofz_cpu_cores cores;
    uint64_t memory_bytes;
    uint32_t sub_group_size; /* of a kernel that requires none */
    bool is_strict;
};

offze_status ofz_cpu_discover(ofz_device_description *devices, uint32_t *count);
ze_result_t ofz_cpu_read_clock(ofz_backend_device *device, uint64_t *time);

/* memory.c */

ze_result_t ofz_cpu_allocate(ofz_place place, size_t size, size_t alignment, void **pointer);
void ofz_cpu_free(ofz_place place, void *pointer);

/* Each fills in a task for its kind of command. That of a fill has OFZ_MAX_FILL_PATTERN bytes. */
void ofz_cpu_plan_copy(const ofz_copy_command *copy, ofz_cpu_task *task);
void ofz_cpu_plan_fill(const ofz_fill_command *fill, ofz_cpu_task *task);

/* module.c */

offze_status ofz_cpu_lower(ofz_backend_device *device, const ofz_spirv *spirv,
                           ofz_omissions *omissions, void **bytes, size_t *size);
offze_status ofz_cpu_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                   const ze_module_constants_t *constants,
                                   ofz_backend_module **module);
void ofz_cpu_module_destroy(ofz_backend_module *module);

struct ofz_backend_kernel {
    const ofz_cpu_entry *entry;
    void *data; /* the module's */
    uint32_t sub_group_size;
};

ze_result_t ofz_cpu_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                  ofz_backend_kernel **kernel, ofz_kernel_limits *limits);
void ofz_cpu_kernel_destroy(ofz_backend_kernel *kernel);

/* launch.c. The task has room for the arguments. */
ze_result_t ofz_cpu_plan_launch(const ofz_launch_command *launch, ofz_cpu_task *task);

/* stream.c */

ze_result_t ofz_cpu_stream_create(ofz_backend_device *device, ofz_backend_stream **stream);
void ofz_cpu_stream_destroy(ofz_backend_stream *stream);
ze_result_t ofz_cpu_submit(ofz_backend_stream *stream, const ofz_backend_command *command);
ze_result_t ofz_cpu_stream_wait(ofz_backend_stream *stream, ofz_backend_marker *marker);
ze_result_t ofz_cpu_marker_create(ofz_backend_stream *stream, bool timed,
                                  ofz_backend_marker **marker);
void ofz_cpu_marker_destroy(ofz_backend_marker *marker);
ze_result_t ofz_cpu_marker_query(ofz_backend_marker *marker);
ze_result_t ofz_cpu_marker_wait(ofz_backend_marker *marker);
ze_result_t ofz_cpu_marker_time(ofz_backend_marker *marker, uint64_t *time);

#endif
