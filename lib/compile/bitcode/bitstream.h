/* LLVM's bitstream: the container of bitcode, which is a tree of blocks with records of numbers in
 * them. It has been the same in every release of LLVM. */
#ifndef OFZ_COMPILE_BITCODE_BITSTREAM_H
#define OFZ_COMPILE_BITCODE_BITSTREAM_H

#include <stdbool.h>

#include "base/arena.h"

typedef OFZ_VECTOR(unsigned char) ofz_bytes;

/* A block or a record. */
typedef struct ofz_bit_entry {
    uint64_t code; /* a block's id, or a record's code */
    bool is_block, has_blob, is_dropped;
    OFZ_VECTOR(struct ofz_bit_entry *) children;
    OFZ_VECTOR(uint64_t) fields;
    ofz_bytes blob;
} ofz_bit_entry;

/* Gives a block that holds the file's blocks. */
ofz_bit_entry *ofz_bitstream_read(ofz_arena *arena, const void *bytes, size_t size);

/* It leaves out what is dropped, and compresses nothing. */
ofz_bytes ofz_bitstream_write(ofz_arena *arena, const ofz_bit_entry *file);

/* 0 for one that the record lacks. */
static inline uint64_t ofz_bit_field(const ofz_bit_entry *record, size_t position)
{
    return position < record->fields.count ? record->fields.items[position] : 0;
}

#endif
