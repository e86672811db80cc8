/* What each definition needs of a device. Needs start at types and instructions, and spread to
 * whatever uses them: through types, constants and variables, and up the call graph. */
#include <spirv/unified1/OpenCL.std.h>

#include <offze/kernel/failure.h>

#include "spirv/definition.h"

/* Each local variable takes a walk of its own, so a contrived module could take quadratic time. */
enum { FREE_STEPS = 1 << 24, STEPS_PER_WORD = 16 };

/* Definitions go by their places in the index. Use 0, like definition 0, means none. */
typedef struct use {
    uint32_t user, next;
} use;

typedef struct node {
    uint32_t first_use, last_walk, next_pending;
} node;

typedef struct use_graph {
    ofz_spirv_index *index;
    node *nodes;
    OFZ_VECTOR(use) uses;
    uint32_t walk;
    size_t steps;
} use_graph;

/* Loading a pointer counts, unless unoptimised code is reloading it from a variable of its own. */
static bool makes_pointer(const ofz_spirv_index *index, const uint32_t *code)
{
    const ofz_definition *type = ofz_spirv_operand(index, code, 1);
    const ofz_definition *source = ofz_spirv_operand(index, code, 3);
    if (!(type->traits & OFZ_TRAIT_HOLDS_POINTER))
        return false;
    switch (ofz_spirv_op(code)) {
    case SpvOpConvertUToPtr:
        return true;
    case SpvOpBitcast:
        return !ofz_spirv_is(ofz_spirv_operand(index, source->code, 1), SpvOpTypePointer);
    case SpvOpLoad:
        return !ofz_spirv_is(type, SpvOpTypePointer) || !ofz_spirv_is(source, SpvOpVariable) ||
               ofz_spirv_word(source->code, 3) != SpvStorageClassFunction;
    case SpvOpFunctionParameter:
        return !ofz_spirv_is(type, SpvOpTypePointer);
    default:
        return false;
    }
}

static uint16_t atomic_needs(const ofz_spirv_index *index, const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    if (op == SpvOpAtomicFAddEXT || op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT ||
        op == SpvOpAtomicFlagTestAndSet || op == SpvOpAtomicFlagClear)
        return OFZ_NEEDS_ATOMICS;
    if (op < SpvOpAtomicLoad || op > SpvOpAtomicXor)
        return 0;
    const uint32_t *value = op == SpvOpAtomicStore ? ofz_spirv_operand(index, code, 4)->code : code;
    bool is_wide = ofz_spirv_operand(index, value, 1)->size == 8;
    return OFZ_NEEDS_ATOMICS | (is_wide ? OFFZE_FEATURE_INT64_ATOMICS : 0);
}

static uint16_t built_in_needs(uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInGlobalOffset:
        return 0;
    case SpvBuiltInGlobalLinearId:
        return OFZ_NEEDS_RANGE | OFZ_NEEDS_SECOND_ID | OFZ_NEEDS_THIRD_ID;
    case SpvBuiltInGlobalSize:
    case SpvBuiltInWorkDim:
        return OFZ_NEEDS_RANGE;
    default:
        return OFZ_NEEDS_GROUP;
    }
}

/* Of an instruction that may take a component from the global id. */
static uint16_t id_needs(const ofz_spirv_index *index, const uint32_t *code)
{
    enum { SOURCE = 3, COMPONENT };
    const ofz_definition *load = ofz_spirv_operand(index, code, SOURCE);
    const ofz_definition *variable = ofz_spirv_operand(index, load->code, SOURCE);
    if (!ofz_spirv_is(load, SpvOpLoad) || !(variable->traits & OFZ_TRAIT_BUILT_IN) ||
        variable->literal != SpvBuiltInGlobalInvocationId)
        return 0;
    if (ofz_spirv_op(code) == SpvOpVectorExtractDynamic)
        return OFZ_NEEDS_SECOND_ID | OFZ_NEEDS_THIRD_ID;
    const uint32_t axis =
        ofz_spirv_op(code) == SpvOpCompositeExtract ? ofz_spirv_word(code, COMPONENT) : 0;
    return axis == 1 ? OFZ_NEEDS_SECOND_ID : axis == 2 ? OFZ_NEEDS_THIRD_ID : 0;
}

static bool involves_group(const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    return op == SpvOpControlBarrier || op == SpvOpControlBarrierArriveINTEL ||
           (op == SpvOpTypePointer && ofz_spirv_word(code, 2) == SpvStorageClassWorkgroup) ||
           (op >= SpvOpGroupAsyncCopy && op <= SpvOpGroupSMax) ||
           (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
           (op >= SpvOpSubgroupBallotKHR && op <= SpvOpSubgroupReadInvocationKHR) ||
           (op >= SpvOpSubgroupShuffleINTEL && op <= SpvOpSubgroupImageMediaBlockWriteINTEL) ||
           (op >= SpvOpGroupIMulKHR && op <= SpvOpGroupLogicalXorKHR);
}

/* What the instruction can tell of the launch. A function that the driver provides can tell all. */
static uint16_t launch_needs(const ofz_spirv_index *index, const uint32_t *code)
{
    const ofz_definition *result = ofz_spirv_operand(index, code, 2);
    if (result->code == code && result->traits & OFZ_TRAIT_BUILT_IN)
        return built_in_needs(result->literal);
    if (result->code == code && result->traits & OFZ_TRAIT_IMPORTED)
        return OFZ_NEEDS_GROUP | OFZ_NEEDS_RANGE;
    if (ofz_spirv_op(code) == SpvOpVariable && result->name &&
        strcmp(result->name, OFFZE_DETAIL_FAILURE) == 0)
        return OFZ_NEEDS_FAILURE;
    if (ofz_spirv_word(code, 4) == OpenCLstd_Printf && ofz_spirv_calls_library(index, code))
        return OFZ_NEEDS_PRINTF;
    return involves_group(code) ? OFZ_NEEDS_GROUP : 0;
}

/* A pointer to half needs nothing; only a half value does. */
static uint16_t own_needs(const ofz_spirv_index *index, const uint32_t *code)
{
    uint16_t needs = atomic_needs(index, code) | launch_needs(index, code) | id_needs(index, code);
    if (ofz_spirv_op(code) == SpvOpTypeFloat && ofz_spirv_word(code, 2) == 64)
        needs |= OFFZE_FEATURE_FP64;
    if (ofz_spirv_result_position(code) == 2 &&
        ofz_spirv_operand(index, code, 1)->traits & OFZ_TRAIT_HOLDS_HALF)
        needs |= OFFZE_FEATURE_FP16;
    if (makes_pointer(index, code))
        needs |= OFZ_NEEDS_POINTER_FOLLOWING;
    return needs;
}

static offze_status add_use(use_graph *graph, const ofz_definition *used,
                            const ofz_definition *user)
{
    const ofz_definition *first = graph->index->definitions;
    node *target = &graph->nodes[used - first];
    use added = {(uint32_t)(user - first), target->first_use};
    if (used == user || used == first || graph->uses.items[added.next].user == added.user)
        return OFFZE_OK;
    target->first_use = (uint32_t)graph->uses.count;
    return ofz_vector_push(&graph->uses, added);
}

static offze_status add_uses(use_graph *graph, const uint32_t *code, ofz_definition *user)
{
    const ofz_spirv_index *index = graph->index;
    SpvOp op = ofz_spirv_op(code);
    const ofz_definition *third = ofz_spirv_operand(index, code, 3);
    if (ofz_spirv_is_debug_info(index, code))
        return OFFZE_OK;
    if (op == SpvOpFunctionCall && !ofz_spirv_is(third, SpvOpFunction))
        return ofz_spirv_truncated("function %u is called but missing", ofz_spirv_word(code, 3));
    user->needs |= own_needs(index, code);
    ofz_id_words ids = ofz_spirv_id_words(code);
    for (uint32_t i = 1; i < ids.end; i++)
        if (i != ids.literal)
            OFZ_TRY(add_use(graph, ofz_spirv_operand(index, code, i)->owner, user));
    return OFFZE_OK;
}

static offze_status find_uses(use_graph *graph)
{
    OFZ_TRY(ofz_vector_push(&graph->uses, (use){0}));
    ofz_definition *user = NULL;
    OFZ_EACH_INSTRUCTION (code, graph->index->module) {
        uint32_t result = ofz_spirv_result_position(code);
        if (!user && result)
            user = ofz_spirv_operand(graph->index, code, result);
        if (!user)
            continue;
        OFZ_TRY(add_uses(graph, code, user));
        if (!ofz_spirv_is(user, SpvOpFunction) || ofz_spirv_op(code) == SpvOpFunctionEnd)
            user = NULL;
    }
    return OFFZE_OK;
}

/* Adds to every direct or indirect user that the present walk has not reached yet. */
static void spread(use_graph *graph, uint32_t start, uint16_t needs, size_t local_bytes,
                   size_t private_bytes)
{
    node *nodes = graph->nodes;
    if (nodes[start].last_walk == graph->walk)
        return;
    nodes[start].last_walk = graph->walk;
    nodes[start].next_pending = 0;
    for (uint32_t pending = start; pending;) {
        ofz_definition *reached = &graph->index->definitions[pending];
        reached->needs |= needs;
        if (ofz_spirv_is(reached, SpvOpFunction)) {
            reached->size += local_bytes;
            reached->private_bytes += private_bytes;
        }
        const use *edge = &graph->uses.items[nodes[pending].first_use];
        pending = nodes[pending].next_pending;
        for (; edge->user; edge = &graph->uses.items[edge->next], graph->steps++) {
            node *user = &nodes[edge->user];
            if (user->last_walk == graph->walk)
                continue;
            user->last_walk = graph->walk;
            user->next_pending = pending;
            pending = edge->user;
        }
    }
}

static void spread_needs(use_graph *graph)
{
    const ofz_spirv_index *index = graph->index;
    unsigned left = OFZ_ALL_FEATURES | OFZ_NEEDS_POINTER_FOLLOWING | OFZ_NEEDS_ATOMICS |
                    OFZ_NEEDS_PRINTF | OFZ_NEEDS_GROUP | OFZ_NEEDS_RANGE | OFZ_NEEDS_FAILURE |
                    OFZ_NEEDS_SECOND_ID | OFZ_NEEDS_THIRD_ID;
    for (; left; left &= left - 1) {
        uint16_t need = (uint16_t)(left & -left);
        graph->walk++;
        for (uint32_t i = 1; i < index->definition_count; i++)
            if (index->definitions[i].needs & need)
                spread(graph, i, need, 0, 0);
    }
}

static offze_status spread_variable_sizes(use_graph *graph)
{
    const ofz_spirv_index *index = graph->index;
    size_t most_steps = FREE_STEPS + STEPS_PER_WORD * index->module->word_count;
    for (uint32_t i = 1; i < index->definition_count; i++) {
        const uint32_t *code = index->definitions[i].code;
        bool is_local = ofz_spirv_word(code, 3) == SpvStorageClassWorkgroup;
        if (ofz_spirv_op(code) != SpvOpVariable ||
            (!is_local && ofz_spirv_word(code, 3) != SpvStorageClassFunction))
            continue;
        const ofz_definition *pointer = ofz_spirv_operand(index, code, 1);
        const ofz_definition *type = ofz_spirv_operand(index, pointer->code, 3);
        if (ofz_spirv_is(type, SpvOpFunction))
            return ofz_spirv_damaged("local variable %u has no type", code[2]);
        if (!is_local && type->size <= OFZ_SPIRV_REGISTER_BYTES)
            continue;
        graph->walk++;
        uint32_t owner = (uint32_t)(index->definitions[i].owner - index->definitions);
        spread(graph, owner, 0, is_local ? type->size : 0, is_local ? 0 : type->size);
        if (graph->steps > most_steps)
            return ofz_spirv_too_large("following its local variables takes over %zu steps",
                                       most_steps);
    }
    return OFFZE_OK;
}

offze_status ofz_spirv_trace_needs(ofz_spirv_index *index)
{
    use_graph graph = {.index = index, .nodes = calloc(index->definition_count, sizeof(node))};
    offze_status status = graph.nodes ? find_uses(&graph) : ofz_out_of_memory();
    if (status == OFFZE_OK) {
        spread_needs(&graph);
        status = spread_variable_sizes(&graph);
    }
    free(graph.nodes);
    ofz_vector_free(&graph.uses);
    return status;
}
