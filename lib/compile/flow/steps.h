/* The steps of ofz_flow_build, in their order. */
#ifndef OFZ_COMPILE_FLOW_STEPS_H
#define OFZ_COMPILE_FLOW_STEPS_H

#include "compile/flow/flow.h"

/* Before they are ordered, these are the first two blocks. */
enum { OFZ_UNORDERED_ENTRY, OFZ_UNORDERED_EXIT };

offze_status ofz_flow_expand(ofz_flow *flow, const ofz_definition *function);
offze_status ofz_flow_order(ofz_flow *flow);
void ofz_flow_trace_variables(ofz_flow *flow);
void ofz_flow_find_live_ranges(ofz_flow *flow);

/* Gives each node its shape, as far as the meetings that are known allow. Says whether a phi's
 * changed. With `gives_up`, every phi is varying. */
bool ofz_flow_update_shapes(ofz_flow *flow, bool gives_up);

/* Adds the meetings that the shapes call for, and says whether any changed. `stack` has room for
 * each block. */
bool ofz_flow_update_meetings(ofz_flow *flow, uint32_t *stack);

/* Gives each lane its own copy of the shared variables that the shapes show to differ, or of all
 * with `gives_up`. Says whether there were any. */
bool ofz_flow_split_variables(ofz_flow *flow, bool gives_up);

#endif
