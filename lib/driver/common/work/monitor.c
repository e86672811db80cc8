#include "driver/common/work/monitor.h"

#include <pthread.h>

#include "base/clock.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;

uint64_t ofz_core_deadline(uint64_t timeout)
{
    uint64_t deadline;
    if (timeout == UINT64_MAX || __builtin_add_overflow(ofz_now(), timeout, &deadline))
        return OFZ_NEVER;
    return deadline;
}

void ofz_core_monitor_init(void)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

void ofz_core_monitor_enter(void)
{
    pthread_mutex_lock(&lock);
}

void ofz_core_monitor_leave(void)
{
    pthread_mutex_unlock(&lock);
}

void ofz_core_monitor_wake_and_leave(void)
{
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&changed);
}

bool ofz_core_monitor_sleep(uint64_t deadline)
{
    if (ofz_now() >= deadline)
        return false;
    struct timespec end = ofz_timespec(deadline);
    if (deadline == OFZ_NEVER)
        pthread_cond_wait(&changed, &lock);
    else
        pthread_cond_timedwait(&changed, &lock, &end);
    return true;
}
