#include "compile/frontend/carriers.h"

#include <ctype.h>
#include <string.h>

#include "spirv/code.h"

#define REAL_TYPE_PREFIX "offze_detail_carried_"

typedef struct parameter {
    const char *type, *name, *end;
    const char *kernel; /* its name */
    size_t position;
} parameter;

typedef struct rewriter {
    FILE *out;
    const char *written;           /* the text before this */
    OFZ_VECTOR(parameter) refused; /* all so far */
    size_t first;                  /* of those, in the present declaration */
    const char *declaration;       /* where the present one starts, or NULL before its token */
    parameter present;             /* its type is NULL before its first token */
    const char *last_name;
    int parentheses, angle_brackets; /* that are open */
    bool is_cplusplus;
} rewriter;

/* A place in the text, and the rest of the log. */
typedef struct complaint {
    const char *place, *log, *line;
    unsigned long line_number;
} complaint;

static bool is_of_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || !isascii(c);
}

static const char *end_of_token(const char *at)
{
    const char *end = at + 1;
    if (*at == '#') /* a line marker or a pragma */
        return strchrnul(at, '\n');
    while (is_of_name(*at) && is_of_name(*end))
        end++;
    if (*at != '"' && *at != '\'')
        return end;
    while (*end && *end != *at && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

static int token_length(const char *at)
{
    return (int)(end_of_token(at) - at);
}

/* The text is preprocessed already, and its macros must not apply twice. But clang declares a
 * built-in function only while the macro of its extension is defined. */
static void undefine_macros(char *text)
{
    static const char define[] = "\n#define ";
    for (char *line = text; (line = strstr(line, define)); line++) {
        char *name = line + strlen(define), *rest = name + token_length(name);
        if (ofz_starts_with(name, "cl_khr_") || ofz_starts_with(name, "cl_ext_") ||
            ofz_starts_with(name, "__opencl_"))
            continue;
        memcpy(line, "\n#undef  ", sizeof define - 1);
        memset(rest, ' ', strcspn(rest, "\n"));
    }
}

/* Leaves `place` NULL after the last. */
static void next_complaint(complaint *self, const char *path)
{
    self->place = NULL;
    while (!self->place && (self->log = strstr(self->log, path))) {
        char *end;
        const unsigned long line = strtoul(self->log + strlen(path) + 1, &end, 10);
        const unsigned long column = *end == ':' ? strtoul(end + 1, &end, 10) : 0;
        self->log = strchrnul(end, '\n');
        if (!column || !memmem(end, (size_t)(self->log - end), OFZ_REFUSED_POINTERS,
                               strlen(OFZ_REFUSED_POINTERS)))
            continue;
        for (; self->line_number < line && strchr(self->line, '\n'); self->line_number++)
            self->line = strchr(self->line, '\n') + 1;
        self->place = self->line + strnlen(self->line, column - 1);
    }
}

static int type_length(const parameter *it)
{
    const char *end = it->name;
    while (end > it->type && isspace((unsigned char)end[-1]))
        end--;
    return (int)(end - it->type);
}

/* The type without the words that come before its name. */
static parameter bare(parameter it)
{
    static const char *const words[] = {"const ", "private ", "__private ", "struct ", "union "};
    for (size_t i = 0; i < OFZ_COUNT(words); i++)
        if (ofz_starts_with(it.type, words[i]))
            it.type += strlen(words[i]);
    return it;
}

/* A kernel's prototypes and its definition share the carriers of the first of them. */
static const parameter *first_declared(const rewriter *self, const parameter *it)
{
    const int length = token_length(it->kernel);
    const parameter *earlier = self->refused.items;
    while (earlier->position != it->position || token_length(earlier->kernel) != length ||
           strncmp(earlier->kernel, it->kernel, (size_t)length) != 0)
        earlier++;
    return earlier;
}

static size_t number_of(const rewriter *self, const parameter *it)
{
    return (size_t)(it - self->refused.items);
}

static void put_carrier_type(const rewriter *self, const parameter *it)
{
    const parameter *first = first_declared(self, it), named = bare(*first);
    fprintf(self->out, " " OFZ_CARRIER_PREFIX "%zut", number_of(self, first));
    for (int i = 0; i < type_length(&named); i++)
        fputc(is_of_name(named.type[i]) ? named.type[i] : '_', self->out);
}

static void put_carrier(const rewriter *self, const parameter *it)
{
    fprintf(self->out, " " OFZ_CARRIER_PREFIX "%zup%.*s", it->position, (int)(it->end - it->name),
            it->name);
}

/* Inside the kernel, a parameter's name may hide its type's. */
static void declare_types(const rewriter *self, const parameter *it)
{
    const size_t number = number_of(self, it);
    fprintf(self->out, "typedef %.*s " REAL_TYPE_PREFIX "%zu; ", type_length(it), it->type, number);
    if (first_declared(self, it) != it)
        return;
    if (self->is_cplusplus)
        fprintf(self->out,
                "static_assert(__is_trivially_copyable(" REAL_TYPE_PREFIX "%zu), "
                "\"a parameter of kernel %.*s is not trivially copyable\"); ",
                number, token_length(it->kernel), it->kernel);
    fprintf(self->out,
            "typedef struct { char bytes[sizeof(" REAL_TYPE_PREFIX "%zu)] "
            "__attribute__((aligned(__alignof(" REAL_TYPE_PREFIX "%zu)))); }",
            number, number);
    put_carrier_type(self, it);
    fputs("; ", self->out);
}

static void declare_copy(const rewriter *self, const parameter *it)
{
    const size_t number = number_of(self, it);
    fprintf(self->out,
            " __attribute__((unused)) " REAL_TYPE_PREFIX "%zu %.*s = *(" REAL_TYPE_PREFIX "%zu *)&",
            number, (int)(it->end - it->name), it->name, number);
    put_carrier(self, it);
    fputc(';', self->out);
}

static void copy_until(rewriter *self, const char *end)
{
    fwrite(self->written, 1, (size_t)(end - self->written), self->out);
    self->written = end;
}

/* Pragmas about floating point must come before every declaration of a body. As operators, they
 * leave room on their lines for more. */
static void copy_leading_pragmas(rewriter *self)
{
    static const char *const starts[] = {"#pragma OPENCL ", "#pragma STDC ", "#pragma clang fp ",
                                         "#pragma float_control"};
    const int skipped = (int)strlen("#pragma ");
    for (const char *at = self->written; *at == '#' || isspace((unsigned char)*at);
         at = end_of_token(at))
        for (size_t i = 0; i < OFZ_COUNT(starts); i++)
            if (ofz_starts_with(at, starts[i])) {
                copy_until(self, at);
                fprintf(self->out, "_Pragma(\"%.*s\")", token_length(at) - skipped, at + skipped);
                self->written = end_of_token(at);
            }
}

/* `last` is the brace that opens the kernel's body, or the semicolon of its prototype. */
static void put_declaration(rewriter *self, const char *last)
{
    const parameter *first = self->refused.items + self->first;
    const parameter *end = self->refused.items + self->refused.count;
    self->first = self->refused.count;
    copy_until(self, self->declaration);
    for (const parameter *it = first; it < end; it++)
        declare_types(self, it);
    for (const parameter *it = first; it < end; it++) {
        copy_until(self, it->type);
        put_carrier_type(self, it);
        self->written += type_length(it);
        copy_until(self, it->name);
        if (it->end > it->name)
            put_carrier(self, it);
        self->written = it->end;
    }
    copy_until(self, last + 1);
    if (*last != '{')
        return;
    copy_leading_pragmas(self);
    for (const parameter *it = first; it < end; it++)
        if (it->end > it->name)
            declare_copy(self, it);
}

static void follow(rewriter *self, const char *token)
{
    parameter *present = &self->present;
    self->declaration = self->declaration ? self->declaration : token;
    self->last_name = is_of_name(*token) ? token : self->last_name;
    present->type = present->type ? present->type : token;
    self->parentheses += (*token == '(') - (*token == ')');
    if (self->parentheses == 0)
        self->angle_brackets = 0;
    if (self->parentheses == 1) {
        self->angle_brackets += (*token == '<') - (*token == '>');
        if (*token == '(')
            *present = (parameter){.kernel = self->last_name};
        if (*token == ',' && self->angle_brackets == 0)
            *present = (parameter){.kernel = present->kernel, .position = present->position + 1};
    }
    if (self->parentheses == 0 && strchr(";{}", *token)) {
        if (self->first < self->refused.count)
            put_declaration(self, token);
        self->declaration = NULL;
    }
}

offze_status ofz_write_with_carriers(FILE *out, char *text, const char *path, const char *log)
{
    rewriter self = {.out = out,
                     .written = text,
                     .is_cplusplus = strstr(text, "\n#define __OPENCL_CPP_VERSION__ ")};
    complaint next = {.log = log, .line = text, .line_number = 1};
    offze_status status = OFFZE_OK;
    undefine_macros(text);
    next_complaint(&next, path);
    for (const char *at = text; *at && status == OFFZE_OK; at = end_of_token(at)) {
        if (at == next.place && self.present.type && self.present.kernel) {
            self.present.name = at;
            self.present.end = is_of_name(*at) ? end_of_token(at) : at;
            status = ofz_vector_push(&self.refused, self.present);
        }
        while (next.place && next.place <= at)
            next_complaint(&next, path);
        if (*at != '#' && !isspace((unsigned char)*at))
            follow(&self, at);
    }
    fputs(self.written, out);
    ofz_vector_free(&self.refused);
    return status;
}
