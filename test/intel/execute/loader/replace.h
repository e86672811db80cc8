/* The library takes the name of Level Zero's loader, and depends on the real one. So a program
 * finds the functions that this folder replaces here, and all others there. Each replacement calls
 * the real function first, and does its own part only if Intel's driver has accepted the call. */
#ifndef EXECUTE_LOADER_REPLACE_H
#define EXECUTE_LOADER_REPLACE_H

#include <level_zero/ze_api.h>
#include <pthread.h>

#include "stop.h"
#include "storage.h"
#include "ze/recent.h"

/* The C name differs from the symbol, so that it does not matter what the headers declare. */
#define REPLACE(name, ...)                                                                         \
    __attribute__((visibility("default"))) ze_result_t own_##name(__VA_ARGS__) __asm__(#name);     \
    ze_result_t own_##name(__VA_ARGS__)

#define REAL(name) ((__typeof__(&own_##name))real_function(#name))

/* Calls the real function, and returns from the replacement if that fails. */
#define FORWARD(name, ...)                                                                         \
    do {                                                                                           \
        const ze_result_t result_ = REAL(name)(__VA_ARGS__);                                       \
        if (result_ != ZE_RESULT_SUCCESS)                                                          \
            return result_;                                                                        \
    } while (0)

typedef void (*any_function)(void);
any_function real_function(const char *name);

/* The harness's own record of a handle. Asking for one that was never attached stops the run. */
void attach(const void *handle, void *record);
void *record_of(const void *handle, const char *kind);
void *detach(const void *handle, const char *kind);

#endif
