#undef NDEBUG
#include <assert.h>
#include <string>
#include <unistd.h>

#include "check.h"

template <class Function> __global__ void for_each(int count, Function function)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        function(i);
}

struct scaler {
    float *data;
    float3 factors;

    __device__ void operator()(int i) const
    {
        data[i] *= factors.z;
    }
};

/* OpenCL has functions of these names, with other meanings. */
__host__ __device__ float clamp(float x, float low, float high)
{
    return x + low + high;
}

extern "C" __device__ int barrier(int x)
{
    return 2 * x;
}

static void lambdas_and_functors_run(void **)
{
    array<float> all(100);
    float *data = all;
    for_each<<<2, 16>>>(100, [=] __device__(int i) { data[i] = clamp((float)barrier(i), 1, 2); });
    for_each<<<1, 7>>>(100, scaler{data, {0, 0, 3}});
    finish();
    for (int i = 0; i < 100; i++)
        assert_true(data[i] == 3 * clamp(2.0f * i, 1, 2));
}

enum class colour : char { red = 3 };
struct nothing {
};

static __global__ void __launch_bounds__(256, 2)
    take_all(bool yes, char small, size_t large, nothing, colour shade, double2 pair, bool no,
             const float *, long *__restrict__ out)
{
    const dim3 place = blockIdx;
    const long all[] = {yes,          small, (long)large, (long)shade,
                        (long)pair.y, no,    place.z,     blockDim.y};
    if (place.z == 2)
        memcpy(out, all, sizeof all);
}

static void parameters_of_each_kind_arrive(void **)
{
    const long expected[] = {1, -5, 1L << 40, 3, 8, 0, 2, 4};
    const float unused = 0;
    array<long> out(8);
    take_all<<<dim3(1, 1, 3), dim3(1, 4)>>>(true, -5, 1ul << 40, {}, colour::red, {7, 8}, false,
                                            &unused, out);
    finish();
    assert_memory_equal(out.items, expected, sizeof expected);
}

__global__ void fill_between(int *begin, const int *end)
{
    for (int *at = begin + threadIdx.x; at < end; at += blockDim.x)
        *at = (int)(end - at);
}

static void a_pointer_may_be_the_end_of_its_array(void **)
{
    array<int> data(1024);
    fill_between<<<1, 32>>>(data, data + 1024);
    finish();
    for (int i = 0; i < 1024; i++)
        assert_int_equal(data[i], 1024 - i);
}

template <class T> __device__ T *dynamic_part()
{
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
}

template <class T, int threads> __global__ void reverse(T *data)
{
    extern __shared__ int other_name[];
    __shared__ T offset;
    offset = 1000;
    dynamic_part<T>()[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = ((T *)&other_name[0])[threads - 1 - threadIdx.x] + offset;
}

static void dynamic_shared_arrays_are_one(void **)
{
    array<double> data(64);
    for (int i = 0; i < 64; i++)
        data[i] = i;
    reverse<double, 64><<<1, 64, 64 * sizeof(double)>>>(data);
    finish();
    for (int i = 0; i < 64; i++)
        assert_true(data[i] == 1063 - i);
}

__global__ void shift_some(int *data, int count)
{
    __shared__ int tile[128];
    const int i = (int)threadIdx.x;
    if (i >= count)
        return;
    for (int round = 0; round < 3; round++) {
        tile[i] = data[i];
        __syncthreads();
        data[i] = tile[(i + 1) % count];
        __syncthreads();
    }
}

static void a_barrier_does_not_wait_for_threads_that_have_returned(void **)
{
    array<int> data(128);
    for (int i = 0; i < 128; i++)
        data[i] = i;
    shift_some<<<1, 128>>>(data, 70);
    finish();
    for (int i = 0; i < 128; i++)
        assert_int_equal(data[i], i < 70 ? (i + 3) % 70 : i);
}

__constant__ float weights[3];
__constant__ const int primes[] = {2, 3, 5};
static __constant__ int signs[] = {1, -1, 1};

struct line {
    float slope, start;
    __device__ __noinline__ float at(float x) const
    {
        return slope * x + start;
    }
};
static __constant__ line ramp;
static __device__ float total = 100;

namespace model
{
__device__ float *target;
}

__global__ void use_variables()
{
    atomicAdd(&total, weights[threadIdx.x] * primes[threadIdx.x] * signs[threadIdx.x] +
                          ramp.at((float)threadIdx.x));
    model::target[threadIdx.x] = weights[threadIdx.x];
}

static void the_host_sets_and_reads_variables(void **)
{
    const float values[] = {1, 10, 100};
    array<float> copy(3);
    float result;
    assert_ok(cudaMemcpyToSymbol(weights, values, sizeof values));
    assert_ok(cudaMemcpyToSymbol(ramp, values + 1, sizeof ramp));
    assert_ok(cudaMemcpyToSymbol(model::target, &copy.items, sizeof copy.items));
    use_variables<<<1, 3>>>();
    assert_ok(cudaMemcpyFromSymbol(&result, total, sizeof result));
    finish();
    assert_true(result == 902);
    assert_memory_equal(copy.items, values, sizeof values);
}

#ifdef __OFFZE__
#define OF_SIZE "%zu"
#else
#define OF_SIZE "%lu" /* CUDA's printf lacks the other */
#endif

__global__ void print(long long wide, size_t size, bool yes)
{
    printf("%lld %5.2f %s %c " OF_SIZE "%% %s %#x\n", wide, 1.5f, "text", 'c', size,
           yes ? "yes" : "no", 255);
}

static void printf_has_the_formats_of_c(void **)
{
    char line[100] = "";
    FILE *file = tmpfile();
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(file), STDOUT_FILENO);
    print<<<1, 1>>>(-(1LL << 40), 1ul << 33, false);
    const cudaError_t error = cudaDeviceSynchronize();
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    rewind(file);
    const char *printed = fgets(line, sizeof line, file);
    fclose(file);
    assert_ok(error);
    assert_non_null(printed);
    assert_string_equal(line, "-1099511627776  1.50 text c 8589934592% no 0xff\n");
}

struct job {
    int *result;
    int (*callback)(int);
    int factor;
};

struct shape {
    __host__ __device__ virtual int sides() const;
};

__host__ __device__ int shape::sides() const
{
    return 3;
}

static int twice(int x)
{
    return 2 * x;
}

extern const job known_jobs[];
const job known_jobs[] = {{nullptr, twice, 7}};

__global__ void pass_on(job given, job *copy)
{
    *given.result = given.callback ? given.factor : -1;
    *copy = given;
}

static void the_host_may_have_pointers_to_functions(void **)
{
    array<int> result(1);
    array<job> copy(1);
    job given = known_jobs[0];
    given.result = result;
    pass_on<<<1, 1>>>(given, copy);
    finish();
    assert_int_equal(copy[0].callback(result[0]) + shape().sides(), 17);
}

static __device__ void check_limit(unsigned limit)
{
    assert(threadIdx.x < limit);
}

__global__ void check(unsigned limit)
{
    check_limit(limit);
    __syncthreads();
}

/* It comes last, since CUDA does not recover. */
static void a_failed_assertion_is_an_error(void **)
{
    check<<<1, 40>>>(40);
    finish();
    check<<<1, 40>>>(39);
    assert_int_equal(cudaDeviceSynchronize(), cudaErrorAssert);
#ifdef __OFFZE__
    const std::string message = offze_cuda_last_message();
    assert_true(message.find("the assertion `threadIdx.x < limit` failed") != message.npos);
    assert_true(message.find("language.cu:" + std::to_string(__LINE__ - 5)) != message.npos);
    assert_true(message.find("(39, 0, 0)") != message.npos);
#endif
}

RUN_TESTS(TEST(lambdas_and_functors_run), TEST(parameters_of_each_kind_arrive),
          TEST(a_pointer_may_be_the_end_of_its_array), TEST(dynamic_shared_arrays_are_one),
          TEST(a_barrier_does_not_wait_for_threads_that_have_returned),
          TEST(the_host_sets_and_reads_variables), TEST(printf_has_the_formats_of_c),
          TEST(the_host_may_have_pointers_to_functions), TEST(a_failed_assertion_is_an_error))
