/* Allocations of all kinds, and what their addresses are. */
#include <stdatomic.h>

#include "cuda/runtime_common.h"

static enum cudaMemoryType type_of(const void *memory)
{
    cudaPointerAttributes attributes;
    assert_cuda(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type;
}

static void require_managed_memory(void)
{
    if (!selected_info()->has_shared_memory)
        skip_because("the device has no shared memory");
}

static void allocations_are_aligned_to_256_bytes(void **state)
{
    (void)state;
    for (size_t bytes = 1; bytes < 5000; bytes = bytes * 3 + 1) {
        void *device, *pinned, *pooled;
        assert_cuda(cudaMalloc(&device, bytes));
        assert_cuda(cudaMallocHost(&pinned, bytes));
        assert_cuda(cudaMallocAsync(&pooled, bytes, 0));
        assert_int_equal(((uintptr_t)device | (uintptr_t)pinned | (uintptr_t)pooled) % 256, 0);
        assert_int_equal(type_of((char *)device + bytes - 1), cudaMemoryTypeDevice);
        assert_int_equal(type_of((char *)pinned + bytes - 1), cudaMemoryTypeHost);
        assert_int_equal(type_of(pooled), cudaMemoryTypeDevice);
    }
    assert_int_equal(type_of(&state), cudaMemoryTypeUnregistered);
}

static void bad_allocations_and_frees_are_refused(void **state)
{
    void *memory = state, *pinned;
    size_t pitch;
    assert_cuda(cudaMalloc(&memory, 0));
    assert_null(memory);
    assert_cuda(cudaFree(NULL));
    assert_cuda(cudaFreeHost(NULL));
    assert_error(cudaMalloc(&memory, SIZE_MAX), cudaErrorMemoryAllocation, "runtime_memory.c:");
    assert_error(cudaMallocPitch(&memory, &pitch, SIZE_MAX - 1, 1), cudaErrorMemoryAllocation,
                 "too many");
    assert_error(cudaMallocManaged(&memory, 1, 0), cudaErrorInvalidValue, "flags");
    assert_cuda(cudaMalloc(&memory, 64));
    assert_cuda(cudaMallocHost(&pinned, 64));
    assert_error(cudaFree((char *)memory + 1), cudaErrorInvalidValue, "not the start");
    assert_error(cudaFree(pinned), cudaErrorInvalidValue, "cudaMalloc");
    assert_error(cudaFreeHost(memory), cudaErrorInvalidValue, "cudaMallocHost");
    assert_cuda(cudaFree(memory));
    assert_error(cudaFree(memory), cudaErrorInvalidValue, "live allocation");
    assert_cuda(cudaFreeHost(pinned));
}

static void set_flag(void *flag)
{
    *(atomic_bool *)flag = true;
}

static void a_free_waits_for_every_stream(void **state)
{
    (void)state;
    static atomic_bool has_run;
    cudaStream_t stream;
    void *memory;
    assert_cuda(cudaMalloc(&memory, 1));
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    delay_stream(stream);
    assert_cuda(cudaLaunchHostFunc(stream, set_flag, &has_run));
    assert_cuda(cudaFree(memory));
    assert_true(has_run);
}

static void kernels_use_pinned_memory(void **state)
{
    (void)state;
    tracked data;
    void *host;
    unsigned flags;
    randomize(data.want, BYTES);
    assert_cuda(cudaHostAlloc(&host, BYTES, cudaHostAllocMapped));
    assert_cuda(cudaHostGetDevicePointer((void **)&data.memory, host, 0));
    memcpy(host, data.want, BYTES);
    advance_on(0, &data, 7);
    assert_cuda(cudaDeviceSynchronize());
    assert_memory_equal(host, data.want, BYTES);
    assert_cuda(cudaHostGetFlags(&flags, host));
    assert_int_equal(flags, cudaHostAllocMapped);
    assert_error(cudaHostGetDevicePointer(&host, &flags, 0), cudaErrorInvalidValue, "not pinned");
}

static void managed_memory_takes_hints(void **state)
{
    (void)state;
    require_managed_memory();
    tracked data;
    randomize(data.want, BYTES);
    assert_cuda(cudaMallocManaged((void **)&data.memory, BYTES, cudaMemAttachGlobal));
    assert_int_equal(type_of(data.memory), cudaMemoryTypeManaged);
    memcpy(data.memory, data.want, BYTES);
    assert_cuda(cudaMemAdvise(data.memory, BYTES, cudaMemAdviseSetPreferredLocation, 0));
    assert_cuda(cudaStreamAttachMemAsync(0, data.memory, 0, cudaMemAttachGlobal));
    cudaMemPool_t pool;
    assert_error(cudaDeviceGetDefaultMemPool(&pool, 99), cudaErrorInvalidDevice, "99");
    assert_cuda(cudaDeviceGetDefaultMemPool(&pool, 0));
    assert_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(uint64_t){0}));
    assert_cuda(cudaMemPrefetchAsync(data.memory, BYTES, 0, 0));
    advance_on(0, &data, 7);
    assert_cuda(cudaMemPrefetchAsync(data.memory, BYTES, cudaCpuDeviceId, 0));
    assert_cuda(cudaDeviceSynchronize());
    assert_memory_equal(data.memory, data.want, BYTES);
    assert_error(cudaMemPrefetchAsync(data.memory, BYTES + 1, 0, 0), cudaErrorInvalidValue,
                 "leave");
    assert_error(cudaMemPrefetchAsync(data.want, 1, 0, 0), cudaErrorInvalidValue, "not managed");
    assert_error(cudaMemPrefetchAsync(data.memory, 1, 99, 0), cudaErrorInvalidDevice, "99");
}

static void registered_memory_is_copied_without_waiting(void **state)
{
    (void)state;
    tracked data = new_tracked();
    uint32_t *host = aligned_alloc(4096, 4096);
    assert_cuda(cudaHostRegister(host, BYTES, cudaHostRegisterDefault));
    assert_int_equal(type_of(host + 1), cudaMemoryTypeHost);
    assert_error(cudaHostRegister(host + 1, 4, 0), cudaErrorHostMemoryAlreadyRegistered, "overlap");
    assert_error(cudaHostGetDevicePointer(&(void *){0}, host, 0), cudaErrorNotSupported,
                 "cudaHostAlloc");
    hold_stream(0);
    assert_cuda(cudaMemcpyAsync(host, data.memory, BYTES, cudaMemcpyDeviceToHost, 0));
    release_stream();
    assert_cuda(cudaHostUnregister(host));
    assert_memory_equal(host, data.want, BYTES);
    assert_error(cudaHostUnregister(host), cudaErrorHostMemoryNotRegistered, "not the start");
    free(host);
}

static void pooled_memory_outlives_its_stream(void **state)
{
    (void)state;
    cudaStream_t stream;
    tracked data;
    void *first;
    assert_cuda(cudaStreamCreate(&stream));
    assert_cuda(cudaMallocAsync(&first, BYTES, stream));
    assert_cuda(cudaFreeAsync(first, stream));
    assert_cuda(cudaMallocAsync((void **)&data.memory, BYTES, stream));
    assert_ptr_equal(data.memory, first);
    assert_cuda(cudaMemsetAsync(data.memory, 1, BYTES, stream));
    assert_cuda(cudaStreamDestroy(stream));
    memset(data.want, 1, BYTES);
    advance_on(0, &data, 5);
    assert_holds(data.memory, data.want, BYTES);
    assert_cuda(cudaFree(data.memory));
}

static void pooled_memory_is_not_reused_before_another_stream_frees_it(void **state)
{
    (void)state;
    cudaStream_t owner, user;
    tracked kept = new_tracked();
    void *first, *second;
    assert_cuda(cudaStreamCreateWithFlags(&owner, cudaStreamNonBlocking));
    assert_cuda(cudaStreamCreateWithFlags(&user, cudaStreamNonBlocking));
    assert_cuda(cudaMallocAsync(&first, BYTES, owner));
    assert_cuda(cudaMemsetAsync(first, 1, BYTES, owner));
    assert_cuda(cudaStreamSynchronize(owner));
    delay_stream(user);
    assert_cuda(cudaMemcpyAsync(kept.memory, first, BYTES, cudaMemcpyDeviceToDevice, user));
    assert_cuda(cudaFreeAsync(first, user));
    assert_cuda(cudaMallocAsync(&second, BYTES, owner));
    assert_cuda(cudaMemsetAsync(second, 2, BYTES, owner));
    assert_cuda(cudaStreamSynchronize(owner));
    assert_cuda(cudaDeviceSynchronize());
    assert_holds(kept.memory, memset(kept.want, 1, BYTES), BYTES);
}

static void a_reset_frees_memory(void **state)
{
    (void)state;
    size_t available, total;
    void *memory;
    assert_cuda(cudaMalloc(&memory, 1 << 20));
    assert_cuda(cudaMemGetInfo(&available, &total));
    assert_int_equal(total, selected_info()->memory_bytes);
    assert_in_range(available, 1, total - (1 << 20));
    assert_cuda(cudaDeviceReset());
    assert_status(offze_memory_check(selected_device(), memory, 1), OFFZE_ERROR_INVALID_POINTER);
}

static void memory_of_offze_and_of_cuda_mix(void **state)
{
    (void)state;
    tracked data = {new_memory(NULL, OFFZE_MEMORY_DEVICE, BYTES), {0}};
    assert_int_equal(type_of(data.memory), cudaMemoryTypeDevice);
    assert_cuda(cudaMemset(data.memory, 0, BYTES));
    advance_on(0, &data, 9);
    assert_holds(data.memory, data.want, BYTES);
    assert_ok(offze_memory_free(data.memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cuda_test(allocations_are_aligned_to_256_bytes),
        cuda_test(bad_allocations_and_frees_are_refused),
        cuda_test(a_free_waits_for_every_stream),
        cuda_test(kernels_use_pinned_memory),
        cuda_test(managed_memory_takes_hints),
        cuda_test(registered_memory_is_copied_without_waiting),
        cuda_test(pooled_memory_outlives_its_stream),
        cuda_test(pooled_memory_is_not_reused_before_another_stream_frees_it),
        cuda_test(a_reset_frees_memory),
        cuda_test(memory_of_offze_and_of_cuda_mix),
    };
    register_kernels();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
