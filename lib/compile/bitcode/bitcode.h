/* Getting clang's bitcode through llvm-spirv, which stops at a few things that no option avoids and
 * that therefore cannot be mended in SPIR-V. No instruction is changed here: only names, and which
 * variable a constant refers to. The first pass over the SPIR-V undoes both. */
#ifndef OFZ_COMPILE_BITCODE_BITCODE_H
#define OFZ_COMPILE_BITCODE_BITCODE_H

#include "compile/bitcode/bitstream.h"
#include "compile/bitcode/symbol.h"

/* A variable whose name starts so may be made a stand-in. Bitcode refers to values by their
 * positions, so none can be added to it, and clang has to provide them. */
#define OFZ_SPARE_PREFIX "offze_detail_spare_"

typedef struct ofz_bitcode {
    ofz_arena *arena;
    ofz_bit_entry *file, *module, *strings;
    OFZ_VECTOR(ofz_bit_entry *) values; /* the records of the symbols, and then of the constants */
    OFZ_VECTOR(ofz_bit_entry *) types;
    ofz_symbols symbols; /* a `subject` is a place among these */
    size_t missing_spares;
    bool has_empty_member; /* of no elements, in a struct. llvm-spirv will refuse it */
} ofz_bitcode;

/* The result is of use only if no spares are missing. */
ofz_bitcode *ofz_bitcode_prepare(ofz_arena *arena, const void *bytes, size_t size);

/* Gives a symbol a name that means nothing to llvm-spirv. */
void ofz_bitcode_rename(ofz_bitcode *self, size_t symbol, size_t number);

/* Makes a variable a mere declaration, of that name. */
void ofz_bitcode_undefine(ofz_bitcode *self, size_t variable, const char *name);

bool ofz_bitcode_is_kernel(const ofz_bitcode *self, size_t symbol);

/* The record of a symbol or of a constant outside functions; an empty one past the last. */
const ofz_bit_entry *ofz_bitcode_value(const ofz_bitcode *self, uint64_t number);

/* 0 unless that value is a positive integer. */
uint64_t ofz_bitcode_integer(const ofz_bitcode *self, uint64_t number);

#endif
