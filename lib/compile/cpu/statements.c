/* The statements of a gang's block, each in its node's manner. */
#include "compile/cpu/gang.h"

enum { FIRST_LIBRARY_INPUT = 2 };

void ofz_put_gang_name(const ofz_gang *self, const char *kind, const ofz_definition *function)
{
    fprintf(self->translator->out, "%s%zu_%u", kind, self->kernel, ofz_id(function));
}

static void put_input(ofz_gang *self, uint32_t number, uint32_t component)
{
    ofz_put_gang_value(self, ofz_input(&self->flow, self->node, number), component);
}

static const ofz_definition *input_type(const ofz_gang *self, uint32_t number)
{
    return ofz_type(self->translator, ofz_input(&self->flow, self->node, number).definition);
}

static const ofz_node *variable_of(const ofz_gang *self, uint32_t input)
{
    return &self->flow.nodes.items[ofz_input_node(&self->flow, self->node, input)->variable];
}

static void put_own_copy(ofz_gang *self)
{
    const ofz_memory_access access = ofz_flow_describe_access(&self->flow, self->node);
    if (access.size == 0)
        return;
    fprintf(self->translator->out, "COPY(%llu, %u, ", (unsigned long long)access.size,
            access.alignment);
    put_input(self, 0, OFZ_ALL_LANES);
    fputs(", ", self->translator->out);
    put_input(self, 1, OFZ_ALL_LANES);
    fputs("); ", self->translator->out);
}

/* The frame of the function that the node calls. */
static void put_inner_frame(const ofz_gang *self)
{
    const ofz_definition *function = ofz_spirv_operand(self->flow.index, self->node->code, 3);
    fprintf(self->translator->out, "frame->inner.of%u", ofz_id(function));
}

static void put_arguments(ofz_gang *self)
{
    const ofz_definition *function = ofz_input(&self->flow, self->node, 0).definition;
    for (uint32_t i = 1; ofz_spirv_is(function + i, SpvOpFunctionParameter); i++) {
        put_inner_frame(self);
        fprintf(self->translator->out, ".a%u[l] = ", ofz_id(function + i));
        put_input(self, i, OFZ_ALL_LANES);
        fputs("; ", self->translator->out);
    }
}

static void put_outcome(ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    const uint32_t *code = self->node->code;
    if (ofz_spirv_op(code) == SpvOpFunctionCall) {
        ofz_put(translator, "$vr = ");
        put_inner_frame(self);
        fputs(".result[l]; ", translator->out);
    } else if (!ofz_gives_group_total(code)) {
        ofz_put(translator, "$vr = ");
        put_input(self, 0, OFZ_ALL_LANES);
        fputs("; ", translator->out);
    } else if (ofz_spirv_op(code) == SpvOpGroupBroadcast) {
        ofz_put_lanes(translator, "=GROUP_TOTAL($Er, $L)");
    } else {
        ofz_put_lanes(translator, "GROUP_TOTAL($Fr, $L)");
    }
}

/* Processors have no vector division of integers, and that of doubles is exact for 32 bits. */
static bool put_division(ofz_gang *self)
{
    static const char *const patterns[] = {[SpvOpUDiv] = "(u32)((f64)$w0 / $w1)",
                                           [SpvOpSDiv] = "(s32)((f64)$s0 / $s1)",
                                           [SpvOpUMod] = "$w0 - (u32)((f64)$w0 / $w1) * $w1",
                                           [SpvOpSRem] = "$w0 - (s32)((f64)$s0 / $s1) * $w1"};
    const SpvOp op = ofz_spirv_op(self->node->code);
    if (op >= OFZ_COUNT(patterns) || !patterns[op] || !ofz_input(&self->flow, self->node, 1).node ||
        ofz_slot_of(self, self->node)->manner != OFZ_IN_LANES)
        return false;
    ofz_put_lanes(self->translator, patterns[op]);
    return true;
}

/* What the node does in lane `l`. */
static void put_statement(ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    const ofz_node *node = self->node;
    switch (node->kind) {
    case OFZ_NODE_ARGUMENT:
        ofz_put(translator, "$vr = ");
        fprintf(translator->out, "frame->a%u[l]; ", ofz_id(ofz_result(translator)));
        break;
    case OFZ_NODE_RETURN:
        ofz_put(translator, "frame->result[l] = $v0; ");
        break;
    case OFZ_NODE_ID:
        ofz_put(translator, "$vr = ");
        ofz_put_built_in(translator, ofz_input(&self->flow, node, 0).definition, node->axis);
        fputs("; ", translator->out);
        break;
    case OFZ_NODE_COPY:
        put_own_copy(self);
        break;
    case OFZ_NODE_OUTCOME:
        put_outcome(self);
        break;
    default:
        if (ofz_calls_gang(node)) {
            put_arguments(self);
            break;
        }
        fputs(ofz_node_is(node, SpvOpFunctionCall) ? "ENTER_LANE; " : "", translator->out);
        if (!put_division(self))
            ofz_put_operation(translator, node->code);
    }
}

static void put_in_loop(ofz_gang *self)
{
    const ofz_node *node = self->node;
    const ofz_slot *slot = ofz_slot_of(self, node);
    const uint32_t number = ofz_node_number(self, node);
    if (node->result) {
        ofz_put_type(self->translator, ofz_type(self->translator, node->result));
        fprintf(self->translator->out, " w%u; ", number);
    }
    put_statement(self);
    if (node->result && slot->has_home)
        ofz_put_homecoming(self, node, 'w', number,
                           slot->manner == OFZ_IN_LANES && node->is_contested ? "mask" : NULL);
}

/* A varying result goes straight to its home, lane by lane. */
static void put_collective(ofz_gang *self)
{
    const bool is_varying = self->node->result && self->node->shape.kind == OFZ_VARYING;
    self->is_in_lane = true;
    fputs(is_varying ? "{ u64 scanned[16]; EACH_ACTIVE { "
                     : "{ { const u32 l = LOWEST_LANE(mask); ",
          self->translator->out);
    put_statement(self);
    fputs("} } ", self->translator->out);
}

/* Declares the pointer `name` to an array that has one component of an input for each lane. */
static void put_array(ofz_gang *self, const char *name, uint32_t input, uint32_t component)
{
    ofz_translator *translator = self->translator;
    const ofz_node *source = ofz_input_node(&self->flow, self->node, input);
    const ofz_definition *type = input_type(self, input);
    const bool has_array = source->shape.kind == OFZ_VARYING;
    fputs(has_array ? "" : "HOME ", translator->out);
    ofz_put_type(translator, ofz_component(translator, type));
    if (has_array) {
        fprintf(translator->out, " *const %s = ", name);
        ofz_put_home(self, source);
        fprintf(translator->out, ofz_lanes(type) > 1 ? "[%u]; " : "; ", component);
        return;
    }
    fprintf(translator->out, " %s[WIDTH]; EACH_LANE %s[l] = ", name, name);
    self->is_in_lane = true;
    put_input(self, input, component);
    self->is_in_lane = false;
    fputs("; ", translator->out);
}

static void put_access(ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    FILE *out = translator->out;
    const ofz_node *node = self->node, *address = ofz_input_node(&self->flow, node, 0);
    const ofz_node *widening = &self->flow.nodes.items[address->shape.widening];
    const ofz_manner manner = ofz_slot_of(self, node)->manner;
    const bool loads = node->result != NULL;
    const size_t size = (loads ? ofz_type(translator, node->result) : input_type(self, 1))->size;
    fputs("{ ", out);
    if (!loads)
        put_array(self, "stored", 1, 0);
    if (manner == OFZ_AS_RUN)
        fprintf(out, "%s_RUN(%zu, ", loads ? "LOAD" : "STORE", size);
    else if (manner == OFZ_AS_STRIDES)
        fprintf(out, "%s_STRIDES(s%zu, (s64)%#llxull, ", loads ? "LOAD" : "STORE", 8 * size,
                (unsigned long long)address->shape.stride);
    else
        fprintf(out, "%s_%zu_%u(", loads ? "gather" : "scatter", size, self->flow.options.width);
    if (loads)
        ofz_put_home(self, node);
    fputs(loads ? ", " : "stored, ", out);
    if (manner == OFZ_AS_GATHER) {
        ofz_put_home(self, address);
        fputs(", mask); } ", out);
        return;
    }
    ofz_put(translator, "$p0, ");
    if (address->shape.widening)
        ofz_put_start(self, widening);
    fprintf(out, "%s, %lld); } ", address->shape.widening ? "" : "0",
            address->shape.widening ? (long long)widening->shape.stride : 1);
}

static void put_words(ofz_gang *self)
{
    FILE *out = self->translator->out;
    const ofz_memory_access access = ofz_flow_describe_access(&self->flow, self->node);
    uint32_t elements[2], word = sizeof(uint64_t);
    for (uint32_t side = 0; side < 2; side++) {
        const ofz_node *variable = variable_of(self, side);
        elements[side] = variable->layout == OFZ_INTERLEAVED ? variable->element : 0;
        word = elements[side] ? OFZ_MIN(word, elements[side]) : word;
    }
    self->is_in_lane = true;
    fprintf(out, "COPY_WORDS(u%u, %llu", 8 * word, (unsigned long long)access.size);
    for (uint32_t side = 0; side < 2; side++) {
        fputs(", PLAIN(", out);
        put_input(self, side, OFZ_ALL_LANES);
        fprintf(out, "), %u", elements[side]);
    }
    fputs(") ", out);
}

static void put_math(ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    const uint32_t components = ofz_lanes(ofz_type(translator, self->node->result));
    const bool is_binary = self->node->input_count > FIRST_LIBRARY_INPUT + 1;
    const char *name;
    ofz_cost_of_call(self->node->code, &name);
    for (uint32_t i = 0; i < components; i++) {
        fputs("{ ", translator->out);
        put_array(self, "x", FIRST_LIBRARY_INPUT, i);
        if (is_binary)
            put_array(self, "y", FIRST_LIBRARY_INPUT + 1, i);
        fputs(name, translator->out);
        ofz_put(translator, "_of_lanes_$Er(");
        ofz_put_home(self, self->node);
        if (components > 1)
            fprintf(translator->out, "[%u]", i);
        fprintf(translator->out, ", x, %s, mask); } ", is_binary ? "y" : "x");
    }
}

static void put_node(ofz_gang *self)
{
    switch (ofz_slot_of(self, self->node)->manner) {
    case OFZ_IN_LANES:
    case OFZ_IN_TURN:
        put_in_loop(self);
        break;
    case OFZ_AS_RUN:
    case OFZ_AS_STRIDES:
    case OFZ_AS_GATHER:
        put_access(self);
        break;
    case OFZ_AS_WORDS:
        put_words(self);
        break;
    case OFZ_AS_MATH:
        put_math(self);
        break;
    case OFZ_TOGETHER:
        put_collective(self);
        break;
    default:
        put_statement(self);
    }
}

void ofz_put_block_body(ofz_gang *self, const ofz_block *block)
{
    ofz_translator *translator = self->translator;
    const ofz_flow *flow = &self->flow;
    for (uint32_t i = 0; i < block->node_count && self->order[block->first_node + i]; i++) {
        const ofz_node *node = self->node = &flow->nodes.items[self->order[block->first_node + i]];
        const ofz_slot *slot = ofz_slot_of(self, node);
        fputs(self->loop && self->loop != slot->loop ? "} " : "", translator->out);
        if (!node->line || !ofz_put_line(translator, node->line))
            fputc('\n', translator->out);
        if (slot->loop && slot->loop != self->loop)
            fputs(slot->manner == OFZ_IN_LANES ? "EACH_LANE { " : "EACH_ACTIVE { ",
                  translator->out);
        self->loop = slot->loop;
        self->is_in_lane = slot->loop != 0;
        self->values.spread =
            flow->nodes.items[node->variable].layout == OFZ_INTERLEAVED ? flow->options.width : 1;
        ofz_start_instruction(translator, node->code);
        put_node(self);
    }
    fputs(self->loop ? "} " : "", translator->out);
    self->loop = 0;
}
