/* How a kernel tells the host that it has failed. Not for direct use: see offze_assert. */
#ifndef OFFZE_KERNEL_FAILURE_H
#define OFFZE_KERNEL_FAILURE_H

/* The name of the program's variable that holds the first failure, until the library takes it. */
#define OFFZE_DETAIL_FAILURE "offze_detail_first_failure"

enum { OFFZE_DETAIL_FAILURE_NONE, OFFZE_DETAIL_FAILURE_BUSY, OFFZE_DETAIL_FAILURE_WHOLE };

typedef struct offze_detail_failure {
    unsigned state;
    unsigned long item[3]; /* the global id */
    char text[992];
} offze_detail_failure;

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)

/* `offze compile` defines these three. */
#ifdef __cplusplus
extern "C" {
#endif
__global char *offze_detail_failure_bytes(void);
int offze_detail_may_leave(void);
__attribute__((noreturn)) void offze_detail_leave(void);
#ifdef __cplusplus
}
#endif

static inline __attribute__((unused)) int offze_detail_fail(__constant const char *text)
{
    __global offze_detail_failure *first =
        (__global offze_detail_failure *)offze_detail_failure_bytes();
    if (atomic_cmpxchg(&first->state, OFFZE_DETAIL_FAILURE_NONE, OFFZE_DETAIL_FAILURE_BUSY) == 0) {
        unsigned length = 0;
        for (; text[length] && length + 1 < sizeof first->text; length++)
            first->text[length] = text[length];
        first->text[length] = 0;
        first->item[0] = get_global_id(0);
        first->item[1] = get_global_id(1);
        first->item[2] = get_global_id(2);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(&first->state, OFFZE_DETAIL_FAILURE_WHOLE);
    }
    return offze_detail_may_leave();
}

#define OFFZE_DETAIL_QUOTED(text) #text
#define OFFZE_DETAIL_LINE(number) OFFZE_DETAIL_QUOTED(number)
#define OFFZE_DETAIL_FAIL(what)                                                                    \
    (offze_detail_fail(__FILE__ ":" OFFZE_DETAIL_LINE(__LINE__) ": " what) ? offze_detail_leave()  \
                                                                           : (void)0)

#endif
#endif
