/* A kernel and its twin share their code. Each function that reads the range gets the global size
 * as a new last parameter, and two small entry points pass it in: the kernel gives the launch's own
 * size, and the twin the one that it was given. */
#include "compile/frontend/twins.h"

#include <stdarg.h>
#include <stdio.h>

/* What every device allows a kernel, less the twin's own parameter and its padding. */
enum { MOST_PARAMETERS = 254, MOST_ARGUMENT_BYTES = 1024 - 64 };

enum { KERNEL, TWIN };
enum { ID, OFFSET, SIZE, INPUT_COUNT };

static const struct {
    SpvBuiltIn which;
    const char *name;
} built_ins[] = {[ID] = {SpvBuiltInGlobalInvocationId, "__spirv_BuiltInGlobalInvocationId"},
                 [OFFSET] = {SpvBuiltInGlobalOffset, "__spirv_BuiltInGlobalOffset"},
                 [SIZE] = {SpvBuiltInGlobalSize, "__spirv_BuiltInGlobalSize"}};

/* The ids of a kernel's new functions, or 0. Their parameters have the ids that follow. */
typedef struct wrappers {
    uint32_t ids[2];
} wrappers;

typedef struct twinner {
    const ofz_spirv_index *index;
    ofz_spirv_writer *out;
    wrappers *wrappers; /* by the place of the kernel's old function in the index */
    uint32_t inputs[INPUT_COUNT], boolean, number, triple;
    uint32_t size; /* the new parameter of the function that is being copied */
} twinner;

static wrappers *wrappers_of(const twinner *self, const ofz_definition *function)
{
    return &self->wrappers[function - self->index->definitions];
}

static bool takes_size(const ofz_definition *function)
{
    return ofz_spirv_is(function, SpvOpFunction) && !(function->traits & OFZ_TRAIT_IMPORTED) &&
           function->needs & (OFZ_NEEDS_RANGE | OFZ_NEEDS_OFFSET);
}

static bool is_built_in(const ofz_definition *variable, SpvBuiltIn which)
{
    return variable->traits & OFZ_TRAIT_BUILT_IN && variable->literal == which;
}

static bool depends_on_size(const ofz_definition *variable)
{
    return is_built_in(variable, SpvBuiltInGlobalSize) ||
           is_built_in(variable, SpvBuiltInGlobalLinearId);
}

static bool wants_twin(const ofz_spirv_kernel *kernel)
{
    size_t bytes = 0;
    OFZ_EACH (each, &kernel->parameters)
        bytes += each->info.kind == OFFZE_PARAMETER_VALUE ? each->info.type.size + each->alignment
                                                          : 2 * sizeof(void *);
    return !kernel->uses_group && (kernel->reads_range || kernel->reads_offset) &&
           kernel->parameters.count <= MOST_PARAMETERS && bytes <= MOST_ARGUMENT_BYTES;
}

/* Other producers may read a part of the size through a pointer, or decorate by groups. */
static bool is_plain(const ofz_spirv_index *index)
{
    for (size_t i = 1; i < index->definition_count; i++) {
        const uint32_t *code = index->definitions[i].code;
        if (ofz_spirv_op(code) == SpvOpDecorationGroup)
            return false;
        if (ofz_spirv_op(code) == SpvOpLoad || ofz_spirv_is_debug_info(index, code))
            continue;
        const ofz_id_words ids = ofz_spirv_id_words(code);
        for (uint32_t word = 3; word < ids.end; word++)
            if (word != ids.literal && depends_on_size(ofz_spirv_operand(index, code, word)))
                return false;
    }
    return true;
}

static uint32_t type_with_size(twinner *self, const ofz_definition *function)
{
    uint32_t operands[OFZ_SPIRV_MAX_PARAMETERS + 2] = {function->code[1]}, count = 1;
    for (; ofz_spirv_is(&function[count], SpvOpFunctionParameter) &&
           count <= OFZ_SPIRV_MAX_PARAMETERS;
         count++)
        operands[count] = function[count].code[1];
    operands[count] = self->triple;
    return ofz_spirv_get_type(self->out, SpvOpTypeFunction, operands, count + 1);
}

/* Those that the module lacks get new ids. */
static void number_inputs(twinner *self)
{
    for (size_t i = 1; i < self->index->definition_count; i++)
        for (size_t input = 0; input < INPUT_COUNT; input++)
            if (is_built_in(&self->index->definitions[i], built_ins[input].which))
                self->inputs[input] = self->index->definitions[i].code[2];
    for (size_t input = 0; input < INPUT_COUNT; input++)
        if (!self->inputs[input])
            self->inputs[input] = ofz_spirv_new_id(self->out);
}

static void declare_types_and_inputs(twinner *self)
{
    ofz_spirv_writer *out = self->out;
    OFZ_SPIRV_EMIT(out, SpvOpCapability, SpvCapabilityInt64);
    OFZ_SPIRV_EMIT(out, SpvOpCapability, SpvCapabilityLinkage);
    self->boolean = ofz_spirv_get_type(out, SpvOpTypeBool, (uint32_t[]){0}, 0);
    self->number = ofz_spirv_get_type(out, SpvOpTypeInt, (uint32_t[]){64, 0}, 2);
    self->triple = ofz_spirv_get_type(out, SpvOpTypeVector, (uint32_t[]){self->number, 3}, 2);
    const uint32_t pointer = ofz_spirv_get_type(
        out, SpvOpTypePointer, (uint32_t[]){SpvStorageClassInput, self->triple}, 2);
    for (size_t input = 0; input < INPUT_COUNT; input++) {
        const uint32_t id = self->inputs[input];
        if (id < self->index->module->words[OFZ_SPIRV_BOUND_WORD])
            continue;
        OFZ_SPIRV_EMIT(out, SpvOpVariable, pointer, id, SpvStorageClassInput);
        OFZ_SPIRV_EMIT(out, SpvOpDecorate, id, SpvDecorationBuiltIn, built_ins[input].which);
        OFZ_SPIRV_EMIT(out, SpvOpDecorate, id, SpvDecorationConstant);
        OFZ_SPIRV_EMIT(out, SpvOpDecorate, id, SpvDecorationLinkageAttributes);
        ofz_spirv_append_text(out, built_ins[input].name);
        ofz_spirv_append(out, &(uint32_t){SpvLinkageTypeImport}, 1);
    }
}

static uint32_t compute(const twinner *self, SpvOp op, uint32_t type, uint32_t a, uint32_t b)
{
    uint32_t id = ofz_spirv_new_id(self->out);
    OFZ_SPIRV_EMIT(self->out, op, type, id, a, b);
    return id;
}

static uint32_t load(const twinner *self, int input)
{
    return compute(self, SpvOpLoad, self->triple, self->inputs[input], SpvMemoryAccessMaskNone);
}

static uint32_t along(const twinner *self, uint32_t triple, uint32_t axis)
{
    return compute(self, SpvOpCompositeExtract, self->number, triple, axis);
}

/* The global id, counted from 0. */
static uint32_t place_along(const twinner *self, uint32_t axis)
{
    const uint32_t id = along(self, load(self, ID), axis);
    return compute(self, SpvOpISub, self->number, id, along(self, load(self, OFFSET), axis));
}

static uint32_t linear_id(const twinner *self)
{
    uint32_t id = place_along(self, 2);
    for (uint32_t axis = 2; axis-- > 0;) {
        id = compute(self, SpvOpIMul, self->number, id, along(self, self->size, axis));
        id = compute(self, SpvOpIAdd, self->number, id, place_along(self, axis));
    }
    return id;
}

static void leave_if_outside(const twinner *self)
{
    uint32_t is_inside = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t place = place_along(self, axis);
        const uint32_t fits =
            compute(self, SpvOpULessThan, self->boolean, place, along(self, self->size, axis));
        is_inside = axis ? compute(self, SpvOpLogicalAnd, self->boolean, is_inside, fits) : fits;
    }
    const uint32_t inside = ofz_spirv_new_id(self->out), outside = ofz_spirv_new_id(self->out);
    OFZ_SPIRV_EMIT(self->out, SpvOpBranchConditional, is_inside, inside, outside);
    OFZ_SPIRV_EMIT(self->out, SpvOpLabel, outside);
    ofz_spirv_emit(self->out, SpvOpReturn, NULL, 0);
    OFZ_SPIRV_EMIT(self->out, SpvOpLabel, inside);
}

static void put_wrapper(twinner *self, const ofz_definition *function, int which)
{
    ofz_spirv_writer *out = self->out;
    const uint32_t id = wrappers_of(self, function)->ids[which], *code = function->code;
    const uint32_t type = which == TWIN ? type_with_size(self, function) : code[4];
    uint32_t end = 1;
    OFZ_SPIRV_EMIT(out, SpvOpFunction, code[1], id, SpvFunctionControlMaskNone, type);
    for (; ofz_spirv_is(&function[end], SpvOpFunctionParameter); end++)
        OFZ_SPIRV_EMIT(out, SpvOpFunctionParameter, function[end].code[1], id + end);
    if (which == TWIN)
        OFZ_SPIRV_EMIT(out, SpvOpFunctionParameter, self->triple,
                       self->size = ofz_spirv_new_id(out));
    OFZ_SPIRV_EMIT(out, SpvOpLabel, ofz_spirv_new_id(out));
    if (which == TWIN)
        leave_if_outside(self);
    else
        self->size = load(self, SIZE);
    OFZ_SPIRV_EMIT(out, SpvOpFunctionCall, code[1], ofz_spirv_new_id(out), code[2]);
    for (uint32_t i = 1; i < end; i++)
        ofz_spirv_append(out, &(uint32_t){id + i}, 1);
    ofz_spirv_append(out, &self->size, 1);
    ofz_spirv_emit(out, SpvOpReturn, NULL, 0);
    ofz_spirv_emit(out, SpvOpFunctionEnd, NULL, 0);
}

static void put_function_with_size(twinner *self, const ofz_definition *function)
{
    ofz_spirv_writer *out = self->out;
    const uint32_t *head = function->code, type = type_with_size(self, function);
    OFZ_SPIRV_EMIT(out, SpvOpFunction, head[1], head[2], head[3], type);
    for (size_t i = 1; ofz_spirv_is(&function[i], SpvOpFunctionParameter); i++)
        ofz_spirv_copy(out, function[i].code);
    OFZ_SPIRV_EMIT(out, SpvOpFunctionParameter, self->triple, self->size = ofz_spirv_new_id(out));
    OFZ_EACH_IN_FUNCTION (code, function) {
        const SpvOp op = ofz_spirv_op(code);
        const ofz_definition *third = ofz_spirv_operand(self->index, code, 3);
        if (op == SpvOpLoad && depends_on_size(third)) {
            const uint32_t value =
                third->literal == SpvBuiltInGlobalSize ? self->size : linear_id(self);
            OFZ_SPIRV_EMIT(out, SpvOpCopyObject, code[1], code[2], value);
        } else if (op != SpvOpFunction && op != SpvOpFunctionParameter) {
            ofz_spirv_copy(out, code);
        }
        if (op == SpvOpFunctionCall && takes_size(third))
            ofz_spirv_append(out, &self->size, 1);
    }
    ofz_spirv_emit(out, SpvOpFunctionEnd, NULL, 0);
    for (int which = KERNEL; which <= TWIN && wrappers_of(self, function)->ids[which]; which++)
        put_wrapper(self, function, which);
}

__attribute__((format(printf, 2, 3))) static void append_format(ofz_spirv_writer *out,
                                                                const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        out->status = ofz_out_of_memory();
        return;
    }
    ofz_spirv_append_text(out, text);
    free(text);
}

static void put_entry_point(const twinner *self, const uint32_t *code, uint32_t id, int which)
{
    const char *name = ofz_spirv_text(code, 3);
    OFZ_SPIRV_EMIT(self->out, SpvOpEntryPoint, code[1], id);
    append_format(self->out, "%s%s", which == TWIN ? OFZ_TWIN_PREFIX : "", name);
    ofz_spirv_append(self->out, self->inputs, INPUT_COUNT);
    for (size_t i = 4 + strlen(name) / sizeof *code; i < ofz_spirv_length(code); i++)
        if (code[i] != self->inputs[ID] && code[i] != self->inputs[OFFSET] &&
            code[i] != self->inputs[SIZE])
            ofz_spirv_append(self->out, &code[i], 1);
}

/* Strict mode knows by these which pointers the twin only reads. */
static void put_qualifiers(const twinner *self, const ofz_entry_point *entry)
{
    OFZ_SPIRV_EMIT(self->out, SpvOpString, ofz_spirv_new_id(self->out));
    append_format(self->out, "kernel_arg_type_qual." OFZ_TWIN_PREFIX "%s.%s,", entry->name,
                  entry->qualifiers);
}

static void put_for_wrappers(const twinner *self, const uint32_t *code, const ofz_definition *about)
{
    const wrappers *new = wrappers_of(self, about->owner);
    for (int which = KERNEL; which <= TWIN && new->ids[which]; which++) {
        const uint32_t id = new->ids[which] + (uint32_t)(about - about->owner);
        if (ofz_spirv_op(code) == SpvOpEntryPoint) {
            put_entry_point(self, code, id, which);
        } else {
            OFZ_SPIRV_EMIT(self->out, ofz_spirv_op(code), id);
            ofz_spirv_append(self->out, code + 2, ofz_spirv_length(code) - 2);
        }
    }
}

/* What is said of a kernel and its parameters is said of its wrappers. Intel's compiler takes a
 * function that has a kernel's name for that kernel, so the changed functions give up theirs. */
static void put_preamble(const twinner *self, const uint32_t *code)
{
    const SpvOp op = ofz_spirv_op(code);
    const ofz_definition *about =
        ofz_spirv_operand(self->index, code, op == SpvOpEntryPoint ? 2 : 1);
    const bool is_of_entry =
        op == SpvOpEntryPoint || op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
    if (takes_size(about) && is_of_entry) {
        put_for_wrappers(self, code, about);
    } else if (takes_size(about) && op == SpvOpName) {
        OFZ_SPIRV_EMIT(self->out, SpvOpName, code[1]);
        append_format(self->out, "%s.sized", ofz_spirv_text(code, 2));
    } else if (!takes_size(about) || op != SpvOpDecorate ||
               code[2] != SpvDecorationLinkageAttributes) {
        ofz_spirv_copy(self->out, code);
    }
    if ((op == SpvOpName || op == SpvOpDecorate) && ofz_spirv_is(about, SpvOpFunctionParameter))
        put_for_wrappers(self, code, about);
}

static void number_wrappers(twinner *self)
{
    const ofz_spirv_kernel *kernel = self->index->module->kernels.items;
    OFZ_EACH (entry, &self->index->entry_points) {
        const int last = wants_twin(kernel) ? TWIN : KERNEL;
        for (int which = KERNEL; which <= last && takes_size(entry->function); which++) {
            wrappers_of(self, entry->function)->ids[which] = ofz_spirv_new_id(self->out);
            for (size_t i = 0; i < kernel->parameters.count; i++)
                ofz_spirv_new_id(self->out);
        }
        if (last == TWIN && entry->qualifiers)
            put_qualifiers(self, entry);
        kernel++;
    }
}

static void rewrite(twinner *self)
{
    bool is_replaced = false;
    number_inputs(self);
    number_wrappers(self);
    OFZ_EACH_INSTRUCTION (code, self->index->module) {
        if (ofz_spirv_op(code) == SpvOpFunction) {
            const ofz_definition *function = ofz_spirv_operand(self->index, code, 2);
            if (!self->triple)
                declare_types_and_inputs(self);
            if ((is_replaced = takes_size(function)))
                put_function_with_size(self, function);
        }
        if (!self->triple)
            put_preamble(self, code);
        else if (!is_replaced)
            ofz_spirv_copy(self->out, code);
    }
}

static bool gets_twins(const ofz_spirv_index *index)
{
    OFZ_EACH (kernel, &index->module->kernels)
        if (wants_twin(kernel))
            return index->module->twins.count == 0 && is_plain(index);
    return false;
}

offze_status ofz_add_twins(const ofz_spirv_index *index, ofz_spirv_writer *out)
{
    if (!gets_twins(index)) {
        OFZ_EACH_INSTRUCTION (code, index->module)
            ofz_spirv_copy(out, code);
        return OFFZE_OK;
    }
    twinner self = {index, out, .wrappers = calloc(index->definition_count, sizeof(wrappers))};
    if (!self.wrappers)
        return ofz_out_of_memory();
    rewrite(&self);
    free(self.wrappers);
    return OFFZE_OK;
}
