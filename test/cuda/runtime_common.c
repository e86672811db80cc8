#include "cuda/runtime_common.h"

#include <errno.h>
#include <libgen.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

const char advance_kernel = 1, add_table_kernel = 2, demand_kernel = 3, mirror_kernel = 4,
           missing_kernel = 5;
const uint32_t addends[4] = {0}, unused_table[2] = {0};

const void *read_binary(void)
{
    static char *binary;
    if (binary)
        return binary;
    size_t size;
    char *bundle =
        read_whole_file(text_of("%s/%s", dirname(own_path((char[PATH_MAX]){0})), BUNDLE), &size);
    binary = malloc(sizeof(uint64_t) + size);
    assert_non_null(binary);
    memcpy(binary, &(uint64_t){size}, sizeof(uint64_t));
    memcpy(binary + sizeof(uint64_t), bundle, size);
    free(bundle);
    return binary;
}

void *register_kernels(void)
{
    static offze_detail_cuda_binary wrapper;
    static const struct {
        const void *address;
        const char *name;
    } kernels[] = {{&advance_kernel, "advance"},
                   {&add_table_kernel, "add_table"},
                   {&demand_kernel, "demand"},
                   {&mirror_kernel, "mirror"},
                   {&missing_kernel, "missing"}};
    wrapper.binary = read_binary();
    void *module = __hipRegisterFatBinary(&wrapper);
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        __hipRegisterFunction(module, kernels[i].address, kernels[i].name, kernels[i].name, -1,
                              NULL, NULL, NULL, NULL, NULL);
    __hipRegisterVar(module, addends, "addends", "addends", 0, sizeof addends, 0, 0);
    __hipRegisterVar(module, unused_table, "unused", "unused", 0, sizeof unused_table, 0, 0);
    return module;
}

cudaError_t call_stub(const void *kernel, void **args)
{
    dim3 grid = {0}, block = {0};
    size_t shared = 0;
    cudaStream_t stream = NULL;
    __hipPopCallConfiguration(&grid, &block, &shared, &stream);
    return hipLaunchKernel(kernel, grid, block, args, shared, stream);
}

void randomize(void *data, size_t bytes)
{
    static uint64_t seed;
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)data)[i] = (unsigned char)random_bits(&seed);
}

tracked new_tracked(void)
{
    tracked data;
    randomize(data.want, BYTES);
    assert_cuda(cudaMalloc((void **)&data.memory, BYTES));
    assert_cuda(cudaMemcpy(data.memory, data.want, BYTES, cudaMemcpyHostToDevice));
    return data;
}

void advance_want(tracked *data, uint32_t addend)
{
    for (size_t i = 0; i < COUNT; i++)
        data->want[i] = data->want[i] * 3 + addend;
}

void advance_on(cudaStream_t stream, tracked *data, uint32_t addend)
{
    assert_cuda(
        launch(&advance_kernel, DIM(COUNT / BLOCK), DIM(BLOCK), 0, stream, &data->memory, &addend));
    advance_want(data, addend);
}

void assert_holds(const void *memory, const void *want, size_t bytes)
{
    void *got = malloc(bytes);
    assert_non_null(got);
    assert_cuda(cudaMemcpy(got, memory, bytes, cudaMemcpyDefault));
    assert_memory_equal(got, want, bytes);
    free(got);
}

static sem_t gate;
static atomic_bool gate_timed_out;

__attribute__((constructor)) static void close_gate(void)
{
    sem_init(&gate, 0, 0);
}

static void wait_at_gate(void *unused)
{
    const struct timespec deadline = {.tv_sec = time(NULL) + 60};
    (void)unused;
    while (!gate_timed_out && sem_timedwait(&gate, &deadline) != 0)
        gate_timed_out = errno != EINTR;
}

void hold_stream(cudaStream_t stream)
{
    assert_cuda(cudaLaunchHostFunc(stream, wait_at_gate, NULL));
}

void release_stream(void)
{
    assert_false(gate_timed_out);
    sem_post(&gate);
}

static void doze(void *unused)
{
    (void)unused;
    usleep(30000);
}

void delay_stream(cudaStream_t stream)
{
    assert_cuda(cudaLaunchHostFunc(stream, doze, NULL));
}

int check_and_reset(void **state)
{
    (void)state;
    const cudaError_t error = cudaPeekAtLastError(), waited = cudaDeviceSynchronize();
    if (error || waited)
        print_error("left behind: %s\n", offze_cuda_last_message());
    return cudaDeviceReset() || error || waited;
}
