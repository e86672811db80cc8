/* The context, and what the entries of all devices share. */
#include "compile/translate/translator.h"

bool ofz_is_local_variable(const ofz_definition *definition)
{
    return ofz_spirv_is(definition, SpvOpVariable) && definition->owner == definition &&
           ofz_spirv_word(definition->code, 3) == SpvStorageClassWorkgroup;
}

void ofz_declare_context(ofz_translator *self)
{
    fputs("typedef struct context {\nCONTEXT_MEMBERS\n", self->out);
    for (size_t i = 1; i < self->index.definition_count; i++)
        if (ofz_is_local_variable(&self->index.definitions[i]))
            fprintf(self->out, "pointer m%u;\n", ofz_id(&self->index.definitions[i]));
    fputs("} context;\n", self->out);
}

bool ofz_is_struct_parameter(const ofz_translator *self, const ofz_definition *parameter)
{
    const ofz_definition *type = ofz_type(self, parameter);
    return ofz_is_aggregate(type) || (ofz_spirv_is(type, SpvOpTypePointer) &&
                                      ofz_spirv_word(type->code, 2) == SpvStorageClassFunction);
}

void ofz_put_kernel_call(ofz_translator *self, const ofz_entry *entry)
{
    ofz_put_function_name(self, entry->function);
    fputs(ofz_takes_mask(self, entry->function) ? "(ctx, WHOLE_WARP" : "(ctx", self->out);
    for (size_t i = 0; i < entry->kernel->parameters.count; i++)
        fprintf(self->out, ", a%u", ofz_id(entry->function + 1 + i));
    fputs(");\n", self->out);
}
