#include "trace/dot.h"

#include <string.h>

#include "base/file.h"
#include "trace/draw.h"

/* Accesses whose command never comes, because it failed, must not pile up. */
enum { MAX_PENDING = 4096 };

typedef struct pending_use {
    uint64_t command;
    bool on_host;
    ofz_dot_use use;
} pending_use;

struct ofz_dot {
    ofz_history history;
    OFZ_VECTOR(pending_use) pending; /* accesses that wait for their command's record */
    bool ran_out_of_memory;
};

offze_status ofz_dot_create(ofz_dot **dot)
{
    *dot = calloc(1, sizeof **dot);
    return *dot ? OFFZE_OK : ofz_out_of_memory();
}

void ofz_dot_destroy(ofz_dot *dot)
{
    if (!dot)
        return;
    ofz_history_free(&dot->history);
    ofz_vector_free(&dot->pending);
    free(dot);
}

static offze_status add_node(ofz_dot *dot, const offze_trace_record *record,
                             const ofz_dot_use *uses, size_t count)
{
    ofz_dot_node *node = ofz_dot_node_create(record, uses, count);
    return node ? ofz_history_add(&dot->history, node) : OFFZE_ERROR_OUT_OF_MEMORY;
}

/* A map or a transfer, whose record names its one buffer. */
static offze_status add_buffer_node(ofz_dot *dot, const offze_trace_record *record)
{
    ofz_dot_use use = ofz_dot_use_of(record);
    return add_node(dot, record, &use, 1);
}

static offze_status add_access(ofz_dot *dot, const offze_trace_record *record)
{
    if (dot->pending.count == MAX_PENDING) {
        dot->pending.count = MAX_PENDING / 2;
        memmove(dot->pending.items, dot->pending.items + MAX_PENDING / 2,
                MAX_PENDING / 2 * sizeof *dot->pending.items);
    }
    return ofz_vector_push(&dot->pending,
                           (pending_use){record->command, record->on_host, ofz_dot_use_of(record)});
}

static offze_status add_command(ofz_dot *dot, const offze_trace_record *record)
{
    ofz_dot_use uses[OFZ_NODE_MAX_USES];
    size_t count = 0, others = 0;
    OFZ_EACH (pending, &dot->pending) {
        if (pending->command != record->command) {
            dot->pending.items[others++] = *pending;
        } else if (count++ < OFZ_NODE_MAX_USES) {
            uses[count - 1] = pending->use;
            uses[count - 1].place = pending->on_host ? NULL : record->device;
        }
    }
    dot->pending.count = others;
    return add_node(dot, record, uses, count);
}

static offze_status add_record(ofz_dot *dot, const offze_trace_record *record)
{
    switch (record->kind) {
    case OFFZE_TRACE_BUFFER_ACCESS:
        return record->command ? add_access(dot, record) : add_buffer_node(dot, record);
    case OFFZE_TRACE_UPLOAD:
    case OFFZE_TRACE_DOWNLOAD:
        return add_buffer_node(dot, record);
    case OFFZE_TRACE_LAUNCH:
    case OFFZE_TRACE_COPY:
    case OFFZE_TRACE_FILL:
    case OFFZE_TRACE_TASK:
    case OFFZE_TRACE_REPLAY:
        return add_command(dot, record);
    default:
        return OFFZE_OK;
    }
}

void ofz_dot_add(const offze_trace_record *record, void *dot)
{
    ofz_dot *self = dot;
    if (!self->ran_out_of_memory)
        self->ran_out_of_memory = add_record(self, record) != OFFZE_OK;
}

static offze_status write_file(const ofz_history *history, const ofz_edges *edges, const char *path)
{
    ofz_output output;
    OFZ_TRY(ofz_output_open(path, &output));
    ofz_draw(output.stream, history, edges);
    return ofz_output_commit(&output);
}

offze_status ofz_dot_write(const ofz_dot *dot, const char *path)
{
    if (dot->ran_out_of_memory)
        return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory while keeping the graph");
    ofz_edges edges = {0};
    offze_status status = ofz_find_edges(&dot->history, &edges);
    if (status == OFFZE_OK)
        status = write_file(&dot->history, &edges, path);
    ofz_vector_free(&edges);
    return status;
}
