#include "loader/replace.h"

#include <dlfcn.h>
#include <search.h>
#include <string.h>

any_function real_function(const char *name)
{
    void *symbol = dlsym(RTLD_NEXT, name);
    if (!symbol)
        stop("a process uses Level Zero, but did not start with offze or the loader linked in. "
             "Give it to execute.sh directly, not through another program");
    any_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

typedef struct attachment {
    const void *handle;
    void *record;
} attachment;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *attachments;

static int compare(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const attachment *)left)->handle;
    const uintptr_t b = (uintptr_t)((const attachment *)right)->handle;
    return (a > b) - (a < b);
}

void attach(const void *handle, void *record)
{
    attachment *added = duplicate(&(attachment){handle, record}, sizeof *added);
    pthread_mutex_lock(&lock);
    attachment **found = tsearch(added, &attachments, compare);
    if (!found)
        stop("the host is out of memory");
    if (*found != added) { /* the old handle went with its context or its pool */
        free(*found);
        *found = added;
    }
    pthread_mutex_unlock(&lock);
}

static void *look_up(const void *handle, const char *kind, bool removes)
{
    pthread_mutex_lock(&lock);
    attachment **node = tfind(&(attachment){handle, NULL}, &attachments, compare);
    if (!node)
        stop("the %s %p is destroyed, or was made in a way that the harness does not follow", kind,
             handle);
    attachment *found = *node;
    void *record = found->record;
    if (removes) {
        tdelete(found, &attachments, compare);
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return record;
}

void *record_of(const void *handle, const char *kind)
{
    return look_up(handle, kind, false);
}

void *detach(const void *handle, const char *kind)
{
    return look_up(handle, kind, true);
}
