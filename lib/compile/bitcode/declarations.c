#include "compile/bitcode/declarations.h"

#include <ctype.h>

#include "compile/bitcode/records.h"
#include "spirv/code.h"

/* Records of metadata. Each of those that are not named first is a node, and has the next number.
 */
enum { KIND = 6, NAMED_NODE = 10, ATTACHMENT = 36 };
enum { VALUE = 2, BASIC = 15, DERIVED = 17, COMPOSITE, SUBPROGRAM = 21, NAMESPACE = 24 };

/* Their fields. One that refers to a node has its number plus 1. */
enum { FLAGS, TAG, NAME, BASIC_SIZE, BASIC_ENCODING = 5, BASE = 6, SIZE, STATED_ALIGNMENT };
enum { SCOPE = 1, SYMBOL = 3, SIGNATURE = 6, SIGNATURE_TYPES = 2, VALUE_NUMBER = 1 };

/* DWARF's numbers. */
enum { ENUMERATION_TAG = 4, POINTER_TAG = 15, CONST_TAG = 38 };
enum { FLOAT = 4, SIGNED, SIGNED_CHARACTER };

typedef struct node {
    const ofz_bit_entry *record;
    const char *text; /* instead, for a string */
} node;

typedef struct reader {
    ofz_arena *arena;
    ofz_bitcode *bitcode;
    const ofz_bitcode *debug;
    OFZ_VECTOR(node) nodes;
} reader;

/* The blob has the lengths, in chunks of 5 bits with a sixth that says more follow, and the texts.
 */
static void add_strings(reader *self, const ofz_bit_entry *record)
{
    const ofz_bytes *blob = &record->blob;
    size_t bit = 0, start = OFZ_MIN(ofz_bit_field(record, 1), blob->count);
    for (uint64_t i = 0; i < ofz_bit_field(record, 0); i++) {
        size_t length = 0;
        for (unsigned shift = 0, chunk = 32; chunk & 32 && shift < 30; shift += 5) {
            chunk = 0;
            for (unsigned place = 0; place < 6 && bit / 8 < blob->count; place++, bit++)
                chunk |= ((unsigned)blob->items[bit / 8] >> bit % 8 & 1u) << place;
            length |= (size_t)(chunk & 31) << shift;
        }
        length = OFZ_MIN(length, blob->count - start);
        OFZ_PUSH(self->arena, &self->nodes,
                 (node){.text = ofz_arena_format(self->arena, "%.*s", (int)length,
                                                 (const char *)blob->items + start)});
        start += length;
    }
}

static void add_nodes(reader *self, const ofz_bit_entry *holder)
{
    OFZ_EACH (block, &holder->children) {
        if (!(*block)->is_block || (*block)->code != METADATA)
            continue;
        OFZ_EACH (record, &(*block)->children) {
            const uint64_t code = (*record)->code;
            if (code == METADATA_STRINGS)
                add_strings(self, *record);
            else if (code != METADATA_NAME && code != KIND && code != NAMED_NODE &&
                     code != ATTACHMENT && code != METADATA_INDEX_OFFSET && code != METADATA_INDEX)
                OFZ_PUSH(self->arena, &self->nodes, (node){.record = *record});
        }
    }
}

static node node_at(const reader *self, const ofz_bit_entry *record, size_t field)
{
    static const ofz_bit_entry none;
    const uint64_t number = ofz_bit_field(record, field) - 1;
    const node found = number < self->nodes.count ? self->nodes.items[number] : (node){0};
    return (node){found.record ? found.record : &none, found.text ? found.text : ""};
}

/* From LLVM 21 on, a flag says that the size is a node. */
static size_t size_of(const reader *self, const ofz_bit_entry *type)
{
    const size_t field = type->code == BASIC ? BASIC_SIZE : SIZE;
    if (!(ofz_bit_field(type, FLAGS) & (type->code == BASIC ? 2 : 4)))
        return ofz_bit_field(type, field) / 8;
    const ofz_bit_entry *size = node_at(self, type, field).record;
    return size->code == VALUE
               ? ofz_bitcode_integer(self->debug, ofz_bit_field(size, VALUE_NUMBER)) / 8
               : 0;
}

/* Passes typedefs and qualifiers, and an enum for the type that it has. */
static const ofz_bit_entry *resolve(const reader *self, const ofz_bit_entry *type, bool *is_const)
{
    for (;; type = node_at(self, type, BASE).record) {
        const uint64_t tag = ofz_bit_field(type, TAG);
        if (type->code == DERIVED ? tag == POINTER_TAG
                                  : type->code != COMPOSITE || tag != ENUMERATION_TAG)
            return type;
        *is_const |= tag == CONST_TAG;
    }
}

static const char *name_number(const reader *self, const ofz_bit_entry *type)
{
    static const char *const integers[] = {[1] = "uchar", "ushort", [4] = "uint", [8] = "ulong"};
    const uint64_t encoding = ofz_bit_field(type, BASIC_ENCODING);
    const size_t size = size_of(self, type);
    if (size >= OFZ_COUNT(integers) || !integers[size])
        return "";
    if (encoding == FLOAT)
        return size == 2 ? "half" : size == 4 ? "float" : "double";
    return integers[size] + (encoding == SIGNED || encoding == SIGNED_CHARACTER);
}

/* Whether a struct has the name and the layout of one of OpenCL's vectors. */
static bool is_vector(const char *name, size_t size, size_t alignment)
{
    static const char *const scalars[] = {"char", "short", "int", "long", "float", "double"};
    name += *name == 'u';
    for (size_t i = 0; i < OFZ_COUNT(scalars); i++) {
        const char *count = name + strlen(scalars[i]);
        if (ofz_starts_with(name, scalars[i]) && (!strcmp(count, "2") || !strcmp(count, "4")))
            return size == alignment;
    }
    return false;
}

static ofz_declared_parameter describe(const reader *self, const ofz_bit_entry *type)
{
    ofz_declared_parameter parameter = {"void", .layout = ""};
    type = resolve(self, type, &(bool){false});
    if (type->code == DERIVED) {
        parameter.is_pointer = true;
        type = resolve(self, node_at(self, type, BASE).record, &parameter.is_const);
    }
    const char *name = node_at(self, type, NAME).text;
    if (type->code == BASIC)
        parameter.type = name_number(self, type);
    if (type->code != COMPOSITE)
        return parameter;
    const size_t size = size_of(self, type), alignment = ofz_bit_field(type, STATED_ALIGNMENT) / 8;
    if (strcmp(name, "__half") == 0 || is_vector(name, size, alignment))
        parameter.type = name + strspn(name, "_");
    else
        parameter.type = ofz_arena_format(self->arena, "struct %s", *name ? name : "?");
    if (parameter.is_pointer || alignment)
        parameter.layout = ofz_arena_format(self->arena, "%zu:%zu", size, OFZ_MAX(alignment, 1));
    return parameter;
}

/* "ns_sum_float_256" for ns::sum<float, 256>. */
static const char *make_identifier(const reader *self, const ofz_bit_entry *function)
{
    char *name = ofz_arena_format(self->arena, "%s", node_at(self, function, NAME).text);
    for (const ofz_bit_entry *scope = node_at(self, function, SCOPE).record;
         scope->code == NAMESPACE; scope = node_at(self, scope, SCOPE).record)
        if (*node_at(self, scope, NAME).text)
            name = ofz_arena_format(self->arena, "%s_%s", node_at(self, scope, NAME).text, name);
    char *end = name;
    for (const char *at = name; *at && !ofz_starts_with(at, "(lambda at "); at++) {
        const bool is_plain = isalnum((unsigned char)*at) || *at == '_';
        if (is_plain || (end > name && end[-1] != '_'))
            *end++ = (char)(is_plain ? *at : '_');
    }
    end -= end > name && end[-1] == '_' && strchr(node_at(self, function, NAME).text, '<');
    *end = '\0';
    return name;
}

static void declare(const reader *self, const ofz_bit_entry *function)
{
    const char *name =
        node_at(self, function, ofz_bit_field(function, SYMBOL) ? SYMBOL : NAME).text;
    for (size_t i = 0; i < self->bitcode->symbols.count; i++) {
        ofz_symbol *symbol = &self->bitcode->symbols.items[i];
        if (!ofz_bitcode_is_kernel(self->bitcode, i) || symbol->declaration ||
            strcmp(symbol->name, name) != 0)
            continue;
        const ofz_bit_entry *signature = node_at(self, function, SIGNATURE).record;
        const ofz_bit_entry *types = node_at(self, signature, SIGNATURE_TYPES).record;
        symbol->declaration = ofz_arena_allocate(self->arena, 1, sizeof *symbol->declaration);
        symbol->declaration->identifier = make_identifier(self, function);
        for (size_t place = 1; place < types->fields.count; place++) /* the result is first */
            OFZ_PUSH(self->arena, &symbol->declaration->parameters,
                     describe(self, node_at(self, types, place).record));
    }
}

static void declare_from(const reader *self, size_t first)
{
    for (const node *each = self->nodes.items + first; each < self->nodes.items + self->nodes.count;
         each++)
        if (each->record && each->record->code == SUBPROGRAM)
            declare(self, each->record);
}

void ofz_read_declarations(ofz_bitcode *bitcode, const ofz_bitcode *with_debug_info)
{
    reader self = {bitcode->arena, bitcode, with_debug_info, {0}};
    add_nodes(&self, with_debug_info->module);
    declare_from(&self, 0);
    /* What only one function refers to is in its own block, and has numbers that the next reuses.
     */
    const size_t shared = self.nodes.count;
    OFZ_EACH (block, &with_debug_info->module->children) {
        if (!(*block)->is_block || (*block)->code != CODE)
            continue;
        self.nodes.count = shared;
        add_nodes(&self, *block);
        declare_from(&self, shared);
    }
}
