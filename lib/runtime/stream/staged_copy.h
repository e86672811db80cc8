/* Copies between devices that cannot reach each other, which the host passes on piece by piece. */
#ifndef OFZ_RUNTIME_STREAM_STAGED_COPY_H
#define OFZ_RUNTIME_STREAM_STAGED_COPY_H

#include "runtime/stream/command.h"

offze_status ofz_relay_create(const ofz_copy *copy, offze_device *to, offze_device *from,
                              ofz_call **call);

#endif
