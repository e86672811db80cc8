#include "fixture.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

enum { SKIPPED = 77, MAX_OBJECTS = 256 };

test_setting the;

/* In the order in which they are released. */
typedef enum { LIST, FENCE, QUEUE, EVENT, POOL, KERNEL, MODULE, MEMORY, KIND_COUNT } object_kind;

static struct {
    void *handles[MAX_OBJECTS];
    size_t count;
} kept[KIND_COUNT];

static void *keep(object_kind kind, void *handle)
{
    if (kept[kind].count == MAX_OBJECTS)
        fail_now("a test may have %d objects of a kind", MAX_OBJECTS);
    kept[kind].handles[kept[kind].count++] = handle;
    return handle;
}

static ze_result_t release(object_kind kind, void *handle)
{
    switch (kind) {
    case LIST:
        return zeCommandListDestroy(handle);
    case FENCE:
        return zeFenceDestroy(handle);
    case QUEUE:
        return zeCommandQueueDestroy(handle);
    case EVENT:
        return zeEventDestroy(handle);
    case POOL:
        return zeEventPoolDestroy(handle);
    case KERNEL:
        return zeKernelDestroy(handle);
    case MODULE:
        return zeModuleDestroy(handle);
    default:
        return zeMemFree(the.context, handle);
    }
}

int release_objects(void **state)
{
    int failures = 0;
    (void)state;
    for (object_kind kind = 0; kind < KIND_COUNT; kind++)
        while (kept[kind].count > 0)
            failures += release(kind, kept[kind].handles[--kept[kind].count]) != ZE_RESULT_SUCCESS;
    return failures;
}

void *new_memory(ze_memory_type_t type, size_t size)
{
    const ze_device_mem_alloc_desc_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void *pointer;
    if (type == ZE_MEMORY_TYPE_DEVICE) {
        assert_ze(zeMemAllocDevice(the.context, &device, size, 0, the.device, &pointer));
        return keep(MEMORY, pointer);
    }
    if (type == ZE_MEMORY_TYPE_HOST)
        assert_ze(zeMemAllocHost(the.context, &host, size, 0, &pointer));
    else
        assert_ze(zeMemAllocShared(the.context, &device, &host, size, 0, the.device, &pointer));
    return memset(keep(MEMORY, pointer), 0, size);
}

static const ze_command_queue_desc_t queue_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                                   .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};

ze_command_list_handle_t new_immediate_list(void)
{
    ze_command_list_handle_t list;
    assert_ze(zeCommandListCreateImmediate(the.context, the.device, &queue_desc, &list));
    return keep(LIST, list);
}

ze_command_list_handle_t new_regular_list(void)
{
    const ze_command_list_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
    ze_command_list_handle_t list;
    assert_ze(zeCommandListCreate(the.context, the.device, &desc, &list));
    return keep(LIST, list);
}

ze_command_queue_handle_t new_queue(void)
{
    ze_command_queue_handle_t queue;
    assert_ze(zeCommandQueueCreate(the.context, the.device, &queue_desc, &queue));
    return keep(QUEUE, queue);
}

ze_fence_handle_t new_fence(ze_command_queue_handle_t queue, ze_fence_flags_t flags)
{
    const ze_fence_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_FENCE_DESC, .flags = flags};
    ze_fence_handle_t fence;
    assert_ze(zeFenceCreate(queue, &desc, &fence));
    return keep(FENCE, fence);
}

ze_event_handle_t new_event(ze_event_pool_flags_t flags)
{
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = flags | ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                  .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                  .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    assert_ze(zeEventPoolCreate(the.context, &pool_desc, 0, NULL, &pool));
    assert_ze(zeEventCreate(keep(POOL, pool), &desc, &event));
    return keep(EVENT, event);
}

ze_kernel_handle_t new_kernel(ze_module_handle_t module, const char *name)
{
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    assert_ze(zeKernelCreate(module, &desc, &kernel));
    return keep(KERNEL, kernel);
}

static ze_result_t create_module(ze_module_format_t format, image code,
                                 const ze_module_constants_t *constants, ze_module_handle_t *module,
                                 ze_module_build_log_handle_t *log)
{
    const ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                   .format = format,
                                   .inputSize = code.size,
                                   .pInputModule = code.bytes,
                                   .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required",
                                   .pConstants = constants};
    return zeModuleCreate(the.context, the.device, &desc, module, log);
}

ze_result_t try_module(ze_module_format_t format, image code,
                       const ze_module_constants_t *constants, ze_module_handle_t *module,
                       char log[256])
{
    ze_module_build_log_handle_t handle = NULL;
    ze_result_t result = create_module(format, code, constants, module, log ? &handle : NULL);
    if (result == ZE_RESULT_SUCCESS)
        keep(MODULE, *module);
    if (log) {
        assert_ze(zeModuleBuildLogGetString(handle, &(size_t){256}, log));
        assert_ze(zeModuleBuildLogDestroy(handle));
    }
    return result;
}

/* A loader that wraps handles reads 8 bytes of every value. */
void set_bytes(ze_kernel_handle_t kernel, uint32_t index, const void *value, size_t size)
{
    uint64_t padded = 0;
    if (size < sizeof padded)
        value = memcpy(&padded, value, size);
    assert_ze(zeKernelSetArgumentValue(kernel, index, size, value));
}

void finish(ze_command_list_handle_t list)
{
    ze_event_handle_t done = new_event(0);
    assert_ze(zeCommandListAppendBarrier(list, done, 0, NULL));
    assert_ze(zeEventHostSynchronize(done, FOREVER));
}

void run(ze_kernel_handle_t kernel, uint32_t group_count)
{
    ze_command_list_handle_t list = new_immediate_list();
    const ze_group_count_t groups = {group_count, 1, 1};
    assert_ze(zeCommandListAppendLaunchKernel(list, kernel, &groups, NO_EVENTS));
    finish(list);
}

void append_step(ze_command_list_handle_t list, ze_kernel_handle_t kernel, uint32_t *value,
                 uint32_t term, ze_event_handle_t signal, ze_event_handle_t wait)
{
    const ze_group_count_t one = {1, 1, 1};
    set_argument(kernel, 0, value);
    set_argument(kernel, 1, term);
    assert_ze(zeCommandListAppendLaunchKernel(list, kernel, &one, signal, wait != NULL,
                                              wait ? &wait : NULL));
}

static const char *beside_program(const char *format, const char *name)
{
    static char path[sizeof the.driver_path];
    char program[sizeof path / 2] = "", relative[256];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        abort();
    snprintf(relative, sizeof relative, format, name);
    snprintf(path, sizeof path, "%s/%s", dirname(program), relative);
    return path;
}

static image read_image(const char *suffix)
{
    enum { CAPACITY = 1 << 22 };
    FILE *file = fopen(beside_program("test_driver.data/kernels.%s", suffix), "rb");
    if (!file)
        return (image){0};
    image code = {malloc(CAPACITY), 0};
    if (code.bytes)
        code.size = fread(code.bytes, 1, CAPACITY, file);
    fclose(file);
    return code;
}

static int give_up(int status, const char *reason)
{
    printf("%s: %s\n", status == SKIPPED ? "skipped" : "failed", reason);
    return status;
}

static int start_loader(bool beside_another)
{
    char drivers[2 * sizeof the.driver_path];
    snprintf(the.driver_path, sizeof the.driver_path, "%s",
             beside_program("../lib/offze/libze_offze_%s.so", the.backend));
    if (access(the.driver_path, R_OK) != 0)
        return give_up(SKIPPED, "this driver was not built");
    snprintf(drivers, sizeof drivers, "%s%s%s", the.driver_path, beside_another ? "," : "",
             beside_another ? beside_program("test_driver.data/libze_second_%s.so", the.backend)
                            : "");
    setenv("ZE_ENABLE_ALT_DRIVERS", drivers, 1);
    unsetenv("OFFZE_STRICT"); /* a driver of its own, with its own suite */

    ze_driver_handle_t found[3];
    uint32_t count = 3, one = 1;
    if (zeInit(0) != ZE_RESULT_SUCCESS || zeDriverGet(&count, found) != ZE_RESULT_SUCCESS)
        return give_up(EXIT_FAILURE, "the driver found no device");
    if (count != 1U + beside_another)
        return give_up(EXIT_FAILURE, "the loader has the wrong number of drivers");
    the.driver = found[0];
    const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    return zeDeviceGet(the.driver, &one, &the.device) != ZE_RESULT_SUCCESS ||
           zeContextCreate(the.driver, &desc, &the.context) != ZE_RESULT_SUCCESS;
}

int open_driver(bool beside_another)
{
    const char *wanted = getenv("OFFZE_DEVICE");
    bool is_cuda = wanted && strncmp(wanted, "cuda", 4) == 0;
    if (!is_cuda && wanted && *wanted && strncmp(wanted, "cpu", 3) != 0)
        return give_up(SKIPPED, "OFFZE_DEVICE names neither of the bundled drivers");
    the.backend = is_cuda ? "cuda" : "cpu";
    the.has_company = beside_another;
    int status = start_loader(beside_another);
    if (status != 0)
        return status;
    the.spirv = read_image("generic");
    the.native = read_image(the.backend);
    the.foreign = read_image(is_cuda ? "cpu" : "cuda");
    if (create_module(ZE_MODULE_FORMAT_NATIVE, the.native, NULL, &the.module, NULL) !=
            ZE_RESULT_SUCCESS &&
        create_module(ZE_MODULE_FORMAT_IL_SPIRV, the.spirv, NULL, &the.module, NULL) !=
            ZE_RESULT_SUCCESS)
        return give_up(EXIT_FAILURE, "the driver takes neither the native image nor the SPIR-V");
    return 0;
}

int close_driver(void)
{
    free(the.spirv.bytes);
    free(the.native.bytes);
    free(the.foreign.bytes);
    return zeModuleDestroy(the.module) != ZE_RESULT_SUCCESS ||
           zeContextDestroy(the.context) != ZE_RESULT_SUCCESS;
}
