/* What a graph keeps of trace records, which do not outlast their callback. */
#ifndef OFZ_TRACE_NODE_H
#define OFZ_TRACE_NODE_H

#include <offze/trace.h>

enum { OFZ_NODE_MAX_USES = 64 };

/* One command's use of a part of a buffer. */
typedef struct ofz_dot_use {
    uint64_t root;     /* the id of the buffer, or of a sub-buffer's parent */
    size_t begin, end; /* elements of the root */
    offze_access access;
    const offze_device *place; /* NULL for the host */
    char name[96];
} ofz_dot_use;

/* A command or a map. One allocation holds it, its uses and its strings. */
typedef struct ofz_dot_node {
    uint64_t serial; /* rises with each node */
    offze_trace_kind kind;
    uint64_t queue;                  /* 0 for the host */
    const char *label, *queue_label; /* plain text, in lines */
    size_t use_count;
    ofz_dot_use uses[];
} ofz_dot_node;

/* The use that an access or a transfer reports. */
ofz_dot_use ofz_dot_use_of(const offze_trace_record *record);

/* The caller's to free(), or NULL when out of memory. Of `count` uses, it takes the first
 * OFZ_NODE_MAX_USES. */
ofz_dot_node *ofz_dot_node_create(const offze_trace_record *record, const ofz_dot_use *uses,
                                  size_t count);

/* "read", "write" or "read_write". */
const char *ofz_access_name(offze_access access);

#endif
