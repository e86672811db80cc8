/* OpenCL programs and kernels. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "driver/opencl/opencl.h"

struct ofz_backend_module {
    ofz_backend_device *device;
    const ofz_native *image;
    void *data;
    cl_program program;
};

struct ofz_backend_kernel {
    pthread_mutex_t lock; /* from setting the arguments to the enqueue */
    cl_kernel kernel;
    bool is_bound;
    struct compiled_shape { /* all that PoCL makes a version of the kernel for */
        uint32_t group_size[3], has_offset, is_large;
    } shape;               /* of the latest launch */
    unsigned char bound[]; /* the arguments that OpenCL has */
};

static offze_status fail_with_log(const ofz_backend_module *module, cl_int error)
{
    size_t size = 0;
    if (module->program)
        clGetProgramBuildInfo(module->program, module->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                              &size);
    char *log = error == CL_OUT_OF_HOST_MEMORY ? NULL : calloc(1, size + 1);
    if (!log)
        return ofz_out_of_memory();
    if (size > 0)
        clGetProgramBuildInfo(module->program, module->device->id, CL_PROGRAM_BUILD_LOG, size, log,
                              NULL);
    ofz_error_set(OFFZE_ERROR_BUILD, 0, "OpenCL refused the module with error %d\n%s", error, log);
    free(log);
    return OFFZE_ERROR_BUILD;
}

static cl_int build_source(ofz_backend_module *module)
{
    const ofz_native *image = module->image;
    const char *text = image->payload;
    char flags[2 * sizeof(ofz_build_flags)];
    cl_int error;
    snprintf(flags, sizeof flags, "-w -cl-std=%s%s%s",
             module->device->has_sub_groups ? "CL2.0 -DNATIVE_SUB_GROUPS" : "CL1.2",
             module->device->prints_doubles_as_floats ? " -DPRINTS_DOUBLES_AS_FLOATS" : "",
             ofz_options_to_flags(image->options & ~(ofz_options)OFZ_OPTIONS_OF_INTEL).text);
    module->program =
        clCreateProgramWithSource(module->device->context, 1, &text, &image->payload_size, &error);
    return error ? error
                 : clBuildProgram(module->program, 1, &module->device->id, flags, NULL, NULL);
}

static offze_status build(ofz_backend_module *module)
{
    if (module->image->format != OFZ_NATIVE_CPU_SOURCE)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "the native image is not for this driver");
    cl_int error = build_source(module);
    return error == CL_SUCCESS ? OFFZE_OK : fail_with_log(module, error);
}

offze_status ofz_cl_module_create(ofz_backend_device *device, const ofz_native *image, void *data,
                                  const ze_module_constants_t *constants,
                                  ofz_backend_module **module)
{
    (void)constants;
    ofz_backend_module *made = calloc(1, sizeof *made);
    if (!made)
        return ofz_out_of_memory();
    *made = (ofz_backend_module){.device = device, .image = image, .data = data};
    offze_status status = build(made);
    if (status == OFFZE_OK)
        *module = made;
    else
        ofz_cl_module_destroy(made);
    return status;
}

void ofz_cl_module_destroy(ofz_backend_module *module)
{
    if (module->program)
        clReleaseProgram(module->program);
    free(module);
}

/* PoCL puts the private variables of a whole group on a worker's stack, and does not check that
 * they fit. Half of the stack is left for what the compiler spills. */
static size_t items_that_fit_a_stack(uint32_t private_bytes)
{
    pthread_attr_t defaults;
    size_t stack_bytes;
    if (private_bytes == 0 || pthread_attr_init(&defaults) != 0)
        return SIZE_MAX;
    pthread_attr_getstacksize(&defaults, &stack_bytes);
    pthread_attr_destroy(&defaults);
    return stack_bytes / 2 / private_bytes;
}

static cl_kernel create_kernel(const ofz_backend_module *module, const ofz_native_kernel *signature,
                               cl_int *error)
{
    size_t place = (size_t)(signature - module->image->kernels.items);
    cl_kernel kernel =
        clCreateKernel(module->program, ofz_source_entry_name(place, signature->name).text, error);
    if (kernel) /* if this fails, so does each launch */
        clSetKernelArgSVMPointer(kernel, (cl_uint)signature->parameters.count, module->data);
    return kernel;
}

ze_result_t ofz_cl_kernel_create(ofz_backend_module *module, const ofz_native_kernel *signature,
                                 ofz_backend_kernel **kernel, ofz_kernel_limits *limits)
{
    cl_int error;
    size_t fitting = items_that_fit_a_stack(limits->private_bytes);
    OFZ_ZE_CHECK(fitting > 0, OUT_OF_DEVICE_MEMORY);
    ofz_backend_kernel *made = malloc(sizeof *made + signature->argument_bytes);
    OFZ_ZE_CHECK(made, OUT_OF_HOST_MEMORY);
    *made = (ofz_backend_kernel){.lock = PTHREAD_MUTEX_INITIALIZER};
    made->kernel = create_kernel(module, signature, &error);
    if (error != CL_SUCCESS) {
        free(made);
        return ofz_cl_result(error);
    }
    size_t group_size = limits->max_group_size;
    clGetKernelWorkGroupInfo(made->kernel, module->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof group_size, &group_size, NULL);
    group_size = OFZ_MIN(group_size, fitting);
    limits->max_group_size = (uint32_t)OFZ_MIN(group_size, limits->max_group_size);
    *kernel = made;
    return ZE_RESULT_SUCCESS;
}

void ofz_cl_kernel_destroy(ofz_backend_kernel *kernel)
{
    clReleaseKernel(kernel->kernel);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}

static cl_int bind_one(cl_kernel kernel, cl_uint index, const ofz_native_parameter *parameter,
                       const unsigned char *slot)
{
    if (parameter->kind == OFFZE_PARAMETER_VALUE)
        return clSetKernelArg(kernel, index, parameter->size, slot);
    if (parameter->kind == OFFZE_PARAMETER_LOCAL) {
        ofz_local_argument local;
        memcpy(&local, slot, sizeof local);
        return clSetKernelArg(kernel, index, OFZ_MAX(local.size, 1), NULL);
    }
    void *pointer;
    memcpy(&pointer, slot, sizeof pointer);
    return clSetKernelArgSVMPointer(kernel, index, pointer);
}

static cl_int bind_changed(ofz_backend_kernel *kernel, const ofz_launch_command *launch)
{
    bool is_current = kernel->is_bound;
    kernel->is_bound = false;
    for (cl_uint i = 0; i < launch->signature->parameters.count; i++) {
        const ofz_native_parameter *parameter = &launch->signature->parameters.items[i];
        const unsigned char *slot = launch->arguments + parameter->offset;
        if (is_current && memcmp(kernel->bound + parameter->offset, slot, parameter->size) == 0)
            continue;
        cl_int error = bind_one(kernel->kernel, i, parameter, slot);
        if (error != CL_SUCCESS)
            return error;
        memcpy(kernel->bound + parameter->offset, slot, parameter->size);
    }
    kernel->is_bound = true;
    return CL_SUCCESS;
}

cl_int ofz_cl_enqueue_launch(cl_command_queue queue, const ofz_launch_command *launch,
                             cl_event *event)
{
    enum { LARGE_GRID = 65535 };
    size_t offset[3], global[3], local[3];
    struct compiled_shape shape = {0};
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = launch->global_offset[axis];
        local[axis] = launch->group_size[axis];
        global[axis] = local[axis] * launch->group_count[axis];
        shape.group_size[axis] = launch->group_size[axis];
        shape.has_offset |= offset[axis] != 0;
        shape.is_large |= global[axis] >= LARGE_GRID;
    }
    /* OpenCL has no offset in a dimension that a launch lacks. */
    cl_uint dimensions =
        offset[2] ? 3 : OFZ_MAX(ofz_launch_dimensions(launch), offset[1] ? 2u : 1u);
    ofz_backend_kernel *kernel = launch->kernel;
    pthread_mutex_lock(&kernel->lock);
    cl_int error = bind_changed(kernel, launch);
    bool is_new = memcmp(&kernel->shape, &shape, sizeof shape) != 0;
    cl_event launched = NULL;
    if (error == CL_SUCCESS)
        error = clEnqueueNDRangeKernel(queue, kernel->kernel, dimensions, offset, global, local, 0,
                                       NULL, event || is_new ? &launched : NULL);
    kernel->shape = shape;
    pthread_mutex_unlock(&kernel->lock);
    if (launched && is_new)
        ofz_cl_outlast_compilation(launched);
    if (event)
        *event = launched;
    else if (launched)
        clReleaseEvent(launched);
    return error;
}
