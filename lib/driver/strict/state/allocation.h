/* Allocations, and finding them by address. */
#ifndef OFZ_STRICT_ALLOCATION_H
#define OFZ_STRICT_ALLOCATION_H

#include "driver/strict/state/fence.h"
#include "driver/strict/state/object.h"
#include "driver/strict/state/topology.h"

typedef struct strict_allocation {
    strict_object object;
    ze_memory_type_t type;
    const strict_device *device; /* NULL if every device reaches it */
    uint64_t id;
    strict_block block;   /* empty for a module's variables, which are the real driver's */
    unsigned char *start; /* on a page boundary */
    size_t size, padded_size;
    bool is_resident, is_backed;

    bool is_guarded, is_open;
    struct strict_allocation *next_guarded, *next_open;

    const void *last_stream; /* that a command using it was submitted to */
    bool is_contended;       /* several streams have used it since it was idle */
    unsigned times_watched;
} strict_allocation;

/* The allocation whose pages hold the address, or NULL. */
strict_allocation *ofz_strict_allocation_at(const void *address);

/* Whether commands of this context and device may use the allocation. */
ze_result_t ofz_strict_check_reach(const strict_allocation *allocation,
                                   const strict_object *context, const strict_device *device);

/* Whether any allocation has been made resident. */
bool ofz_strict_has_resident_memory(void);
void ofz_strict_set_resident(strict_allocation *allocation, bool is_resident);

/* Takes its room on the device, unless it has. Fails with OUT_OF_DEVICE_MEMORY. */
ze_result_t ofz_strict_back(strict_allocation *allocation);

/* Between these two, its addresses find an allocation. */
ze_result_t ofz_strict_register_allocation(strict_allocation *allocation);
void ofz_strict_unregister_allocation(strict_allocation *allocation);

/* The largest that needs no relaxed descriptor. */
uint64_t ofz_strict_allocation_limit(void);

#endif
