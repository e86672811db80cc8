#include "runtime/device/staging.h"

enum { SMALLEST_HALF = 256 << 10, ALIGNMENT = 64 };

static void free_half(struct ofz_staging_half *half, const offze_device *device)
{
    if (half->memory)
        device->ze->zeMemFree(device->context->handle, half->memory);
    *half = (struct ofz_staging_half){0};
}

static bool start_afresh(struct ofz_staging_half *half, const offze_device *device, size_t bytes)
{
    half->used = 0;
    if (bytes <= half->capacity)
        return true;
    ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    size_t capacity = OFZ_MAX(2 * bytes, SMALLEST_HALF);
    void *memory;
    free_half(half, device);
    if (device->ze->zeMemAllocHost(device->context->handle, &desc, capacity, ALIGNMENT, &memory) !=
        ZE_RESULT_SUCCESS)
        return false;
    *half = (struct ofz_staging_half){.memory = memory, .capacity = capacity};
    return true;
}

char *ofz_staging_take(ofz_staging *staging, const offze_device *device, size_t bytes,
                       uint64_t sequence, uint64_t completed)
{
    struct ofz_staging_half *half = &staging->halves[staging->current];
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > half->capacity - half->used) {
        half = &staging->halves[!staging->current];
        if (half->last_use > completed || !start_afresh(half, device, bytes))
            return NULL;
        staging->current = !staging->current;
    }
    half->last_use = sequence;
    half->used += bytes;
    return half->memory + half->used - bytes;
}

void ofz_staging_destroy(ofz_staging *staging, const offze_device *device)
{
    free_half(&staging->halves[0], device);
    free_half(&staging->halves[1], device);
}
