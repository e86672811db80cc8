#include "trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/vector.h"
#include "trace/dot.h"
#include "trace/path.h"
#include "trace/profile.h"
#include "trace/timeline.h"

enum { MAX_SUBSCRIBERS = 16 };

typedef struct subscriber {
    offze_trace_callback callback;
    void *user;
} subscriber;

atomic_bool ofz_trace_has_subscribers;

/* Lets a callback that calls back in get an error instead of hanging. */
static _Thread_local bool is_inside;

static ofz_lock trace_lock = OFZ_LOCK(TRACE); /* guards all below */
static subscriber subscribers[MAX_SUBSCRIBERS];
static size_t subscriber_count;
static ofz_timeline *timeline;
static ofz_dot *graph;
static char graph_path[PATH_MAX]; /* to write at exit, or empty */
static ofz_profile *profile;
static FILE *profile_file; /* to write at exit, or NULL */
static bool is_exiting;

static offze_status lock(void)
{
    if (is_inside)
        return ofz_fail(OFFZE_ERROR_DEADLOCK, "a trace callback may call only get_info functions");
    ofz_lock_take(&trace_lock);
    is_inside = true;
    return OFFZE_OK;
}

static offze_status unlock(offze_status status)
{
    atomic_store(&ofz_trace_has_subscribers, subscriber_count > 0 || timeline || graph || profile);
    is_inside = false;
    ofz_lock_release(&trace_lock);
    return status;
}

offze_status offze_trace_subscribe(offze_trace_callback callback, void *user)
{
    OFZ_REQUIRE(callback);
    OFZ_TRY(lock());
    if (subscriber_count == MAX_SUBSCRIBERS)
        return unlock(ofz_fail(OFFZE_ERROR_TOO_LARGE, "there are already %d trace subscribers",
                               MAX_SUBSCRIBERS));
    subscribers[subscriber_count++] = (subscriber){callback, user};
    return unlock(OFFZE_OK);
}

offze_status offze_trace_unsubscribe(offze_trace_callback callback, void *user)
{
    OFZ_REQUIRE(callback);
    OFZ_TRY(lock());
    for (size_t i = 0; i < subscriber_count; i++) {
        if (subscribers[i].callback != callback || subscribers[i].user != user)
            continue;
        memmove(subscribers + i, subscribers + i + 1,
                (--subscriber_count - i) * sizeof(subscriber));
        return unlock(OFFZE_OK);
    }
    return unlock(ofz_fail(OFFZE_ERROR_NOT_FOUND,
                           "that callback is not subscribed with the user pointer %p", user));
}

void ofz_trace_emit(offze_trace_record *record)
{
    if (lock() != OFFZE_OK)
        return;
    if (record->time == 0)
        record->time = ofz_now();
    if (timeline)
        ofz_timeline_add(record, timeline);
    if (graph)
        ofz_dot_add(record, graph);
    if (profile)
        ofz_profile_add(record, profile);
    /* A buffer that a late exit handler destroys: its write-back belongs in the file. */
    if (is_exiting && *graph_path && record->kind == OFFZE_TRACE_BUFFER_DESTRUCT)
        ofz_dot_write(graph, graph_path);
    for (size_t i = 0; i < subscriber_count; i++)
        subscribers[i].callback(record, subscribers[i].user);
    unlock(OFFZE_OK);
}

static offze_status keep_graph(void)
{
    return graph ? OFFZE_OK : ofz_dot_create(&graph);
}

/* The files are the parent's, and the lock may belong to a thread that the child does not have. */
static void forget_files_in_child(void)
{
    trace_lock = (ofz_lock)OFZ_LOCK(TRACE);
    if (timeline)
        ofz_timeline_abandon(timeline);
    *graph_path = '\0';
    profile_file = NULL;
}

/* A destructor runs after the program's exit handlers, which may still use the library. */
__attribute__((destructor)) static void finish_files(void)
{
    if (lock() != OFFZE_OK)
        return;
    is_exiting = true;
    if (timeline)
        ofz_timeline_finish(timeline);
    if (*graph_path)
        ofz_dot_write(graph, graph_path);
    if (profile_file) {
        ofz_profile_print(profile, profile_file);
        fclose(profile_file);
    }
    unlock(OFFZE_OK);
}

static offze_status start_timeline(const char *pattern)
{
    char path[PATH_MAX];
    OFZ_TRY(ofz_trace_path(pattern, path));
    return ofz_timeline_open(path, &timeline);
}

static offze_status start_graph(const char *pattern)
{
    char path[PATH_MAX];
    OFZ_TRY(ofz_trace_path(pattern, path));
    OFZ_TRY(keep_graph());
    if (ofz_path_is_stream(path)) {
        memcpy(graph_path, path, sizeof path);
        return OFFZE_OK;
    }
    /* Writing now reports a bad path before the run, and the program may change its folder. */
    OFZ_TRY(ofz_dot_write(graph, path));
    if (!realpath(path, graph_path))
        memcpy(graph_path, path, sizeof path);
    return OFFZE_OK;
}

/* Standard error gets a stream of its own, so that ranks' tables come out whole. */
static offze_status start_profile(const char *pattern)
{
    char path[PATH_MAX];
    if (ofz_env_is_off(OFZ_ENV_PROFILE))
        return OFFZE_OK;
    OFZ_TRY(ofz_trace_path(pattern, path));
    OFZ_TRY(ofz_profile_create(&profile));
    profile_file = ofz_env_is_on(OFZ_ENV_PROFILE)
                       ? fdopen(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "w")
                       : fopen(path, "we");
    if (!profile_file)
        return ofz_fail(OFFZE_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    setvbuf(profile_file, NULL, _IOFBF, BUFSIZ);
    return OFFZE_OK;
}

bool ofz_trace_is_profiling(void)
{
    return profile != NULL; /* it is set before any queue exists */
}

static offze_status start_if_set(ofz_variable_id variable,
                                 offze_status (*start)(const char *pattern))
{
    const char *pattern = ofz_env_text(variable);
    offze_status status = pattern ? start(pattern) : OFFZE_OK;
    if (status != OFFZE_OK)
        ofz_error_prefix("%s", ofz_variables[variable].name);
    return status;
}

static offze_status start_writers(void)
{
    if (pthread_atfork(NULL, NULL, forget_files_in_child) != 0)
        return ofz_out_of_memory();
    OFZ_TRY(lock());
    offze_status status = start_if_set(OFZ_ENV_TRACE, start_timeline);
    if (status == OFFZE_OK)
        status = start_if_set(OFZ_ENV_PROFILE, start_profile);
    return unlock(status == OFFZE_OK ? start_if_set(OFZ_ENV_GRAPH, start_graph) : status);
}

static ofz_error start_error;

static void start_once(void)
{
    if (start_writers() != OFFZE_OK)
        ofz_error_save(&start_error);
}

offze_status ofz_trace_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    return start_error.error.status == OFFZE_OK ? OFFZE_OK : ofz_error_raise(&start_error);
}

offze_status offze_trace_keep_graph(void)
{
    OFZ_TRY(lock());
    return unlock(keep_graph());
}

offze_status offze_trace_write_dot(const char *path)
{
    OFZ_REQUIRE(path);
    char own_path[PATH_MAX];
    OFZ_TRY(ofz_trace_path(path, own_path));
    OFZ_TRY(ofz_trace_start());
    OFZ_TRY(lock());
    if (!graph)
        return unlock(ofz_fail(OFFZE_ERROR_RECORDING, "no graph is being kept: first call "
                                                      "offze_trace_keep_graph or set OFFZE_GRAPH"));
    return unlock(ofz_dot_write(graph, own_path));
}
