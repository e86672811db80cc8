#include "runtime/api_checks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"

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
