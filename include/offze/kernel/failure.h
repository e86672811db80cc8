/* How a kernel tells the host that it has failed. Not for direct use: see offze_assert. */
#ifndef OFFZE_KERNEL_FAILURE_H
#define OFFZE_KERNEL_FAILURE_H

/* The module's own record, for launches that pass none, and the function that gives the record. */
#define OFFZE_DETAIL_FAILURE "offze_detail_first_failure"
#define OFFZE_DETAIL_FAILURE_FINDER "offze_detail_failure_bytes"

#include <offze/kernel/hide_macros.h>

enum { OFFZE_DETAIL_FAILURE_NONE, OFFZE_DETAIL_FAILURE_BUSY, OFFZE_DETAIL_FAILURE_WHOLE };

/* It starts as zeros. There has been a failure unless its first two fields are still 0. */
typedef struct offze_detail_failure {
    unsigned state; /* the last two fields count only if it is WHOLE */
    unsigned has_failed;
    unsigned long item[3]; /* the global id */
    char text[992];
} offze_detail_failure;

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)

/* `offze compile` defines these three. */
#ifdef __cplusplus
extern "C" {
#endif
__global char *offze_detail_failure_bytes(void);
__global unsigned *offze_detail_failure_lock(void);
__attribute__((__noreturn__)) void offze_detail_leave(void);
#ifdef __cplusplus
}
#endif

/* The record is in the host's memory, where not every GPU has atomics. So the lock is the module's.
 * Nobody waits for it: one who finds it taken, perhaps for another record, only says that it
 * failed. */
static inline __attribute__((__unused__)) void offze_detail_fail(__constant const char *text)
{
    volatile __global offze_detail_failure *record =
        (volatile __global offze_detail_failure *)offze_detail_failure_bytes();
    record->has_failed = 1;
    if (atomic_cmpxchg(offze_detail_failure_lock(), 0u, 1u) != 0)
        return;
    if (record->state == OFFZE_DETAIL_FAILURE_NONE) {
        unsigned length = 0;
        for (; text[length] && length + 1 < sizeof record->text; length++)
            record->text[length] = text[length];
        record->text[length] = 0;
        record->item[0] = get_global_id(0);
        record->item[1] = get_global_id(1);
        record->item[2] = get_global_id(2);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        record->state = OFFZE_DETAIL_FAILURE_WHOLE;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
    atomic_xchg(offze_detail_failure_lock(), 0u);
}

#define OFFZE_DETAIL_QUOTED(text) #text
#define OFFZE_DETAIL_LINE(number) OFFZE_DETAIL_QUOTED(number)
#define OFFZE_DETAIL_FAIL(what)                                                                    \
    (offze_detail_fail(__FILE__ ":" OFFZE_DETAIL_LINE(__LINE__) ": " what), offze_detail_leave())

#endif

#include <offze/kernel/restore_macros.h>
#endif
