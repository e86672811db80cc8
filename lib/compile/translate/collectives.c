/* What the work-items of a group or a sub-group do together. Operand 0 is mostly the scope. */
#include "compile/translate/translator.h"

#define ALL_ONES "($Er)-1"
#define SIGNED_MOST "($Ir)(" ALL_ONES " >> 1)"

/* Reductions and scans, whose operand 1 is their kind. */
static const struct combination {
    SpvOp uniform, non_uniform;
    const char *arguments; /* the operation, its identity, and the value */
} combinations[] = {
    {SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd, "_add, 0, $w2"},
    {SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd, "_add, 0, $2"},
    {SpvOpGroupIMulKHR, SpvOpGroupNonUniformIMul, "_mul, 1, $w2"},
    {SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul, "_mul, 1, $2"},
    {SpvOpGroupUMin, SpvOpGroupNonUniformUMin, "_min, " ALL_ONES ", $2"},
    {SpvOpGroupUMax, SpvOpGroupNonUniformUMax, "_max, 0, $2"},
    {SpvOpGroupSMin, SpvOpGroupNonUniformSMin, "_min, " SIGNED_MOST ", $s2"},
    {SpvOpGroupSMax, SpvOpGroupNonUniformSMax, "_max, ~" SIGNED_MOST ", $s2"},
    {SpvOpGroupFMin, SpvOpGroupNonUniformFMin, "_min, INFINITY, $2"},
    {SpvOpGroupFMax, SpvOpGroupNonUniformFMax, "_max, -INFINITY, $2"},
    {SpvOpGroupBitwiseAndKHR, SpvOpGroupNonUniformBitwiseAnd, "_and, " ALL_ONES ", $2"},
    {SpvOpGroupBitwiseOrKHR, SpvOpGroupNonUniformBitwiseOr, "_or, 0, $2"},
    {SpvOpGroupBitwiseXorKHR, SpvOpGroupNonUniformBitwiseXor, "_xor, 0, $2"},
    {SpvOpGroupLogicalAndKHR, SpvOpGroupNonUniformLogicalAnd, "_min, 1, $w2"},
    {SpvOpGroupLogicalOrKHR, SpvOpGroupNonUniformLogicalOr, "_max, 0, $w2"},
    {SpvOpGroupLogicalXorKHR, SpvOpGroupNonUniformLogicalXor, "_xor, 0, $w2"},
};

#define OWN "SUB_GROUP_LOCAL_ID"
#define FIRST_ACTIVE "LOWEST_LANE(BALLOT(1))"
#define SHUFFLE_OF_TWO(is_in_first, lane)                                                          \
    "=({ u32 size = SUB_GROUP_MAX_SIZE, lane = (" lane ") % size; "                                \
    "$Er first = SHUFFLE($b0, lane), second = SHUFFLE($b1, lane); " is_in_first                    \
    " ? first : second; })"

static const struct row {
    SpvOp op;
    const char *in_sub_group, *in_work_group;
} rows[] = {
    {SpvOpGroupAll, "SUB_GROUP(reduce, _min, 1, $w1)", "WORK_GROUP(reduce, _min, 1, $w1)"},
    {SpvOpGroupAny, "SUB_GROUP(reduce, _max, 0, $w1)", "WORK_GROUP(reduce, _max, 0, $w1)"},
    {SpvOpGroupBroadcast, "=BROADCAST($b1, (u32)$v2)",
     "=WORK_GROUP_BROADCAST($b1, LINEAR_ID_OF($v2))"},
    {SpvOpGroupNonUniformElect, .in_sub_group = FIRST_ACTIVE " == " OWN},
    {SpvOpGroupNonUniformAll, .in_sub_group = "!BALLOT(!$1)"},
    {SpvOpGroupNonUniformAny, .in_sub_group = "!!BALLOT($1)"},
    {SpvOpGroupNonUniformAllEqual, .in_sub_group = "!BALLOT($1 != SHUFFLE($1, " FIRST_ACTIVE "))"},
    {SpvOpGroupNonUniformBroadcast, .in_sub_group = "=SHUFFLE($b1, (u32)$2)"},
    {SpvOpGroupNonUniformBroadcastFirst, .in_sub_group = "=SHUFFLE($b1, " FIRST_ACTIVE ")"},
    {SpvOpGroupNonUniformShuffle, .in_sub_group = "=SHUFFLE($b1, (u32)$2)"},
    {SpvOpGroupNonUniformShuffleXor, .in_sub_group = "=SHUFFLE($b1, " OWN " ^ (u32)$2)"},
    {SpvOpGroupNonUniformShuffleUp, .in_sub_group = "=SHUFFLE($b1, " OWN " - (u32)$2)"},
    {SpvOpGroupNonUniformShuffleDown, .in_sub_group = "=SHUFFLE($b1, " OWN " + (u32)$2)"},
    {SpvOpGroupNonUniformInverseBallot, .in_sub_group = "BITS_OF($v1) >> " OWN " & 1"},
    {SpvOpGroupNonUniformBallotBitExtract, .in_sub_group = "$v1[$2 / 32] >> $2 & 1"},
    {SpvOpGroupNonUniformBallotFindLSB, .in_sub_group = "LOWEST_LANE(BITS_OF($v1))"},
    {SpvOpGroupNonUniformBallotFindMSB,
     .in_sub_group = "HIGHEST_LANE(BITS_OF($v1) & LANES_reduce)"},
    /* Intel's have no scope. */
    {SpvOpSubgroupShuffleINTEL, .in_sub_group = "=SHUFFLE($b0, $1)"},
    {SpvOpSubgroupShuffleXorINTEL, .in_sub_group = "=SHUFFLE($b0, " OWN " ^ $1)"},
    {SpvOpSubgroupShuffleDownINTEL,
     .in_sub_group = SHUFFLE_OF_TWO(OWN " + $2 < size", OWN " + $2")},
    {SpvOpSubgroupShuffleUpINTEL, .in_sub_group = SHUFFLE_OF_TWO(OWN " < $2", OWN " + size - $2")},
};

static const char *kind_of(const ofz_translator *self)
{
    uint32_t kind = ofz_literal(self, 1);
    if (kind == SpvGroupOperationInclusiveScan)
        return "scan_inclusive";
    return kind == SpvGroupOperationExclusiveScan ? "scan_exclusive" : "reduce";
}

static bool is_of_work_group(ofz_translator *self)
{
    bool is_wide = ofz_spirv_integer(ofz_operand(self, 0)) == SpvScopeWorkgroup;
    self->uses_scratch |= is_wide;
    return is_wide;
}

static void put_combination(ofz_translator *self, const char *macro, const char *arguments)
{
    char pattern[128];
    if (ofz_literal(self, 1) == SpvGroupOperationClusteredReduce)
        snprintf(pattern, sizeof pattern, "CLUSTERED(%s, $3)", arguments);
    else
        snprintf(pattern, sizeof pattern, "%s(%s, %s)", macro, kind_of(self), arguments);
    ofz_put_lanes(self, pattern);
}

/* Operands 1 to 4 are the target, the source, the count, and the stride in global memory. */
static void put_group_copy(ofz_translator *self)
{
    const ofz_definition *target = ofz_type(self, ofz_operand(self, 1));
    fputs("{ typedef ", self->out);
    ofz_put_type(self, ofz_part(self, target, 3));
    ofz_put(self, " element; for (u64 i = LOCAL_LINEAR_ID; i < $3; i += LOCAL_COUNT) ");
    ofz_put(self, ofz_spirv_word(target->code, 2) == SpvStorageClassWorkgroup
                      ? "(($S1 element *)$p1)[i] = (($S2 element *)$p2)[i * $4]; "
                      : "(($S1 element *)$p1)[i * $4] = (($S2 element *)$p2)[i]; ");
    ofz_put(self, "} $vr = 0; ");
}

static bool put_other(ofz_translator *self)
{
    switch (ofz_spirv_op(self->code)) {
    case SpvOpGroupNonUniformBallot:
        ofz_put(self, "$vr = BALLOT_OF(BALLOT($1)); ");
        break;
    case SpvOpGroupNonUniformBallotBitCount:
        ofz_put(self, "$vr = __builtin_popcountl(BITS_OF($v2) & LANES_");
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
        /* OpenCL's uniform functions of a sub-group are only those of SPIR-V's first version. */
        const char *of_sub_group = op <= SpvOpGroupSMax ? "SUB_GROUP" : "NON_UNIFORM";
        put_combination(self, is_of_work_group(self) ? "WORK_GROUP" : of_sub_group, row->arguments);
        return true;
    }
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++) {
        if (row->op != op)
            continue;
        ofz_put_lanes(self, row->in_work_group && is_of_work_group(self) ? row->in_work_group
                                                                         : row->in_sub_group);
        return true;
    }
    return put_other(self);
}
