/* The context, and the `kernel` functions that fill it in and call the module's own. */
#include "compile/translate/translator.h"

static bool is_local_variable(const ofz_definition *definition)
{
    return ofz_spirv_is(definition, SpvOpVariable) && definition->owner == definition &&
           ofz_spirv_word(definition->code, 3) == SpvStorageClassWorkgroup;
}

void ofz_declare_context(ofz_translator *self)
{
    fputs("typedef struct context {\nLAUNCH_MEMBER;\nu32 required[3];\nLOCAL u64 *scratch;\n",
          self->out);
    for (size_t i = 1; i < self->index.definition_count; i++)
        if (is_local_variable(&self->index.definitions[i]))
            fprintf(self->out, "LOCAL u8 *m%u;\n", ofz_id(&self->index.definitions[i]));
    fputs("} context;\n", self->out);
}

static bool is_by_value(const ofz_translator *self, const ofz_definition *parameter)
{
    const ofz_definition *type = ofz_type(self, parameter);
    return ofz_is_aggregate(type) || (ofz_spirv_is(type, SpvOpTypePointer) &&
                                      ofz_spirv_word(type->code, 2) == SpvStorageClassFunction);
}

static void put_parameter(ofz_translator *self, const ofz_definition *parameter,
                          const ofz_spirv_parameter *signature)
{
    const ofz_definition *type = ofz_type(self, parameter);
    offze_parameter_kind kind = signature->info.kind;
    if (kind == OFFZE_PARAMETER_OPAQUE)
        ofz_refuse(self, "it takes an image, a sampler or a pipe");
    if (is_by_value(self, parameter)) {
        fprintf(self->out, "BYTES(%zu, STRUCT_PARAMETER_ALIGNMENT(%zu))",
                OFZ_MAX(signature->info.type.size, 1), OFZ_MAX(signature->alignment, 1));
    } else if (kind == OFFZE_PARAMETER_LOCAL) {
        fputs("LOCAL_PARAMETER", self->out);
    } else if (kind == OFFZE_PARAMETER_VALUE) {
        ofz_put_type(self, type);
    } else {
        bool is_constant = ofz_spirv_word(type->code, 2) == SpvStorageClassUniformConstant;
        bool is_alone = is_constant || parameter->traits & OFZ_TRAIT_NO_ALIAS;
        fprintf(self->out, "%s u8 *%s", is_constant ? "CONSTANT" : "GLOBAL",
                is_alone ? "restrict" : "");
    }
    fprintf(self->out, " a%u, ", ofz_id(parameter));
}

static void put_argument(ofz_translator *self, const ofz_definition *parameter,
                         const ofz_spirv_parameter *signature)
{
    const ofz_definition *type = ofz_type(self, parameter);
    uint32_t id = ofz_id(parameter);
    if (ofz_is_aggregate(type))
        fprintf(self->out, ", ALIGNED(PRIVATE, t%u, 1, &a%u)", ofz_id(type), id);
    else if (is_by_value(self, parameter))
        fprintf(self->out, ", (PRIVATE u8 *)&a%u", id);
    else if (signature->info.kind == OFFZE_PARAMETER_LOCAL)
        fprintf(self->out, ", LOCAL_ARGUMENT(a%u)", id);
    else if (ofz_spirv_is(type, SpvOpTypePointer) &&
             ofz_spirv_word(type->code, 2) == SpvStorageClassGeneric)
        fprintf(self->out, ", TO_GENERIC(GLOBAL, a%u)", id);
    else
        fprintf(self->out, ", a%u", id);
}

static void put_context(ofz_translator *self, const uint32_t required[3],
                        const ofz_definitions *reached)
{
    fputs("context c;\nc.launch = launch;\n", self->out);
    for (int axis = 0; axis < 3; axis++)
        fprintf(self->out, "c.required[%d] = %u;\n", axis, required[axis]);
    if (self->uses_scratch)
        fputs("LOCAL u64 scratch[MAX_SUB_GROUPS];\nc.scratch = scratch;\n", self->out);
    OFZ_EACH (each, reached) {
        if (!is_local_variable(*each))
            continue;
        uint32_t id = ofz_id(*each);
        fputs("LOCAL ", self->out);
        ofz_put_storage(self, *each);
        fprintf(self->out, " m%u;\nc.m%u = (LOCAL u8 *)&m%u;\n", id, id, id);
    }
}

void ofz_define_entry(ofz_translator *self, const ofz_definition *function,
                      const ofz_spirv_kernel *kernel, const char *name,
                      const ofz_definitions *reached)
{
    const uint32_t *local = kernel->required_local;
    self->out = self->definitions;
    fputs("ENTRY ", self->out);
    if (local[0])
        fprintf(self->out, "__attribute__((reqd_work_group_size(%u, %u, %u))) ", local[0], local[1],
                local[2]);
    if (kernel->required_sub_group_size)
        fprintf(self->out, "REQUIRED_SUB_GROUP_SIZE(%u) ", kernel->required_sub_group_size);
    fprintf(self->out, "void %s(", name);
    for (size_t i = 0; i < kernel->parameters.count; i++)
        put_parameter(self, function + 1 + i, &kernel->parameters.items[i]);
    fputs("LAUNCH_PARAMETER)\n{\n", self->out);
    put_context(self, local, reached);
    ofz_put_function_name(self, function);
    fputs("(&c", self->out);
    for (size_t i = 0; i < kernel->parameters.count; i++)
        put_argument(self, function + 1 + i, &kernel->parameters.items[i]);
    fputs(");\n}\n", self->out);
}
