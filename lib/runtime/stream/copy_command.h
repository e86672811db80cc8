/* The kinds of command that copy. */
#ifndef OFZ_RUNTIME_STREAM_COPY_COMMAND_H
#define OFZ_RUNTIME_STREAM_COPY_COMMAND_H

#include "runtime/device/copy.h"
#include "runtime/stream/command.h"

typedef struct ofz_copy_command {
    ofz_command command;
    ofz_copy copy;
} ofz_copy_command;

extern const ofz_command_type ofz_copy_type;

/* The kinds for a copy between a device and pinned memory, and for one from ordinary host memory.
 */
const ofz_command_type *ofz_copy_type_for_pinned(const offze_device *device, size_t bytes);
const ofz_command_type *ofz_copy_type_for_upload(const offze_device *device, size_t bytes);

void ofz_copy_command_describe(const ofz_command *command, offze_trace_record *record);

#endif
