/* The binary interface of release 2 on a 64-bit machine. Programs that are already built depend on
 * every number here: add to them, but change none, except the size of a struct that may grow. */
#include <offze/interop.h>

#include "support/host.h"

typedef struct pin {
    const char *name;
    int line;
    long is, was;
} pin;

/* clang-format off */
#define VALUE(name, was) {#name, __LINE__, (long)(name), was}
#define SIZE(was) VALUE(sizeof(T), was)
#define FIELD(name, offset, size) \
    VALUE(offsetof(T, name), offset), VALUE(sizeof(((T *)0)->name), size)

static const pin layouts[] = {
#define T offze_site
    SIZE(16), FIELD(file, 0, 8), FIELD(line, 8, 4),
#undef T
#define T offze_type
    SIZE(24), FIELD(name, 0, 8), FIELD(size, 8, 8), FIELD(kind, 16, 4), FIELD(is_const, 20, 1),
#undef T
#define T offze_error
    SIZE(32), FIELD(status, 0, 4), FIELD(ze_result, 4, 4), FIELD(site, 8, 16),
    FIELD(message, 24, 8),
#undef T
#define T offze_range
    SIZE(32), FIELD(dims, 0, 8), FIELD(extent, 8, 24),
#undef T
#define T offze_nd_range
    SIZE(144), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(global, 24, 32),
    FIELD(local, 56, 32), FIELD(offset, 88, 32), FIELD(pad, 120, 1), FIELD(sealed, 121, 1),
    FIELD(label, 128, 8), FIELD(event, 136, 8),
#undef T
#define T offze_device_info
    SIZE(264), FIELD(name, 0, 8), FIELD(selector, 8, 8), FIELD(backend, 16, 4),
    FIELD(is_gpu, 20, 1), FIELD(has_copy_engine, 21, 1), FIELD(has_in_order_lists, 22, 1),
    FIELD(has_shared_memory, 23, 1), FIELD(vendor_id, 24, 4), FIELD(device_id, 28, 4),
    FIELD(api_major, 32, 4), FIELD(api_minor, 36, 4), FIELD(features, 40, 4),
    FIELD(compute_units, 44, 4), FIELD(parent, 48, 8), FIELD(sub_device_count, 56, 8),
    FIELD(memory_bytes, 64, 8), FIELD(max_allocation_bytes, 72, 8),
    FIELD(local_memory_bytes, 80, 8), FIELD(max_argument_bytes, 88, 8),
    FIELD(max_group_size, 96, 8), FIELD(max_group_extent, 104, 24), FIELD(max_group_count, 128, 24),
    FIELD(timer_resolution, 152, 8), FIELD(driver_version, 160, 4),
    FIELD(has_counter_events, 164, 1), FIELD(has_list_append, 165, 1),
    FIELD(has_mutable_lists, 166, 1), FIELD(has_copy_offload, 167, 1),
    FIELD(has_host_import, 168, 1), FIELD(has_large_allocations, 169, 1),
    FIELD(sub_group_size_count, 172, 4), FIELD(sub_group_sizes, 176, 32),
    FIELD(core_count, 208, 4), FIELD(max_items_per_core, 212, 4), FIELD(clock_mhz, 216, 4),
    FIELD(memory_clock_mhz, 220, 4), FIELD(memory_bus_bits, 224, 4), FIELD(cache_bytes, 232, 8),
    FIELD(uuid, 240, 16), FIELD(is_integrated, 256, 1), FIELD(has_ecc, 257, 1),
    FIELD(shares_concurrently, 258, 1),
#undef T
#define T offze_allocation
    SIZE(40), FIELD(struct_size, 0, 8), FIELD(start, 8, 8), FIELD(bytes, 16, 8),
    FIELD(device, 24, 8), FIELD(kind, 32, 4),
#undef T
#define T offze_driver_info
    SIZE(32), FIELD(name, 0, 8), FIELD(path, 8, 8), FIELD(device_count, 16, 8),
    FIELD(problem, 24, 8),
#undef T
#define T offze_queue_desc
    SIZE(48), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(device, 24, 8),
    FIELD(name, 32, 8), FIELD(priority, 40, 4),
#undef T
#define T offze_buffer_desc
    SIZE(104), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(type, 24, 24),
    FIELD(range, 48, 32), FIELD(host, 80, 8), FIELD(device_memory, 88, 8), FIELD(name, 96, 8),
#undef T
#define T offze_buffer_info
    SIZE(128), FIELD(id, 0, 8), FIELD(name, 8, 8), FIELD(site, 16, 16), FIELD(type, 32, 24),
    FIELD(range, 56, 32), FIELD(bytes, 88, 8), FIELD(host, 96, 8), FIELD(parent, 104, 8),
    FIELD(offset, 112, 8), FIELD(device_memory, 120, 8),
#undef T
#define T offze_sub_buffer_desc
    SIZE(96), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(range, 24, 32),
    FIELD(offset, 56, 32), FIELD(name, 88, 8),
#undef T
#define T offze_place
    SIZE(80), FIELD(buffer, 0, 8), FIELD(pointer, 8, 8), FIELD(shape, 16, 32),
    FIELD(offset, 48, 32),
#undef T
#define T offze_region
    SIZE(240), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(type, 24, 24),
    FIELD(range, 48, 32), FIELD(to, 80, 80), FIELD(from, 160, 80),
#undef T
#define T offze_embedded_program
    SIZE(32), FIELD(name, 0, 8), FIELD(bytes, 8, 8), FIELD(size, 16, 8), FIELD(program, 24, 8),
#undef T
#define T offze_program_info
    SIZE(24), FIELD(name, 0, 8), FIELD(kernel_count, 8, 8), FIELD(image_count, 16, 8),
#undef T
#define T offze_kernel_info
    SIZE(64), FIELD(name, 0, 8), FIELD(display_name, 8, 8), FIELD(features, 16, 4),
    FIELD(required_local, 24, 32), FIELD(parameter_count, 56, 8),
#undef T
#define T offze_parameter
    SIZE(48), FIELD(name, 0, 8), FIELD(kind, 8, 4), FIELD(access, 12, 4), FIELD(type, 16, 24),
    FIELD(component_size, 40, 8),
#undef T
#define T offze_image
    SIZE(40), FIELD(backend, 0, 4), FIELD(format, 4, 4), FIELD(target, 8, 8),
    FIELD(features, 16, 4), FIELD(bytes, 24, 8), FIELD(size, 32, 8),
#undef T
#define T offze_arg
    SIZE(24), FIELD(kind, 0, 4), FIELD(type, 4, 2), FIELD(access, 6, 2), FIELD(size, 8, 8),
    FIELD(data, 16, 8),
#undef T
#define T offze_embedded_kernel
    SIZE(24), FIELD(program, 0, 8), FIELD(name, 8, 8), FIELD(kernel, 16, 8),
#undef T
#define T offze_task
    SIZE(80), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(function, 24, 8),
    FIELD(name, 32, 8), FIELD(checked, 40, 1), FIELD(result_type, 48, 24), FIELD(result, 72, 8),
#undef T
#define T offze_reduction
    SIZE(144), FIELD(struct_size, 0, 8), FIELD(site, 8, 16), FIELD(type, 24, 24),
    FIELD(operation, 48, 4), FIELD(x, 56, 24), FIELD(y, 80, 24), FIELD(count, 104, 8),
    FIELD(result, 112, 8), FIELD(device_result, 120, 24),
#undef T
#define T offze_trace_record
    SIZE(224), FIELD(kind, 0, 4), FIELD(site, 8, 16), FIELD(time, 24, 8), FIELD(duration, 32, 8),
    FIELD(command, 40, 8), FIELD(queue, 48, 8), FIELD(queue_name, 56, 8), FIELD(device, 64, 8),
    FIELD(name, 72, 8), FIELD(label, 80, 8), FIELD(cause, 88, 8), FIELD(buffer, 96, 8),
    FIELD(parent, 104, 8), FIELD(access, 112, 4), FIELD(on_host, 116, 1), FIELD(memory, 120, 8),
    FIELD(bytes, 128, 8), FIELD(count, 136, 8), FIELD(global, 144, 32), FIELD(local, 176, 32),
    FIELD(spill_bytes, 208, 8), FIELD(direction, 216, 8),
#undef T
#define T offze_ze_device
    SIZE(24), FIELD(driver, 0, 8), FIELD(device, 8, 8), FIELD(context, 16, 8),
#undef T
};

static const pin constants[] = {
    VALUE(OFFZE_TYPE_OTHER, 0),
    VALUE(OFFZE_TYPE_SIGNED, 1),
    VALUE(OFFZE_TYPE_UNSIGNED, 2),
    VALUE(OFFZE_TYPE_FLOAT, 3),
    VALUE(OFFZE_BACKEND_GENERIC, 0),
    VALUE(OFFZE_BACKEND_INTEL, 1),
    VALUE(OFFZE_BACKEND_CUDA, 2),
    VALUE(OFFZE_BACKEND_CPU, 3),
    VALUE(OFFZE_READ, 1),
    VALUE(OFFZE_WRITE, 2),
    VALUE(OFFZE_FEATURE_FP64, 1),
    VALUE(OFFZE_FEATURE_FP16, 2),
    VALUE(OFFZE_FEATURE_INT64_ATOMICS, 4),
    VALUE(OFFZE_FEATURE_FPGA_MEMORY, 8),
    VALUE(OFFZE_OK, 0),
    VALUE(OFFZE_ERROR_INVALID_ARGUMENT, 1),
    VALUE(OFFZE_ERROR_OUT_OF_MEMORY, 2),
    VALUE(OFFZE_ERROR_DRIVER, 3),
    VALUE(OFFZE_ERROR_DEVICE_LOST, 4),
    VALUE(OFFZE_ERROR_FORKED, 5),
    VALUE(OFFZE_ERROR_NO_DEVICE, 6),
    VALUE(OFFZE_ERROR_UNSUPPORTED, 7),
    VALUE(OFFZE_ERROR_OVERFLOW, 8),
    VALUE(OFFZE_ERROR_OUT_OF_BOUNDS, 9),
    VALUE(OFFZE_ERROR_INVALID_POINTER, 10),
    VALUE(OFFZE_ERROR_INVALID_RANGE, 11),
    VALUE(OFFZE_ERROR_GROUP_SIZE, 12),
    VALUE(OFFZE_ERROR_LOCAL_MEMORY, 13),
    VALUE(OFFZE_ERROR_ARGUMENT_COUNT, 14),
    VALUE(OFFZE_ERROR_ARGUMENT_TYPE, 15),
    VALUE(OFFZE_ERROR_READ_ONLY, 16),
    VALUE(OFFZE_ERROR_MAPPED, 17),
    VALUE(OFFZE_ERROR_NOT_MAPPED, 18),
    VALUE(OFFZE_ERROR_IN_USE, 19),
    VALUE(OFFZE_ERROR_DESTROYED, 20),
    VALUE(OFFZE_ERROR_NOT_FOUND, 21),
    VALUE(OFFZE_ERROR_FILE, 22),
    VALUE(OFFZE_ERROR_DAMAGED, 23),
    VALUE(OFFZE_ERROR_TOO_NEW, 24),
    VALUE(OFFZE_ERROR_TOO_LARGE, 25),
    VALUE(OFFZE_ERROR_BUILD, 26),
    VALUE(OFFZE_ERROR_NOT_BUILT, 27),
    VALUE(OFFZE_ERROR_RECORDING, 28),
    VALUE(OFFZE_ERROR_TIMEOUT, 29),
    VALUE(OFFZE_ERROR_TASK_FAILED, 30),
    VALUE(OFFZE_ERROR_DEADLOCK, 31),
    VALUE(OFFZE_RANK_FROM_LAUNCHER, -1),
    VALUE(OFFZE_MEMORY_DEVICE, 0),
    VALUE(OFFZE_MEMORY_PINNED, 1),
    VALUE(OFFZE_MEMORY_SHARED, 2),
    VALUE(OFFZE_PARAMETER_VALUE, 0),
    VALUE(OFFZE_PARAMETER_GLOBAL, 1),
    VALUE(OFFZE_PARAMETER_CONSTANT, 2),
    VALUE(OFFZE_PARAMETER_LOCAL, 3),
    VALUE(OFFZE_PARAMETER_OPAQUE, 4),
    VALUE(OFFZE_IMAGE_SPIRV, 0),
    VALUE(OFFZE_IMAGE_NATIVE, 1),
    VALUE(OFFZE_ARG_NONE, 0),
    VALUE(OFFZE_ARG_BUFFER, 1),
    VALUE(OFFZE_ARG_POINTER, 2),
    VALUE(OFFZE_ARG_VALUE, 3),
    VALUE(OFFZE_ARG_LOCAL, 4),
    VALUE(OFFZE_ARG_REFERENCE, 5),
    VALUE(OFFZE_PRIORITY_NORMAL, 0),
    VALUE(OFFZE_PRIORITY_LOW, 1),
    VALUE(OFFZE_PRIORITY_HIGH, 2),
    VALUE(OFFZE_SUM, 0),
    VALUE(OFFZE_MIN, 1),
    VALUE(OFFZE_MAX, 2),
    VALUE(OFFZE_DOT, 3),
    VALUE(OFFZE_TRACE_BUFFER_CONSTRUCT, 0),
    VALUE(OFFZE_TRACE_BUFFER_ASSOCIATE, 1),
    VALUE(OFFZE_TRACE_BUFFER_RELEASE, 2),
    VALUE(OFFZE_TRACE_BUFFER_ACCESS, 3),
    VALUE(OFFZE_TRACE_BUFFER_DESTRUCT, 4),
    VALUE(OFFZE_TRACE_LAUNCH, 5),
    VALUE(OFFZE_TRACE_COPY, 6),
    VALUE(OFFZE_TRACE_FILL, 7),
    VALUE(OFFZE_TRACE_TASK, 8),
    VALUE(OFFZE_TRACE_REPLAY, 9),
    VALUE(OFFZE_TRACE_UPLOAD, 10),
    VALUE(OFFZE_TRACE_DOWNLOAD, 11),
    VALUE(OFFZE_TRACE_COMPLETE, 12),
    VALUE(OFFZE_TRACE_WAIT, 13),
    VALUE(OFFZE_BORROW, 0),
    VALUE(OFFZE_TAKE, 1),
};
/* clang-format on */

static void assert_unchanged(const pin *pins, size_t count)
{
    for (const pin *it = pins; it < pins + count; it++)
        if (it->is != it->was)
            fail_now("line %d: %s is %ld, and was %ld", it->line, it->name, it->is, it->was);
}

static void structs_keep_their_layouts(void **state)
{
    (void)state;
    assert_unchanged(layouts, COUNT_OF(layouts));
}

static void constants_keep_their_values(void **state)
{
    (void)state;
    assert_unchanged(constants, COUNT_OF(constants));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_keep_their_layouts),
        cmocka_unit_test(constants_keep_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
