#include <pthread.h>

#include "base/guest.h"
#include "driver/common/device.h"
#include "driver/common/entry_points.h"
#include "driver/common/memory.h"
#include "driver/common/result.h"
#include "driver/common/work/list.h"
#include "driver/common/work/monitor.h"

enum { MAX_EXTENSIONS = 8 };

static ofz_error why_no_device;

static void discover(void)
{
    static ofz_device_description found[OFZ_MAX_DEVICES];
    uint32_t count = 0;
    ofz_core_monitor_init();
    ofz_host_state host;
    ofz_guest_enter(&host);
    offze_status status = ofz_driver_backend.discover(found, &count);
    ofz_guest_leave(&host);
    if (status != OFFZE_OK) {
        ofz_error_save(&why_no_device);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        ofz_the_driver.devices[i].is = found[i];
    ofz_the_driver.device_count = count;
}

static ze_result_t init(ze_init_flags_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
    if (ofz_the_driver.device_count == 0) {
        ofz_error_raise(&why_no_device);
        return ZE_RESULT_ERROR_UNINITIALIZED;
    }
    bool is_gpu = ofz_the_driver.devices[0].is.type == ZE_DEVICE_TYPE_GPU;
    OFZ_ZE_CHECK(flags == 0 || (is_gpu && (flags & ZE_INIT_FLAG_GPU_ONLY)), UNINITIALIZED);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get(uint32_t *count, ze_driver_handle_t *drivers)
{
    OFZ_ZE_CHECK(count, INVALID_NULL_POINTER);
    if (ofz_items_to_write(count, drivers, ofz_the_driver.device_count > 0))
        drivers[0] = &ofz_the_driver;
    return ZE_RESULT_SUCCESS;
}

/* The newest version that any function of the drivers' subset comes from. */
static ze_result_t get_api_version(ofz_driver *driver, ze_api_version_t *version)
{
    OFZ_ZE_REQUIRE(driver, version);
    *version = OFZ_ZE_RECENT_VERSION;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ofz_driver *driver, ze_driver_properties_t *properties)
{
    OFZ_ZE_REQUIRE(driver, properties);
    OFZ_ZE_ANSWER(properties, .uuid = ofz_driver_backend.uuid,
                  .driverVersion =
                      OFFZE_VERSION_MAJOR << 24 | OFFZE_VERSION_MINOR << 16 | OFFZE_VERSION_PATCH);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_ipc_properties(ofz_driver *driver, ze_driver_ipc_properties_t *properties)
{
    OFZ_ZE_REQUIRE(driver, properties);
    properties->flags = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(ofz_driver *driver, uint32_t *count,
                                  ze_driver_extension_properties_t *extensions)
{
    ze_driver_extension_properties_t all[MAX_EXTENSIONS] = {
        {ZE_GLOBAL_OFFSET_EXP_NAME, ZE_GLOBAL_OFFSET_EXP_VERSION_1_0},
        {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_RELAXED_ALLOCATION_LIMITS_EXP_VERSION_1_0},
        {OFZ_ZE_APPEND_LISTS_EXTENSION, ZE_MAKE_VERSION(1, 0)},
        {OFZ_ZE_MUTABLE_LIST_EXTENSION, ZE_MAKE_VERSION(1, 0)},
        {OFZ_ZE_WIDE_GLOBAL_SIZE_EXTENSION, ZE_MAKE_VERSION(1, 0)},
    };
    OFZ_ZE_REQUIRE(driver, count);
    size_t available = 0;
    while (all[available].version)
        available++;
    if (ofz_driver_backend.specializes_native_images)
        all[available++] = (ze_driver_extension_properties_t){
            OFZ_ZE_NATIVE_SPECIALIZATION_EXTENSION, ZE_MAKE_VERSION(1, 0)};
    for (uint32_t i = ofz_items_to_write(count, extensions, available); i-- > 0;)
        extensions[i] = all[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extension_function(ofz_driver *driver, const char *name, void **address)
{
    OFZ_ZE_REQUIRE(driver, name && address);
    if (ofz_driver_backend.stream_lend && strcmp(name, OFZ_ZE_NATIVE_STREAM_FUNCTION) == 0) {
        ofz_zeOffzeCommandListGetNativeStream *function = ofz_core_list_lend_stream;
        memcpy(address, &function, sizeof function);
        return ZE_RESULT_SUCCESS;
    }
    return ofz_give_import_function(name, ofz_core_memory_import, ofz_core_memory_release_import,
                                    address);
}

/* Needs no driver, so that it can say why zeInit found none. */
static ze_result_t get_last_error_description(ofz_driver *driver, const char **text)
{
    (void)driver;
    OFZ_ZE_CHECK(text, INVALID_NULL_POINTER);
    *text = offze_last_error()->message;
    return ZE_RESULT_SUCCESS;
}

void ofz_add_driver_entries(ofz_entry_points *table)
{
    table->ze.Global.pfnInit = init;
    table->ze.Driver.pfnGet = get;
    table->ze.Driver.pfnGetApiVersion = get_api_version;
    table->ze.Driver.pfnGetProperties = get_properties;
    table->ze.Driver.pfnGetIpcProperties = get_ipc_properties;
    table->ze.Driver.pfnGetExtensionProperties = get_extensions;
    table->ze.Driver.pfnGetExtensionFunctionAddress = get_extension_function;
    table->zeDriverGetLastErrorDescription = get_last_error_description;
}
