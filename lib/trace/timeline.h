/* Trace records as a file of Chrome/Perfetto JSON, written as they come. Not thread-safe. */
#ifndef OFZ_TRACE_TIMELINE_H
#define OFZ_TRACE_TIMELINE_H

#include <offze/trace.h>

typedef struct ofz_timeline ofz_timeline;

/* A timeline lasts as long as the process. */
offze_status ofz_timeline_open(const char *path, ofz_timeline **timeline);

/* An offze_trace_callback. */
void ofz_timeline_add(const offze_trace_record *record, void *timeline);

/* Completes the file. A regular file takes later records too, and is complete after each. */
void ofz_timeline_finish(ofz_timeline *timeline);

/* Writes nothing more: for a forked child, whose parent goes on with the file. */
void ofz_timeline_abandon(ofz_timeline *timeline);

#endif
