#include "driver/strict/state/profile.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/environment.h"

#define JUST_UNDER_4_GIB ((UINT64_C(4) << 30) - 8192)

strict_profile ofz_strict_profile;

/* The first is the default. */
static const strict_profile profiles[] = {
    {.name = "mixed",
     .api_version = ZE_API_VERSION_1_3,
     .spirv_version = ZE_MAKE_VERSION(1, 2),
     .has_fp64 = true,
     .has_old_checks = true,
     .allocation_limit = JUST_UNDER_4_GIB,
     .compute_queues = 1,
     .sub_group_size = 16,
     .card_count = 2,
     .tile_count = 2,
     .copy_ordinal = 0,
     .copy_pattern_bytes = 1},
    {.name = "old",
     .api_version = ZE_API_VERSION_1_3,
     .spirv_version = ZE_MAKE_VERSION(1, 2),
     .has_old_checks = true,
     .allocation_limit = JUST_UNDER_4_GIB,
     .compute_queues = 1,
     .sub_group_size = 8,
     .card_count = 1,
     .tile_count = 1,
     .copy_ordinal = 1,
     .copy_pattern_bytes = 16},
    {.name = "long_term",
     .api_version = (ze_api_version_t)ZE_MAKE_VERSION(1, 6),
     .spirv_version = ZE_MAKE_VERSION(1, 5),
     .has_fp64 = true,
     .is_long_term = true,
     .allocation_limit = UINT64_MAX,
     .compute_queues = 1,
     .sub_group_size = 32,
     .card_count = 6,
     .tile_count = 2,
     .copy_ordinal = 1,
     .copy_pattern_bytes = 1},
    {.name = "current",
     .api_version = (ze_api_version_t)ZE_MAKE_VERSION(1, 7),
     .spirv_version = ZE_MAKE_VERSION(1, 5),
     .has_fp64 = true,
     .allocation_limit = UINT64_MAX,
     .compute_queues = 1,
     .sub_group_size = 32,
     .card_count = 2,
     .tile_count = 2,
     .copy_ordinal = 0,
     .copy_pattern_bytes = 1},
    {.name = "latest",
     .api_version = OFZ_ZE_RECENT_VERSION,
     .spirv_version = ZE_MAKE_VERSION(1, 5),
     .has_fp64 = true,
     .backs_late = true,
     .compute_queues = 2,
     .allocation_limit = JUST_UNDER_4_GIB,
     .sub_group_size = 16,
     .card_count = 2,
     .tile_count = 2,
     .copy_ordinal = 1,
     .copy_pattern_bytes = 1},
};

/* Reads a decimal number that ends at `terminator`, and moves past both. */
static bool take_number(const char **text, char terminator, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end + 1;
    return errno == 0 && *end == terminator;
}

static ze_result_t choose_profile(void)
{
    const char *name = ofz_env_text(OFZ_ENV_STRICT_PROFILE);
    for (size_t i = 0; i < OFZ_COUNT(profiles); i++) {
        if (!name || strcmp(name, profiles[i].name) == 0) {
            ofz_strict_profile = profiles[i];
            return ZE_RESULT_SUCCESS;
        }
    }
    return strict_violation(
        UNINITIALIZED,
        "OFFZE_STRICT_PROFILE is \"%s\", not mixed, old, long_term, current or latest", name);
}

static ze_result_t read_number(ofz_variable_id id, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *text = ofz_env_text(id), *rest = text;
    STRICT_RULE(!text || (take_number(&rest, 0, number) && least <= *number && *number <= most),
                UNINITIALIZED, "%s is \"%s\", not a number from %ju to %ju", ofz_variables[id].name,
                text, (uintmax_t)least, (uintmax_t)most);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t read_clock(void)
{
    const char *text = ofz_env_text(OFZ_ENV_STRICT_CLOCK), *rest = text;
    ofz_strict_profile.has_fixed_clock = text != NULL;
    STRICT_RULE(!text || (take_number(&rest, ',', &ofz_strict_profile.clock_start) &&
                          take_number(&rest, 0, &ofz_strict_profile.clock_step)),
                UNINITIALIZED, "OFFZE_STRICT_CLOCK is \"%s\", not START,STEP in ticks", text);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_read_profile(void)
{
    OFZ_ZE_TRY(choose_profile());
    uint64_t cards = ofz_strict_profile.card_count;
    OFZ_ZE_TRY(read_number(OFZ_ENV_STRICT_CARDS, 1, STRICT_MAX_CARDS, &cards));
    ofz_strict_profile.card_count = (uint32_t)cards;
    OFZ_ZE_TRY(read_number(OFZ_ENV_STRICT_SEED, 0, UINT64_MAX, &ofz_strict_profile.seed));
    return read_clock();
}
