#include "base/guest.h"

#include <sys/resource.h>

#include "base/vector.h"

/* With no limit, glibc would give a thread 2 MiB. Only the pages that are touched cost memory. */
#define UNLIMITED_STACK_BYTES ((size_t)1 << 30)

void ofz_guest_hold_traps(fenv_t *host)
{
    fegetenv(host);
    fesetenv(FE_DFL_ENV);
}

void ofz_guest_restore_traps(const fenv_t *host)
{
    fesetenv(host);
}

/* A fault still goes to the thread at fault. */
static void block_signals(sigset_t *before)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t asynchronous;
    sigfillset(&asynchronous);
    for (size_t i = 0; i < OFZ_COUNT(faults); i++)
        sigdelset(&asynchronous, faults[i]);
    pthread_sigmask(SIG_BLOCK, &asynchronous, before);
}

void ofz_guest_enter(ofz_host_state *host)
{
    *host = (ofz_host_state){0};
    ofz_guest_hold_traps(&host->floating_point);
    block_signals(&host->mask);
    sigaltstack(NULL, &host->signal_stack);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &host->actions[number]);
}

void ofz_guest_leave(const ofz_host_state *host)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != host->actions[number].sa_handler)
            sigaction(number, &host->actions[number], NULL);
    }
    sigaltstack(&host->signal_stack, NULL);
    pthread_sigmask(SIG_SETMASK, &host->mask, NULL);
    ofz_guest_restore_traps(&host->floating_point);
}

static int start_with_large_stack(pthread_t *thread, void *(*function)(void *), void *argument)
{
    enum { SMALLEST_STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    size_t bytes = UNLIMITED_STACK_BYTES;
    do { /* the address space may have a limit of its own */
        pthread_attr_setstacksize(&attributes, bytes);
        error = pthread_create(thread, &attributes, function, argument);
    } while (error && (bytes /= 2) >= SMALLEST_STACK_BYTES);
    pthread_attr_destroy(&attributes);
    return error;
}

int ofz_guest_start_thread(pthread_t *thread, void *(*function)(void *), void *argument)
{
    struct rlimit stack;
    sigset_t before;
    block_signals(&before);
    int error = getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == RLIM_INFINITY
                    ? start_with_large_stack(thread, function, argument)
                    : pthread_create(thread, NULL, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}
