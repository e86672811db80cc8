/* Strided copies, by a kernel of the library's. Level Zero's own region copies are never used:
 * their fields have 32 bits, and Intel's drivers misplace far ones, abort on wide ones, and map too
 * little of a host end. */
#ifndef OFZ_RUNTIME_API_REGION_H
#define OFZ_RUNTIME_API_REGION_H

#include "runtime/device/copy.h"
#include "runtime/queue/submit.h"

/* The queue's device must reach both ends. An end in a buffer has a use, and no base; the other use
 * has no buffer. `submission` says where the copy came from, and has nothing else. */
offze_status ofz_region_submit(offze_queue *queue, const ofz_copy *copy, ofz_use to, ofz_use from,
                               ofz_submission submission);

#endif
