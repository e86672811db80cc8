#include "driver/strict/strict.h"

#include <pthread.h>
#include <string.h>

#include "base/environment.h"
#include "driver/strict/api/entries.h"
#include "driver/strict/run/engine.h"
#include "driver/strict/state/profile.h"
#include "driver/strict/state/threads.h"
#include "driver/strict/state/topology.h"

static ofz_zeDriverGetLastErrorDescription *real_error_description;
static ze_result_t start_result;

static ze_result_t open_real_device(void)
{
    OFZ_ZE_TRY(ofz_real.ze.Global.pfnInit(0));
    OFZ_ZE_TRY(ofz_real.ze.Driver.pfnGet(&(uint32_t){1}, &ofz_real.driver));
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGet(ofz_real.driver, &(uint32_t){1}, &ofz_real.device));
    ofz_real.properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    ofz_real.compute.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES;
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetProperties(ofz_real.device, &ofz_real.properties));
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetComputeProperties(ofz_real.device, &ofz_real.compute));
    ofz_real.memory.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
    OFZ_ZE_TRY(ofz_real.ze.Device.pfnGetMemoryProperties(ofz_real.device, &(uint32_t){1},
                                                         &ofz_real.memory));
    const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    OFZ_ZE_TRY(ofz_real.ze.Context.pfnCreate(ofz_real.driver, &desc, &ofz_real.context));
    return ofz_strict_start_engine();
}

static ze_result_t start(void)
{
    OFZ_ZE_TRY(ofz_strict_read_profile());
    OFZ_ZE_TRY(ofz_strict_make_devices());
    OFZ_ZE_TRY(ofz_strict_mark_new_threads(open_real_device));
    ofz_strict_open();
    return ZE_RESULT_SUCCESS;
}

static void start_once(void)
{
    start_result = start();
}

static ze_result_t init(ze_init_flags_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    OFZ_ZE_TRY(start_result);
    return ofz_real.ze.Global.pfnInit(flags);
}

static ze_result_t get_api_version(ze_driver_handle_t driver, ze_api_version_t *version)
{
    STRICT_CALL(zeDriverGetApiVersion);
    OFZ_ZE_TRY(ofz_real.ze.Driver.pfnGetApiVersion(driver, version));
    *version = ofz_strict_profile.api_version;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_driver_handle_t driver, ze_driver_properties_t *properties)
{
    STRICT_CALL(zeDriverGetProperties);
    STRICT_STRUCT(properties, DRIVER_PROPERTIES);
    OFZ_ZE_TRY(ofz_real.ze.Driver.pfnGetProperties(driver, properties));
    if (ofz_strict_profile.is_long_term)
        properties->driverVersion = 0x01030000 + 33578;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_ipc_properties(ze_driver_handle_t driver,
                                      ze_driver_ipc_properties_t *properties)
{
    STRICT_CALL(zeDriverGetIpcProperties);
    STRICT_STRUCT(properties, DRIVER_IPC_PROPERTIES);
    return ofz_real.ze.Driver.pfnGetIpcProperties(driver, properties);
}

/* Strict mode takes no more than Intel's driver does, and no extension before the version that
 * brought it. */
static bool is_offered(const char *extension)
{
    if (!strcmp(extension, OFZ_ZE_APPEND_LISTS_EXTENSION) ||
        !strcmp(extension, OFZ_ZE_MUTABLE_LIST_EXTENSION))
        return strict_has_api(9);
    return strcmp(extension, OFZ_ZE_WIDE_GLOBAL_SIZE_EXTENSION) != 0;
}

static ze_result_t get_extensions(ze_driver_handle_t driver, uint32_t *count,
                                  ze_driver_extension_properties_t *extensions)
{
    ze_driver_extension_properties_t all[16];
    uint32_t real_count = OFZ_COUNT(all), offered = 0;
    STRICT_CALL(zeDriverGetExtensionProperties);
    STRICT_REQUIRE(count);
    OFZ_ZE_TRY(ofz_real.ze.Driver.pfnGetExtensionProperties(driver, &real_count, all));
    for (uint32_t i = 0; i < real_count; i++)
        if (is_offered(all[i].name))
            all[offered++] = all[i];
    for (uint32_t i = ofz_items_to_write(count, extensions, offered); i-- > 0;)
        extensions[i] = all[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extension_function(ze_driver_handle_t driver, const char *name,
                                          void **address)
{
    ofz_zeOffzeTitleNextLaunch *title = ofz_strict_title_next_launch;
    STRICT_CALL(zeDriverGetExtensionFunctionAddress);
    STRICT_RULE(driver == ofz_real.driver, INVALID_NULL_HANDLE, "the handle is no driver");
    STRICT_REQUIRE(name);
    STRICT_REQUIRE(address);
    if (strcmp(name, OFZ_ZE_TITLE_FUNCTION) != 0)
        return ofz_strict_give_import_function(name, address);
    memcpy(address, &title, sizeof *address);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_last_error_description(ze_driver_handle_t driver, const char **text)
{
    OFZ_ZE_TRY(real_error_description(driver, text));
    if (*ofz_strict_last_report())
        *text = ofz_strict_last_report();
    return ZE_RESULT_SUCCESS;
}

uint32_t ofz_strict_sub_group_size(void)
{
    return ofz_strict_profile.sub_group_size;
}

void ofz_strict_wrap(ofz_entry_points *table)
{
    if (!ofz_env_is_on(OFZ_ENV_STRICT))
        return;
    ofz_real.ze = table->ze;
    ofz_real.list_synchronize = table->zeCommandListHostSynchronize;
    real_error_description = table->zeDriverGetLastErrorDescription;

    table->ze.Global.pfnInit = init;
    table->ze.Driver.pfnGetApiVersion = get_api_version;
    table->ze.Driver.pfnGetProperties = get_properties;
    table->ze.Driver.pfnGetExtensionProperties = get_extensions;
    table->ze.Driver.pfnGetExtensionFunctionAddress = get_extension_function;
    table->ze.Driver.pfnGetIpcProperties = get_ipc_properties;
    table->zeDriverGetLastErrorDescription = get_last_error_description;
    ofz_strict_wrap_devices(&table->ze);
    ofz_strict_wrap_contexts(&table->ze);
    ofz_strict_wrap_memory(&table->ze);
    ofz_strict_wrap_modules(&table->ze);
    ofz_strict_wrap_kernels(&table->ze);
    ofz_strict_wrap_events(table);
    ofz_strict_wrap_mutations(table);
    ofz_strict_wrap_queues(table);
    ofz_strict_wrap_appends(&table->ze);
    ofz_strict_wrap_transfers(&table->ze);
    ofz_strict_wrap_lists(table);
}
