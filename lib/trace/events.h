/* Trace records as events of the Chrome Trace Event Format, which Perfetto reads too. */
#ifndef OFZ_TRACE_EVENTS_H
#define OFZ_TRACE_EVENTS_H

#include <stdio.h>

#include <offze/trace.h>

typedef struct ofz_events {
    FILE *out;
    int pid;
    /* Queues whose tracks have a name. To forget one costs only naming it again. */
    uint64_t named_queues[256];
} ofz_events;

/* Prints the first event of the array, which names the process. */
void ofz_events_start(ofz_events *events, FILE *out);

/* Prints the record's events, each after a comma. */
void ofz_events_add(ofz_events *events, const offze_trace_record *record);

#endif
