/* Hands each instruction to the file that knows its kind. Calls are written here. */
#include "compile/translate/translator.h"

static void put_call(ofz_translator *self)
{
    const ofz_definition *function = ofz_operand(self, 0);
    if (!ofz_has_body(function)) {
        ofz_refuse(self, "it calls %s, which is not defined",
                   function->name ? function->name : "?");
        return;
    }
    ofz_want(self, function);
    /* A lane that returns with a lock must not wait for those that want it. */
    const bool rejoins = self->target->tracks_masks && ofz_is_apart(self, function) &&
                         !(ofz_summary_of(&self->calls, function)->facts & OFZ_FACT_TAKES_LOCK);
    fputs(rejoins ? "{ callers together; " : "", self->out);
    ofz_put(self, ofz_is_void(self, ofz_result(self)) ? "" : "$vr = ");
    ofz_put_function_name(self, function);
    fputs(ofz_takes_mask(self, function) ? "(ctx, lanes" : "(ctx", self->out);
    for (uint32_t i = 1; i < ofz_operand_count(self); i++) {
        fputs(", ", self->out);
        ofz_put_value(self, ofz_operand(self, i));
    }
    fputs(rejoins ? "); } " : "); ", self->out);
}

static void put_first_value(ofz_translator *self)
{
    if (ofz_operand_count(self) < 2)
        return;
    fputs("STORE(", self->out);
    ofz_put_stored_type(self, ofz_type(self, ofz_operand(self, 1)));
    fprintf(self->out, ", %u, ", ofz_variable_alignment(&self->index, ofz_result(self)));
    ofz_put(self, "$vr, $v1); ");
}

void ofz_put_operation(ofz_translator *self, const uint32_t *code)
{
    ofz_start_instruction(self, code);
    if (ofz_put_memory(self) || ofz_put_composite(self) || ofz_put_half_arithmetic(self) ||
        ofz_put_arithmetic(self) || ofz_put_library_call(self) || ofz_put_atomic(self) ||
        ofz_put_collective(self))
        return;
    if (ofz_spirv_op(code) == SpvOpFunctionCall) {
        put_call(self);
    } else if (ofz_spirv_op(code) == SpvOpVariable) {
        put_first_value(self);
    } else {
        if (ofz_spirv_result_position(code) == 2) /* its type may say more */
            ofz_put(self, "$Tr $T0");
        ofz_refuse(self, "it has SPIR-V's instruction %u", ofz_spirv_op(code));
    }
}
