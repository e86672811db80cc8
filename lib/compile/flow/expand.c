/* Turns a function into blocks of nodes, and inlines its calls on the way. No instruction is
 * copied: a node points to its own, and has a scope that says what the operands stand for. */
#include "compile/flow/steps.h"
#include "spirv/atomics.h"

enum { FIRST_ARGUMENT = 4 }; /* the word in a call */

typedef struct expander {
    ofz_flow *flow;
    uint32_t block; /* the one that is being filled */
    const uint32_t *line;
    offze_status status; /* after a failure, node 0 and block 0 take what would have been added */
} expander;

/* One copy of a function. */
typedef struct instance {
    const ofz_definition *function;
    uint32_t scope;
    bool is_outermost;
    uint32_t continuation; /* where returns go; OFZ_NO_BLOCK if the caller goes on in that block */
    ofz_value result;      /* in that case */
} instance;

#define PUSH(self, vector, ...)                                                                    \
    ((self)->status == OFFZE_OK &&                                                                 \
     ((self)->status = ofz_vector_push(&(self)->flow->vector, __VA_ARGS__)) == OFFZE_OK)

static ofz_block *present_block(const expander *self)
{
    return &self->flow->blocks.items[self->block];
}

static uint32_t add_block(expander *self, const ofz_definition *label)
{
    return PUSH(self, blocks, (ofz_block){.label = label}) ? (uint32_t)self->flow->blocks.count - 1
                                                           : 0;
}

static void start_block(expander *self, uint32_t block)
{
    self->block = block;
    present_block(self)->first_node = (uint32_t)self->flow->nodes.count;
}

static void add_edge(expander *self, uint32_t to)
{
    if (!PUSH(self, edges, (ofz_edge){.to = to}))
        return;
    if (present_block(self)->edge_count++ == 0)
        present_block(self)->first_edge = (uint32_t)self->flow->edges.count - 1;
}

static ofz_node *last_node(const expander *self)
{
    return &self->flow->nodes.items[self->status == OFFZE_OK ? self->flow->nodes.count - 1 : 0];
}

static void define(const expander *self, const instance *copy, const ofz_definition *definition,
                   ofz_value value)
{
    if (definition->owner == copy->function && definition != copy->function)
        self->flow->scopes.items[copy->scope + (definition - copy->function)] = value;
}

static ofz_value add_node(expander *self, const instance *copy, ofz_node_kind kind,
                          const uint32_t *code)
{
    ofz_flow *flow = self->flow;
    const bool has_result = kind != OFZ_NODE_COPY && ofz_spirv_result_position(code) == 2 &&
                            !ofz_spirv_is(ofz_spirv_operand(flow->index, code, 1), SpvOpTypeVoid);
    const ofz_node node = {.kind = kind,
                           .code = code,
                           .line = self->line,
                           .result = has_result ? ofz_spirv_operand(flow->index, code, 2) : NULL,
                           .scope = copy->scope,
                           .first_input = (uint32_t)flow->inputs.count};
    if (!PUSH(self, nodes, node))
        return (ofz_value){flow->index->definitions, 0};
    present_block(self)->node_count++;
    const ofz_value value = {node.result, (uint32_t)flow->nodes.count - 1};
    if (has_result)
        define(self, copy, node.result, value);
    return value;
}

static void add_input(expander *self, ofz_value value)
{
    if (PUSH(self, inputs, value))
        last_node(self)->input_count++;
}

static ofz_value operand_of(const expander *self, const instance *copy, const uint32_t *code,
                            uint32_t position)
{
    return ofz_flow_resolve(self->flow, copy->scope,
                            ofz_spirv_operand(self->flow->index, code, position));
}

static void add_operands(expander *self, const instance *copy, const uint32_t *code)
{
    const ofz_id_words ids = ofz_spirv_id_words(code);
    for (uint32_t i = ofz_spirv_result_position(code) + 1; i < ids.end; i++)
        add_input(self, i == ids.literal ? (ofz_value){self->flow->index->definitions, 0}
                                         : operand_of(self, copy, code, i));
}

static void bind_parameter(expander *self, const instance *copy, const ofz_definition *parameter,
                           ofz_value argument)
{
    const ofz_definition *type = ofz_spirv_operand(self->flow->index, parameter->code, 1);
    const bool is_of_kernel = copy->is_outermost && self->flow->options.is_kernel;
    if (!ofz_spirv_is(type, SpvOpTypePointer) ||
        !(parameter->traits & OFZ_TRAIT_BY_VALUE ||
          (is_of_kernel && ofz_spirv_word(type->code, 2) == SpvStorageClassFunction))) {
        define(self, copy, parameter, argument);
        return;
    }
    const ofz_value own = add_node(self, copy, OFZ_NODE_VARIABLE, parameter->code);
    add_node(self, copy, OFZ_NODE_COPY, parameter->code);
    last_node(self)->facts = OFZ_FACT_USES_MEMORY;
    add_input(self, own);
    add_input(self, argument);
}

static void add_variable(expander *self, const instance *copy, const uint32_t *code)
{
    enum { INITIALIZER = 4 };
    const ofz_value variable = add_node(self, copy, OFZ_NODE_VARIABLE, code);
    if (ofz_spirv_length(code) <= INITIALIZER || !variable.definition)
        return;
    add_node(self, copy, OFZ_NODE_INSTRUCTION, code);
    last_node(self)->result = NULL;
    last_node(self)->facts = ofz_facts_of(self->flow->calls, code);
    add_input(self, variable);
    add_input(self, operand_of(self, copy, code, INITIALIZER));
    define(self, copy, variable.definition, variable);
}

/* An id is loaded as a vector of three. Only its first axis differs along a row, so each axis that
 * is taken out gets a node of its own. */
static bool add_id(expander *self, const instance *copy, const uint32_t *code)
{
    const ofz_flow *flow = self->flow;
    const SpvOp op = ofz_spirv_op(code);
    if (op != SpvOpCompositeExtract && op != SpvOpVectorExtractDynamic)
        return false;
    const ofz_node *load = &flow->nodes.items[operand_of(self, copy, code, 3).node];
    const ofz_definition *index = operand_of(self, copy, code, 4).definition;
    if (!ofz_node_is(load, SpvOpLoad) ||
        (op == SpvOpVectorExtractDynamic && !ofz_spirv_is(index, SpvOpConstant)))
        return false;
    const ofz_value variable = ofz_input(flow, load, 0);
    const uint64_t axis =
        op == SpvOpCompositeExtract ? ofz_spirv_word(code, 4) : ofz_spirv_integer(index);
    if (!(variable.definition->traits & OFZ_TRAIT_BUILT_IN) || axis >= 3)
        return false;
    add_node(self, copy, OFZ_NODE_ID, code);
    last_node(self)->axis = (uint32_t)axis;
    add_input(self, variable);
    return true;
}

/* A stop ends its block. So does a call with collectives, for it may hold one. */
static void add_instruction(expander *self, const instance *copy, const uint32_t *code)
{
    const unsigned facts = ofz_facts_of(self->flow->calls, code);
    const bool is_call = ofz_spirv_op(code) == SpvOpFunctionCall;
    const ofz_value value = add_node(self, copy, OFZ_NODE_INSTRUCTION, code);
    last_node(self)->facts = facts;
    add_operands(self, copy, code);
    if (self->flow->options.inlining == OFZ_INLINE_NONE ||
        !(facts & (is_call ? OFZ_FACT_COLLECTIVE : OFZ_FACT_STOPS)))
        return;
    const uint32_t next = add_block(self, present_block(self)->label);
    present_block(self)->ends_with_stop = true;
    add_edge(self, next);
    start_block(self, next);
    if (!value.definition)
        return;
    add_node(self, copy, OFZ_NODE_OUTCOME, code);
    add_input(self, value);
}

static void add_branch(expander *self, const instance *copy, const uint32_t *code)
{
    const SpvOp op = ofz_spirv_op(code);
    add_node(self, copy, OFZ_NODE_BRANCH, code);
    if (op != SpvOpBranch)
        add_input(self, operand_of(self, copy, code, 1));
    /* Each case of a switch has a literal, as wide as the selector, before its label. */
    const bool is_wide = ofz_spirv_type_of(self->flow->index, code, 1)->size > sizeof(uint32_t);
    const uint32_t step = op == SpvOpSwitch ? 2u + is_wide : 1;
    const uint32_t end = op == SpvOpBranchConditional ? 4 : ofz_spirv_length(code);
    for (uint32_t i = op == SpvOpBranch ? 1 : 2; i < end; i += step) {
        const ofz_definition *label = ofz_spirv_operand(self->flow->index, code, i);
        const bool is_own = ofz_spirv_is(label, SpvOpLabel) && label->owner == copy->function;
        add_edge(self, is_own
                           ? self->flow->scopes.items[copy->scope + (label - copy->function)].node
                           : OFZ_UNORDERED_EXIT);
    }
}

static void add_return(expander *self, instance *copy, const uint32_t *code)
{
    const bool has_value = ofz_spirv_op(code) == SpvOpReturnValue;
    const ofz_value value = operand_of(self, copy, code, 1);
    if (copy->continuation == OFZ_NO_BLOCK) {
        copy->result = value;
        return;
    }
    add_node(self, copy, has_value && copy->is_outermost ? OFZ_NODE_RETURN : OFZ_NODE_BRANCH, code);
    if (has_value)
        add_input(self, value);
    add_edge(self, copy->continuation);
}

static bool is_inlined(const ofz_flow *flow, const uint32_t *call)
{
    const ofz_definition *function = ofz_spirv_operand(flow->index, call, 3);
    const ofz_summary *summary = ofz_summary_of(flow->calls, function);
    if (flow->options.inlining == OFZ_INLINE_NONE || summary->is_apart ||
        ofz_spirv_float_atomic(flow->index, call) != SpvOpNop)
        return false;
    /* A lane that spins would never let the one run that it waits for. */
    return summary->facts & OFZ_FACT_COLLECTIVE ||
           (flow->options.inlining == OFZ_INLINE_MOST &&
            (flow->options.is_in_step || !(summary->facts & OFZ_FACT_MAY_SPIN)));
}

static bool returns(const uint32_t *code)
{
    const SpvOp op = ofz_spirv_op(code);
    return op == SpvOpReturn || op == SpvOpReturnValue || op == SpvOpUnreachable;
}

static void inline_call(expander *self, const instance *caller, const uint32_t *call);

static void expand_block(expander *self, instance *copy, const ofz_definition *label)
{
    present_block(self)->label = label;
    for (const uint32_t *code = label->code + ofz_spirv_length(label->code);
         self->status == OFFZE_OK; code += ofz_spirv_length(code)) {
        const SpvOp op = ofz_spirv_op(code);
        if (op == SpvOpLabel || op == SpvOpFunctionEnd) {
            self->status = ofz_spirv_damaged("block %u has no branch at its end", label->code[1]);
        } else if (op == SpvOpBranch || op == SpvOpBranchConditional || op == SpvOpSwitch) {
            add_branch(self, copy, code);
            return;
        } else if (returns(code)) {
            add_return(self, copy, code);
            return;
        } else if (op == SpvOpLine) {
            self->line = code;
        } else if (op == SpvOpPhi) {
            add_node(self, copy, OFZ_NODE_PHI, code);
        } else if (op == SpvOpVariable) {
            add_variable(self, copy, code);
        } else if (op == SpvOpFunctionCall && is_inlined(self->flow, code)) {
            inline_call(self, copy, code);
            present_block(self)->label = label;
        } else if (op != SpvOpUndef && !ofz_is_remark(self->flow->index, code) &&
                   !add_id(self, copy, code)) {
            add_instruction(self, copy, code);
        }
    }
}

/* The label of the function's only block that returns, or NULL. */
static const ofz_definition *find_only_return(const ofz_spirv_index *index,
                                              const ofz_definition *function)
{
    const ofz_definition *label = NULL, *found = NULL;
    size_t count = 0;
    OFZ_EACH_IN_FUNCTION (code, function) {
        if (ofz_spirv_op(code) == SpvOpLabel)
            label = ofz_spirv_operand(index, code, 1);
        if (returns(code) && count++ == 0)
            found = label;
    }
    return count == 1 ? found : NULL;
}

/* A label's item in the scope holds its block. The first continues the present one. */
static void open_scope(expander *self, instance *copy)
{
    bool is_first = true;
    copy->scope = (uint32_t)self->flow->scopes.count;
    for (const ofz_definition *each = copy->function; each->owner == copy->function; each++) {
        ofz_value value = {each == copy->function ? each : NULL, 0};
        if (ofz_spirv_is(each, SpvOpLabel)) {
            value.node = is_first ? self->block : add_block(self, each);
            is_first = false;
        }
        if (!PUSH(self, scopes, value))
            return;
    }
}

/* `last` is left for the end, so that the caller can go on in it. */
static void expand_blocks(expander *self, instance *copy, const ofz_definition *last)
{
    const ofz_definition *function = copy->function, *first = NULL;
    for (const ofz_definition *each = function + 1; each->owner == function; each++) {
        if (!ofz_spirv_is(each, SpvOpLabel) || (first && each == last))
            continue;
        if (first)
            start_block(self, self->flow->scopes.items[copy->scope + (each - function)].node);
        first = first ? first : each;
        expand_block(self, copy, each);
        if (each == last)
            return;
    }
    if (!last)
        return;
    start_block(self, self->flow->scopes.items[copy->scope + (last - function)].node);
    expand_block(self, copy, last);
}

static void inline_call(expander *self, const instance *caller, const uint32_t *call)
{
    const ofz_spirv_index *index = self->flow->index;
    instance copy = {.function = ofz_spirv_operand(index, call, 3)};
    const ofz_definition *only_return = find_only_return(index, copy.function);
    const ofz_definition *result = ofz_spirv_operand(index, call, 2);
    const uint32_t *line = self->line;
    copy.continuation = only_return ? OFZ_NO_BLOCK : add_block(self, NULL);
    open_scope(self, &copy);
    if (self->status != OFFZE_OK)
        return;
    for (uint32_t i = 0; ofz_spirv_is(copy.function + 1 + i, SpvOpFunctionParameter); i++)
        bind_parameter(self, &copy, copy.function + 1 + i,
                       operand_of(self, caller, call, FIRST_ARGUMENT + i));
    expand_blocks(self, &copy, only_return);
    self->line = line;
    if (only_return) {
        if (copy.result.definition != index->definitions)
            define(self, caller, result, copy.result);
        return;
    }
    start_block(self, copy.continuation);
    if (!ofz_spirv_is(ofz_spirv_operand(index, call, 1), SpvOpTypeVoid))
        add_node(self, caller, OFZ_NODE_PHI, call);
}

static void add_move(expander *self, const ofz_block *from, const ofz_node *phi)
{
    ofz_flow *flow = self->flow;
    const ofz_node *branch = &flow->nodes.items[from->first_node + from->node_count - 1];
    ofz_value value = {0};
    if (ofz_spirv_op(phi->code) != SpvOpPhi && branch->input_count > 0)
        value = ofz_input(flow, branch, 0);
    for (uint32_t i = 3; ofz_spirv_op(phi->code) == SpvOpPhi && i < ofz_spirv_length(phi->code);
         i += 2)
        if (ofz_spirv_operand(flow->index, phi->code, i + 1) == from->label)
            value =
                ofz_flow_resolve(flow, phi->scope, ofz_spirv_operand(flow->index, phi->code, i));
    if (value.definition && phi->result)
        (void)PUSH(self, moves, (ofz_move){(uint32_t)(phi - flow->nodes.items), value});
}

static void add_moves(expander *self, const ofz_block *from)
{
    ofz_flow *flow = self->flow;
    OFZ_EACH_EDGE (edge, flow, from) {
        edge->first_move = (uint32_t)flow->moves.count;
        OFZ_EACH_NODE (node, flow, &flow->blocks.items[edge->to]) {
            if (node->kind != OFZ_NODE_PHI)
                break;
            add_move(self, from, node);
        }
        edge->move_count = (uint32_t)flow->moves.count - edge->first_move;
    }
}

offze_status ofz_flow_expand(ofz_flow *flow, const ofz_definition *function)
{
    expander self = {.flow = flow};
    instance copy = {function, .is_outermost = true, .continuation = OFZ_UNORDERED_EXIT};
    OFZ_TRY(ofz_vector_push(&flow->nodes, (ofz_node){.code = flow->index->definitions->code}));
    add_block(&self, NULL);
    add_block(&self, NULL);
    open_scope(&self, &copy);
    OFZ_TRY(self.status);
    start_block(&self, OFZ_UNORDERED_ENTRY);
    for (const ofz_definition *each = function + 1; ofz_spirv_is(each, SpvOpFunctionParameter);
         each++)
        bind_parameter(&self, &copy, each, add_node(&self, &copy, OFZ_NODE_ARGUMENT, each->code));
    expand_blocks(&self, &copy, NULL);
    OFZ_TRY(self.status);
    OFZ_EACH (block, &flow->blocks)
        add_moves(&self, block);
    return self.status;
}
