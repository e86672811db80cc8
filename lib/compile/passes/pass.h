/* The passes, in the order of their table, and what they share. Each gets a settled draft. */
#ifndef OFZ_COMPILE_PASSES_PASS_H
#define OFZ_COMPILE_PASSES_PASS_H

#include "compile/passes/program.h"

typedef void ofz_pass(ofz_program *program);

ofz_pass ofz_order_blocks, ofz_restore_symbols, ofz_describe_parameters, ofz_unload_carriers,
    ofz_link, ofz_decorate_memories, ofz_lower_built_ins, ofz_gather_initializers,
    ofz_export_tables, ofz_remove_unused, ofz_define_failure_record, ofz_refuse_unsupported,
    ofz_localize_private_data, ofz_split_odd_integers, ofz_leave_on_failure, ofz_promote_variables,
    ofz_infer_properties, ofz_tidy;

/* For CUDA alone. */
ofz_pass ofz_specialize_pointers, ofz_pass_dynamic_shared, ofz_rewrite_printf, ofz_adapt_parameters,
    ofz_relax_divisions, ofz_keep_promises, ofz_find_early_leavers;

/* Fails with a message that starts with the file and the line of `culprit`. */
OFZ_PRINTF(4)
_Noreturn void ofz_refuse_at(const ofz_program *program, const ofz_inst *culprit,
                             offze_status status, const char *format, ...);

/* A name as the source has it, with its scopes: "ns::table" for _ZN2ns5tableE. */
const char *ofz_source_name(ofz_arena *arena, const char *symbol);

/* Whether it calls a function that has this name and no body. */
bool ofz_calls_declared(const ofz_inst *inst, const char *name);

bool ofz_is_printf(const ofz_inst *inst);

/* Gives every function the bits that those it calls have in their marks. */
void ofz_spread_to_callers(ofz_draft *draft);

/* Whether two types or two constants differ at most in the names of structs, and in what their
 * pointers point to. Each file's translation has structs of its own, and guesses at the rest. */
bool ofz_are_alike(const ofz_inst *a, const ofz_inst *b);

/* The address of a variable outside functions, as a constant of another pointer type. */
ofz_inst *ofz_cast_address(ofz_draft *draft, ofz_inst *address, ofz_inst *type);

/* What a constant address is computed from. Any other value is its own base. */
ofz_inst *ofz_base_of_address(const ofz_inst *address);

/* Computes a constant address in code, from another base. */
ofz_inst *ofz_move_address(ofz_cursor at, const ofz_inst *address, ofz_inst *base);

/* A variable outside functions. `initializer` is NULL for one in local memory. */
ofz_inst *ofz_new_variable(ofz_draft *draft, SpvStorageClass storage, ofz_inst *type,
                           ofz_inst *initializer);

#endif
