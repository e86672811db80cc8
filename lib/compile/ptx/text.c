/* Reading and copying LLVM IR as text. */
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "compile/ptx/lower.h"

static size_t length_of(ofz_span span)
{
    return (size_t)(span.end - span.start);
}

bool ofz_span_starts_with(ofz_span span, const char *text)
{
    return length_of(span) >= strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

bool ofz_span_is(ofz_span span, const char *text)
{
    return length_of(span) == strlen(text) && ofz_span_starts_with(span, text);
}

const char *ofz_span_find(ofz_span span, const char *text)
{
    return memmem(span.start, length_of(span), text, strlen(text));
}

static const char *find_or_end(ofz_span span, char wanted)
{
    const char *found = memchr(span.start, wanted, length_of(span));
    return found ? found : span.end;
}

static const char *after(ofz_span span, char wanted)
{
    const char *found = find_or_end(span, wanted);
    return found < span.end ? found + 1 : found;
}

bool ofz_span_next_line(ofz_span *text, ofz_span *line)
{
    if (text->start == text->end)
        return false;
    *line = (ofz_span){text->start, find_or_end(*text, '\n')};
    text->start = after(*text, '\n');
    return true;
}

static bool is_alphanumeric(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool is_in_word(char c)
{
    return is_alphanumeric(c) || c == '.' || c == '$' || c == '-';
}

/* The end of the first token: a string, a word or one character, with any sigil before it. */
static const char *token_end(ofz_span text)
{
    const char *at = text.start;
    if (*at == '@' || *at == '%' || *at == '!')
        at++;
    if (at < text.end && *at == '"')
        return after((ofz_span){at + 1, text.end}, '"');
    while (at < text.end && is_in_word(*at))
        at++;
    return OFZ_MAX(at, text.start + 1);
}

/* The first of `stops` that is outside all brackets and strings. */
static const char *find_outermost(ofz_span text, const char *stops)
{
    for (int depth = 0; text.start < text.end; text.start = token_end(text)) {
        if (depth == 0 && strchr(stops, *text.start))
            break;
        depth += (strchr("([{<", *text.start) != NULL) - (strchr(")]}>", *text.start) != NULL);
    }
    return text.start;
}

static ofz_span name_of(ofz_span symbol)
{
    bool quoted = length_of(symbol) >= 3 && symbol.start[1] == '"';
    return (ofz_span){symbol.start + 1 + quoted, symbol.end - quoted};
}

ofz_span ofz_ir_type_of(ofz_span parameter)
{
    ofz_span rest = {find_outermost(parameter, " "), parameter.end};
    if (ofz_span_starts_with(rest, " addrspace("))
        rest.start = after(rest, ')');
    return (ofz_span){parameter.start, rest.start};
}

/* Attributes come before a result's type, and nothing after it. */
static ofz_span last_type_of(ofz_span text)
{
    ofz_span type = ofz_ir_type_of(text);
    while (type.end + 1 < text.end)
        type = ofz_ir_type_of((ofz_span){type.end + 1, text.end});
    return type;
}

bool ofz_ir_parse_function(ofz_span line, ofz_ir_function *function)
{
    ofz_span symbol = {find_outermost(line, "@"), line.end};
    if (symbol.start == line.end)
        return false;
    symbol.end = token_end(symbol);
    if (symbol.end == line.end || *symbol.end != '(')
        return false;
    ofz_span rest = {symbol.end + 1, line.end};
    function->result = last_type_of((ofz_span){line.start, symbol.start});
    function->name = name_of(symbol);
    function->parameters = (ofz_span){rest.start, find_outermost(rest, ")")};
    return true;
}

ofz_span ofz_ir_source_name(ofz_span symbol)
{
    if (!ofz_span_starts_with(symbol, "_Z"))
        return symbol;
    char *name;
    size_t length = strtoul(symbol.start + 2, &name, 10);
    return length && length < (size_t)(symbol.end - name) ? (ofz_span){name, name + length}
                                                          : symbol;
}

bool ofz_ir_next_parameter(ofz_span *list, ofz_span *parameter)
{
    if (list->start == list->end)
        return false;
    *parameter = (ofz_span){list->start, find_outermost(*list, ",")};
    list->start = after((ofz_span){parameter->end, list->end}, ' ');
    return true;
}

unsigned ofz_ir_split_vector(ofz_span *type)
{
    if (!ofz_span_starts_with(*type, "<"))
        return 0;
    unsigned count = (unsigned)strtoul(type->start + 1, NULL, 10);
    if (count)
        *type = (ofz_span){after(*type, 'x') + 1, type->end - 1};
    return count;
}

ofz_span ofz_ir_find_definition(ofz_span module, ofz_span name)
{
    size_t length = length_of(name);
    for (ofz_span line; ofz_span_next_line(&module, &line);)
        if (length_of(line) > length && memcmp(line.start, name.start, length) == 0 &&
            line.start[length] == ' ')
            return (ofz_span){line.start + length, line.end};
    return (ofz_span){module.end, module.end};
}

void ofz_ir_write_symbol(FILE *out, ofz_span name)
{
    fputs("@" OFZ_IR_PREFIX, out);
    for (const char *at = name.start; at < name.end; at++)
        fprintf(out, is_alphanumeric(*at) ? "%c" : "$%02X", (unsigned char)*at);
}

static void copy_symbol(FILE *out, ofz_span symbol, ofz_span *rest)
{
    ofz_span name = name_of(symbol);
    if (ofz_span_starts_with(name, "llvm.") || ofz_span_starts_with(name, OFZ_IR_CONSTANT)) {
        fprintf(out, "%.*s", OFZ_SPAN(symbol));
        return;
    }
    ofz_ir_write_symbol(out, name);
    if (ofz_span_starts_with(*rest, "(")) {
        rest->start++;
        fprintf(out, "(%s%s", OFZ_IR_LAUNCH, ofz_span_starts_with(*rest, ")") ? "" : ", ");
    }
}

static const struct {
    const char *spir, *nvptx;
} replacements[] = {
    /* A `constant` pointer may point to any allocation, which CUDA's constant space cannot. */
    {"addrspace(2)", "addrspace(1)"},
    {"addrspace(4)", "addrspace(0)"},
    {"spir_func ", ""},
    {"spir_kernel ", ""},
};

static bool copy_replacement(FILE *out, ofz_span *text)
{
    for (size_t i = 0; i < OFZ_COUNT(replacements); i++) {
        if (ofz_span_starts_with(*text, replacements[i].spir)) {
            fputs(replacements[i].nvptx, out);
            text->start += strlen(replacements[i].spir);
            return true;
        }
    }
    return false;
}

void ofz_ir_copy(FILE *out, ofz_span text)
{
    while (text.start < text.end) {
        if (copy_replacement(out, &text))
            continue;
        ofz_span token = {text.start, token_end(text)};
        text.start = token.end;
        if (*token.start == '@')
            copy_symbol(out, token, &text);
        else
            fwrite(token.start, 1, length_of(token), out);
    }
}
