#include "trace/node.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/vector.h"

enum { MAX_NAME = 300, MAX_SHORT_NAME = 48, LINE_WIDTH = 60 };

typedef struct text {
    char bytes[1024];
    size_t length;
} text;

OFZ_PRINTF(2) static void append(text *to, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(to->bytes + to->length, sizeof to->bytes - to->length, format, args);
    va_end(args);
    to->length += strlen(to->bytes + to->length);
}

static void append_name(text *to, const char *name, size_t limit)
{
    size_t length = strnlen(name, limit);
    while (length > 0 && (name[length] & 0xc0) == 0x80) /* inside a UTF-8 character */
        length--;
    append(to, "%.*s%s", (int)length, name, name[length] ? "..." : "");
}

/* A C++ name may be very long, so its lines break at a space. */
static void append_title(text *to, const char *name)
{
    size_t line = to->length;
    append_name(to, name ? name : "(unnamed)", MAX_NAME);
    for (size_t i = line; i < to->length; i++) {
        if (to->bytes[i] == ' ' && i - line >= LINE_WIDTH) {
            to->bytes[i] = '\n';
            line = i;
        }
    }
}

static void append_range(text *to, const char *before, offze_range range)
{
    for (size_t i = 0; i < range.dims && i < OFZ_COUNT(range.extent); i++)
        append(to, "%s%zu", i ? "x" : before, range.extent[i]);
}

static void append_site(text *to, offze_site site)
{
    if (!site.file)
        return;
    const char *slash = strrchr(site.file, '/');
    append(to, "\n");
    append_name(to, slash ? slash + 1 : site.file, MAX_SHORT_NAME);
    append(to, ":%d", site.line);
}

static void append_transfer(text *to, const offze_trace_record *record, const char *buffer)
{
    const char *cause = record->cause ? record->cause : "";
    bool is_write_back = strcmp(cause, "write-back") == 0;
    const char *direction = record->kind == OFFZE_TRACE_UPLOAD ? "upload" : "download";
    append(to, "%s %s\n%zu bytes", is_write_back ? cause : direction, buffer, record->bytes);
    if (*cause && !is_write_back)
        append(to, " for %s", cause);
}

static void append_command(text *to, const offze_trace_record *record, const ofz_dot_use *uses)
{
    switch (record->kind) {
    case OFFZE_TRACE_LAUNCH:
        append_title(to, record->name);
        append_range(to, "\nglobal ", record->global);
        append_range(to, ", local ", record->local);
        break;
    case OFFZE_TRACE_COPY:
        append(to, "copy\n%zu bytes", record->bytes);
        break;
    case OFFZE_TRACE_FILL:
        append(to, "fill\n%zu bytes", record->bytes);
        break;
    case OFFZE_TRACE_TASK:
        append(to, "task ");
        append_title(to, record->name);
        break;
    case OFFZE_TRACE_REPLAY:
        append(to, "replay\n%zu commands", record->count);
        break;
    case OFFZE_TRACE_BUFFER_ACCESS:
        append(to, "host access\n%s: %s", uses->name, ofz_access_name(uses->access));
        break;
    default:
        append_transfer(to, record, uses->name);
    }
}

static void append_queue(text *to, const offze_trace_record *record)
{
    if (record->kind == OFFZE_TRACE_BUFFER_ACCESS || record->queue == 0)
        append(to, "host");
    else if (record->queue_name && *record->queue_name)
        append_name(to, record->queue_name, MAX_NAME);
    else
        append(to, "queue %" PRIu64, record->queue);
}

const char *ofz_access_name(offze_access access)
{
    return access == OFFZE_READ ? "read" : access == OFFZE_WRITE ? "write" : "read_write";
}

ofz_dot_use ofz_dot_use_of(const offze_trace_record *record)
{
    const offze_buffer_info *buffer = record->buffer;
    bool is_on_host = record->on_host || record->kind == OFFZE_TRACE_DOWNLOAD;
    ofz_dot_use use = {
        .root = record->parent ? record->parent : buffer->id,
        .begin = buffer->offset,
        .end = buffer->offset + buffer->bytes / OFZ_MAX(buffer->type.size, 1),
        .access = record->kind == OFFZE_TRACE_BUFFER_ACCESS ? record->access : OFFZE_READ,
        .place = is_on_host ? NULL : record->device,
    };
    text name = {0};
    if (buffer->name && *buffer->name)
        append_name(&name, buffer->name, MAX_SHORT_NAME);
    else
        append(&name, "buffer %" PRIu64, use.root);
    if (record->parent)
        append(&name, " [%zu, %zu)", use.begin, use.end);
    memcpy(use.name, name.bytes, OFZ_MIN(name.length, sizeof use.name - 1));
    return use;
}

ofz_dot_node *ofz_dot_node_create(const offze_trace_record *record, const ofz_dot_use *uses,
                                  size_t count)
{
    text label = {0}, queue = {0};
    if (record->label) {
        append_name(&label, record->label, MAX_SHORT_NAME);
        append(&label, "\n");
    }
    append_command(&label, record, uses);
    append_site(&label, record->site);
    if (count > OFZ_NODE_MAX_USES) {
        count = OFZ_NODE_MAX_USES;
        append(&label, "\n(edges for its first %zu buffers only)", count);
    }
    append_queue(&queue, record);

    ofz_dot_node *node =
        malloc(sizeof *node + count * sizeof *uses + label.length + queue.length + 2);
    if (!node)
        return NULL;
    char *strings = (char *)(node->uses + count);
    *node = (ofz_dot_node){
        .kind = record->kind,
        .queue = record->kind == OFFZE_TRACE_BUFFER_ACCESS ? 0 : record->queue,
        .label = memcpy(strings, label.bytes, label.length + 1),
        .queue_label = memcpy(strings + label.length + 1, queue.bytes, queue.length + 1),
        .use_count = count,
    };
    memcpy(node->uses, uses, count * sizeof *uses);
    return node;
}
