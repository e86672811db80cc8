/* These tests are plain CUDA, so that with_nvcc.sh can hold nvcc to the same expectations. */
#pragma once

#include <random>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

extern "C" {
#include <cmocka.h>
}

#define assert_ok(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

/* Zeroed memory that both sides can use. */
template <class T> struct array {
    T *items;

    explicit array(size_t count)
    {
        assert_ok(cudaMallocManaged(&items, count * sizeof(T)));
        memset((void *)items, 0, count * sizeof(T));
    }
    array(const array &) = delete;
    ~array()
    {
        cudaFree(items);
    }
    operator T *() const
    {
        return items;
    }
};

static inline void finish()
{
    assert_ok(cudaGetLastError());
    assert_ok(cudaDeviceSynchronize());
}

template <class To, class From> static __host__ __device__ To bits_of(From from)
{
    To to = 0;
    memcpy(&to, &from, sizeof from < sizeof to ? sizeof from : sizeof to);
    return to;
}

static inline uint64_t random_bits()
{
    static std::mt19937_64 generator;
    return generator();
}

#define RUN_TESTS(...)                                                                             \
    int main()                                                                                     \
    {                                                                                              \
        const CMUnitTest tests[] = {__VA_ARGS__};                                                  \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define TEST cmocka_unit_test
