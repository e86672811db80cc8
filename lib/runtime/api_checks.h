/* What public functions check before they do anything. */
#ifndef OFZ_RUNTIME_API_CHECKS_H
#define OFZ_RUNTIME_API_CHECKS_H

#include "base/error.h"

extern bool ofz_forked;

/* Called before the first driver is loaded: from then on a forked child is refused. */
offze_status ofz_watch_for_fork(void);

static inline offze_status ofz_check_process(void)
{
    if (__builtin_expect(ofz_forked, 0))
        return ofz_fail(OFFZE_ERROR_FORKED,
                        "drivers do not survive fork: call exec, or fork before using offze");
    return OFFZE_OK;
}

/* Returns from the calling function if its handle is NULL or the process was forked. */
#define OFZ_ENTER(handle)                                                                          \
    do {                                                                                           \
        OFZ_REQUIRE(handle);                                                                       \
        OFZ_TRY(ofz_check_process());                                                              \
    } while (0)

offze_status ofz_check_unusual_size(const void *desc, size_t given, size_t known);

/* Returns from the calling function unless all that the descriptor asks for is understood. */
#define OFZ_REQUIRE_DESC(desc)                                                                     \
    do {                                                                                           \
        OFZ_REQUIRE(desc);                                                                         \
        if (__builtin_expect((desc)->struct_size != sizeof *(desc), 0))                            \
            OFZ_TRY(ofz_check_unusual_size(desc, (desc)->struct_size, sizeof *(desc)));            \
    } while (0)

offze_status ofz_check_access_mode(offze_access access);

/* The time on ofz_now()'s clock that is `seconds` away. */
offze_status ofz_deadline(double seconds, uint64_t *deadline);

/* Puts the time that was allowed before the message of a TIMEOUT. */
offze_status ofz_blame_timeout(double seconds, offze_status status);

/* A copy of a string that may be NULL. */
offze_status ofz_copy_name(const char *name, const char **copy);

#endif
