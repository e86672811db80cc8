/* A driver, what it offers, and the Level Zero context that its devices share. It lives as long as
 * the process. */
#ifndef OFZ_RUNTIME_DEVICE_CONTEXT_H
#define OFZ_RUNTIME_DEVICE_CONTEXT_H

#include <stdatomic.h>

#include "ze/api.h"

typedef struct ofz_context {
    const ofz_ze *ze;
    ze_driver_handle_t driver;
    ze_driver_handle_t unwrapped_driver; /* the same, unless a loader wraps handles */
    ze_driver_uuid_t uuid;
    ze_api_version_t api;
    uint32_t driver_version;

    /* Extensions; see ze/recent.h. */
    bool appends_lists, mutates_lists, relaxes_limits;
    bool specializes_native_images, has_wide_global_size;
    struct ofz_host_import { /* `release` is there if `import` is */
        ofz_zexDriverImportExternalPointer *import;
        ofz_zexDriverReleaseImportedPointer *release;
        ze_result_t (*find)(ze_driver_handle_t driver, void *pointer, void **start);
    } host_import;
    ofz_zeOffzeCommandListGetNativeStream *get_native_stream; /* or NULL */
    ofz_zeOffzeTitleNextLaunch *title_next_launch;            /* likewise */

    _Atomic(ze_context_handle_t) handle; /* NULL until ofz_context_open */
    /* Counts frees. An address can come back as another allocation, so whatever was remembered
     * about pointers under an earlier count is void. */
    _Atomic uint64_t frees;
} ofz_context;

offze_status ofz_context_describe(ofz_context *context, const ofz_ze *ze, ze_driver_handle_t driver,
                                  ze_driver_handle_t unwrapped_driver);

/* Creates the handle, unless it exists. Listing devices needs none. */
offze_status ofz_context_open(ofz_context *context);

/* The last number of the version of Intel's driver, or 0 for another driver. */
static inline uint32_t ofz_context_intel_build(const ofz_context *context)
{
    enum { INTEL_SERIES = 0x0103 };
    return context->driver_version >> 16 == INTEL_SERIES ? context->driver_version & 0xffff : 0;
}

static inline bool ofz_context_has_api(const ofz_context *context, unsigned minor)
{
    return context->api >= ZE_MAKE_VERSION(1U, minor);
}

#endif
