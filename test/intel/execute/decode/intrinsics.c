/* LLVM's intrinsics and Intel's. Those that act on each lane by itself are the machine's
 * operations, and the table at the end has the rest. Intel's are defined in its compiler's source,
 * in Intrinsic_definitions.yml. */
#include <fenv.h>
#include <stdio.h>
#include <string.h>

#include "decode/decoder.h"
#include "machine/actions.h"
#include "machine/numbers.h"
#include "machine/operations.h"

typedef struct intrinsic_call {
    decoder *decoder;
    const char *name;
    const value *arguments;
    size_t count;
    const type *result;
} intrinsic_call;

/* Each gives a value without a type if it cannot decode that form. */
typedef value intrinsic_decoder(const intrinsic_call *call);

static const value unknown = {0};

static operand scalar(const intrinsic_call *call, size_t index)
{
    return call->arguments[index].scalars[0];
}

/* An argument that must be a constant. */
static word option(const intrinsic_call *call, size_t index)
{
    word known;
    return is_constant(call->decoder, scalar(call, index), &known) ? known : UINT64_MAX;
}

/* Emits the step with the first `count` arguments as its first inputs. */
static value emit_with(const intrinsic_call *call, step step, size_t count)
{
    return emit_each(call->decoder, step, call->result, call->arguments, count);
}

/* A suffix such as _rtz gives a mode of rounding, and _rm says that the last argument does. */
static value decode_operation(const intrinsic_call *call)
{
    static const char *const suffixes[] = {"_rte", "_rtp", "_rtn", "_rtz"};
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const char *suffix = strrchr(call->name, '_');
    word mode = suffix && !strcmp(suffix, "_rm") ? option(call, call->count - 1) : UINT64_MAX;
    for (size_t i = 0; suffix && i < OFZ_COUNT(suffixes); i++)
        mode = strcmp(suffix, suffixes[i]) ? mode : i;

    step step = {do_operation, .rounding = FE_TONEAREST, .operation = find_operation(call->name)};
    if (mode < OFZ_COUNT(modes)) {
        const token stem = {call->name, (size_t)(suffix - call->name)};
        char name[64];
        snprintf(name, sizeof name, "%s%.*s", is_one_of(stem, "add mul") ? "f" : "", SPELLED(stem));
        step.operation = find_operation(name);
        step.rounding = modes[mode];
    }
    return step.operation && call->count ? emit_with(call, step, call->count) : unknown;
}

/* A result and whether it overflowed. */
static value decode_overflow(const intrinsic_call *call)
{
    static const char *const forms[][3] = {
        {"uadd", "add", "uadd_overflows"}, {"sadd", "add", "sadd_overflows"},
        {"usub", "sub", "icmp_ult"},       {"ssub", "sub", "ssub_overflows"},
        {"umul", "mul", "umul_overflows"}, {"smul", "mul", "smul_overflows"}};
    const int bits = call->arguments[0].type->bits;
    for (size_t i = 0; i < OFZ_COUNT(forms) && call->result->scalar_count == 2; i++) {
        if (!starts_with(call->name, forms[i][0]))
            continue;
        const value made = blank_value(call->decoder, call->result);
        for (int k = 0; k < 2; k++)
            made.scalars[k] = compute(call->decoder, forms[i][1 + k], bits, bits, scalar(call, 0),
                                      scalar(call, 1), 0);
        return made;
    }
    return unknown;
}

/* It gives the bits of a half as those of a float. */
static value decode_packed_half(const intrinsic_call *call)
{
    const step narrow = {
        do_operation,     .in = {scalar(call, 0)},   .bits = 16,
        .input_bits = 32, .rounding = FE_TOWARDZERO, .operation = find_operation("ftof")};
    return scalar_value(call->decoder, call->result, emit(call->decoder, narrow));
}

static value decode_block_operation(const intrinsic_call *call)
{
    PUSH(&call->decoder->steps, (step){strcmp(call->name, "memset") ? do_copy : do_fill,
                                       .in = {scalar(call, 0), scalar(call, 1), scalar(call, 2)}});
    return (value){call->result, NULL};
}

static value decode_barrier(const intrinsic_call *call)
{
    PUSH(&call->decoder->steps, (step){.action = do_barrier});
    return (value){call->result, NULL};
}

/* A generic pointer if it points into the space that the name ends with, and otherwise null. */
static value decode_space_test(const intrinsic_call *call)
{
    decoder *self = call->decoder;
    const word tags = strstr(call->name, "private") ? 1 << TAG_PRIVATE
                      : strstr(call->name, "local") ? 1 << TAG_LOCAL
                                                    : ~(1 << TAG_PRIVATE | 1 << TAG_LOCAL);
    const operand tag =
        compute(self, "lshr", 64, 64, scalar(call, 0), constant(self, TAG_SHIFT), 0);
    const operand is_there = compute(self, "lshr", 1, 64, constant(self, tags), tag, 0);
    return scalar_value(
        self, call->result,
        compute(self, "select", 64, 64, is_there, scalar(call, 0), constant(self, 0)));
}

/* The arguments are the address, the address once more, a value and the kind of update. */
static value decode_atomic(const intrinsic_call *call)
{
    /* By the compiler's AtomicOp. An empty name only stores the value, and "move" only loads. The
     * kinds from WIDE on repeat the first ones, for 64 bits. */
    enum { INCREMENT = 2, DECREMENT = 3, WIDE = 25, WIDE_COUNT = 15 };
    static const char *const updates[] = {
        "add", "sub",  "add",  "sub",  "smin", "smax", "",   NULL,     "and",
        "or",  "xor",  "smin", "smax", "umax", "umin", NULL, "minnum", "maxnum",
        NULL,  "fadd", "fsub", "fadd", "fsub", "move", ""};
    word kind = option(call, 3);
    kind -= kind >= WIDE && kind - WIDE < WIDE_COUNT ? WIDE : 0;
    if (kind >= OFZ_COUNT(updates) || !updates[kind])
        return unknown;
    const bool steps_by_one = kind == INCREMENT || kind == DECREMENT;
    const step update = {
        do_atomic,
        .in = {scalar(call, 0), steps_by_one ? constant(call->decoder, 1) : scalar(call, 2)},
        .operation = find_operation(updates[kind])};
    return emit_with(call, update, 0);
}

static value decode_compare_exchange(const intrinsic_call *call)
{
    const step update = {do_compare_exchange,
                         .in = {scalar(call, 0), scalar(call, 2), scalar(call, 3)},
                         .operation = find_operation(*call->name == 'f' ? "fcmp_oeq" : "icmp_eq")};
    return emit_with(call, update, 0);
}

/* By the compiler's WaveOps. */
static bool choose_fold(word kind, int bits, step *fold)
{
    static const char *const names[] = {"add", "mul", "umin", "umax", "smin",   "smax",  "or",
                                        "xor", "and", "fadd", "fmul", "minnum", "maxnum"};
    if (kind >= OFZ_COUNT(names))
        return false;
    const word ones = all_ones(bits);
    const word of_integers[] = {0, 1, ones, 0, ones / 2, sign_bit(bits), 0, 0, ones};
    static const double of_reals[] = {0, 1, INFINITY, -INFINITY};
    fold->operation = find_operation(names[kind]);
    fold->number = kind < OFZ_COUNT(of_integers)
                       ? of_integers[kind]
                       : FROM_REAL(of_reals[kind - OFZ_COUNT(of_integers)], bits);
    return true;
}

static value decode_fold(const intrinsic_call *call)
{
    /* Which argument says what, or 0 if none does. */
    static const struct form {
        const char *name;
        action *action;
        size_t is_inclusive, predicate, cluster, stride;
    } forms[] = {
        {"WaveAll", do_reduce, .predicate = 2},
        {"WaveClustered", do_reduce, .cluster = 2},
        {"WaveInterleave", do_reduce, .stride = 2},
        {"WaveClusteredInterleave", do_reduce, .cluster = 2, .stride = 3},
        {"WavePrefix", do_exclusive_scan, .is_inclusive = 2, .predicate = 3},
        {"WaveClusteredPrefix", do_exclusive_scan, .cluster = 2},
    };
    const struct form *form = forms;
    while (strcmp(form->name, call->name) != 0)
        form++;
    decoder *self = call->decoder;
    step fold = {
        form->is_inclusive && option(call, form->is_inclusive) ? do_inclusive_scan : form->action,
        .in = {[1] = form->predicate ? scalar(call, form->predicate) : constant(self, 1),
               [2] = constant(self, form->cluster ? option(call, form->cluster) : MAX_LANES),
               [3] = constant(self, form->stride ? option(call, form->stride) : 1)}};
    return choose_fold(option(call, 1), call->result->bits, &fold) ? emit_with(call, fold, 1)
                                                                   : unknown;
}

static value decode_ballot(const intrinsic_call *call)
{
    const word cluster = strstr(call->name, "Clustered") ? option(call, 1) : MAX_LANES;
    return emit_with(call, (step){do_ballot, .in = {[1] = constant(call->decoder, cluster)}}, 1);
}

static operand own_lane(decoder *self)
{
    return emit(self, (step){.action = do_lane});
}

static value decode_inverse_ballot(const intrinsic_call *call)
{
    decoder *self = call->decoder;
    return scalar_value(self, call->result,
                        compute(self, "lshr", 1, 32, scalar(call, 0), own_lane(self), 0));
}

static value decode_shuffle_from(const intrinsic_call *call)
{
    decoder *self = call->decoder;
    operand source = scalar(call, 1);
    if (strcmp(call->name, "simdShuffleXor") == 0) {
        source = compute(self, "xor", 32, 32, own_lane(self), source, 0);
    } else if (strcmp(call->name, "WaveClusteredBroadcast") == 0) {
        source = compute(self, "and", 32, 32, own_lane(self), constant(self, -option(call, 1)), 0);
        source = compute(self, "add", 32, 32, source, scalar(call, 2), 0);
    }
    return emit_with(call, (step){do_shuffle, .in = {[1] = source}}, 1);
}

static value decode_shuffle_down(const intrinsic_call *call)
{
    return emit_with(call, (step){.action = do_shuffle_down}, 3);
}

/* The lanes read or write neighbouring scalars, starting at the first lane's address. A vector's
 * elements lie a whole sub-group apart. */
static value decode_block_access(const intrinsic_call *call)
{
    decoder *self = call->decoder;
    const bool writes = call->result->kind == VOID;
    const value data = writes ? call->arguments[1] : blank_value(self, call->result);
    const type *element = scalar_at(data.type, 0, NULL);
    const operand size = constant(self, element->size);
    const operand width = emit(self, (step){do_width, .bits = 64});
    operand address =
        emit(self, (step){do_shuffle, .in = {scalar(call, 0), constant(self, 0)}, .bits = 64});
    for (size_t i = 0; i < data.type->scalar_count; i++) {
        address = compute(self, "index", 64, 64, i ? width : own_lane(self), size, address);
        if (writes)
            emit_store(self, (value){element, &data.scalars[i]}, address, element->size);
        else
            data.scalars[i] = emit_load(self, element, address, element->size).scalars[0];
    }
    return (value){call->result, data.scalars};
}

static const struct {
    const char *names;
    intrinsic_decoder *decode;
} decoders[] = {
    {"uadd_with_overflow sadd_with_overflow usub_with_overflow ssub_with_overflow "
     "umul_with_overflow smul_with_overflow uaddc usubb",
     decode_overflow},
    {"f32tof16_rtz", decode_packed_half},
    {"memcpy memcpy_inline memmove memset", decode_block_operation},
    {"threadgroupbarrier", decode_barrier},
    {"__builtin_IB_to_private __builtin_IB_to_local __builtin_IB_to_global", decode_space_test},
    {"intatomicraw intatomicrawA64 floatatomicraw floatatomicrawA64", decode_atomic},
    {"icmpxchgatomicraw icmpxchgatomicrawA64 fcmpxchgatomicraw fcmpxchgatomicrawA64",
     decode_compare_exchange},
    {"WaveAll WaveClustered WaveInterleave WaveClusteredInterleave WavePrefix WaveClusteredPrefix",
     decode_fold},
    {"WaveBallot WaveClusteredBallot", decode_ballot},
    {"WaveInverseBallot", decode_inverse_ballot},
    {"WaveShuffleIndex WaveBroadcast WaveClusteredBroadcast simdShuffleXor", decode_shuffle_from},
    {"simdShuffleDown", decode_shuffle_down},
    {"simdBlockRead simdBlockWrite", decode_block_access},
};

bool decode_intrinsic(decoder *self, const char *name, const value *arguments, size_t count,
                      value *result)
{
    intrinsic_decoder *decode = decode_operation;
    for (size_t i = 0; i < OFZ_COUNT(decoders); i++)
        if (is_one_of((token){name, strlen(name)}, decoders[i].names))
            decode = decoders[i].decode;
    const value made = decode(&(intrinsic_call){self, name, arguments, count, result->type});
    if (made.type)
        *result = made;
    return made.type != NULL;
}
