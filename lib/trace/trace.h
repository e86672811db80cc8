/* The runtime's side of tracing: one branch to ask, one call to tell the subscribers. */
#ifndef OFZ_TRACE_TRACE_H
#define OFZ_TRACE_TRACE_H

#include <stdatomic.h>

#include <offze/trace.h>

extern atomic_bool ofz_trace_has_subscribers;

static inline bool ofz_tracing(void)
{
    return __builtin_expect(atomic_load_explicit(&ofz_trace_has_subscribers, memory_order_relaxed),
                            0);
}

/* Subscribes the writers that OFFZE_TRACE, OFFZE_GRAPH and OFFZE_PROFILE ask for, once; every call
 * gives that first outcome. The runtime calls it before it makes a queue or a buffer. */
offze_status ofz_trace_start(void);

/* Whether OFFZE_PROFILE is set, which wants a time for each kernel inside a graph too. */
bool ofz_trace_is_profiling(void);

/* Sets the record's time if that is 0, and calls each subscriber. */
void ofz_trace_emit(offze_trace_record *record);

#endif
