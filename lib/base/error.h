/* Reporting failures. Each shared object that links lib/base has its own last error per thread. */
#ifndef OFZ_BASE_ERROR_H
#define OFZ_BASE_ERROR_H

#include <offze/error.h>

#define OFZ_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define OFZ_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OFZ_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Returns from the calling function unless `call` succeeds. */
#define OFZ_TRY(call)                                                                              \
    do {                                                                                           \
        offze_status ofz_tried = (call);                                                           \
        if (OFZ_UNLIKELY(ofz_tried != OFFZE_OK))                                                   \
            return ofz_tried;                                                                      \
    } while (0)

/* Records the thread's last error and gives `status`. A macro, so that analysers see the value. */
#define ofz_fail(status, ...) (ofz_error_set(status, 0, __VA_ARGS__), (offze_status)(status))

#define ofz_out_of_memory() ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory")

/* Returns from the calling function if a pointer parameter is NULL. */
#define OFZ_REQUIRE(pointer)                                                                       \
    do {                                                                                           \
        if (OFZ_UNLIKELY(!(pointer)))                                                              \
            return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%s: %s is NULL", __func__, #pointer);   \
    } while (0)

enum { OFZ_MESSAGE_CAPACITY = 2048 };

/* An error kept for later, or for another thread. */
typedef struct ofz_error {
    offze_error error;
    char text[OFZ_MESSAGE_CAPACITY];
} ofz_error;

/* The arguments may include the present message. */
__attribute__((cold))
OFZ_PRINTF(3) void ofz_error_set(offze_status status, uint32_t ze_result, const char *format, ...);

/* Puts "context: " before the last error's message. */
__attribute__((cold)) OFZ_PRINTF(1) void ofz_error_prefix(const char *format, ...);

/* Gives the last error a call site, unless it has one. */
__attribute__((cold)) void ofz_error_set_site(offze_site site);

static inline offze_status ofz_at(offze_site site, offze_status status)
{
    if (OFZ_UNLIKELY(status != OFFZE_OK))
        ofz_error_set_site(site);
    return status;
}

void ofz_error_save(ofz_error *saved);

/* Makes a saved error the thread's last, and returns its status. */
offze_status ofz_error_raise(const ofz_error *saved);

#endif
