#include "driver/strict/state/fence.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each takes two of the 65,530 mappings that Linux allows a process. Later ones have no fences. */
enum { MAX_FENCED = 4096 };

static size_t fenced_count;

size_t ofz_strict_slack_after(size_t size)
{
    return -size % (size_t)getpagesize();
}

bool ofz_strict_map_block(strict_block *block, size_t size, size_t alignment)
{
    const int usable = PROT_READ | PROT_WRITE;
    bool has_fences = fenced_count < MAX_FENCED;
    size_t fence = has_fences ? STRICT_FENCE_BYTES : 0, slack = ofz_strict_slack_after(size);
    size_t mapped_size = fence + alignment + size + slack + fence;
    unsigned char *mapping = mmap(NULL, mapped_size, has_fences ? PROT_NONE : usable,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;

    unsigned char *start =
        mapping + fence + (alignment ? -(uintptr_t)(mapping + fence) % alignment : 0);
    if (mprotect(start, size + slack, usable) != 0) {
        munmap(mapping, mapped_size);
        return false;
    }
    memset(start + size, STRICT_PAINT, slack);
    *block = (strict_block){start, mapping, mapped_size, has_fences};
    fenced_count += has_fences;
    return true;
}

void ofz_strict_unmap_block(const strict_block *block)
{
    if (block->mapping)
        munmap(block->mapping, block->mapped_size);
    fenced_count -= block->has_fences;
}
