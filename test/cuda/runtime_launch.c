/* Launches, their failures, and what can be asked of a kernel. */
#include "cuda/runtime_common.h"

static void arguments_shapes_and_shared_memory_arrive(void **state)
{
    (void)state;
    enum { THREADS = 4 * 2 * 3, ALL = THREADS * 2 * 3 * 2 };
    uint64_t *out, want[ALL], last = 4;
    uint32_t middle[2] = {2, 3};
    assert_cuda(cudaMalloc((void **)&out, sizeof want));
    for (uint8_t first = 1; first <= 3; first++) {
        void *args[] = {&first, &out, middle, &last};
        if (first == 2)
            assert_cuda(
                cudaLaunchKernel(&mirror_kernel, DIM(2, 3, 2), DIM(4, 2, 3), args, THREADS * 8, 0));
        else
            assert_cuda(launch(&mirror_kernel, DIM(2, 3, 2), DIM(4, 2, 3), THREADS * 8, 0, &first,
                               &out, middle, &last));
        for (uint64_t i = 0; i < ALL; i++)
            want[i] =
                (i / THREADS * THREADS + THREADS - 1 - i % THREADS) * 10000 + first * 1000 + 234;
        assert_holds(out, want, sizeof want);
    }
}

static void *after_another_launch(tracked *data)
{
    assert_cuda(launch(&advance_kernel, DIM(1), DIM(1), 0, 0, &data->memory, &(uint32_t){1}));
    data->want[0] = data->want[0] * 3 + 1;
    return &data->memory;
}

static void an_argument_may_launch_or_throw(void **state)
{
    (void)state;
    tracked data = new_tracked();
    for (int i = 0; i < 100; i++) /* as when the arguments throw */
        __hipPushCallConfiguration(DIM(0), DIM(0), 0, 0, NULL, 0);
    assert_cuda(launch(&advance_kernel, DIM(COUNT / BLOCK), DIM(BLOCK), 0, 0,
                       after_another_launch(&data), &(uint32_t){2}));
    advance_want(&data, 2);
    assert_holds(data.memory, data.want, BYTES);
}

static void shapes_beyond_cudas_limits_fail_only_the_launch(void **state)
{
    (void)state;
    const dim3 shapes[][2] = {
        {DIM(0), DIM(1)},           {DIM(1, 0), DIM(1)},        {DIM(1), DIM(1, 1, 0)},
        {DIM(1), DIM(0)},           {DIM(1U << 31), DIM(1)},    {DIM(1, 65536), DIM(1)},
        {DIM(1, 1, 65536), DIM(1)}, {DIM(1), DIM(1025)},        {DIM(1), DIM(33, 32)},
        {DIM(1), DIM(1, 1, 65)},    {DIM(1), DIM(65536, 65536)}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_error(launch(&demand_kernel, shapes[i][0], shapes[i][1], 0, 0, &(uint32_t){0}),
                     cudaErrorInvalidConfiguration, "runtime_launch.c:");
        assert_cuda(cudaDeviceSynchronize());
    }
}

/* Each wait reports it, until the program has read the error after one of them. */
static void assert_waits_report(cudaError_t error, const char *part)
{
    uint32_t word;
    assert_error(cudaPeekAtLastError(), error, part);
    tracked data;
    assert_cuda(cudaMalloc((void **)&data.memory, BYTES));
    assert_cuda(cudaMemset(data.memory, 0, BYTES));
    assert_gives(cudaDeviceSynchronize(), error);
    assert_gives(cudaStreamSynchronize(0), error);
    assert_error(cudaMemcpy(&word, data.memory, 4, cudaMemcpyDeviceToHost), error, part);
    assert_cuda(cudaDeviceSynchronize());
}

static void a_launch_that_only_offze_refuses_fails_the_next_waits(void **state)
{
    (void)state;
    uint32_t ordinary[BLOCK], *pointer = ordinary;
    const int line = __LINE__ + 1;
    launch(&advance_kernel, DIM(1), DIM(BLOCK), 0, 0, &pointer, ordinary);
    assert_waits_report(cudaErrorInvalidValue,
                        text_of("runtime_launch.c:%d: kernel advance", line));
    launch(&missing_kernel, DIM(1), DIM(1), 0, 0, NULL);
    assert_waits_report(cudaErrorInvalidDeviceFunction, "no kernel \"missing\"");
    launch(ordinary, DIM(1), DIM(1), 0, 0, NULL);
    assert_waits_report(cudaErrorInvalidDeviceFunction, "__global__");
    launch(&mirror_kernel, DIM(1), DIM(1), 1 << 30, 0, ordinary, &(void *){0}, ordinary, ordinary);
    assert_waits_report(cudaErrorLaunchOutOfResources, "over the limit");
}

static void a_file_may_have_no_code_or_a_damaged_one(void **state)
{
    (void)state;
    static const uint64_t binaries[2][3] = {{0}, {16, 1, 2}};
    static const offze_detail_cuda_binary wrappers[2] = {{.binary = binaries[0]},
                                                         {.binary = binaries[1]}};
    for (size_t i = 0; i < 2; i++) {
        void *module = __hipRegisterFatBinary(&wrappers[i]);
        __hipRegisterFunction(module, binaries[i], "k", "k", -1, NULL, NULL, NULL, NULL, NULL);
        assert_error(cudaFuncSetCacheConfig(binaries[i], cudaFuncCachePreferL1),
                     i ? cudaErrorInvalidKernelImage : cudaErrorInvalidDeviceFunction,
                     i ? "program" : "no device code");
    }
}

static void a_failed_assertion_sticks_until_a_reset(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t stream;
    void *memory;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_cuda(launch(&demand_kernel, DIM(1), DIM(1), 0, stream, &(uint32_t){1}));
    assert_cuda(cudaDeviceSynchronize());
    assert_cuda(launch(&demand_kernel, DIM(1), DIM(1), 0, stream, &(uint32_t){0}));
    assert_gives(cudaDeviceSynchronize(), cudaErrorAssert);
    assert_gives(cudaGetLastError(), cudaErrorAssert);
    assert_gives(cudaDeviceSynchronize(), cudaErrorAssert);
    assert_gives(cudaMalloc(&memory, 1), cudaErrorAssert);
    assert_gives(cudaMemset(data.memory, 0, 1), cudaErrorAssert);
    assert_gives(launch(&demand_kernel, DIM(1), DIM(1), 0, 0, &(uint32_t){1}), cudaErrorAssert);
    assert_contains(offze_cuda_last_message(), "runtime_kernels.cl:");
    assert_contains(offze_cuda_last_message(), "runtime_launch.c:");
    assert_cuda(cudaDeviceReset());
    data = new_tracked();
    advance_on(0, &data, 1);
    assert_holds(data.memory, data.want, BYTES);
}

static void a_blocking_copy_reports_another_streams_assertion(void **state)
{
    (void)state;
    tracked data = new_tracked();
    cudaStream_t stream;
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(launch(&demand_kernel, DIM(1), DIM(1), 0, stream, &(uint32_t){0}));
    assert_gives(cudaMemcpy(data.want, data.memory, 4, cudaMemcpyDeviceToHost), cudaErrorAssert);
    assert_cuda(cudaDeviceReset());
}

static int occupancy(int threads, size_t shared)
{
    int blocks;
    assert_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, &mirror_kernel,
                                                                       threads, shared, 0));
    return blocks;
}

static void a_kernels_limits_are_those_of_its_launches(void **state)
{
    (void)state;
    const enum cudaFuncAttribute size = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaFuncAttributes kernel;
    cudaDeviceProp device;
    uint64_t *out, zero = 0;
    assert_cuda(cudaFuncGetAttributes(&kernel, &mirror_kernel));
    assert_cuda(cudaGetDeviceProperties(&device, 0));
    const int most = kernel.maxDynamicSharedSizeBytes;
    assert_cuda(cudaFuncSetAttribute(&mirror_kernel, size, most));
    assert_error(cudaFuncSetAttribute(&mirror_kernel, size, most + 1), cudaErrorInvalidValue,
                 "dynamic shared memory");
    assert_cuda(cudaMalloc((void **)&out, 1024 * sizeof *out));
    assert_cuda(launch(&mirror_kernel, DIM(1), DIM(kernel.maxThreadsPerBlock), most, 0, &zero, &out,
                       &zero, &zero));
    assert_holds(out, &(uint64_t){(kernel.maxThreadsPerBlock - 1) * 10000}, sizeof *out);

    assert_int_equal(occupancy(33, 0), device.maxThreadsPerMultiProcessor / 64);
    assert_int_equal(occupancy(32, most), 1);
    assert_int_equal(occupancy(32, most + 1), 0);
    assert_int_equal(occupancy(kernel.maxThreadsPerBlock + 1, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cuda_test(arguments_shapes_and_shared_memory_arrive),
        cuda_test(an_argument_may_launch_or_throw),
        cuda_test(shapes_beyond_cudas_limits_fail_only_the_launch),
        cuda_test(a_launch_that_only_offze_refuses_fails_the_next_waits),
        cuda_test(a_file_may_have_no_code_or_a_damaged_one),
        cuda_test(a_failed_assertion_sticks_until_a_reset),
        cuda_test(a_blocking_copy_reports_another_streams_assertion),
        cuda_test(a_kernels_limits_are_those_of_its_launches),
    };
    register_kernels();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
