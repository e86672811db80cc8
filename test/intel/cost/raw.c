#include "raw.h"

#include <dlfcn.h>
#include <stdio.h>

offze_ze_device handles;

void fail_ze(const char *call, ze_result_t result)
{
    char code[16];
    snprintf(code, sizeof code, "0x%x", result);
    give_up(call, code);
}

/* The loader that the program is linked with may be older than the one that it runs with. */
void *find(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        give_up(name, "the loader is too old to have it");
    return function;
}

/* It is built here, so that its kernels lack the hidden parameters that offze adds. */
static ze_module_handle_t get_module(void)
{
    static ze_module_handle_t module;
    offze_device *device;
    offze_program *program;
    const offze_image *spirv;
    if (module)
        return module;
    CHECK(offze_device_select(NULL, &device));
    CHECK(offze_device_get_ze(device, &handles));
    CHECK(step_get_program(&program));
    CHECK(offze_program_get_image(program, 0, &spirv));
    const ze_module_desc_t desc = {ZE_STRUCTURE_TYPE_MODULE_DESC, .inputSize = spirv->size,
                                   .pInputModule = spirv->bytes};
    CHECK_ZE(zeModuleCreate(handles.context, handles.device, &desc, &module, NULL));
    return module;
}

void *new_array(void)
{
    const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    void *array;
    CHECK_ZE(zeMemAllocDevice(handles.context, &desc, MOST_ITEMS * sizeof(uint32_t), 0,
                              handles.device, &array));
    return array;
}

ze_kernel_handle_t new_kernel(const char *name, uint32_t width, uint32_t height,
                              uint32_t array_count)
{
    const ze_kernel_desc_t desc = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    CHECK_ZE(zeKernelCreate(get_module(), &desc, &kernel));
    CHECK_ZE(zeKernelSetGroupSize(kernel, width, height, 1));
    for (uint32_t i = 0; i < array_count; i++)
        CHECK_ZE(zeKernelSetArgumentValue(kernel, i, sizeof(void *), &(void *){new_array()}));
    return kernel;
}

/* On Intel's GPUs the first group of queues is the one that computes. */
ze_command_list_handle_t new_immediate_list(void)
{
    const ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .flags = OFZ_ZE_QUEUE_FLAG_IN_ORDER,
                                          .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_handle_t list;
    CHECK_ZE(zeCommandListCreateImmediate(handles.context, handles.device, &desc, &list));
    return list;
}

ze_event_handle_t new_event(ze_event_scope_flags_t scope)
{
    const ofz_ze_counter_event_desc desc = {
        .stype = OFZ_ZE_STYPE_COUNTER_EVENT_DESC,
        .flags = OFZ_ZE_COUNTER_EVENT_IMMEDIATE | (scope ? OFZ_ZE_COUNTER_EVENT_HOST_VISIBLE : 0),
        .signal = scope};
    ofz_zeEventCounterBasedCreate *create = FIND(zeEventCounterBasedCreate);
    ze_event_handle_t event;
    CHECK_ZE(create(handles.context, handles.device, &desc, &event));
    return event;
}
