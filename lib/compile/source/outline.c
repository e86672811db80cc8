#include "compile/source/outline.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#define RECORDS "struct union class"
#define QUALIFIERS                                                                                 \
    "const volatile restrict __restrict __restrict__ register typename global __global local "     \
    "__local constant __constant private __private generic __generic read_only __read_only "       \
    "write_only __write_only read_write __read_write"
#define INTEGER_WORDS "unsigned signed int const volatile"

typedef struct reader {
    ofz_arena *arena;
    ofz_outline outline;
    OFZ_VECTOR(const ofz_token *) record_names; /* those that stand without `struct` before them */
} reader;

/* OpenCL reserves `long long` for 128 bits, and no option of clang changes that. Hosts give it 64,
 * so it becomes a `long`, and the suffix LL an L. Every other token keeps its column. */
static bool shorten_type(ofz_token *word)
{
    const ofz_token *earlier = word - 1;
    while (ofz_token_is(earlier, INTEGER_WORDS))
        earlier--;
    if (!ofz_token_is(earlier, "long"))
        return false;
    memset(word->text, ' ', word->length);
    word->kind = OFZ_TOKEN_SIGN; /* which is none */
    return true;
}

static bool shorten_literal(const ofz_token *number)
{
    char *end = number->text + number->length, *suffix = end;
    while (strchr("uUlL", suffix[-1]))
        suffix--;
    const size_t length = (size_t)(end - suffix);
    if (!memmem(suffix, length, "ll", 2) && !memmem(suffix, length, "LL", 2))
        return false;
    /* A decimal number that no `long` holds would still get the wider type. */
    const bool is_unsigned = length > 2 || strtoull(number->text, NULL, 0) > INT64_MAX;
    memcpy(suffix, is_unsigned ? "UL " : "L ", length);
    return true;
}

static const ofz_token *skip_attributes(const ofz_token *token)
{
    for (;;) {
        if (ofz_token_is(token, "__attribute__ __attribute alignas _Alignas"))
            token = ofz_skip_group(token + 1);
        else if (ofz_token_is(token, "[") && ofz_token_is(token + 1, "["))
            token = ofz_skip_group(token);
        else
            return token;
    }
}

/* The next token of a declaration, past attributes, braces, lengths and templates' arguments. */
static const ofz_token *step(const ofz_token *token)
{
    if (!ofz_token_is(token, "<"))
        return skip_attributes(ofz_token_is(token, "{ [") ? ofz_skip_group(token) : token + 1);
    for (int depth = 0; token->kind != OFZ_TOKEN_END && !ofz_token_is(token, ";");) {
        depth += ofz_token_is(token, "<") - ofz_token_is(token, ">");
        token = ofz_skip_group(token);
        if (depth == 0)
            break;
    }
    return skip_attributes(token);
}

static bool is_scope(const ofz_token *word)
{
    const ofz_token *next = ofz_token_is(word + 1, "<") ? step(word + 1) : word + 1;
    return ofz_token_is(next, ":") && ofz_token_is(next + 1, ":");
}

static bool names_record(const reader *self, const ofz_token *word)
{
    if (word->kind != OFZ_TOKEN_WORD || is_scope(word))
        return false;
    OFZ_EACH (name, &self->record_names)
        if (ofz_tokens_are_equal(*name, word))
            return true;
    return ofz_token_is(word, RECORDS);
}

/* For `typedef struct {...} a, *b;` and for `using a = b<c>;`. */
static void read_alias(reader *self, const ofz_token *keyword)
{
    const bool is_typedef = ofz_token_is(keyword, "typedef");
    const ofz_token *name = keyword + 1;
    bool is_record = false, is_derived = false;
    for (const ofz_token *token = step(keyword); token->kind != OFZ_TOKEN_END;
         token = step(token)) {
        is_record |= (is_typedef || token != name) && names_record(self, token);
        is_derived |= ofz_token_is(token, "* & ( [");
        if (is_typedef && token->kind == OFZ_TOKEN_WORD)
            name = token;
        if (!ofz_token_is(token, ", ;"))
            continue;
        if (is_record && !is_derived)
            OFZ_PUSH(self->arena, &self->record_names, name);
        if (ofz_token_is(token, ";"))
            return;
        is_derived = false;
    }
}

static bool is_built_in_type(const ofz_token *word)
{
    ofz_token stem = *word;
    stem.length = OFZ_MIN(word->length, (unsigned)strcspn(word->text, "0123456789 \n"));
    const ofz_token length = {.text = word->text + stem.length,
                              .length = word->length - stem.length};
    if (length.length > 0 && !ofz_token_is(&length, "2 3 4 8 16"))
        stem = *word;
    return ofz_token_is(&stem, "char uchar short ushort int uint long ulong half float double") ||
           ofz_token_is(word, "void signed unsigned sampler_t image1d_t image2d_t image3d_t "
                              "image1d_array_t image2d_array_t image1d_buffer_t atomic_int "
                              "atomic_uint atomic_long atomic_ulong atomic_float atomic_double");
}

/* Gives the comma or the parenthesis that ends it. */
static const ofz_token *read_parameter(reader *self, const ofz_token *first,
                                       ofz_kernel_outline *kernel)
{
    ofz_parameter_outline parameter = {.first = first, .has_built_in_type = true};
    const ofz_token *token = skip_attributes(first);
    bool has_type = false, is_derived = false;
    for (int depth = 0; token->kind != OFZ_TOKEN_END && (depth > 0 || !ofz_token_is(token, ", )"));
         token = step(token)) {
        depth += ofz_token_is(token, "(") - ofz_token_is(token, ")");
        is_derived |= ofz_token_is(token, "* & ( [");
        if (token->kind != OFZ_TOKEN_WORD || ofz_token_is(token, QUALIFIERS) || is_scope(token))
            continue;
        if (has_type && !is_built_in_type(token)) {
            parameter.name = token;
            continue;
        }
        parameter.has_built_in_type &= is_built_in_type(token);
        parameter.is_struct |= names_record(self, token);
        has_type = !ofz_token_is(token, RECORDS " enum");
    }
    parameter.end = token;
    parameter.is_struct &= !is_derived;
    if (has_type && !(token == first + 1 && ofz_token_is(first, "void")))
        OFZ_PUSH(self->arena, &kernel->parameters, parameter);
    return token;
}

/* The names of a kernel, its parameters and their types are the user's interface to it. */
static void check_ascii(const reader *self, const ofz_token *first, const ofz_token *end)
{
    for (const ofz_token *token = first; token < end; token++)
        for (unsigned i = 0; token->kind == OFZ_TOKEN_WORD && i < token->length; i++)
            if (!isascii(token->text[i]))
                ofz_arena_fail(
                    self->arena,
                    ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                             "%s:%u: the name %.*s is not ASCII, which llvm-spirv cannot "
                             "carry: rename it",
                             token->place.file, token->place.line, (int)token->length,
                             token->text));
}

static void read_kernel(reader *self, const ofz_token *keyword)
{
    const ofz_token *token = keyword;
    while (token->kind == OFZ_TOKEN_WORD && !ofz_token_is(token + 1, "("))
        token = step(token);
    if (token->kind != OFZ_TOKEN_WORD)
        return;
    ofz_kernel_outline kernel = {.name = token++};
    while (ofz_token_is(token, "( ,"))
        token = read_parameter(self, token + 1, &kernel);
    check_ascii(self, kernel.name, token);
    while (token->kind == OFZ_TOKEN_WORD || ofz_token_is(token, ")"))
        token = step(token);
    kernel.body = ofz_token_is(token, "{") ? token : NULL;
    if (ofz_token_is(token, "{ ;"))
        OFZ_PUSH(self->arena, &self->outline.kernels, kernel);
}

static void find_calls(const reader *self, const ofz_token *word)
{
    OFZ_EACH (kernel, &self->outline.kernels)
        if (kernel->name == word)
            return;
    OFZ_EACH (kernel, &self->outline.kernels)
        kernel->is_called |= ofz_tokens_are_equal(kernel->name, word);
}

static const char *find_suspect(const ofz_token *token)
{
    if (ofz_token_is(token, "long") && ofz_token_is(token + 1, "double"))
        return "long double";
    if (ofz_token_is(token, "asm __asm __asm__") && ofz_token_is(token - 1, "; { } ) else"))
        return "inline assembly";
    if (ofz_token_is(
            token,
            "__sync_fetch_and_nand __sync_nand_and_fetch __atomic_fetch_nand __atomic_nand_fetch"))
        return "an atomic nand";
    if (ofz_token_is(token, "goto") && ofz_token_is(token + 1, "*"))
        return "a computed goto";
    if (ofz_token_is(token, "ext_vector_type __ext_vector_type__") &&
        !ofz_token_is(token + 2, "2 3 4 8 16"))
        return "a vector of other than 2, 3, 4, 8 or 16 components";
    if (!ofz_token_is(token, "[") || token[-1].kind != OFZ_TOKEN_WORD ||
        !(ofz_token_is(token + 1, "]") || ofz_token_is(token + 1, "0")) ||
        !ofz_token_is(ofz_skip_group(token), ";"))
        return NULL;
    const ofz_token *start = token - 1;
    while ((start->kind == OFZ_TOKEN_WORD || ofz_token_is(start, "*")) &&
           !ofz_token_is(start, "extern return"))
        start--;
    return start < token - 2 && ofz_token_is(start, "; { }")
               ? "a member that is an array without elements"
               : NULL;
}

static void read_word(reader *self, const ofz_token *word)
{
    self->outline.has_complex |= ofz_token_is(word, "_Complex __complex__ __builtin_complex");
    if (ofz_token_is(word, "typedef") ||
        (ofz_token_is(word, "using") && ofz_token_is(word + 2, "=")))
        read_alias(self, word);
    else if (ofz_token_is(word, "kernel __kernel"))
        read_kernel(self, word);
    else if (ofz_token_is(word, RECORDS) && self->outline.is_cplusplus &&
             !ofz_token_is(word - 1, "enum < ,"))
        OFZ_PUSH(self->arena, &self->record_names, step(word));
}

ofz_outline ofz_read_outline(ofz_arena *arena, char *text, bool is_cplusplus)
{
    reader self = {.arena = arena, .outline = {.text = text, .is_cplusplus = is_cplusplus}};
    ofz_outline *outline = &self.outline;
    ofz_token *first = ofz_read_tokens(arena, text);
    for (ofz_token *token = first; token->kind != OFZ_TOKEN_END; token++)
        outline->has_long_long |= token->kind == OFZ_TOKEN_NUMBER
                                      ? shorten_literal(token)
                                      : ofz_token_is(token, "long") && shorten_type(token);
    for (const ofz_token *token = first; token->kind != OFZ_TOKEN_END; token++) {
        if (token->kind == OFZ_TOKEN_WORD)
            read_word(&self, token);
        if (ofz_token_is(token, "\"" OFZ_ATTRIBUTE_MARK "\""))
            OFZ_PUSH(arena, &outline->attributes, token + 1);
        if (!outline->suspect && !token->place.is_in_system_header) {
            outline->suspect = find_suspect(token);
            outline->place_of_suspect = token->place;
        }
    }
    for (const ofz_token *token = first; token->kind != OFZ_TOKEN_END; token++)
        if (token->kind == OFZ_TOKEN_WORD && ofz_token_is(token + 1, "("))
            find_calls(&self, token);
    return *outline;
}
