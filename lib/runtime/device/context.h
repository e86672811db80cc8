/* A driver and the Level Zero context that its devices share. It lives as long as the process. */
#ifndef OFZ_RUNTIME_DEVICE_CONTEXT_H
#define OFZ_RUNTIME_DEVICE_CONTEXT_H

#include <stdatomic.h>

#include "ze/api.h"

typedef struct ofz_context {
    const ofz_ze *ze;
    ze_driver_handle_t driver;
    ze_driver_uuid_t uuid;
    ze_api_version_t api;
    bool wraps_handles; /* as the loader does when it has several drivers */
    bool specializes_native_images;
    _Atomic(ze_context_handle_t) handle; /* NULL until ofz_context_open */
    /* Counts frees. An address can come back as another allocation, so whatever was remembered
     * about pointers under an earlier count is void. */
    _Atomic uint64_t frees;
} ofz_context;

offze_status ofz_context_describe(ofz_context *context, const ofz_ze *ze,
                                  ze_driver_handle_t driver);

/* Creates the handle, unless it exists. Listing devices needs none. */
offze_status ofz_context_open(ofz_context *context);

#endif
