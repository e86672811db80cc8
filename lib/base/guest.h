/* Leaving the process as its owner set it up. Drivers and their compilers install signal handlers,
 * and do arithmetic that a program's floating-point traps would stop. Threads that they start take
 * on the traps and the signal mask of the thread that starts them. */
#ifndef OFZ_BASE_GUEST_H
#define OFZ_BASE_GUEST_H

#include <fenv.h>
#include <pthread.h>
#include <signal.h>

/* Gives the thread the default floating-point environment, until it is restored. */
void ofz_guest_hold_traps(fenv_t *host);
void ofz_guest_restore_traps(const fenv_t *host);

typedef struct ofz_host_state {
    fenv_t floating_point;
    sigset_t mask;
    stack_t signal_stack;
    struct sigaction actions[NSIG];
} ofz_host_state;

/* For the rare calls that load a driver or run its compiler: the same, and the program's signals
 * are blocked meanwhile and have their handlers back afterwards. */
void ofz_guest_enter(ofz_host_state *host);
void ofz_guest_leave(const ofz_host_state *host);

/* pthread_create for a thread that takes none of the program's signals, and whose stack is no
 * smaller than the limit lets the main thread's be. */
int ofz_guest_start_thread(pthread_t *thread, void *(*function)(void *), void *argument);

#endif
