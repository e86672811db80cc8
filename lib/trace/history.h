/* A bounded history of commands, in which repeats fold into loops as they arrive. */
#ifndef OFZ_TRACE_HISTORY_H
#define OFZ_TRACE_HISTORY_H

#include "trace/node.h"

enum {
    OFZ_HISTORY_WINDOW = 500, /* nodes, after folding */
    OFZ_HISTORY_MAX_DEPTH = 3 /* of loops in loops */
};

/* A node, or a loop: a body that ran `repeats` times. */
typedef struct ofz_step {
    uint64_t hash;      /* equal for steps that do the same */
    ofz_dot_node *node; /* NULL for a loop */
    struct ofz_step *body;
    size_t length; /* of the body */
    uint64_t repeats;
    size_t nodes; /* in all */
    unsigned depth;
} ofz_step;

/* All zeros is an empty one. */
typedef struct ofz_history {
    ofz_step steps[OFZ_HISTORY_WINDOW + 1];
    size_t length, nodes;
    uint64_t commands, dropped; /* all that were added, and those that have left the window */
} ofz_history;

/* Takes the node, even on failure, and sets its serial. */
offze_status ofz_history_add(ofz_history *history, ofz_dot_node *node);
void ofz_history_free(ofz_history *history);

#endif
