/* Decides which of a program's variables the host sees.
 *
 * A table is a variable that other files could see, and that is global or OFFZE_SETTABLE. It is
 * exported with its variant's suffix, and a string leads from its name in the source to that. It
 * must not count as constant, or its first values would be built into the code. Variants share a
 * constant table that is the same in each. No other symbol is exported, so no driver lets the host
 * set it. So a `__constant__` variable of CUDA that is no table keeps its first value. */
#include "compile/passes/pass.h"

static bool is_table(const ofz_symbol *symbol)
{
    const ofz_inst *inst = symbol->inst;
    return inst && inst->op == SpvOpVariable && symbol->role == OFZ_OF_SOURCE &&
           symbol->linkage > OFZ_UNDEFINED && !strstr(symbol->name, OFZ_INTERNAL_PREFIX) &&
           (symbol->linkage == OFZ_WEAK || !ofz_find_decoration(inst, SpvDecorationConstant));
}

static ofz_inst *find_equal(const ofz_program *program, const ofz_symbol *table)
{
    if (table->inst->variable->storage != SpvStorageClassUniformConstant)
        return NULL;
    for (const ofz_symbol *earlier = program->symbols.items; earlier < table; earlier++)
        if (is_table(earlier) && strcmp(earlier->name, table->name) == 0 &&
            ofz_are_alike(earlier->inst->type, table->inst->type) &&
            ofz_are_alike(earlier->inst->variable->initializer, table->inst->variable->initializer))
            return earlier->inst;
    return NULL;
}

static void export_table(ofz_program *program, ofz_symbol *table)
{
    ofz_draft *draft = program->draft;
    ofz_inst *equal = find_equal(program, table);
    if (equal) {
        ofz_replace(table->inst, ofz_cast_address(draft, equal, table->inst->type));
        table->inst = NULL;
        return;
    }
    const char *source_name = ofz_source_name(program->arena, table->name);
    const char *name = ofz_arena_format(program->arena, "%s%s", table->name,
                                        program->files.items[table->file].suffix);
    ofz_set_name(draft, table->inst, name);
    ofz_set_linkage(draft, table->inst, name, SpvLinkageTypeExport);
    ofz_remove_decorations(table->inst, SpvDecorationConstant);
    if (strcmp(source_name, name) != 0)
        ofz_declare_text(
            draft, SpvOpString,
            ofz_arena_format(program->arena, OFZ_TABLE_STRING "%s=%s", source_name, name));
    if (table->is_constant)
        ofz_declare_text(draft, SpvOpString,
                         ofz_arena_format(program->arena, OFZ_READ_ONLY_STRING "%s", name));
    program->options |= OFZ_OPTION_TABLES;
}

void ofz_export_tables(ofz_program *program)
{
    OFZ_EACH (symbol, &program->symbols) {
        if (is_table(symbol))
            export_table(program, symbol);
        else if (symbol->inst && symbol->is_constant && symbol->linkage == OFZ_LOCAL)
            OFZ_DECORATE(program->draft, symbol->inst, ofz_number(SpvDecorationConstant));
    }
}
