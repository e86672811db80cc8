/* PoCL 3's wrappers for SPIR have no half_ functions, mem_fence or wait_group_events. Worse, many
 * lose a vector argument that the processor's ABI passes in memory, and silently return garbage.
 * With AVX-512, PoCL 5's lose every argument of 128 bytes. */
#include <spirv/unified1/OpenCL.std.h>

#include "base/file.h"
#include "compile/cpu/lower.h"
#include "spirv/index.h"

/* The words of an OpExtInst. */
enum { TYPE = 1, RESULT, SET, FUNCTION, FIRST_OPERAND, MAX_WORDS = FIRST_OPERAND + 4 };

/* Every processor passes a vector of this size in a register. */
enum { SAFE_VECTOR_BYTES = 16, WIDEST_REGISTER_BYTES = 64, MAX_LANES = 16, SIZE_BITS = 64 };

typedef OFZ_VECTOR(uint32_t) words;

typedef struct rewriter {
    ofz_spirv_index index;
    words declarations, functions;
    uint32_t next_id, size_type;
    offze_status status; /* of the first failure to grow */
} rewriter;

static void append(rewriter *job, words *section, const uint32_t *code, size_t length)
{
    for (size_t i = 0; i < length && job->status == OFFZE_OK; i++)
        job->status = ofz_vector_push(section, code[i]);
}

static void emit(rewriter *job, words *section, SpvOp op, const uint32_t *operands, size_t count)
{
    append(job, section, &(uint32_t){(uint32_t)(count + 1) << SpvWordCountShift | op}, 1);
    append(job, section, operands, count);
}

/* Emits an instruction that has the new id as its operand `result`, and returns that id. */
static uint32_t define(rewriter *job, words *section, SpvOp op, size_t result, uint32_t *operands,
                       size_t count)
{
    operands[result] = job->next_id++;
    emit(job, section, op, operands, count);
    return operands[result];
}

#define LIST(...) (uint32_t[]){__VA_ARGS__}, OFZ_COUNT(((uint32_t[]){__VA_ARGS__}))
#define NEW_TYPE(job, op, ...) define(job, &(job)->declarations, op, 0, LIST(0, __VA_ARGS__))
#define NEW_VALUE(job, op, type, ...)                                                              \
    define(job, &(job)->functions, op, 1, LIST(type, 0, __VA_ARGS__))

static uint32_t new_index(rewriter *job, uint32_t value)
{
    if (!job->size_type)
        job->size_type = NEW_TYPE(job, SpvOpTypeInt, SIZE_BITS, 0);
    return define(job, &job->declarations, SpvOpConstant, 1, LIST(job->size_type, 0, value, 0));
}

static const ofz_definition *type_of(const rewriter *job, const uint32_t *code, uint32_t position)
{
    return ofz_spirv_operand(&job->index, ofz_spirv_operand(&job->index, code, position)->code,
                             TYPE);
}

static uint32_t component_of(const ofz_definition *vector)
{
    return ofz_spirv_word(vector->code, 2);
}

/* 0 unless the type is a vector that may be passed in memory. */
static uint32_t unsafe_lanes(const ofz_definition *type)
{
    uint32_t lanes = ofz_spirv_word(type->code, 3);
    bool is_wide = ofz_spirv_is(type, SpvOpTypeVector) && type->size > SAFE_VECTOR_BYTES;
    return is_wide && lanes <= MAX_LANES ? lanes : 0;
}

/* One lane of an operand that is a vector or points to one; otherwise the operand itself. */
static uint32_t lane_of(rewriter *job, const uint32_t *code, uint32_t position, uint32_t lane)
{
    const ofz_definition *type = type_of(job, code, position);
    if (ofz_spirv_is(type, SpvOpTypeVector))
        return NEW_VALUE(job, SpvOpCompositeExtract, component_of(type), code[position], lane);
    if (!ofz_spirv_is(type, SpvOpTypePointer))
        return code[position];
    uint32_t component = component_of(ofz_spirv_operand(&job->index, type->code, 3));
    uint32_t pointer = NEW_TYPE(job, SpvOpTypePointer, ofz_spirv_word(type->code, 2), component);
    uint32_t index = new_index(job, lane);
    return NEW_VALUE(job, SpvOpInBoundsAccessChain, pointer, code[position], index);
}

/* A vector's select looks at the top bit of a 64-bit lane, and a scalar's at all of them. */
static uint32_t top_bit_of(rewriter *job, uint32_t lane)
{
    uint32_t distance = new_index(job, SIZE_BITS - 1);
    return NEW_VALUE(job, SpvOpShiftRightLogical, job->size_type, lane, distance);
}

/* By insertions, since llvm-spirv constructs composites only of constants. */
static void call_by_lane(rewriter *job, const uint32_t *code, uint32_t lanes)
{
    uint32_t call[MAX_WORDS], length = ofz_spirv_length(code);
    memcpy(call, code, length * sizeof *code);
    call[TYPE] = component_of(ofz_spirv_operand(&job->index, code, TYPE));
    uint32_t vector = define(job, &job->declarations, SpvOpUndef, 1, LIST(code[TYPE], 0));
    for (uint32_t lane = 0; lane < lanes; lane++) {
        for (uint32_t position = FIRST_OPERAND; position < length; position++)
            call[position] = lane_of(job, code, position, lane);
        if (call[FUNCTION] == OpenCLstd_Select)
            call[length - 1] = top_bit_of(job, call[length - 1]);
        uint32_t value = define(job, &job->functions, SpvOpExtInst, 1, &call[1], length - 1);
        uint32_t result = lane + 1 < lanes ? job->next_id++ : code[RESULT];
        emit(job, &job->functions, SpvOpCompositeInsert,
             LIST(code[TYPE], result, value, vector, lane));
        vector = result;
    }
}

/* The operands are the data, an offset in vectors, a pointer, and perhaps a rounding mode. */
static void store_halves_by_lane(rewriter *job, const uint32_t *code, uint32_t lanes)
{
    enum { DATA = FIRST_OPERAND, OFFSET, ROUNDING = OFFSET + 2 };
    uint32_t call[MAX_WORDS], length = ofz_spirv_length(code);
    memcpy(call, code, length * sizeof *code);
    call[FUNCTION] = length > ROUNDING ? OpenCLstd_Vstore_half_r : OpenCLstd_Vstore_half;
    bool is_padded = lanes == 3 && code[FUNCTION] >= OpenCLstd_Vstorea_halfn;
    uint32_t stride = new_index(job, lanes + is_padded);
    uint32_t start = NEW_VALUE(job, SpvOpIMul, job->size_type, code[OFFSET], stride);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t index = new_index(job, lane);
        call[DATA] = lane_of(job, code, DATA, lane);
        call[OFFSET] = NEW_VALUE(job, SpvOpIAdd, job->size_type, start, index);
        define(job, &job->functions, SpvOpExtInst, 1, &call[1], length - 1);
    }
}

/* The operands are the data, an offset in vectors, and a pointer. */
static void store_by_lane(rewriter *job, const uint32_t *code, uint32_t lanes)
{
    enum { DATA = FIRST_OPERAND, OFFSET, POINTER };
    uint32_t pointer_type = ofz_spirv_word(type_of(job, code, POINTER)->code, 1);
    uint32_t stride = new_index(job, lanes);
    uint32_t start = NEW_VALUE(job, SpvOpIMul, job->size_type, code[OFFSET], stride);
    uint32_t first = NEW_VALUE(job, SpvOpPtrAccessChain, pointer_type, code[POINTER], start);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t index = new_index(job, lane), value = lane_of(job, code, DATA, lane);
        uint32_t place = NEW_VALUE(job, SpvOpPtrAccessChain, pointer_type, first, index);
        emit(job, &job->functions, SpvOpStore, LIST(place, value));
    }
}

/* PoCL's mad is never fused, and clang makes one of every a * b + c. These two may be. */
static void multiply_and_add(rewriter *job, const uint32_t *code)
{
    const uint32_t *operands = &code[FIRST_OPERAND];
    uint32_t product = NEW_VALUE(job, SpvOpFMul, code[TYPE], operands[0], operands[1]);
    emit(job, &job->functions, SpvOpFAdd, LIST(code[TYPE], code[RESULT], product, operands[2]));
    const uint32_t fusible[] = {product, code[RESULT]};
    for (size_t i = 0; i < OFZ_COUNT(fusible); i++)
        emit(job, &job->declarations, SpvOpDecorate,
             LIST(fusible[i], SpvDecorationFPFastMathMode,
                  SpvFPFastMathModeAllowContractFastINTELMask));
}

/* The math functions are numbered first. Those of an instruction or two are inlined, and safe. */
static bool works_by_lane(uint32_t function)
{
    static const uint32_t inlined[] = {OpenCLstd_Fma,          OpenCLstd_Fabs,
                                       OpenCLstd_Fmax,         OpenCLstd_Fmin,
                                       OpenCLstd_Sqrt,         OpenCLstd_Rsqrt,
                                       OpenCLstd_Native_sqrt,  OpenCLstd_Native_rsqrt,
                                       OpenCLstd_Native_recip, OpenCLstd_Native_divide};
    for (size_t i = 0; i < OFZ_COUNT(inlined); i++)
        if (function == inlined[i])
            return false;
    return function <= OpenCLstd_Native_tan || function == OpenCLstd_SAbs_diff ||
           function == OpenCLstd_UAbs_diff;
}

/* The math, common and integer functions, and the two that select. */
static bool is_componentwise(uint32_t function)
{
    return function <= OpenCLstd_Sign || function == OpenCLstd_Bitselect ||
           function == OpenCLstd_Select ||
           (function >= OpenCLstd_SAbs && function <= OpenCLstd_UMul24) ||
           (function >= OpenCLstd_UAbs && function <= OpenCLstd_UMad_hi);
}

static bool stores_halves(uint32_t function)
{
    return function == OpenCLstd_Vstore_halfn || function == OpenCLstd_Vstore_halfn_r ||
           function == OpenCLstd_Vstorea_halfn || function == OpenCLstd_Vstorea_halfn_r;
}

/* The native_ functions are listed in the same order, and PoCL's are more exact than half_ needs.
 */
static uint32_t without_half_precision(uint32_t function)
{
    bool is_half = function >= OpenCLstd_Half_cos && function <= OpenCLstd_Half_tan;
    return is_half ? function - OpenCLstd_Half_cos + OpenCLstd_Native_cos : function;
}

static void rewrite_built_in(rewriter *job, const uint32_t *original)
{
    uint32_t code[MAX_WORDS] = {0}, length = ofz_spirv_length(original);
    memcpy(code, original, length * sizeof *code);
    code[FUNCTION] = without_half_precision(code[FUNCTION]);
    uint32_t result_lanes = unsafe_lanes(ofz_spirv_operand(&job->index, code, TYPE));
    uint32_t data_lanes = unsafe_lanes(type_of(job, code, FIRST_OPERAND));
    bool is_widest = data_lanes && type_of(job, code, FIRST_OPERAND)->size > WIDEST_REGISTER_BYTES;
    if (code[FUNCTION] == OpenCLstd_Mad)
        multiply_and_add(job, code);
    else if (result_lanes &&
             (works_by_lane(code[FUNCTION]) || (is_widest && is_componentwise(code[FUNCTION]))))
        call_by_lane(job, code, result_lanes);
    else if (is_widest && code[FUNCTION] == OpenCLstd_Vstoren)
        store_by_lane(job, code, data_lanes);
    else if (data_lanes && stores_halves(code[FUNCTION]))
        store_halves_by_lane(job, code, data_lanes);
    else
        append(job, &job->functions, code, length);
}

/* PoCL's group copies are done, by one work-item, when they return: the others need only meet it.
 */
static void wait_with_barrier(rewriter *job, const uint32_t *code)
{
    const uint32_t scope = ofz_spirv_word(code, 1),
                   all_memory = SpvMemorySemanticsSequentiallyConsistentMask |
                                SpvMemorySemanticsWorkgroupMemoryMask |
                                SpvMemorySemanticsCrossWorkgroupMemoryMask;
    uint32_t type = ofz_spirv_word(type_of(job, code, 1)->code, 1);
    uint32_t semantics =
        define(job, &job->declarations, SpvOpConstant, 1, LIST(type, 0, all_memory));
    emit(job, &job->functions, SpvOpControlBarrier, LIST(scope, scope, semantics));
}

static bool is_built_in(const rewriter *job, const uint32_t *code)
{
    return ofz_spirv_op(code) == SpvOpExtInst && ofz_spirv_length(code) <= MAX_WORDS &&
           strcmp(ofz_spirv_text(ofz_spirv_operand(&job->index, code, SET)->code, 2),
                  "OpenCL.std") == 0;
}

/* PoCL gives the work-items of a group one copy of a struct parameter between them. So one that may
 * be written gets a new id, and its old id goes to a variable that starts as a copy. This gives the
 * new id, or 0 for any other definition. */
static uint32_t original_of(const rewriter *job, const ofz_definition *parameter)
{
    if (!ofz_spirv_is(parameter, SpvOpFunctionParameter) ||
        (parameter->traits & (OFZ_TRAIT_BY_VALUE | OFZ_TRAIT_NO_WRITE)) != OFZ_TRAIT_BY_VALUE)
        return 0;
    return job->index.module->words[OFZ_SPIRV_BOUND_WORD] +
           (uint32_t)(parameter - job->index.definitions);
}

/* The definition, name and decorations go to the original; the copy needs only the alignment. */
static void append_for_original(rewriter *job, words *section, const uint32_t *code)
{
    SpvOp op = ofz_spirv_op(code);
    uint32_t position =
        op == SpvOpFunctionParameter ? RESULT : op == SpvOpName || op == SpvOpDecorate;
    uint32_t original =
        position ? original_of(job, ofz_spirv_operand(&job->index, code, position)) : 0;
    size_t start = section->count;
    append(job, section, code, ofz_spirv_length(code));
    if (!original || job->status != OFFZE_OK)
        return;
    section->items[start + position] = original;
    if (op == SpvOpDecorate && ofz_spirv_word(code, 2) == SpvDecorationAlignment)
        append(job, section, code, ofz_spirv_length(code));
}

/* After a label. A function's parameters are the definitions just before its first. */
static void copy_parameters(rewriter *job, const uint32_t *label)
{
    const ofz_definition *parameter = ofz_spirv_operand(&job->index, label, 1);
    while (ofz_spirv_is(--parameter, SpvOpFunctionParameter)) {
        const uint32_t *code = parameter->code, original = original_of(job, parameter);
        if (!original)
            continue;
        const uint32_t *pointer = ofz_spirv_operand(&job->index, code, TYPE)->code;
        uint32_t size = new_index(job, (uint32_t)ofz_spirv_operand(&job->index, pointer, 3)->size);
        emit(job, &job->functions, SpvOpVariable,
             LIST(code[TYPE], code[RESULT], SpvStorageClassFunction));
        emit(job, &job->functions, SpvOpCopyMemorySized, LIST(code[RESULT], original, size));
    }
}

static offze_status rewrite(rewriter *job, const ofz_spirv *module)
{
    OFZ_TRY(ofz_spirv_index_build(module, &job->index));
    words *section = &job->declarations;
    job->next_id = module->words[OFZ_SPIRV_BOUND_WORD] + (uint32_t)job->index.definition_count + 1;
    append(job, section, module->words, OFZ_SPIRV_HEADER_WORDS);
    OFZ_EACH_INSTRUCTION (code, module) {
        if (ofz_spirv_op(code) == SpvOpFunction)
            section = &job->functions;
        if (ofz_spirv_op(code) == SpvOpTypeInt && ofz_spirv_word(code, 2) == SIZE_BITS)
            job->size_type = code[1];
        if (is_built_in(job, code))
            rewrite_built_in(job, code);
        else if (ofz_spirv_op(code) == SpvOpGroupWaitEvents)
            wait_with_barrier(job, code);
        else if (ofz_spirv_op(code) != SpvOpMemoryBarrier) /* PoCL's own mem_fence is empty */
            append_for_original(job, section, code);
        if (ofz_spirv_op(code) == SpvOpLabel)
            copy_parameters(job, code);
    }
    append(job, &job->declarations, job->functions.items, job->functions.count);
    OFZ_TRY(job->status);
    job->declarations.items[OFZ_SPIRV_BOUND_WORD] = job->next_id;
    return OFFZE_OK;
}

offze_status ofz_write_spirv_for_pocl(const ofz_spirv *module, const char *path)
{
    rewriter job = {0};
    offze_status status = rewrite(&job, module);
    if (status == OFFZE_OK)
        status =
            ofz_file_write(path, job.declarations.items, job.declarations.count * sizeof(uint32_t));
    ofz_spirv_index_free(&job.index);
    ofz_vector_free(&job.declarations);
    ofz_vector_free(&job.functions);
    return status;
}
