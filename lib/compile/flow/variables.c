/* Chooses the layout of each private variable. One whose address only ever leads to loads, stores
 * and copies starts as shared. If the lanes turn out to store different things there, it is
 * interleaved, so that they reach an element with one vector access. Any other variable is
 * separate. */
#include "compile/flow/steps.h"

/* As a variable's `element`: only copies have touched it so far. */
enum { ANY_ELEMENT = 1 };

static void note_access(ofz_node *variable, ofz_memory_access access)
{
    const bool suits = (access.size == 4 || access.size == 8) && access.alignment >= access.size &&
                       (variable->element == ANY_ELEMENT || variable->element == access.size);
    variable->element = suits ? (uint32_t)access.size : 0;
}

static bool gives_pointer(const ofz_flow *flow, const ofz_node *node)
{
    return node->kind == OFZ_NODE_INSTRUCTION && ofz_op_derives_pointer(ofz_spirv_op(node->code)) &&
           ofz_spirv_is(ofz_spirv_operand(flow->index, node->code, 1), SpvOpTypePointer);
}

static void trace_uses(const ofz_flow *flow, ofz_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        const uint32_t number = ofz_input_node(flow, node, i)->variable;
        ofz_node *variable = &flow->nodes.items[number];
        if (number == 0)
            continue;
        if (i == 0 && gives_pointer(flow, node))
            node->variable = number;
        else if (i == 0 && (ofz_node_is(node, SpvOpLoad) || ofz_node_is(node, SpvOpStore)))
            note_access(variable, ofz_flow_describe_access(flow, node));
        else if (i > 1 || !ofz_node_copies(node))
            variable->layout = OFZ_SEPARATE;
    }
}

/* A copy that starts or ends inside an element could not be done element by element. */
static void check_copy(const ofz_flow *flow, const ofz_node *copy)
{
    const ofz_memory_access access = ofz_flow_describe_access(flow, copy);
    for (uint32_t side = 0; side < 2; side++) {
        ofz_node *variable = &flow->nodes.items[ofz_input_node(flow, copy, side)->variable];
        /* One that only passes a struct from memory to memory is best kept whole. */
        if (variable->element == ANY_ELEMENT && !ofz_input_node(flow, copy, !side)->variable)
            variable->element = 0;
        if (variable->element == ANY_ELEMENT)
            variable->element = access.alignment >= 8 ? 8 : 4;
        if (access.size == 0 || access.is_volatile || access.alignment < variable->element ||
            access.size % OFZ_MAX(variable->element, 1))
            variable->element = 0;
    }
}

void ofz_flow_trace_variables(ofz_flow *flow)
{
    OFZ_EACH (block, &flow->blocks) {
        OFZ_EACH_NODE (node, flow, block) {
            trace_uses(flow, node);
            if (node->kind != OFZ_NODE_VARIABLE)
                continue;
            node->variable = (uint32_t)(node - flow->nodes.items);
            node->element = ANY_ELEMENT;
            node->layout = flow->options.keeps_variables_separate ? OFZ_SEPARATE : OFZ_SHARED;
        }
    }
    OFZ_EACH (move, &flow->moves)
        flow->nodes.items[flow->nodes.items[move->value.node].variable].layout = OFZ_SEPARATE;
    OFZ_EACH (node, &flow->nodes)
        if (ofz_node_copies(node))
            check_copy(flow, node);
    flow->nodes.items->layout = OFZ_SEPARATE;
}

bool ofz_flow_split_variables(ofz_flow *flow, bool gives_up)
{
    bool has_changed = false;
    OFZ_EACH (block, &flow->blocks)
        OFZ_EACH_NODE (node, flow, block) {
            ofz_node *variable = &flow->nodes.items[ofz_input_node(flow, node, 0)->variable];
            if (variable->layout != OFZ_SHARED ||
                !(ofz_node_is(node, SpvOpStore) || ofz_node_copies(node)))
                continue;
            if (!gives_up && node->shape.kind == OFZ_UNIFORM &&
                flow->next_meeting[ofz_body_of(node->block)] > variable->last_live)
                continue;
            variable->layout = variable->element > ANY_ELEMENT ? OFZ_INTERLEAVED : OFZ_SEPARATE;
            has_changed = true;
        }
    return has_changed;
}
