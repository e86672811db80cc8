#include "driver/strict/state/layer.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/clock.h"

strict_real ofz_real;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static ze_result_t deferred_failure;

/* Claims have a lock of their own, so that they also cover the time spent waiting for the other. */
static pthread_mutex_t claims_lock = PTHREAD_MUTEX_INITIALIZER;
static strict_call *claims;

static _Atomic enum { UNINITIALIZED, OPEN, FORKED } state;
static _Atomic pid_t offender;
static _Thread_local const char *call_name;
static _Thread_local char last_report[512];

void ofz_strict_report(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(last_report, sizeof last_report, format, args);
    va_end(args);
    fprintf(stderr, "offze strict: %s: %s\n", call_name ? call_name : "zeInit", last_report);
    offender = getpid();
}

const char *ofz_strict_last_report(void)
{
    return last_report;
}

/* A caller may ignore a status, but its test runner will not ignore this. */
__attribute__((destructor)) static void fail_the_process(void)
{
    if (offender != getpid())
        return;
    fprintf(stderr, "offze strict: exiting with status %d for the errors above\n", EX_SOFTWARE);
    fflush(NULL);
    _exit(EX_SOFTWARE);
}

static void note_fork(void)
{
    state = FORKED;
}

void ofz_strict_open(void)
{
    pthread_atfork(NULL, NULL, note_fork);
    state = OPEN;
}

static bool claim(strict_call *call)
{
    pthread_mutex_lock(&claims_lock);
    const strict_call *rival = claims;
    while (rival && rival->claimed != call->claimed)
        rival = rival->next;
    if (rival) {
        ofz_strict_report("another thread is in %s with the same handle", rival->name);
    } else {
        call->next = claims;
        claims = call;
    }
    pthread_mutex_unlock(&claims_lock);
    return !rival;
}

static void drop_claim(const strict_call *call)
{
    pthread_mutex_lock(&claims_lock);
    strict_call **link = &claims;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    pthread_mutex_unlock(&claims_lock);
}

ze_result_t ofz_strict_enter(strict_call *call)
{
    call_name = call->name;
    STRICT_RULE(state != UNINITIALIZED, UNINITIALIZED, "zeInit has not succeeded");
    STRICT_RULE(state != FORKED, UNINITIALIZED, "nothing works after fork");
    if (call->claimed && !claim(call))
        return ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
    ofz_strict_lock();
    call->is_locked = true;
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_leave(strict_call *call)
{
    if (!call->is_locked)
        return;
    ofz_strict_unlock();
    if (call->claimed)
        drop_claim(call);
}

void ofz_strict_lock(void)
{
    pthread_mutex_lock(&lock);
}

void ofz_strict_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool ofz_strict_sleep(uint64_t deadline)
{
    /* Sanitizers do not all know pthread_cond_clockwait, so the deadline changes clocks. */
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    uint64_t now = ofz_now(), left = deadline > now ? deadline - now : 0;
    wall = ofz_timespec((uint64_t)wall.tv_sec * OFZ_NS_PER_SECOND + (uint64_t)wall.tv_nsec + left);
    return pthread_cond_timedwait(&woken, &lock, &wall) == 0;
}

void ofz_strict_wake(void)
{
    pthread_cond_broadcast(&woken);
}

ze_result_t ofz_strict_check_struct(const void *structure, ze_structure_type_t type,
                                    const char *type_name)
{
    const ze_structure_type_t *stype = structure;
    STRICT_RULE(stype, INVALID_NULL_POINTER, "the %s structure is NULL", type_name);
    STRICT_RULE(*stype == type, INVALID_ARGUMENT, "stype is %#x, not ZE_STRUCTURE_TYPE_%s", *stype,
                type_name);
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_fail_later(ze_result_t result)
{
    if (deferred_failure == ZE_RESULT_SUCCESS)
        deferred_failure = result;
}

ze_result_t ofz_strict_take_failure(void)
{
    ze_result_t result = deferred_failure;
    deferred_failure = ZE_RESULT_SUCCESS;
    return result;
}
