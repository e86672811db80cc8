/* The hardware and driver that strict mode imitates, as the environment chose them. */
#ifndef OFZ_STRICT_PROFILE_H
#define OFZ_STRICT_PROFILE_H

#include "driver/strict/state/layer.h"

enum { STRICT_MAX_CARDS = 16, STRICT_MAX_TILES = 2 };

/* The same in every profile, where the real device has as much. */
enum {
    STRICT_DEVICE_GROUP_SIZE = 1024,
    STRICT_KERNEL_GROUP_SIZE = 512,
    STRICT_LOCAL_BYTES = 64 * 1024,
    STRICT_ARGUMENT_BYTES = 2048,
    STRICT_PATTERN_BYTES = 128,
    STRICT_SUGGESTED_SIZES = 1024,
    STRICT_KEPT_PATTERNS = 1 << 14, /* at 9 KB each on the old driver, 150 MB */
};

typedef struct strict_profile {
    const char *name;
    ze_api_version_t api_version;
    uint32_t spirv_version; /* that it reports */
    bool has_fp64;
    bool has_old_checks; /* of a pointer to NULL, and of chained structures */
    bool backs_late;     /* device memory runs out only when it is made resident, or is used */
    bool is_long_term;   /* Intel's release 2523, with the faults that are reported of it */
    uint32_t compute_queues;
    uint64_t allocation_limit;
    uint32_t sub_group_size; /* of a kernel that requires none */
    uint32_t card_count, tile_count;
    uint32_t copy_ordinal; /* 0 or 1; the other queue group computes */
    uint32_t copy_pattern_bytes;

    uint64_t seed;
    bool has_fixed_clock; /* it starts at clock_start, and only launches advance it, by a step */
    uint64_t clock_start, clock_step;
} strict_profile;

extern strict_profile ofz_strict_profile;

ze_result_t ofz_strict_read_profile(void);

static inline bool strict_has_api(uint32_t minor)
{
    return ZE_MINOR_VERSION(ofz_strict_profile.api_version) >= minor;
}

#endif
