/* Stands in for an OpenMP runtime that offloads through Level Zero, since gcc's has none. It has a
 * context of its own on the selected device, and a pool of shared memory, so gcc's target regions
 * can run on the host. */
#include <omp.h>
#include <stdlib.h>

#include <offze/interop.h>

enum { POOL_BYTES = 1 << 20, OFFSET = 4096 };

static offze_device *device;
static offze_ze_device handles;
static void *pool;

/* What gcc makes of the directive `interop`. The later parameters are not needed. */
void GOMP_interop(int device_number, int init_count, omp_interop_t **init)
{
    const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    (void)device_number;
    if (init_count == 0)
        return;
    if (offze_device_select(NULL, &device) || offze_device_get_ze(device, &handles) ||
        OFFZE_ZE(device, zeContextCreate)(handles.driver, &desc, &handles.context))
        abort();
    *init[0] = (omp_interop_t)1;
}

omp_intptr_t omp_get_interop_int(omp_interop_t interop, omp_interop_property_t property,
                                 omp_interop_rc_t *code)
{
    (void)interop, (void)code;
    return property == omp_ipr_fr_id ? omp_ifr_level_zero : 0;
}

void *omp_get_interop_ptr(omp_interop_t interop, omp_interop_property_t property,
                          omp_interop_rc_t *code)
{
    (void)interop, (void)code;
    switch (property) {
    case omp_ipr_platform:
        return handles.driver;
    case omp_ipr_device:
        return handles.device;
    case omp_ipr_device_context:
        return handles.context;
    default:
        return NULL;
    }
}

void *omp_target_alloc(size_t size, int device_number)
{
    const ze_device_mem_alloc_desc_t on_device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t on_host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    (void)device_number;
    if (pool || size > POOL_BYTES - OFFSET ||
        OFFZE_ZE(device, zeMemAllocShared)(handles.context, &on_device, &on_host, POOL_BYTES, 0,
                                           handles.device, &pool))
        return NULL;
    return (char *)pool + OFFSET;
}

void omp_target_free(void *memory, int device_number)
{
    (void)memory, (void)device_number;
    if (OFFZE_ZE(device, zeMemFree)(handles.context, pool))
        abort();
    pool = NULL;
}
