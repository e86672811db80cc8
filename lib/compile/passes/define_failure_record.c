/* Defines the two variables of offze/kernel/failure.h, which OpenCL C 1.2 cannot: the module's own
 * record of a failure, and the lock for writing a record. The header reaches each through a
 * function that it only declares. Where the library passes a record of its own,
 * spirv/draft/hidden.c has the first function give that. */
#include <offze/kernel/failure.h>

#include "compile/passes/pass.h"

static void define_finder(ofz_program *program, ofz_inst *function, ofz_inst *variable)
{
    const ofz_cursor at = ofz_new_block(program->draft, function, NULL);
    ofz_remove_decorations(function, SpvDecorationLinkageAttributes);
    OFZ_EMIT(at, SpvOpReturnValue, NULL, ofz_cast_pointer(at, variable, function->type));
    program->options |= OFZ_OPTION_TABLES;
}

void ofz_define_failure_record(ofz_program *program)
{
    ofz_draft *draft = program->draft;
    ofz_inst *zero = ofz_int_constant(draft, 32, 0);
    ofz_inst *type =
        OFZ_DECLARE(draft, SpvOpTypeArray, NULL, ofz_int_type(draft, 64),
                    ofz_int_constant(draft, 64, sizeof(offze_detail_failure) / sizeof(uint64_t)));
    ofz_inst *record = ofz_new_variable(draft, SpvStorageClassCrossWorkgroup, type,
                                        ofz_declare_bare(draft, SpvOpConstantNull, type));
    ofz_inst *lock = ofz_new_variable(draft, SpvStorageClassCrossWorkgroup, zero->type, zero);
    OFZ_EACH_CHILD (function, &draft->functions) {
        const char *name = ofz_entry_block(function) ? "" : ofz_name_of(function);
        if (strcmp(name, "offze_detail_failure_lock") == 0)
            define_finder(program, function, lock);
        if (strcmp(name, OFFZE_DETAIL_FAILURE_FINDER) != 0)
            continue;
        define_finder(program, function, record);
        if (!record->notes)
            ofz_set_linkage(draft, record, OFFZE_DETAIL_FAILURE, SpvLinkageTypeExport);
    }
}
