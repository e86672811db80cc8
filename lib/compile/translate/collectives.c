/* What the work-items of a group or a sub-group do together. Operand 0 is mostly the scope. */
#include "compile/translate/translator.h"

#define ALL_ONES "($Er)-1"
#define SIGNED_MOST "($Ir)(" ALL_ONES " >> 1)"

/* Reductions and scans, whose operand 1 is their kind. */
static const struct combination {
    SpvOp uniform, non_uniform;
    const char *arguments; /* the operation, its type, its identity, and the value */
} combinations[] = {
    {SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd, "_add, $W2, 0, $w2"},
    {SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd, "_add, $F2, 0, $2"},
    {SpvOpGroupIMulKHR, SpvOpGroupNonUniformIMul, "_mul, $W2, 1, $w2"},
    {SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul, "_mul, $F2, 1, $2"},
    {SpvOpGroupUMin, SpvOpGroupNonUniformUMin, "_min, $E2, " ALL_ONES ", $2"},
    {SpvOpGroupUMax, SpvOpGroupNonUniformUMax, "_max, $E2, 0, $2"},
    {SpvOpGroupSMin, SpvOpGroupNonUniformSMin, "_min, $I2, " SIGNED_MOST ", $s2"},
    {SpvOpGroupSMax, SpvOpGroupNonUniformSMax, "_max, $I2, ~" SIGNED_MOST ", $s2"},
    {SpvOpGroupFMin, SpvOpGroupNonUniformFMin, "_min, $F2, ENDLESS, $2"},
    {SpvOpGroupFMax, SpvOpGroupNonUniformFMax, "_max, $F2, -ENDLESS, $2"},
    {SpvOpGroupBitwiseAndKHR, SpvOpGroupNonUniformBitwiseAnd, "_and, $W2, " ALL_ONES ", $w2"},
    {SpvOpGroupBitwiseOrKHR, SpvOpGroupNonUniformBitwiseOr, "_or, $W2, 0, $w2"},
    {SpvOpGroupBitwiseXorKHR, SpvOpGroupNonUniformBitwiseXor, "_xor, $W2, 0, $w2"},
    {SpvOpGroupLogicalAndKHR, SpvOpGroupNonUniformLogicalAnd, "_and, u32, 1, $2"},
    {SpvOpGroupLogicalOrKHR, SpvOpGroupNonUniformLogicalOr, "_or, u32, 0, $2"},
    {SpvOpGroupLogicalXorKHR, SpvOpGroupNonUniformLogicalXor, "_xor, u32, 0, $2"},
};

#define OWN "SUB_GROUP_LOCAL_ID"
#define FIRST_ACTIVE "LOWEST_LANE(ACTIVE_LANES)"
#define SHUFFLE_OF_TWO(is_in_first, distance)                                                      \
    "=EITHER(" is_in_first ", SHUFFLE($b0, (" OWN distance ") % SUB_GROUP_MAX_SIZE), "             \
    "SHUFFLE($b1, (" OWN distance ") % SUB_GROUP_MAX_SIZE))"

/* A ballot is a vector of four words, and no sub-group needs more than the first. */
static const struct row {
    SpvOp op;
    const char *in_sub_group, *in_work_group;
} rows[] = {
    {SpvOpGroupAll, "SUB_GROUP(reduce, _and, u32, 1, $1, 0)",
     "WORK_GROUP(reduce, _and, u32, 1, $1, 0)"},
    {SpvOpGroupAny, "SUB_GROUP(reduce, _or, u32, 0, $1, 0)",
     "WORK_GROUP(reduce, _or, u32, 0, $1, 0)"},
    {SpvOpGroupBroadcast, "=BROADCAST($b1, (u32)$2)",
     "=WORK_GROUP_BROADCAST($E1, $b1, source, $L)"},
    {SpvOpGroupNonUniformElect, .in_sub_group = FIRST_ACTIVE " == " OWN},
    {SpvOpGroupNonUniformAll, .in_sub_group = "!BALLOT(!$1)"},
    {SpvOpGroupNonUniformAny, .in_sub_group = "!!BALLOT($1)"},
    {SpvOpGroupNonUniformAllEqual, .in_sub_group = "!BALLOT($1 != SHUFFLE($1, " FIRST_ACTIVE "))"},
    {SpvOpGroupNonUniformBallot, .in_sub_group = "$L ? 0 : BALLOT($1)"},
    {SpvOpGroupNonUniformBroadcast, .in_sub_group = "=SHUFFLE($b1, (u32)$2)"},
    {SpvOpGroupNonUniformBroadcastFirst, .in_sub_group = "=SHUFFLE($b1, " FIRST_ACTIVE ")"},
    {SpvOpGroupNonUniformShuffle, .in_sub_group = "=SHUFFLE($b1, (u32)$2)"},
    {SpvOpGroupNonUniformShuffleXor, .in_sub_group = "=SHUFFLE_XOR($b1, (u32)$2)"},
    {SpvOpGroupNonUniformShuffleUp, .in_sub_group = "=SHUFFLE_UP($b1, (u32)$2)"},
    {SpvOpGroupNonUniformShuffleDown, .in_sub_group = "=SHUFFLE_DOWN($b1, (u32)$2)"},
    {SpvOpGroupNonUniformInverseBallot, .in_sub_group = "$1 >> " OWN " & 1"},
    {SpvOpGroupNonUniformBallotBitExtract, .in_sub_group = "$v1[$2 / 32 % 4] >> $2 % 32 & 1"},
    {SpvOpGroupNonUniformBallotFindLSB, .in_sub_group = "LOWEST_LANE($1)"},
    {SpvOpGroupNonUniformBallotFindMSB, .in_sub_group = "HIGHEST_LANE($1 & LANES_reduce)"},
    /* Intel's have no scope. */
    {SpvOpSubgroupShuffleINTEL, .in_sub_group = "=SHUFFLE($b0, $1)"},
    {SpvOpSubgroupShuffleXorINTEL, .in_sub_group = "=SHUFFLE_XOR($b0, $1)"},
    {SpvOpSubgroupShuffleDownINTEL,
     .in_sub_group = SHUFFLE_OF_TWO(OWN " + $2 < SUB_GROUP_MAX_SIZE", " + $2")},
    {SpvOpSubgroupShuffleUpINTEL, .in_sub_group = SHUFFLE_OF_TWO(OWN " < $2", " - $2")},
};

static const char *kind_of(const ofz_translator *self)
{
    uint32_t kind = ofz_literal(self, 1);
    if (kind == SpvGroupOperationInclusiveScan)
        return "scan_inclusive";
    return kind == SpvGroupOperationExclusiveScan ? "scan_exclusive" : "reduce";
}

static bool is_of_work_group(const ofz_translator *self)
{
    return ofz_facts_of(&self->calls, self->code) & OFZ_FACT_STOPS;
}

bool ofz_gives_group_total(const uint32_t *code)
{
    const uint32_t position = ofz_spirv_id_words(code).literal;
    return !position || ofz_spirv_word(code, position) == SpvGroupOperationReduce;
}

static void put_combination(ofz_translator *self, const char *macro, const char *arguments)
{
    char pattern[128];
    if (ofz_literal(self, 1) == SpvGroupOperationClusteredReduce)
        snprintf(pattern, sizeof pattern, "CLUSTERED(%s, $3)", arguments);
    else
        snprintf(pattern, sizeof pattern, "%s(%s, %s, $L)", macro, kind_of(self), arguments);
    ofz_put_lanes(self, pattern);
}

/* Operand 2 is the source's local id, with one to three axes. */
static void put_group_broadcast(ofz_translator *self, const char *pattern)
{
    fputs("{ u64 source = 0; ", self->out);
    for (self->lane = OFZ_MIN(ofz_lanes(ofz_type(self, ofz_operand(self, 2))), 3);
         self->lane-- > 0;)
        ofz_put(self, "source = source * LOCAL_SIZE($L) + $2; ");
    ofz_put_lanes(self, pattern);
    fputs("} ", self->out);
}

/* Operands 1 to 4 are the target, the source, the count, and the stride in global memory. */
static void put_group_copy(ofz_translator *self)
{
    const ofz_definition *target = ofz_type(self, ofz_operand(self, 1));
    const ofz_definition *element = ofz_part(self, target, 3);
    const bool is_to_local = ofz_spirv_word(target->code, 2) == SpvStorageClassWorkgroup;
    const size_t size = OFZ_MAX(element->size, 1);
    ofz_put(self, "for (u64 i = LOCAL_LINEAR_ID; i < $3; i += LOCAL_COUNT) ");
    fprintf(self->out, "COPY(%zu, %u, ", size, OFZ_MAX(element->alignment, 1));
    ofz_put(self, is_to_local ? "$p1 + i" : "$p1 + i * $4");
    fprintf(self->out, " * %zu, ", size);
    ofz_put(self, is_to_local ? "$p2 + i * $4" : "$p2 + i");
    fprintf(self->out, " * %zu); ", size);
    ofz_put(self, "$vr = 0; ");
}

static bool put_other(ofz_translator *self)
{
    switch (ofz_spirv_op(self->code)) {
    case SpvOpGroupNonUniformBallotBitCount:
        ofz_put(self, "$vr = count_ones_u32($2 & LANES_");
        fprintf(self->out, "%s); ", kind_of(self));
        break;
    case SpvOpGroupAsyncCopy:
        put_group_copy(self);
        break;
    case SpvOpGroupWaitEvents:
        fputs("work_group_meet(); ", self->out);
        break;
    default:
        return false;
    }
    return true;
}

bool ofz_put_collective(ofz_translator *self)
{
    SpvOp op = ofz_spirv_op(self->code);
    for (size_t i = 0; i < OFZ_COUNT(combinations); i++) {
        const struct combination *row = &combinations[i];
        if (op != row->uniform && op != row->non_uniform)
            continue;
        const char *of_sub_group = op == row->uniform ? "SUB_GROUP" : "NON_UNIFORM";
        put_combination(self, is_of_work_group(self) ? "WORK_GROUP" : of_sub_group, row->arguments);
        return true;
    }
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
        if (row->op != op)
            continue;
        if (op == SpvOpGroupBroadcast && is_of_work_group(self))
            put_group_broadcast(self, row->in_work_group);
        else
            ofz_put_lanes(self, is_of_work_group(self) ? row->in_work_group : row->in_sub_group);
        return true;
    }
    return put_other(self);
}
