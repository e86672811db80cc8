/* Writes the built-in functions that llvm-spirv gets wrong. It crashes on a barrier or a fence
 * whose flags are no constants, and on a compare-and-exchange of floats. Past the third dimension
 * it reads beyond a vector, where OpenCL gives ids as 0 and sizes as 1. And it leaves a float that
 * is printed as the double that C makes of it, so that the kernel would need fp64. Newer ones
 * hand printf a string as a pointer to the whole array, and in CUDA it takes printf for any
 * function. */
#include "compile/passes/lower_built_ins.h"

#include <spirv/unified1/OpenCL.std.h>

#include "compile/passes/pass.h"

typedef enum form { ID, SIZE, BARRIER, FENCE, ORDERED_FENCE, EXCHANGE } form;

static const struct row {
    const char *start; /* of its symbol */
    form form;
    unsigned detail; /* a built-in variable, the scope that waits, or an order */
} rows[] = {
    {"_Z13get_global_idj", ID, SpvBuiltInGlobalInvocationId},
    {"_Z12get_local_idj", ID, SpvBuiltInLocalInvocationId},
    {"_Z12get_group_idj", ID, SpvBuiltInWorkgroupId},
    {"_Z17get_global_offsetj", ID, SpvBuiltInGlobalOffset},
    {"_Z15get_global_sizej", SIZE, SpvBuiltInGlobalSize},
    {"_Z14get_local_sizej", SIZE, SpvBuiltInWorkgroupSize},
    {"_Z14get_num_groupsj", SIZE, SpvBuiltInNumWorkgroups},
    {"_Z23get_enqueued_local_sizej", SIZE, SpvBuiltInEnqueuedWorkgroupSize},
    {"_Z7barrierj", BARRIER, SpvScopeWorkgroup},
    {"_Z18work_group_barrierj", BARRIER, SpvScopeWorkgroup},
    {"_Z17sub_group_barrierj", BARRIER, SpvScopeSubgroup},
    {"_Z9mem_fencej", FENCE, SpvMemorySemanticsAcquireReleaseMask},
    {"_Z14read_mem_fencej", FENCE, SpvMemorySemanticsAcquireMask},
    {"_Z15write_mem_fencej", FENCE, SpvMemorySemanticsReleaseMask},
    {"_Z22atomic_work_item_fencej", ORDERED_FENCE, 0},
    {"_Z28atomic_compare_exchange_weakP", EXCHANGE, 0},
    {"_Z30atomic_compare_exchange_strongP", EXCHANGE, 0},
    {"_Z37atomic_compare_exchange_weak_explicitP", EXCHANGE, 0},
    {"_Z39atomic_compare_exchange_strong_explicitP", EXCHANGE, 0},
};

static const struct row *find_row(const char *symbol)
{
    for (const struct row *row = rows; row < rows + OFZ_COUNT(rows); row++)
        if (ofz_starts_with(symbol, row->start) &&
            (row->form != EXCHANGE || strstr(symbol, "_Atomicf") || strstr(symbol, "_Atomicd")))
            return row;
    return NULL;
}

bool ofz_lowers_built_in(const char *symbol)
{
    return find_row(symbol);
}

static bool is_known(const ofz_inst *value)
{
    return value->op == SpvOpConstant || value->op == SpvOpConstantNull;
}

/* An argument that is left out has its default. One that is no constant counts as the strongest. */
static uint64_t setting(const ofz_inst *call, size_t position, uint64_t usual, uint64_t strongest)
{
    if (position + 1 >= call->count)
        return usual;
    const ofz_inst *argument = call->call->arguments[position];
    return is_known(argument) ? argument->constant->bits : strongest;
}

/* The numbers of OpenCL C's memory_scope and memory_order. */
enum { OF_ITEM, OF_GROUP, OF_DEVICE, OF_ALL_DEVICES, OF_SUB_GROUP };
enum { RELAXED, ACQUIRE = 2, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };

static ofz_inst *scope_of(ofz_draft *draft, const ofz_inst *call, size_t position, uint64_t usual)
{
    static const SpvScope scopes[] = {SpvScopeInvocation, SpvScopeWorkgroup, SpvScopeDevice,
                                      SpvScopeCrossDevice, SpvScopeSubgroup};
    const uint64_t scope = setting(call, position, usual, OF_ALL_DEVICES);
    return ofz_int_constant(draft, 32, scopes[scope <= OF_SUB_GROUP ? scope : OF_ALL_DEVICES]);
}

static unsigned order_of(const ofz_inst *call, size_t position)
{
    static const unsigned orders[] = {[ACQUIRE] = SpvMemorySemanticsAcquireMask,
                                      [RELEASE] = SpvMemorySemanticsReleaseMask,
                                      [ACQUIRE_RELEASE] = SpvMemorySemanticsAcquireReleaseMask,
                                      [SEQUENTIAL] = SpvMemorySemanticsSequentiallyConsistentMask};
    return orders[OFZ_MIN(setting(call, position, SEQUENTIAL, SEQUENTIAL), SEQUENTIAL)];
}

static unsigned memories_of(const ofz_inst *call)
{
    enum { LOCAL = 1, GLOBAL = 2 };
    const uint64_t flags = setting(call, 0, 0, LOCAL | GLOBAL);
    return (flags & LOCAL ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
           (flags & GLOBAL ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0);
}

static ofz_inst *query(ofz_cursor at, const ofz_inst *call, const struct row *row)
{
    ofz_inst *axis = call->call->arguments[0];
    ofz_inst *beyond = ofz_int_constant(at.draft, 64, row->form == SIZE);
    if (is_known(axis) && axis->constant->bits >= 3)
        return beyond;
    ofz_inst *all = ofz_load_built_in(at, (SpvBuiltIn)row->detail);
    if (is_known(axis))
        return OFZ_EMIT(at, SpvOpCompositeExtract, call->type, all,
                        ofz_number(axis->constant->bits));
    ofz_inst *is_axis = OFZ_EMIT(at, SpvOpULessThan, ofz_bool_type(at.draft), axis,
                                 ofz_int_constant(at.draft, 32, 3));
    axis = OFZ_EMIT(at, SpvOpSelect, axis->type, is_axis, axis, ofz_int_constant(at.draft, 32, 0));
    ofz_inst *value = OFZ_EMIT(at, SpvOpVectorExtractDynamic, call->type, all, axis);
    return OFZ_EMIT(at, SpvOpSelect, call->type, is_axis, value, beyond);
}

/* OpenCL compares the bits. */
static ofz_inst *exchange(ofz_cursor at, const ofz_inst *call)
{
    enum { OBJECT, EXPECTED, DESIRED, ON_SUCCESS, ON_FAILURE, SCOPE };
    ofz_inst *const *arguments = call->call->arguments;
    const unsigned width = (unsigned)arguments[DESIRED]->type->number_type->width;
    ofz_inst *bits = ofz_int_type(at.draft, width), *places[2];
    for (int i = OBJECT; i <= EXPECTED; i++)
        places[i] = ofz_cast_pointer(
            at, arguments[i],
            ofz_pointer_type(at.draft, arguments[i]->type->pointer_type->storage, bits));
    if (width == 64)
        ofz_require(at.draft, SpvCapabilityInt64Atomics);
    ofz_inst *expected = OFZ_EMIT(at, SpvOpLoad, bits, places[EXPECTED]);
    ofz_inst *desired = OFZ_EMIT(at, SpvOpBitcast, bits, arguments[DESIRED]);
    ofz_inst *scope = scope_of(at.draft, call, SCOPE, OF_DEVICE);
    ofz_inst *on_success = ofz_int_constant(at.draft, 32, order_of(call, ON_SUCCESS));
    ofz_inst *on_failure = ofz_int_constant(at.draft, 32, order_of(call, ON_FAILURE));
    ofz_inst *found = OFZ_EMIT(at, SpvOpAtomicCompareExchange, bits, places[OBJECT], scope,
                               on_success, on_failure, desired, expected);
    OFZ_EMIT(at, SpvOpStore, NULL, places[EXPECTED], found);
    return OFZ_EMIT(at, SpvOpIEqual, call->type, found, expected);
}

static ofz_inst *synchronize(ofz_cursor at, const ofz_inst *call, const struct row *row)
{
    const unsigned memories = memories_of(call);
    ofz_inst *scope = scope_of(at.draft, call, row->form == ORDERED_FENCE ? 2 : 1, OF_GROUP);
    if (row->form != BARRIER) {
        const unsigned order = row->form == FENCE ? row->detail : order_of(call, 1);
        return OFZ_EMIT(at, SpvOpMemoryBarrier, NULL, scope,
                        ofz_int_constant(at.draft, 32, memories | order));
    }
    const unsigned order = memories ? SpvMemorySemanticsSequentiallyConsistentMask : 0;
    ofz_inst *waiting = ofz_int_constant(at.draft, 32, row->detail);
    return OFZ_EMIT(at, SpvOpControlBarrier, NULL, waiting, scope,
                    ofz_int_constant(at.draft, 32, memories | order));
}

static ofz_inst *narrow(ofz_draft *draft, ofz_inst *value)
{
    if (value->type->op != SpvOpTypeFloat || value->type->number_type->width != 64)
        return value;
    if (value->op == SpvOpFConvert && value->unary->value->type->number_type->width == 32)
        return value->unary->value;
    const union {
        uint64_t bits;
        double number;
    } wide = {value->constant->bits};
    const union {
        float number;
        uint32_t bits;
    } single = {(float)wide.number};
    if (!is_known(value) || single.number != wide.number)
        return value;
    ofz_inst *type = OFZ_DECLARE(draft, SpvOpTypeFloat, NULL, ofz_number(32));
    return OFZ_DECLARE(draft, SpvOpConstant, type, ofz_number(single.bits));
}

static ofz_inst *first_character(ofz_cursor at, ofz_inst *value)
{
    if (value->type->op != SpvOpTypePointer)
        return value;
    ofz_inst *character = ofz_int_type(at.draft, 8);
    return ofz_cast_pointer(
        at, value, ofz_pointer_type(at.draft, value->type->pointer_type->storage, character));
}

static void mend_printf(ofz_draft *draft, ofz_inst *call)
{
    ofz_inst **arguments = call->extended->arguments;
    for (size_t i = 0; i + 2 < call->count; i++)
        arguments[i] = first_character(ofz_before(draft, call), narrow(draft, arguments[i]));
}

/* Replaces the call with one of OpenCL's library. */
static ofz_inst *call_library(ofz_draft *draft, ofz_inst *call, unsigned number)
{
    ofz_inst *extended =
        OFZ_EMIT(ofz_before(draft, call), SpvOpExtInst, call->type,
                 ofz_declare_text(draft, SpvOpExtInstImport, "OpenCL.std"), ofz_number(number));
    for (size_t i = 0; i + 1 < call->count; i++)
        ofz_add_operand(draft, extended, call->call->arguments[i]);
    ofz_replace(call, extended);
    return extended;
}

void ofz_lower_built_ins(ofz_program *program)
{
    OFZ_EACH_WITHIN (inst, &program->draft->functions) {
        if (ofz_calls_declared(inst, "printf"))
            mend_printf(program->draft, call_library(program->draft, inst, OpenCLstd_Printf));
        else if (ofz_is_printf(inst))
            mend_printf(program->draft, inst);
        const struct row *row =
            inst->op == SpvOpFunctionCall && !ofz_entry_block(inst->call->function)
                ? find_row(ofz_name_of(inst->call->function))
                : NULL;
        if (!row)
            continue;
        const ofz_cursor at = ofz_before(program->draft, inst);
        ofz_replace(inst, row->form <= SIZE       ? query(at, inst, row)
                          : row->form == EXCHANGE ? exchange(at, inst)
                                                  : synchronize(at, inst, row));
    }
}
