#include "algorithms/chunks.h"

static size_t narrowest_sub_group(const offze_device_info *device)
{
    size_t narrowest = device->sub_group_size_count ? SIZE_MAX : 1;
    for (uint32_t i = 0; i < device->sub_group_size_count; i++)
        if (device->sub_group_sizes[i] < narrowest)
            narrowest = device->sub_group_sizes[i];
    return narrowest;
}

size_t ofz_call_group_size(const ofz_call *call)
{
    const offze_device_info *device = call->device;
    size_t width = narrowest_sub_group(device);
    size_t size = width == 1 && !device->is_gpu ? 1 : OFZ_MAX_SUB_GROUPS * width;
    while (size > 1 && (size > OFZ_MAX_GROUP_SIZE || size > device->max_group_size))
        size /= 2;
    return size;
}

/* A GPU wants many sub-groups at work. On a CPU, less is not worth waking another thread. */
ofz_chunks ofz_call_cut(const ofz_call *call, size_t count)
{
    size_t share = call->device->is_gpu ? 2048 : 32768;
    return (ofz_chunks){count, share, count ? ofz_divide_up(count, share) : 1};
}

offze_nd_range ofz_call_range_of_groups(const ofz_call *call, size_t groups)
{
    return (offze_nd_range){.struct_size = sizeof(offze_nd_range),
                            .site = call->site,
                            .global = OFFZE_RANGE(groups * ofz_call_group_size(call)),
                            .local = OFFZE_RANGE(ofz_call_group_size(call)),
                            .sealed = true,
                            .label = call->name};
}

offze_nd_range ofz_call_range_for(const ofz_call *call, ofz_chunks chunks)
{
    enum { MAX_GROUPS = 1 << 16 };
    size_t groups =
        ofz_divide_up(chunks.number * narrowest_sub_group(call->device), ofz_call_group_size(call));
    return ofz_call_range_of_groups(call, groups < MAX_GROUPS ? groups : MAX_GROUPS);
}
