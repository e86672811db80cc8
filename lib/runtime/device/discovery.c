#include "runtime/device/discovery.h"

#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "image/bundle.h"
#include "runtime/api_checks.h"

enum { MAX_DRIVERS = 16, MAX_DEVICES = 256 };

static ofz_lock lock = OFZ_LOCK(DISCOVERY); /* guards these two */
static ofz_source sources[OFZ_SOURCE_COUNT];
static OFZ_VECTOR(offze_device *) adopted;

static const char *const names[] = {
    [OFZ_SOURCE_LOADER] = "loader", [OFZ_SOURCE_CUDA] = "cuda", [OFZ_SOURCE_CPU] = "cpu"};

bool ofz_discovery_has_other_drivers(void)
{
    return ofz_env_text(OFZ_ENV_ZE_ENABLE_ALT_DRIVERS) != NULL;
}

static bool loader_has(const ofz_context *context)
{
    OFZ_EACH (known, &sources[OFZ_SOURCE_LOADER].contexts)
        if (memcmp(&(*known)->uuid, &context->uuid, sizeof context->uuid) == 0)
            return true;
    return false;
}

static offze_status add_devices(ofz_source *source, ofz_context *context)
{
    ze_device_handle_t handles[MAX_DEVICES];
    uint32_t count = 0; /* asked first: Intel's driver does not lower one that is too large */
    OFZ_TRY(OFZ_ZE(context->ze, zeDeviceGet, context->driver, &count, NULL));
    count = OFZ_MIN(count, MAX_DEVICES);
    OFZ_TRY(OFZ_ZE(context->ze, zeDeviceGet, context->driver, &count, handles));
    OFZ_TRY(ofz_vector_reserve(&source->devices, count));
    for (uint32_t i = 0; i < count; i++) {
        offze_device *device;
        OFZ_TRY(ofz_device_create(context, handles[i], &device));
        if (device)
            source->devices.items[source->devices.count++] = device;
    }
    return OFFZE_OK;
}

static void forget_devices_after(ofz_source *source, size_t kept)
{
    while (source->devices.count > kept)
        ofz_device_destroy(source->devices.items[--source->devices.count]);
}

static offze_status add_driver(ofz_source *source, ze_driver_handle_t driver)
{
    ofz_context *context = malloc(sizeof *context);
    if (!context)
        return ofz_out_of_memory();
    size_t devices_before = source->devices.count;
    offze_status status = ofz_context_describe(context, &source->library.ze, driver,
                                               ofz_ze_unwrap_driver(&source->library, driver));
    if (status == OFFZE_OK && source != &sources[OFZ_SOURCE_LOADER] && loader_has(context))
        status = ofz_fail(OFFZE_ERROR_NO_DEVICE, "its devices come through the loader");
    if (status == OFFZE_OK)
        status = add_devices(source, context);
    if (status == OFFZE_OK)
        status = ofz_vector_push(&source->contexts, context);
    if (status != OFFZE_OK) {
        forget_devices_after(source, devices_before);
        free(context);
    }
    return status;
}

/* The driver of another kind of device, such as an NPU, may stand beside the GPU's and refuse what
 * is asked here. So a driver's error counts only if no driver gives a device. */
static offze_status add_drivers(ofz_source *source)
{
    const ofz_ze *ze = &source->library.ze;
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(ze, zeDriverGet, &count, NULL));
    count = OFZ_MIN(count, MAX_DRIVERS);
    OFZ_TRY(OFZ_ZE(ze, zeDriverGet, &count, drivers));
    offze_status failure = ofz_fail(OFFZE_ERROR_NO_DEVICE, "it has no devices");
    for (uint32_t i = 0; i < count; i++) {
        offze_status status = add_driver(source, drivers[i]);
        if (status == OFFZE_ERROR_OUT_OF_MEMORY)
            return status;
        if (status != OFFZE_OK)
            failure = status;
    }
    if (source->devices.count)
        return OFFZE_OK;
    bool is_for_others = failure == OFFZE_ERROR_UNSUPPORTED ||
                         offze_last_error()->ze_result == ZE_RESULT_ERROR_UNINITIALIZED;
    return is_for_others ? ofz_fail(OFFZE_ERROR_NO_DEVICE, "%s", offze_last_error()->message)
                         : failure;
}

static void forget_drivers(ofz_source *source)
{
    forget_devices_after(source, 0);
    OFZ_EACH (context, &source->contexts)
        free(*context);
    ofz_vector_free(&source->devices);
    ofz_vector_free(&source->contexts);
}

/* How many devices a selector of this device's kind meets before it. */
static size_t index_among_its_kind(const offze_device *device)
{
    size_t index = 0;
    for (const ofz_source *source = sources; source < sources + OFZ_SOURCE_COUNT; source++)
        OFZ_EACH (other, &source->devices) {
            if (*other == device)
                return index;
            index += device->info.backend ? (*other)->info.backend == device->info.backend
                                          : (*other)->info.is_gpu;
        }
    return index;
}

static void set_selectors(offze_device *device)
{
    if (!device->info.backend && !device->info.is_gpu)
        return;
    const char *kind = device->info.backend ? ofz_backend_name(device->info.backend) : "gpu";
    unsigned index = (unsigned)index_among_its_kind(device);
    snprintf(device->selector, sizeof device->selector, "%s:%u", kind, index);
    for (unsigned i = 0; i < device->info.sub_device_count; i++)
        snprintf(device->sub_devices[i]->selector, sizeof device->selector, "%s:%u.%u", kind, index,
                 i);
}

static offze_status open_source(ofz_source_id id)
{
    ofz_source *source = &sources[id];
    if (source->opened)
        return OFFZE_OK;
    if (id != OFZ_SOURCE_LOADER && ofz_discovery_has_other_drivers())
        OFZ_TRY(open_source(OFZ_SOURCE_LOADER));
    OFZ_TRY(ofz_env_check_switches());
    OFZ_TRY(ofz_watch_for_fork());

    offze_status status = id == OFZ_SOURCE_LOADER
                              ? ofz_ze_open_loader(&source->library)
                              : ofz_ze_open_bundled(&source->library, names[id]);
    if (status == OFFZE_OK)
        status = add_drivers(source);
    if (status != OFFZE_OK)
        forget_drivers(source);
    /* Any other failure may pass, and must not send the user to another device unnoticed. */
    if (status != OFFZE_OK && status != OFFZE_ERROR_NO_DEVICE)
        return status;

    OFZ_EACH (device, &source->devices)
        set_selectors(*device);
    source->info = (offze_driver_info){
        .name = names[id],
        .path = source->library.path ? source->library.path : "",
        .device_count = source->devices.count,
    };
    if (status != OFFZE_OK) {
        snprintf(source->problem, sizeof source->problem, "%s", offze_last_error()->message);
        source->info.problem = source->problem;
    }
    source->opened = true;
    return OFFZE_OK;
}

offze_status ofz_discovery_open(ofz_source_id id, const ofz_source **source)
{
    OFZ_TRY(ofz_check_handle(NULL));
    ofz_error before; /* an absent driver is not the caller's failure */
    ofz_error_save(&before);
    ofz_lock_take(&lock);
    offze_status status = open_source(id);
    ofz_lock_release(&lock);
    if (status == OFFZE_OK)
        ofz_error_raise(&before);
    *source = &sources[id];
    return status;
}

const offze_driver_info *offze_driver_get_info(size_t index)
{
    const ofz_source *source;
    if (index >= OFZ_SOURCE_COUNT || ofz_discovery_open((ofz_source_id)index, &source) != OFFZE_OK)
        return NULL;
    return &source->info;
}

static offze_device *find_below(offze_device *device, const offze_ze_device *handles,
                                bool same_context)
{
    if (device->context->driver == handles->driver && device->handle == handles->device &&
        (!same_context || device->context->handle == handles->context))
        return device;
    offze_device *found = NULL;
    for (size_t i = 0; i < device->info.sub_device_count && !found; i++)
        found = find_below(device->sub_devices[i], handles, same_context);
    return found;
}

/* The library's own device with these handles, in whatever context. */
static offze_status find_own(const offze_ze_device *handles, offze_device **device)
{
    for (ofz_source_id id = 0; id < OFZ_SOURCE_COUNT; id++) {
        const ofz_source *source;
        OFZ_TRY(ofz_discovery_open(id, &source));
        OFZ_EACH (root, &source->devices)
            if ((*device = find_below(*root, handles, false)))
                return OFFZE_OK;
    }
    return ofz_fail(OFFZE_ERROR_NO_DEVICE, "no known driver %p has a device %p",
                    (void *)handles->driver, (void *)handles->device);
}

static offze_status create_in_context(const offze_device *own, ze_context_handle_t handle,
                                      offze_device **device)
{
    ofz_context *context = malloc(sizeof *context);
    if (!context)
        return ofz_out_of_memory();
    offze_status status = ofz_context_describe(context, own->ze, own->context->driver,
                                               own->context->unwrapped_driver);
    context->handle = handle;
    if (status == OFFZE_OK)
        status = ofz_device_create(context, own->handle, device);
    if (status != OFFZE_OK)
        free(context);
    return status;
}

static offze_status find_or_adopt(offze_device *own, const offze_ze_device *handles,
                                  offze_device **device)
{
    offze_device *found = find_below(own, handles, true);
    OFZ_EACH (other, &adopted)
        found = found ? found : find_below(*other, handles, true);
    if (!found) {
        OFZ_TRY(ofz_vector_reserve(&adopted, 1));
        OFZ_TRY(create_in_context(own, handles->context, &found));
        adopted.items[adopted.count++] = found;
    }
    *device = found;
    return OFFZE_OK;
}

offze_status ofz_discovery_adopt(const offze_ze_device *handles, offze_device **device)
{
    offze_device *own;
    OFZ_TRY(find_own(handles, &own));
    ofz_lock_take(&lock);
    offze_status status = find_or_adopt(own, handles, device);
    ofz_lock_release(&lock);
    return status;
}
