/* Making allocations, and freeing them when their work is done. */
#ifndef OFZ_RUNTIME_MEMORY_MEMORY_H
#define OFZ_RUNTIME_MEMORY_MEMORY_H

#include "runtime/memory/registry.h"

offze_status ofz_memory_allocate(offze_device *device, offze_memory_kind kind, size_t bytes,
                                 void **memory);

/* Allocates and registers it, and sets its start. */
offze_status ofz_memory_create(ofz_allocation *allocation);

/* At once: no work may be using it. */
void ofz_memory_deallocate(offze_device *device, void *memory);

/* Forgets a registered allocation, and frees it once the work enqueued so far is done. */
offze_status ofz_memory_retire(const ofz_allocation *allocation);

/* The same at once, when no work is using it. */
void ofz_memory_drop(const ofz_allocation *allocation);

/* Carries out the frees whose work is done. Call with no stream locked. */
void ofz_memory_collect(void);

/* The registered allocation that holds the pointer, or else what ofz_memory_query gives. Fails
 * with INVALID_POINTER if it is known to have been freed. */
offze_status ofz_memory_identify(offze_device *device, const void *pointer,
                                 ofz_allocation *allocation, bool *registered);

#endif
