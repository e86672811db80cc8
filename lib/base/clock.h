#ifndef OFZ_BASE_CLOCK_H
#define OFZ_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define OFZ_NS_PER_SECOND UINT64_C(1000000000)

/* A deadline that never comes. */
#define OFZ_FOREVER UINT64_MAX

/* Nanoseconds on CLOCK_MONOTONIC. */
static inline uint64_t ofz_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * OFZ_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* A deadline as the timeout that Level Zero takes. */
static inline uint64_t ofz_time_until(uint64_t deadline)
{
    if (deadline == 0 || deadline == OFZ_FOREVER)
        return deadline;
    uint64_t now = ofz_now();
    return deadline > now ? deadline - now : 0;
}

static inline struct timespec ofz_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / OFZ_NS_PER_SECOND),
                             (long)(nanoseconds % OFZ_NS_PER_SECOND)};
}

#endif
