#include "compile/frontend/mend.h"

#include <stdio.h>
#include <string.h>

#include "compile/frontend/blocks.h"

enum { MAX_VARIABLE_LENGTH = 5 };

/* The optimizer may put other instructions before a function's variables, which must come first. */
static void hoist_variables(ofz_words *module)
{
    size_t next_free = 0;
    bool in_function = false;
    for (size_t at = OFZ_SPIRV_HEADER_WORDS, length; at < module->count; at += length) {
        SpvOp opcode = ofz_edit_opcode(module, at);
        length = ofz_edit_length(module, at);
        if (opcode == SpvOpLabel && !in_function) {
            in_function = true;
            next_free = at + length;
        } else if (opcode == SpvOpFunctionEnd) {
            in_function = false;
        } else if (opcode == SpvOpVariable && in_function) {
            uint32_t variable[MAX_VARIABLE_LENGTH], *words = module->items;
            memcpy(variable, words + at, length * sizeof *words);
            memmove(words + next_free + length, words + next_free,
                    (at - next_free) * sizeof *words);
            memcpy(words + next_free, variable, length * sizeof *words);
            next_free += length;
        }
    }
}

static bool is_cast_or_offset(SpvOp opcode)
{
    return opcode == SpvOpBitcast || opcode == SpvOpPtrCastToGeneric ||
           (opcode >= SpvOpAccessChain && opcode <= SpvOpPtrAccessChain) ||
           opcode == SpvOpInBoundsPtrAccessChain;
}

static void blank_annotation_strings(ofz_words *module, bool *is_gone)
{
    size_t first_function = ofz_edit_find(module, SpvOpFunction, SpvOpFunction);
    OFZ_EACH_PLACE (at, module) {
        const uint32_t *words = module->items + at;
        SpvOp opcode = ofz_edit_opcode(module, at);
        bool is_string =
            at < first_function && opcode == SpvOpVariable && words[3] == SpvStorageClassFunction;
        if (is_string || (is_cast_or_offset(opcode) && is_gone[words[3]])) {
            is_gone[words[2]] = true;
            ofz_edit_blank(module, at);
        }
    }
}

/* From SPIR-V 1.4 on, an entry point lists variables of every storage class. */
static void drop_from_interface(ofz_words *module, size_t at, const bool *is_gone)
{
    uint32_t *words = module->items + at;
    size_t length = ofz_edit_length(module, at);
    size_t kept = 3 + strlen((const char *)(words + 3)) / sizeof *words + 1;
    for (size_t i = kept; i < length; i++)
        if (!is_gone[words[i]])
            words[kept++] = words[i];
    words[0] = (uint32_t)kept << SpvWordCountShift | SpvOpEntryPoint;
    if (kept < length)
        words[kept] = (uint32_t)(length - kept) << SpvWordCountShift | SpvOpNop;
}

/* The strings of an annotation are left behind as function variables outside any function. */
static offze_status strip_annotation_strings(ofz_words *module)
{
    bool *is_gone = calloc(module->items[OFZ_SPIRV_BOUND_WORD], sizeof *is_gone);
    if (!is_gone)
        return ofz_out_of_memory();
    blank_annotation_strings(module, is_gone);
    OFZ_EACH_PLACE (at, module) {
        SpvOp opcode = ofz_edit_opcode(module, at);
        if ((opcode == SpvOpName || opcode == SpvOpDecorate) && is_gone[module->items[at + 1]])
            ofz_edit_blank(module, at);
        else if (opcode == SpvOpEntryPoint)
            drop_from_interface(module, at, is_gone);
    }
    free(is_gone);
    return OFFZE_OK;
}

/* The names of labels and temporaries would be a quarter of an unoptimized module. */
static offze_status strip_inner_names(ofz_words *module)
{
    bool *is_inner = calloc(module->items[OFZ_SPIRV_BOUND_WORD], sizeof *is_inner);
    if (!is_inner)
        return ofz_out_of_memory();
    const size_t first_function = ofz_edit_find(module, SpvOpFunction, SpvOpFunction);
    OFZ_EACH_PLACE (at, module) {
        SpvOp opcode = ofz_edit_opcode(module, at);
        uint32_t position = ofz_spirv_result_position(module->items + at);
        if (at > first_function && position)
            is_inner[module->items[at + position]] = opcode != SpvOpFunction &&
                                                     opcode != SpvOpFunctionParameter &&
                                                     opcode != SpvOpVariable;
    }
    OFZ_EACH_PLACE (at, module)
        if (ofz_edit_opcode(module, at) == SpvOpName && is_inner[module->items[at + 1]])
            ofz_edit_blank(module, at);
    free(is_inner);
    return OFFZE_OK;
}

static uint32_t new_id(ofz_words *module)
{
    return module->items[OFZ_SPIRV_BOUND_WORD]++;
}

/* Adds a type or a value at module scope. */
static offze_status declare(ofz_words *module, SpvOp opcode, const uint32_t *operands, size_t count)
{
    return ofz_edit_insert(module, ofz_edit_find(module, SpvOpFunction, SpvOpFunction), opcode,
                           operands, count, NULL);
}

/* The place of the instruction that defines an id, or 0. */
static size_t find_definition(const ofz_words *module, uint32_t id)
{
    OFZ_EACH_PLACE (at, module) {
        uint32_t position = ofz_spirv_result_position(module->items + at);
        if (position && module->items[at + position] == id)
            return at;
    }
    return 0;
}

/* The components of a type; 1 if it is no vector. */
static uint32_t count_components(const ofz_words *module, uint32_t type)
{
    size_t at = find_definition(module, type);
    return at && ofz_edit_opcode(module, at) == SpvOpTypeVector ? module->items[at + 3] : 1;
}

static offze_status get_vector_type(ofz_words *module, uint32_t component, uint32_t count,
                                    uint32_t *id)
{
    OFZ_EACH_PLACE (at, module) {
        const uint32_t *code = module->items + at;
        if (ofz_spirv_op(code) == SpvOpTypeVector && code[2] == component && code[3] == count) {
            *id = code[1];
            return OFFZE_OK;
        }
    }
    *id = new_id(module);
    return declare(module, SpvOpTypeVector, (const uint32_t[]){*id, component, count}, 3);
}

/* Before SPIR-V 1.4, a choice between vectors needs a vector of conditions. `at` follows the
 * instruction as it moves. */
static offze_status widen_condition(ofz_words *module, size_t *at)
{
    const uint32_t count = count_components(module, module->items[*at + 1]);
    if (count == 1)
        return OFFZE_OK;
    const uint32_t condition = module->items[*at + 3];
    const uint32_t type = module->items[find_definition(module, condition) + 1];
    if (count_components(module, type) > 1)
        return OFFZE_OK;

    /* Older readers crash on an OpCompositeConstruct of what is not constant. */
    const size_t from_end = module->count - *at;
    uint32_t vector_type, vector = new_id(module);
    OFZ_TRY(get_vector_type(module, type, count, &vector_type));
    OFZ_TRY(declare(module, SpvOpUndef, (const uint32_t[]){vector_type, vector}, 2));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t operands[] = {vector_type, new_id(module), condition, vector, i};
        OFZ_TRY(ofz_edit_insert(module, module->count - from_end, SpvOpCompositeInsert, operands,
                                OFZ_COUNT(operands), NULL));
        vector = operands[1];
    }
    *at = module->count - from_end;
    module->items[*at + 3] = vector;
    return OFFZE_OK;
}

static void print_base_names(FILE *out, const char *types, const ofz_syntax *syntax)
{
    while (*types) {
        size_t length = strcspn(types, "*,");
        const char *base = NULL;
        OFZ_EACH (alias, &syntax->aliases)
            if (strlen(alias->name) == length && strncmp(alias->name, types, length) == 0)
                base = alias->base;
        size_t marks = strspn(types + length, "*,");
        fprintf(out, "%.*s%.*s", (int)(base ? strlen(base) : length), base ? base : types,
                (int)marks, types + length);
        types += length + marks;
    }
}

/* SPIR-V's integers have no sign, so a signature gets it from the name of the type, in the string
 * "kernel_arg_type.KERNEL.TYPE,TYPE*,". This adds its twin in which no typedef hides that. */
static offze_status add_base_types(ofz_words *module, size_t at, const ofz_syntax *syntax)
{
    static const char start[] = "kernel_arg_type.";
    const char *text = ofz_spirv_text(module->items + at, 2);
    const char *kernel = ofz_starts_with(text, start) ? text + strlen(start) : "";
    const char *dot = strchr(kernel, '.');
    if (!dot)
        return OFFZE_OK;

    char *resolved = NULL;
    size_t size;
    FILE *out = open_memstream(&resolved, &size);
    if (!out)
        return ofz_out_of_memory();
    fprintf(out, "kernel_arg_base_type.%.*s", (int)(dot + 1 - kernel), kernel);
    print_base_names(out, dot + 1, syntax);
    offze_status status = fclose(out) == 0 && resolved ? OFFZE_OK : ofz_out_of_memory();
    const uint32_t id = new_id(module);
    if (status == OFFZE_OK)
        status = ofz_edit_insert(module, at + ofz_edit_length(module, at), SpvOpString, &id, 1,
                                 resolved);
    free(resolved);
    return status;
}

/* The translator garbles every name that is not ASCII. Those that the optimizer drops do no harm.
 */
static offze_status check_names(const ofz_words *module, const ofz_syntax *syntax)
{
    OFZ_EACH_PLACE (at, module) {
        if (ofz_edit_opcode(module, at) != SpvOpName && ofz_edit_opcode(module, at) != SpvOpString)
            continue;
        for (size_t i = 2; syntax->accented && i < ofz_edit_length(module, at); i++)
            if (module->items[at + i] & 0x80808080)
                return ofz_fail(
                    OFFZE_ERROR_UNSUPPORTED,
                    "the name %s is not ASCII, which llvm-spirv cannot carry: rename it",
                    syntax->accented);
    }
    return OFFZE_OK;
}

/* Nothing is linked to a module later. Built-ins that a driver provides have reserved or dotted
 * names. */
static offze_status check_imports(const ofz_words *module)
{
    OFZ_EACH_PLACE (at, module) {
        const uint32_t *code = module->items + at;
        if (ofz_spirv_op(code) != SpvOpDecorate || code[2] != SpvDecorationLinkageAttributes ||
            code[ofz_spirv_length(code) - 1] != SpvLinkageTypeImport)
            continue;
        const char *name = ofz_spirv_text(code, 3);
        if (name[0] != '_' && !strchr(name, '.'))
            return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s is declared and used, but not defined",
                            name);
    }
    return OFFZE_OK;
}

offze_status ofz_mend(ofz_words *module, const ofz_syntax *syntax)
{
    OFZ_TRY(check_names(module, syntax));
    OFZ_TRY(check_imports(module));
    OFZ_TRY(strip_annotation_strings(module));
    OFZ_TRY(strip_inner_names(module));
    OFZ_EACH_PLACE (at, module) {
        if (ofz_edit_opcode(module, at) == SpvOpString)
            OFZ_TRY(add_base_types(module, at, syntax));
        else if (ofz_edit_opcode(module, at) == SpvOpSelect)
            OFZ_TRY(widen_condition(module, &at));
    }
    OFZ_TRY(ofz_blocks_sort(module));
    ofz_edit_remove_blanks(module);
    hoist_variables(module);
    return OFFZE_OK;
}
