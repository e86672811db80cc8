/* Strided copies, by a kernel of the library's. Level Zero's own region copies are never used:
 * their fields have 32 bits, and Intel's drivers misplace far ones, abort on wide ones, and map too
 * little of a host end. */
#ifndef OFZ_RUNTIME_API_REGION_H
#define OFZ_RUNTIME_API_REGION_H

#include "runtime/device/copy.h"
#include "runtime/queue/submit.h"

typedef struct ofz_region_end {
    offze_buffer *buffer; /* or NULL, and then the copy's end has a base */
    offze_access access;
    bool is_foreign; /* the library would not see its free */
} ofz_region_end;

/* The queue's device must reach both ends. The last two are as in a submission. */
offze_status ofz_region_submit(offze_queue *queue, const ofz_copy *copy, const ofz_region_end *to,
                               const ofz_region_end *from, offze_site site, const char *direction);

#endif
