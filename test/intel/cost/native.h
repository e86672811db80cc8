/* What the sides in offze and in raw Level Zero share. */
#ifndef OFZ_TEST_INTEL_COST_NATIVE_H
#define OFZ_TEST_INTEL_COST_NATIVE_H

#include <offze/offze.h>

#include "side.h"
#include "step.offze.h"

#define CHECK(call) ((call) == OFFZE_OK ? (void)0 : give_up(#call, offze_last_error()->message))

extern const side raw_with_events, raw_with_list_waits, raw_loops, loops_with_pointers,
    loops_with_buffers;

#endif
