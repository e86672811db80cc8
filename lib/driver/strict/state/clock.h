/* The devices' two clocks, which have nothing to do with each other. */
#ifndef OFZ_STRICT_CLOCK_H
#define OFZ_STRICT_CLOCK_H

#include "driver/strict/state/layer.h"

enum { STRICT_TICK_NS = 80, STRICT_KERNEL_CLOCK_BITS = 32, STRICT_GLOBAL_CLOCK_BITS = 36 };

uint64_t ofz_strict_global_ticks(void);

/* The span of a command on the profile's fixed clock, which a launch advances. */
ze_kernel_timestamp_data_t ofz_strict_fixed_span(bool is_launch);

/* A span of the real device, on a clock that wraps in the middle of the first span it is given. */
ze_kernel_timestamp_data_t ofz_strict_convert_span(ze_kernel_timestamp_data_t real);

#endif
