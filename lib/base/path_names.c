#include "base/path_names.h"

#include <string.h>

#include "base/environment.h"

// clang-format off
#define PATHS(X) \
    X(large_allocations) \
    X(host_import) \
    X(copy_offload) \
    X(mutable_lists) \
    X(counter_events) \
    X(list_append) \
    X(in_order_lists)
// clang-format on
#define ROW(name) {#name, offsetof(offze_device_info, has_##name)},
#define IN_TEXT(name) " " #name

static const struct {
    const char *name;
    size_t offset;
} paths[OFZ_PATH_COUNT] = {PATHS(ROW)};

const char *ofz_path_name(size_t path)
{
    return paths[path].name;
}

bool ofz_path_is_taken(const offze_device_info *device, size_t path)
{
    return *(const bool *)((const char *)device + paths[path].offset);
}

static offze_status disable(offze_device_info *device, const char *name, size_t length)
{
    for (size_t path = 0; path < OFZ_PATH_COUNT; path++)
        if (strlen(paths[path].name) == length && memcmp(paths[path].name, name, length) == 0) {
            *(bool *)((char *)device + paths[path].offset) = false;
            return OFFZE_OK;
        }
    return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT,
                    "OFFZE_DISABLE has \"%.*s\", which is none of these:" PATHS(IN_TEXT),
                    (int)length, name);
}

offze_status ofz_paths_disable(offze_device_info *device)
{
    static const char separators[] = ", ";
    const char *next = ofz_env_text(OFZ_ENV_DISABLE);
    while (next && *(next += strspn(next, separators))) {
        size_t length = strcspn(next, separators);
        OFZ_TRY(disable(device, next, length));
        next += length;
    }
    return OFFZE_OK;
}
