#ifndef OFZ_DRIVER_MODULE_H
#define OFZ_DRIVER_MODULE_H

#include "driver/common/device.h"

typedef struct _ze_module_handle_t {
    atomic_uint references; /* the handle, and each kernel */
    ofz_core_device *device;
    void *binary;
    size_t binary_size;
    ofz_native image;             /* the binary, read */
    unsigned char *data;          /* the image's, loaded; or NULL */
    OFZ_VECTOR(void *) variables; /* where each of the image's is */
    ofz_backend_module *backend;
} ofz_core_module;

void ofz_core_module_release(ofz_core_module *module);

#endif
