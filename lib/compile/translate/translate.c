/* Translating a module kernel by kernel. Each brings what it uses that no earlier one did, and all
 * of that is taken back if any part of it is refused. */
#include "compile/translate/translate.h"

#include "compile/embed.h"
#include "compile/translate/translator.h"
#include "spirv/spirv.h"

OFZ_EMBED(ofz_built_in_types, "types.h");
OFZ_EMBED(ofz_built_in_common, "common.h");
OFZ_EMBED(ofz_built_in_reals, "reals.h");

enum { CONSTANT_BANK_BYTES = 64 << 10, OPEN_CONSTANT_BYTES = 16 };

/* The parts of the text, in their order. */
enum { BUILT_INS, DECLARATIONS, DEFINITIONS, ENTRIES, PART_COUNT };

typedef struct part {
    FILE *stream;
    char *text;
    size_t length;
} part;

typedef struct job {
    ofz_translator translator;
    part parts[PART_COUNT];
    bool *is_reached; /* by place in the index; all false between kernels */
    ofz_definitions reached;
} job;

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
    OFZ_TRY(translator->status);
    OFZ_TRY(ofz_calls_summarize(&translator->calls, function));
    if (!ofz_has_body(function))
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "it is not defined");
    ofz_want(translator, function);
    define_wanted(translator);
    OFZ_EACH (parameter, &kernel->parameters)
        if (parameter->info.kind == OFFZE_PARAMETER_OPAQUE)
            ofz_refuse(translator, "it takes an image, a sampler or a pipe");
    OFZ_TRY(translator->status);
    translator->out = translator->entries;
    translator->target->define_entry(translator,
                                     &(ofz_entry){function, kernel, number, &self->reached});
    return translator->status;
}

static offze_status add_kernel(job *self, const ofz_definition *function,
                               const ofz_spirv_kernel *kernel, ofz_omissions *omissions,
                               ofz_native_contents *contents)
{
    ofz_translator *translator = &self->translator;
    long starts[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++)
        starts[i] = ftell(self->parts[i].stream);
    size_t pointer_count = contents->data.pointers.count;
    offze_status status = write_kernel(self, function, kernel, contents->kernels.count);
    if (status == OFFZE_OK)
        return ofz_vector_push(&contents->kernels, kernel);
    if (status != OFFZE_ERROR_UNSUPPORTED)
        return status;

    for (int i = 0; i < PART_COUNT; i++)
        fseek(self->parts[i].stream, starts[i], SEEK_SET);
    contents->data.pointers.count = pointer_count;
    OFZ_EACH (each, &translator->wanted)
        ofz_note_of(translator, *each)->is_wanted = false;
    ofz_omission omission = {.kernel = kernel->name};
    snprintf(omission.reason, sizeof omission.reason, "%.255s", offze_last_error()->message);
    return ofz_vector_push(omissions, omission);
}

/* The host may set and read a table that no kernel uses, as CUDA programs often do. Those go in the
 * module's data, since a compiler would drop them from the bank. A refusal leaves the rest out. */
static offze_status add_unused_tables(ofz_translator *self)
{
    self->bank_bytes = 0;
    self->status = OFFZE_OK;
    for (size_t i = 1; i < self->index.definition_count && self->status == OFFZE_OK; i++) {
        const size_t variables = self->data->variables.count, pointers = self->data->pointers.count;
        self->wanted.count = 0;
        ofz_place_unused_table(self, &self->index.definitions[i]);
        define_wanted(self);
        if (self->status != OFFZE_OK) {
            self->data->variables.count = variables;
            self->data->pointers.count = pointers;
        }
    }
    return self->status == OFFZE_ERROR_UNSUPPORTED ? OFFZE_OK : self->status;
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

static void put_built_ins(FILE *out, const ofz_target *target)
{
    fputs(ofz_built_in_types, out);
    for (const char *const *text = target->built_ins; *text; text++)
        fputs(*text, out);
    fputs(ofz_built_in_common, out);
    for (int bits = 32; bits <= 64; bits *= 2)
        fprintf(out, "#define REAL_BITS %d\n%s%s#undef REAL_BITS\n", bits, target->reals,
                ofz_built_in_reals);
}

static offze_status open_parts(job *self)
{
    ofz_translator *translator = &self->translator;
    for (part *each = self->parts; each < self->parts + PART_COUNT; each++)
        if (!(each->stream = open_memstream(&each->text, &each->length)))
            return ofz_out_of_memory();
    put_built_ins(self->parts[BUILT_INS].stream, translator->target);
    if (fflush(self->parts[BUILT_INS].stream) != 0 || !self->parts[BUILT_INS].text)
        return ofz_out_of_memory();
    translator->built_ins = self->parts[BUILT_INS].text;
    translator->declarations = self->parts[DECLARATIONS].stream;
    translator->definitions = self->parts[DEFINITIONS].stream;
    translator->entries = self->parts[ENTRIES].stream;
    fputs(translator->target->before_entries, translator->entries);
    return OFFZE_OK;
}

/* Sets up what all kernels share, and declares it. */
static offze_status start_module(job *self, const ofz_spirv *module)
{
    ofz_translator *translator = &self->translator;
    const ofz_target *target = translator->target;
    OFZ_TRY(ofz_spirv_index_build(module, &translator->index));
    OFZ_TRY(check_imports(&translator->index));
    OFZ_TRY(ofz_calls_start(&translator->index, &translator->calls));
    translator->notes = calloc(translator->index.definition_count + 1, sizeof *translator->notes);
    self->is_reached = calloc(translator->index.definition_count + 1, sizeof *self->is_reached);
    if (!translator->notes || !self->is_reached)
        return ofz_out_of_memory();
    OFZ_TRY(open_parts(self));
    translator->names_variables = target->has_debugger && module->options & OFZ_OPTION_DEBUG &&
                                  module->options & OFZ_OPTION_NO_OPTIMIZATION;
    translator->has_address_tables = ofz_has_address_tables(translator);
    /* The layout must not depend on whether the constants are open, so they always get their room.
     */
    if (target->has_constant_bank)
        translator->bank_bytes =
            CONSTANT_BANK_BYTES -
            OFZ_MIN(module->constants.count * OPEN_CONSTANT_BYTES, CONSTANT_BANK_BYTES);
    translator->out = translator->declarations;
    ofz_declare_aggregates(translator);
    ofz_declare_context(translator);
    OFZ_EACH (constant, &module->constants)
        if (target->keeps_constants_open)
            fprintf(translator->out, "OPEN_CONSTANT(%u, u%zu)\n", constant->id, 8 * constant->size);
    return OFFZE_OK;
}

static offze_status write_parts(job *self, ofz_omissions *omissions, ofz_native_contents *contents)
{
    ofz_translator *translator = &self->translator;
    const ofz_spirv *module = contents->module;
    OFZ_TRY(start_module(self, module));
    const ofz_spirv_kernel *of_user = module->kernels.items;
    const ofz_spirv_kernel *internal = module->internal_kernels.items;
    OFZ_EACH (entry, &translator->index.entry_points) {
        const ofz_spirv_kernel *kernel =
            ofz_spirv_is_internal(entry->name) ? internal++ : of_user++;
        OFZ_TRY(add_kernel(self, entry->function, kernel, omissions, contents));
    }
    return add_unused_tables(translator);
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
    fprintf(out, "#define ASKS_FOR_SPACES %d\n", self->translator.asks_for_spaces);
    for (const part *each = self->parts; each < self->parts + PART_COUNT; each++)
        fwrite(each->text, 1, each->length, out);
    return close_stream(out) && translation->text ? OFFZE_OK : ofz_out_of_memory();
}

offze_status ofz_translate(const ofz_spirv *module, const ofz_target *target,
                           ofz_omissions *omissions, ofz_translation *translation)
{
    *translation = (ofz_translation){.contents.module = module};
    job self = {.translator = {.target = target, .data = &translation->contents.data}};
    ofz_translator *translator = &self.translator;
    offze_status status = write_parts(&self, omissions, &translation->contents);
    bool is_whole = true;
    for (part *each = self.parts; each < self.parts + PART_COUNT; each++)
        is_whole &= close_stream(each->stream) && each->text;
    if (status == OFFZE_OK)
        status = is_whole ? join_parts(&self, translation) : ofz_out_of_memory();
    for (part *each = self.parts; each < self.parts + PART_COUNT; each++)
        free(each->text);
    free(translator->calls.summaries);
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
