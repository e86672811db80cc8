/* Devices, their properties and settings, and errors. */
#include "cuda/runtime_common.h"
#include "support/threads.h"

static cudaDeviceProp properties_of(int device)
{
    cudaDeviceProp properties;
    assert_cuda(cudaGetDeviceProperties(&properties, device));
    return properties;
}

static int attribute(int which)
{
    int value;
    assert_cuda(cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)which, 0));
    return value;
}

static int device_count(void)
{
    int count;
    assert_cuda(cudaGetDeviceCount(&count));
    return count;
}

static offze_device *current_device(void)
{
    offze_queue *queue;
    assert_cuda(offze_cuda_get_queue(0, &queue));
    return offze_queue_get_device(queue);
}

static void properties_are_those_that_level_zero_gives(void **state)
{
    (void)state;
    offze_ze_device handles;
    ze_device_properties_t raw = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    assert_ptr_equal(current_device(), selected_device());
    assert_ok(offze_device_get_ze(selected_device(), &handles));
    assert_ze(OFFZE_ZE(selected_device(), zeDeviceGetProperties)(handles.device, &raw));
    const cudaDeviceProp properties = properties_of(0);
    assert_string_equal(properties.name, raw.name);
    assert_memory_equal(properties.uuid.bytes, raw.uuid.id, 16);
    assert_int_equal(properties.clockRate, raw.coreClockRate * 1000);
    assert_int_equal(properties.multiProcessorCount, raw.numSlices * raw.numSubslicesPerSlice);
    assert_int_equal(properties.integrated, !!(raw.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED));
    assert_int_equal(properties.totalGlobalMem, selected_info()->memory_bytes);
    assert_int_equal(properties.sharedMemPerBlockOptin, selected_info()->local_memory_bytes);
    assert_in_range(properties.sharedMemPerBlock, 1, 48 << 10);
    assert_in_range(properties.maxThreadsPerBlock, 32, properties.maxThreadsPerMultiProcessor);
}

/* By the numbers of NVIDIA's documentation. */
static void attributes_have_their_documented_numbers(void **state)
{
    (void)state;
    const cudaDeviceProp properties = properties_of(0);
    assert_int_equal(attribute(1), properties.maxThreadsPerBlock);
    assert_int_equal(attribute(4), properties.maxThreadsDim[2]);
    assert_int_equal(attribute(8), properties.sharedMemPerBlock);
    assert_int_equal(attribute(10), 32);
    assert_int_equal(attribute(13), properties.clockRate);
    assert_int_equal(attribute(16), properties.multiProcessorCount);
    assert_int_equal(attribute(38), properties.l2CacheSize);
    assert_int_equal(attribute(75) * 10 + attribute(76), 70);
    assert_error(cudaDeviceGetAttribute(&(int){0}, (enum cudaDeviceAttr)0, 0),
                 cudaErrorInvalidValue, "0 is no attribute");
    int runtime, driver;
    assert_cuda(cudaRuntimeGetVersion(&runtime));
    assert_cuda(cudaDriverGetVersion(&driver));
    assert_true(runtime == 12000 && driver >= runtime);
}

static void ordinals_are_checked(void **state)
{
    (void)state;
    int device;
    assert_error(cudaSetDevice(device_count()), cudaErrorInvalidDevice, "the count is");
    assert_error(cudaSetDevice(-1), cudaErrorInvalidDevice, "no device -1");
    assert_error(cudaGetDeviceProperties(NULL, 0), cudaErrorInvalidValue, "is NULL");
    assert_cuda(cudaGetDevice(&device));
    assert_int_equal(device, 0);
}

static void errors_have_their_documented_numbers_and_names(void **state)
{
    (void)state;
    assert_string_equal(cudaGetErrorName((cudaError_t)0), "cudaSuccess");
    assert_string_equal(cudaGetErrorName((cudaError_t)2), "cudaErrorMemoryAllocation");
    assert_string_equal(cudaGetErrorName((cudaError_t)9), "cudaErrorInvalidConfiguration");
    assert_string_equal(cudaGetErrorName((cudaError_t)600), "cudaErrorNotReady");
    assert_string_equal(cudaGetErrorName((cudaError_t)710), "cudaErrorAssert");
    assert_string_equal(cudaGetErrorString((cudaError_t)12345), "unrecognized error code");
}

static void fail_in_own_way(worker *self)
{
    int device;
    expect(self, cudaPeekAtLastError() == cudaSuccess, "it has another thread's error");
    expect(self, cudaGetDevice(&device) == cudaSuccess && device == 0, "it has another's device");
    expect(self, cudaSetDevice(-2) == cudaErrorInvalidDevice, "the device was taken");
}

static void each_thread_has_its_device_and_last_error(void **state)
{
    (void)state;
    assert_cuda(cudaSetDevice(device_count() - 1));
    assert_gives(cudaMalloc(NULL, 1), cudaErrorInvalidValue);
    run_workers(2, fail_in_own_way, NULL);
    assert_cuda(cudaSetDevice(0));
    assert_gives(cudaPeekAtLastError(), cudaErrorInvalidValue);
    assert_error(cudaPeekAtLastError(), cudaErrorInvalidValue, "runtime_device.c:");
}

static void settings_are_kept_until_a_reset(void **state)
{
    (void)state;
    size_t limit;
    unsigned flags;
    enum cudaFuncCache cache;
    enum cudaSharedMemConfig banks;
    assert_cuda(cudaThreadSetLimit(cudaLimitStackSize, 4096));
    assert_cuda(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
    assert_cuda(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    assert_cuda(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceMapHost));
    assert_cuda(cudaThreadGetLimit(&limit, cudaLimitStackSize));
    assert_cuda(cudaThreadGetCacheConfig(&cache));
    assert_cuda(cudaDeviceGetSharedMemConfig(&banks));
    assert_cuda(cudaGetDeviceFlags(&flags));
    assert_true(limit == 4096 && cache == cudaFuncCachePreferL1);
    assert_true(banks == cudaSharedMemBankSizeEightByte && flags == 0x0a);
    assert_error(cudaDeviceSetLimit((enum cudaLimit)99, 1), cudaErrorUnsupportedLimit, "99");
    assert_error(cudaSetDeviceFlags(0x100), cudaErrorInvalidValue, "0x100");
    assert_cuda(cudaThreadExit());
    assert_cuda(cudaDeviceGetCacheConfig(&cache));
    assert_int_equal(cache, cudaFuncCachePreferNone);
}

static void data_moves_between_devices(void **state)
{
    (void)state;
    if (device_count() < 2)
        skip_because("there is only one device");
    tracked here = new_tracked();
    delay_stream(0);
    advance_on(0, &here, 1);
    assert_cuda(cudaSetDevice(1));
    assert_ptr_not_equal(current_device(), selected_device());
    tracked there = new_tracked();
    assert_cuda(cudaMemcpyPeer(there.memory, 1, here.memory, 0, BYTES));
    memcpy(there.want, here.want, BYTES);
    advance_on(0, &there, 2);
    assert_holds(there.memory, there.want, BYTES);

    cudaPointerAttributes attributes;
    int reaches;
    assert_cuda(cudaPointerGetAttributes(&attributes, there.memory));
    assert_int_equal(attributes.device, 1);
    assert_cuda(cudaDeviceCanAccessPeer(&reaches, 1, 0));
    assert_int_equal(reaches, offze_memory_check(current_device(), here.memory, 1) == OFFZE_OK);
    assert_error(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled, "not a peer");
    if (reaches)
        assert_cuda(cudaDeviceEnablePeerAccess(0, 0));
    assert_error(cudaDeviceEnablePeerAccess(0, 0),
                 reaches ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessUnsupported,
                 "peer");

    assert_cuda(cudaDeviceReset());
    assert_cuda(cudaSetDevice(0));
    advance_on(0, &here, 3);
    assert_holds(here.memory, here.want, BYTES);
}

static void an_index_leaves_one_device(void **state)
{
    (void)state;
    assert_int_equal(run_self(text_of("OFFZE_DEVICE=%s", selected_info()->selector), "count"), 1);
    assert_int_equal(run_self("OFFZE_DEVICE=cpu:99", "count"), cudaErrorNoDevice);
}

static void all_devices_of_the_family_have_ordinals(void **state)
{
    (void)state;
    const char *selector = getenv("OFFZE_DEVICE");
    if (selector && strchr(selector, ':'))
        skip_because("OFFZE_DEVICE has an index");
    size_t all, family = 0;
    assert_ok(offze_device_count(&all));
    for (size_t i = 0; i < all; i++) {
        offze_device *device;
        assert_ok(offze_device_get(i, &device));
        family += offze_device_get_info(device)->backend == selected_info()->backend;
    }
    assert_int_equal(device_count(), family);
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        int count;
        const cudaError_t error = cudaGetDeviceCount(&count);
        return (int)error + count;
    }
    const struct CMUnitTest tests[] = {
        cuda_test(properties_are_those_that_level_zero_gives),
        cuda_test(attributes_have_their_documented_numbers),
        cuda_test(ordinals_are_checked),
        cuda_test(errors_have_their_documented_numbers_and_names),
        cuda_test(each_thread_has_its_device_and_last_error),
        cuda_test(settings_are_kept_until_a_reset),
        cuda_test(data_moves_between_devices),
        cuda_test(an_index_leaves_one_device),
        cuda_test(all_devices_of_the_family_have_ordinals),
    };
    register_kernels();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
