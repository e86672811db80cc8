#include "base/lock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How many locks of each rank this thread holds. Its address also names the thread. */
static _Thread_local unsigned held[OFZ_LOCK_RANKS];

bool ofz_lock_note_taken(ofz_lock *lock)
{
    held[lock->rank]++;
    lock->holder = held;
    return true;
}

bool ofz_lock_note_released(ofz_lock *lock)
{
    held[lock->rank]--;
    lock->holder = NULL;
    return true;
}

static bool holds_none_from(unsigned rank)
{
    while (rank < OFZ_LOCK_RANKS && !held[rank])
        rank++;
    return rank == OFZ_LOCK_RANKS;
}

bool ofz_lock_is_in_order(const ofz_lock *lock)
{
    return holds_none_from(lock->rank + (lock->rank == OFZ_LOCK_STORAGE));
}

bool ofz_lock_is_held(const ofz_lock *lock)
{
    return lock->holder == held;
}

bool ofz_lock_none_is_held(void)
{
    return holds_none_from(0);
}

static void sleep_while(_Atomic uint32_t *word, uint32_t value, uint64_t deadline)
{
    struct timespec end = ofz_timespec(deadline);
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value,
            deadline == OFZ_FOREVER ? NULL : &end, NULL, FUTEX_BITSET_MATCH_ANY);
}

static void wake(_Atomic uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}

bool ofz_lock_contend(ofz_lock *lock, uint64_t deadline)
{
    uint64_t grace = ofz_now() + OFZ_NS_PER_SECOND / 1000;
    deadline = deadline > grace ? deadline : grace;
    while (atomic_exchange(&lock->state, OFZ_LOCK_CONTENDED) != OFZ_LOCK_FREE) {
        if (ofz_now() >= deadline)
            return false;
        sleep_while(&lock->state, OFZ_LOCK_CONTENDED, deadline);
    }
    return true;
}

void ofz_lock_wake(ofz_lock *lock)
{
    wake(&lock->state, 1);
}

void ofz_condition_wait(ofz_condition *condition, ofz_lock *lock, uint64_t deadline)
{
    uint32_t seen = condition->changes;
    condition->sleepers++;
    ofz_lock_release(lock);
    sleep_while(&condition->changes, seen, deadline);
    condition->sleepers--;
    ofz_lock_take(lock);
}

void ofz_condition_wake(ofz_condition *condition)
{
    condition->changes++;
    if (condition->sleepers)
        wake(&condition->changes, INT_MAX);
}
