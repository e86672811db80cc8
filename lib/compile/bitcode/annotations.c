#include "compile/bitcode/annotations.h"

#include <string.h>

#include "compile/bitcode/records.h"
#include "spirv/code.h"

/* The parts of an annotation. */
enum { SUBJECT, TEXT, ARGUMENTS = 4 };

/* The variable or function that a constant address leads to, or SIZE_MAX. */
static size_t symbol_behind(const ofz_bitcode *self, uint64_t value)
{
    while (value >= self->symbols.count && value < self->values.count)
        value = ofz_base_of_constant(self->values.items[value]);
    return value < self->symbols.count ? value : SIZE_MAX;
}

static const ofz_bit_entry *value_behind(const ofz_bitcode *self, uint64_t address)
{
    const size_t symbol = symbol_behind(self, address);
    return ofz_bitcode_value(self, ofz_bit_field(ofz_bitcode_value(self, symbol), INITIALIZER) - 1);
}

static void take_launch_bounds(const ofz_bitcode *self, const ofz_bit_entry *annotation,
                               uint32_t bounds[2])
{
    const ofz_bit_entry *numbers = value_behind(self, ofz_bit_field(annotation, ARGUMENTS));
    for (size_t i = 0; numbers->code == AGGREGATE && i < OFZ_MIN(numbers->fields.count, 2); i++)
        bounds[i] = (uint32_t)ofz_bitcode_integer(self, numbers->fields.items[i]);
}

static void take_annotation(ofz_bitcode *self, const ofz_bit_entry *annotation)
{
    const size_t subject = symbol_behind(self, ofz_bit_field(annotation, SUBJECT));
    if (subject == SIZE_MAX)
        return;
    ofz_symbol *symbol = &self->symbols.items[subject];
    const ofz_bit_entry *text = value_behind(self, ofz_bit_field(annotation, TEXT));
    symbol->is_exact |= ofz_record_spells(text, "offze-exact");
    symbol->is_constant |= ofz_record_spells(text, "offze-constant");
    if (ofz_record_spells(text, "offze-launch-bounds"))
        take_launch_bounds(self, annotation, symbol->launch_bounds);
}

void ofz_take_annotations(ofz_bitcode *self)
{
    for (size_t i = 0; i < self->symbols.count; i++) {
        const ofz_symbol *symbol = &self->symbols.items[i];
        if (self->values.items[i]->code != VARIABLE ||
            !(ofz_starts_with(symbol->name, "llvm.") ||
              ofz_starts_with(symbol->name, "__hip_cuid") ||
              ofz_starts_with(symbol->name, "__clang_gpu_used")))
            continue;
        if (strcmp(symbol->name, "llvm.global.annotations") == 0)
            OFZ_EACH (annotation, &value_behind(self, i)->fields)
                take_annotation(self, ofz_bitcode_value(self, *annotation));
        ofz_bitcode_undefine(self, i, "dropped");
    }
}

static bool holds_assembly(const ofz_bit_entry *block)
{
    OFZ_EACH (child, &block->children)
        if ((*child)->is_block ? holds_assembly(*child)
                               : block->code == CONSTANTS && (*child)->code == ASSEMBLY)
            return true;
    return false;
}

bool ofz_has_assembly(const ofz_bitcode *bitcode)
{
    return holds_assembly(bitcode->module);
}
