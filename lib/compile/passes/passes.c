#include "compile/passes/passes.h"

#include "compile/passes/pass.h"

static ofz_pass *const passes[] = {
    /* One program, as the source has it. */
    ofz_order_blocks,
    ofz_restore_symbols,
    ofz_describe_parameters,
    ofz_unload_carriers,
    ofz_link,
    ofz_decorate_memories,
    ofz_lower_built_ins,
    ofz_gather_initializers,
    ofz_export_tables,
    ofz_remove_unused,
    ofz_define_failure_record,
    ofz_refuse_unsupported,

    /* These need values to be still in their variables. */
    ofz_localize_private_data,
    ofz_split_odd_integers,
    ofz_leave_on_failure,
    ofz_order_blocks,

    ofz_promote_variables,
    ofz_remove_unused,
    ofz_infer_properties,
    ofz_tidy,
};

void ofz_run_passes(ofz_program *program)
{
    ofz_draft_merge_declarations(program->draft);
    for (size_t i = 0; i < OFZ_COUNT(passes); i++) {
        passes[i](program);
        ofz_draft_settle(program->draft);
    }
}
