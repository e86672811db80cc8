/* The analysis starts from the hope that all is uniform, and gives up on one value after another
 * until nothing changes. */
#include "compile/flow/steps.h"

/* Each round takes a pass over the function. These limits keep the time linear in its size. */
enum { HOPEFUL_ROUNDS = 64, HOPEFUL_STARTS = 8 };

static void settle(ofz_flow *flow, uint32_t *stack)
{
    OFZ_EACH (node, &flow->nodes)
        node->shape = (ofz_shape){0};
    flow->nodes.items->shape.kind = OFZ_UNIFORM;
    OFZ_EACH (block, &flow->blocks)
        block->waits_from = OFZ_NO_BLOCK;
    for (size_t moment = 0; moment < 2 * flow->blocks.count; moment++)
        flow->next_meeting[moment] = OFZ_NO_BLOCK;
    bool has_changed = true;
    for (unsigned round = 0; has_changed; round++) {
        has_changed = ofz_flow_update_shapes(flow, round >= HOPEFUL_ROUNDS);
        has_changed |= ofz_flow_update_meetings(flow, stack);
    }
}

offze_status ofz_flow_build(const ofz_calls *calls, const ofz_definition *function,
                            ofz_flow_options options, ofz_flow *flow)
{
    *flow = (ofz_flow){.calls = calls, .index = calls->index, .options = options};
    OFZ_TRY(ofz_flow_expand(flow, function));
    OFZ_TRY(ofz_flow_order(flow));
    ofz_flow_trace_variables(flow);
    ofz_flow_find_live_ranges(flow);

    flow->next_meeting = calloc(2 * flow->blocks.count, sizeof *flow->next_meeting);
    uint32_t *stack = flow->next_meeting ? calloc(flow->blocks.count, sizeof *stack) : NULL;
    if (!stack)
        return ofz_out_of_memory();
    unsigned starts = 0;
    do
        settle(flow, stack);
    while (ofz_flow_split_variables(flow, ++starts >= HOPEFUL_STARTS));
    free(stack);
    return OFFZE_OK;
}

void ofz_flow_free(ofz_flow *flow)
{
    ofz_vector_free(&flow->nodes);
    ofz_vector_free(&flow->blocks);
    ofz_vector_free(&flow->edges);
    ofz_vector_free(&flow->moves);
    ofz_vector_free(&flow->inputs);
    ofz_vector_free(&flow->scopes);
    free(flow->next_meeting);
}
