#include "raw.h"

#include <libgen.h>

#include "image/bundle.h"

bool breaking;
ze_driver_handle_t driver;
ze_context_handle_t context;
ze_device_handle_t devices[8], device;
uint32_t device_count = COUNT_OF(devices), compute_ordinal, copy_ordinal;

static const char *program_folder(void)
{
    static char self[PATH_MAX];
    memset(self, 0, sizeof self);
    require(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    return dirname(self);
}

ze_result_t start_loader(void)
{
    setenv("ZE_ENABLE_ALT_DRIVERS", text_of("%s/../lib/offze/libze_offze_cpu.so", program_folder()),
           1);
    return zeInit(0);
}

void open_device(void)
{
    OK(start_loader());
    OK(zeDriverGet(&(uint32_t){1}, &driver));
    OK(zeDeviceGet(driver, &device_count, devices));
    device = devices[0];
    OK(zeContextCreate(driver, &(ze_context_desc_t){.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC},
                       &context));
    ze_command_queue_group_properties_t first = {
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    OK(zeDeviceGetCommandQueueGroupProperties(device, &(uint32_t){1}, &first));
    copy_ordinal = (first.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0;
    compute_ordinal = !copy_ordinal;
}

int *new_ints(ze_memory_type_t type)
{
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void *memory;
    OK(type == ZE_MEMORY_TYPE_DEVICE ? zeMemAllocDevice(context, &desc, BYTES, 0, device, &memory)
       : type == ZE_MEMORY_TYPE_HOST
           ? zeMemAllocHost(context, &host, BYTES, 0, &memory)
           : zeMemAllocShared(context, &desc, &host, BYTES, 0, device, &memory));
    return type == ZE_MEMORY_TYPE_DEVICE ? memory : memset(memory, 0, BYTES);
}

ze_command_list_handle_t new_immediate_list(ze_command_queue_desc_t desc)
{
    ze_command_list_handle_t list;
    desc.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC;
    OK(zeCommandListCreateImmediate(context, device, &desc, &list));
    return list;
}

ze_command_list_handle_t new_list(void)
{
    return new_immediate_list((ze_command_queue_desc_t){
        .ordinal = compute_ordinal, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS});
}

ze_command_list_handle_t new_regular_list(uint32_t ordinal)
{
    const ze_command_list_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                         .commandQueueGroupOrdinal = ordinal};
    ze_command_list_handle_t list;
    OK(zeCommandListCreate(context, device, &desc, &list));
    return list;
}

ze_command_queue_handle_t new_queue(void)
{
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .ordinal = compute_ordinal};
    ze_command_queue_handle_t queue;
    OK(zeCommandQueueCreate(context, device, &desc, &queue));
    return queue;
}

ze_fence_handle_t new_fence(ze_command_queue_handle_t queue)
{
    ze_fence_handle_t fence;
    OK(zeFenceCreate(queue, &(ze_fence_desc_t){.stype = ZE_STRUCTURE_TYPE_FENCE_DESC}, &fence));
    return fence;
}

ze_event_pool_handle_t new_pool(ze_event_pool_flags_t flags)
{
    const ze_event_pool_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .flags = flags, .count = 2};
    ze_event_pool_handle_t pool;
    OK(zeEventPoolCreate(context, &desc, 0, NULL, &pool));
    return pool;
}

ze_event_handle_t new_event_in(ze_event_pool_handle_t pool, ze_event_scope_flags_t scope)
{
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = scope};
    ze_event_handle_t event;
    OK(zeEventCreate(pool, &desc, &event));
    return event;
}

ze_event_handle_t new_event(ze_event_scope_flags_t scope)
{
    return new_event_in(new_pool(ZE_EVENT_POOL_FLAG_HOST_VISIBLE), scope);
}

static ze_module_desc_t desc_of(const offze_image *image)
{
    bool is_native = image->format == OFFZE_IMAGE_NATIVE;
    return (ze_module_desc_t){.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                              .format =
                                  is_native ? ZE_MODULE_FORMAT_NATIVE : ZE_MODULE_FORMAT_IL_SPIRV,
                              .inputSize = image->size,
                              .pInputModule = image->bytes};
}

/* Without an image for `backend`, this is the SPIR-V. */
static const offze_image *image_for(offze_backend backend, bool with_doubles)
{
    static ofz_bundle bundles[2];
    static void *files[2];
    ofz_bundle *bundle = &bundles[with_doubles];
    void **bytes = &files[with_doubles];
    size_t size;
    if (!*bytes) {
        const char *path = text_of("%s/test_strict.data/%s.offze", program_folder(),
                                   with_doubles ? "doubles" : "kernels");
        require(ofz_bundle_load_file(path, bytes, &size) == OFFZE_OK);
        require(ofz_bundle_read(*bytes, size, bundle) == OFFZE_OK);
    }
    OFZ_EACH (image, &bundle->images)
        if (image->backend == backend)
            return image;
    return bundle->images.items;
}

ze_module_desc_t spirv_desc(bool with_doubles)
{
    return desc_of(image_for(OFFZE_BACKEND_GENERIC, with_doubles));
}

ze_kernel_handle_t new_kernel_of(ze_module_handle_t module, const char *name)
{
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    OK(zeKernelCreate(module, &desc, &kernel));
    if (strcmp(name, "in_pairs") != 0)
        OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
    return kernel;
}

ze_kernel_handle_t new_kernel(const char *name)
{
    static ze_module_handle_t module;
    const ze_module_desc_t desc = desc_of(image_for(OFFZE_BACKEND_CPU, false));
    if (!module)
        OK(zeModuleCreate(context, device, &desc, &module, NULL));
    return new_kernel_of(module, name);
}

ze_result_t set_pointer(ze_kernel_handle_t kernel, uint32_t index, const void *pointer)
{
    return zeKernelSetArgumentValue(kernel, index, sizeof pointer, &pointer);
}

void set_int(ze_kernel_handle_t kernel, uint32_t index, int value)
{
    const int padded[2] = {value};
    OK(zeKernelSetArgumentValue(kernel, index, sizeof value, padded));
}

ze_result_t launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel, uint32_t items,
                   ze_event_handle_t signal)
{
    return zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){items, 1, 1}, signal,
                                           0, NULL);
}

ze_kernel_handle_t append_set(ze_command_list_handle_t list, int *values, uint32_t count, int value)
{
    ze_kernel_handle_t kernel = new_kernel("set");
    OK(set_pointer(kernel, 0, values));
    set_int(kernel, 1, value);
    OK(launch(list, kernel, count, NULL));
    return kernel;
}

void append_fill(ze_command_list_handle_t list, void *to, size_t size, char byte)
{
    OK(zeCommandListAppendMemoryFill(list, to, &byte, 1, size, NO_EVENTS));
}

void append_copy(ze_command_list_handle_t list, int *to, const int *from)
{
    OK(zeCommandListAppendMemoryCopy(list, to, from, BYTES, NO_EVENTS));
}

void append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal)
{
    OK(zeCommandListAppendBarrier(list, signal, 0, NULL));
}

ze_result_t finish(ze_command_list_handle_t list)
{
    ze_event_handle_t done = new_event(HOST_SCOPE);
    append_barrier(list, done);
    return zeEventHostSynchronize(done, FOREVER);
}

int read_back(ze_command_list_handle_t list, const int *value)
{
    int result = 0;
    append_barrier(list, NULL);
    OK(zeCommandListAppendMemoryCopy(list, &result, value, sizeof result, NO_EVENTS));
    OK(finish(list));
    return result;
}
