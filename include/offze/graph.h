/* Steps and recorded graphs: a queue's commands, replayed at a fraction of their cost. */
#ifndef OFFZE_GRAPH_H
#define OFFZE_GRAPH_H

#include <offze/launch.h>

OFFZE_BEGIN_DECLARATIONS

/* Put these around the body of a loop. The work between them has the results and errors that it
 * would have without them, but its launches may start as late as the end of the step. Where they
 * are the kernels of an earlier step, the library changes what differs in a list that it has kept,
 * and replays that. The end may block for 2 ms while four earlier steps are still running. A
 * begin within a step, or an end outside one, fails with RECORDING. */
OFFZE_API offze_status offze_queue_begin_step(offze_queue *queue);
OFFZE_API offze_status offze_queue_end_step(offze_queue *queue);

/* From now on the queue's launches, copies, fills, reductions and host tasks are checked and
 * recorded, not run. Waits and events on the queue fail with RECORDING, as does a second begin. */
OFFZE_API offze_status offze_queue_begin_graph(offze_queue *queue);

/* False for a null queue. */
OFFZE_API bool offze_queue_is_recording(const offze_queue *queue);

/* Ends recording and gives the graph, the caller's to destroy. Raw memory that it uses must outlive
 * it; pool memory freed while recording stays with it. Fails with RECORDING if none was begun. */
OFFZE_API offze_status offze_queue_end_graph(offze_queue *queue, offze_graph **graph);

/* Enqueues the graph on the queue that recorded it. Buffers move and are ordered as for the
 * commands themselves. Blocks only while four earlier replays are still running. Fails with
 * DESTROYED, MAPPED or RECORDING. */
OFFZE_API offze_status offze_graph_replay(offze_graph *graph);

/* Changes a by-value argument for later replays: the parameter of that name in each launch whose
 * label or kernel is `launch`, or in every launch if that is NULL. Fails with NOT_FOUND or
 * ARGUMENT_TYPE. */
OFFZE_API offze_status offze_graph_set_value(offze_graph *graph, const char *launch,
                                             const char *parameter, offze_arg value);

/* Writes the graph as Graphviz DOT, to a path like that of offze_trace_write_dot. Fails with FILE.
 */
OFFZE_API offze_status offze_graph_write_dot(offze_graph *graph, const char *path);

/* Blocks until its replays are done, then frees the graph. Fails with DEADLOCK, and frees
 * nothing. */
OFFZE_API offze_status offze_graph_destroy(offze_graph *graph);

OFFZE_END_DECLARATIONS
#endif
