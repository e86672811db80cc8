/* What the tests of the runtime API share. */
#ifndef OFZ_TEST_CUDA_RUNTIME_COMMON_H
#define OFZ_TEST_CUDA_RUNTIME_COMMON_H

#include <offze/cuda/detail/launch.h>

#include "support/fixture.h"
#include "support/host.h"

enum { COUNT = 256, BYTES = COUNT * sizeof(uint32_t), BLOCK = 32 };

#define DIM(...) DIM_OF(__VA_ARGS__, 1, 1, )
#define DIM_OF(x, y, z, ...) ((dim3){x, y, z})

#define assert_gives(call, expected) assert_gives_of(#call, call, expected)
#define assert_gives_of(text, call, expected)                                                      \
    do {                                                                                           \
        const cudaError_t actual_error = (call);                                                   \
        if (actual_error != (expected))                                                            \
            fail_now("line %d: %s gave %s, not %s: %s", __LINE__, text,                            \
                     cudaGetErrorName(actual_error), cudaGetErrorName(expected),                   \
                     offze_cuda_last_message());                                                   \
    } while (0)

#define assert_cuda(call) assert_gives_of(#call, call, cudaSuccess)

/* The call fails, its message holds `part`, and the error is the thread's last until it is read. */
#define assert_error(call, expected, part)                                                         \
    do {                                                                                           \
        assert_gives_of(#call, call, expected);                                                    \
        assert_contains(offze_cuda_last_message(), part);                                          \
        assert_gives(cudaGetLastError(), expected);                                                \
        assert_cuda(cudaPeekAtLastError());                                                        \
    } while (0)

/* A test that leaves no error behind. Whatever it has not freed goes with a reset. */
#define cuda_test(test) cmocka_unit_test_teardown(test, check_and_reset)
int check_and_reset(void **state);

/* The bundle of runtime_kernels.cl, after its size. It lasts as long as the process. */
const void *read_binary(void);

/* The addresses under which its kernels and its table are registered. */
extern const char advance_kernel, add_table_kernel, demand_kernel, mirror_kernel, missing_kernel;
extern const uint32_t addends[4], unused_table[2];
void *register_kernels(void);

/* As kernel<<<grid, block, shared, stream>>>(...) does. */
#define launch(kernel, grid, block, shared, stream, ...)                                           \
    (__hipPushCallConfiguration(grid, block, shared, stream, __FILE__, __LINE__),                  \
     call_stub(kernel, (void *[]){__VA_ARGS__}))
cudaError_t call_stub(const void *kernel, void **args);

/* COUNT numbers on the device, and what they should be. */
typedef struct tracked {
    uint32_t *memory, want[COUNT];
} tracked;

tracked new_tracked(void);
void advance_want(tracked *data, uint32_t addend);
void advance_on(cudaStream_t stream, tracked *data, uint32_t addend);
void assert_holds(const void *memory, const void *want, size_t bytes);

/* Stops a stream at a host function until release_stream(), or for a minute. */
void hold_stream(cudaStream_t stream);
void release_stream(void);

/* The same, but it lets go by itself, after long enough for any unordered work to run ahead. */
void delay_stream(cudaStream_t stream);

/* Different bytes at each call, and the same ones in every run. */
void randomize(void *data, size_t bytes);

#endif
