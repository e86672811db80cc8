/* What the sides in raw Level Zero share. offze lends the context and the SPIR-V, and takes no part
 * in the steps. */
#ifndef OFZ_TEST_INTEL_COST_RAW_H
#define OFZ_TEST_INTEL_COST_RAW_H

#include <offze/interop.h>

#include "native.h"
#include "ze/api.h"
#include "ze/recent.h"

#define CHECK_ZE(call)                                                                             \
    do {                                                                                           \
        const ze_result_t checked = (call);                                                        \
        if (checked != ZE_RESULT_SUCCESS)                                                          \
            fail_ze(#call, checked);                                                               \
    } while (0)
#define FIND(name) find(#name)

extern offze_ze_device handles; /* once there is a kernel */

__attribute__((noreturn)) void fail_ze(const char *call, ze_result_t result);
void *find(const char *name);

/* Its first `array_count` arguments are set. */
ze_kernel_handle_t new_kernel(const char *name, uint32_t width, uint32_t height,
                              uint32_t array_count);
void *new_array(void);
ze_command_list_handle_t new_immediate_list(void);
ze_event_handle_t new_event(ze_event_scope_flags_t scope);

#endif
