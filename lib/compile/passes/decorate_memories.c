/* Turns the annotations of offze/kernel/memory.h into the decorations of FPGA memories.
 *
 * llvm-spirv leaves them as strings on a variable, and on a field wherever code reaches that,
 * though version 15 leaves only the first. A string names its macro's expansion, which leads to the
 * whole declaration in clang's syntax tree. It ends with its value, which tells a template's
 * instances apart. A field that no code reaches is found by the name of its struct. */
#include "compile/passes/pass.h"
#include "compile/source/attributes.h"

#define NO_MEMBER UINT64_MAX

typedef struct target {
    ofz_inst *inst;
    uint64_t member;
} target;

static bool has_note(target on, SpvOp op, uint64_t kind)
{
    for (const ofz_inst *note = on.inst->notes; note; note = note->next)
        if (note->op == op && (op == SpvOpDecorate ? note->decoration->kind == kind
                                                   : note->member_decoration->member == on.member &&
                                                         note->member_decoration->kind == kind))
            return true;
    return false;
}

/* Of those that are repeated, the first counts. */
static void decorate(ofz_draft *draft, target on, SpvDecoration kind, long long value,
                     const char *text)
{
    const SpvOp op = on.member == NO_MEMBER ? SpvOpDecorate : SpvOpMemberDecorate;
    if (has_note(on, op, kind))
        return;
    ofz_inst *note = ofz_add_note(on.inst, ofz_draft_new(draft, op, NULL, 0),
                                  kind == SpvDecorationMemoryINTEL ? text : NULL);
    if (on.member != NO_MEMBER)
        ofz_add_operand(draft, note, ofz_number(on.member));
    ofz_add_operand(draft, note, ofz_number(kind));
    if (ofz_decoration_has_number(kind))
        ofz_add_operand(draft, note, ofz_number((uint64_t)value));
    ofz_require(draft, SpvCapabilityFPGAMemoryAttributesINTEL);
    ofz_declare_text(draft, SpvOpExtension, OFZ_FPGA_MEMORY_EXTENSION);
}

/* What the declaration's other attributes say. Each instance of a template has its own. */
static const ofz_attribute *first_like(const ofz_syntax *syntax, const ofz_attribute *attribute,
                                       SpvDecoration kind)
{
    OFZ_EACH (other, &syntax->attributes)
        if (other->subject_name == attribute->subject_name &&
            ofz_attribute_decoration(other) == kind)
            return other;
    return NULL;
}

static void apply(ofz_draft *draft, const ofz_syntax *syntax, target on,
                  const ofz_attribute *attribute)
{
    const SpvDecoration kind = ofz_attribute_decoration(attribute);
    if (first_like(syntax, attribute, kind) != attribute)
        return;
    if (on.member != NO_MEMBER && !has_note(on, SpvOpMemberName, 0))
        ofz_add_note(on.inst, OFZ_MAKE(draft, SpvOpMemberName, NULL, ofz_number(on.member)),
                     attribute->subject_name);
    decorate(draft, on, kind, attribute->value, attribute->kind);
    if (kind != SpvDecorationRegisterINTEL &&
        !first_like(syntax, attribute, SpvDecorationMemoryINTEL))
        decorate(draft, on, SpvDecorationMemoryINTEL, 0, "DEFAULT");
}

/* The field that an access chain ends at, if it does. */
static target field_of(const ofz_inst *chain)
{
    target field = {NULL, NO_MEMBER};
    if (chain->op != SpvOpInBoundsPtrAccessChain && chain->op != SpvOpPtrAccessChain)
        return field;
    ofz_inst *type = ofz_pointee_of(chain->chain->base);
    for (size_t i = 0; i + 2 < chain->count; i++) {
        const bool is_struct = type->op == SpvOpTypeStruct;
        field = (target){is_struct ? type : NULL,
                         is_struct ? chain->chain->indices[i]->constant->bits : 0};
        type = type->operands[field.member].inst;
    }
    return field;
}

/* Whether an annotation may have come from the declaration that has this attribute. */
static bool may_be_from(const ofz_syntax *syntax, const ofz_attribute *attribute, const char *text)
{
    const unsigned long use = strtoul(text + strlen(OFZ_ATTRIBUTE_MARK), NULL, 10);
    const char *value = strstr(text, ": ");
    OFZ_EACH (other, &syntax->attributes)
        if (other->subject_name == attribute->subject_name && other->use == use)
            return other->has_value && (!value || other->value == strtoll(value + 2, NULL, 10));
    return false;
}

static void apply_annotation(ofz_draft *draft, const ofz_syntax *syntax, target on,
                             const ofz_inst *note, bool is_last)
{
    OFZ_EACH (attribute, &syntax->attributes) {
        if (!attribute->has_value || !may_be_from(syntax, attribute, note->text) ||
            (attribute->subject == OFZ_ON_FIELD) != (on.member != NO_MEMBER))
            continue;
        bool is_certain = true;
        OFZ_EACH (other, &syntax->attributes)
            is_certain &= other->use != attribute->use || !other->has_value ||
                          other->value == attribute->value ||
                          !may_be_from(syntax, other, note->text);
        if (is_certain)
            apply(draft, syntax, on, attribute);
        else if (is_last &&
                 !has_note(on, on.member == NO_MEMBER ? SpvOpDecorate : SpvOpMemberDecorate,
                           ofz_attribute_decoration(attribute)))
            OFZ_REPORT_ATTRIBUTE(attribute, "warning",
                                 "on '%s' differs between instances, and with this LLVM it is "
                                 "ignored unless it comes first",
                                 attribute->subject_name);
    }
}

/* No annotation is kept. The user's own would only need a later version of SPIR-V. */
static void take_annotations(const ofz_program *program, ofz_inst *inst)
{
    for (const ofz_inst *note = inst->notes; note; note = note->next) {
        const bool is_of_member =
            note->op == SpvOpMemberDecorate || note->op == SpvOpMemberDecorateString;
        if (!note->text || note->op == SpvOpName || note->op == SpvOpMemberName ||
            (is_of_member ? note->member_decoration->kind : note->decoration->kind) !=
                SpvDecorationUserSemantic)
            continue;
        ofz_remove_note(inst, note);
        const target on = is_of_member ? (target){inst, note->member_decoration->member}
                          : inst->op == SpvOpVariable ? (target){inst, NO_MEMBER}
                                                      : field_of(inst);
        if (on.inst && ofz_starts_with(note->text, OFZ_ATTRIBUTE_MARK))
            apply_annotation(program->draft, &program->files.items[inst->module].syntax, on, note,
                             !ofz_find_decoration(inst, SpvDecorationUserSemantic));
    }
}

/* LLVM calls a struct "struct.SCOPE::NAME", or that and ".7" if the name is taken. */
static bool has_name(const ofz_inst *type, const ofz_record *record)
{
    const char *text = ofz_name_of(type), *scope = strrchr(text, ':');
    const char *name = scope ? scope : strchr(text, '.');
    const size_t length = strlen(record->name);
    return name && strncmp(name + 1, record->name, length) == 0 &&
           (name[1 + length] == '\0' || name[1 + length] == '.');
}

/* Whether the instances of a template can do without being told apart. */
static bool has_one_value(const ofz_syntax *syntax, const ofz_attribute *attribute)
{
    OFZ_EACH (other, &syntax->attributes)
        if (other->use == attribute->use && other->has_value && other->value != attribute->value)
            return false;
    return attribute->has_value;
}

static void apply_by_name(const ofz_program *program, uint32_t module,
                          const ofz_attribute *attribute)
{
    const ofz_syntax *syntax = &program->files.items[module].syntax;
    const ofz_record *record = &syntax->records.items[attribute->record];
    ofz_insts fitting = {0};
    bool is_lost = false;
    OFZ_EACH_CHILD (type, &program->draft->declarations) {
        if (type->op != SpvOpTypeStruct || type->module != module || !has_name(type, record))
            continue;
        if (type->count == record->field_count)
            OFZ_PUSH(program->arena, &fitting, type);
        is_lost = true;
    }
    if (fitting.count == 1 || record->is_instance) {
        OFZ_EACH (type, &fitting)
            apply(program->draft, syntax, (target){*type, attribute->field}, attribute);
        return;
    }
    OFZ_EACH (other, &syntax->records)
        is_lost &= !other->is_instance || strcmp(other->name, record->name) != 0;
    if (is_lost)
        OFZ_REPORT_ATTRIBUTE(
            attribute, "warning",
            "on '%s' counts only where code uses the field: its struct has no name "
            "of its own, or has a base or padding",
            attribute->subject_name);
}

void ofz_decorate_memories(ofz_program *program)
{
    OFZ_EACH_WITHIN (inst, &program->draft->all)
        take_annotations(program, inst);
    for (uint32_t module = 0; module < program->files.count; module++) {
        const ofz_syntax *syntax = &program->files.items[module].syntax;
        OFZ_EACH (attribute, &syntax->attributes)
            if (attribute->subject == OFZ_ON_FIELD && has_one_value(syntax, attribute))
                apply_by_name(program, module, attribute);
    }
}
