/* The dump has a node on each line, after two columns of tree for each level:
 *
 *   |-RecordDecl 0x5f18 <line:4:1, col:53> col:8 struct tile definition
 *   | |-FieldDecl 0x6140 <col:16, col:39> col:36 referenced rows 'float[4]'
 *   | | `-AnnotateAttr 0x6190 <col:31, col:72> "offze-memory|0|4|NUMBANKS||tile.cl"
 *   | |   `-ConstantExpr 0x6200 <col:18> 'int'
 *   | |     |-value: Int 2
 *
 * The JSON form of the dump leaves out the text of annotations. */
#include "compile/frontend/syntax.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char anonymous[] = "anon";

typedef enum node_kind { OTHER, VARIABLE, FIELD, RECORD, ATTRIBUTE } node_kind;

typedef struct node {
    node_kind kind;
    const char *name;
    size_t index; /* of a record, a field or an attribute */
} node;

typedef struct dump_reader {
    ofz_syntax *syntax;
    OFZ_VECTOR(node) path; /* from the root to the last line */
} dump_reader;

static char *after(char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* Cuts a declaration's line in two: its name, and its type in quotes. A quote may also be in the
 * name of a file, but those all come before the last place that ends in '>'. */
static const char *split_declaration(char *line, char **type)
{
    char *places_end = strstr(line, "> ");
    char *quote = strstr(places_end ? places_end : line, " '");
    *type = quote ? quote + 1 : line;
    if (!quote)
        return line;
    *quote = '\0';
    return strrchr(line, ' ') + 1;
}

static offze_status read_record(dump_reader *reader, char *line, node *self)
{
    char *last = strrchr(line, ' ');
    if (strcmp(last, " definition") != 0)
        return OFFZE_OK;
    *last = '\0';
    const char *name = strrchr(line, ' ') + 1;
    if (strcmp(name, "struct") == 0 || strcmp(name, "union") == 0)
        name = anonymous;
    *self = (node){RECORD, name, reader->syntax->records.count};
    return ofz_vector_push(&reader->syntax->records, (ofz_record){.name = name});
}

/* `type` is 'as written' or 'as written':'canonical'. */
static bool name_built_in(char *type, ofz_alias *alias)
{
    static const char *const scalars[] = {"char", "short", "int", "long", "float", "double"};
    char *canonical = strstr(type, "':'");
    char *plain = canonical ? canonical + strlen("':'") : type + 1;
    char *after_unsigned = after(plain, "unsigned ");
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++) {
        char *rest = after(after_unsigned ? after_unsigned : plain, scalars[i]);
        char *width = rest ? after(rest, " __attribute__((ext_vector_type(") : NULL;
        if (!width && (!rest || *rest != '\''))
            continue;
        snprintf(alias->base, sizeof alias->base, "%s%s%.*s", after_unsigned ? "u" : "", scalars[i],
                 width ? (int)strcspn(width, ")") : 0, width ? width : "");
        return !width || strchr(width, '\'')[-1] == ')';
    }
    return false;
}

static bool name_record(const ofz_syntax *syntax, char *type, ofz_alias *alias)
{
    char *written = type + 1;
    written[strcspn(written, "'")] = '\0';
    const char *base = NULL;
    if ((after(written, "struct ") || after(written, "union ")) && !strpbrk(written, "*[("))
        base = written;
    OFZ_EACH (earlier, &syntax->aliases)
        if (strcmp(earlier->name, written) == 0)
            base = earlier->base;
    return base && snprintf(alias->base, sizeof alias->base, "%s", base) < (int)sizeof alias->base;
}

static offze_status read_typedef(dump_reader *reader, char *line, const node *previous, node *self)
{
    char *type;
    ofz_alias alias = {.name = split_declaration(line, &type)};
    self->name = alias.name;
    if (previous->kind == RECORD && previous->name == anonymous)
        reader->syntax->records.items[previous->index].name = alias.name;
    bool at_file_scope = reader->path.count == 1;
    if (at_file_scope && (name_built_in(type, &alias) || name_record(reader->syntax, type, &alias)))
        return ofz_vector_push(&reader->syntax->aliases, alias);
    return OFFZE_OK;
}

static offze_status read_attribute(dump_reader *reader, char *line, node *self)
{
    char *text = strstr(line, "\"offze-memory|");
    if (!text || reader->path.count < 2)
        return OFFZE_OK;
    *strrchr(text, '"') = '\0';
    text = strchr(text + 1, '|') + 1;

    const node *subject = &reader->path.items[reader->path.count - 1];
    ofz_attribute attribute = {.subject = subject->kind == VARIABLE ? OFZ_ON_VARIABLE
                                          : subject->kind == FIELD  ? OFZ_ON_FIELD
                                                                    : OFZ_ON_OTHER,
                               .subject_name = subject->name,
                               .record = subject[-1].index,
                               .field = subject->index};
    attribute.use = strsep(&text, "|");
    attribute.line = strsep(&text, "|");
    attribute.name = strsep(&text, "|");
    attribute.kind = strsep(&text, "|");
    attribute.file = text;
    if (!attribute.file)
        return OFFZE_OK;
    *self = (node){.kind = ATTRIBUTE, .index = reader->syntax->attributes.count};
    return ofz_vector_push(&reader->syntax->attributes, attribute);
}

static void read_value(dump_reader *reader, const char *number)
{
    if (reader->path.count < 2)
        return;
    const node *owner = &reader->path.items[reader->path.count - 2];
    if (owner->kind == ATTRIBUTE)
        reader->syntax->attributes.items[owner->index].value = strtoll(number, NULL, 10);
}

static offze_status read_node(dump_reader *reader, char *line, const node *previous, node *self)
{
    const node *parent = &reader->path.items[reader->path.count - 1];
    char *type, *number = after(line, "value: Int ");
    if (number)
        read_value(reader, number);
    else if (after(line, "VarDecl "))
        *self = (node){.kind = VARIABLE, .name = split_declaration(line, &type)};
    else if (after(line, "FunctionDecl ") || after(line, "ParmVarDecl "))
        self->name = split_declaration(line, &type);
    else if (after(line, "FieldDecl ") && parent->kind == RECORD)
        *self = (node){FIELD, split_declaration(line, &type),
                       reader->syntax->records.items[parent->index].field_count++};
    else if (after(line, "RecordDecl ") || after(line, "CXXRecordDecl "))
        return read_record(reader, line, self);
    else if (after(line, "TypedefDecl "))
        return read_typedef(reader, line, previous, self);
    else if (after(line, "AnnotateAttr "))
        return read_attribute(reader, line, self);
    return OFFZE_OK;
}

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

static offze_status read_line(dump_reader *reader, char *line)
{
    size_t indent = strspn(line, "|`- "), depth = indent / 2;
    if (depth == 0 || depth > reader->path.count)
        return OFFZE_OK;
    node previous = depth < reader->path.count ? reader->path.items[depth] : (node){0};
    node self = {0};
    reader->path.count = depth;
    OFZ_TRY(read_node(reader, line + indent, &previous, &self));
    if (self.name && !reader->syntax->accented && !is_ascii(self.name))
        reader->syntax->accented = self.name;
    return ofz_vector_push(&reader->path, self);
}

offze_status ofz_syntax_read(char *dump, ofz_syntax *syntax)
{
    *syntax = (ofz_syntax){.dump = dump};
    dump_reader reader = {.syntax = syntax};
    offze_status status = ofz_vector_push(&reader.path, (node){0});
    while (dump && status == OFFZE_OK)
        status = read_line(&reader, strsep(&dump, "\n"));
    ofz_vector_free(&reader.path);
    return status;
}

void ofz_syntax_free(ofz_syntax *syntax)
{
    free(syntax->dump);
    ofz_vector_free(&syntax->attributes);
    ofz_vector_free(&syntax->records);
    ofz_vector_free(&syntax->aliases);
}
