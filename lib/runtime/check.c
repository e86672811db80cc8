#include "runtime/check.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/intern.h"
#include "base/lock.h"

enum { MOST_LEAKS_SHOWN = 20 };

typedef struct note {
    const void *handle;
    const char *kind;
    offze_site site;
    bool is_destroyed, may_last;
} note;

unsigned char ofz_alerts;

static ofz_lock lock = OFZ_LOCK(CHECK); /* guards the notes */
static void *notes;

__attribute__((constructor)) static void read_setting(void)
{
    if (ofz_env_is_on(OFZ_ENV_CHECK))
        ofz_alerts |= OFZ_ALERT_CHECKING;
}

offze_status ofz_check_report(offze_status status)
{
    fprintf(stderr, "offze check: %s\n", offze_last_error()->message);
    return status;
}

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int compare(const void *a, const void *b)
{
    return compare_addresses(((const note *)a)->handle, ((const note *)b)->handle);
}

bool ofz_check_is_news(const char *interned)
{
    static void *told;
    ofz_lock_take(&lock);
    const bool is_news = !tfind(interned, &told, compare_addresses);
    tsearch(interned, &told, compare_addresses);
    ofz_lock_release(&lock);
    return is_news;
}

static note *find(const void *handle)
{
    note **found = tfind(&(note){.handle = handle}, &notes, compare);
    return found ? *found : NULL;
}

/* Without memory for its note, a handle goes unchecked. */
void ofz_check_note_made(const void *handle, const char *kind, offze_site site)
{
    note *made = ofz_checking() && handle ? malloc(sizeof *made) : NULL;
    if (!made)
        return;
    *made = (note){handle, kind, .site = {ofz_intern(site.file), site.line}};
    ofz_lock_take(&lock);
    note **kept = tsearch(made, &notes, compare);
    if (!kept || *kept != made)
        free(made);
    ofz_lock_release(&lock);
}

static void end_note(const void *handle, bool forgets)
{
    if (!ofz_checking())
        return;
    ofz_lock_take(&lock);
    note *found = find(handle);
    if (found)
        found->is_destroyed = true;
    if (found && forgets) {
        tdelete(found, &notes, compare);
        free(found);
    }
    ofz_lock_release(&lock);
}

void ofz_check_note_destroyed(const void *handle)
{
    end_note(handle, false);
}

void ofz_check_forget(const void *handle)
{
    end_note(handle, true);
}

void offze_keep_until_exit(const void *object)
{
    if (ofz_alerts != OFZ_ALERT_CHECKING)
        return;
    ofz_lock_take(&lock);
    note *found = find(object);
    if (found)
        found->may_last = true;
    ofz_lock_release(&lock);
}

static void describe(const note *noted, const char *fate)
{
    if (noted->site.file)
        ofz_error_set(OFFZE_ERROR_DESTROYED, 0, "the %s made at %s:%d %s", noted->kind,
                      noted->site.file, noted->site.line, fate);
    else
        ofz_error_set(OFFZE_ERROR_DESTROYED, 0, "the %s at %p %s", noted->kind, noted->handle,
                      fate);
}

offze_status ofz_check_alive(const void *handle)
{
    if (!ofz_checking())
        return OFFZE_OK;
    ofz_lock_take(&lock);
    const note *found = find(handle);
    bool is_destroyed = found && found->is_destroyed;
    if (is_destroyed)
        describe(found, "is used, but was destroyed already");
    ofz_lock_release(&lock);
    return is_destroyed ? ofz_check_report(OFFZE_ERROR_DESTROYED) : OFFZE_OK;
}

void ofz_check_free(void *handle)
{
    if (!ofz_checking())
        free(handle);
}

static size_t leak_count; /* twalk passes no context, and twalk_r needs glibc 2.30 */

static void report_leak(const void *node, VISIT visit, int depth)
{
    (void)depth;
    const note *noted = *(const note *const *)node;
    if ((visit != postorder && visit != leaf) || noted->is_destroyed || noted->may_last ||
        ++leak_count > MOST_LEAKS_SHOWN)
        return;
    describe(noted, "was leaked");
    ofz_check_report(OFFZE_OK);
}

/* A destructor runs after the program's exit handlers, which may still destroy things. */
__attribute__((destructor)) static void report_leaks(void)
{
    if (ofz_alerts != OFZ_ALERT_CHECKING)
        return;
    ofz_lock_take(&lock);
    twalk(notes, report_leak);
    ofz_lock_release(&lock);
    if (leak_count > MOST_LEAKS_SHOWN)
        fprintf(stderr, "offze check: %zu more were leaked\n", leak_count - MOST_LEAKS_SHOWN);
}
