/* How each value differs between the lanes. Knowing that an address is linear is what turns the
 * lanes' loads into one. */
#include "compile/flow/steps.h"

/* So that a 32-bit value wraps at most once across the lanes. */
enum { MOST_WIDENED_STRIDE = 1 << 16 };

static const ofz_shape uniform = {.kind = OFZ_UNIFORM}, varying = {.kind = OFZ_VARYING};

static ofz_shape shape_of(const ofz_flow *flow, ofz_value value)
{
    const ofz_shape shape = flow->nodes.items[value.node].shape;
    return shape.kind == OFZ_UNSET ? uniform : shape;
}

static ofz_shape input_shape(const ofz_flow *flow, const ofz_node *node, uint32_t number)
{
    return shape_of(flow, ofz_input(flow, node, number));
}

static ofz_shape linear(int64_t stride, uint32_t widening)
{
    return stride ? (ofz_shape){OFZ_LINEAR, widening, stride} : uniform;
}

static ofz_shape scaled(ofz_shape shape, int64_t factor)
{
    int64_t stride;
    if (shape.kind == OFZ_VARYING || __builtin_mul_overflow(shape.stride, factor, &stride))
        return varying;
    return linear(stride, shape.widening);
}

static ofz_shape sum(ofz_shape a, ofz_shape b)
{
    int64_t stride;
    if (a.kind == OFZ_UNIFORM || b.kind == OFZ_UNIFORM)
        return a.kind == OFZ_UNIFORM ? b : a;
    if (a.kind == OFZ_VARYING || b.kind == OFZ_VARYING || a.widening != b.widening ||
        __builtin_add_overflow(a.stride, b.stride, &stride))
        return varying;
    return linear(stride, a.widening);
}

static bool read_constant(const ofz_flow *flow, const ofz_node *node, uint32_t number,
                          int64_t *value)
{
    const ofz_definition *constant = ofz_input(flow, node, number).definition;
    *value = ofz_spirv_signed(flow->index, constant);
    return ofz_spirv_is(constant, SpvOpConstant);
}

static size_t input_size(const ofz_flow *flow, const ofz_node *node, uint32_t number)
{
    return ofz_spirv_operand(flow->index, ofz_input(flow, node, number).definition->code, 1)->size;
}

static ofz_shape of_conversion(const ofz_flow *flow, const ofz_node *node, size_t size)
{
    const ofz_shape from = input_shape(flow, node, 0);
    if (from.kind != OFZ_LINEAR)
        return varying;
    if (size <= input_size(flow, node, 0))
        return linear(from.stride, size == sizeof(uint64_t) ? from.widening : 0);
    return from.stride > 0 && from.stride <= MOST_WIDENED_STRIDE
               ? linear(from.stride, (uint32_t)(node - flow->nodes.items))
               : varying;
}

static ofz_shape of_access_chain(const ofz_flow *flow, const ofz_node *node, bool has_element)
{
    const ofz_spirv_index *index = flow->index;
    const ofz_definition *type = ofz_pointee(index, ofz_spirv_operand(index, node->code, 3));
    const bool is_interleaved = flow->nodes.items[node->variable].layout == OFZ_INTERLEAVED;
    ofz_shape shape = input_shape(flow, node, 0);
    for (uint32_t i = 1; i < node->input_count; i++) {
        const ofz_shape step = input_shape(flow, node, i);
        uint64_t member = 0;
        if (ofz_spirv_is(type, SpvOpTypeStruct))
            member = (uint16_t)ofz_spirv_integer(ofz_input(flow, node, i).definition);
        if (i > 1 || !has_element)
            type = ofz_spirv_operand(index, type->code, 2 + (uint32_t)member);
        if (step.kind != OFZ_UNIFORM &&
            (is_interleaved || input_size(flow, node, i) != sizeof(uint64_t)))
            return varying;
        shape = sum(shape, scaled(step, (int64_t)type->size));
    }
    return shape;
}

/* Of an integer of 32 or 64 bits, or a pointer, that has an input which is not uniform. */
static ofz_shape of_arithmetic(const ofz_flow *flow, const ofz_node *node, size_t size)
{
    const ofz_shape a = input_shape(flow, node, 0), b = input_shape(flow, node, 1);
    const SpvOp op = ofz_spirv_op(node->code);
    int64_t constant;
    switch (op) {
    case SpvOpIAdd:
        return sum(a, b);
    case SpvOpISub:
        return sum(a, scaled(b, -1));
    case SpvOpIMul:
        if (read_constant(flow, node, 0, &constant))
            return scaled(b, constant);
        return read_constant(flow, node, 1, &constant) ? scaled(a, constant) : varying;
    case SpvOpShiftLeftLogical:
        return read_constant(flow, node, 1, &constant) && constant >= 0 && constant < 31
                   ? scaled(a, INT64_C(1) << constant)
                   : varying;
    case SpvOpUConvert:
    case SpvOpSConvert:
        return node->result->traits & OFZ_TRAIT_SATURATED ? varying
                                                          : of_conversion(flow, node, size);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return of_access_chain(flow, node,
                               op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain);
    case SpvOpBitcast:
    case SpvOpCopyObject:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
        return input_size(flow, node, 0) == size ? a : varying;
    default:
        return varying;
    }
}

/* `axis` is 3 for all of a vector. */
static ofz_shape of_built_in(const ofz_flow *flow, uint32_t which, uint32_t axis)
{
    switch (which) {
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationId:
        return flow->options.spans_rows || axis == 3 ? varying : linear(axis == 0, 0);
    case SpvBuiltInGlobalLinearId:
        return flow->options.spans_rows ? varying : linear(1, 0);
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupLocalInvocationId:
        return linear(1, 0);
    default:
        return which >= SpvBuiltInSubgroupEqMask ? varying : uniform;
    }
}

/* Whether all the work-items that take part get the same. */
static bool collects_one_value(const ofz_node *node)
{
    const SpvOp op = ofz_spirv_op(node->code);
    if (ofz_spirv_id_words(node->code).literal)
        return ofz_spirv_word(node->code, ofz_spirv_id_words(node->code).literal) ==
               SpvGroupOperationReduce;
    return op == SpvOpControlBarrier || (op >= SpvOpGroupWaitEvents && op <= SpvOpGroupBroadcast) ||
           (op >= SpvOpGroupNonUniformAll && op <= SpvOpGroupNonUniformBallot);
}

static ofz_shape of_instruction(const ofz_flow *flow, const ofz_node *node)
{
    if (node->facts & (OFZ_FACT_ACTS_ALONE | OFZ_FACT_STOPS))
        return varying;
    if (node->facts & OFZ_FACT_COLLECTIVE)
        return collects_one_value(node) ? uniform : varying;
    const ofz_definition *pointer = ofz_spirv_operand(flow->index, node->code, 3);
    const ofz_definition *built_in =
        ofz_node_is(node, SpvOpLoad) ? ofz_find_built_in(flow->index, pointer) : NULL;
    bool is_uniform = true;
    OFZ_EACH_INPUT (input, flow, node)
        is_uniform &= shape_of(flow, *input).kind == OFZ_UNIFORM;
    if (built_in)
        return is_uniform ? of_built_in(flow, built_in->literal, 3) : varying;
    if (is_uniform || !node->result)
        return is_uniform ? uniform : varying;

    const ofz_definition *type = ofz_spirv_operand(flow->index, node->code, 1);
    if (!ofz_spirv_is(type, SpvOpTypePointer) &&
        !(ofz_spirv_is(type, SpvOpTypeInt) && type->size >= sizeof(uint32_t)))
        return varying;
    const ofz_shape shape = of_arithmetic(flow, node, type->size);
    return shape.kind == OFZ_LINEAR && type->size == sizeof(uint32_t)
               ? linear((int32_t)(uint32_t)shape.stride, 0)
               : shape;
}

static ofz_shape of_variable(const ofz_flow *flow, const ofz_node *node)
{
    const size_t alignment = ofz_variable_alignment(flow->index, node->result);
    const size_t size = OFZ_MAX(ofz_pointee(flow->index, node->result)->size, 1);
    if (node->layout == OFZ_SEPARATE)
        return linear((int64_t)((size + alignment - 1) / alignment * alignment), 0);
    return linear(node->layout == OFZ_INTERLEAVED ? node->element : 0, 0);
}

static ofz_shape find_shape(const ofz_flow *flow, ofz_node *node)
{
    if (node->kind == OFZ_NODE_VARIABLE)
        return of_variable(flow, node);
    node->is_contested = flow->next_meeting[ofz_body_of(node->block)] <= node->last_live;
    if (node->is_contested)
        return varying;
    switch (node->kind) {
    case OFZ_NODE_ARGUMENT:
        return flow->options.is_kernel ? uniform : varying;
    case OFZ_NODE_ID:
        return of_built_in(flow, ofz_input(flow, node, 0).definition->literal, node->axis);
    case OFZ_NODE_OUTCOME:
        return ofz_spirv_op(node->code) != SpvOpFunctionCall && collects_one_value(node) ? uniform
                                                                                         : varying;
    case OFZ_NODE_RETURN:
        return varying;
    default:
        return of_instruction(flow, node);
    }
}

static bool apply_move(const ofz_flow *flow, const ofz_move *move, uint32_t from, bool gives_up)
{
    ofz_node *phi = &flow->nodes.items[move->phi];
    const ofz_shape old = phi->shape, given = shape_of(flow, move->value);
    const bool agrees =
        old.kind == OFZ_UNSET || (old.kind == given.kind && old.stride == given.stride);
    if (old.kind == OFZ_UNSET)
        phi->is_contested = false;
    phi->is_contested |= flow->next_meeting[ofz_branch_of(from)] <= phi->last_live;
    phi->shape = gives_up || phi->is_contested || !agrees || given.widening ? varying : given;
    return phi->shape.kind != old.kind;
}

bool ofz_flow_update_shapes(ofz_flow *flow, bool gives_up)
{
    bool has_changed = false;
    for (uint32_t at = 0; at < flow->blocks.count; at++) {
        const ofz_block *block = &flow->blocks.items[at];
        OFZ_EACH_NODE (node, flow, block)
            if (node->kind != OFZ_NODE_PHI)
                node->shape = find_shape(flow, node);
        OFZ_EACH_EDGE (edge, flow, block)
            OFZ_EACH_MOVE (move, flow, edge)
                has_changed |= apply_move(flow, move, at, gives_up);
    }
    return has_changed;
}
