/* The kernels and variables that each CUDA source file registers, by their addresses on the host.
 * A file's bundle is loaded for a device when that first needs it. */
#ifndef OFZ_CUDA_MODULE_H
#define OFZ_CUDA_MODULE_H

#include "cuda/device.h"
#include "cuda/map.h"

/* A kernel or a variable on one device. */
typedef struct ofz_cuda_instance {
    struct ofz_cuda_instance *next;
    const ofz_cuda_device *device;
    _Atomic(void *) handle; /* the offze_kernel or the variable's memory; NULL after a reset */
    size_t bytes;           /* of a variable */
    size_t count;           /* of a kernel's parameters in its source */
    bool takes_shared;      /* its dynamic shared memory is one more parameter */
    offze_arg args[];       /* complete but for their data */
} ofz_cuda_instance;

typedef struct ofz_cuda_symbol {
    _Atomic(ofz_cuda_instance *) instances;
    bool is_kernel;
    struct ofz_cuda_module *module;
    const void *address;
    const char *name;
    size_t bytes;
    struct ofz_cuda_symbol *next;  /* of its module */
    struct ofz_cuda_symbol *spare; /* files that instantiate the same template each register it */
} ofz_cuda_symbol;

extern ofz_cuda_map ofz_cuda_symbols __attribute__((visibility("hidden")));

static inline ofz_cuda_instance *ofz_cuda_instance_on(const ofz_cuda_symbol *symbol,
                                                      const ofz_cuda_device *device)
{
    ofz_cuda_instance *instance = symbol->instances;
    while (instance && instance->device != device)
        instance = instance->next;
    return instance;
}

cudaError_t ofz_cuda_load(const void *address, bool is_kernel, ofz_cuda_device *device,
                          const ofz_cuda_instance **instance);

/* Takes no lock once it is loaded. Fails with cudaErrorInvalidDeviceFunction or
 * cudaErrorInvalidSymbol. */
static inline cudaError_t ofz_cuda_get_instance(const void *address, bool is_kernel,
                                                ofz_cuda_device *device,
                                                const ofz_cuda_instance **instance)
{
    const ofz_cuda_symbol *symbol = ofz_cuda_map_get(&ofz_cuda_symbols, address);
    *instance =
        symbol && symbol->is_kernel == is_kernel ? ofz_cuda_instance_on(symbol, device) : NULL;
    return *instance && (*instance)->handle ? cudaSuccess
                                            : ofz_cuda_load(address, is_kernel, device, instance);
}

/* The device's programs become orphans, so that its variables start anew. */
void ofz_cuda_unload_programs(const ofz_cuda_device *device);

/* offze_device_wait. It also destroys the device's orphans, which copies to their variables may
 * have been using: the programs of plug-ins that are gone, and those from before a reset. */
offze_status ofz_cuda_wait_and_collect(ofz_cuda_device *device);

#endif
