#include "compile/frontend/carriers.h"

#include <ctype.h>
#include <string.h>

#include "spirv/code.h"

typedef struct parameter {
    const char *type, *name, *end;
} parameter;

typedef struct rewriter {
    FILE *out;
    const char *written;             /* the text before this */
    OFZ_VECTOR(parameter) refused;   /* all so far */
    size_t first;                    /* of those, in the present declaration */
    const char *declaration, *type;  /* where the present ones start, or NULL before their token */
    int parentheses, angle_brackets; /* that are open */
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

static void put_carrier_type(FILE *out, parameter it)
{
    fputs(" " OFZ_CARRIER_TYPE_PREFIX, out);
    for (int i = 0; i < type_length(&it); i++)
        fputc(is_of_name(it.type[i]) ? it.type[i] : '_', out);
}

static bool have_one_type(parameter a, parameter b)
{
    return type_length(&a) == type_length(&b) &&
           strncmp(a.type, b.type, (size_t)type_length(&a)) == 0;
}

static void declare_carrier_type(const rewriter *self, const parameter *it)
{
    const int length = type_length(it);
    for (const parameter *earlier = self->refused.items; earlier < it; earlier++)
        if (have_one_type(bare(*earlier), bare(*it)))
            return;
    fprintf(
        self->out,
        "typedef struct { char bytes[sizeof(%.*s)] __attribute__((aligned(__alignof(%.*s)))); }",
        length, it->type, length, it->type);
    put_carrier_type(self->out, bare(*it));
    fputs("; ", self->out);
}

static void copy_until(rewriter *self, const char *end)
{
    fwrite(self->written, 1, (size_t)(end - self->written), self->out);
    self->written = end;
}

/* `last` is the brace that opens the kernel's body, or the semicolon of its prototype. */
static void put_declaration(rewriter *self, const char *last)
{
    const parameter *first = self->refused.items + self->first;
    const parameter *end = self->refused.items + self->refused.count;
    copy_until(self, self->declaration);
    for (const parameter *it = first; it < end; it++)
        declare_carrier_type(self, it);
    for (const parameter *it = first; it < end; it++) {
        copy_until(self, it->type);
        put_carrier_type(self->out, bare(*it));
        self->written += type_length(it);
        copy_until(self, it->name);
        fputs(it->end > it->name ? " " OFZ_CARRIER_PREFIX : "", self->out);
    }
    copy_until(self, last + 1);
    for (const parameter *it = first; it < end && *last == '{'; it++)
        fprintf(self->out, " %.*s = *(%.*s *)&" OFZ_CARRIER_PREFIX "%.*s;",
                (int)(it->end - it->type), it->type, type_length(it), it->type,
                (int)(it->end - it->name), it->name);
    self->first = self->refused.count;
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

static void follow(rewriter *self, const char *token)
{
    self->declaration = self->declaration ? self->declaration : token;
    self->type = self->type ? self->type : token;
    self->parentheses += (*token == '(') - (*token == ')');
    if (self->parentheses == 0)
        self->angle_brackets = 0;
    if (self->parentheses == 1) {
        self->angle_brackets += (*token == '<') - (*token == '>');
        if (*token == '(' || (*token == ',' && self->angle_brackets == 0))
            self->type = NULL;
    }
    if (self->parentheses == 0 && strchr(";{}", *token)) {
        if (self->first < self->refused.count)
            put_declaration(self, token);
        self->declaration = NULL;
    }
}

offze_status ofz_write_with_carriers(FILE *out, const char *text, const char *path, const char *log)
{
    rewriter self = {.out = out, .written = text};
    complaint next = {.log = log, .line = text, .line_number = 1};
    offze_status status = OFFZE_OK;
    next_complaint(&next, path);
    for (const char *at = text; *at && status == OFFZE_OK; at = end_of_token(at)) {
        if (at == next.place && self.type) {
            const parameter refused = {self.type, at, is_of_name(*at) ? end_of_token(at) : at};
            status = ofz_vector_push(&self.refused, refused);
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
