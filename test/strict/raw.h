/* Level Zero programs, under the real loader, that each keep or break one rule. */
#ifndef OFZ_TEST_STRICT_RAW_H
#define OFZ_TEST_STRICT_RAW_H

#include <level_zero/ze_api.h>

#include "child.h"

typedef enum penalty {
    REPORTED, /* a line on stderr, and a failed process */
    FAULT,    /* a line on stderr, and a segmentation fault */
    SHOWN     /* the program sees a wrong value or a refusal, and checks that itself */
} penalty;

typedef struct rule {
    const char *name;
    void (*program)(void);
    penalty penalty;
    const char *message; /* an extended regular expression */
    const char *settings;
} rule;

#define RULE(program, ...)                                                                         \
    {                                                                                              \
#program, program, __VA_ARGS__                                                             \
    }
#define OLD .settings = "OFFZE_STRICT_PROFILE=old"
#define LATEST .settings = "OFFZE_STRICT_PROFILE=latest"
#define LONG_TERM .settings = "OFFZE_STRICT_PROFILE=long_term"
#define CURRENT .settings = "OFFZE_STRICT_PROFILE=current"

/* Each ends with a rule that has no name. */
extern const rule order_rules[], lifetime_rules[], call_rules[], profile_rules[], recent_rules[],
    intel_rules[];

/* Each program runs twice: it must pass in silence when this is false, and be caught when true. */
extern bool breaking;

#define OK(call) require((call) == ZE_RESULT_SUCCESS)

/* The call that fails if the rule is broken. The program then ends as if it had not noticed. */
#define JUDGED(call)                                                                               \
    do {                                                                                           \
        require(((call) != ZE_RESULT_SUCCESS) == breaking);                                        \
        if (breaking)                                                                              \
            exit(EXIT_SUCCESS);                                                                    \
    } while (0)

#define FOREVER UINT64_MAX
#define NO_EVENTS NULL, 0, NULL
#define HOST_SCOPE ZE_EVENT_SCOPE_FLAG_HOST

enum { COUNT = 16, BYTES = COUNT * sizeof(int), IN_ORDER = ZE_BIT(1) };

extern ze_driver_handle_t driver;
extern ze_context_handle_t context;
extern ze_device_handle_t devices[8], device;
extern uint32_t device_count, compute_ordinal, copy_ordinal;

ze_result_t start_loader(void);
void open_device(void);

/* COUNT ints. Those that the host can reach are zeros. */
int *new_ints(ze_memory_type_t type);
#define device_ints() new_ints(ZE_MEMORY_TYPE_DEVICE)
#define pinned_ints() new_ints(ZE_MEMORY_TYPE_HOST)

ze_command_list_handle_t new_immediate_list(ze_command_queue_desc_t desc);
ze_command_list_handle_t new_list(void); /* immediate and asynchronous, for computing */
ze_command_list_handle_t new_regular_list(uint32_t ordinal);
ze_command_queue_handle_t new_queue(void);
ze_fence_handle_t new_fence(ze_command_queue_handle_t queue);
ze_event_pool_handle_t new_pool(ze_event_pool_flags_t flags);
ze_event_handle_t new_event_in(ze_event_pool_handle_t pool, ze_event_scope_flags_t scope);
ze_event_handle_t new_event(ze_event_scope_flags_t scope); /* host-visible */

/* Of kernels.cl, or of doubles.cl. */
ze_module_desc_t spirv_desc(bool with_doubles);

/* With groups of one work-item. */
ze_kernel_handle_t new_kernel_of(ze_module_handle_t module, const char *name);
ze_kernel_handle_t new_kernel(const char *name);
ze_result_t set_pointer(ze_kernel_handle_t kernel, uint32_t index, const void *pointer);
void set_int(ze_kernel_handle_t kernel, uint32_t index, int value);
ze_result_t launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel, uint32_t items,
                   ze_event_handle_t signal);

/* Append the kernel "set", a fill with bytes, a copy of COUNT ints, and a barrier. */
ze_kernel_handle_t append_set(ze_command_list_handle_t list, int *values, uint32_t count,
                              int value);
void append_fill(ze_command_list_handle_t list, void *to, size_t size, char byte);
void append_copy(ze_command_list_handle_t list, int *to, const int *from);
void append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal);

/* Waits for all of an immediate list, with host scope. */
ze_result_t finish(ze_command_list_handle_t list);

/* Reads an int of device memory, by way of the list. */
int read_back(ze_command_list_handle_t list, const int *value);

#endif
