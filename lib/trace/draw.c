#include "trace/draw.h"

#include <inttypes.h>

#include "base/utf8.h"

enum { MAX_EDGE_LINES = 8 };

/* For the inside of a quoted label, where Graphviz also reads backslashes and HTML entities. */
static void print_text(FILE *file, const char *text)
{
    while (*text) {
        size_t length = ofz_utf8_length(text);
        if (*text == '\n')
            fputs("\\n", file);
        else if (*text == '"' || *text == '\\')
            fprintf(file, "\\%c", *text);
        else if (*text == '&')
            fputs("&amp;", file);
        else if (length == 0 || (unsigned char)*text < ' ' || *text == '\x7f')
            fputc('?', file);
        else
            fwrite(text, 1, length, file);
        text += OFZ_MAX(length, 1);
    }
}

static const char *look_of(offze_trace_kind kind)
{
    switch (kind) {
    case OFFZE_TRACE_LAUNCH:
        return "class=kernel, fillcolor=\"#cfe2ff\"";
    case OFFZE_TRACE_COPY:
        return "class=copy, fillcolor=\"#d1e7dd\"";
    case OFFZE_TRACE_FILL:
        return "class=fill, fillcolor=\"#d1e7dd\"";
    case OFFZE_TRACE_TASK:
        return "class=task, fillcolor=\"#f8d7da\"";
    case OFFZE_TRACE_REPLAY:
        return "class=replay, fillcolor=\"#e2d9f3\", peripheries=2";
    case OFFZE_TRACE_BUFFER_ACCESS:
        return "class=access, fillcolor=\"#f8d7da\", style=\"filled,rounded\"";
    default:
        return "class=transfer, fillcolor=\"#fff3cd\", style=\"filled,rounded\"";
    }
}

/* A node of the first queue whose id is at least `lowest`, or NULL. */
static const ofz_dot_node *find_queue(const ofz_step *steps, size_t length, uint64_t lowest)
{
    const ofz_dot_node *found = NULL;
    for (const ofz_step *step = steps; step < steps + length; step++) {
        const ofz_dot_node *node =
            step->node ? step->node : find_queue(step->body, step->length, lowest);
        if (node && node->queue >= lowest && (!found || node->queue < found->queue))
            found = node;
    }
    return found;
}

/* A loop that spans queues has a frame in each. */
static void print_steps(FILE *file, const ofz_step *steps, size_t length, uint64_t queue)
{
    for (const ofz_step *step = steps; step < steps + length; step++) {
        const ofz_dot_node *node = find_queue(step, 1, queue);
        if (!node || node->queue != queue)
            continue;
        if (step->node) {
            fprintf(file, "    n%" PRIu64 " [label=\"", node->serial);
            print_text(file, node->label);
            fprintf(file, "\", %s];\n", look_of(node->kind));
            continue;
        }
        fprintf(file, "    subgraph cluster_loop_%" PRIu64 "_%u {\n", node->serial, step->depth);
        fprintf(file, "    label=\"repeated %" PRIu64 " times\"; style=dashed;\n", step->repeats);
        print_steps(file, step->body, step->length, queue);
        fputs("    }\n", file);
    }
}

static void print_queues(FILE *file, const ofz_history *history)
{
    const ofz_dot_node *node;
    for (uint64_t next = 0; (node = find_queue(history->steps, history->length, next));
         next = node->queue + 1) {
        fprintf(file, "  subgraph cluster_queue_%" PRIu64 " {\n    label=\"", node->queue);
        print_text(file, node->queue_label);
        fputs("\"; style=rounded;\n", file);
        print_steps(file, history->steps, history->length, node->queue);
        fputs("  }\n", file);
    }
}

/* One arrow for all the edges between two nodes. */
static void print_arrow(FILE *file, const ofz_edge *edges, size_t count)
{
    fprintf(file, "  n%" PRIu64 " -> n%" PRIu64 " [", edges->from->serial, edges->to->serial);
    if (edges->from->serial >= edges->to->serial)
        fputs("style=dashed, ", file);
    if (!edges->use && count == 1) {
        fputs("color=gray70];\n", file);
        return;
    }
    if (!edges->use)
        edges++, count--;
    fputs("label=\"", file);
    for (size_t i = 0; i < OFZ_MIN(count, MAX_EDGE_LINES); i++) {
        fputc(' ', file);
        print_text(file, edges[i].use->name);
        fprintf(file, ": %s \\l", ofz_access_name(edges[i].use->access));
    }
    if (count > MAX_EDGE_LINES)
        fprintf(file, " and %zu more\\l", count - MAX_EDGE_LINES);
    fputs("\"];\n", file);
}

void ofz_draw(FILE *file, const ofz_history *history, const ofz_edges *edges)
{
    fputs("digraph offze {\n"
          "  graph [fontname=Helvetica, fontsize=11, color=gray50, labeljust=l, newrank=true];\n"
          "  node [fontname=Helvetica, fontsize=11, shape=box, style=filled];\n"
          "  edge [fontname=Helvetica, fontsize=9];\n",
          file);
    if (history->dropped)
        fprintf(file,
                "  labelloc=t; label=\"The last %" PRIu64 " of %" PRIu64
                " commands: a graph keeps %d nodes\";\n",
                history->commands - history->dropped, history->commands, OFZ_HISTORY_WINDOW);
    print_queues(file, history);
    for (size_t first = 0, last = 0; first < edges->count; first = last) {
        const ofz_edge *edge = &edges->items[first];
        while (last < edges->count && edges->items[last].from == edge->from &&
               edges->items[last].to == edge->to)
            last++;
        print_arrow(file, edge, last - first);
    }
    fputs("}\n", file);
}
