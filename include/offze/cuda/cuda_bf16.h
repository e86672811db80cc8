/* CUDA's bfloat16 and bfloat162, for C++. */
#ifndef OFFZE_CUDA_BF16_H
#define OFFZE_CUDA_BF16_H
#pragma GCC system_header

#include "cuda_fp16.h"

namespace offze_detail
{
struct bfloat16_format {
    enum { infinity = 0x7f80 };

    OFFZE_DETAIL_BOTH float widen(unsigned short bits)
    {
        return bits_as<float>((unsigned)bits << 16);
    }

    OFFZE_DETAIL_BOTH unsigned short narrow(float x)
    {
        const unsigned bits = bits_as<unsigned>(x);
        return (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
};
} // namespace offze_detail

#define OFFZE_DETAIL_NAMED(before, after) before##bfloat16##after
#define OFFZE_DETAIL_TYPE(after) __nv_bfloat16##after
#define OFFZE_DETAIL_DOUBLED __bfloat162bfloat162
#include "detail/narrow_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
