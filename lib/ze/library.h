/* Opening the shared libraries that provide Level Zero. They stay loaded for good. */
#ifndef OFZ_ZE_LIBRARY_H
#define OFZ_ZE_LIBRARY_H

#include "ze/api.h"

typedef struct ofz_ze_library {
    ofz_ze ze;
    const char *path; /* NULL until it is found */
    void *handle;
} ofz_ze_library;

/* Open a library and call zeInit. They fail with NO_DEVICE, and nothing else may be called on it
 * then: enumerating after a failed zeInit can crash. */
offze_status ofz_ze_open_loader(ofz_ze_library *library);
offze_status ofz_ze_open_bundled(ofz_ze_library *library, const char *name);

/* The handle by which a driver knows itself. It differs where a loader wraps handles, which a
 * loader may do even when it lists only one driver. */
ze_driver_handle_t ofz_ze_unwrap_driver(const ofz_ze_library *library, ze_driver_handle_t driver);

#endif
