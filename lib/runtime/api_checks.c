#include "runtime/api_checks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/vector.h"

enum { MAX_DESC_BYTES = 4096 };

static void note_fork(void)
{
    ofz_alerts |= OFZ_ALERT_FORKED;
}

offze_status ofz_heed_alerts(const void *handle)
{
    if (ofz_alerts & OFZ_ALERT_FORKED)
        return ofz_fail(OFFZE_ERROR_FORKED,
                        "drivers do not survive fork: call exec, or fork before using offze");
    return ofz_check_alive(handle);
}

offze_status ofz_watch_for_fork(void)
{
    static atomic_bool watching;
    if (!watching && pthread_atfork(NULL, NULL, note_fork) != 0)
        return ofz_out_of_memory();
    watching = true;
    return OFFZE_OK;
}

/* 0 for a size that no release can have. */
static size_t size_of(const void *desc, size_t first_size)
{
    size_t size = *(const size_t *)desc;
    return size == 0 ? first_size : size < first_size || size > MAX_DESC_BYTES ? 0 : size;
}

static bool is_zero(const char *bytes, size_t begin, size_t end)
{
    while (begin < end && !bytes[begin])
        begin++;
    return begin >= end;
}

offze_status ofz_widen_desc(const void *given, size_t first_size, void *widened, size_t size)
{
    size_t given_size = size_of(given, first_size);
    if (!given_size)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the descriptor's struct_size is %zu, not %zu: build it with its macro",
                        *(const size_t *)given, size);
    if (!is_zero(given, size, given_size))
        return ofz_fail(OFFZE_ERROR_TOO_NEW,
                        "a descriptor of %zu bytes sets a field past the %zu that offze %s knows",
                        given_size, size, offze_version());
    size_t shared = OFZ_MIN(given_size, size);
    memcpy(widened, given, shared);
    memset((char *)widened + shared, 0, size - shared);
    return OFFZE_OK;
}

bool ofz_desc_sets_only_first_fields(const void *desc, size_t first_size)
{
    size_t size = size_of(desc, first_size);
    return size && is_zero(desc, first_size, size);
}

offze_status ofz_check_access_mode(offze_access access)
{
    if (access == 0 || (access & ~(OFFZE_READ | OFFZE_WRITE)))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "access mode %u is not OFFZE_READ, OFFZE_WRITE or both", access);
    return OFFZE_OK;
}

offze_status ofz_deadline(double seconds, uint64_t *deadline)
{
    static const double centuries = 1e10;
    if (!__builtin_isgreaterequal(seconds, 0.0)) /* the host may trap a comparison with NaN */
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "cannot wait for %g seconds", seconds);
    *deadline =
        seconds < centuries ? ofz_now() + (uint64_t)(seconds * OFZ_NS_PER_SECOND) : OFZ_FOREVER;
    return OFFZE_OK;
}

offze_status ofz_blame_timeout(double seconds, offze_status status)
{
    if (status == OFFZE_ERROR_TIMEOUT)
        ofz_error_prefix("gave up after %g seconds", seconds);
    return status;
}

offze_status ofz_copy_name(const char *name, const char **copy)
{
    *copy = name ? strdup(name) : NULL;
    return name && !*copy ? ofz_out_of_memory() : OFFZE_OK;
}

const char *offze_version(void)
{
#define TEXT(major, minor, patch) #major "." #minor "." #patch
#define VERSION(...) TEXT(__VA_ARGS__)
    return VERSION(OFFZE_VERSION_MAJOR, OFFZE_VERSION_MINOR, OFFZE_VERSION_PATCH);
}
