#include "compile/frontend/attributes.h"

#include <string.h>

/* The translator reads a number as an int. */
enum { MAX_NUMBER = 1 << 30 };

static const uint32_t no_member = UINT32_MAX;

typedef enum operand_kind { NONE, NUMBER, KIND } operand_kind;

static const struct form {
    const char *name, *annotation;
    SpvDecoration decoration;
    operand_kind operand;
} forms[] = {
    {"REGISTER", "register:1", SpvDecorationRegisterINTEL, NONE},
    {"MEMORY", "memory:", SpvDecorationMemoryINTEL, KIND},
    {"NUMBANKS", "numbanks:", SpvDecorationNumbanksINTEL, NUMBER},
    {"BANKWIDTH", "bankwidth:", SpvDecorationBankwidthINTEL, NUMBER},
    {"SINGLEPUMP", "pump:1", SpvDecorationSinglepumpINTEL, NONE},
    {"DOUBLEPUMP", "pump:2", SpvDecorationDoublepumpINTEL, NONE},
};

static const struct form *form_of(const ofz_attribute *attribute)
{
    size_t i = 0;
    while (i + 1 < OFZ_COUNT(forms) && strcmp(forms[i].name, attribute->name) != 0)
        i++;
    return &forms[i];
}

#define report(attribute, level, format, ...)                                                      \
    fprintf(stderr, "%s:%s: " level ": OFFZE_%s " format "\n", (attribute)->file,                  \
            (attribute)->line, (attribute)->name, __VA_ARGS__)

static bool check_alone(const ofz_attribute *attribute)
{
    const char *kind = attribute->kind;
    long long value = attribute->value;
    operand_kind operand = form_of(attribute)->operand;
    if (attribute->subject == OFZ_ON_OTHER)
        report(attribute, "error", "%s", "applies only to variables and to fields of structs");
    else if (operand == NUMBER && (value < 1 || value > MAX_NUMBER || (value & (value - 1))))
        report(attribute, "error", "on '%s': %lld is not a power of two from 1 to 2^30",
               attribute->subject_name, value);
    else if (operand == KIND && strcmp(kind, "DEFAULT") != 0 && strcmp(kind, "MLAB") != 0 &&
             strcmp(kind, "BLOCK_RAM") != 0)
        report(attribute, "error", "on '%s': \"%s\" is not \"DEFAULT\", \"MLAB\" or \"BLOCK_RAM\"",
               attribute->subject_name, kind);
    else
        return true;
    return false;
}

static bool is_pump(SpvDecoration decoration)
{
    return decoration == SpvDecorationSinglepumpINTEL || decoration == SpvDecorationDoublepumpINTEL;
}

static bool check_with_earlier(const ofz_attribute *attribute, const ofz_attribute *first)
{
    SpvDecoration own = form_of(attribute)->decoration;
    for (const ofz_attribute *earlier = first; earlier < attribute; earlier++) {
        if (earlier->subject_name != attribute->subject_name)
            continue;
        SpvDecoration other = form_of(earlier)->decoration;
        if (own == other) {
            report(attribute, "warning", "is repeated on '%s'; the first one counts",
                   attribute->subject_name);
            return true;
        }
        if (own == SpvDecorationRegisterINTEL || other == SpvDecorationRegisterINTEL ||
            (is_pump(own) && is_pump(other))) {
            report(attribute, "error", "on '%s' is not compatible with OFFZE_%s",
                   attribute->subject_name, earlier->name);
            return false;
        }
    }
    return true;
}

offze_status ofz_attributes_check(const ofz_syntax *syntax)
{
    size_t errors = 0;
    OFZ_EACH (attribute, &syntax->attributes)
        errors +=
            !check_alone(attribute) || !check_with_earlier(attribute, syntax->attributes.items);
    if (errors)
        return ofz_fail(OFFZE_ERROR_BUILD, "%zu wrong memory attribute%s", errors,
                        errors == 1 ? "" : "s");
    return OFFZE_OK;
}

void ofz_attributes_print_macros(FILE *out, const ofz_syntax *syntax)
{
    fputs("#define OFFZE_DETAIL_MEMORY_CHECKED\n", out);
    OFZ_EACH (attribute, &syntax->attributes) {
        const struct form *form = form_of(attribute);
        fprintf(out, "#define OFFZE_DETAIL_MEMORY_USE_%s", attribute->use);
        if (attribute->subject == OFZ_ON_VARIABLE)
            fprintf(out, " __attribute__((annotate(\"{%s%s%.0lld}\")))", form->annotation,
                    attribute->kind, attribute->value);
        fputc('\n', out);
    }
}

/* A memory decoration, on a variable or on a member of a struct type. */
typedef struct mark {
    uint32_t target, member, decoration;
} mark;

typedef OFZ_VECTOR(mark) marks;

static bool has_mark(const marks *known, mark wanted)
{
    OFZ_EACH (each, known)
        if (memcmp(each, &wanted, sizeof wanted) == 0)
            return true;
    return false;
}

/* `number` is 0, and `kind` is empty, for a decoration that has none. */
static offze_status add_mark(ofz_spirv_writer *out, marks *known, mark added, uint32_t number,
                             const char *kind)
{
    if (has_mark(known, added))
        return OFFZE_OK;
    if (added.member == no_member)
        OFZ_SPIRV_EMIT(out, SpvOpDecorate, added.target, added.decoration);
    else
        OFZ_SPIRV_EMIT(out, SpvOpMemberDecorate, added.target, added.member, added.decoration);
    ofz_spirv_append(out, &number, number != 0);
    if (*kind)
        ofz_spirv_append_text(out, kind);
    return ofz_vector_push(known, added);
}

static offze_status copy_without_repeats(const ofz_spirv *module, ofz_spirv_writer *out,
                                         marks *known)
{
    OFZ_EACH_INSTRUCTION (code, module) {
        mark found = {ofz_spirv_word(code, 1), no_member, ofz_spirv_word(code, 2)};
        bool is_mark =
            ofz_spirv_op(code) == SpvOpDecorate && ofz_spirv_is_memory_hint(found.decoration);
        if (!is_mark || !has_mark(known, found))
            ofz_spirv_copy(out, code);
        if (is_mark)
            OFZ_TRY(ofz_vector_push(known, found));
    }
    return OFFZE_OK;
}

/* LLVM calls a struct "struct.NAME", or "struct.NAME.7" if that is taken. */
static bool names_record(const char *text, const ofz_record *record)
{
    const char *name = strchr(text, '.');
    size_t length = strlen(record->name);
    return name && strncmp(name + 1, record->name, length) == 0 &&
           (name[1 + length] == '\0' || name[1 + length] == '.');
}

/* The id of the struct type that holds a field, or 0 if no kernel uses it or it cannot be told. */
static uint32_t find_struct(const ofz_spirv_index *index, const ofz_syntax *syntax,
                            const ofz_attribute *attribute)
{
    const ofz_record *record = &syntax->records.items[attribute->record];
    size_t named = 0, fitting = 0;
    uint32_t id = 0;
    for (size_t i = 1; i < index->definition_count; i++) {
        const ofz_definition *type = &index->definitions[i];
        if (!ofz_spirv_is(type, SpvOpTypeStruct) || !type->name ||
            !names_record(type->name, record))
            continue;
        named++;
        if (ofz_spirv_length(type->code) - 2 == record->field_count && fitting++ == 0)
            id = type->code[1];
    }
    if (named > 0 && fitting != 1)
        report(attribute, "warning",
               "on '%s' is ignored: its struct needs a name of its own, and no aligned attribute",
               attribute->subject_name);
    return fitting == 1 ? id : 0;
}

static void name_field(ofz_spirv_writer *out, const marks *known, mark field, const char *name)
{
    OFZ_EACH (each, known)
        if (each->target == field.target && each->member == field.member)
            return;
    OFZ_SPIRV_EMIT(out, SpvOpMemberName, field.target, field.member);
    ofz_spirv_append_text(out, name);
}

/* This is not left to the translator, which loses a field whose address is that of its struct. */
static offze_status decorate_fields(const ofz_spirv_index *index, const ofz_syntax *syntax,
                                    ofz_spirv_writer *out, marks *known)
{
    OFZ_EACH (attribute, &syntax->attributes) {
        if (attribute->subject != OFZ_ON_FIELD)
            continue;
        mark field = {find_struct(index, syntax, attribute), (uint32_t)attribute->field,
                      form_of(attribute)->decoration};
        if (!field.target)
            continue;
        name_field(out, known, field, attribute->subject_name);
        OFZ_TRY(add_mark(out, known, field, (uint32_t)attribute->value, attribute->kind));
    }
    return OFFZE_OK;
}

static offze_status imply_memory(ofz_spirv_writer *out, marks *known)
{
    for (size_t i = 0; i < known->count; i++) {
        mark implied = {known->items[i].target, known->items[i].member, SpvDecorationMemoryINTEL};
        if (known->items[i].decoration != SpvDecorationRegisterINTEL)
            OFZ_TRY(add_mark(out, known, implied, 0, "DEFAULT"));
    }
    return OFFZE_OK;
}

static offze_status decorate(const ofz_spirv_index *index, const ofz_syntax *syntax,
                             ofz_spirv_writer *out, marks *known)
{
    OFZ_TRY(copy_without_repeats(index->module, out, known));
    OFZ_TRY(decorate_fields(index, syntax, out, known));
    if (known->count > 0 && !(index->module->features & OFFZE_FEATURE_FPGA_MEMORY)) {
        OFZ_SPIRV_EMIT(out, SpvOpCapability, SpvCapabilityFPGAMemoryAttributesINTEL);
        ofz_spirv_emit(out, SpvOpExtension, NULL, 0);
        ofz_spirv_append_text(out, OFZ_FPGA_MEMORY_EXTENSION);
    }
    return imply_memory(out, known);
}

offze_status ofz_attributes_decorate(const ofz_spirv_index *index, const ofz_syntax *syntax,
                                     ofz_spirv_writer *out)
{
    marks known = {0};
    offze_status status = decorate(index, syntax, out, &known);
    ofz_vector_free(&known);
    return status;
}
