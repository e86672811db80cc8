#include "driver/strict/state/clock.h"

#include "base/clock.h"
#include "driver/strict/state/profile.h"

static uint64_t elapsed; /* by the launches of a fixed clock */

static uint64_t low_bits(uint64_t ticks, int bits)
{
    return ticks & ((UINT64_C(1) << bits) - 1);
}

static ze_kernel_timestamp_data_t wrapped_span(uint64_t start, uint64_t end)
{
    return (ze_kernel_timestamp_data_t){low_bits(start, STRICT_KERNEL_CLOCK_BITS),
                                        low_bits(end, STRICT_KERNEL_CLOCK_BITS)};
}

uint64_t ofz_strict_global_ticks(void)
{
    return low_bits(ofz_now() / STRICT_TICK_NS + elapsed, STRICT_GLOBAL_CLOCK_BITS);
}

ze_kernel_timestamp_data_t ofz_strict_fixed_span(bool is_launch)
{
    uint64_t start = ofz_strict_profile.clock_start + elapsed;
    elapsed += is_launch ? ofz_strict_profile.clock_step : 0;
    return wrapped_span(start, ofz_strict_profile.clock_start + elapsed);
}

ze_kernel_timestamp_data_t ofz_strict_convert_span(ze_kernel_timestamp_data_t real)
{
    static uint64_t zero;
    uint64_t start = real.kernelStart * ofz_real.properties.timerResolution / STRICT_TICK_NS;
    uint64_t end = real.kernelEnd * ofz_real.properties.timerResolution / STRICT_TICK_NS;
    if (zero == 0)
        zero = end - (end - start) / 2;
    return wrapped_span(start - zero, end - zero);
}
