#include "compile/bitcode/pointer_arrays.h"

#include "compile/bitcode/records.h"

enum { MOST_MEMBERS = 16383 }; /* SPIR-V's limit */

typedef struct unroller {
    ofz_bitcode *bitcode;
    ofz_bit_entry *table; /* the block of the types */
    uint64_t *unrolled;   /* for each type that clang wrote: its new form plus 1, or 0 */
} unroller;

static uint64_t add_type(const unroller *self, const ofz_bit_entry *type)
{
    ofz_bitcode *bitcode = self->bitcode;
    ofz_bit_entry *added = ofz_arena_allocate(bitcode->arena, 1, sizeof *added);
    *added = *type;
    OFZ_PUSH(bitcode->arena, &self->table->children, added);
    OFZ_PUSH(bitcode->arena, &bitcode->types, added);
    OFZ_EACH (record, &self->table->children)
        if ((*record)->code == TYPE_COUNT) {
            (*record)->fields.items[0]++;
            break;
        }
    return bitcode->types.count - 1;
}

/* The first field of an array is its length, and that of a struct tells whether it is packed. */
static uint64_t unroll(const unroller *self, uint64_t number)
{
    ofz_arena *arena = self->bitcode->arena;
    const ofz_bit_entry *type = self->bitcode->types.items[number];
    if (type->code != ARRAY && type->code != STRUCT && type->code != NAMED_STRUCT)
        return number;
    if (self->unrolled[number])
        return self->unrolled[number] - 1;

    const uint64_t *fields = type->fields.items;
    const bool is_of_pointers = type->code == ARRAY && fields[0] <= MOST_MEMBERS &&
                                self->bitcode->types.items[fields[1]]->code == OPAQUE_POINTER;
    ofz_bit_entry made = {.code = type->code == ARRAY && !is_of_pointers ? ARRAY : STRUCT};
    bool differs = is_of_pointers;
    OFZ_PUSH(arena, &made.fields, is_of_pointers ? 0 : fields[0]);
    for (size_t i = 1; i < (is_of_pointers ? 1 + fields[0] : type->fields.count); i++) {
        const uint64_t part = fields[is_of_pointers ? 1 : i], new_part = unroll(self, part);
        OFZ_PUSH(arena, &made.fields, new_part);
        differs |= new_part != part;
    }
    self->unrolled[number] = 1 + (differs ? add_type(self, &made) : number);
    return self->unrolled[number] - 1;
}

bool ofz_unroll_pointer_arrays(ofz_bitcode *self)
{
    const size_t count = self->types.count;
    unroller all = {self, .unrolled = ofz_arena_allocate(self->arena, count, sizeof(uint64_t))};
    OFZ_EACH (child, &self->module->children) {
        const ofz_bit_entry *entry = *child;
        if (entry->is_block && entry->code == TYPES)
            all.table = *child;
        if (!all.table)
            continue;
        if (!entry->is_block && entry->code == VARIABLE)
            entry->fields.items[VALUE_TYPE] = unroll(&all, entry->fields.items[VALUE_TYPE]);
        OFZ_EACH (record, &entry->children)
            if (entry->code == CONSTANTS && (*record)->code == SET_TYPE)
                (*record)->fields.items[0] = unroll(&all, (*record)->fields.items[0]);
    }
    return self->types.count > count;
}
