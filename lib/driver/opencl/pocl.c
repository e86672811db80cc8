/* What PoCL needs of its surroundings, and does to them. It compiles a kernel for each new group
 * size on a thread of its own, into a cache folder, and links it with the system's linker. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/process.h"
#include "driver/opencl/opencl.h"

static const char cache_variable[] = "POCL_CACHE_DIR";

/* Whether a folder can be written, or could be made. */
static bool is_writable(const char *folder)
{
    char path[PATH_MAX + sizeof "/."];
    snprintf(path, sizeof path, "%s/.", folder);
    for (char *slash; access(path, W_OK | X_OK) != 0; *slash = '\0') {
        if (errno != ENOENT)
            return false;
        if (!(slash = strrchr(path, '/')))
            return access(".", W_OK) == 0;
        slash += slash == path;
    }
    return true;
}

static bool has_default_cache(void)
{
    const char *base = ofz_env_text(OFZ_ENV_XDG_CACHE_HOME), *home = ofz_env_text(OFZ_ENV_HOME);
    char path[PATH_MAX];
    if (base)
        snprintf(path, sizeof path, "%s/pocl/kcache", base);
    else
        snprintf(path, sizeof path, "%s/.cache/pocl/kcache", home ? home : "/tmp");
    return is_writable(path);
}

/* PoCL runs what it finds there, so the folder must be this user's alone. */
static bool make_own_cache(char path[PATH_MAX])
{
    const char *temporary = ofz_env_text(OFZ_ENV_TMPDIR);
    struct stat status;
    snprintf(path, PATH_MAX, "%s/offze-pocl-%u", temporary ? temporary : "/tmp",
             (unsigned)geteuid());
    mkdir(path, S_IRWXU);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

cl_uint ofz_cl_get_platforms(cl_platform_id *platforms, cl_uint room)
{
    char path[PATH_MAX];
    cl_uint count;
    if (!ofz_env_text(OFZ_ENV_POCL_CACHE_DIR) && !has_default_cache() && make_own_cache(path))
        setenv(cache_variable, path, 0);
    return clGetPlatformIDs(room, platforms, &count) == CL_SUCCESS ? OFZ_MIN(count, room) : 0;
}

offze_status ofz_cl_check_pocl_cache(void)
{
    const char *chosen = ofz_env_text(OFZ_ENV_POCL_CACHE_DIR);
    if (chosen ? is_writable(chosen) : has_default_cache())
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NO_DEVICE,
                    "PoCL cannot write its cache in %s: set %s to a folder that it can write",
                    chosen ? chosen : "the home folder or TMPDIR", cache_variable);
}

offze_status ofz_cl_check_pocl_linker(void)
{
    ofz_path path;
    if (ofz_process_find(NULL, "ld", &path) || ofz_process_find("/usr/bin", "ld", &path))
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NO_DEVICE,
                    "PoCL links each kernel with ld, which is not on PATH: install binutils");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static OFZ_VECTOR(cl_event) compiling; /* launches that have not been seen to start */
static pid_t owner;                    /* a forked child has none of PoCL's threads */

/* Gives how many are left. */
static size_t forget_started(void)
{
    size_t kept = 0;
    pthread_mutex_lock(&lock);
    OFZ_EACH (launch, &compiling) {
        cl_int status = CL_COMPLETE;
        clGetEventInfo(*launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (status > CL_RUNNING)
            compiling.items[kept++] = *launch;
        else
            clReleaseEvent(*launch);
    }
    compiling.count = kept;
    pthread_mutex_unlock(&lock);
    return kept;
}

/* The limit is for a launch behind a kernel that never ends. */
static void wait_for_compilations(void *unused)
{
    static const struct timespec nap = {.tv_nsec = 1000000};
    const uint64_t deadline = ofz_now() + 30 * OFZ_NS_PER_SECOND;
    (void)unused;
    while (getpid() == owner && forget_started() && ofz_now() < deadline)
        nanosleep(&nap, NULL);
}

static void wait_at_exit(void)
{
    wait_for_compilations(NULL);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's own names */
extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *object);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* exit() destroys LLVM's statics under a compilation, newest first, and a compilation makes new
 * ones. Only the exiting thread's own destructors are sure to run before them all. */
static void watch_for_exit(void)
{
    static bool watches_main_thread;
    if (!owner)
        atexit(wait_at_exit);
    owner = getpid();
    if (!watches_main_thread && gettid() == owner)
        watches_main_thread = !__cxa_thread_atexit_impl(wait_for_compilations, NULL, &__dso_handle);
}

void ofz_cl_outlast_compilation(cl_event launch)
{
    enum { MAX_WATCHED = 64 }; /* past that, the newest stands for those just before it */
    size_t count = forget_started();
    pthread_mutex_lock(&lock);
    watch_for_exit();
    if (count >= MAX_WATCHED && compiling.count)
        clReleaseEvent(compiling.items[--compiling.count]);
    if (ofz_vector_push(&compiling, launch) == OFFZE_OK)
        clRetainEvent(launch);
    pthread_mutex_unlock(&lock);
}
