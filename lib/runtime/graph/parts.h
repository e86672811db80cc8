/* What a graph is made of. Its recording is cut into stages: each is a run of device commands that
 * becomes a regular list, or one node that involves the host and is submitted as it is. */
#ifndef OFZ_RUNTIME_GRAPH_PARTS_H
#define OFZ_RUNTIME_GRAPH_PARTS_H

#include <offze/graph.h>

#include "runtime/program/launch_command.h"
#include "runtime/queue/submit.h"

/* A list cannot be submitted again while it runs, so a stage has several instances. */
enum { OFZ_REPLAYS_IN_FLIGHT = 4 };

typedef struct ofz_instance {
    ofz_batch batch;
    uint64_t version;          /* of the values that it holds; 0 if it is not built */
    uint64_t *command_ids;     /* of its stage's nodes, once it has been mutable */
    _Atomic uint64_t sequence; /* of its latest replay */
    bool is_awaited;           /* by a thread, so that its fence must not be reset */
} ofz_instance;

/* An argument of a recorded launch that offze_graph_set_value has been asked to change. */
typedef struct ofz_variable {
    ofz_launch *launch;
    size_t node; /* in its stage */
    uint32_t index;
    size_t previous;  /* the place of the node's variable before this, from 1; or 0 */
    uint64_t version; /* of its latest change */
    ofz_ze_mutable_argument_desc update;
} ofz_variable;

typedef OFZ_VECTOR(ofz_use) ofz_uses;

typedef struct ofz_stage {
    const ofz_submission *nodes;
    size_t count;
    bool is_list, needs_plain_list;
    ofz_uses uses;     /* each buffer once */
    uint64_t *serials; /* of the replicas of those that the nodes point into */
    uint64_t version;
    OFZ_VECTOR(ofz_variable) variables;
    size_t *latest_variables; /* for each node, as in ofz_variable's `previous` */
    ofz_instance instances[OFZ_REPLAYS_IN_FLIGHT];
    ofz_instance *chosen; /* for the replay in hand */
} ofz_stage;

/* One of the names by which offze_graph_set_value knows a launch. NULL is a name of every launch.
 */
typedef struct ofz_alias {
    const char *name;
    ofz_stage *stage;
    size_t node;
} ofz_alias;

struct offze_graph {
    offze_queue *queue;
    ofz_recording recording;
    ofz_uses uses; /* of all stages, sorted */

    ofz_lock lock; /* guards all below, and the recorded commands' values */
    ofz_condition wait_ended;
    OFZ_VECTOR(ofz_stage) stages;
    bool has_aliases;
    OFZ_VECTOR(ofz_alias) aliases; /* by name */
    void *settings;                /* a tree; see value.c */
    _Atomic uint64_t last_use;
};

void ofz_graph_forget_settings(offze_graph *graph);

#endif
