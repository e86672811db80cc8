/* OFFZE_PROFILE: a table of where the time went, from trace records. Not thread-safe. */
#ifndef OFZ_TRACE_PROFILE_H
#define OFZ_TRACE_PROFILE_H

#include <stdio.h>

#include <offze/trace.h>

typedef struct ofz_profile ofz_profile;

/* A profile lasts as long as the process. */
offze_status ofz_profile_create(ofz_profile **profile);

void ofz_profile_add(const offze_trace_record *record, ofz_profile *profile);
void ofz_profile_print(ofz_profile *profile, FILE *out);

#endif
