#include "driver/strict/state/topology.h"

#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "driver/strict/state/profile.h"

enum { MAX_TILES = STRICT_MAX_CARDS * STRICT_MAX_TILES };

typedef enum hierarchy { COMPOSITE, FLAT, COMBINED } hierarchy;

/* Each root is followed by its sub-devices. */
static strict_device devices[STRICT_MAX_CARDS + MAX_TILES];
static const strict_device *roots[MAX_TILES];
static uint32_t device_count, root_count;

static ze_result_t read_hierarchy(hierarchy *chosen)
{
    static const char *const names[] = {"COMPOSITE", "FLAT", "COMBINED"};
    const char *text = ofz_env_text(OFZ_ENV_ZE_FLAT_DEVICE_HIERARCHY);
    for (*chosen = COMPOSITE; *chosen <= COMBINED; ++*chosen)
        if (!text || strcmp(text, names[*chosen]) == 0)
            return ZE_RESULT_SUCCESS;
    return strict_violation(
        UNINITIALIZED, "ZE_FLAT_DEVICE_HIERARCHY is \"%s\", not COMPOSITE, FLAT or COMBINED", text);
}

/* Whether an entry of the mask, "device" or "device.sub_device", takes in a tile. */
static bool entry_selects(const char *entry, hierarchy layout, uint32_t card, uint32_t tile)
{
    char *end;
    unsigned long device = strtoul(entry, &end, 10);
    if (end == entry)
        return false;
    if (layout != COMPOSITE)
        return device == card * ofz_strict_profile.tile_count + tile && *end != '.';
    return device == card && (*end != '.' || strtoul(end + 1, NULL, 10) == tile);
}

static bool is_visible(hierarchy layout, uint32_t card, uint32_t tile)
{
    const char *entry = ofz_env_text(OFZ_ENV_ZE_AFFINITY_MASK);
    if (!entry)
        return true;
    while (!entry_selects(entry, layout, card, tile)) {
        entry = strchr(entry, ',');
        if (!entry++)
            return false;
    }
    return true;
}

static strict_device *add_device(strict_device description, bool is_root)
{
    strict_device *device = &devices[device_count++];
    *device = description;
    snprintf(device->name, sizeof device->name, device->is_tile ? "card %u tile %u" : "card %u",
             device->card, device->tile);
    if (is_root)
        roots[root_count++] = device;
    return device;
}

static void add_card(hierarchy layout, uint32_t card)
{
    uint32_t tiles[STRICT_MAX_TILES], count = 0;
    for (uint32_t tile = 0; tile < ofz_strict_profile.tile_count; tile++)
        if (is_visible(layout, card, tile))
            tiles[count++] = tile;

    bool has_root = layout == COMPOSITE && count > 1, has_tiles = ofz_strict_profile.tile_count > 1;
    if (has_root) {
        strict_device *root = add_device((strict_device){.card = card}, true);
        root->sub_devices = root + 1;
        root->sub_device_count = count;
    }
    strict_device tile = {.card = card,
                          .is_tile = has_tiles,
                          .is_sub_device = has_root || (has_tiles && layout == COMBINED)};
    for (uint32_t i = 0; i < count; i++) {
        tile.tile = tiles[i];
        add_device(tile, !has_root);
    }
}

ze_result_t ofz_strict_make_devices(void)
{
    hierarchy layout;
    OFZ_ZE_TRY(read_hierarchy(&layout));
    for (uint32_t card = 0; card < ofz_strict_profile.card_count; card++)
        add_card(layout, card);
    return ZE_RESULT_SUCCESS;
}

const strict_device *const *ofz_strict_root_devices(uint32_t *count)
{
    *count = root_count;
    return roots;
}

const strict_device *ofz_strict_find_device(ze_device_handle_t handle)
{
    for (uint32_t i = 0; i < device_count; i++)
        if ((void *)handle == &devices[i])
            return &devices[i];
    ofz_strict_report("the handle %p is no device", (void *)handle);
    return NULL;
}
