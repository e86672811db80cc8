#include "runtime/device/discovery.h"

#include <stdio.h>
#include <string.h>

#include "image/bundle.h"
#include "runtime/api_checks.h"

enum { MAX_DRIVERS = 16, MAX_DEVICES = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ofz_source sources[OFZ_SOURCE_COUNT];

static const struct {
    const char *name, *lacks;
} about[] = {
    [OFZ_SOURCE_LOADER] = {"loader", "no Level Zero driver with a device is installed"},
    [OFZ_SOURCE_CUDA] = {"cuda", "there is no NVIDIA GPU, or no libcuda"},
    [OFZ_SOURCE_CPU] = {"cpu", "there is no OpenCL runtime for the CPU, such as PoCL"},
};

bool ofz_loader_has_other_drivers(void)
{
    const char *drivers = getenv("ZE_ENABLE_ALT_DRIVERS");
    return drivers && drivers[0];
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

static offze_status add_drivers(ofz_source *source)
{
    const ofz_ze *ze = &source->library.ze;
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t count = 0;
    OFZ_TRY(OFZ_ZE(ze, zeDriverGet, &count, NULL));
    count = OFZ_MIN(count, MAX_DRIVERS);
    OFZ_TRY(OFZ_ZE(ze, zeDriverGet, &count, drivers));
    OFZ_TRY(ofz_vector_reserve(&source->contexts, count));
    for (uint32_t i = 0; i < count; i++) {
        ofz_context *context = malloc(sizeof *context);
        if (!context)
            return ofz_out_of_memory();
        source->contexts.items[source->contexts.count++] = context;
        OFZ_TRY(ofz_context_describe(context, ze, drivers[i]));
        context->wraps_handles = count > 1;
        if (source != &sources[OFZ_SOURCE_LOADER] && loader_has(context))
            return ofz_fail(OFFZE_ERROR_NO_DEVICE, "its devices come through the loader");
        OFZ_TRY(add_devices(source, context));
    }
    return source->devices.count ? OFFZE_OK : ofz_fail(OFFZE_ERROR_NO_DEVICE, "it has no devices");
}

static void forget_drivers(ofz_source *source)
{
    OFZ_EACH (device, &source->devices)
        ofz_device_destroy(*device);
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
    if (id != OFZ_SOURCE_LOADER && ofz_loader_has_other_drivers())
        OFZ_TRY(open_source(OFZ_SOURCE_LOADER));
    OFZ_TRY(ofz_watch_for_fork());

    offze_status status = id == OFZ_SOURCE_LOADER
                              ? ofz_ze_open_loader(&source->library)
                              : ofz_ze_open_bundled(&source->library, about[id].name);
    if (status == OFFZE_OK)
        status = add_drivers(source);
    else if (source->library.path)
        ofz_error_prefix("%s", about[id].lacks);
    if (status != OFFZE_OK)
        forget_drivers(source);
    /* Any other failure may pass, and must not send the user to another device unnoticed. */
    if (status != OFFZE_OK && status != OFFZE_ERROR_NO_DEVICE)
        return status;

    OFZ_EACH (device, &source->devices)
        set_selectors(*device);
    source->info = (offze_driver_info){
        .name = about[id].name,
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

offze_status ofz_source_open(ofz_source_id id, const ofz_source **source)
{
    OFZ_TRY(ofz_check_process());
    ofz_error before; /* an absent driver is not the caller's failure */
    ofz_error_save(&before);
    pthread_mutex_lock(&lock);
    offze_status status = open_source(id);
    pthread_mutex_unlock(&lock);
    if (status == OFFZE_OK)
        ofz_error_raise(&before);
    *source = &sources[id];
    return status;
}

const offze_driver_info *offze_driver_get_info(size_t index)
{
    const ofz_source *source;
    if (index >= OFZ_SOURCE_COUNT || ofz_source_open((ofz_source_id)index, &source) != OFFZE_OK)
        return NULL;
    return &source->info;
}
