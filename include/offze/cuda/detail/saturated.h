#pragma once
#pragma GCC system_header

#include "../host_defines.h"

namespace offze_detail
{
/* A conversion as a GPU does it: a NaN gives 0, and what is out of range gives the nearest end. */
template <class I, class T> OFFZE_DETAIL_BOTH I saturated(T x)
{
    constexpr bool is_signed = (I)-1 < 0;
    constexpr I most = (I)(~0ull >> (64 - 8 * sizeof(I) + is_signed));
    constexpr I least = is_signed ? (I)~most : 0;
    return x != x ? 0 : x >= (T)most ? most : x <= (T)least ? least : (I)x;
}
} // namespace offze_detail
