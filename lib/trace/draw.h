#ifndef OFZ_TRACE_DRAW_H
#define OFZ_TRACE_DRAW_H

#include <stdio.h>

#include "trace/edges.h"

/* Prints a history as Graphviz DOT. */
void ofz_draw(FILE *file, const ofz_history *history, const ofz_edges *edges);

#endif
