/* What each command of a history must wait for. */
#ifndef OFZ_TRACE_EDGES_H
#define OFZ_TRACE_EDGES_H

#include "base/vector.h"
#include "trace/history.h"

/* An edge to the same node or an earlier one leads to the next repeat of a loop. */
typedef struct ofz_edge {
    const ofz_dot_node *from, *to;
    const ofz_dot_use *use; /* the use by `to` that has to wait; NULL for a queue's own order */
} ofz_edge;

typedef OFZ_VECTOR(ofz_edge) ofz_edges;

/* Fills an empty vector, the caller's to free, with distinct edges, sorted by their two nodes. */
offze_status ofz_find_edges(const ofz_history *history, ofz_edges *edges);

#endif
