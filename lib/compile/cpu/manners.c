/* Chooses how each node is carried out, and estimates what that gains. */
#include "compile/cpu/gang.h"

static const ofz_definition *type_of_input(const ofz_gang *self, const ofz_node *node,
                                           uint32_t number)
{
    return ofz_type(self->translator, ofz_input(&self->flow, node, number).definition);
}

static size_t component_size(const ofz_gang *self, const ofz_definition *type)
{
    return ofz_component(self->translator, type)->size;
}

/* See put_division for a divisor that is not constant. */
static bool has_vector_division(const ofz_gang *self, const ofz_node *node, size_t size)
{
    const ofz_value divisor = ofz_input(&self->flow, node, 1);
    if (size < sizeof(uint64_t))
        return !divisor.node || !(self->flow.index->module->options & OFZ_OPTION_UNSAFE_MATH);
    return ofz_spirv_is(divisor.definition, SpvOpConstant) &&
           __builtin_popcountll(ofz_spirv_integer(divisor.definition)) == 1;
}

/* One instruction that the compiler cannot vectorize would keep its whole loop scalar. */
static bool has_vector_form(const ofz_gang *self, const ofz_node *node)
{
    const ofz_definition *type = ofz_type(self->translator, node->result);
    const ofz_definition *from = type_of_input(self, node, 0);
    if (ofz_is_aggregate(type) || ofz_is_aggregate(from))
        return false;
    switch (ofz_spirv_op(node->code)) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
        return has_vector_division(self, node, component_size(self, type));
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
        return component_size(self, type) < 8;
    case SpvOpConvertUToF:
    case SpvOpConvertSToF:
    case SpvOpFConvert:
        return !(node->result->traits & OFZ_TRAIT_ROUNDED) &&
               (ofz_node_is(node, SpvOpFConvert) || component_size(self, from) < 8);
    case SpvOpBitcast:
        return ofz_lanes(type) == ofz_lanes(from);
    case SpvOpExtInst:
        return ofz_cost_of_call(node->code, NULL) == OFZ_CALL_PLAIN;
    case SpvOpLoad:
    case SpvOpFRem:
    case SpvOpBitCount:
    case SpvOpBitReverse:
    case SpvOpVectorExtractDynamic:
        return false;
    default:
        return true;
    }
}

static bool is_in_vector_library(const ofz_gang *self, const ofz_node *node)
{
    const char *name = NULL;
    if (ofz_node_is(node, SpvOpExtInst))
        ofz_cost_of_call(node->code, &name);
    return name && component_size(self, ofz_type(self->translator, node->result)) >= sizeof(float);
}

static bool is_interleaved(const ofz_gang *self, const ofz_node *node, uint32_t input)
{
    const ofz_node *pointer = ofz_input_node(&self->flow, node, input);
    return self->flow.nodes.items[pointer->variable].layout == OFZ_INTERLEAVED;
}

static ofz_manner manner_of_access(const ofz_gang *self, const ofz_node *node)
{
    if (ofz_node_copies(node))
        return is_interleaved(self, node, 0) || is_interleaved(self, node, 1) ? OFZ_AS_WORDS
                                                                              : OFZ_IN_TURN;
    const bool loads = ofz_node_is(node, SpvOpLoad);
    if (!loads && !ofz_node_is(node, SpvOpStore))
        return OFZ_IN_TURN;
    const ofz_definition *type =
        loads ? ofz_type(self->translator, node->result) : type_of_input(self, node, 1);
    const ofz_shape address = ofz_input_node(&self->flow, node, 0)->shape;
    if (!ofz_spirv_is(type, SpvOpTypeInt) && !ofz_spirv_is(type, SpvOpTypeFloat) &&
        !ofz_spirv_is(type, SpvOpTypePointer))
        return OFZ_IN_TURN;
    if (address.kind == OFZ_LINEAR && address.stride == (int64_t)type->size)
        return OFZ_AS_RUN;
    if (address.kind == OFZ_UNIFORM || type->size < sizeof(uint32_t))
        return OFZ_IN_TURN;
    return address.kind == OFZ_LINEAR ? OFZ_AS_STRIDES : OFZ_AS_GATHER;
}

ofz_manner ofz_choose_manner(const ofz_gang *self, const ofz_node *node)
{
    const bool is_varying = node->shape.kind == OFZ_VARYING;
    switch (node->kind) {
    case OFZ_NODE_PHI:
    case OFZ_NODE_VARIABLE:
    case OFZ_NODE_BRANCH:
        return OFZ_SKIPPED;
    case OFZ_NODE_ARGUMENT:
        return self->flow.options.is_kernel ? OFZ_SKIPPED : OFZ_IN_TURN;
    case OFZ_NODE_OUTCOME:
    case OFZ_NODE_RETURN:
        return is_varying ? OFZ_IN_TURN : OFZ_ONCE;
    case OFZ_NODE_ID:
        return !is_varying ? OFZ_ONCE : ofz_is_plain(self) ? OFZ_IN_TURN : OFZ_IN_LANES;
    default:
        break;
    }
    if (node->facts & OFZ_FACT_COLLECTIVE && !ofz_calls_gang(node))
        return OFZ_TOGETHER;
    if (!is_varying)
        return OFZ_ONCE;
    if (node->facts & OFZ_FACT_ACTS_ALONE || ofz_is_plain(self))
        return OFZ_IN_TURN;
    if (node->facts & OFZ_FACT_USES_MEMORY)
        return manner_of_access(self, node);
    if (node->result && is_in_vector_library(self, node))
        return OFZ_AS_MATH;
    return node->result && has_vector_form(self, node) ? OFZ_IN_LANES : OFZ_IN_TURN;
}

/* Costs are roughly in instructions. A loop is taken to run TURNS times. */
enum { TURNS = 8, DEEPEST_COUNTED = 4, LONG_CALL = 40, LEAST_GAIN_PERCENT = 20 };

static double cost_alone(const ofz_gang *self, const ofz_node *node)
{
    const ofz_translator *translator = self->translator;
    if (ofz_node_is(node, SpvOpFunctionCall))
        return ofz_summary_of(&translator->calls, ofz_input(&self->flow, node, 0).definition)
            ->weight;
    if (ofz_node_is(node, SpvOpExtInst) && node->result &&
        ofz_cost_of_call(node->code, NULL) == OFZ_CALL_LONG)
        return LONG_CALL * ofz_lanes(ofz_type(translator, node->result));
    /* The compiler keeps most private variables in registers, and folds most addresses. */
    if (ofz_input_node(&self->flow, node, 0)->variable || node->shape.kind != OFZ_VARYING)
        return 0.5;
    return 1;
}

static double cost_in_gang(const ofz_gang *self, const ofz_node *node)
{
    const ofz_definition *type = node->result ? ofz_type(self->translator, node->result) : NULL;
    const double width = self->flow.options.width, components = type ? ofz_lanes(type) : 1;
    const double chunks = width * (type && component_size(self, type) == 8 ? 8 : 4) / 32;
    switch (ofz_slot_of(self, node)->manner) {
    case OFZ_IN_LANES:
        return components * chunks;
    case OFZ_AS_RUN:
    case OFZ_AS_WORDS:
        return 2 + chunks;
    case OFZ_AS_STRIDES:
        return width;
    case OFZ_AS_GATHER:
        return 1.5 * width;
    case OFZ_AS_MATH:
        return chunks * cost_alone(self, node);
    case OFZ_IN_TURN:
        return width * (OFZ_MAX(cost_alone(self, node), components) + 1);
    default:
        return cost_alone(self, node);
    }
}

uint32_t ofz_find_shortest_row(const ofz_gang *self)
{
    enum { BRANCH_IN_GANG = 8 };
    const ofz_block *blocks = self->flow.blocks.items;
    double alone = 1, together = 1;
    OFZ_EACH (block, &self->flow.blocks) {
        double turns = 1;
        uint32_t header = block->loop;
        for (int depth = 0; header != OFZ_NO_BLOCK && depth < DEEPEST_COUNTED; depth++) {
            turns *= TURNS;
            header = blocks[header].outer_loop;
        }
        OFZ_EACH_NODE (node, &self->flow, block) {
            if (ofz_slot_of(self, node)->manner == OFZ_SKIPPED)
                continue;
            alone += turns * cost_alone(self, node);
            together += turns * cost_in_gang(self, node);
        }
        alone += turns * (block->edge_count > 1);
        together += turns * (block->parts_lanes ? BRANCH_IN_GANG : block->edge_count > 1);
    }
    const double row = together * (100 + LEAST_GAIN_PERCENT) / 100 / alone;
    return row < self->flow.options.width ? OFZ_MAX((uint32_t)row + 1, 2) : 0;
}

bool ofz_rounds_as_items_do(const ofz_gang *self)
{
    OFZ_EACH (node, &self->flow.nodes)
        if (ofz_slot_of(self, node)->manner == OFZ_AS_MATH)
            return false;
    return !(self->flow.index->module->options & (OFZ_OPTION_MAD | OFZ_OPTION_UNSAFE_MATH));
}
