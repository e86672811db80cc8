/* The imitated cards and tiles, all of which run on the one real device. */
#ifndef OFZ_STRICT_TOPOLOGY_H
#define OFZ_STRICT_TOPOLOGY_H

#include "driver/strict/state/layer.h"

typedef struct strict_device {
    char name[32]; /* such as "card 1 tile 0" */
    uint32_t card, tile;
    bool is_tile, is_sub_device;
    uint32_t sub_device_count;
    struct strict_device *sub_devices;
} strict_device;

/* Makes the devices that the profile, ZE_FLAT_DEVICE_HIERARCHY and ZE_AFFINITY_MASK describe. */
ze_result_t ofz_strict_make_devices(void);

/* Reports a handle that is not a device, and gives NULL. */
const strict_device *ofz_strict_find_device(ze_device_handle_t handle);

#define STRICT_FIND_DEVICE(variable, handle)                                                       \
    const strict_device *(variable) = ofz_strict_find_device(handle);                              \
    if (!(variable))                                                                               \
    return ZE_RESULT_ERROR_INVALID_NULL_HANDLE

#define STRICT_CHECK_DEVICE(handle)                                                                \
    OFZ_ZE_TRY(ofz_strict_find_device(handle) ? ZE_RESULT_SUCCESS                                  \
                                              : ZE_RESULT_ERROR_INVALID_NULL_HANDLE)

/* Those that zeDeviceGet lists. */
const strict_device *const *ofz_strict_root_devices(uint32_t *count);

/* The tiles of a card reach each other's memory. No link joins the cards. */
static inline bool strict_are_peers(const strict_device *a, const strict_device *b)
{
    return a->card == b->card;
}

#endif
