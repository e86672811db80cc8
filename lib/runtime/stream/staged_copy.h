/* A copy that the host passes on piece by piece: between devices that cannot reach each other, or
 * with a strided end in ordinary host memory. */
#ifndef OFZ_RUNTIME_STREAM_STAGED_COPY_H
#define OFZ_RUNTIME_STREAM_STAGED_COPY_H

#include "runtime/stream/copy_command.h"

typedef struct ofz_staged_copy {
    ofz_copy_command plain;
    offze_device *to, *from; /* NULL for an end in ordinary host memory */
} ofz_staged_copy;

extern const ofz_command_type ofz_staged_copy_type;

#endif
