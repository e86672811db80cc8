#include "runtime/api_checks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"

enum { MAX_DESC_BYTES = 4096 };

bool ofz_forked;

static void note_fork(void)
{
    ofz_forked = true;
}

offze_status ofz_watch_for_fork(void)
{
    static atomic_bool watching;
    if (!watching && pthread_atfork(NULL, NULL, note_fork) != 0)
        return ofz_out_of_memory();
    watching = true;
    return OFFZE_OK;
}

/* Size 0 stands for the first release's layout, which is the present one. When a descriptor grows,
 * its reader must widen the smaller sizes with zeros. */
offze_status ofz_check_unusual_size(const void *desc, size_t given, size_t known)
{
    if (given != 0 && (given < known || given > MAX_DESC_BYTES))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                        "the descriptor's struct_size is %zu, not %zu: build it with its macro",
                        given, known);
    for (size_t i = known; i < given; i++)
        if (((const char *)desc)[i])
            return ofz_fail(
                OFFZE_ERROR_TOO_NEW,
                "a descriptor of %zu bytes sets a field past the %zu that offze %s knows", given,
                known, offze_version());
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
    if (!(seconds >= 0))
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "cannot wait for %g seconds", seconds);
    *deadline =
        seconds < centuries ? ofz_now() + (uint64_t)(seconds * OFZ_NS_PER_SECOND) : UINT64_MAX;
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
