/* Submissions that are kept rather than run, with a hold on all that they refer to. */
#ifndef OFZ_RUNTIME_QUEUE_RECORDING_H
#define OFZ_RUNTIME_QUEUE_RECORDING_H

#include "runtime/memory/pool.h"
#include "runtime/queue/submission.h"

/* Zeros are an empty one. */
typedef struct ofz_recording {
    OFZ_VECTOR(ofz_submission) nodes; /* each with a command, uses and a label of its own */
    ofz_block *blocks, *scratch;      /* pool memory that was freed while recording */
} ofz_recording;

/* The uses must have been placed, and their storages be locked. */
offze_status ofz_recording_add(ofz_recording *recording, const ofz_submission *submission);

/* Once its replays are done, and with no lock held. */
void ofz_recording_clear(ofz_recording *recording);

#endif
