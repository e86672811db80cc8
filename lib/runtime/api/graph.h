/* Recorded graphs. The recorded work is cut into stages: each is a run of device commands that
 * becomes a regular list, or one piece of work that involves the host and is submitted as it is. */
#ifndef OFZ_RUNTIME_API_GRAPH_H
#define OFZ_RUNTIME_API_GRAPH_H

#include <offze/graph.h>

#include "runtime/queue/queue.h"

/* A list cannot be submitted again while it runs, so a stage has several. */
enum { OFZ_REPLAYS_IN_FLIGHT = 4 };

typedef struct ofz_node {
    ofz_work work;      /* its label and uses are the node's own */
    ofz_command *clone; /* holds what work.command refers to */
} ofz_node;

typedef struct ofz_stage {
    size_t first, count; /* of the nodes */
    bool is_list;
    OFZ_VECTOR(ofz_use) uses; /* each buffer once */
    uint64_t version;         /* of the nodes' values */
    struct ofz_instance {
        ofz_batch batch;
        uint64_t version;  /* that it was built from; 0 if none */
        uint64_t sequence; /* of its latest replay */
    } instances[OFZ_REPLAYS_IN_FLIGHT];
} ofz_stage;

struct offze_graph {
    pthread_mutex_t lock; /* once it is recorded; until then the stream's lock guards it */
    offze_queue *queue;
    OFZ_VECTOR(ofz_node) nodes;
    OFZ_VECTOR(ofz_stage) stages;
    ofz_block *blocks; /* pool memory that was freed while recording */
};

/* With the stream's lock held. */
offze_status ofz_graph_record(offze_graph *graph, const ofz_work *work);

/* False if the queue is not recording. */
bool ofz_graph_keep_block(offze_queue *queue, ofz_block *block);

/* Once its replays are done. */
void ofz_graph_free(offze_graph *graph);

#endif
