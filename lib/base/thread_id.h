#ifndef OFZ_BASE_THREAD_ID_H
#define OFZ_BASE_THREAD_ID_H

#include <sys/syscall.h>
#include <unistd.h>

/* glibc has gettid only from 2.30 on. */
static inline pid_t ofz_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

#endif
