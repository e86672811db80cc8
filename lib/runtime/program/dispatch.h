/* A dispatch is a launch as the driver takes it: all checked, and with addresses for its buffers.
 */
#ifndef OFZ_RUNTIME_PROGRAM_DISPATCH_H
#define OFZ_RUNTIME_PROGRAM_DISPATCH_H

#include "runtime/program/binding.h"

typedef struct ofz_dispatch {
    ofz_binding *binding;
    ofz_value *values; /* one for each of the kernel's own parameters */
    void *record;      /* of its report, for a kernel that may fail and has hidden parameters */
    const char *title; /* for the driver's messages, or NULL */
    ofz_geometry geometry;
} ofz_dispatch;

/* With the stream's lock held: sets what differs on the kernel's handle, and appends the launch. */
offze_status ofz_dispatch_append(const ofz_dispatch *dispatch, ofz_list *list,
                                 ze_event_handle_t signal);

/* Makes the dispatch independent of its values' old place. The first gives the room that needs. */
size_t ofz_dispatch_count_bytes(const ofz_dispatch *dispatch);
void ofz_dispatch_move_values(ofz_dispatch *dispatch, char *room);

const char *ofz_dispatch_write_title(const offze_kernel *kernel, offze_site site);

/* The kernel's name in the source and the launch's place, if the driver has a use for them. */
static inline const char *ofz_dispatch_title(const ofz_binding *binding, const offze_site *site)
{
    return OFZ_UNLIKELY(binding->context->title_next_launch)
               ? ofz_dispatch_write_title(binding->kernel, *site)
               : NULL;
}

void ofz_dispatch_explain_failure(const ofz_report *report);

/* Takes a report in which the kernel can say that an assertion failed. The site's file must last.
 */
static inline offze_status ofz_dispatch_take_report(const ofz_binding *binding, offze_site site,
                                                    ofz_reports *reports, ofz_report **report)
{
    OFZ_TRY(ofz_report_take(&binding->device->reports, reports, report));
    (*report)->explain = ofz_dispatch_explain_failure;
    (*report)->subject = binding->kernel;
    (*report)->site = site;
    return OFFZE_OK;
}

#endif
