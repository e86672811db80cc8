/* Gives each kernel two last parameters, by which the library rounds a range up and learns of a
 * failure. It runs on the way to a device's compiler, so bundles of any release and bare SPIR-V get
 * them too, and each kernel is still compiled once.
 *
 *   global offze_detail_failure *record
 *       Where the first work-item that fails says why; see offze/kernel/failure.h. It is memory
 *       that the host can read, with a state of 0. With NULL, the module's own record is used.
 *   uint4 surplus
 *       Level Zero launches only whole groups. For each dimension, this says how many work-items at
 *       the end of the last group lie beyond the range. They leave at once, and the global size
 * does not count them. It is less than the group's size, and 0 outside a kernel's `rounded_axes`.
 *
 * Zeros leave a kernel as it was. An empty kernel, OFZ_HIDDEN_MARK, tells of the change. */
#include "spirv/draft/hidden.h"

#include <offze/kernel/failure.h>

#include "spirv/draft/build.h"
#include "spirv/draft/version.h"
#include "spirv/spirv.h"

enum { MOST_PARAMETERS = 255, MOST_HIDDEN_BYTES = 48 }; /* those include their padding */

typedef struct extender {
    ofz_draft *draft;
    const ofz_spirv_index *index;
    ofz_inst *number, *triple, *record_type;
} extender;

/* What a function has of the two, as its `data`. The surplus is a ulong3 here. */
typedef struct hidden {
    ofz_inst *record, *surplus;
} hidden;

static unsigned needs_of(const extender *self, const ofz_inst *function)
{
    return ofz_entry_block(function)
               ? self->index->definitions[self->index->slots[function->id]].needs
               : 0;
}

static bool depends_on_size(const ofz_inst *variable)
{
    const SpvBuiltIn which = ofz_built_in_of(variable);
    return which == SpvBuiltInGlobalSize || which == SpvBuiltInGlobalLinearId;
}

/* Other producers may read a part of the size through a pointer, call a kernel, or decorate by
 * groups. Such a module is left as it is. */
static bool is_plain(const extender *self)
{
    OFZ_EACH_WITHIN (inst, &self->draft->all) {
        if (inst->op == SpvOpDecorationGroup)
            return false;
        if (inst->op == SpvOpEntryPoint || ofz_is_debug(inst) ||
            (inst->op == SpvOpLoad && inst->type->op != SpvOpTypeArray))
            continue;
        OFZ_EACH_ID (operand, inst) {
            const ofz_inst *used = operand->inst;
            if (depends_on_size(used) ||
                (used->op == SpvOpFunction &&
                 (inst->op != SpvOpFunctionCall ||
                  self->index->definitions[self->index->slots[used->id]].traits &
                      OFZ_TRAIT_KERNEL)))
                return false;
        }
    }
    return true;
}

static bool has_room(const ofz_spirv_kernel *kernel, size_t most_bytes)
{
    size_t bytes = 0;
    OFZ_EACH (each, &kernel->parameters) {
        const bool is_value = each->info.kind == OFFZE_PARAMETER_VALUE;
        const size_t alignment = is_value ? OFZ_MAX(each->alignment, 4) : sizeof(void *);
        bytes = (bytes + alignment - 1) / alignment * alignment;
        bytes += is_value ? each->info.type.size : sizeof(void *);
    }
    return kernel->parameters.count + OFZ_HIDDEN_COUNT <= MOST_PARAMETERS &&
           bytes + MOST_HIDDEN_BYTES <= most_bytes;
}

static ofz_inst *along(const extender *self, ofz_cursor at, ofz_inst *triple, uint32_t axis)
{
    return OFZ_EMIT(at, SpvOpCompositeExtract, self->number, triple, ofz_number(axis));
}

static ofz_inst *query(const extender *self, ofz_cursor at, SpvBuiltIn which, uint32_t axis)
{
    return along(self, at, ofz_load_built_in(at, which), axis);
}

/* Groups and their sizes are counted in 32 bits, which halves the code on a GPU. */
static ofz_inst *query_word(const extender *self, ofz_cursor at, SpvBuiltIn which, uint32_t axis)
{
    return OFZ_EMIT(at, SpvOpUConvert, ofz_int_type(at.draft, 32), query(self, at, which, axis));
}

static ofz_inst *is_beyond(const extender *self, ofz_cursor at, ofz_inst *surplus, uint32_t axis)
{
    ofz_inst *word = surplus->type, *boolean = ofz_bool_type(at.draft);
    ofz_inst *group = query_word(self, at, SpvBuiltInWorkgroupId, axis);
    ofz_inst *next = OFZ_EMIT(at, SpvOpIAdd, word, group, ofz_int_constant(at.draft, 32, 1));
    ofz_inst *groups = query_word(self, at, SpvBuiltInNumWorkgroups, axis);
    ofz_inst *is_last = OFZ_EMIT(at, SpvOpIEqual, boolean, next, groups);
    ofz_inst *here =
        OFZ_EMIT(at, SpvOpSelect, word, is_last, surplus, ofz_int_constant(at.draft, 32, 0));
    ofz_inst *size = query_word(self, at, SpvBuiltInWorkgroupSize, axis);
    ofz_inst *end = OFZ_EMIT(at, SpvOpISub, word, size, here);
    ofz_inst *item = query_word(self, at, SpvBuiltInLocalInvocationId, axis);
    return OFZ_EMIT(at, SpvOpUGreaterThanEqual, boolean, item, end);
}

/* Starts the kernel with a block in which the extra work-items leave, and gives their counts. */
static ofz_inst *leave_if_beyond(const extender *self, ofz_inst *function, ofz_inst *counts,
                                 unsigned axes)
{
    ofz_draft *draft = self->draft;
    ofz_inst *body = ofz_entry_block(function), *leaves = NULL;
    ofz_inst *surplus = ofz_declare_bare(draft, SpvOpConstantNull, self->triple);
    const ofz_cursor at = ofz_new_block(draft, function, body);
    for (ofz_inst *inst = body->first, *next; inst; inst = next) {
        next = inst->next;
        if (inst->op == SpvOpVariable)
            ofz_insert(at.block, NULL, inst);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1))
            continue;
        ofz_inst *count =
            OFZ_EMIT(at, SpvOpCompositeExtract, ofz_int_type(draft, 32), counts, ofz_number(axis));
        ofz_inst *beyond = is_beyond(self, at, count, axis);
        leaves = leaves ? OFZ_EMIT(at, SpvOpLogicalOr, beyond->type, leaves, beyond) : beyond;
        count = OFZ_EMIT(at, SpvOpUConvert, self->number, count);
        surplus =
            OFZ_EMIT(at, SpvOpCompositeInsert, self->triple, count, surplus, ofz_number(axis));
    }
    const ofz_cursor exit = ofz_new_block(draft, function, NULL);
    ofz_emit_bare(exit, SpvOpReturn);
    OFZ_EMIT(at, SpvOpBranchConditional, NULL, leaves, exit.block, body);
    return surplus;
}

/* Intel's compiler wants each of llvm-spirv's lists to have an item for every parameter. */
static void extend_lists(const extender *self, const char *kernel)
{
    ofz_arena *arena = self->draft->arena;
    const char *types = ofz_arena_format(arena, "kernel_arg_type.%s.", kernel);
    const char *qualifiers = ofz_arena_format(arena, "kernel_arg_type_qual.%s.", kernel);
    OFZ_EACH_CHILD (string, &self->draft->preamble) {
        if (string->op == SpvOpString && ofz_starts_with(string->text, types))
            string->text = ofz_arena_format(arena, "%svoid*,uint4,", string->text);
        else if (string->op == SpvOpString && ofz_starts_with(string->text, qualifiers))
            string->text = ofz_arena_format(arena, "%s,,", string->text);
    }
}

static void extend_kernel(const extender *self, ofz_inst *function, const ofz_spirv_kernel *kernel)
{
    ofz_draft *draft = self->draft;
    hidden *own = function->data;
    own->record = ofz_add_parameter(draft, function, self->record_type);
    ofz_inst *counts = ofz_add_parameter(
        draft, function,
        OFZ_DECLARE(draft, SpvOpTypeVector, NULL, ofz_int_type(draft, 32), ofz_number(4)));
    ofz_set_name(draft, own->record, "offze_detail_record");
    ofz_set_name(draft, counts, "offze_detail_surplus");
    if (kernel->rounded_axes)
        own->surplus = leave_if_beyond(self, function, counts, kernel->rounded_axes);
    extend_lists(self, kernel->name);
}

static ofz_inst *true_size(const extender *self, ofz_cursor at, ofz_inst *surplus, uint32_t axis)
{
    ofz_inst *size = query(self, at, SpvBuiltInGlobalSize, axis);
    return OFZ_EMIT(at, SpvOpISub, self->number, size, along(self, at, surplus, axis));
}

/* Replaces a load of the global size or of the global linear id. */
static void correct_for_surplus(const extender *self, ofz_inst *load, ofz_inst *surplus)
{
    const ofz_cursor at = ofz_before(self->draft, load);
    const bool is_size = ofz_built_in_of(load->load->pointer) == SpvBuiltInGlobalSize;
    ofz_inst *value = ofz_declare_bare(self->draft, SpvOpConstantNull, load->type);
    for (uint32_t axis = 3; axis-- > 0;) {
        ofz_inst *size = true_size(self, at, surplus, axis);
        if (is_size) {
            value = OFZ_EMIT(at, SpvOpCompositeInsert, load->type, size, value, ofz_number(axis));
            continue;
        }
        ofz_inst *id = query(self, at, SpvBuiltInGlobalInvocationId, axis);
        ofz_inst *offset = query(self, at, SpvBuiltInGlobalOffset, axis);
        id = OFZ_EMIT(at, SpvOpISub, self->number, id, offset);
        value = OFZ_EMIT(at, SpvOpIMul, self->number, value, size);
        value = OFZ_EMIT(at, SpvOpIAdd, self->number, value, id);
    }
    ofz_replace(load, value);
}

/* For the return of the function that gives the module's own record. */
static void prefer_record(const extender *self, ofz_inst *exit, ofz_inst *record)
{
    const ofz_cursor at = ofz_before(self->draft, exit);
    ofz_inst *own = exit->unary->value;
    ofz_inst *address = OFZ_EMIT(at, SpvOpConvertPtrToU, self->number, record);
    ofz_inst *is_given = OFZ_EMIT(at, SpvOpINotEqual, ofz_bool_type(self->draft), address,
                                  ofz_int_constant(self->draft, 64, 0));
    record = ofz_cast_pointer(at, record, own->type);
    exit->unary->value = OFZ_EMIT(at, SpvOpSelect, own->type, is_given, record, own);
}

static void pass_on(const extender *self, ofz_inst *function)
{
    const hidden *own = function->data;
    const bool gives_record = ofz_starts_with(ofz_name_of(function), OFFZE_DETAIL_FAILURE_FINDER);
    OFZ_EACH_WITHIN (inst, function) {
        const unsigned needs =
            inst->op == SpvOpFunctionCall ? needs_of(self, inst->call->function) : 0;
        if (needs & OFZ_NEEDS_FAILURE)
            ofz_add_operand(self->draft, inst, own->record);
        if (needs & OFZ_NEEDS_RANGE)
            ofz_add_operand(self->draft, inst, own->surplus);
        if (inst->op == SpvOpLoad && depends_on_size(inst->load->pointer) &&
            own->surplus->op != SpvOpConstantNull)
            correct_for_surplus(self, inst, own->surplus);
        if (inst->op == SpvOpReturnValue && gives_record && ofz_is_pointer(inst->unary->value))
            prefer_record(self, inst, own->record);
    }
}

static void add_mark(ofz_draft *draft)
{
    ofz_inst *nothing = ofz_declare_bare(draft, SpvOpTypeVoid, NULL);
    ofz_inst *function = ofz_new_function(draft, nothing, OFZ_HIDDEN_MARK);
    ofz_emit_bare(ofz_new_block(draft, function, NULL), SpvOpReturn);
    ofz_add_entry_point(draft, function, OFZ_HIDDEN_MARK);
}

static void extend(const extender *self, size_t most_bytes)
{
    ofz_draft *draft = self->draft;
    OFZ_EACH_CHILD (function, &draft->functions) {
        hidden *own = function->data = ofz_arena_allocate(draft->arena, 1, sizeof *own);
        const bool is_kernel =
            self->index->definitions[self->index->slots[function->id]].traits & OFZ_TRAIT_KERNEL;
        const unsigned needs = is_kernel ? 0 : needs_of(self, function);
        own->record = needs & OFZ_NEEDS_FAILURE
                          ? ofz_add_parameter(draft, function, self->record_type)
                          : ofz_declare_bare(draft, SpvOpConstantNull, self->record_type);
        own->surplus = needs & OFZ_NEEDS_RANGE
                           ? ofz_add_parameter(draft, function, self->triple)
                           : ofz_declare_bare(draft, SpvOpConstantNull, self->triple);
    }
    const ofz_spirv_kernel *kernel = self->index->module->kernels.items;
    OFZ_EACH_CHILD (entry, &draft->preamble) {
        if (entry->op != SpvOpEntryPoint || ofz_spirv_is_internal(entry->text))
            continue;
        if (has_room(kernel, most_bytes))
            extend_kernel(self, entry->entry_point->function, kernel);
        kernel++;
    }
    OFZ_EACH_CHILD (function, &draft->functions)
        pass_on(self, function);
    add_mark(draft);
    ofz_list_interfaces(draft);
}

void ofz_add_hidden_parameters(ofz_draft *draft, const ofz_spirv_index *index, size_t most_bytes)
{
    extender self = {draft, index, NULL, NULL, NULL};
    bool is_wanted = false;
    OFZ_EACH (kernel, &index->module->kernels)
        is_wanted |= kernel->rounded_axes || kernel->may_fail;
    if (!is_wanted || ofz_spirv_find_internal(index->module, OFZ_HIDDEN_MARK) || !is_plain(&self))
        return;
    self.number = ofz_int_type(draft, 64);
    self.triple = OFZ_DECLARE(draft, SpvOpTypeVector, NULL, self.number, ofz_number(3));
    self.record_type =
        ofz_pointer_type(draft, SpvStorageClassCrossWorkgroup, ofz_int_type(draft, 8));
    extend(&self, most_bytes);
    ofz_draft_settle(draft);
}
