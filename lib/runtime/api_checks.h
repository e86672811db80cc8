/* What public functions check before they do anything. */
#ifndef OFZ_RUNTIME_API_CHECKS_H
#define OFZ_RUNTIME_API_CHECKS_H

#include "call/call.h"
#include "runtime/check.h"

/* Called before the first driver is loaded: from then on a forked child is refused. */
offze_status ofz_watch_for_fork(void);

/* Fails with FORKED, or under OFFZE_CHECK with DESTROYED. */
offze_status ofz_heed_alerts(const void *handle);

static inline offze_status ofz_check_handle(const void *handle)
{
    return OFZ_UNLIKELY(ofz_alerts) ? ofz_heed_alerts(handle) : OFFZE_OK;
}

/* Returns from the calling function if its handle is NULL, or the process was forked. */
#define OFZ_ENTER(handle)                                                                          \
    do {                                                                                           \
        OFZ_REQUIRE(handle);                                                                       \
        OFZ_TRY(ofz_check_handle(handle));                                                         \
    } while (0)

/* Returns from the calling function if its descriptor is NULL, or has a size that is not known. */
#define OFZ_REQUIRE_DESC(desc)                                                                     \
    do {                                                                                           \
        OFZ_REQUIRE(desc);                                                                         \
        OFZ_TRY(ofz_check_desc_size("descriptor", desc, sizeof *(desc)));                          \
    } while (0)

offze_status ofz_check_access_mode(offze_access access);

/* The time on ofz_now()'s clock that is `seconds` away. */
offze_status ofz_deadline(double seconds, uint64_t *deadline);

/* Puts the time that was allowed before the message of a TIMEOUT. */
offze_status ofz_blame_timeout(double seconds, offze_status status);

/* A copy of a string that may be NULL. */
offze_status ofz_copy_name(const char *name, const char **copy);

#endif
