#include "compile/source/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_of_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || !isascii(c);
}

static char *end_of_quoted(char *at)
{
    char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

/* C++'s R"delimiter(...)delimiter", from its first quote. */
static char *end_of_raw_string(char *at)
{
    const size_t delimiter = strcspn(at + 1, "(");
    for (char *end = at; (end = strchr(end, ')')); end++)
        if (strncmp(end + 1, at + 1, delimiter) == 0 && end[1 + delimiter] == '"')
            return end + delimiter + 2;
    return end_of_quoted(at);
}

static char *end_of_number(char *at)
{
    while (is_of_word(*at) || *at == '.' || (*at == '\'' && is_of_word(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static ofz_token read_token(char *at, ofz_place place)
{
    ofz_token token = {at, 0, OFZ_TOKEN_SIGN, place};
    char *end = at + 1;
    if (isdigit((unsigned char)at[*at == '.'])) {
        token.kind = OFZ_TOKEN_NUMBER;
        end = end_of_number(at);
    } else if (*at == '"' || *at == '\'' || (*at == 'R' && at[1] == '"')) {
        token.kind = OFZ_TOKEN_QUOTED;
        end = *at == 'R' ? end_of_raw_string(at + 1) : end_of_quoted(at);
    } else if (is_of_word(*at)) {
        token.kind = OFZ_TOKEN_WORD;
        while (is_of_word(*end))
            end++;
    }
    token.length = (unsigned)(end - at);
    return token;
}

/* clang escapes a path as it would a string, with octal numbers. */
static const char *read_path(ofz_arena *arena, const char *at, const char *end)
{
    char *path = ofz_arena_allocate(arena, (size_t)(end - at) + 1, 1);
    for (char *next = path; at < end; next++, at++) {
        const bool is_escaped = *at == '\\';
        at += is_escaped;
        *next = *at;
        if (is_escaped && isdigit((unsigned char)*at) && at + 2 < end) {
            *next = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        }
    }
    return path;
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A line such as `# 12 "k.cl" 2 3` gives the place of the next, and a 3 marks a system header. */
static void read_directive(ofz_arena *arena, char *line, size_t length, ofz_place *place)
{
    char *quote = memchr(line, '"', length);
    if (line[1] == ' ' && isdigit((unsigned char)line[2]) && quote) {
        const char *end = end_of_quoted(quote);
        *place = (ofz_place){read_path(arena, quote + 1, end - 1),
                             (unsigned)strtoul(line + 2, NULL, 10) - 1,
                             memchr(end, '3', (size_t)(line + length - end))};
    } else if (starts(line, "#define ") || starts(line, "#undef ")) {
        const char *name = strchr(line, ' ') + 1;
        if (!starts(name, "cl_khr_") && !starts(name, "cl_ext_") && !starts(name, "cl_intel_") &&
            !starts(name, "__opencl_"))
            memset(line, ' ', length);
    }
}

ofz_token *ofz_read_tokens(ofz_arena *arena, char *text)
{
    OFZ_VECTOR(ofz_token) tokens = {0};
    ofz_place place = {"", 1, false};
    char *at = text;
    OFZ_PUSH(arena, &tokens, (ofz_token){at, 0, OFZ_TOKEN_END, place});
    for (size_t length; *at; at += length) {
        length = 1;
        if (*at == '#' && (at == text || at[-1] == '\n')) {
            length = strcspn(at, "\n");
            read_directive(arena, at, length, &place);
        } else if (!isspace((unsigned char)*at)) {
            OFZ_PUSH(arena, &tokens, read_token(at, place));
            length = tokens.items[tokens.count - 1].length;
        }
        for (size_t i = 0; i < length; i++)
            place.line += at[i] == '\n';
    }
    OFZ_PUSH(arena, &tokens, (ofz_token){at, 0, OFZ_TOKEN_END, place});
    return tokens.items + 1;
}

bool ofz_token_is(const ofz_token *token, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length == token->length && memcmp(choices, token->text, length) == 0)
            return true;
    }
    return false;
}

bool ofz_tokens_are_equal(const ofz_token *a, const ofz_token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

const ofz_token *ofz_skip_group(const ofz_token *token)
{
    long depth = 0;
    while (token->kind != OFZ_TOKEN_END) {
        if (token->kind == OFZ_TOKEN_SIGN)
            depth += ofz_token_is(token, "( [ {") - ofz_token_is(token, ") ] }");
        token++;
        if (depth <= 0)
            break;
    }
    return token;
}
