/* Checking a launch's arguments against the kernel's signature. */
#ifndef OFZ_RUNTIME_API_ARGUMENT_H
#define OFZ_RUNTIME_API_ARGUMENT_H

#include "runtime/program/binding.h"
#include "runtime/queue/queue.h"

/* A launch's arguments as the driver and the coherence protocol need them. */
typedef struct ofz_arguments {
    size_t use_count, local_bytes;
    ofz_use uses[OFZ_MAX_ARGS];
    ofz_value values[OFZ_MAX_ARGS];
} ofz_arguments;

/* Checks every argument. Call with no lock held. */
offze_status ofz_arguments_resolve(ofz_arguments *resolved, offze_queue *queue,
                                   const offze_kernel *kernel, const offze_arg *args, size_t count);

/* For a parameter that takes a buffer. */
bool ofz_buffer_holds_elements_of(const offze_buffer *buffer, const ofz_parameter *parameter);

/* Checks one argument of a parameter that takes a value. */
offze_status ofz_value_check(const offze_kernel *kernel, size_t index, const offze_arg *arg);

#endif
