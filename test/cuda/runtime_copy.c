/* Copies and sets: their results, and when they return. */
#include "cuda/runtime_common.h"

static void *new_random(size_t bytes)
{
    void *memory = malloc(bytes);
    assert_non_null(memory);
    randomize(memory, bytes);
    return memory;
}

static void work_within_the_device_does_not_block(void **state)
{
    (void)state;
    tracked from = new_tracked(), to = new_tracked();
    hold_stream(0);
    assert_cuda(cudaMemcpy(to.memory, from.memory, BYTES, cudaMemcpyDeviceToDevice));
    assert_cuda(cudaMemset(to.memory + 1, 0x1ab, 5));
    assert_gives(cudaStreamQuery(0), cudaErrorNotReady);
    release_stream();
    memset(from.want + 1, 0xab, 5);
    assert_holds(to.memory, from.want, BYTES);
}

static void synchronous_work_on_pinned_memory_is_done_on_return(void **state)
{
    (void)state;
    tracked data = new_tracked();
    void *pinned;
    assert_cuda(cudaMallocHost(&pinned, BYTES));
    delay_stream(0);
    assert_cuda(cudaMemcpy(pinned, data.memory, BYTES, cudaMemcpyDeviceToHost));
    assert_memory_equal(pinned, data.want, BYTES);
    delay_stream(0);
    assert_cuda(cudaMemset(pinned, 3, BYTES));
    assert_memory_equal(pinned, memset(data.want, 3, BYTES), BYTES);
}

/* The sizes go round the staging memory several times, and past the largest that is staged. */
static void ordinary_memory_may_be_reused_after_an_async_copy(void **state)
{
    (void)state;
    enum { TOTAL = 4 << 20, MOST = 80000 };
    char *want = new_random(TOTAL), *source = new_random(MOST), *device;
    uint64_t seed = 1;
    size_t done = 0;
    assert_cuda(cudaMalloc((void **)&device, TOTAL));
    for (size_t bytes, i = 0; done + MOST < TOTAL; done += bytes, i++) {
        if (i % 16 == 0)
            delay_stream(0);
        bytes = i == 48 ? MOST : 1 + random_below(&seed, 64 << 10);
        memcpy(source, want + done, bytes);
        assert_cuda(cudaMemcpyAsync(device + done, source, bytes, cudaMemcpyHostToDevice, 0));
        memset(source, 0, bytes);
    }
    delay_stream(0);
    assert_cuda(cudaMemcpyAsync(source, device, MOST, cudaMemcpyDeviceToHost, 0));
    assert_memory_equal(source, want, MOST);
    assert_holds(device, want, done);
    free(source);
    free(want);
}

static void small_and_pinned_async_copies_do_not_block(void **state)
{
    (void)state;
    tracked data = new_tracked();
    void *pinned;
    assert_cuda(cudaMallocHost(&pinned, BYTES));
    randomize(data.want, BYTES);
    hold_stream(0);
    assert_cuda(cudaMemcpyAsync(data.memory, data.want, BYTES, cudaMemcpyHostToDevice, 0));
    advance_on(0, &data, 1);
    assert_cuda(cudaMemcpyAsync(pinned, data.memory, BYTES, cudaMemcpyDeviceToHost, 0));
    release_stream();
    assert_cuda(cudaStreamSynchronize(0));
    assert_memory_equal(pinned, data.want, BYTES);
}

static void bad_copies_and_sets_are_refused(void **state)
{
    (void)state;
    tracked data = new_tracked();
    uint32_t host[2 * COUNT] = {0};
    assert_cuda(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    assert_cuda(cudaMemset(NULL, 0, 0));
    assert_error(cudaMemcpy(data.memory, host, BYTES + 1, cudaMemcpyHostToDevice),
                 cudaErrorInvalidValue, "runtime_copy.c:");
    assert_error(cudaMemcpy(NULL, host, 1, cudaMemcpyHostToDevice), cudaErrorInvalidValue, "NULL");
    assert_error(cudaMemcpy(host + COUNT, host, 1, cudaMemcpyHostToDevice), cudaErrorInvalidValue,
                 "not device memory");
    assert_error(cudaMemcpy(host, data.memory, 1, (cudaMemcpyKind)5),
                 cudaErrorInvalidMemcpyDirection, "5");
    assert_error(cudaMemcpy2D(host, 8, data.memory, 16, 9, 2, cudaMemcpyDeviceToHost),
                 cudaErrorInvalidPitchValue, "pitch of 8");
    assert_error(cudaMemcpy2D(host, 8, data.memory, BYTES, 8, 2, cudaMemcpyDeviceToHost),
                 cudaErrorInvalidValue, "leave");
    assert_error(cudaMemset(host, 0, 4), cudaErrorInvalidValue, "not device");
    assert_error(cudaMemset(data.memory, 0, BYTES + 1), cudaErrorInvalidValue, "leave");
    assert_error(cudaMemset2D(data.memory, 16, 0, 8, COUNT), cudaErrorInvalidValue, "leave");
    assert_error(cudaMemset2D(data.memory, 16, 0, 8, SIZE_MAX), cudaErrorInvalidValue, "leave");
    assert_holds(data.memory, data.want, BYTES);
}

static void rows_are_copied_and_set(void **state)
{
    (void)state;
    enum { WIDTH = 301, HEIGHT = 7, HOST_PITCH = 333 };
    char *device, *host = new_random(HOST_PITCH * HEIGHT), back[HEIGHT][WIDTH];
    size_t pitch;
    assert_cuda(cudaMallocPitch((void **)&device, &pitch, WIDTH, HEIGHT));
    assert_true(pitch >= WIDTH && pitch % 256 == 0);
    char *want = new_random(pitch * HEIGHT);
    assert_cuda(cudaMemcpy(device, want, pitch * HEIGHT, cudaMemcpyHostToDevice));
    delay_stream(0);
    assert_cuda(cudaMemcpy2DAsync(device, pitch, host, HOST_PITCH, WIDTH, HEIGHT,
                                  cudaMemcpyHostToDevice, 0));
    for (size_t y = 0; y < HEIGHT; y++)
        memcpy(want + y * pitch, host + y * HOST_PITCH, WIDTH);
    memset(host, 0, HOST_PITCH * HEIGHT);
    assert_cuda(cudaMemset2D(device + pitch + 3, pitch, 0x5a, 10, HEIGHT - 1));
    for (size_t y = 1; y < HEIGHT; y++)
        memset(want + y * pitch + 3, 0x5a, 10);
    assert_holds(device, want, pitch * HEIGHT);
    assert_cuda(cudaMemcpy2D(back, WIDTH, device, pitch, WIDTH, HEIGHT, cudaMemcpyDeviceToHost));
    for (size_t y = 0; y < HEIGHT; y++)
        assert_memory_equal(back[y], want + y * pitch, WIDTH);
    free(want);
    free(host);
}

static void a_large_set_goes_in_bands(void **state)
{
    (void)state;
    enum { PITCH = 4096, HEIGHT = 5000 };
    char *device, *want = calloc(PITCH, HEIGHT);
    assert_non_null(want);
    assert_cuda(cudaMalloc((void **)&device, PITCH * HEIGHT));
    assert_cuda(cudaMemset(device, 0, PITCH * HEIGHT));
    assert_cuda(cudaMemset2DAsync(device, PITCH, 9, PITCH - 16, HEIGHT - 1, 0));
    for (size_t y = 0; y < HEIGHT - 1; y++)
        memset(want + y * PITCH, 9, PITCH - 16);
    assert_holds(device, want, PITCH * HEIGHT);
    free(want);
}

static void boxes_are_copied_and_set(void **state)
{
    (void)state;
    char host[4][6][20];
    cudaPitchedPtr device;
    randomize(host, sizeof host);
    assert_cuda(cudaMalloc3D(&device, make_cudaExtent(30, 5, 6)));
    const size_t pitch = device.pitch, bytes = pitch * 5 * 6;
    char *want = new_random(bytes);
    assert_cuda(cudaMemcpy(device.ptr, want, bytes, cudaMemcpyHostToDevice));
    assert_cuda(cudaMemset3D(device, 7, make_cudaExtent(30, 4, 5)));
    for (size_t z = 0; z < 5; z++)
        for (size_t y = 0; y < 4; y++)
            memset(want + (z * 5 + y) * pitch, 7, 30);
    cudaMemcpy3DParms copy = {.srcPtr = make_cudaPitchedPtr(host, 20, 20, 6),
                              .srcPos = make_cudaPos(2, 3, 1),
                              .dstPtr = device,
                              .dstPos = make_cudaPos(5, 1, 3),
                              .extent = make_cudaExtent(11, 2, 3),
                              .kind = cudaMemcpyHostToDevice};
    assert_cuda(cudaMemcpy3D(&copy));
    for (size_t z = 0; z < 3; z++)
        for (size_t y = 0; y < 2; y++)
            memcpy(want + ((z + 3) * 5 + y + 1) * pitch + 5, &host[z + 1][y + 3][2], 11);
    assert_holds(device.ptr, want, bytes);
    copy.dstPos.z = 4;
    assert_error(cudaMemcpy3DAsync(&copy, 0), cudaErrorInvalidValue, "leave");
    free(want);
}

static void symbols_are_written_and_read_and_start_anew_at_a_reset(void **state)
{
    (void)state;
    tracked data = new_tracked();
    uint32_t table[4] = {10, 21, 31, 40}, got[4], last = 41;
    size_t bytes;
    void *address;
    assert_cuda(cudaMemcpyToSymbol(addends, table + 1, 8, 4, cudaMemcpyHostToDevice));
    delay_stream(0);
    assert_cuda(cudaMemcpyToSymbolAsync(addends, &last, 4, 12, cudaMemcpyHostToDevice, 0));
    table[3] = last++;
    assert_cuda(launch(&add_table_kernel, DIM(COUNT / BLOCK), DIM(BLOCK), 0, 0, &data.memory));
    for (size_t i = 0; i < COUNT; i++)
        data.want[i] = data.want[i] * 3 + table[i % 4];
    assert_holds(data.memory, data.want, BYTES);
    assert_cuda(cudaGetSymbolSize(&bytes, addends));
    assert_cuda(cudaGetSymbolAddress(&address, addends));
    assert_int_equal(bytes, sizeof table);
    assert_holds(address, table, sizeof table);

    assert_error(cudaMemcpyToSymbol(addends, table, 8, 12, cudaMemcpyHostToDevice),
                 cudaErrorInvalidValue, "variable of 16 bytes");
    assert_error(cudaMemcpyToSymbol(addends, table, 4, 0, cudaMemcpyDeviceToHost),
                 cudaErrorInvalidMemcpyDirection, "on the device");
    assert_error(cudaGetSymbolAddress(&address, "addends"), cudaErrorInvalidSymbol, "__device__");
    assert_error(cudaGetSymbolAddress(&address, &advance_kernel), cudaErrorInvalidSymbol,
                 "__device__");

    assert_cuda(cudaDeviceReset());
    assert_cuda(cudaMemcpyFromSymbol(got, addends, 12, 4, cudaMemcpyDeviceToHost));
    assert_memory_equal(got, ((uint32_t[]){20, 30, 40}), 12);
}

static void a_symbol_that_no_kernel_uses_keeps_its_values(void **state)
{
    (void)state;
    uint32_t got[2];
    assert_cuda(cudaMemcpyToSymbol(unused_table, &(uint32_t){7}, 4, 0, cudaMemcpyHostToDevice));
    assert_cuda(cudaMemcpyFromSymbol(got, unused_table, sizeof got, 0, cudaMemcpyDeviceToHost));
    assert_true(got[0] == 7 && got[1] == 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cuda_test(work_within_the_device_does_not_block),
        cuda_test(synchronous_work_on_pinned_memory_is_done_on_return),
        cuda_test(ordinary_memory_may_be_reused_after_an_async_copy),
        cuda_test(small_and_pinned_async_copies_do_not_block),
        cuda_test(bad_copies_and_sets_are_refused),
        cuda_test(rows_are_copied_and_set),
        cuda_test(a_large_set_goes_in_bands),
        cuda_test(boxes_are_copied_and_set),
        cuda_test(symbols_are_written_and_read_and_start_anew_at_a_reset),
        cuda_test(a_symbol_that_no_kernel_uses_keeps_its_values),
    };
    register_kernels();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
