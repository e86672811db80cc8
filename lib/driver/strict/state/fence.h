/* Memory with fences: addresses on both sides that no access is allowed to. The bytes from its end
 * to the end of its last page, the slack, cannot be fenced off, so they are painted. */
#ifndef OFZ_STRICT_FENCE_H
#define OFZ_STRICT_FENCE_H

#include <stdbool.h>
#include <stddef.h>

enum { STRICT_FENCE_BYTES = 16 << 20, STRICT_PAINT = 0xa5 };

typedef struct strict_block {
    unsigned char *start; /* on a page boundary; NULL if there is no block */
    void *mapping;
    size_t mapped_size;
    bool has_fences;
} strict_block;

size_t ofz_strict_slack_after(size_t size);

/* False if the system has no room. */
bool ofz_strict_map_block(strict_block *block, size_t size, size_t alignment);
void ofz_strict_unmap_block(const strict_block *block);

#endif
