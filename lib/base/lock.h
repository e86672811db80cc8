/* The library's locks, and the one order in which a thread may take them.
 *
 * Builds without NDEBUG, which include the sanitizer builds, assert that order, that a function
 * holds the locks that it needs, and that a thread holds none when it waits for a device. */
#ifndef OFZ_BASE_LOCK_H
#define OFZ_BASE_LOCK_H

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"

/* A thread may take a lock only if it holds none that is named later, and no other of the same
 * rank. Storages are the exception: several may be taken, by rising address. */
typedef enum ofz_lock_rank {
    OFZ_LOCK_DISCOVERY, /* the drivers and devices that have been found or adopted */
    OFZ_LOCK_EMBEDDED,  /* the list of embedded programs */
    OFZ_LOCK_GRAPH,     /* a graph's values and lists */
    OFZ_LOCK_PROGRAM,   /* a program's modules, and the making of its kernels' bindings */
    OFZ_LOCK_STORAGE,   /* a storage's copies, segments, leases and maps */
    OFZ_LOCK_RESIDENTS, /* the order in which storages leave a full device */
    OFZ_LOCK_POOLS,     /* the set of pools */
    OFZ_LOCK_POOL,      /* a queue's pool of memory */
    OFZ_LOCK_SPARES,    /* the device memory of buffers that have just gone */
    OFZ_LOCK_QUEUES,    /* the set of queues that have not been destroyed */
    OFZ_LOCK_STREAMS,   /* the set of open streams, and each device's service stream */
    OFZ_LOCK_STREAM,    /* a stream, with its kernel handles, its grants and its queue's state */
    OFZ_LOCK_SLEEPERS,  /* who waits for which backlog */
    OFZ_LOCK_RETIRED,   /* the frees that wait for their work */
    OFZ_LOCK_REGISTRY,  /* the allocations that users were given */
    OFZ_LOCK_PINS,      /* the ordinary host memory that is pinned */
    OFZ_LOCK_EVENTS,    /* a device's spare events of one sort, or its spare reports */
    OFZ_LOCK_TRACE,     /* the subscribers and the trace files; held during their callbacks */
    OFZ_LOCK_CHECK,     /* the handles and the host bytes that OFFZE_CHECK keeps track of */
    OFZ_LOCK_NAMES,     /* the interned names */
    OFZ_LOCK_RANKS
} ofz_lock_rank;

/* A futex. glibc's mutex takes 60 instructions where this takes 6, and a replay with its wait takes
 * enough locks for that to be a twentieth of the driver's whole cost. */
enum { OFZ_LOCK_FREE, OFZ_LOCK_TAKEN, OFZ_LOCK_CONTENDED };

typedef struct ofz_lock {
    _Atomic uint32_t state;
    ofz_lock_rank rank;
    _Atomic(const void *) holder; /* kept only for the assertions */
} ofz_lock;

/* An initializer. A lock needs no destruction. */
#define OFZ_LOCK(name)                                                                             \
    {                                                                                              \
        .rank = OFZ_LOCK_##name                                                                    \
    }

/* For the assertions. The first two only keep count, and always give true. */
bool ofz_lock_note_taken(ofz_lock *lock);
bool ofz_lock_note_released(ofz_lock *lock);
bool ofz_lock_is_in_order(const ofz_lock *lock);
bool ofz_lock_is_held(const ofz_lock *lock);
bool ofz_lock_none_is_held(void);

#define OFZ_ASSERT_HELD(lock) assert(ofz_lock_is_held(lock))
#define OFZ_ASSERT_MAY_BLOCK() assert(ofz_lock_none_is_held())

bool ofz_lock_contend(ofz_lock *lock, uint64_t deadline);
void ofz_lock_wake(ofz_lock *lock);

/* Gives false if another thread keeps the lock past the deadline, which is on ofz_now()'s clock.
 * Even a deadline that has passed allows a millisecond, for a lock that is in ordinary use. */
__attribute__((warn_unused_result)) static inline bool ofz_lock_take_by(ofz_lock *lock,
                                                                        uint64_t deadline)
{
    uint32_t expected = OFZ_LOCK_FREE;
    assert(ofz_lock_is_in_order(lock));
    if (!atomic_compare_exchange_strong(&lock->state, &expected, OFZ_LOCK_TAKEN) &&
        !ofz_lock_contend(lock, deadline))
        return false;
    assert(ofz_lock_note_taken(lock));
    return true;
}

static inline void ofz_lock_take(ofz_lock *lock)
{
    if (!ofz_lock_take_by(lock, OFZ_FOREVER))
        __builtin_unreachable();
}

static inline void ofz_lock_release(ofz_lock *lock)
{
    assert(ofz_lock_note_released(lock));
    if (atomic_exchange(&lock->state, OFZ_LOCK_FREE) == OFZ_LOCK_CONTENDED)
        ofz_lock_wake(lock);
}

/* Something to wait for under a lock. Zeros are a new one. */
typedef struct ofz_condition {
    _Atomic uint32_t changes, sleepers;
} ofz_condition;

/* Gives up the lock until the condition has changed or the deadline has passed, or for no reason.
 */
void ofz_condition_wait(ofz_condition *condition, ofz_lock *lock, uint64_t deadline);

/* Call with the lock held, or after a change that was made under it. */
void ofz_condition_wake(ofz_condition *condition);

#endif
