#include "compile/bitcode/bitstream.h"

enum { MAGIC = 0xdec04342, OUTER_WIDTH = 2, WRITTEN_WIDTH = 8 };

/* What may come next in a block. Later numbers name the abbreviations that it has defined. */
enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };

/* The block that defines abbreviations for other kinds of block, and its record that names one. */
enum { INFO_BLOCK = 0, INFO_SUBJECT = 1, BLOCK_KINDS = 64 };

enum encoding { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB };

typedef struct part {
    enum encoding encoding;
    uint64_t value; /* a literal, or a width */
} part;

typedef OFZ_VECTOR(part) abbreviation;
typedef OFZ_VECTOR(abbreviation) abbreviations;

typedef struct reader {
    ofz_arena *arena;
    const unsigned char *bytes;
    size_t bit, end;
    abbreviations of_kind[BLOCK_KINDS];
} reader;

static void expect(const reader *self, bool holds)
{
    if (!holds)
        ofz_arena_fail(self->arena,
                       ofz_fail(OFFZE_ERROR_BUILD, "clang wrote something other than bitcode"));
}

static uint64_t read_fixed(reader *self, uint64_t width)
{
    uint64_t value = 0;
    expect(self, width <= 32 && width <= self->end - self->bit);
    for (uint64_t i = 0; i < width; i++, self->bit++)
        value |= (uint64_t)(self->bytes[self->bit / 8] >> self->bit % 8 & 1) << i;
    return value;
}

/* In pieces of `width` bits, whose highest says that another follows. */
static uint64_t read_variable(reader *self, uint64_t width)
{
    uint64_t value = 0;
    for (uint64_t shift = 0, more = width > 0; more; shift += width - 1) {
        expect(self, shift < 64);
        value |= read_fixed(self, width - 1) << shift;
        more = read_fixed(self, 1);
    }
    return value;
}

static void skip_to_word(reader *self)
{
    read_fixed(self, -self->bit % 32);
}

static abbreviation read_abbreviation(reader *self)
{
    abbreviation parts = {0};
    for (uint64_t count = read_variable(self, 5); count > 0; count--) {
        part next = {read_fixed(self, 1) ? LITERAL : (enum encoding)read_fixed(self, 3), 0};
        if (next.encoding <= VARIABLE)
            next.value = read_variable(self, next.encoding == LITERAL ? 8 : 5);
        OFZ_PUSH(self->arena, &parts, next);
    }
    expect(self, parts.count > 0 && parts.items[parts.count - 1].encoding != ARRAY);
    return parts;
}

static uint64_t read_part(reader *self, part how)
{
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    if (how.encoding == CHARACTER)
        return (uint64_t)characters[read_fixed(self, 6)];
    if (how.encoding == LITERAL)
        return how.value;
    return how.encoding == FIXED ? read_fixed(self, how.value) : read_variable(self, how.value);
}

static void read_blob(reader *self, ofz_bit_entry *record)
{
    uint64_t size = read_variable(self, 6);
    skip_to_word(self);
    for (record->has_blob = true; size > 0; size--)
        OFZ_PUSH(self->arena, &record->blob, (unsigned char)read_fixed(self, 8));
    skip_to_word(self);
}

static void read_record(reader *self, const abbreviation *parts, ofz_bit_entry *record)
{
    record->code = read_part(self, parts->items[0]);
    for (const part *how = parts->items + 1; how < parts->items + parts->count; how++) {
        if (how->encoding == BLOB) {
            read_blob(self, record);
            continue;
        }
        const bool is_array = how->encoding == ARRAY;
        how += is_array;
        for (uint64_t count = is_array ? read_variable(self, 6) : 1; count > 0; count--)
            OFZ_PUSH(self->arena, &record->fields, read_part(self, *how));
    }
}

static void read_block(reader *self, ofz_bit_entry *block)
{
    static part plain[] = {{VARIABLE, 6}, {ARRAY, 0}, {VARIABLE, 6}};
    block->is_block = true;
    block->code = read_variable(self, 8);
    block->is_dropped = block->code == INFO_BLOCK;
    const uint64_t width = read_variable(self, 4);
    skip_to_word(self);
    read_fixed(self, 32); /* its length */
    expect(self, block->code < BLOCK_KINDS);

    abbreviations known = {0}, *defined = &known;
    OFZ_PUSH(self->arena, &known, (abbreviation){plain, OFZ_COUNT(plain), OFZ_COUNT(plain)});
    OFZ_EACH (inherited, &self->of_kind[block->code])
        OFZ_PUSH(self->arena, &known, *inherited);
    for (uint64_t next; (next = read_fixed(self, width)) != END_BLOCK;) {
        if (next == DEFINE_ABBREVIATION) {
            OFZ_PUSH(self->arena, defined, read_abbreviation(self));
            continue;
        }
        ofz_bit_entry *child = ofz_arena_allocate(self->arena, 1, sizeof *child);
        OFZ_PUSH(self->arena, &block->children, child);
        expect(self, next < PLAIN_RECORD + known.count);
        if (next == ENTER_BLOCK)
            read_block(self, child);
        else
            read_record(self, &known.items[next - PLAIN_RECORD], child);
        if (block->code == INFO_BLOCK && child->code == INFO_SUBJECT)
            defined = &self->of_kind[ofz_bit_field(child, 0) % BLOCK_KINDS];
    }
    skip_to_word(self);
}

ofz_bit_entry *ofz_bitstream_read(ofz_arena *arena, const void *bytes, size_t size)
{
    reader self = {.arena = arena, .bytes = bytes, .end = 8 * size};
    ofz_bit_entry *file = ofz_arena_allocate(arena, 1, sizeof *file);
    expect(&self, read_fixed(&self, 32) == MAGIC);
    while (self.bit < self.end && read_fixed(&self, OUTER_WIDTH) == ENTER_BLOCK) {
        OFZ_PUSH(arena, &file->children, ofz_arena_allocate(arena, 1, sizeof *file));
        read_block(&self, file->children.items[file->children.count - 1]);
    }
    return file;
}

typedef struct writer {
    ofz_arena *arena;
    ofz_bytes bytes;
    size_t bit;
} writer;

static void put_fixed(writer *self, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++, self->bit++) {
        if (self->bit / 8 == self->bytes.count)
            OFZ_PUSH(self->arena, &self->bytes, 0);
        self->bytes.items[self->bit / 8] |= (unsigned char)((value >> i & 1) << self->bit % 8);
    }
}

static void put_variable(writer *self, uint64_t value, unsigned width)
{
    do {
        put_fixed(self, value, width - 1);
        value >>= width - 1;
        put_fixed(self, value != 0, 1);
    } while (value);
}

static void pad_to_word(writer *self)
{
    put_fixed(self, 0, -self->bit % 32);
}

/* Only an abbreviation can have a blob, so each such record gets one. */
static void put_blob_abbreviation(writer *self, const ofz_bit_entry *record)
{
    put_fixed(self, DEFINE_ABBREVIATION, WRITTEN_WIDTH);
    put_variable(self, record->fields.count + 2, 5);
    for (size_t i = 0; i < 1 + record->fields.count; i++) {
        put_fixed(self, VARIABLE << 1, 4);
        put_variable(self, 6, 5);
    }
    put_fixed(self, BLOB << 1, 4);
}

static void put_record(writer *self, const ofz_bit_entry *record, unsigned *next_abbreviation)
{
    if (record->has_blob)
        put_blob_abbreviation(self, record);
    put_fixed(self, record->has_blob ? (*next_abbreviation)++ : PLAIN_RECORD, WRITTEN_WIDTH);
    put_variable(self, record->code, 6);
    if (!record->has_blob)
        put_variable(self, record->fields.count, 6);
    OFZ_EACH (field, &record->fields)
        put_variable(self, *field, 6);
    if (!record->has_blob)
        return;
    put_variable(self, record->blob.count, 6);
    pad_to_word(self);
    OFZ_EACH (byte, &record->blob)
        put_fixed(self, *byte, 8);
    pad_to_word(self);
}

static void put_block(writer *self, const ofz_bit_entry *block, unsigned outer_width)
{
    unsigned next_abbreviation = FIRST_ABBREVIATION;
    put_fixed(self, ENTER_BLOCK, outer_width);
    put_variable(self, block->code, 8);
    put_variable(self, WRITTEN_WIDTH, 4);
    pad_to_word(self);
    const size_t length_at = self->bit;
    put_fixed(self, 0, 32);
    OFZ_EACH (child, &block->children) {
        if ((*child)->is_dropped)
            continue;
        if ((*child)->is_block)
            put_block(self, *child, WRITTEN_WIDTH);
        else
            put_record(self, *child, &next_abbreviation);
    }
    put_fixed(self, END_BLOCK, WRITTEN_WIDTH);
    pad_to_word(self);
    const size_t end = self->bit;
    self->bit = length_at;
    put_fixed(self, (end - length_at) / 32 - 1, 32);
    self->bit = end;
}

ofz_bytes ofz_bitstream_write(ofz_arena *arena, const ofz_bit_entry *file)
{
    writer self = {.arena = arena};
    put_fixed(&self, MAGIC, 32);
    OFZ_EACH (block, &file->children)
        if (!(*block)->is_dropped)
            put_block(&self, *block, OUTER_WIDTH);
    return self.bytes;
}
