#ifndef OFZ_DRIVER_MODULE_H
#define OFZ_DRIVER_MODULE_H

#include "driver/common/device.h"

typedef struct _ze_module_handle_t {
    atomic_uint references; /* the handle, and each kernel */
    ofz_device *device;
    void *binary;
    size_t binary_size;
    ofz_native image; /* the binary, read */
    ofz_backend_module *backend;
} ofz_module;

void ofz_module_release(ofz_module *module);

/* Writes values over the defaults of a module's specialization constants. As in Vulkan, an id that
 * the module lacks has no effect. */
offze_status ofz_specialize(ofz_spirv *spirv, const ze_module_constants_t *constants);

#endif
