/* The dump has a node on each line, after two columns of tree for each level:
 *
 *   |-RecordDecl 0x5f18 <line:4:1, col:53> col:8 struct tile definition
 *   | |-FieldDecl 0x6140 <col:16, col:39> col:36 referenced rows 'float[4]'
 *   | | `-AnnotateAttr 0x6190 <col:31, col:72> "offze-memory|0|NUMBANKS|"
 *   | |   `-ConstantExpr 0x6200 <col:18> 'int'
 *   | |     |-value: Int 2
 *
 * The JSON form of the dump leaves out the text of annotations. */
#include "compile/source/syntax.h"

#include <string.h>

static const char anonymous[] = "anon";

typedef enum node_kind { OTHER, VARIABLE, FIELD, RECORD, ATTRIBUTE } node_kind;

typedef struct node {
    node_kind kind;
    const char *name;
    size_t index;       /* of a record, a field or an attribute */
    size_t child_count; /* so far */
} node;

typedef struct dump_reader {
    ofz_arena *arena;
    const ofz_outline *outline;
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

/* The line ends as in "struct tile definition", and perhaps more words after those. */
static void read_record(dump_reader *reader, char *line, node *self)
{
    char *last = NULL;
    for (char *at = line; (at = strstr(at, " definition")); at++)
        last = at;
    if (!last || strchr(last, '>'))
        return;
    const bool is_instance = after(line, "ClassTemplate");
    *last = '\0';
    const char *name = strrchr(line, ' ') + 1;
    if (strcmp(name, "struct") == 0 || strcmp(name, "union") == 0)
        name = anonymous;
    *self = (node){RECORD, name, .index = reader->syntax->records.count};
    OFZ_PUSH(reader->arena, &reader->syntax->records, (ofz_record){name, 0, is_instance});
}

static void read_typedef(dump_reader *reader, char *line, const node *previous, node *self)
{
    self->name = name_in_declaration(line);
    if (previous->kind == RECORD && previous->name == anonymous)
        reader->syntax->records.items[previous->index].name = self->name;
}

static ofz_place place_of_use(const ofz_outline *outline, unsigned long use)
{
    OFZ_EACH (number, &outline->attributes)
        if (strtoul((*number)->text + 1, NULL, 10) == use)
            return (*number)->place;
    return (ofz_place){"", 0, false};
}

static void read_attribute(dump_reader *reader, char *line, node *self)
{
    char *text = strstr(line, "\"" OFZ_ATTRIBUTE_MARK);
    if (!text || reader->path.count < 2)
        return;
    *strrchr(text, '"') = '\0';
    text += strlen("\"" OFZ_ATTRIBUTE_MARK);

    const node *subject = &reader->path.items[reader->path.count - 1];
    ofz_attribute attribute = {.subject = subject->kind == VARIABLE ? OFZ_ON_VARIABLE
                                          : subject->kind == FIELD  ? OFZ_ON_FIELD
                                                                    : OFZ_ON_OTHER,
                               .subject_name = subject->name,
                               .record = subject[-1].index,
                               .field = subject->index};
    attribute.use = strtoul(strsep(&text, "|"), NULL, 10);
    attribute.place = place_of_use(reader->outline, attribute.use);
    attribute.name = strsep(&text, "|");
    attribute.kind = text;
    if (!attribute.kind)
        return;
    *self = (node){.kind = ATTRIBUTE, .index = reader->syntax->attributes.count};
    OFZ_PUSH(reader->arena, &reader->syntax->attributes, attribute);
}

static void read_value(dump_reader *reader, const char *number)
{
    if (reader->path.count < 2)
        return;
    const node *owner = &reader->path.items[reader->path.count - 2];
    if (owner->kind != ATTRIBUTE || owner->child_count != 1) /* the value is its first argument */
        return;
    ofz_attribute *attribute = &reader->syntax->attributes.items[owner->index];
    attribute->value = strtoll(number, NULL, 10);
    attribute->has_value = true;
}

static void read_node(dump_reader *reader, char *line, const node *previous, node *self)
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
                       .index = reader->syntax->records.items[parent->index].field_count++};
    else if (after(line, "RecordDecl ") || after(line, "CXXRecordDecl ") ||
             after(line, "ClassTemplateSpecializationDecl ") ||
             after(line, "ClassTemplatePartialSpecializationDecl "))
        read_record(reader, line, self);
    else if (after(line, "TypedefDecl "))
        read_typedef(reader, line, previous, self);
    else if (after(line, "AnnotateAttr "))
        read_attribute(reader, line, self);
}

static void read_line(dump_reader *reader, char *line)
{
    size_t indent = strspn(line, "|`- "), depth = indent / 2;
    if (depth == 0 || depth > reader->path.count)
        return;
    node previous = depth < reader->path.count ? reader->path.items[depth] : (node){0};
    node self = {0};
    reader->path.count = depth;
    reader->path.items[depth - 1].child_count++;
    read_node(reader, line + indent, &previous, &self);
    OFZ_PUSH(reader->arena, &reader->path, self);
}

ofz_syntax ofz_read_syntax(ofz_arena *arena, char *dump, const ofz_outline *outline)
{
    ofz_syntax syntax = {0};
    dump_reader reader = {.arena = arena, .outline = outline, .syntax = &syntax};
    OFZ_PUSH(arena, &reader.path, (node){0});
    while (dump)
        read_line(&reader, strsep(&dump, "\n"));
    return syntax;
}
