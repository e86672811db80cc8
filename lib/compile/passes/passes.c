#include "compile/passes/passes.h"

#include "compile/passes/pass.h"

static const struct row {
    ofz_pass *run;
    enum { ALWAYS, FOR_CUDA } when;
} passes[] = {
    /* One program, as the source has it. */
    {ofz_order_blocks, ALWAYS},
    {ofz_restore_symbols, ALWAYS},
    {ofz_describe_parameters, ALWAYS},
    {ofz_unload_carriers, ALWAYS},
    {ofz_link, ALWAYS},
    {ofz_decorate_memories, ALWAYS},
    {ofz_lower_built_ins, ALWAYS},
    {ofz_gather_initializers, ALWAYS},
    {ofz_export_tables, ALWAYS},
    {ofz_remove_unused, ALWAYS},
    {ofz_define_failure_record, ALWAYS},
    {ofz_refuse_unsupported, ALWAYS},
    {ofz_pass_dynamic_shared, FOR_CUDA},
    {ofz_specialize_pointers, FOR_CUDA},
    {ofz_remove_unused, FOR_CUDA},

    /* These need values to be still in their variables. */
    {ofz_localize_private_data, ALWAYS},
    {ofz_split_odd_integers, ALWAYS},
    {ofz_leave_on_failure, ALWAYS},
    {ofz_order_blocks, ALWAYS},

    {ofz_promote_variables, ALWAYS},
    {ofz_specialize_pointers, FOR_CUDA},
    {ofz_rewrite_printf, FOR_CUDA},
    {ofz_remove_unused, FOR_CUDA},
    {ofz_adapt_parameters, FOR_CUDA},
    {ofz_remove_unused, ALWAYS},
    {ofz_relax_divisions, FOR_CUDA},
    {ofz_keep_promises, FOR_CUDA},
    {ofz_find_early_leavers, FOR_CUDA},
    {ofz_infer_properties, ALWAYS},
    {ofz_tidy, ALWAYS},
};

void ofz_run_passes(ofz_program *program)
{
    ofz_draft_merge_declarations(program->draft);
    for (const struct row *pass = passes; pass < passes + OFZ_COUNT(passes); pass++) {
        if (pass->when == FOR_CUDA && !program->is_cuda)
            continue;
        pass->run(program);
        ofz_draft_settle(program->draft);
    }
}
