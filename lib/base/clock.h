#ifndef OFZ_BASE_CLOCK_H
#define OFZ_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define OFZ_NS_PER_SECOND UINT64_C(1000000000)

/* Nanoseconds on CLOCK_MONOTONIC. */
static inline uint64_t ofz_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * OFZ_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static inline struct timespec ofz_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / OFZ_NS_PER_SECOND),
                             (long)(nanoseconds % OFZ_NS_PER_SECOND)};
}

#endif
