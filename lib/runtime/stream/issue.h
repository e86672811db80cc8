/* Giving commands to the driver. Every function here needs the stream's lock. */
#ifndef OFZ_RUNTIME_STREAM_ISSUE_H
#define OFZ_RUNTIME_STREAM_ISSUE_H

#include "runtime/stream/command.h"

/* Gives the driver command number `issued` + 1. The caller counts it even if this fails, since a
 * part of it may have been appended. */
offze_status ofz_issue(ofz_stream *stream, const ofz_command *command);

/* With this many reports unread, the host waits for the device. */
enum { OFZ_MAX_REPORTS = 4096 };

/* Makes the reports that the list has just taken those of command `sequence`. */
void ofz_issue_keep_reports(ofz_stream *stream, uint64_t sequence);

/* Passes on the status of an append, and breaks the stream if that says that the device is lost. */
offze_status ofz_issue_check(ofz_stream *stream, offze_status status);

#endif
