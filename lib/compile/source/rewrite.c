#include "compile/source/rewrite.h"

#include <string.h>

typedef struct rewriter {
    FILE *out;
    const ofz_outline *outline;
    unsigned rewrites;
    const char *written; /* the text before this */
} rewriter;

/* Another kernel could not pass its private struct to a carrier. */
static bool can_carry(const ofz_kernel_outline *kernel, const ofz_parameter_outline *parameter)
{
    return parameter->is_struct && !kernel->is_called;
}

static unsigned rewrites_of(const ofz_kernel_outline *kernel)
{
    unsigned rewrites = 0;
    OFZ_EACH (parameter, &kernel->parameters)
        rewrites |= (can_carry(kernel, parameter) ? OFZ_WITH_CARRIERS : 0) |
                    (kernel->body && !parameter->has_built_in_type ? OFZ_WITH_DESCRIPTIONS : 0);
    return rewrites;
}

unsigned ofz_possible_rewrites(const ofz_outline *outline)
{
    unsigned rewrites = 0;
    OFZ_EACH (kernel, &outline->kernels)
        rewrites |= rewrites_of(kernel);
    return rewrites;
}

static void copy_until(rewriter *self, const char *end)
{
    fwrite(self->written, 1, (size_t)(end - self->written), self->out);
    self->written = end;
}

static void put_name(const rewriter *self, const char *prefix, const ofz_kernel_outline *kernel,
                     const ofz_parameter_outline *parameter)
{
    if (parameter->name)
        fprintf(self->out, "%s%.*s", prefix, (int)parameter->name->length, parameter->name->text);
    else
        fprintf(self->out, "%sarg%td", prefix, parameter - kernel->parameters.items);
}

static void put_carrier(rewriter *self, const ofz_kernel_outline *kernel,
                        const ofz_parameter_outline *parameter)
{
    const ofz_token *end = parameter->name ? parameter->name : parameter->end;
    for (const ofz_token *token = parameter->first; token < end; token++) {
        copy_until(self, token->text);
        if (ofz_token_is(token, "private __private"))
            self->written += token->length;
    }
    copy_until(self, end->text);
    put_name(self, " __global *" OFZ_CARRIER_PREFIX, kernel, parameter);
    self->written += parameter->name ? end->length : 0;
}

static void put_copy(const rewriter *self, const ofz_kernel_outline *kernel,
                     const ofz_parameter_outline *parameter)
{
    const bool is_const = ofz_token_is(parameter->first, "const") ||
                          (parameter->name && ofz_token_is(parameter->name - 1, "const"));
    fprintf(self->out, "OFFZE_DETAIL_RECEIVE(%.*s, %s", (int)kernel->name->length,
            kernel->name->text, is_const ? "const" : "");
    put_name(self, ", ", kernel, parameter);
    put_name(self, ", " OFZ_CARRIER_PREFIX, kernel, parameter);
    fputs(") ", self->out);
}

static void put_description(const rewriter *self, const ofz_parameter_outline *parameter)
{
    if (parameter->has_built_in_type)
        fputs("OFFZE_DETAIL_DESCRIBE_AS(BUILT_IN) ", self->out);
    else if (!parameter->name || self->rewrites & OFZ_WITH_EMPTY_DESCRIPTIONS)
        fputs("OFFZE_DETAIL_DESCRIBE_AS(UNKNOWN) ", self->out);
    else
        fprintf(self->out, "OFFZE_DETAIL_DESCRIBE(%.*s) ", (int)parameter->name->length,
                parameter->name->text);
}

/* Pragmas about floating point must come first in a body, and one about a loop just before it. Only
 * directives can stand between the brace and the next token. */
static void copy_leading_pragmas(rewriter *self, const ofz_token *brace)
{
    static const char *const starts[] = {"#pragma OPENCL ", "#pragma STDC ", "#pragma clang fp ",
                                         "#pragma float_control"};
    copy_until(self, brace->text + 1);
    for (char *at = brace->text + 1; at < brace[1].text; at++)
        for (size_t i = 0; i < OFZ_COUNT(starts); i++)
            if (strncmp(at, starts[i], strlen(starts[i])) == 0) {
                const int length = (int)strcspn(at, "\n"), keyword = (int)strlen("#pragma ");
                copy_until(self, at);
                fprintf(self->out, "_Pragma(\"%.*s\")", length - keyword, at + keyword);
                self->written += length;
            }
}

static void put_kernel(rewriter *self, const ofz_kernel_outline *kernel)
{
    const unsigned rewrites = self->rewrites & rewrites_of(kernel);
    OFZ_EACH (parameter, &kernel->parameters)
        if (rewrites & OFZ_WITH_CARRIERS && can_carry(kernel, parameter))
            put_carrier(self, kernel, parameter);
    if (!kernel->body || !rewrites)
        return;
    copy_leading_pragmas(self, kernel->body);
    OFZ_EACH (parameter, &kernel->parameters)
        if (rewrites & OFZ_WITH_CARRIERS && can_carry(kernel, parameter))
            put_copy(self, kernel, parameter);
    OFZ_EACH (parameter, &kernel->parameters)
        if (rewrites & OFZ_WITH_DESCRIPTIONS)
            put_description(self, parameter);
}

void ofz_rewrite(FILE *out, const ofz_outline *outline, unsigned rewrites)
{
    rewriter self = {out, outline, rewrites, outline->text};
    OFZ_EACH (kernel, &outline->kernels)
        put_kernel(&self, kernel);
    fputs(self.written, out);
}
