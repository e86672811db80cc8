/* Making vectors, structs and arrays, taking them apart, and choosing between values. */
#include "compile/translate/translator.h"

/* Starts a LOAD or a STORE of the member of `whole`, a variable, that is at an offset. */
static void start_member(ofz_translator *self, const char *macro, const char *whole,
                         const ofz_definition *aggregate, const ofz_definition *type,
                         uint64_t offset)
{
    const uint64_t known = OFZ_MAX(aggregate->alignment, 1) | offset;
    fprintf(self->out, "%s(", macro);
    ofz_put_stored_type(self, type);
    fprintf(self->out, ", %llu, (pointer)&", (unsigned long long)(known & -known));
    ofz_put(self, whole);
    fprintf(self->out, " + %llu", (unsigned long long)offset);
}

/* The same for the member that the literals from operand `first` on lead to. */
static void start_path(ofz_translator *self, const char *macro, const char *whole,
                       const ofz_definition *aggregate, uint32_t first)
{
    const ofz_definition *type = aggregate;
    uint64_t offset = 0;
    for (uint32_t i = first; i < ofz_operand_count(self); i++)
        type = ofz_member(self, type, ofz_literal(self, i), &offset);
    start_member(self, macro, whole, aggregate, type, offset);
}

static void put_extraction(ofz_translator *self)
{
    const ofz_definition *type = ofz_type(self, ofz_operand(self, 0));
    if (ofz_is_aggregate(type)) {
        ofz_put(self, "{ $T0 whole = $v0; $vr = ");
        start_path(self, "LOAD", "whole", type, 1);
        fputs("); } ", self->out);
        return;
    }
    self->lane = ofz_literal(self, 1) % OFZ_MAX(ofz_lanes(type), 1);
    ofz_put(self, "$vr = $b0; ");
}

static void put_insertion(ofz_translator *self)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    if (ofz_is_aggregate(type)) {
        ofz_put(self, "$vr = $v1; ");
        start_path(self, "STORE", "$vr", type, 2);
        ofz_put(self, ", $v0); ");
        return;
    }
    for (self->lane = 0; self->lane < ofz_lanes(type); self->lane++)
        ofz_put(self, self->lane == ofz_literal(self, 2) ? "$br = $v0; " : "$br = $b1; ");
}

/* Gives the result's next lane the value of a lane of an operand. */
static void put_next_lane(ofz_translator *self, const ofz_definition *source, uint32_t lane)
{
    if (self->lane >= ofz_lanes(ofz_type(self, ofz_result(self))))
        return;
    ofz_put(self, "$br = ");
    ofz_put_lane(self, source, lane);
    fputs("; ", self->out);
    self->lane++;
}

static void put_construction(ofz_translator *self)
{
    const ofz_definition *type = ofz_type(self, ofz_result(self));
    for (uint32_t i = 0; i < ofz_operand_count(self); i++) {
        const ofz_definition *part = ofz_operand(self, i);
        if (!ofz_is_aggregate(type)) {
            for (uint32_t lane = 0; lane < ofz_lanes(ofz_type(self, part)); lane++)
                put_next_lane(self, part, lane);
            continue;
        }
        uint64_t offset = 0;
        const ofz_definition *member = ofz_member(self, type, i, &offset);
        start_member(self, "STORE", "$vr", type, member, offset);
        fputs(", ", self->out);
        ofz_put_value(self, part);
        fputs("); ", self->out);
    }
}

/* A lane that the instruction leaves undefined comes out as one of the others. */
static void put_shuffle(ofz_translator *self)
{
    uint32_t first_lanes = ofz_lanes(ofz_type(self, ofz_operand(self, 0)));
    uint32_t all_lanes = first_lanes + ofz_lanes(ofz_type(self, ofz_operand(self, 1)));
    for (uint32_t i = 2; i < ofz_operand_count(self); i++) {
        uint32_t lane = ofz_literal(self, i) < all_lanes ? ofz_literal(self, i) : 0;
        put_next_lane(self, ofz_operand(self, lane >= first_lanes),
                      lane >= first_lanes ? lane - first_lanes : lane);
    }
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
        put_extraction(self);
        break;
    case SpvOpCompositeInsert:
        put_insertion(self);
        break;
    case SpvOpVectorShuffle:
        put_shuffle(self);
        break;
    case SpvOpVectorExtractDynamic:
        ofz_put(self, "$vr = $v0[$v1 % $C0]; ");
        break;
    case SpvOpVectorInsertDynamic:
        ofz_put_lanes(self, "=$2 == $L ? $b1 : $b0");
        break;
    case SpvOpCopyObject:
    case SpvOpExpectKHR:
        ofz_put(self, "$vr = $v0; ");
        break;
    case SpvOpSelect:
        if (ofz_lanes(first_type) > 1 ||
            (self->values && ofz_lanes(ofz_type(self, ofz_result(self))) > 1))
            ofz_put_lanes(self, "=$0 ? $b1 : $b2");
        else
            ofz_put(self, "$vr = $v0 ? $v1 : $v2; ");
        break;
    default:
        return false;
    }
    return true;
}
