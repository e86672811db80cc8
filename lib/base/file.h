/* Reading whole files, and writing files that appear whole or not at all. */
#ifndef OFZ_BASE_FILE_H
#define OFZ_BASE_FILE_H

#include <stdio.h>

#include "base/error.h"

/* The bytes of a regular file, the caller's to free(), followed by a NUL that `size` leaves out.
 * Never blocks on a FIFO or a device. Fails with FILE, or with TOO_LARGE over `limit` bytes. */
offze_status ofz_file_read(const char *path, size_t limit, void **bytes, size_t *size);

/* A file being written. A device, a FIFO or a name such as /dev/stdout is written in place. Any
 * other is replaced at the commit, and keeps its permissions and the links that lead to it. */
typedef struct ofz_output {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when writing in place */
} ofz_output;

offze_status ofz_output_open(const char *path, ofz_output *output);

/* Each ends an open output. The commit reports any earlier failure to write to the stream. */
offze_status ofz_output_commit(ofz_output *output);
void ofz_output_discard(ofz_output *output);

/* Commits it if `status`, that of the writing, is OK, and otherwise discards it. */
static inline offze_status ofz_output_end(ofz_output *output, offze_status status)
{
    if (status == OFFZE_OK)
        return ofz_output_commit(output);
    ofz_output_discard(output);
    return status;
}

/* Opens, writes and commits. */
offze_status ofz_file_write(const char *path, const void *bytes, size_t size);

#endif
