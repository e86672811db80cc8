/* Pointers, loads, stores and copies. */
#include "compile/translate/translator.h"

static const ofz_definition *pointee_of(const ofz_translator *self, uint32_t operand)
{
    return ofz_part(self, ofz_type(self, ofz_operand(self, operand)), 3);
}

/* `flags` is the number of the operand that has the flags of the access. */
static uint32_t alignment_of(const ofz_translator *self, uint32_t flags, uint32_t otherwise)
{
    uint32_t given = ofz_literal(self, flags + 1);
    bool is_given = ofz_literal(self, flags) & SpvMemoryAccessAlignedMask && given;
    return is_given ? given & -given : OFZ_MAX(otherwise, 1);
}

/* What operand 0 points to. */
static void put_access(ofz_translator *self, const ofz_definition *type, uint32_t flags)
{
    uint32_t alignment = alignment_of(self, flags, type->alignment);
    bool is_natural = alignment == type->alignment;
    fputs(is_natural ? "*(" : "ALIGNED(", self->out);
    /* PoCL 6 optimizes whatever it is told, and would leave a debugger no variables. */
    if (ofz_literal(self, flags) & SpvMemoryAccessVolatileMask || self->names_variables)
        fputs("volatile ", self->out);
    ofz_put(self, is_natural ? "__typeof__(" : "$S0, ");
    ofz_put_type(self, type);
    if (!is_natural)
        fprintf(self->out, ", %u, ", alignment);
    ofz_put(self, is_natural ? ") $S0 *)$p0" : "$p0)");
}

/* The built-in variable in global memory that a pointer was derived from, or NULL. */
static const ofz_definition *find_built_in(const ofz_translator *self,
                                           const ofz_definition *pointer)
{
    for (int depth = 0; depth < OFZ_MAX_NESTING; depth++) {
        const bool is_constant = ofz_spirv_is(pointer, SpvOpSpecConstantOp);
        const SpvOp op =
            is_constant ? (SpvOp)ofz_spirv_word(pointer->code, 3) : ofz_spirv_op(pointer->code);
        if (op != SpvOpBitcast && op != SpvOpPtrCastToGeneric &&
            op != SpvOpInBoundsPtrAccessChain &&
            (op < SpvOpAccessChain || op > SpvOpPtrAccessChain))
            break;
        pointer = ofz_part(self, pointer, 3 + is_constant);
    }
    return ofz_spirv_is(pointer, SpvOpVariable) && pointer->traits & OFZ_TRAIT_BUILT_IN &&
                   ofz_spirv_word(pointer->code, 3) != SpvStorageClassInput
               ? pointer
               : NULL;
}

static void put_load(ofz_translator *self)
{
    const ofz_definition *built_in = find_built_in(self, ofz_operand(self, 0));
    ofz_put(self, "$vr = ");
    if (built_in) {
        ofz_put(self, "*(PRIVATE $Tr *)(");
        ofz_put_built_in(self, built_in);
        ofz_put(self, " + ((u64)$v0");
        fprintf(self->out, " - %d))", OFZ_BUILT_IN_ADDRESS);
    } else {
        put_access(self, ofz_type(self, ofz_result(self)), 1);
    }
    fputs("; ", self->out);
}

/* A copy of a struct tells the compiler the alignment, which memcpy would not. */
static void put_copy(ofz_translator *self, uint64_t size, uint32_t flags)
{
    uint32_t alignment = alignment_of(self, flags, 1);
    if (ofz_literal(self, flags) & SpvMemoryAccessAlignedMask &&
        ofz_operand_count(self) > flags + 2)
        alignment = OFZ_MIN(alignment, alignment_of(self, flags + 2, 1));
    while (size % alignment)
        alignment /= 2;
    fprintf(self->out, "{ typedef %sBYTES(%llu, %u) all; ",
            self->names_variables ? "volatile " : "", (unsigned long long)size, alignment);
    ofz_put(self, "*($S0 all *)$p0 = *($S1 all *)$p1; } ");
}

static void put_step(ofz_translator *self, const ofz_definition *index, size_t size)
{
    fprintf(self->out, " + (s64)(s%zu)", 8 * ofz_type(self, index)->size);
    ofz_put_value(self, index);
    fprintf(self->out, " * %zu", size);
}

static void put_access_chain(ofz_translator *self, bool has_element)
{
    const ofz_definition *type = pointee_of(self, 0);
    uint64_t offset = 0;
    ofz_put(self, "$vr = $v0");
    if (has_element)
        put_step(self, ofz_operand(self, 1), type->size);
    for (uint32_t i = 1 + has_element; i < ofz_operand_count(self); i++) {
        const ofz_definition *index = ofz_operand(self, i);
        bool is_struct = ofz_spirv_is(type, SpvOpTypeStruct);
        type = ofz_member(self, type, is_struct ? ofz_spirv_integer(index) : 0, &offset);
        if (!is_struct)
            put_step(self, index, type->size);
    }
    fprintf(self->out, " + %llu; ", (unsigned long long)offset);
}

static const char *bitcast_pattern(ofz_translator *self)
{
    const ofz_definition *from = ofz_type(self, ofz_operand(self, 0));
    const ofz_definition *to = ofz_type(self, ofz_result(self));
    bool is_from_pointer = ofz_spirv_is(from, SpvOpTypePointer);
    if (!ofz_spirv_is(to, SpvOpTypePointer))
        return is_from_pointer ? "$vr = AS($Tr, (u64)$v0); " : "$vr = AS($Tr, $v0); ";
    return is_from_pointer ? "$vr = $v0; " : "$vr = ($Tr)AS(u64, $v0); ";
}

bool ofz_put_memory(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    switch (op) {
    case SpvOpLoad:
        put_load(self);
        break;
    case SpvOpStore:
        put_access(self, ofz_type(self, ofz_operand(self, 1)), 2);
        ofz_put(self, " = $v1; ");
        break;
    case SpvOpCopyMemory:
        put_copy(self, pointee_of(self, 0)->size, 2);
        break;
    case SpvOpCopyMemorySized:
        if (ofz_spirv_is(ofz_operand(self, 2), SpvOpConstant))
            put_copy(self, ofz_spirv_integer(ofz_operand(self, 2)), 3);
        else
            ofz_put(self, "for (u64 i = 0; i < $2; i++) $p0[i] = $p1[i]; ");
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        put_access_chain(self, op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain);
        break;
    case SpvOpBitcast:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL:
        ofz_put(self, bitcast_pattern(self));
        break;
    case SpvOpPtrDiff:
        fprintf(self->out, "{ s64 size = %zu; ", OFZ_MAX(pointee_of(self, 0)->size, 1));
        ofz_put(self, "$vr = ($v0 - $v1) / size; } ");
        break;
    case SpvOpPtrCastToGeneric:
        ofz_put(self, "$vr = TO_GENERIC($S0, $v0); ");
        break;
    case SpvOpGenericCastToPtr:
        ofz_put(self, "$vr = FROM_GENERIC($Sr, $v0); ");
        break;
    case SpvOpGenericCastToPtrExplicit:
        self->asks_for_spaces = true;
        ofz_put(self, "$vr = IS_IN($Sr, $v0) ? FROM_GENERIC($Sr, $v0) : 0; ");
        break;
    case SpvOpGenericPtrMemSemantics:
        self->asks_for_spaces = true;
        fprintf(self->out, "{ u32 of_local = %d, of_global = %d; ",
                SpvMemorySemanticsWorkgroupMemoryMask, SpvMemorySemanticsCrossWorkgroupMemoryMask);
        ofz_put(self, "$vr = IS_IN(LOCAL, $v0) ? of_local : of_global; } ");
        break;
    default:
        return false;
    }
    return true;
}
