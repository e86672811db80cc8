#include "compile/bitcode/bitcode.h"

#include "compile/bitcode/records.h"

static bool is_record(const ofz_bit_entry *entry, uint64_t code)
{
    return !entry->is_block && entry->code == code;
}

static bool is_block(const ofz_bit_entry *entry, uint64_t code)
{
    return entry->is_block && entry->code == code;
}

static ofz_bit_entry *find_block(const ofz_bitcode *self, const ofz_bit_entry *parent,
                                 uint64_t code)
{
    OFZ_EACH (child, &parent->children)
        if (is_block(*child, code) && (*child)->children.count > 0)
            return *child;
    ofz_arena_fail(self->arena, ofz_fail(OFFZE_ERROR_BUILD, "clang's bitcode lacks a block"));
}

static ofz_linkage linkage_of(const ofz_bit_entry *record)
{
    enum { INTERNAL = 3, PRIVATE = 9, COMMON = 8, AVAILABLE_EXTERNALLY = 12 };
    enum { WEAK = 16, WEAK_ODR, LINK_ONCE, LINK_ONCE_ODR };
    if (record->code == FUNCTION ? ofz_bit_field(record, IS_DECLARATION) != 0
                                 : ofz_bit_field(record, INITIALIZER) == 0)
        return OFZ_UNDEFINED;
    switch (ofz_bit_field(record, LINKAGE)) {
    case INTERNAL:
    case PRIVATE:
    case AVAILABLE_EXTERNALLY:
        return OFZ_LOCAL;
    case LINK_ONCE:
    case LINK_ONCE_ODR:
        return OFZ_INLINE;
    case COMMON:
    case WEAK:
    case WEAK_ODR:
        return OFZ_WEAK;
    default:
        return OFZ_STRONG;
    }
}

static void add_symbol(ofz_bitcode *self, ofz_bit_entry *record)
{
    const ofz_bytes *names = &self->strings->blob;
    const size_t start = OFZ_MIN(ofz_bit_field(record, NAME_START), names->count);
    const int length = (int)OFZ_MIN(ofz_bit_field(record, NAME_LENGTH), names->count - start);
    const char *name = ofz_arena_format(self->arena, "%.*s", length, names->items + start);
    OFZ_PUSH(self->arena, &self->symbols, (ofz_symbol){name, .linkage = linkage_of(record)});
    OFZ_PUSH(self->arena, &self->values, record);
    /* A newer clang calls CUDA's __constant__ variables constant, though the host sets them. */
    if (record->code == VARIABLE && ofz_bit_field(record, IS_SET_FROM_OUTSIDE) &&
        linkage_of(record) != OFZ_LOCAL)
        record->fields.items[SPACE] &= ~(uint64_t)IS_CONSTANT;
}

static void read_tables(ofz_bitcode *self)
{
    OFZ_EACH (child, &self->module->children) {
        if (is_record(*child, VARIABLE) || is_record(*child, FUNCTION) || is_record(*child, ALIAS))
            add_symbol(self, *child);
        OFZ_EACH (inner, &(*child)->children) {
            const uint64_t code = (*inner)->code;
            if (is_block(*child, CONSTANTS) && code != SET_TYPE)
                OFZ_PUSH(self->arena, &self->values, *inner);
            if (is_block(*child, TYPES) && code != TYPE_COUNT && code != STRUCT_NAME)
                OFZ_PUSH(self->arena, &self->types, *inner);
        }
    }
}

static const ofz_bit_entry *type_at(const ofz_bitcode *self, uint64_t number)
{
    static const ofz_bit_entry none;
    return number < self->types.count ? self->types.items[number] : &none;
}

static bool is_empty_array(const ofz_bit_entry *type)
{
    return type->code == ARRAY && ofz_bit_field(type, 0) == 0;
}

/* SPIR-V has no array without elements, which is the type of `extern int table[]`. There the length
 * does not matter. In a struct it would move what follows. */
static void lengthen_empty_arrays(ofz_bitcode *self)
{
    OFZ_EACH (type, &self->types)
        for (size_t i = 1; i < (*type)->fields.count; i++)
            self->has_empty_member |= ((*type)->code == STRUCT || (*type)->code == NAMED_STRUCT) &&
                                      is_empty_array(type_at(self, (*type)->fields.items[i]));
    OFZ_EACH (type, &self->types)
        if (is_empty_array(*type) && !self->has_empty_member)
            (*type)->fields.items[0] = 1;
}

/* Makes a spare variable one of the subject's type, without an initializer. Gives its place, or
 * that of the subject if there is no spare left. */
static size_t take_spare(ofz_bitcode *self, size_t subject, ofz_symbol_role role, uint64_t space)
{
    const uint64_t *model = self->values.items[subject]->fields.items;
    for (size_t i = 0; i < self->symbols.count; i++) {
        ofz_symbol *spare = &self->symbols.items[i];
        uint64_t *fields = self->values.items[i]->fields.items;
        if (spare->role == role && spare->subject == subject &&
            fields[SPACE] >> SPACE_SHIFT == space)
            return i;
        if (spare->role != OFZ_OF_SOURCE || !strstr(spare->name, OFZ_SPARE_PREFIX))
            continue;
        *spare = (ofz_symbol){spare->name, OFZ_LOCAL, role, .subject = subject};
        fields[VALUE_TYPE] = model[VALUE_TYPE];
        fields[SPACE] = space << SPACE_SHIFT | HAS_VALUE_TYPE;
        fields[INITIALIZER] = 0;
        fields[LINKAGE] = EXTERNAL;
        fields[ALIGNMENT] = model[ALIGNMENT];
        return i;
    }
    self->missing_spares++;
    return subject;
}

/* To read a constexpr array, clang casts a copy in constant memory to the array's own space, and
 * llvm-spirv allows casts only to and from the generic one. clang also writes some casts between
 * spaces as casts of bits, which not even LLVM reads back. */
static void mend_cast(ofz_bitcode *self, uint64_t *cast, const ofz_bit_entry *type, bool is_in_code)
{
    const uint64_t source = cast[CAST_SOURCE];
    if ((type->code != POINTER && type->code != OPAQUE_POINTER) || source >= self->symbols.count ||
        self->values.items[source]->code != VARIABLE)
        return;
    const uint64_t from = ofz_bit_field(self->values.items[source], SPACE) >> SPACE_SHIFT;
    const uint64_t to = ofz_bit_field(type, type->code == POINTER ? 1 : 0);
    if (from == to)
        return;
    cast[CAST_KIND] = SPACE_CAST;
    if (is_in_code && (to != GENERIC || from == CONSTANT))
        cast[CAST_SOURCE] =
            take_spare(self, source, OFZ_STAND_IN, to == GENERIC ? GLOBAL : GENERIC);
}

static void mend_casts(ofz_bitcode *self, const ofz_bit_entry *constants, bool is_in_code)
{
    uint64_t type = UINT64_MAX;
    OFZ_EACH (record, &constants->children) {
        if ((*record)->code == SET_TYPE)
            type = ofz_bit_field(*record, 0);
        if ((*record)->code == CAST && (*record)->fields.count > CAST_SOURCE)
            mend_cast(self, (*record)->fields.items, type_at(self, type), is_in_code);
    }
}

enum { UNSEEN, OPEN, DONE };

/* llvm-spirv translates a variable's initializer before the variable, and so never gets to the end
 * of one that points to itself. */
static void break_circles(ofz_bitcode *self, uint64_t value, unsigned char *states)
{
    if (value >= self->values.count || states[value] == DONE)
        return;
    const ofz_bit_entry *record = self->values.items[value];
    uint64_t *fields = record->fields.items;
    const size_t count = record->fields.count;
    if (value < self->symbols.count) {
        if (record->code != VARIABLE || !fields[INITIALIZER])
            return;
        if (states[value] == OPEN) {
            const size_t spare = take_spare(self, value, OFZ_FIRST_VALUE, GLOBAL);
            self->values.items[spare]->fields.items[INITIALIZER] = fields[INITIALIZER];
            fields[INITIALIZER] = 0;
            fields[LINKAGE] = EXTERNAL;
            return;
        }
        states[value] = OPEN;
        break_circles(self, fields[INITIALIZER] - 1, states);
    } else if (record->code == AGGREGATE || record->code == OPERATION) {
        for (size_t i = record->code == OPERATION; i < count; i++)
            break_circles(self, fields[i], states);
    } else {
        break_circles(self, ofz_base_of_constant(record), states);
    }
    states[value] = DONE;
}

static bool is_in_aggregate(const ofz_bitcode *self, size_t value)
{
    for (size_t i = self->symbols.count; i < self->values.count; i++)
        OFZ_EACH (part, &self->values.items[i]->fields)
            if (self->values.items[i]->code == AGGREGATE && *part == value)
                return true;
    return false;
}

/* clang 19 puts the arguments of an annotation in global memory, and passes them to a function that
 * takes them in constant memory. */
static void mend_annotations(const ofz_bitcode *self)
{
    bool takes_constants = false;
    OFZ_EACH (symbol, &self->symbols)
        takes_constants |= strstr(symbol->name, ".annotation.") && strstr(symbol->name, ".p2");
    for (size_t i = 0; i < self->symbols.count && takes_constants; i++) {
        uint64_t *space = &self->values.items[i]->fields.items[SPACE];
        if (strncmp(self->symbols.items[i].name, ".args", strlen(".args")) == 0 &&
            !is_in_aggregate(self, i))
            *space = CONSTANT << SPACE_SHIFT | *space % (1 << SPACE_SHIFT);
    }
}

/* Told that a module is C++, llvm-spirv 21 translates no built-in function. Every version garbles a
 * string that is not ASCII, and may lose its end. */
static void mend_metadata(const ofz_bit_entry *block)
{
    OFZ_EACH (each, &block->children) {
        ofz_bit_entry *record = *each;
        record->is_dropped =
            record->code == METADATA_INDEX_OFFSET || record->code == METADATA_INDEX;
        if (record->code == METADATA_NAME && ofz_record_spells(record, "opencl.cxx.version"))
            record->fields.items[0] = '_';
        if (record->code == METADATA_STRINGS)
            for (size_t i = ofz_bit_field(record, 1); i < record->blob.count; i++)
                record->blob.items[i] = record->blob.items[i] < 0x80 ? record->blob.items[i] : '_';
    }
}

/* What holds positions in the file is dropped. LLVM uses it only to read lazily. */
static void mend_block(ofz_bitcode *self, const ofz_bit_entry *block, bool is_in_code)
{
    OFZ_EACH (each, &block->children) {
        ofz_bit_entry *child = *each;
        if (is_block(child, CONSTANTS))
            mend_casts(self, child, is_in_code);
        else if (is_block(child, METADATA))
            mend_metadata(child);
        else if (block == self->module &&
                 (is_block(child, VALUE_NAMES) || is_record(child, NAMES_OFFSET)))
            child->is_dropped = true;
        else if (child->is_block)
            mend_block(self, child, true);
    }
}

ofz_bitcode *ofz_bitcode_prepare(ofz_arena *arena, const void *bytes, size_t size)
{
    ofz_bitcode *self = ofz_arena_allocate(arena, 1, sizeof *self);
    self->arena = arena;
    self->file = ofz_bitstream_read(arena, bytes, size);
    self->module = find_block(self, self->file, MODULE);
    self->strings = find_block(self, self->file, STRINGS)->children.items[0];
    OFZ_EACH (block, &self->file->children)
        (*block)->is_dropped |= (*block)->code == SYMBOL_TABLE;
    read_tables(self);
    lengthen_empty_arrays(self);
    mend_annotations(self);
    mend_block(self, self->module, false);
    unsigned char *states = ofz_arena_allocate(arena, self->values.count, 1);
    for (size_t i = 0; i < self->symbols.count; i++)
        break_circles(self, i, states);
    return self;
}

void ofz_bitcode_rename(ofz_bitcode *self, size_t symbol, size_t number)
{
    const char *name = ofz_arena_format(self->arena, OFZ_SYMBOL_PREFIX "%zu", number);
    uint64_t *fields = self->values.items[symbol]->fields.items;
    fields[NAME_START] = self->strings->blob.count;
    fields[NAME_LENGTH] = strlen(name);
    for (; *name; name++)
        OFZ_PUSH(self->arena, &self->strings->blob, (unsigned char)*name);
}

void ofz_bitcode_undefine(ofz_bitcode *self, size_t variable, const char *name)
{
    uint64_t *fields = self->values.items[variable]->fields.items;
    self->symbols.items[variable] = (ofz_symbol){name, .linkage = OFZ_UNDEFINED};
    fields[INITIALIZER] = 0;
    fields[LINKAGE] = EXTERNAL;
}

bool ofz_bitcode_is_kernel(const ofz_bitcode *self, size_t symbol)
{
    enum { CONVENTION = 3, OF_KERNELS = 76 };
    const ofz_bit_entry *record = self->values.items[symbol];
    return record->code == FUNCTION && ofz_bit_field(record, CONVENTION) == OF_KERNELS;
}

const ofz_bit_entry *ofz_bitcode_value(const ofz_bitcode *self, uint64_t number)
{
    static const ofz_bit_entry none;
    return number < self->values.count ? self->values.items[number] : &none;
}

/* The lowest bit is the sign. */
uint64_t ofz_bitcode_integer(const ofz_bitcode *self, uint64_t number)
{
    const ofz_bit_entry *record = ofz_bitcode_value(self, number);
    const uint64_t bits = record->code == INTEGER ? ofz_bit_field(record, 0) : 0;
    return bits % 2 ? 0 : bits / 2;
}
