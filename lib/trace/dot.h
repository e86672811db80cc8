/* A graph of commands, built from trace records and written as Graphviz DOT. Not thread-safe. */
#ifndef OFZ_TRACE_DOT_H
#define OFZ_TRACE_DOT_H

#include <offze/trace.h>

typedef struct ofz_dot ofz_dot;

offze_status ofz_dot_create(ofz_dot **dot);
void ofz_dot_destroy(ofz_dot *dot);

/* An offze_trace_callback. Running out of memory here fails the next write. */
void ofz_dot_add(const offze_trace_record *record, void *dot);

offze_status ofz_dot_write(const ofz_dot *dot, const char *path);

#endif
