#ifndef OFZ_TRACE_PATH_H
#define OFZ_TRACE_PATH_H

#include <limits.h>

#include <offze/error.h>

/* This process's own file for a pattern: %p is the pid, %r the MPI rank and %% a percent sign.
 * Without %r, a rank above 0 still gets a file of its own: "run.json" becomes "run.3.json". */
offze_status ofz_trace_path(const char *pattern, char path[PATH_MAX]);

/* Whether it can only be appended to, as /dev/stdout or a pipe. */
bool ofz_path_is_stream(const char *path);

#endif
