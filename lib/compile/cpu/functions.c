/* A gang's function and its frame. */
#include "compile/cpu/gang.h"

static const ofz_definition *called_by(const ofz_gang *self, const ofz_node *node)
{
    return ofz_input(&self->flow, node, 0).definition;
}

static bool is_made(const ofz_gang *self, const ofz_node *node)
{
    return ofz_slot_of(self, node)->manner != OFZ_SKIPPED;
}

static void define_called(const ofz_gang *self, const ofz_definition *function)
{
    ofz_translator *translator = self->translator;
    ofz_note *note = ofz_note_of(translator, function);
    ofz_flow_options options = self->flow.options;
    ofz_gang called;
    if (note->number == self->kernel + 1 || translator->status != OFFZE_OK)
        return;
    note->number = (uint32_t)self->kernel + 1;
    options.is_kernel = false;
    translator->status = ofz_gang_schedule(translator, function, self->kernel, options, &called);
    if (translator->status == OFFZE_OK)
        ofz_define_gang(&called);
    ofz_gang_free(&called);
}

static void define_math(const ofz_gang *self, const ofz_node *node)
{
    ofz_translator *translator = self->translator;
    const size_t bits = 8 * ofz_component(translator, ofz_type(translator, node->result))->size;
    const char *name;
    ofz_cost_of_call(node->code, &name);
    fprintf(translator->out,
            "#ifndef HAS_%s_%zu\n#define HAS_%s_%zu\nVECTOR_MATH(%s, f%zu, %s)\n#endif\n", name,
            bits, name, bits, name, bits, ofz_spirv_length(node->code) > 6 ? "vv" : "v");
}

/* The functions that it calls are never under way at once, so they share their room. */
static void declare_inner_frames(const ofz_gang *self)
{
    FILE *out = self->translator->out;
    fputs("union {\nu8 none;\n", out);
    OFZ_EACH (node, &self->flow.nodes) {
        if (!ofz_calls_gang(node) || !is_made(self, node))
            continue;
        const ofz_definition *function = called_by(self, node);
        ofz_note *note = ofz_note_of(self->translator, function);
        if (note->is_named)
            continue;
        note->is_named = true;
        ofz_put_gang_name(self, "frame", function);
        fprintf(out, " of%u;\n", ofz_id(function));
    }
    OFZ_EACH (node, &self->flow.nodes)
        if (ofz_calls_gang(node))
            ofz_note_of(self->translator, called_by(self, node))->is_named = false;
    fputs("} inner;\n", out);
}

static void declare_frame(const ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    const ofz_definition *function = self->function;
    fputs("typedef struct {\nu32 resume, mask;\n", translator->out);
    ofz_declare_waits(self, true);
    ofz_declare_homes(self, true);
    for (const ofz_definition *each = function + 1;
         !self->flow.options.is_kernel && ofz_spirv_is(each, SpvOpFunctionParameter); each++) {
        ofz_put_type(translator, ofz_type(translator, each));
        fprintf(translator->out, " a%u[WIDTH];\n", ofz_id(each));
    }
    if (!ofz_is_void(translator, function)) {
        ofz_put_type(translator, ofz_type(translator, function));
        fputs(" result[WIDTH];\n", translator->out);
    }
    declare_inner_frames(self);
    fputs("} ", translator->out);
    ofz_put_gang_name(self, "frame", function);
    fputs(";\n", translator->out);
}

static void put_head(const ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    const bool is_kernel = self->flow.options.is_kernel;
    fputs(is_kernel ? "INLINE u32 " : "APART u32 ", translator->out);
    ofz_put_gang_name(self, "gang", self->function);
    fputs("(context *ctx, ", translator->out);
    ofz_put_gang_name(self, "frame", self->function);
    fputs(" *frame, u32 mask, u32 resume", translator->out);
    OFZ_EACH (node, &self->flow.nodes) {
        if (node->kind != OFZ_NODE_ARGUMENT || !is_kernel)
            continue;
        fputs(", ", translator->out);
        ofz_put_type(translator, ofz_type(translator, node->result));
        fprintf(translator->out, " h%u", ofz_node_number(self, node));
    }
    fputs(")\n{\nconst u32 l = 0;\n", translator->out);
}

void ofz_define_gang(ofz_gang *self)
{
    ofz_translator *translator = self->translator;
    OFZ_EACH (node, &self->flow.nodes) {
        if (ofz_calls_gang(node) && is_made(self, node))
            define_called(self, called_by(self, node));
        else if (ofz_slot_of(self, node)->manner == OFZ_AS_MATH)
            define_math(self, node);
    }
    declare_frame(self);
    put_head(self);
    ofz_declare_waits(self, false);
    ofz_declare_homes(self, false);
    translator->values = &self->values;
    ofz_put_gang_blocks(self);
    translator->values = NULL;
    fputs("}\n", translator->out);
}
