/* Events collect in memory and go out in blocks. In a regular file each block is followed by the
 * end of the document, which the next block overwrites, so the file is valid however the process
 * ends. */
#include "trace/timeline.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "trace/events.h"
#include "trace/path.h"

enum { BLOCK_BYTES = 64 * 1024 };

/* Of one length, so that either fits where the other was, even on a full disk. */
static const char whole_ending[] = "\n],\"otherData\":{\"complete\": true}}\n";
static const char early_ending[] = "\n],\"otherData\":{\"complete\":false}}\n";
enum { ENDING_BYTES = sizeof whole_ending - 1 };

struct ofz_timeline {
    int file; /* -1 once it takes no more */
    bool is_stream, is_finished;
    off_t length; /* of the file, less its ending */
    char *block;  /* what events.out has collected */
    size_t block_size;
    ofz_events events;
};

static bool write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static bool write_block(ofz_timeline *timeline)
{
    FILE *out = timeline->events.out;
    if (timeline->is_finished || !timeline->is_stream)
        fputs(timeline->is_finished ? whole_ending : early_ending, out);
    if (fflush(out) != 0 || ferror(out) ||
        !write_all(timeline->file, timeline->block, timeline->block_size))
        return false;
    if (!timeline->is_stream)
        timeline->length = lseek(timeline->file, -ENDING_BYTES, SEEK_CUR);
    rewind(out);
    return true;
}

/* When memory or the disk is full, the trace ends after its last whole block. */
static void flush(ofz_timeline *timeline)
{
    if (write_block(timeline))
        return;
    if (!timeline->is_stream && ftruncate(timeline->file, timeline->length + ENDING_BYTES) == 0)
        lseek(timeline->file, timeline->length, SEEK_SET);
    write_all(timeline->file, early_ending, ENDING_BYTES);
    ofz_timeline_abandon(timeline);
}

void ofz_timeline_add(const offze_trace_record *record, void *timeline)
{
    ofz_timeline *self = timeline;
    if (self->file < 0)
        return;
    ofz_events_add(&self->events, record);
    if (self->is_finished || ftell(self->events.out) >= BLOCK_BYTES)
        flush(self);
}

void ofz_timeline_finish(ofz_timeline *timeline)
{
    timeline->is_finished = true;
    if (timeline->file >= 0)
        flush(timeline);
    if (timeline->is_stream)
        ofz_timeline_abandon(timeline);
}

void ofz_timeline_abandon(ofz_timeline *timeline)
{
    if (timeline->file >= 0)
        close(timeline->file);
    timeline->file = -1;
}

/* A file system that has no locks counts as free. */
static bool is_taken(int file)
{
    const struct flock lock = {.l_type = F_WRLCK};
    return fcntl(file, F_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES);
}

/* If another process is writing the file, such as a parent that passed OFFZE_TRACE on, this one
 * adds its pid to the name. */
static int open_file(const char *path, bool is_stream)
{
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (is_stream ? O_APPEND : 0);
    int file = open(path, flags, 0666);
    if (file < 0 || is_stream || !is_taken(file))
        return file;
    close(file);
    char own_path[PATH_MAX + 16];
    snprintf(own_path, sizeof own_path, "%s.%d", path, getpid());
    return open(own_path, flags, 0666);
}

static offze_status start_file(ofz_timeline *timeline, FILE *out, const char *path)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", out);
    ofz_events_start(&timeline->events, out);
    timeline->is_stream = ofz_path_is_stream(path);
    timeline->file = open_file(path, timeline->is_stream);
    if (timeline->file >= 0 && (timeline->is_stream || ftruncate(timeline->file, 0) == 0) &&
        write_block(timeline))
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_FILE, "cannot write the trace to %s: %s", path, strerror(errno));
}

offze_status ofz_timeline_open(const char *path, ofz_timeline **timeline)
{
    ofz_timeline *made = calloc(1, sizeof *made);
    FILE *out = made ? open_memstream(&made->block, &made->block_size) : NULL;
    offze_status status = out ? start_file(made, out, path) : ofz_out_of_memory();
    if (status == OFFZE_OK) {
        *timeline = made;
        return OFFZE_OK;
    }
    if (out) {
        ofz_timeline_abandon(made);
        fclose(out);
        free(made->block);
    }
    free(made);
    return status;
}
