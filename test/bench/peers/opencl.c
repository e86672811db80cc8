/* The launches and the plain kernels in raw OpenCL, on the platform whose name has PLATFORM. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/plain.h"
#include "compile/embed.h"

enum { MAX_PLATFORMS = 32 };

OFZ_EMBED(plain_prelude, "peers/plain_opencl.cl");
OFZ_EMBED(plain_kernels, "plain.cl");

static const char *source =
    "kernel void tick(global uint *out, global const uint *a, uint factor, uint repeat)"
    "{ size_t i = get_global_id(0); out[i] += a[i] * factor + repeat; }";

static cl_device_id device;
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

static bool find_device(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    /* PoCL is faster with its threads pinned. */
    setenv("POCL_AFFINITY", "1", false);
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[256];
        if (clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL) ==
                CL_SUCCESS &&
            strstr(name, PLATFORM) &&
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
            return true;
    }
    return false;
}

static cl_program build(const char **texts, cl_uint count)
{
    cl_int error;
    static char log[1 << 14];
    cl_program program = clCreateProgramWithSource(context, count, texts, NULL, &error);
    check(error);
    error = clBuildProgram(program, 1, &device, "-cl-std=CL3.0 -w", NULL, NULL);
    if (error != CL_SUCCESS && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG,
                                                     sizeof log, log, NULL) == CL_SUCCESS)
        fputs(log, stderr);
    check(error);
    return program;
}

static const char *start(const char *device_name)
{
    cl_int error;
    (void)device_name;
    if (context)
        return NULL;
    if (!find_device())
        return "OpenCL has no such platform";
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    check(error);
    cl_program program = build(&source, 1);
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

static bool launch(const char *name, const bench_job *job, unsigned dimensions, unsigned extent,
                   unsigned local)
{
    static cl_program program;
    const size_t all[] = {extent, extent, extent}, group[] = {local, local, local};
    const cl_uint n = (cl_uint)job->n;
    if (!program)
        program = build((const char *[]){plain_prelude, plain_kernels}, 2);
    cl_kernel chosen = clCreateKernel(program, name, NULL);
    if (!chosen)
        return false;
    check(clSetKernelArgSVMPointer(chosen, 0, job->out));
    check(clSetKernelArgSVMPointer(chosen, 1, job->a));
    check(clSetKernelArg(chosen, 2, sizeof n, &n));
    for (uint32_t repeat = 0; repeat < job->repeats; repeat++)
        check(clEnqueueNDRangeKernel(queue, chosen, dimensions, NULL, all, local ? group : NULL, 0,
                                     NULL, NULL));
    check(clFinish(queue));
    check(clReleaseKernel(chosen));
    return true;
}

bench_plain_launcher *const bench_plain_launch = launch;
