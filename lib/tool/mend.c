#include "tool/mend.h"

#include <stdio.h>
#include <string.h>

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
    const uint32_t id = module->items[OFZ_SPIRV_BOUND_WORD]++;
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

offze_status ofz_mend(ofz_words *module, const ofz_syntax *syntax)
{
    OFZ_TRY(check_names(module, syntax));
    OFZ_TRY(strip_annotation_strings(module));
    OFZ_EACH_PLACE (at, module)
        if (ofz_edit_opcode(module, at) == SpvOpString)
            OFZ_TRY(add_base_types(module, at, syntax));
    ofz_edit_remove_blanks(module);
    hoist_variables(module);
    return OFFZE_OK;
}
