/* Building a program for a device, from the best image that the driver takes. Every function here
 * needs the program's lock. */
#ifndef OFZ_RUNTIME_PROGRAM_MODULE_H
#define OFZ_RUNTIME_PROGRAM_MODULE_H

#include "runtime/program/parts.h"

/* Builds the module of all the kernels if need be. */
offze_status ofz_module_get(offze_program *program, offze_device *device,
                            ze_module_handle_t *module);

/* A new handle of a kernel, or with `adopted` that one made ready, unless the device cannot run
 * it. */
offze_status ofz_module_create_kernel(offze_kernel *kernel, offze_device *device,
                                      ze_kernel_handle_t adopted, ze_kernel_handle_t *handle);

/* Runs the module's OFZ_INITIALIZER, and waits for it. */
offze_status ofz_module_initialize(offze_device *device, ze_module_handle_t module);

/* Fails with NOT_BUILT. */
offze_status ofz_module_get_native_image(offze_program *program, const offze_device *device,
                                         const offze_image **image);

/* After the kernels' handles. */
void ofz_module_destroy_all(offze_program *program);

#endif
