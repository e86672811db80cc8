/* clang reaches a run of bit-fields as one integer, of as many bytes as the run has: 24 bits, or
 * 136. SPIR-V has only 8, 16, 32 and 64. So such a value becomes limbs of 64 bits, the lowest
 * first, with zeros above its width, and memory is read and written in pieces. Only the operations
 * that bit-fields need are known. Arithmetic on a _BitInt is refused. */
#include "compile/passes/pass.h"

enum { LIMB = 64 };

typedef struct splitter {
    const ofz_program *program;
    ofz_cursor at;
    ofz_inst *limb; /* the type */
} splitter;

static unsigned width_of(const ofz_inst *value)
{
    return (unsigned)value->type->number_type->width;
}

static bool is_odd_type(const ofz_inst *type)
{
    const uint64_t width = type && type->op == SpvOpTypeInt ? type->number_type->width : LIMB;
    return width != 8 && width != 16 && width != 32 && width != LIMB;
}

static size_t limbs_in(unsigned width)
{
    return (width + LIMB - 1) / LIMB;
}

static ofz_inst *number(const splitter *self, uint64_t value)
{
    return ofz_int_constant(self->at.draft, LIMB, value);
}

static ofz_inst *combine(const splitter *self, SpvOp op, ofz_inst *a, ofz_inst *b)
{
    return OFZ_EMIT(self->at, op, self->limb, a, b);
}

static ofz_inst *shift(const splitter *self, SpvOp op, ofz_inst *limb, unsigned bits)
{
    return bits ? combine(self, op, limb, number(self, bits)) : limb;
}

static ofz_inst *resize(const splitter *self, ofz_inst *value, ofz_inst *type)
{
    return value->type == type ? value : OFZ_EMIT(self->at, SpvOpUConvert, type, value);
}

/* Of any integer. A value of an odd width that is no constant has its limbs as its `data`. */
static ofz_inst *limb_of(const splitter *self, ofz_inst *value, size_t index)
{
    const unsigned width = width_of(value);
    if (index >= limbs_in(width) || value->op == SpvOpUndef || value->op == SpvOpConstantNull)
        return number(self, 0);
    if (value->op != SpvOpConstant)
        return is_odd_type(value->type) ? ((ofz_inst **)value->data)[index]
                                        : resize(self, value, self->limb);
    const unsigned spare = width < (index + 1) * LIMB ? LIMB - width % LIMB : 0;
    return number(self,
                  index < value->count ? value->operands[index].literal << spare >> spare : 0);
}

/* The same, with copies of the sign above its width. */
static ofz_inst *signed_limb_of(const splitter *self, ofz_inst *value, size_t index)
{
    const size_t top = limbs_in(width_of(value)) - 1;
    const unsigned spare = -width_of(value) % LIMB;
    if (index < top)
        return limb_of(self, value, index);
    ofz_inst *limb = shift(self, SpvOpShiftLeftLogical, limb_of(self, value, top), spare);
    return shift(self, SpvOpShiftRightArithmetic, limb, index == top ? spare : LIMB - 1);
}

/* The 64 bits of a value from bit `start` on, which is negative for a shift to the left. */
static ofz_inst *window(const splitter *self, ofz_inst *value, int64_t start, bool is_signed)
{
    const unsigned offset = (unsigned)((uint64_t)start % LIMB);
    const int64_t first = (start - offset) / LIMB;
    ofz_inst *parts[2] = {NULL, NULL};
    for (int i = 0; i <= (offset > 0); i++)
        parts[i] = first + i < 0
                       ? number(self, 0)
                       : (is_signed ? signed_limb_of : limb_of)(self, value, (size_t)(first + i));
    ofz_inst *low = shift(self, SpvOpShiftRightLogical, parts[0], offset);
    return offset ? combine(self, SpvOpBitwiseOr, low,
                            shift(self, SpvOpShiftLeftLogical, parts[1], LIMB - offset))
                  : low;
}

/* Reads a limb from memory, or writes one if `stored` is not NULL. */
static ofz_inst *move_limb(const splitter *self, const ofz_inst *inst, unsigned width, size_t index,
                           ofz_inst *stored)
{
    ofz_draft *draft = self->at.draft;
    const uint64_t flags =
        (stored ? inst->store->access : inst->load->access) | SpvMemoryAccessAlignedMask;
    const uint64_t alignment = OFZ_MAX(stored ? inst->store->alignment : inst->load->alignment, 1);
    const uint64_t storage = inst->load->pointer->type->pointer_type->storage;
    ofz_inst *to_bytes = ofz_pointer_type(draft, storage, ofz_int_type(draft, 8));
    ofz_inst *bytes = ofz_cast_pointer(self->at, inst->load->pointer, to_bytes),
             *limb = number(self, 0);
    const unsigned start = (unsigned)index * LIMB, end = OFZ_MIN((width + 7) / 8 * 8, start + LIMB);
    for (unsigned bit = start, size = LIMB; bit < end; bit += size) {
        while (bit + size > end)
            size /= 2;
        ofz_inst *type = ofz_int_type(draft, size);
        ofz_inst *place =
            OFZ_EMIT(self->at, SpvOpInBoundsPtrAccessChain, to_bytes, bytes, number(self, bit / 8));
        place = ofz_cast_pointer(self->at, place, ofz_pointer_type(draft, storage, type));
        ofz_inst *aligned = ofz_number((alignment | bit / 8) & -(alignment | bit / 8));
        if (stored) {
            ofz_inst *piece =
                resize(self, shift(self, SpvOpShiftRightLogical, stored, bit - start), type);
            OFZ_EMIT(self->at, SpvOpStore, NULL, place, piece, ofz_number(flags), aligned);
        } else {
            ofz_inst *piece =
                OFZ_EMIT(self->at, SpvOpLoad, type, place, ofz_number(flags), aligned);
            piece =
                shift(self, SpvOpShiftLeftLogical, resize(self, piece, self->limb), bit - start);
            limb = combine(self, SpvOpBitwiseOr, limb, piece);
        }
    }
    return limb;
}

static _Noreturn void refuse(const splitter *self, const ofz_inst *inst, const ofz_inst *value)
{
    ofz_refuse_at(self->program, inst, OFFZE_ERROR_UNSUPPORTED,
                  "a kernel cannot compute with integers of %u bits", width_of(value));
}

/* A limb of the instruction's result, perhaps with more bits than its width. */
static ofz_inst *compute(const splitter *self, const ofz_inst *inst, size_t index)
{
    ofz_inst *left = inst->binary->left, *right = inst->binary->right;
    const int64_t start = (int64_t)index * LIMB;
    switch (inst->op) {
    case SpvOpLoad:
        return move_limb(self, inst, width_of(inst), index, NULL);
    case SpvOpUConvert:
    case SpvOpSConvert:
        return window(self, left, start, inst->op == SpvOpSConvert);
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        left = limb_of(self, left, index);
        return combine(self, inst->op, left, limb_of(self, right, index));
    case SpvOpSelect:
        right = limb_of(self, inst->select->if_true, index);
        return OFZ_EMIT(self->at, SpvOpSelect, self->limb, inst->select->condition, right,
                        limb_of(self, inst->select->if_false, index));
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        if (right->op != SpvOpConstant)
            break;
        const int64_t bits = (int64_t)(right->constant->bits % width_of(inst));
        return window(self, left, start + (inst->op == SpvOpShiftLeftLogical ? -bits : bits),
                      inst->op == SpvOpShiftRightArithmetic);
    default:
        break;
    }
    refuse(self, inst, inst);
}

static void split_result(const splitter *self, ofz_inst *inst)
{
    const unsigned width = width_of(inst);
    ofz_inst **limbs = ofz_arena_allocate(self->program->arena, limbs_in(width), sizeof *limbs);
    for (size_t i = 0; i < limbs_in(width); i++)
        limbs[i] = compute(self, inst, i);
    if (width % LIMB)
        limbs[width / LIMB] = combine(self, SpvOpBitwiseAnd, limbs[width / LIMB],
                                      number(self, (UINT64_C(1) << width % LIMB) - 1));
    inst->data = limbs;
    ofz_remove(inst);
}

/* For an instruction that takes `value`, and whose own result has no odd width. */
static void split_use(const splitter *self, ofz_inst *inst, ofz_inst *value)
{
    const size_t count = limbs_in(width_of(value));
    if (inst->op == SpvOpStore) {
        for (size_t i = 0; i < count; i++)
            move_limb(self, inst, width_of(value), i, limb_of(self, value, i));
        ofz_remove(inst);
    } else if (inst->op == SpvOpUConvert || inst->op == SpvOpSConvert) {
        ofz_replace(inst, resize(self, compute(self, inst, 0), inst->type));
    } else if (inst->op == SpvOpIEqual || inst->op == SpvOpINotEqual) {
        ofz_inst *differences = number(self, 0);
        for (size_t i = 0; i < count; i++) {
            ofz_inst *left = limb_of(self, inst->binary->left, i);
            left = combine(self, SpvOpBitwiseXor, left, limb_of(self, inst->binary->right, i));
            differences = combine(self, SpvOpBitwiseOr, differences, left);
        }
        inst->binary->left = differences;
        inst->binary->right = number(self, 0);
    } else {
        refuse(self, inst, value);
    }
}

/* What has its size and alignment in a struct. */
static ofz_inst *container_of(ofz_draft *draft, unsigned width)
{
    if (width > LIMB)
        return OFZ_DECLARE(draft, SpvOpTypeArray, NULL, ofz_int_type(draft, LIMB),
                           ofz_int_constant(draft, LIMB, limbs_in(width)));
    return ofz_int_type(draft, width <= 8 ? 8 : width <= 16 ? 16 : width <= 32 ? 32 : LIMB);
}

/* A constant that stays is in a variable's initializer. */
static void contain_constant(const splitter *self, ofz_inst *constant)
{
    ofz_inst *type = container_of(self->at.draft, width_of(constant));
    if (type->op != SpvOpTypeArray)
        return;
    ofz_inst *limbs =
        ofz_draft_new(self->at.draft, SpvOpConstantComposite, type, limbs_in(width_of(constant)));
    for (size_t i = 0; i < limbs->count; i++)
        limbs->operands[i].inst = limb_of(self, constant, i);
    ofz_replace(constant, ofz_draft_declare(self->at.draft, limbs));
}

void ofz_split_odd_integers(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    splitter self = {program, {.draft = draft}, ofz_int_type(draft, LIMB)};
    OFZ_EACH_WITHIN (inst, &draft->functions) {
        self.at = ofz_before(draft, inst);
        if (is_odd_type(inst->type)) {
            split_result(&self, inst);
            continue;
        }
        OFZ_EACH_ID (operand, inst)
            if (is_odd_type(operand->inst->type) && !inst->is_removed)
                split_use(&self, inst, operand->inst);
    }
    OFZ_EACH_CHILD (inst, &draft->declarations) {
        if (is_odd_type(inst))
            ofz_replace(inst, container_of(draft, (unsigned)inst->number_type->width));
        else if (inst->op == SpvOpConstant && is_odd_type(inst->type))
            contain_constant(&self, inst);
    }
    ofz_draft_merge_declarations(draft);
}
