#ifndef OFZ_TEST_SUPPORT_HEAP_H
#define OFZ_TEST_SUPPORT_HEAP_H

#include <malloc.h>

/* What glibc's allocator has handed out. That of a sanitizer does not show here. */
static inline size_t heap_bytes(void)
{
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
#else
    const struct mallinfo heap = mallinfo();
#endif
    return (size_t)heap.uordblks + (size_t)heap.hblkhd;
}

#endif
