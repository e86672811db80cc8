/* Making vectors, structs and arrays, taking them apart, and choosing between values. */
#include "compile/translate/translator.h"

/* The member of the result, or of `whole`, at an offset. */
static void put_member(ofz_translator *self, const char *whole, const ofz_definition *type,
                       uint64_t offset)
{
    fputs("ALIGNED(PRIVATE, ", self->out);
    ofz_put_type(self, type);
    fputs(", 1, (PRIVATE u8 *)&", self->out);
    ofz_put(self, whole);
    fprintf(self->out, " + %llu)", (unsigned long long)offset);
}

/* The member that the literals from operand `first` on lead to. */
static void put_path(ofz_translator *self, const char *whole, const ofz_definition *type,
                     uint32_t first)
{
    uint64_t offset = 0;
    if (ofz_lanes(type) > 1) {
        ofz_put(self, whole);
        fprintf(self->out, ".s%x", ofz_literal(self, first) % ofz_lanes(type));
        return;
    }
    for (uint32_t i = first; i < ofz_operand_count(self); i++)
        type = ofz_member(self, type, ofz_literal(self, i), &offset);
    put_member(self, whole, type, offset);
}

static void put_construction(ofz_translator *self)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    bool is_vector = !ofz_is_aggregate(type);
    if (is_vector)
        ofz_put(self, "$vr = ($Tr)(");
    for (uint32_t i = 0; i < ofz_operand_count(self); i++) {
        if (!is_vector) {
            uint64_t offset = 0;
            const ofz_definition *member = ofz_member(self, type, i, &offset);
            put_member(self, "$vr", member, offset);
        }
        fputs(!is_vector ? " = " : i ? ", " : "", self->out);
        ofz_put_value(self, ofz_operand(self, i));
        fputs(is_vector ? "" : "; ", self->out);
    }
    fputs(is_vector ? "); " : "", self->out);
}

/* A lane that the instruction leaves undefined comes out as one of the others. */
static void put_shuffle(ofz_translator *self)
{
    uint32_t first_lanes = ofz_lanes(ofz_type(self, ofz_operand(self, 0)));
    uint32_t all_lanes = first_lanes + ofz_lanes(ofz_type(self, ofz_operand(self, 1)));
    ofz_put(self, "$vr = ($Tr)(");
    for (uint32_t i = 2; i < ofz_operand_count(self); i++) {
        uint32_t lane = ofz_literal(self, i) < all_lanes ? ofz_literal(self, i) : 0;
        fputs(i > 2 ? ", " : "", self->out);
        ofz_put_lane(self, ofz_operand(self, lane >= first_lanes),
                     lane >= first_lanes ? lane - first_lanes : lane);
    }
    fputs("); ", self->out);
}

bool ofz_put_composite(ofz_translator *self)
{
    const ofz_definition *first_type = ofz_type(self, ofz_operand(self, 0));
    switch (ofz_spirv_op(self->code)) {
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        put_construction(self);
        break;
    case SpvOpCompositeExtract:
        ofz_put(self, "{ $T0 whole = $v0; $vr = ");
        put_path(self, "whole", first_type, 1);
        fputs("; } ", self->out);
        break;
    case SpvOpCompositeInsert:
        ofz_put(self, "$vr = $v1; ");
        put_path(self, "$vr", ofz_type(self, ofz_result(self)), 2);
        ofz_put(self, " = $v0; ");
        break;
    case SpvOpVectorShuffle:
        put_shuffle(self);
        break;
    case SpvOpVectorExtractDynamic:
        ofz_put(self, "$vr = $v0[$v1]; ");
        break;
    case SpvOpVectorInsertDynamic:
        ofz_put(self, "$vr = $v0; $vr[$v2] = $v1; ");
        break;
    case SpvOpCopyObject:
    case SpvOpExpectKHR:
        ofz_put(self, "$vr = $v0; ");
        break;
    case SpvOpSelect:
        if (ofz_lanes(first_type) > 1)
            ofz_put_either(self, "-CONVERT($Ir, $0) ? $1 : $2", "=$0 ? $b1 : $b2");
        else
            ofz_put(self, "$vr = $v0 ? $v1 : $v2; ");
        break;
    default:
        return false;
    }
    return true;
}
