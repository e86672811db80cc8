/* Pointers, loads, stores and copies. */
#include "compile/translate/translator.h"

static const ofz_definition *pointee_of(const ofz_translator *self, uint32_t operand)
{
    return ofz_pointee(&self->index, ofz_operand(self, operand));
}

/* Starts a LOAD or a STORE of what operand 0 points to. */
static void start_access(ofz_translator *self, const char *macro, const ofz_definition *type)
{
    const ofz_memory_access access = ofz_describe_access(&self->index, self->code);
    fprintf(self->out, "%s%s(", macro, access.is_volatile ? "_VOLATILE" : "");
    ofz_put_stored_type(self, type);
    fprintf(self->out, ", %u, ", access.alignment);
    ofz_put(self, "$p0");
}

static void put_load_of_built_in(ofz_translator *self, const ofz_definition *variable)
{
    const ofz_definition *type = ofz_pointee(&self->index, variable);
    fputs("{ ", self->out);
    ofz_put_type(self, type);
    fputs(" whole; ", self->out);
    for (uint32_t lane = 0; lane < ofz_lanes(type); lane++) {
        fputs("whole", self->out);
        if (ofz_lanes(type) > 1)
            ofz_put_subscript(self, lane);
        fputs(" = ", self->out);
        ofz_put_built_in(self, variable, lane);
        fputs("; ", self->out);
    }
    if (ofz_operand(self, 0) == variable) {
        ofz_put(self, "$vr = whole; } ");
        return;
    }
    ofz_put(self, "$vr = *($Tr *)((pointer)&whole + ((u64)$p0");
    fprintf(self->out, " - %d)); } ", OFZ_BUILT_IN_ADDRESS);
}

static void put_load(ofz_translator *self)
{
    const ofz_definition *built_in = ofz_find_built_in(&self->index, ofz_operand(self, 0));
    if (built_in) {
        put_load_of_built_in(self, built_in);
        return;
    }
    ofz_put(self, "$vr = ");
    start_access(self, "LOAD", ofz_type(self, ofz_result(self)));
    fputs("); ", self->out);
}

static void put_copy(ofz_translator *self)
{
    enum { WIDEST_WORD = 8 };
    const ofz_memory_access access = ofz_describe_access(&self->index, self->code);
    if (access.size > 0) {
        fprintf(self->out, "COPY%s(%llu, %u, ", access.is_volatile ? "_VOLATILE" : "",
                (unsigned long long)access.size,
                access.is_volatile ? OFZ_MIN(access.alignment, WIDEST_WORD) : access.alignment);
        ofz_put(self, "$p0, $p1); ");
    } else if (ofz_spirv_op(self->code) == SpvOpCopyMemorySized) {
        ofz_put(self, "for (u64 i = 0; i < $2; i++) ");
        ofz_put(self, access.is_volatile ? "COPY_VOLATILE(1, 1, $p0 + i, $p1 + i); "
                                         : "$p0[i] = $p1[i]; ");
    }
}

static size_t spread_of(const ofz_translator *self)
{
    return self->values ? self->values->spread : 1;
}

static void put_step(ofz_translator *self, const ofz_definition *index, size_t size)
{
    if (ofz_spirv_is(index, SpvOpConstant) && ofz_spirv_integer(index) == 0)
        return;
    /* The index of a lane that is not active may be anything, so its product must be free to wrap.
     */
    fprintf(self->out, " + (s64)((%c64)(s%zu)", self->values ? 'u' : 's',
            8 * ofz_type(self, index)->size);
    ofz_put_value(self, index);
    fprintf(self->out, " * %zu)", size * spread_of(self));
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
    fprintf(self->out, " + %llu; ", (unsigned long long)offset * spread_of(self));
}

static void put_bitcast(ofz_translator *self)
{
    const ofz_definition *from = ofz_type(self, ofz_operand(self, 0));
    const ofz_definition *to = ofz_type(self, ofz_result(self));
    const bool is_from_pointer = ofz_spirv_is(from, SpvOpTypePointer);
    if (ofz_spirv_is(to, SpvOpTypePointer))
        ofz_put(self, is_from_pointer ? "$vr = $v0; " : "$vr = (pointer)AS(u64, $v0); ");
    else if (is_from_pointer)
        ofz_put(self, "$vr = AS($Tr, (u64)$v0); ");
    else if (ofz_lanes(from) == ofz_lanes(to) && !ofz_is_aggregate(to))
        ofz_put_lanes(self, "=AS($Er, $b0)");
    else
        ofz_put(self, "$vr = AS($Tr, $v0); ");
}

bool ofz_put_memory(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    switch (op) {
    case SpvOpLoad:
        put_load(self);
        break;
    case SpvOpStore:
        start_access(self, "STORE", ofz_type(self, ofz_operand(self, 1)));
        ofz_put(self, ", $v1); ");
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        put_copy(self);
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
        put_bitcast(self);
        break;
    case SpvOpPtrDiff:
        fprintf(self->out, "{ s64 size = %zu; ", OFZ_MAX(pointee_of(self, 0)->size, 1));
        ofz_put(self, "$vr = ($v0 - $v1) / size; } ");
        break;
    case SpvOpPtrCastToGeneric:
        ofz_put(self, "$vr = TO_GENERIC($S0, $v0); ");
        break;
    case SpvOpGenericCastToPtr:
        ofz_put(self, "$vr = $p0; ");
        break;
    case SpvOpGenericCastToPtrExplicit:
        self->asks_for_spaces = true;
        ofz_put(self, "$vr = IS_IN($Sr, $v0) ? $p0 : 0; ");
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
