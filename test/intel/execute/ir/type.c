#include "ir/type.h"

#include <ctype.h>
#include <string.h>

static size_t power_of_two_from(size_t size)
{
    size_t power = 1;
    while (power < size)
        power *= 2;
    return power;
}

static const type *keep(module *module, type made)
{
    type *kept = NEW(&module->arena, type, 1);
    *kept = made;
    return kept;
}

static const type *scalar(module *module, type_kind kind, unsigned bits, unsigned space)
{
    const size_t size = power_of_two_from((bits + 7) / 8);
    return keep(module, (type){kind, (uint8_t)bits, space, size, size, .scalar_count = 1});
}

static const type *sequence(module *module, type_kind kind, size_t count, const type *element)
{
    const size_t size = count * element->size;
    const size_t alignment = kind == VECTOR ? power_of_two_from(size) : element->alignment;
    return keep(module, (type){.kind = kind,
                               .bits = element->bits,
                               .size = round_up(size, alignment),
                               .alignment = alignment,
                               .scalar_count = count * element->scalar_count,
                               .count = count,
                               .element = element});
}

static const type *read_sequence(module *module, cursor *at, type_kind kind)
{
    const size_t count = (size_t)take_number(at);
    expect(at, "x");
    const type *element = read_type(module, at);
    expect(at, kind == VECTOR ? ">" : "]");
    return sequence(module, kind, count, element);
}

static const type *read_struct(module *module, cursor *at, bool is_packed)
{
    OFZ_VECTOR(member) members = {0};
    type made = {STRUCT, .alignment = 1};
    for (; !accept(at, "}"); accept(at, ",")) {
        const type *next = read_type(module, at);
        const size_t alignment = is_packed ? 1 : next->alignment;
        const size_t offset = round_up(made.size, alignment);
        PUSH(&members, (member){next, offset, made.scalar_count});
        made.size = offset + next->size;
        made.alignment = OFZ_MAX(made.alignment, alignment);
        made.scalar_count += next->scalar_count;
    }
    if (is_packed)
        expect(at, ">");
    made.size = round_up(made.size, made.alignment);
    made.count = members.count;
    made.members = arena_copy(&module->arena, members.items, members.count * sizeof(member));
    ofz_vector_free(&members);
    return keep(module, made);
}

static const type *read_pointer(module *module, cursor *at)
{
    unsigned space = 0;
    if (accept(at, "addrspace")) {
        expect(at, "(");
        space = (unsigned)take_number(at);
        expect(at, ")");
    }
    return scalar(module, POINTER, 64, space);
}

static bool is_integer(token name)
{
    return name.start[0] == 'i' && isdigit((unsigned char)name.start[1]);
}

static bool starts_type(token first)
{
    return strchr("%<[{", *first.start) || is_integer(first) ||
           is_one_of(first, "void ptr half float double bfloat target metadata opaque");
}

const type *read_type(module *module, cursor *at)
{
    while (!starts_type(peek(*at)))
        skip(at);
    const token first = take(at);
    cursor definition = *first.start == '%' ? meaning_of(&module->types, first) : NULL;
    if (definition)
        return read_type(module, &definition);
    if (is_integer(first) && strtoul(first.start + 1, NULL, 10) <= 64)
        return scalar(module, INTEGER, strtoul(first.start + 1, NULL, 10), 0);
    if (is_one_of(first, "half float double"))
        return scalar(module, REAL, is(first, "half") ? 16 : is(first, "float") ? 32 : 64, 0);
    if (is(first, "ptr"))
        return read_pointer(module, at);
    if (is(first, "void"))
        return keep(module, (type){.kind = VOID});
    if (is(first, "{") || (is(first, "<") && accept(at, "{")))
        return read_struct(module, at, is(first, "<"));
    if (is_one_of(first, "< ["))
        return read_sequence(module, at, is(first, "<") ? VECTOR : ARRAY);
    stop_at(first.start, "the type is not supported");
}

const type *skip_attributes(module *module, cursor *at)
{
    static const char attributes[] =
        "align byval captures dead_on_unwind dereferenceable dereferenceable_or_null immarg "
        "initializes inreg noalias nocapture nofpclass nofree nonnull noundef range readnone "
        "readonly returned signext sret writable writeonly zeroext";
    const type *by_value = NULL;
    while (is_one_of(peek(*at), attributes)) {
        const token attribute = take(at);
        if (is(attribute, "byval")) {
            cursor inside = *at + 1;
            by_value = read_type(module, &inside);
        }
        if (is(attribute, "align") || **at == '(')
            skip(at);
    }
    return by_value;
}

member member_at(const type *whole, size_t index)
{
    if (whole->kind == STRUCT)
        return whole->members[index];
    const type *element = whole->element;
    return (member){element, index * element->size, index * element->scalar_count};
}

const type *scalar_at(const type *whole, size_t index, size_t *offset)
{
    size_t total = 0;
    while (whole->kind >= VECTOR) {
        size_t position = whole->count - 1;
        if (whole->kind != STRUCT)
            position = index / whole->element->scalar_count;
        while (member_at(whole, position).first_scalar > index)
            position--;
        const member part = member_at(whole, position);
        whole = part.type;
        index -= part.first_scalar;
        total += part.offset;
    }
    if (offset)
        *offset = total;
    return whole;
}

const type *vector_of(module *module, size_t count, const type *element)
{
    return sequence(module, VECTOR, count, element);
}

const type *condition_of(module *module, const type *compared)
{
    const type *bit = scalar(module, INTEGER, 1, 0);
    return compared->kind == VECTOR ? vector_of(module, compared->count, bit) : bit;
}
