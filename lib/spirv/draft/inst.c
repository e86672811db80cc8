#include "spirv/draft/inst.h"

#include <spirv/unified1/OpenCLDebugInfo100.h>

ofz_inst *ofz_next_within(const ofz_inst *inst, const ofz_inst *root)
{
    ofz_inst *next = inst->is_removed ? NULL : inst->first;
    while (!next || next->is_removed) {
        if (next)
            inst = next;
        while (inst != root && !inst->next)
            inst = inst->parent;
        if (inst == root)
            return NULL;
        next = inst->next;
    }
    return next;
}

bool ofz_is_debug(const ofz_inst *inst)
{
    const char *set = inst->op == SpvOpExtInst ? inst->extended->set->text : NULL;
    return set && strcmp(set, "OpenCL.DebugInfo.100") == 0;
}

/* A letter for each argument up to the last literal: `i` for an id, and `L` for a literal. */
static bool is_debug_id(uint64_t number, size_t argument)
{
    static const char *const layouts[] = {
        [OpenCLDebugInfo100DebugCompilationUnit] = "LLiL",
        [OpenCLDebugInfo100DebugTypeBasic] = "iiL",
        [OpenCLDebugInfo100DebugTypePointer] = "iLL",
        [OpenCLDebugInfo100DebugTypeQualifier] = "iL",
        [OpenCLDebugInfo100DebugTypeVector] = "iL",
        [OpenCLDebugInfo100DebugTypedef] = "iiiLL",
        [OpenCLDebugInfo100DebugTypeFunction] = "L",
        [OpenCLDebugInfo100DebugTypeEnum] = "iiiLLiiL",
        [OpenCLDebugInfo100DebugTypeComposite] = "iLiLLiiiL",
        [OpenCLDebugInfo100DebugTypeMember] = "iiiLLiiiL",
        [OpenCLDebugInfo100DebugTypeInheritance] = "iiiiL",
        [OpenCLDebugInfo100DebugTypeTemplateParameter] = "iiiiLL",
        [OpenCLDebugInfo100DebugTypeTemplateTemplateParameter] = "iiiLL",
        [OpenCLDebugInfo100DebugTypeTemplateParameterPack] = "iiLL",
        [OpenCLDebugInfo100DebugGlobalVariable] = "iiiLLiiiL",
        [OpenCLDebugInfo100DebugFunctionDeclaration] = "iiiLLiiL",
        [OpenCLDebugInfo100DebugFunction] = "iiiLLiiLL",
        [OpenCLDebugInfo100DebugLexicalBlock] = "iLL",
        [OpenCLDebugInfo100DebugLexicalBlockDiscriminator] = "iL",
        [OpenCLDebugInfo100DebugInlinedAt] = "L",
        [OpenCLDebugInfo100DebugLocalVariable] = "iiiLLiLL",
        [OpenCLDebugInfo100DebugOperation] = "LLL",
        [OpenCLDebugInfo100DebugMacroDef] = "iL",
        [OpenCLDebugInfo100DebugMacroUndef] = "iL",
        [OpenCLDebugInfo100DebugImportedEntity] = "LLLLLLLL"};
    const char *layout = number < OFZ_COUNT(layouts) && layouts[number] ? layouts[number] : "";
    return argument >= strlen(layout) || layout[argument] == 'i';
}

/* The rule for the instructions of functions goes by words, and by two of those at most. */
static bool is_id_by_words(const ofz_inst *inst, size_t position)
{
    const size_t first = 1 + ofz_spirv_result_position(&(uint32_t){inst->op});
    uint32_t head[5] = {(uint32_t)(first + inst->count) << SpvWordCountShift | inst->op};
    for (size_t word = first; word < OFZ_COUNT(head); word++)
        head[word] = (uint32_t)inst->operands[word - first].literal;
    const ofz_id_words ids = ofz_spirv_id_words(head);
    return first + position < ids.end && first + position != ids.literal;
}

bool ofz_is_id(const ofz_inst *inst, size_t position)
{
    switch (inst->op) {
    case SpvOpCapability:
    case SpvOpMemoryModel:
    case SpvOpExecutionMode:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return false;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return true;
    case SpvOpEntryPoint:
    case SpvOpExecutionModeId:
    case SpvOpDecorateId:
        return position > 0;
    case SpvOpLine:
    case SpvOpSelectionMerge:
    case SpvOpTypeForwardPointer:
        return position == 0;
    case SpvOpLoopMerge:
        return position < 2;
    case SpvOpBranchConditional:
        return position < 3;
    case SpvOpSwitch:
    case SpvOpGroupMemberDecorate:
        return position == 0 || position % 2 == 1;
    default:
        if (position >= 2 && ofz_is_debug(inst))
            return is_debug_id(inst->extended->number, position - 2);
        return is_id_by_words(inst, position);
    }
}

ofz_term *ofz_next_id(const ofz_inst *inst, size_t from)
{
    for (; from < inst->count; from++)
        if (ofz_is_id(inst, from))
            return &inst->operands[from];
    return NULL;
}

/* It keeps its links, so that a loop that stands on it can go on. */
void ofz_remove(ofz_inst *inst)
{
    if (inst->parent && !inst->is_removed) {
        *(inst->previous ? &inst->previous->next : &inst->parent->first) = inst->next;
        *(inst->next ? &inst->next->previous : &inst->parent->last) = inst->previous;
    }
    inst->is_removed = true;
}

void ofz_insert(ofz_inst *parent, ofz_inst *before, ofz_inst *inst)
{
    if (inst == before)
        return;
    ofz_remove(inst);
    inst->is_removed = false;
    inst->parent = parent;
    inst->next = before;
    inst->previous = before ? before->previous : parent->last;
    *(inst->previous ? &inst->previous->next : &parent->first) = inst;
    *(before ? &before->previous : &parent->last) = inst;
}

ofz_inst *ofz_find_decoration(const ofz_inst *target, SpvDecoration kind)
{
    ofz_inst *note = target->notes;
    while (note && (note->op != SpvOpDecorate || note->decoration->kind != kind))
        note = note->next;
    return note;
}

void ofz_remove_note(ofz_inst *target, const ofz_inst *note)
{
    ofz_inst **link = &target->notes;
    while (*link != note)
        link = &(*link)->next;
    *link = note->next;
}

void ofz_remove_decorations(ofz_inst *target, SpvDecoration kind)
{
    for (const ofz_inst *note; (note = ofz_find_decoration(target, kind));)
        ofz_remove_note(target, note);
}

const char *ofz_name_of(const ofz_inst *inst)
{
    for (const ofz_inst *note = inst->notes; note; note = note->next)
        if (note->op == SpvOpName)
            return note->text;
    const ofz_inst *linkage = ofz_find_decoration(inst, SpvDecorationLinkageAttributes);
    return linkage ? linkage->text : "";
}

SpvBuiltIn ofz_built_in_of(const ofz_inst *variable)
{
    const ofz_inst *note = ofz_find_decoration(variable, SpvDecorationBuiltIn);
    return note ? (SpvBuiltIn)note->decoration->value : SpvBuiltInMax;
}

ofz_inst *ofz_entry_block(const ofz_inst *function)
{
    ofz_inst *child = function->first;
    while (child && child->op != SpvOpLabel)
        child = child->next;
    return child;
}

bool ofz_derives_pointer(const ofz_inst *inst)
{
    switch (inst->op) {
    case SpvOpBitcast:
    case SpvOpCopyObject:
        return ofz_is_pointer(inst) && ofz_is_pointer(inst->unary->value);
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpGenericCastToPtrExplicit:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return true;
    default:
        return false;
    }
}
