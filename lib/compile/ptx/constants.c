/* Keeping specialization constants open through LLVM, which knows only their defaults. */
#include <limits.h>
#include <string.h>

#include <spirv/unified1/spirv.h>

#include "base/vector.h"
#include "compile/ptx/lower.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3, IDS_PER_CONSTANT = 4, NAME_WORDS = 20 };

typedef struct specialization {
    uint32_t target, id;
} specialization;

typedef struct rewriter {
    FILE *out;
    OFZ_VECTOR(specialization) specializations;
    OFZ_VECTOR(const uint32_t *) number_types;
    uint32_t next_id;
} rewriter;

#define WRITE(out, opcode, ...)                                                                    \
    write_instruction(out, opcode, (uint32_t[]){__VA_ARGS__},                                      \
                      sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))

static void write_instruction(FILE *out, SpvOp opcode, const uint32_t *operands, size_t count)
{
    uint32_t first = (uint32_t)(count + 1) << SpvWordCountShift | opcode;
    fwrite(&first, sizeof first, 1, out);
    fwrite(operands, sizeof *operands, count, out);
}

static SpvOp opcode_of(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static size_t length_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static bool gives_an_id(const uint32_t *instruction)
{
    return opcode_of(instruction) == SpvOpDecorate && length_of(instruction) == 4 &&
           instruction[2] == SpvDecorationSpecId;
}

static const specialization *find_specialization(const rewriter *state, const uint32_t *instruction)
{
    SpvOp opcode = opcode_of(instruction);
    if (opcode < SpvOpSpecConstantTrue || opcode > SpvOpSpecConstant || length_of(instruction) < 3)
        return NULL;
    OFZ_EACH (found, &state->specializations)
        if (found->target == instruction[2])
            return found;
    return NULL;
}

static unsigned long long default_of(const uint32_t *constant)
{
    if (length_of(constant) == 3)
        return opcode_of(constant) == SpvOpSpecConstantTrue;
    return constant[3] | (length_of(constant) > 4 ? (unsigned long long)constant[4] << 32 : 0);
}

/* NULL for bool. */
static const uint32_t *find_number_type(const rewriter *state, uint32_t type)
{
    OFZ_EACH (declaration, &state->number_types)
        if ((*declaration)[1] == type)
            return *declaration;
    return NULL;
}

/* The variable's name carries the id, the size and the default to the PTX. */
static void write_import(FILE *out, uint32_t variable, uint32_t id, uint32_t size,
                         unsigned long long value)
{
    uint32_t operands[2 + NAME_WORDS + 1] = {variable, SpvDecorationLinkageAttributes};
    char *name = (char *)&operands[2];
    snprintf(name, NAME_WORDS * sizeof(uint32_t), OFZ_IR_CONSTANT "%u_%u_%llx_%u", id, size, value,
             variable);
    size_t end = 2 + strlen(name) / sizeof(uint32_t) + 1;
    operands[end] = SpvLinkageTypeImport;
    write_instruction(out, SpvOpDecorate, operands, end + 1);
}

/* The result breaks SPIR-V's rules on order and on unique types, which llvm-spirv does not mind. */
static void write_open_constant(rewriter *state, const uint32_t *constant, uint32_t id)
{
    FILE *out = state->out;
    uint32_t type = constant[1];
    uint32_t result = constant[2];
    const uint32_t *number = find_number_type(state, type);
    uint32_t width = number ? number[2] : CHAR_BIT;
    uint32_t integer = state->next_id++;
    uint32_t pointer = state->next_id++;
    uint32_t variable = state->next_id++;
    uint32_t bits = state->next_id++;
    write_import(out, variable, id, width / CHAR_BIT, default_of(constant));
    WRITE(out, SpvOpTypeInt, integer, width, 0);
    WRITE(out, SpvOpTypePointer, pointer, SpvStorageClassCrossWorkgroup, integer);
    WRITE(out, SpvOpVariable, pointer, variable, SpvStorageClassCrossWorkgroup);
    if (number && opcode_of(number) == SpvOpTypeFloat) {
        WRITE(out, SpvOpSpecConstantOp, integer, bits, SpvOpConvertPtrToU, variable);
        WRITE(out, SpvOpSpecConstantOp, type, result, SpvOpBitcast, bits);
    } else {
        WRITE(out, SpvOpSpecConstantOp, type, result, SpvOpConvertPtrToU, variable);
    }
}

static offze_status survey(rewriter *state, const uint32_t *at, const uint32_t *end)
{
    for (; at < end; at += length_of(at)) {
        if (gives_an_id(at))
            OFZ_TRY(ofz_vector_push(&state->specializations, (specialization){at[1], at[3]}));
        else if ((opcode_of(at) == SpvOpTypeInt || opcode_of(at) == SpvOpTypeFloat) &&
                 length_of(at) >= 3)
            OFZ_TRY(ofz_vector_push(&state->number_types, at));
    }
    return OFFZE_OK;
}

static void rewrite(rewriter *state, const uint32_t *words, size_t count)
{
    uint32_t header[HEADER_WORDS];
    memcpy(header, words, sizeof header);
    state->next_id = header[BOUND_WORD];
    header[BOUND_WORD] += IDS_PER_CONSTANT * (uint32_t)state->specializations.count;
    fwrite(header, sizeof header, 1, state->out);
    for (const uint32_t *at = words + HEADER_WORDS; at < words + count; at += length_of(at)) {
        const specialization *constant = find_specialization(state, at);
        if (constant)
            write_open_constant(state, at, constant->id);
        else if (!gives_an_id(at))
            fwrite(at, sizeof *at, length_of(at), state->out);
    }
}

offze_status ofz_spirv_write_with_open_constants(FILE *out, const uint32_t *words, size_t count)
{
    rewriter state = {.out = out};
    offze_status status = survey(&state, words + HEADER_WORDS, words + count);
    if (status == OFFZE_OK)
        rewrite(&state, words, count);
    ofz_vector_free(&state.specializations);
    ofz_vector_free(&state.number_types);
    return status;
}
