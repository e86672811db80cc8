/* For debuggers: a function's variables under the names and types that they have in the source.
 *
 * They are declared around the function's blocks, and the pointer that stands for each variable is
 * made to point to them. */
#include <ctype.h>
#include <limits.h>
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "compile/translate/translator.h"

enum { FIRST_OPERAND = 5, FIRST_MEMBER = 9, MAX_TYPE_DEPTH = 8, MAX_NAME_LENGTH = 200 };

typedef struct named {
    const ofz_definition *about, *variable;
    const char *name;
    int underscores; /* that follow the name, to keep it apart */
} named;

static const ofz_definition *part(const ofz_translator *self, const ofz_definition *info,
                                  uint32_t number)
{
    return ofz_part(self, info, FIRST_OPERAND + number);
}

static uint32_t kind_of(const ofz_translator *self, const ofz_definition *info)
{
    return ofz_spirv_is_debug_info(&self->index, info->code) ? ofz_spirv_word(info->code, 4)
                                                             : OpenCLDebugInfo100DebugInfoNone;
}

/* NULL unless it is an identifier in ASCII. */
static const char *name_of(const ofz_translator *self, const ofz_definition *info)
{
    const ofz_definition *string = part(self, info, 0);
    const char *name = ofz_spirv_is(string, SpvOpString) ? ofz_spirv_text(string->code, 2) : "";
    for (const char *at = name; *at; at++)
        if (*at != '_' && !(isascii(*at) && (at > name ? isalnum(*at) : isalpha(*at))))
            return NULL;
    return *name && strlen(name) <= MAX_NAME_LENGTH ? name : NULL;
}

static unsigned long long bytes_in(const ofz_translator *self, const ofz_definition *info,
                                   uint32_t number)
{
    const ofz_definition *bits = part(self, info, number);
    return ofz_spirv_is(bits, SpvOpConstant) ? ofz_spirv_integer(bits) / CHAR_BIT : 0;
}

static void put_type(ofz_translator *self, const ofz_definition *type, int depth);

static void put_basic(ofz_translator *self, const ofz_definition *type)
{
    const uint32_t encoding = ofz_spirv_word(type->code, FIRST_OPERAND + 2);
    const unsigned long long bytes = bytes_in(self, type, 1);
    if (encoding == OpenCLDebugInfo100Float && bytes >= sizeof(float))
        fputs(bytes == sizeof(float) ? "float" : "double", self->out);
    else
        fprintf(self->out, "%s %s",
                encoding == OpenCLDebugInfo100Signed || encoding == OpenCLDebugInfo100SignedChar
                    ? "signed"
                    : "unsigned",
                bytes == 8   ? "long"
                : bytes == 4 ? "int"
                : bytes == 2 ? "short"
                             : "char");
}

static void put_padding(ofz_translator *self, unsigned long long *end, unsigned long long until)
{
    if (until > *end)
        fprintf(self->out, "u8 padding_at_%llu[%llu]; ", *end, until - *end);
    *end = OFZ_MAX(*end, until);
}

static void put_struct(ofz_translator *self, const ofz_definition *type, int depth)
{
    unsigned long long end = 0;
    fputs("struct __attribute__((packed)) { ", self->out);
    for (uint32_t i = FIRST_MEMBER; FIRST_OPERAND + i < ofz_spirv_length(type->code); i++) {
        const ofz_definition *member = part(self, type, i);
        if (kind_of(self, member) != OpenCLDebugInfo100DebugTypeMember || !name_of(self, member) ||
            bytes_in(self, member, 6) < end)
            continue;
        put_padding(self, &end, bytes_in(self, member, 6));
        put_type(self, part(self, member, 1), depth + 2);
        fprintf(self->out, " %s; ", name_of(self, member));
        end += bytes_in(self, member, 7);
    }
    put_padding(self, &end, bytes_in(self, type, 7));
    fputc('}', self->out);
}

/* What cannot be described is a byte. */
static void put_type(ofz_translator *self, const ofz_definition *type, int depth)
{
    const uint32_t second = ofz_spirv_word(type->code, FIRST_OPERAND + 1);
    fputs("__typeof__(", self->out);
    switch (depth < MAX_TYPE_DEPTH ? kind_of(self, type) : OpenCLDebugInfo100DebugInfoNone) {
    case OpenCLDebugInfo100DebugTypeBasic:
        put_basic(self, type);
        break;
    case OpenCLDebugInfo100DebugTypeEnum:
        fputs("int", self->out);
        break;
    case OpenCLDebugInfo100DebugTypedef:
        put_type(self, part(self, type, 1), depth + 1);
        break;
    case OpenCLDebugInfo100DebugTypeQualifier:
        put_type(self, part(self, type, 0), depth + 1);
        break;
    case OpenCLDebugInfo100DebugTypePointer:
        put_type(self, part(self, type, 0), depth + 1);
        fputs(" *", self->out);
        break;
    case OpenCLDebugInfo100DebugTypeVector:
        put_type(self, part(self, type, 0), depth + 1);
        fprintf(self->out, "[%u]", second + (second == 3));
        break;
    case OpenCLDebugInfo100DebugTypeArray:
        put_type(self, part(self, type, 0), depth + 1);
        for (uint32_t i = 1; ofz_spirv_is(part(self, type, i), SpvOpConstant); i++)
            fprintf(self->out, "[%llu]",
                    (unsigned long long)ofz_spirv_integer(part(self, type, i)));
        break;
    case OpenCLDebugInfo100DebugTypeComposite:
        put_struct(self, type, depth);
        break;
    default:
        fputs("u8", self->out);
    }
    fputc(')', self->out);
}

/* Whether the text calls or defines something of this name. */
static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const bool starts = at == text || (at[-1] != '_' && !isalnum((unsigned char)at[-1]));
        const bool is_macro = at - text > 7 && ofz_starts_with(at - 7, "define ");
        if (starts &&
            (at[strlen(name)] == '(' || (is_macro && isspace((unsigned char)at[strlen(name)]))))
            return true;
    }
    return false;
}

/* Whether the name would hide a function, macro or type from the function's text. The translator's
 * own names have a number after a few letters, and those of the built-ins may end with a type. */
static bool is_taken(const ofz_translator *self, const char *name)
{
    static const char *const words[] = {"ctx",    "context",  "pointer", "result",
                                        "values", "accessed", "restrict"};
    static const char *const stems[] = {"f", "fn", "m", "p", "s", "t", "table", "u", "v"};
    const char *last = strrchr(name, '_');
    bool found = mentions(self->built_ins, name) ||
                 (last && last[1] && strchr("fsu", last[1]) && isdigit((unsigned char)last[2]));
    for (size_t i = 0; i < OFZ_COUNT(words); i++)
        found |= strcmp(name, words[i]) == 0;
    for (size_t i = 0; i < OFZ_COUNT(stems); i++)
        found |= ofz_starts_with(name, stems[i]) && isdigit((unsigned char)name[strlen(stems[i])]);
    return found;
}

static bool is_in_scope_of(const ofz_translator *self, const named *inner, const named *outer)
{
    const ofz_definition *scope = part(self, inner->about, 5),
                         *wanted = part(self, outer->about, 5);
    for (int depth = 0; depth < OFZ_MAX_NESTING && scope != wanted; depth++) {
        if (kind_of(self, scope) != OpenCLDebugInfo100DebugLexicalBlock)
            return false;
        scope = part(self, scope, 3);
    }
    return true;
}

/* The counters of two loops that follow each other can be one variable, and keep their name. Says
 * whether it is a new one. */
static bool choose_name(const ofz_translator *self, const named *first, named *last)
{
    bool is_new = true;
    for (const named *each = first; each < last; each++)
        if (strcmp(each->name, last->name) == 0 &&
            (part(self, each->about, 1) != part(self, last->about, 1) ||
             is_in_scope_of(self, each, last) || is_in_scope_of(self, last, each)))
            last->underscores = OFZ_MAX(last->underscores, each->underscores + 1);
    for (const named *each = first; each < last; each++)
        is_new &= strcmp(each->name, last->name) != 0 || each->underscores != last->underscores;
    return is_new;
}

static void put_name(ofz_translator *self, const named *it)
{
    fputs(it->name, self->out);
    for (int i = 0; i < it->underscores; i++)
        fputc('_', self->out);
}

/* A variable whose description has another size keeps its own bytes. */
static void declare(ofz_translator *self, const named *it, bool is_new)
{
    const ofz_definition *type = ofz_part(self, ofz_type(self, it->variable), 3);
    const uint32_t id = ofz_id(it->variable);
    if (is_new) {
        put_type(self, part(self, it->about, 1), 0);
        fputs(" __attribute__((aligned(128))) ", self->out);
        put_name(self, it);
        fputs(";\n", self->out);
    }
    fputs("if (sizeof ", self->out);
    put_name(self, it);
    fprintf(self->out, " == %zu) v%u = (pointer)&", type->size, id);
    put_name(self, it);
    fputs(";\n", self->out);
    ofz_note_of(self, it->variable)->is_named = true;
}

void ofz_declare_named_variables(ofz_translator *self, const ofz_definition *function)
{
    OFZ_VECTOR(named) all = {0};
    OFZ_EACH_IN_FUNCTION (code, function) {
        if (!ofz_spirv_is_debug_info(&self->index, code) ||
            ofz_spirv_word(code, 4) != OpenCLDebugInfo100DebugDeclare)
            continue;
        named it = {ofz_spirv_operand(&self->index, code, FIRST_OPERAND),
                    ofz_spirv_operand(&self->index, code, FIRST_OPERAND + 1), NULL, 0};
        it.name = name_of(self, it.about);
        if (!it.name || !ofz_spirv_is(it.variable, SpvOpVariable) ||
            it.variable->owner != function || ofz_note_of(self, it.variable)->is_named)
            continue;
        it.underscores = is_taken(self, it.name);
        if (ofz_vector_push(&all, it) != OFFZE_OK)
            break;
        named *last = &all.items[all.count - 1];
        declare(self, last, choose_name(self, all.items, last));
    }
    ofz_vector_free(&all);
}
