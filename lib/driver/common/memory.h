#ifndef OFZ_DRIVER_MEMORY_H
#define OFZ_DRIVER_MEMORY_H

#include "driver/common/device.h"

/* Where some bytes are. Fails if they start in an allocation and run past its end. */
ze_result_t ofz_core_memory_locate(const void *pointer, size_t size, ofz_place *place);

ze_result_t ofz_core_memory_import(ofz_driver *driver, void *start, size_t size);
ze_result_t ofz_core_memory_release_import(ofz_driver *driver, void *start);

/* A module's variables are allocations, so that copies and kernels take them. Those in the constant
 * bank are borrowed from the back end. */
ze_result_t ofz_core_memory_allocate_data(ofz_core_device *device, size_t size, void **pointer);
ze_result_t ofz_core_memory_borrow_data(ofz_core_device *device, void *start, size_t size);
void ofz_core_memory_free_data(void *pointer);

#endif
