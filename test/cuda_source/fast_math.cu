/* This file is compiled with --use_fast_math. */
#include "check.h"

enum { samples = 1024 };

struct results {
    float quotient, root, exact_quotient, exact_root;
};

__global__ void evaluate(const float2 *in, results *out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const auto [x, y] = in[i];
    out[i] = {x / y, sqrtf(x), __fdiv_rn(x, y), __fsqrt_rn(x)};
}

static float random_number()
{
    return ldexpf((float)(random_bits() % 0xffffff + 1), (int)(random_bits() % 40) - 40);
}

static void only_plain_operations_may_be_approximate(void **)
{
    array<float2> in(samples);
    array<results> out(samples);
    for (int i = 0; i < samples; i++)
        in[i] = make_float2(random_number(), random_number());
    evaluate<<<samples / 64, 64>>>(in, out);
    finish();
    for (int i = 0; i < samples; i++) {
        const float quotient = in[i].x / in[i].y, root = sqrtf(in[i].x);
        assert_true(out[i].exact_quotient == quotient && out[i].exact_root == root);
        assert_in_range(bits_of<int>(out[i].quotient) - bits_of<int>(quotient) + 2, 0, 4);
        assert_in_range(bits_of<int>(out[i].root) - bits_of<int>(root) + 2, 0, 4);
    }
}

RUN_TESTS(TEST(only_plain_operations_may_be_approximate))
