#include "compile/frontend/ir.h"

#include <ctype.h>

#include "compile/frontend/carriers.h"
#include "compile/frontend/ir_axes.h"
#include "compile/frontend/ir_failures.h"
#include "compile/frontend/ir_text.h"

typedef OFZ_VECTOR(const char *) symbols; /* each points after an @; sorted */

typedef struct preparer {
    FILE *out;
    const char *suffix;
    symbols own_functions; /* those that get a prefix, if they are mangled */
    symbols definitions;   /* those that get the suffix */
    bool has_collectives;
    OFZ_VECTOR(const char *) nodes; /* the lines of metadata, by number */
    const char *function;           /* the start of the present one */
} preparer;

static int compare_symbols(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    size_t length = name_length(first), other = name_length(second);
    return length == other ? memcmp(first, second, length) : length < other ? -1 : 1;
}

static bool declares_decorated_conversion(const char *line)
{
    return ofz_starts_with(line, "declare ") && find_in_line(line, "@_Z") &&
           find_in_line(line, "convert_") &&
           (find_in_line(line, "_sat") || find_in_line(line, "_rt"));
}

static bool defines_variable(const char *line)
{
    return *line == '@' && !ofz_starts_with(line, "@llvm.") && !find_in_line(line, " = external ");
}

static void sort(symbols *set)
{
    if (set->count > 0)
        qsort(set->items, set->count, sizeof *set->items, compare_symbols);
}

static offze_status survey(preparer *self, const char *ir)
{
    EACH_LINE (line, ir) {
        bool is_function = ofz_starts_with(line, "define ") || declares_decorated_conversion(line);
        if (is_function && !find_in_line(line, " spir_kernel "))
            OFZ_TRY(ofz_vector_push(&self->own_functions, strchr(line, '@') + 1));
        if (ofz_starts_with(line, "define ") || defines_variable(line))
            OFZ_TRY(ofz_vector_push(&self->definitions, strchr(line, '@') + 1));
        if (line[0] == '!' && isdigit((unsigned char)line[1]))
            OFZ_TRY(ofz_vector_push(&self->nodes, line));
        self->has_collectives |= ofz_ir_declares_collective(line);
    }
    sort(&self->own_functions);
    sort(&self->definitions);
    return OFFZE_OK;
}

static bool has(const symbols *set, const char *symbol)
{
    return set->count > 0 &&
           bsearch(&symbol, set->items, set->count, sizeof symbol, compare_symbols);
}

static bool is_accent(const char *at)
{
    return at[0] == '\\' && at[1] >= '8' && at[1] <= 'F';
}

/* llvm-spirv garbles every name that is not ASCII. In metadata, a carrier gets back the name of the
 * parameter that it stands for. */
static void put_plain(FILE *out, const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at++) {
        if (*text == '"' && text[-1] == '!' && ofz_starts_with(at, OFZ_CARRIER_PREFIX)) {
            at += strlen(OFZ_CARRIER_PREFIX);
            at += strspn(at, "0123456789") + 1;
        }
        fputc(is_accent(at) ? '_' : *at, out);
        if (at[0] == '\\' && at[1] == '\\')
            fputc(*++at, out);
    }
}

/* `symbol` follows an @, or the $ of a comdat. llvm-spirv replaces a function whose name starts as
 * a built-in's does, such as convert_celsius. Behind a prefix, a mangled name means nothing to it.
 */
static void put_symbol(const preparer *self, const char *symbol)
{
    size_t is_quoted = *symbol == '"';
    const char *quote = is_quoted ? "\"" : "";
    bool is_own = symbol[is_quoted] == '_' && has(&self->own_functions, symbol);
    bool is_numbered = isdigit((unsigned char)*symbol);
    fprintf(self->out, "%s%s", quote, is_own ? "own." : "");
    put_plain(self->out, symbol + is_quoted, name_length(symbol) - 2 * is_quoted);
    fprintf(self->out, "%s%s", !is_numbered && has(&self->definitions, symbol) ? self->suffix : "",
            quote);
}

static void put_text(const preparer *self, const char *at, const char *end)
{
    for (size_t length; at < end; at += length) {
        bool is_symbol = *at == '@' || *at == '$', is_quoted = *at == '"';
        length = is_symbol + (is_symbol || is_quoted ? name_length(at + is_symbol) : 1);
        if (is_symbol) {
            fputc(*at, self->out);
            put_symbol(self, at + 1);
        } else if (is_quoted && at[-1] == 'c') {
            fwrite(at, 1, length, self->out); /* the bytes of a string constant */
        } else {
            put_plain(self->out, at, length);
        }
    }
}

/* Writes the text up to `word`, if the line has that before `end`, and then `replacement`. Gives
 * what is left to write. */
static const char *replace(const preparer *self, const char *at, const char *end, const char *word,
                           const char *replacement)
{
    const char *found = find_in_line(at, word);
    if (!found || found >= end)
        return at;
    put_text(self, at, found);
    fputs(replacement, self->out);
    return found + strlen(word);
}

/* A table that the host may set is weak, and must not count as constant, or its first values would
 * be built into the code. Any other constant is hidden, so that no driver lets the host set it. */
static void put_variable(const preparer *self, const char *line, ofz_ir_facts *facts)
{
    const char *end = next_line(line), *space = find_in_line(line, " addrspace(");
    const char *kind = space ? space + strlen(" addrspace(2)") : end, *at = line;
    bool is_constant = ofz_starts_with(kind, " constant "), is_weak = find_in_line(line, " = weak");
    at = replace(self, at, kind, " = weak_odr ", " = weak ");
    if (is_weak && is_constant)
        at = replace(self, at, end, " constant ", " global ");
    else if (is_constant)
        at = replace(self, at, kind, " = dso_local ", " = internal ");
    put_text(self, at, end);
    if ((is_weak || !is_constant) && !find_in_line(line, " = internal "))
        facts->options |= OFZ_OPTION_TABLES;
}

/* The strongest flags, order and scope: llvm-spirv crashes unless these are constants. */
static const char *constants_for(const char *symbol)
{
    static const char *const calls[][2] = {
        {"_Z7barrier", "3"},         {"_Z18work_group_barrier", "32"},
        {"_Z9mem_fence", "3"},       {"_Z17sub_group_barrier", "32"},
        {"_Z14read_mem_fence", "3"}, {"_Z22atomic_work_item_fence", "352"},
        {"_Z15write_mem_fence", "3"}};
    for (size_t i = 0; i < OFZ_COUNT(calls); i++)
        if (ofz_starts_with(symbol, calls[i][0]))
            return calls[i][1];
    return NULL;
}

static void put_fence(const preparer *self, const char *at, const char *end, const char *constants)
{
    for (; at < end; at++) {
        constants += *at == ',' && constants[1];
        fputc(*at == '%' ? *constants : *at, self->out);
        if (*at == '%')
            at += name_length(at + 1);
    }
}

/* The float that the value after "double " was promoted from, or NULL. */
static const char *find_float(const preparer *self, const char *value, size_t length)
{
    static const char promotion[] = " = fpext float ";
    if (*value != '%') {
        uint64_t bits = strtoull(value, NULL, 16);
        double number = strtod(value, NULL);
        if (ofz_starts_with(value, "0x"))
            memcpy(&number, &bits, sizeof number);
        return (isdigit((unsigned char)*value) || *value == '-') && (float)number == number ? value
                                                                                            : NULL;
    }
    for (const char *at = value - 1; at > self->function; at--)
        if (strncmp(at, value, length) == 0 && ofz_starts_with(at + length, " = "))
            return ofz_starts_with(at + length, promotion) ? at + length + strlen(promotion) : NULL;
    return NULL;
}

/* Promoted as C does it, a float would make the kernel need fp64. */
static void put_printf(const preparer *self, const char *at, const char *end)
{
    for (const char *argument; (argument = find_in_line(at, ", double "));) {
        const char *value = argument + strlen(", double ");
        value += ofz_starts_with(value, "noundef ") ? strlen("noundef ") : 0;
        size_t length = strcspn(value, ",)");
        const char *narrow = find_float(self, value, length);
        put_text(self, at, narrow ? argument : value + length);
        if (narrow) {
            fputs(", float ", self->out);
            put_text(self, narrow, narrow + strcspn(narrow, " ,)"));
        }
        at = value + length;
    }
    put_text(self, at, end);
}

/* llvm-spirv loses the rounding and saturation of a conversion whose result an earlier line uses,
 * as a loop's phi does. So each gets a function of its own, which the calls are renamed to. */
static void put_conversion(const preparer *self, const char *line)
{
    const char *symbol = strchr(line, '@'), *result = symbol - 1;
    const char *parameter = strchr(symbol, '(');
    int name_size = (int)(parameter - symbol) - 1, size = (int)strcspn(parameter, ")");
    const char *bracket = memchr(line, '<', (size_t)(symbol - line));
    while (result[-1] != ' ' || (bracket && result > bracket))
        result--;
    int result_size = (int)(symbol - result);
    fprintf(self->out, "%.*s", (int)(next_line(line) - line), line);
    fprintf(self->out, "define internal spir_func %.*s@own.%.*s%.*s %%x) alwaysinline {\n",
            result_size, result, name_size, symbol + 1, size, parameter);
    fprintf(self->out, "%%y = call spir_func %.*s@%.*s%.*s %%x)\nret %.*s%%y\n}\n", result_size,
            result, name_size, symbol + 1, size, parameter, result_size, result);
}

static void put_line(preparer *self, const char *line, ofz_ir_facts *facts)
{
    const char *end = next_line(line);
    const char *callee =
        *line == ' ' && find_in_line(line, " call ") ? find_in_line(line, "@") : NULL;
    if (ofz_starts_with(line, "define "))
        self->function = line;
    if (ofz_ir_put_failure(self->out, line, self->function, !self->has_collectives)) {
        facts->options |= OFZ_OPTION_TABLES;
    } else if (defines_variable(line)) {
        put_variable(self, line, facts);
    } else if (line ==
               self->function) { /* by C99's rules, `inline` leaves the function undefined */
        put_text(self, replace(self, line, end, " available_externally ", " internal "), end);
    } else if (declares_decorated_conversion(line)) {
        put_conversion(self, line);
    } else if (callee && constants_for(callee + 1) && !has(&self->own_functions, callee + 1)) {
        put_text(self, line, callee);
        put_fence(self, callee, end, constants_for(callee + 1));
    } else if (callee && ofz_starts_with(callee, "@printf(")) {
        put_printf(self, line, end);
    } else if (!callee || !ofz_ir_put_axis_query(self->out, line, callee + 1)) {
        put_text(self, line, end);
    }
}

/* The list that a kernel's line gives after `key`, or an empty one. */
static const char *find_node(const preparer *self, const char *line, const char *key)
{
    const char *found = find_in_line(line, key);
    size_t number = found ? strtoul(found + strlen(key), NULL, 10) : SIZE_MAX;
    return number < self->nodes.count ? self->nodes.items[number] : "";
}

/* The names of a kernel, its parameters and their types are the user's interface to it. */
static offze_status check_ascii(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && !is_accent(at))
        at++;
    if (at == end)
        return OFFZE_OK;
    char name[256] = "";
    while (at > start && at[-1] != '"')
        at--;
    for (size_t i = 0; *at != '"' && i + 1 < sizeof name; i++, at += *at == '\\' ? 3 : 1)
        name[i] = (char)(*at == '\\' ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
    return ofz_fail(OFFZE_ERROR_UNSUPPORTED,
                    "the name %s is not ASCII, which llvm-spirv cannot carry: rename it", name);
}

static void put_base_types(FILE *out, const char *node)
{
    static const char vector[] = " __attribute__((ext_vector_type(";
    for (const char *at; (at = find_in_line(node, "!\"")); node = at + 1) {
        for (at += 2; *at != '"'; at++) {
            if (!ofz_starts_with(at, vector)) {
                fputc(*at, out);
                continue;
            }
            char *end;
            fprintf(out, "%lu", strtoul(at + strlen(vector), &end, 10));
            at = end + strlen("))");
        }
        fputc(',', out);
    }
}

static offze_status read_kernel(const preparer *self, const char *line, ofz_ir_facts *facts)
{
    const char *name = strchr(line, '@') + 1;
    const char *const lists[] = {find_node(self, line, "!kernel_arg_name !"),
                                 find_node(self, line, "!kernel_arg_type !")};
    OFZ_TRY(check_ascii(name, name + name_length(name)));
    for (size_t i = 0; i < OFZ_COUNT(lists); i++)
        OFZ_TRY(check_ascii(lists[i], next_line(lists[i])));

    size_t length, is_quoted = *name == '"';
    OFZ_TRY(ofz_vector_push(&facts->base_types, NULL));
    char **text = &facts->base_types.items[facts->base_types.count - 1];
    FILE *out = open_memstream(text, &length);
    if (!out)
        return ofz_out_of_memory();
    fprintf(out, "kernel_arg_base_type.%.*s%s.", (int)(name_length(name) - 2 * is_quoted),
            name + is_quoted, self->suffix);
    put_base_types(out, find_node(self, line, "!kernel_arg_base_type !"));
    return fclose(out) == 0 && *text ? OFFZE_OK : ofz_out_of_memory();
}

static bool needs_spirv_1_3(const char *declaration)
{
    static const char *const names[] = {"sub_group_non_uniform",
                                        "sub_group_shuffle",
                                        "sub_group_elect",
                                        "ballot",
                                        "sub_group_broadcast_first",
                                        "sub_group_clustered",
                                        "_mask"};
    for (size_t i = 0; i < OFZ_COUNT(names); i++)
        if (find_in_line(declaration, "sub_group") && find_in_line(declaration, names[i]))
            return true;
    return false;
}

static offze_status prepare(preparer *self, const char *ir, ofz_ir_facts *facts)
{
    OFZ_TRY(survey(self, ir));
    EACH_LINE (line, ir) {
        if (ofz_starts_with(line, "define ") && find_in_line(line, " spir_kernel "))
            OFZ_TRY(read_kernel(self, line, facts));
        facts->needs_spirv_1_3 |= ofz_starts_with(line, "declare ") && needs_spirv_1_3(line);
        /* Told that a module is C++, newer versions of llvm-spirv translate no built-in. */
        if (*line != ';' && !ofz_starts_with(line, "!opencl.cxx.version "))
            put_line(self, line, facts);
    }
    return OFFZE_OK;
}

offze_status ofz_ir_prepare(FILE *out, const char *ir, const char *suffix, ofz_ir_facts *facts)
{
    preparer self = {.out = out, .suffix = suffix};
    offze_status status = prepare(&self, ir, facts);
    ofz_vector_free(&self.own_functions);
    ofz_vector_free(&self.definitions);
    ofz_vector_free(&self.nodes);
    return status;
}

void ofz_ir_facts_free(ofz_ir_facts *facts)
{
    OFZ_EACH (text, &facts->base_types)
        free(*text);
    ofz_vector_free(&facts->base_types);
}
