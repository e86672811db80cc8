#ifndef OFZ_BASE_HASH_H
#define OFZ_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* 2^64 over the golden ratio. A product with it spreads every bit of a word into the highest. */
#define OFZ_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* An index into a table that has 2^bits entries. */
static inline size_t ofz_hash_address(const void *address, unsigned bits)
{
    return (uintptr_t)address * OFZ_GOLDEN_RATIO >> (64 - bits);
}

#endif
