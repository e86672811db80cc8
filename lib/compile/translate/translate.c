/* Translating a module kernel by kernel. Each brings what it uses that no earlier one did, and all
 * of that is taken back if any part of it is refused. */
#include "compile/translate/translate.h"

#include "compile/embed.h"
#include "compile/translate/translator.h"
#include "spirv/spirv.h"

OFZ_EMBED(ofz_built_in_types, "types.h");
OFZ_EMBED(ofz_built_in_common, "common.h");

typedef struct job {
    ofz_translator translator;
    char *declarations, *definitions;
    size_t declarations_length, definitions_length;
    bool *is_reached; /* by place in the index; all false between kernels */
    ofz_definitions reached;
} job;

/* No device can run it, and PoCL's compiler would never return. */
static void refuse_recursion(ofz_translator *self, const ofz_definition *function, int depth)
{
    ofz_note *note = ofz_note_of(self, function);
    if (note->is_open || depth > OFZ_MAX_NESTING)
        ofz_refuse(self, "%s is recursive, or is over %d calls deep",
                   function->name ? function->name : "a function", OFZ_MAX_NESTING);
    if (note->is_finite || self->status != OFFZE_OK)
        return;
    note->is_open = true;
    OFZ_EACH_IN_FUNCTION (code, function)
        if (ofz_spirv_op(code) == SpvOpFunctionCall)
            refuse_recursion(self, ofz_spirv_operand(&self->index, code, 3), depth + 1);
    note->is_open = false;
    note->is_finite = self->status == OFFZE_OK;
}

static void define_wanted(ofz_translator *self)
{
    for (size_t i = 0; i < self->wanted.count && self->status == OFFZE_OK; i++) {
        const ofz_definition *next = self->wanted.items[i];
        if (ofz_spirv_is(next, SpvOpFunction))
            ofz_define_function(self, next);
        else if (ofz_spirv_is(next, SpvOpVariable))
            ofz_define_variable(self, next);
        else
            ofz_define_constant(self, next);
    }
}

static offze_status write_kernel(job *self, const ofz_definition *function,
                                 const ofz_spirv_kernel *kernel, size_t number)
{
    ofz_translator *translator = &self->translator;
    self->reached.count = translator->wanted.count = 0;
    translator->status =
        ofz_spirv_reach(&translator->index, function, self->is_reached, &self->reached);
    OFZ_EACH (each, &self->reached)
        self->is_reached[*each - translator->index.definitions] = false;
    refuse_recursion(translator, function, 0);
    ofz_want(translator, function);
    define_wanted(translator);
    ofz_define_entry(translator, function, kernel, ofz_source_entry_name(number, kernel->name).text,
                     &self->reached);
    return translator->status;
}

static offze_status add_kernel(job *self, const ofz_definition *function,
                               const ofz_spirv_kernel *kernel, ofz_omissions *omissions,
                               ofz_native_contents *contents)
{
    ofz_translator *translator = &self->translator;
    long declared = ftell(translator->declarations), defined = ftell(translator->definitions);
    size_t pointer_count = contents->data.pointers.count;
    offze_status status = write_kernel(self, function, kernel, contents->kernels.count);
    if (status == OFFZE_OK)
        return ofz_vector_push(&contents->kernels, kernel);
    if (status != OFFZE_ERROR_UNSUPPORTED)
        return status;

    fseek(translator->declarations, declared, SEEK_SET);
    fseek(translator->definitions, defined, SEEK_SET);
    contents->data.pointers.count = pointer_count;
    OFZ_EACH (each, &translator->wanted)
        ofz_note_of(translator, *each)->is_wanted = false;
    ofz_omission omission = {.kernel = kernel->name};
    snprintf(omission.reason, sizeof omission.reason, "%.255s", offze_last_error()->message);
    return ofz_vector_push(omissions, omission);
}

static offze_status check_imports(const ofz_spirv_index *index)
{
    for (size_t i = 1; i < index->definition_count; i++) {
        const ofz_definition *set = &index->definitions[i];
        if (ofz_spirv_is(set, SpvOpExtInstImport) && !(set->needs & OFZ_NEEDS_DEBUG_INFO) &&
            strcmp(ofz_spirv_text(set->code, 2), "OpenCL.std") != 0)
            return ofz_fail(OFFZE_ERROR_BUILD, "the module imports the unknown instructions %.200s",
                            ofz_spirv_text(set->code, 2));
    }
    return OFFZE_OK;
}

static offze_status write_parts(job *self, ofz_omissions *omissions, ofz_native_contents *contents)
{
    ofz_translator *translator = &self->translator;
    const ofz_spirv *module = contents->module;
    OFZ_TRY(ofz_spirv_index_build(module, &translator->index));
    OFZ_TRY(check_imports(&translator->index));
    translator->notes = calloc(translator->index.definition_count + 1, sizeof *translator->notes);
    self->is_reached = calloc(translator->index.definition_count + 1, sizeof *self->is_reached);
    translator->declarations = open_memstream(&self->declarations, &self->declarations_length);
    translator->definitions = open_memstream(&self->definitions, &self->definitions_length);
    if (!translator->notes || !self->is_reached || !translator->declarations ||
        !translator->definitions)
        return ofz_out_of_memory();
    translator->names_variables = translator->target->has_debugger &&
                                  module->options & OFZ_OPTION_DEBUG &&
                                  module->options & OFZ_OPTION_NO_OPTIMIZATION;
    translator->has_address_tables = ofz_has_address_tables(translator);
    translator->out = translator->declarations;
    ofz_declare_aggregates(translator);
    ofz_declare_context(translator);
    const ofz_spirv_kernel *of_user = module->kernels.items;
    const ofz_spirv_kernel *internal = module->internal_kernels.items;
    OFZ_EACH (entry, &translator->index.entry_points) {
        const ofz_spirv_kernel *kernel =
            ofz_spirv_is_internal(entry->name) ? internal++ : of_user++;
        OFZ_TRY(add_kernel(self, entry->function, kernel, omissions, contents));
    }
    return OFFZE_OK;
}

static bool close_stream(FILE *stream)
{
    bool failed = stream && ferror(stream);
    return stream && fclose(stream) == 0 && !failed;
}

static offze_status join_parts(const job *self, ofz_translation *translation)
{
    FILE *out = open_memstream(&translation->text, &translation->length);
    if (!out)
        return ofz_out_of_memory();
    fprintf(out, "#define ASKS_FOR_SPACES %d\n%s", self->translator.asks_for_spaces,
            ofz_built_in_types);
    for (const char *const *text = self->translator.target->built_ins; *text; text++)
        fputs(*text, out);
    fputs(ofz_built_in_common, out);
    fwrite(self->declarations, 1, self->declarations_length, out);
    fwrite(self->definitions, 1, self->definitions_length, out);
    return close_stream(out) && translation->text ? OFFZE_OK : ofz_out_of_memory();
}

offze_status ofz_translate(const ofz_spirv *module, const ofz_target *target,
                           ofz_omissions *omissions, ofz_translation *translation)
{
    *translation = (ofz_translation){.contents.module = module};
    job self = {.translator = {.target = target,
                               .types = ofz_built_in_types,
                               .common = ofz_built_in_common,
                               .data = &translation->contents.data}};
    ofz_translator *translator = &self.translator;
    offze_status status = write_parts(&self, omissions, &translation->contents);
    bool has_declarations = close_stream(translator->declarations) && self.declarations;
    bool has_definitions = close_stream(translator->definitions) && self.definitions;
    if (status == OFFZE_OK)
        status = has_declarations && has_definitions ? join_parts(&self, translation)
                                                     : ofz_out_of_memory();
    free(self.declarations);
    free(self.definitions);
    free(self.is_reached);
    free(translator->notes);
    ofz_vector_free(&self.reached);
    ofz_vector_free(&translator->wanted);
    ofz_spirv_index_free(&translator->index);
    return status;
}

void ofz_translation_free(ofz_translation *translation)
{
    free(translation->text);
    ofz_vector_free(&translation->contents.kernels);
    ofz_module_data_free(&translation->contents.data);
}
