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

/* The name stands before the type, which is in quotes. A quote may also be in the name of a file,
 * but those all come before the last place that ends in '>'. */
static const char *name_in_declaration(char *line)
{
    char *places_end = strstr(line, "> ");
    char *quote = strstr(places_end ? places_end : line, " '");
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

static void read_typedef(dump_reader *reader, char *line, const node *previous, node *self)
{
    self->name = name_in_declaration(line);
    if (previous->kind == RECORD && previous->name == anonymous)
        reader->syntax->records.items[previous->index].name = self->name;
}

static offze_status read_attribute(dump_reader *reader, char *line, node *self)
{
    char *text = strstr(line, OFZ_ATTRIBUTE_MARK);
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
    char *number = after(line, "value: Int ");
    if (number)
        read_value(reader, number);
    else if (after(line, "VarDecl "))
        *self = (node){.kind = VARIABLE, .name = name_in_declaration(line)};
    else if (after(line, "FunctionDecl ") || after(line, "ParmVarDecl "))
        self->name = name_in_declaration(line);
    else if (after(line, "FieldDecl ") && parent->kind == RECORD)
        *self = (node){FIELD, name_in_declaration(line),
                       reader->syntax->records.items[parent->index].field_count++};
    else if (after(line, "RecordDecl ") || after(line, "CXXRecordDecl "))
        return read_record(reader, line, self);
    else if (after(line, "TypedefDecl "))
        read_typedef(reader, line, previous, self);
    else if (after(line, "AnnotateAttr "))
        return read_attribute(reader, line, self);
    return OFFZE_OK;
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
}
