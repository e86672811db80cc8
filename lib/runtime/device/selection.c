/* Choosing a device: by position, by selector, or by MPI rank. */
#include <ctype.h>
#include <string.h>

#include "base/environment.h"
#include "base/rank.h"
#include "runtime/api_checks.h"
#include "runtime/device/discovery.h"

#define NO_INDEX SIZE_MAX

typedef struct device_kind {
    const char *name;
    offze_backend backend; /* GENERIC matches any */
    bool gpus_only;
    ofz_source_id first, last; /* the sources that can have it */
} device_kind;

/* Those that the default tries come first, in its order. */
enum { DEFAULT_KINDS = 3 };
static const device_kind kinds[] = {
    {"intel", OFFZE_BACKEND_INTEL, true, OFZ_SOURCE_LOADER, OFZ_SOURCE_LOADER},
    {"cuda", OFFZE_BACKEND_CUDA, true, OFZ_SOURCE_CUDA, OFZ_SOURCE_CUDA},
    {"cpu", OFFZE_BACKEND_CPU, false, OFZ_SOURCE_CPU, OFZ_SOURCE_CPU},
    {"gpu", OFFZE_BACKEND_GENERIC, true, OFZ_SOURCE_LOADER, OFZ_SOURCE_CUDA},
};
static const device_kind any_kind = {"any", OFFZE_BACKEND_GENERIC, false, OFZ_SOURCE_LOADER,
                                     OFZ_SOURCE_CPU};

typedef struct choice {
    const device_kind *kind;
    size_t index, sub_index;
} choice;

static bool is_of_kind(const offze_device *device, const device_kind *kind)
{
    return (!kind->backend || device->info.backend == kind->backend) &&
           (!kind->gpus_only || device->info.is_gpu);
}

static bool may_have(ofz_source_id id, const device_kind *kind)
{
    return (id >= kind->first && id <= kind->last) ||
           (id == OFZ_SOURCE_LOADER && ofz_discovery_has_other_drivers());
}

/* Opens no more sources than it must. Gives NULL if there are too few; `seen` then counts them. */
static offze_status find(const device_kind *kind, size_t index, offze_device **found, size_t *seen)
{
    *found = NULL;
    *seen = 0;
    for (ofz_source_id id = 0; id < OFZ_SOURCE_COUNT; id++) {
        const ofz_source *source;
        if (!may_have(id, kind))
            continue;
        OFZ_TRY(ofz_discovery_open(id, &source));
        OFZ_EACH (device, &source->devices)
            if (is_of_kind(*device, kind) && (*seen)++ == index) {
                *found = *device;
                return OFFZE_OK;
            }
    }
    return OFFZE_OK;
}

static offze_status explain_absence(const device_kind *kind)
{
    ofz_error_set(OFFZE_ERROR_NO_DEVICE, 0, "there is no such device");
    for (ofz_source_id id = 0; id < OFZ_SOURCE_COUNT; id++) {
        const offze_driver_info *info = may_have(id, kind) ? offze_driver_get_info(id) : NULL;
        if (info && info->problem)
            ofz_error_set(OFFZE_ERROR_NO_DEVICE, 0, "%s; %s: %s", offze_last_error()->message,
                          info->name, info->problem);
    }
    return OFFZE_ERROR_NO_DEVICE;
}

static offze_status get(const device_kind *kind, size_t index, offze_device **device)
{
    offze_device *found;
    size_t seen;
    OFZ_TRY(find(kind, index, &found, &seen));
    if (seen == 0)
        return explain_absence(kind);
    if (!found)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE, "there is no device %zu: the count is %zu", index,
                        seen);
    *device = found;
    return OFFZE_OK;
}

static const char *parse_index(const char *text, char separator, size_t *index)
{
    *index = NO_INDEX;
    if (text[0] != separator || !isdigit((unsigned char)text[1]))
        return text;
    char *end;
    unsigned long value = strtoul(text + 1, &end, 10);
    *index = OFZ_MIN(value, NO_INDEX - 1);
    return end;
}

static offze_status parse(const char *selector, choice *chosen)
{
    for (const device_kind *kind = kinds; kind < kinds + OFZ_COUNT(kinds); kind++) {
        size_t length = strlen(kind->name);
        if (strncasecmp(selector, kind->name, length) != 0)
            continue;
        *chosen = (choice){kind, NO_INDEX, NO_INDEX};
        const char *rest = parse_index(selector + length, ':', &chosen->index);
        if (chosen->index != NO_INDEX)
            rest = parse_index(rest, '.', &chosen->sub_index);
        if (!*rest)
            return OFFZE_OK;
    }
    return ofz_fail(
        OFFZE_ERROR_NO_DEVICE,
        "expected gpu, cpu, intel or cuda, with an optional :index or :index.sub_device");
}

static offze_status choose_default(choice *chosen)
{
    for (const device_kind *kind = kinds; kind < kinds + DEFAULT_KINDS; kind++) {
        offze_device *first;
        size_t seen;
        OFZ_TRY(find(kind, 0, &first, &seen));
        *chosen = (choice){kind, NO_INDEX, NO_INDEX};
        if (first)
            return OFFZE_OK;
    }
    return explain_absence(&any_kind);
}

static offze_status resolve(const char *selector, choice *chosen, offze_device **device)
{
    offze_device *root = NULL;
    OFZ_TRY(selector ? parse(selector, chosen) : choose_default(chosen));
    OFZ_TRY(get(chosen->kind, chosen->index == NO_INDEX ? 0 : chosen->index, &root));
    if (chosen->sub_index != NO_INDEX)
        return offze_device_get_sub_device(root, chosen->sub_index, device);
    *device = root;
    return OFFZE_OK;
}

static offze_status choose(const char *selector, choice *chosen, offze_device **device)
{
    const char *text = selector ? selector : ofz_env_text(OFZ_ENV_DEVICE);
    offze_status status = resolve(text, chosen, device);
    if (status != OFFZE_OK && text)
        ofz_error_prefix("%s \"%.100s\"", selector ? "device" : "OFFZE_DEVICE", text);
    return status;
}

offze_status offze_device_select(const char *selector, offze_device **device)
{
    OFZ_ENTER(device);
    choice chosen;
    return choose(selector, &chosen, device);
}

static size_t tile_count(const offze_device *device)
{
    return OFZ_MAX(device->info.sub_device_count, 1);
}

/* Ranks that come to share a tile start at different queues of it. */
static offze_device *take_tile(offze_device *device, size_t index, size_t earlier_ranks)
{
    offze_device *tile = tile_count(device) > 1 ? device->sub_devices[index] : device;
    uint32_t unused = 0;
    atomic_compare_exchange_strong(&tile->compute.next_queue, &unused, (uint32_t)earlier_ranks);
    return tile;
}

/* The tiles of all devices of a kind form a ring, and this is the one `steps` along. */
static offze_status walk_tiles(const device_kind *kind, size_t steps, offze_device **device)
{
    for (size_t index = 0, tiles = 0, laps = 0, seen;;) {
        offze_device *next;
        OFZ_TRY(find(kind, index++, &next, &seen));
        if (!next) {
            laps = steps / OFZ_MAX(tiles, 1);
            steps %= OFZ_MAX(tiles, 1);
            index = tiles = 0;
        } else if (steps - tiles < tile_count(next)) {
            *device = take_tile(next, steps - tiles, laps);
            return OFFZE_OK;
        } else {
            tiles += tile_count(next);
        }
    }
}

offze_status offze_device_select_for_rank(int local_rank, offze_device **device)
{
    OFZ_ENTER(device);
    if (local_rank == OFFZE_RANK_FROM_LAUNCHER && !ofz_local_rank(&local_rank))
        local_rank = 0;
    if (local_rank < 0)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "the local rank %d is negative", local_rank);
    choice chosen;
    offze_device *first;
    OFZ_TRY(choose(NULL, &chosen, &first));
    size_t rank = (size_t)local_rank;
    if (chosen.index == NO_INDEX)
        return walk_tiles(chosen.kind, rank, device);
    *device = take_tile(first, rank % tile_count(first), rank / tile_count(first));
    return OFFZE_OK;
}

offze_status offze_device_count(size_t *count)
{
    OFZ_ENTER(count);
    offze_device *none;
    return find(&any_kind, NO_INDEX, &none, count);
}

offze_status offze_device_get(size_t index, offze_device **device)
{
    OFZ_ENTER(device);
    return get(&any_kind, index, device);
}
