/* offze_assert(condition) fails the queue with OFFZE_ERROR_KERNEL_FAILED if the condition is false.
 * The message has the file, the line, the condition and the work-item. NDEBUG removes it.
 *
 * The work-item leaves its kernel. If the rest of its group would wait for it in a barrier, they
 * leave there too. */
#ifndef OFFZE_KERNEL_ASSERT_H
#define OFFZE_KERNEL_ASSERT_H

#include <offze/kernel/failure.h>

#ifdef NDEBUG
#define offze_assert(...) ((void)0)
#else
#define offze_assert(...)                                                                          \
    ((__VA_ARGS__) ? (void)0 : OFFZE_DETAIL_FAIL("the assertion `" #__VA_ARGS__ "` failed"))
#endif

#endif
