/* The memory that a GPU could reach, and where its bytes are on the host. */
#ifndef EXECUTE_MACHINE_MEMORY_H
#define EXECUTE_MACHINE_MEMORY_H

#include "machine/code.h"

/* An address with one of these in its top three bits is an offset, into the memory of a lane, a
 * group or a launch. The first two are the tags of Intel's generic pointers. */
typedef enum address_tag { TAG_PRIVATE = 1, TAG_LOCAL = 2, TAG_ARGUMENTS = 3 } address_tag;
enum { TAG_SHIFT = 61 };

static inline word tagged(address_tag tag, size_t offset)
{
    return (word)tag << TAG_SHIFT | offset;
}

typedef struct region {
    word address;
    size_t size;
    uint8_t *bytes;
} region;

/* Gives NULL unless the whole range is in the region. */
static inline uint8_t *bytes_in(const region *region, word address, size_t size)
{
    const word offset = address - region->address;
    return offset < region->size && size <= region->size - offset ? region->bytes + offset : NULL;
}

/* Any thread may call these. A region that is not found is empty. */
void add_region(region added);
region remove_region(word address);
region find_region(word address);

#endif
