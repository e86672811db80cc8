/* The launches in raw OpenCL, on the platform that the CPU driver chose. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/contestant.h"

enum { MAX_PLATFORMS = 32 };

static const char *source =
    "kernel void tick(global uint *out, global const uint *a, uint factor, uint repeat)"
    "{ size_t i = get_global_id(0); out[i] += a[i] * factor + repeat; }";

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

static void check(cl_int error)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "offze-bench: OpenCL failed with error %d\n", error);
    exit(EXIT_FAILURE);
}

static cl_device_id find_cpu(const char *wanted)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id device;
        char name[256];
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS &&
            clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
            (!wanted || strcmp(name, wanted) == 0))
            return device;
    }
    return NULL;
}

static const char *start(const char *device_name)
{
    cl_int error;
    cl_device_id device = find_cpu(device_name);
    if (!device)
        return "OpenCL has no device of this name";
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    check(error);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, "tick", &error);
    check(error);
    check(clReleaseProgram(program));
    return NULL;
}

static void *upload(const void *host, bench_element element, size_t count)
{
    size_t bytes = count * bench_element_size(element);
    void *array = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
    check(clEnqueueSVMMemcpy(queue, CL_TRUE, array, host, bytes, 0, NULL, NULL));
    return array;
}

static void collect(void *array, void *host, size_t bytes)
{
    if (host)
        check(clEnqueueSVMMemcpy(queue, CL_TRUE, host, array, bytes, 0, NULL, NULL));
    clSVMFree(context, array);
}

static void run(bench_workload workload, bench_job *job)
{
    const uint32_t factor = BENCH_FACTOR;
    (void)workload;
    check(clSetKernelArgSVMPointer(kernel, 0, job->out));
    check(clSetKernelArgSVMPointer(kernel, 1, job->a));
    check(clSetKernelArg(kernel, 2, sizeof factor, &factor));
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++) {
        check(clSetKernelArg(kernel, 3, sizeof repeat, &repeat));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &job->n, &job->n, 0, NULL, NULL));
    }
    check(clFinish(queue));
}

const bench_contestant bench_peer = {start, upload, collect, run};
