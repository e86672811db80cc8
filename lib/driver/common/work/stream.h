/* The in-order stream behind a command queue or an immediate list.
 *
 * Steps go straight to the back end until one waits for an event that has no signal yet. The stream
 * then stalls: it holds that step and all later ones, and the thread that gives the event its
 * signal passes them on. So there is no thread of ours, and no device ever waits for the host. */
#ifndef OFZ_DRIVER_STREAM_H
#define OFZ_DRIVER_STREAM_H

#include "driver/common/work/step.h"

typedef struct ofz_core_stream ofz_core_stream;

ze_result_t ofz_core_stream_create(ofz_core_device *device, const ze_command_queue_desc_t *desc,
                                   ofz_core_stream **stream);

/* Drops the steps that are held, and waits for the others. */
void ofz_core_stream_destroy(ofz_core_stream *stream);

/* One thread at a time submits the steps of an append or an execution, between begin and end. The
 * first blocks while too many steps are held, and the last until a synchronous stream is idle. */
void ofz_core_stream_begin(ofz_core_stream *stream);
ze_result_t ofz_core_stream_submit(ofz_core_stream *stream, const ofz_core_step *step);
ze_result_t ofz_core_stream_end(ofz_core_stream *stream);

ze_result_t ofz_core_stream_synchronize(ofz_core_stream *stream, uint64_t timeout);

/* Blocks until no step is held, and gives the back end's own handle. */
void *ofz_core_stream_lend(ofz_core_stream *stream);

/* Passes on the held steps that a new signal has freed. Call it with no lock held. */
void ofz_core_streams_resume(void);

#endif
