#include "compile/bitcode/function_pointers.h"

#include "compile/bitcode/records.h"

typedef enum reach { UNKNOWN, ONLY_DATA, A_FUNCTION } reach;

static bool leads_to_function(const ofz_bitcode *self, uint64_t value, reach *reaches)
{
    if (value >= self->values.count || reaches[value] != UNKNOWN)
        return value < self->values.count && reaches[value] == A_FUNCTION;
    const ofz_bit_entry *record = self->values.items[value];
    bool leads = false;
    reaches[value] = ONLY_DATA;
    if (value < self->symbols.count)
        leads = record->code != VARIABLE ||
                leads_to_function(self, ofz_bit_field(record, INITIALIZER) - 1, reaches);
    else if (record->code == AGGREGATE)
        OFZ_EACH (part, &record->fields)
            leads |= leads_to_function(self, *part, reaches);
    else
        leads = leads_to_function(self, ofz_base_of_constant(record), reaches);
    reaches[value] = leads ? A_FUNCTION : ONLY_DATA;
    return leads;
}

static void drop_tables(ofz_bitcode *self)
{
    reach *reaches = ofz_arena_allocate(self->arena, self->values.count, sizeof *reaches);
    for (size_t i = 0; i < self->symbols.count; i++)
        if (self->values.items[i]->code == VARIABLE && leads_to_function(self, i, reaches))
            ofz_bitcode_undefine(self, i, self->symbols.items[i].name);
}

/* Any type of data will do. Only a named struct may come later in the table than its user. */
static void point_to_data(const ofz_bitcode *self, size_t pointer)
{
    uint64_t *target = self->types.items[pointer]->fields.items;
    for (size_t i = 0; i < self->types.count; i++) {
        const uint64_t code = self->types.items[i]->code;
        if (code == NAMED_STRUCT || (code == INTEGER_TYPE && i < pointer)) {
            *target = i;
            return;
        }
    }
}

void ofz_hide_function_pointers(ofz_bitcode *self)
{
    drop_tables(self);
    for (size_t i = 0; i < self->types.count; i++) {
        const uint64_t target = ofz_bit_field(self->types.items[i], 0);
        if (self->types.items[i]->code == POINTER && target < i &&
            self->types.items[target]->code == FUNCTION_TYPE)
            point_to_data(self, i);
    }
}
