/* Choosing the OpenCL platform, and describing its CPU. */
#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "driver/opencl/opencl.h"

#include <CL/cl_ext.h>

enum { MAX_PLATFORMS = 32, TEXT_CAPACITY = 16384 };

/* Long enough for the loop over a group's items to run as fast as any other loop, and enough groups
 * for each core that an uneven share costs little. */
enum { BEST_GROUP_SIZE = 1024, GROUPS_PER_CORE = 4 };

static ofz_backend_device the_device;

/* Any of OpenCL's integer types; 0 if the device does not say. */
static uint64_t number(cl_device_id id, cl_device_info name)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value;
    size_t size;
    if (clGetDeviceInfo(id, name, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static uint32_t small_number(cl_device_id id, cl_device_info name)
{
    uint64_t value = number(id, name);
    return (uint32_t)OFZ_MIN(value, UINT32_MAX);
}

static bool mentions(cl_device_id id, cl_device_info name, const char *part)
{
    char text[TEXT_CAPACITY];
    return clGetDeviceInfo(id, name, sizeof text, text, NULL) == CL_SUCCESS && strstr(text, part);
}

static bool platform_mentions(cl_platform_id platform, cl_platform_info name, const char *part)
{
    char text[TEXT_CAPACITY];
    return clGetPlatformInfo(platform, name, sizeof text, text, NULL) == CL_SUCCESS &&
           strcasestr(text, part);
}

static unsigned long major_version(cl_device_id id)
{
    char text[256] = "";
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof text - 1, text, NULL);
    return strtoul(text, NULL, 10);
}

/* NULL if the device will do. */
static const char *what_is_lacking(cl_device_id id)
{
    if (!(number(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        return "fine-grained shared virtual memory";
    if (!(number(id, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL))
        return "native kernels";
    if (!number(id, CL_DEVICE_COMPILER_AVAILABLE) ||
        !mentions(id, CL_DEVICE_EXTENSIONS, "cl_khr_fp64"))
        return "a compiler with fp64";
    return NULL;
}

static offze_status find_cpu(cl_device_id *id, bool *is_pocl)
{
    const char *wanted = ofz_env_text(OFZ_ENV_OPENCL_PLATFORM), *lacking = NULL;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = ofz_cl_get_platforms(platforms, MAX_PLATFORMS);
    bool has_pocl = false;
    if (!wanted)
        wanted = "";
    for (cl_uint i = 0; i < count; i++) {
        *is_pocl = platform_mentions(platforms[i], CL_PLATFORM_NAME, "Portable Computing Language");
        has_pocl |= *is_pocl;
        bool is_wanted = platform_mentions(platforms[i], CL_PLATFORM_NAME, wanted) ||
                         platform_mentions(platforms[i], CL_PLATFORM_VENDOR, wanted);
        if (!is_wanted ||
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, id, NULL) != CL_SUCCESS)
            continue;
        lacking = what_is_lacking(*id);
        if (lacking)
            continue;
        if (*is_pocl)
            ofz_cl_mend_pocl(platforms[i], major_version(*id));
        return *is_pocl ? ofz_cl_check_pocl_linker() : OFFZE_OK;
    }
    if (has_pocl)
        OFZ_TRY(ofz_cl_check_pocl_cache());
    if (lacking)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE, "OpenCL's CPU device lacks %s", lacking);
    if (*wanted)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE,
                        "no OpenCL platform with a CPU device matches OFFZE_OPENCL_PLATFORM=%s",
                        wanted);
    return ofz_fail(OFFZE_ERROR_NO_DEVICE,
                    "no OpenCL platform has a CPU device: install PoCL (pocl-opencl-icd)");
}

/* PoCL's lack some of the functions, and cannot diverge. */
static bool find_sub_groups(cl_device_id id, ofz_device_description *is)
{
    static const char *const needed[] = {"cl_khr_subgroup_shuffle", "cl_khr_subgroup_ballot",
                                         "cl_khr_subgroup_non_uniform_arithmetic",
                                         "cl_khr_subgroup_clustered_reduce"};
    size_t sizes[ZE_SUBGROUPSIZE_COUNT], bytes;
    for (size_t i = 0; i < OFZ_COUNT(needed); i++)
        if (!mentions(id, CL_DEVICE_EXTENSIONS, needed[i]))
            return false;
    if (clGetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, &bytes) || !bytes)
        return false;
    is->sub_group_size_count = (uint32_t)(bytes / sizeof *sizes);
    for (uint32_t i = 0; i < is->sub_group_size_count; i++)
        is->sub_group_sizes[i] = (uint32_t)sizes[i];
    return true;
}

/* A CPU has no PCI ids, whatever OpenCL says: PoCL gives Intel's for an AMD processor. */
static void describe(cl_device_id id, ofz_device_description *is)
{
    uint32_t simd_width = small_number(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    *is = (ofz_device_description){
        .device = &the_device,
        .name = "CPU",
        .type = ZE_DEVICE_TYPE_CPU,
        .uuid = {{'o', 'f', 'f', 'z', 'e', '-', 'c', 'p', 'u', '-', 'd', 'e', 'v', 'i', 'c', 'e'}},
        .features = OFFZE_FEATURE_FP64 | OFFZE_FEATURE_FP16 | OFFZE_FEATURE_INT64_ATOMICS,
        .is_integrated = true,
        .compute_units = small_number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .simd_width = OFZ_MAX(simd_width, 1),
        .sub_group_size_count = 1,
        .sub_group_sizes = {1},
        .clock_mhz = small_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .memory_bus_bits = 64, /* of one channel; OpenCL does not say how many there are */
        .shares_concurrently = true,
        .memory_bytes = the_device.memory_bytes,
        .max_allocation_bytes = number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .cache_bytes = number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .local_bytes = small_number(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .argument_bytes = small_number(id, CL_DEVICE_MAX_PARAMETER_SIZE),
        .fill_pattern_bytes = OFZ_MAX_FILL_PATTERN,
        .max_group_size = small_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .max_group_count = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .best_group_size = BEST_GROUP_SIZE,
    };
    is->best_group_count = is->compute_units * GROUPS_PER_CORE;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof is->name, is->name, NULL);
    size_t extents[3] = {1, 1, 1};
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL);
    for (int axis = 0; axis < 3; axis++)
        is->max_group_extent[axis] = (uint32_t)OFZ_MIN(extents[axis], is->max_group_size);
}

offze_status ofz_cl_discover(ofz_device_description *devices, uint32_t *count)
{
    cl_int error;
    bool is_pocl = false;
    OFZ_TRY(find_cpu(&the_device.id, &is_pocl));
    the_device.context = clCreateContext(NULL, 1, &the_device.id, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE, "clCreateContext failed with error %d", error);
    /* PoCL's CPU device passes pointers on as they are. Its clSVMAlloc would add only limits of
     * size and alignment, and a list that it searches at every free. */
    the_device.takes_heap = is_pocl || (number(the_device.id, CL_DEVICE_SVM_CAPABILITIES) &
                                        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    the_device.memory_bytes = number(the_device.id, CL_DEVICE_GLOBAL_MEM_SIZE);
    describe(the_device.id, &devices[0]);
    the_device.has_sub_groups = find_sub_groups(the_device.id, &devices[0]);
    the_device.prints_doubles_as_floats = is_pocl && major_version(the_device.id) < 7;
    if (is_pocl)
        ofz_cl_pin_pocl_threads(&the_device, devices[0].compute_units);
    *count = 1;
    return OFFZE_OK;
}
