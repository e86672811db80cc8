/* Opening and closing streams, and the set of those that are open. */
#ifndef OFZ_RUNTIME_STREAM_OPEN_STREAMS_H
#define OFZ_RUNTIME_STREAM_OPEN_STREAMS_H

#include "runtime/stream/stream.h"

typedef struct ofz_stream_desc {
    offze_device *device;
    bool for_copies;
    const char *name;
    ze_command_list_handle_t list; /* to adopt, or NULL */
    bool borrows_list;
    ze_command_queue_priority_t priority;
} ofz_stream_desc;

offze_status ofz_streams_open(const ofz_stream_desc *desc, ofz_stream **stream);

/* Waits for the stream's work, gives up its driver objects, and releases it. */
void ofz_streams_close(ofz_stream *stream);

/* The device's stream for transfers that belong to no queue, to be released. */
offze_status ofz_streams_get_service(offze_device *device, ofz_stream **stream);

typedef OFZ_VECTOR(ofz_point) ofz_points;

/* The points hold their streams. Without memory, a point is left out. */
void ofz_points_add(ofz_points *points, ofz_point point);
void ofz_points_clear(ofz_points *points);

/* Adds the end of every stream that is not known to be idle. */
offze_status ofz_streams_get_pending(ofz_points *points);

#endif
