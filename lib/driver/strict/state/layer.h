/* What every entry point of the layer does: take the one lock, check, and report violations. */
#ifndef OFZ_STRICT_LAYER_H
#define OFZ_STRICT_LAYER_H

#include "driver/common/entry_points.h"
#include "driver/common/result.h"

/* The driver beneath, and the one device and context that the layer uses of it. */
typedef struct strict_real {
    ze_dditable_t ze;
    ofz_zeCommandListHostSynchronize *list_synchronize;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_device_properties_t properties;
    ze_device_compute_properties_t compute;
    ze_device_memory_properties_t memory;
} strict_real;

extern strict_real ofz_real;

/* For the base layer's containers, which can only run out of memory. */
#define STRICT_TRY_GROW(call)                                                                      \
    OFZ_ZE_TRY((call) == OFFZE_OK ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)

typedef struct strict_call {
    const char *name;
    const void *claimed;
    struct strict_call *next;
    bool is_locked;
} strict_call;

/* Holds the lock to the end of the function. No other thread may be in a call with `handle`. */
#define STRICT_CALL_ALONE(function, handle)                                                        \
    __attribute__((cleanup(ofz_strict_leave)))                                                     \
    strict_call this_call = {.name = #function, .claimed = (handle)};                              \
    OFZ_ZE_TRY(ofz_strict_enter(&this_call))

#define STRICT_CALL(function) STRICT_CALL_ALONE(function, NULL)

ze_result_t ofz_strict_enter(strict_call *call);
void ofz_strict_leave(strict_call *call);

/* Lets calls in, once the layer has started. */
void ofz_strict_open(void);

/* For a call that blocks. */
void ofz_strict_unlock(void);
void ofz_strict_lock(void);

/* Sleeps, without the lock, until a wake or the deadline. Says whether it was woken. */
bool ofz_strict_sleep(uint64_t deadline);
void ofz_strict_wake(void);

/* Prints a line, and makes the process's exit status a failure. */
OFZ_PRINTF(1) void ofz_strict_report(const char *format, ...);

/* This thread's last report, or "". */
const char *ofz_strict_last_report(void);

/* Reports, and gives the ZE_RESULT_ERROR_ of that name. */
#define strict_violation(error, ...) (ofz_strict_report(__VA_ARGS__), ZE_RESULT_ERROR_##error)

#define STRICT_RULE(holds, error, ...)                                                             \
    do {                                                                                           \
        if (!(holds))                                                                              \
            return strict_violation(error, __VA_ARGS__);                                           \
    } while (0)

#define STRICT_REQUIRE(pointer) STRICT_RULE(pointer, INVALID_NULL_POINTER, "%s is NULL", #pointer)

#define STRICT_STRUCT(pointer, type)                                                               \
    OFZ_ZE_TRY(ofz_strict_check_struct(pointer, ZE_STRUCTURE_TYPE_##type, #type))

ze_result_t ofz_strict_check_struct(const void *structure, ze_structure_type_t type,
                                    const char *type_name);

/* Keeps the failure of deferred work for the next wait, which takes it. */
void ofz_strict_fail_later(ze_result_t result);
ze_result_t ofz_strict_take_failure(void);

#endif
