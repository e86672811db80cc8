/* What public functions check before they do anything. */
#ifndef OFZ_RUNTIME_API_CHECKS_H
#define OFZ_RUNTIME_API_CHECKS_H

#include "runtime/check.h"

/* Called before the first driver is loaded: from then on a forked child is refused. */
offze_status ofz_watch_for_fork(void);

/* Fails with FORKED, or under OFFZE_CHECK with DESTROYED. */
offze_status ofz_heed_alerts(const void *handle);

static inline offze_status ofz_check_handle(const void *handle)
{
    return __builtin_expect(ofz_alerts, 0) ? ofz_heed_alerts(handle) : OFFZE_OK;
}

/* Returns from the calling function if its handle is NULL, or the process was forked. */
#define OFZ_ENTER(handle)                                                                          \
    do {                                                                                           \
        OFZ_REQUIRE(handle);                                                                       \
        OFZ_TRY(ofz_check_handle(handle));                                                         \
    } while (0)

/* Descriptors grow only at their end. These are their sizes in release 1.0, for which a
 * struct_size of 0 stands. */
#define OFZ_END_OF(T, member) (offsetof(T, member) + sizeof(((T *)0)->member))
#define OFZ_FIRST_SIZE_offze_buffer_desc OFZ_END_OF(offze_buffer_desc, name)
#define OFZ_FIRST_SIZE_offze_nd_range OFZ_END_OF(offze_nd_range, event)
#define OFZ_FIRST_SIZE_offze_queue_desc OFZ_END_OF(offze_queue_desc, name)
#define OFZ_FIRST_SIZE_offze_reduction OFZ_END_OF(offze_reduction, device_result)
#define OFZ_FIRST_SIZE_offze_region OFZ_END_OF(offze_region, from)
#define OFZ_FIRST_SIZE_offze_sub_buffer_desc OFZ_END_OF(offze_sub_buffer_desc, name)
#define OFZ_FIRST_SIZE_offze_task OFZ_END_OF(offze_task, result)

/* Copies a descriptor of any release into one of `size` bytes, with zeros for the fields that it
 * lacks. Fails with TOO_NEW if it sets a field past them. */
offze_status ofz_widen_desc(const void *given, size_t first_size, void *widened, size_t size);

/* Points `desc` at a copy with today's layout, which lasts to the end of the block, or returns from
 * the calling function. */
#define OFZ_READ_DESC(T, desc)                                                                     \
    T widened_##desc;                                                                              \
    OFZ_REQUIRE(desc);                                                                             \
    OFZ_TRY(ofz_widen_desc(desc, OFZ_FIRST_SIZE_##T, &widened_##desc, sizeof(T)));                 \
    (desc) = &widened_##desc

/* Whether a descriptor is well formed, and sets no field that came after its first release. */
bool ofz_desc_sets_only_first_fields(const void *desc, size_t first_size);

offze_status ofz_check_access_mode(offze_access access);

/* The time on ofz_now()'s clock that is `seconds` away. */
offze_status ofz_deadline(double seconds, uint64_t *deadline);

/* Puts the time that was allowed before the message of a TIMEOUT. */
offze_status ofz_blame_timeout(double seconds, offze_status status);

/* A copy of a string that may be NULL. */
offze_status ofz_copy_name(const char *name, const char **copy);

#endif
