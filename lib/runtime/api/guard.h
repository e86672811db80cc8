/* Under OFFZE_CHECK, every allocation has a zone on each side. A small kernel paints the zones of a
 * launch's arguments before it and inspects them after it, and a host task then fails the queue if
 * any byte changed. All three are ordinary commands, so they need no wait, and graphs record them.
 */
#ifndef OFZ_RUNTIME_API_GUARD_H
#define OFZ_RUNTIME_API_GUARD_H

#include <offze/launch.h>

typedef offze_status ofz_launcher(offze_queue *queue, offze_kernel *kernel,
                                  const offze_nd_range *range, const offze_arg *args, size_t count);

/* Does what `launch` does, between the guards. */
offze_status ofz_launch_guarded(ofz_launcher *launch, offze_queue *queue, offze_kernel *kernel,
                                const offze_nd_range *range, const offze_arg *args, size_t count);

/* For a kernel that may fail. The launch is followed by a kernel that takes its program's first
 * failure, and by a host task that reports it. Under OFFZE_CHECK it is guarded too. */
offze_status ofz_launch_with_assertions(ofz_launcher *launch, offze_queue *queue,
                                        offze_kernel *kernel, const offze_nd_range *range,
                                        const offze_arg *args, size_t count);

#endif
