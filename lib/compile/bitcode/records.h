/* The numbers of LLVM's "Bitcode File Format", which keep their meanings in every release. */
#ifndef OFZ_COMPILE_BITCODE_RECORDS_H
#define OFZ_COMPILE_BITCODE_RECORDS_H

#include <string.h>

#include "compile/bitcode/bitstream.h"

enum { MODULE = 8, CONSTANTS = 11, CODE, VALUE_NAMES = 14, METADATA, TYPES = 17, STRINGS = 23 };
enum { SYMBOL_TABLE = 25 };
enum { VARIABLE = 7, FUNCTION = 8, NAMES_OFFSET = 13, ALIAS = 14 };
enum { TYPE_COUNT = 1, POINTER = 8, ARRAY = 11, STRUCT = 18, STRUCT_NAME, NAMED_STRUCT };
enum { INTEGER_TYPE = 7, FUNCTION_TYPE = 21, OPAQUE_POINTER = 25 };
enum { SET_TYPE = 1, INTEGER = 4, AGGREGATE = 7, OPERATION = 10, CAST, OFFSET, INNER_OFFSET = 20 };
enum { INNER_OFFSET_IN_RANGE = 24, ASSEMBLY = 30, FLAGGED_OFFSET = 32 };
enum { METADATA_NAME = 4, METADATA_STRINGS = 35, METADATA_INDEX_OFFSET = 38, METADATA_INDEX };

/* The fields of a symbol and of a cast, and some of their values. */
enum { NAME_START, NAME_LENGTH, VALUE_TYPE, SPACE, INITIALIZER, LINKAGE, ALIGNMENT };
enum { IS_DECLARATION = INITIALIZER, SPACE_SHIFT = 2, HAS_VALUE_TYPE = 2, EXTERNAL = 0 };
enum { IS_SET_FROM_OUTSIDE = 11, IS_CONSTANT = 1 };
enum { CAST_KIND, CAST_SOURCE = 2, SPACE_CAST = 12 };
enum { GLOBAL = 1, CONSTANT = 2, GENERIC = 4 };

/* The value that a constant cast or offset applies to, or UINT64_MAX for any other constant. */
static inline uint64_t ofz_base_of_constant(const ofz_bit_entry *record)
{
    if (record->code == CAST || record->code == OFFSET || record->code == INNER_OFFSET)
        return ofz_bit_field(record, 2);
    return record->code == INNER_OFFSET_IN_RANGE || record->code == FLAGGED_OFFSET
               ? ofz_bit_field(record, 3)
               : UINT64_MAX;
}

static inline bool ofz_record_spells(const ofz_bit_entry *record, const char *text)
{
    for (size_t i = 0; i <= strlen(text); i++)
        if (ofz_bit_field(record, i) != (unsigned char)text[i])
            return false;
    return true;
}

#endif
