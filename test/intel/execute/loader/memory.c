/* Allocations. Device memory keeps the address that the driver gives it, which the host cannot
 * touch, and has its bytes elsewhere. */
#include <string.h>
#include <sys/mman.h>

#include "loader/replace.h"
#include "machine/memory.h"

/* A wide load may pass the end a little. No other allocation starts in the same cache line. */
static size_t reachable(size_t size)
{
    return round_up(size, 64);
}

REPLACE(zeMemAllocDevice, ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
        size_t size, size_t alignment, ze_device_handle_t device, void **memory)
{
    FORWARD(zeMemAllocDevice, context, desc, size, alignment, device, memory);
    uint8_t *bytes = mmap(NULL, reachable(size), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        stop("the host has no room for %zu bytes of device memory", size);
    add_region((region){(uintptr_t)*memory, reachable(size), bytes});
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeMemAllocHost, ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
        size_t size, size_t alignment, void **memory)
{
    FORWARD(zeMemAllocHost, context, desc, size, alignment, memory);
    add_region((region){(uintptr_t)*memory, reachable(size), *memory});
    return ZE_RESULT_SUCCESS;
}

/* execute.sh has told the driver not to move shared memory, so it stays within the host's reach. */
REPLACE(zeMemAllocShared, ze_context_handle_t context, const ze_device_mem_alloc_desc_t *desc,
        const ze_host_mem_alloc_desc_t *host_desc, size_t size, size_t alignment,
        ze_device_handle_t device, void **memory)
{
    FORWARD(zeMemAllocShared, context, desc, host_desc, size, alignment, device, memory);
    add_region((region){(uintptr_t)*memory, reachable(size), *memory});
    return ZE_RESULT_SUCCESS;
}

REPLACE(zeMemFree, ze_context_handle_t context, void *memory)
{
    /* First, since another thread may get the address again at once. */
    const region freed = remove_region((uintptr_t)memory);
    if (freed.size && (uintptr_t)freed.bytes != freed.address)
        munmap(freed.bytes, freed.size);
    return REAL(zeMemFree)(context, memory);
}

static ofz_zexDriverImportExternalPointer *real_import;
static ofz_zexDriverReleaseImportedPointer *real_release;

static ze_result_t import(ze_driver_handle_t driver, void *start, size_t size)
{
    const ze_result_t result = real_import(driver, start, size);
    if (result == ZE_RESULT_SUCCESS)
        add_region((region){(uintptr_t)start, size, start});
    return result;
}

static ze_result_t release(ze_driver_handle_t driver, void *start)
{
    const ze_result_t result = real_release(driver, start);
    if (result == ZE_RESULT_SUCCESS)
        remove_region((uintptr_t)start);
    return result;
}

static ze_result_t refuse_extension(void)
{
    stop("the program appends a command through an extension, which the harness cannot execute");
}

static void exchange(void **address, void *real, any_function own)
{
    if (real)
        memcpy(real, address, sizeof *address);
    memcpy(address, &own, sizeof *address);
}

REPLACE(zeDriverGetExtensionFunctionAddress, ze_driver_handle_t driver, const char *name,
        void **address)
{
    FORWARD(zeDriverGetExtensionFunctionAddress, driver, name, address);
    if (strcmp(name, "zexDriverImportExternalPointer") == 0)
        exchange(address, &real_import, (any_function)import);
    else if (strcmp(name, "zexDriverReleaseImportedPointer") == 0)
        exchange(address, &real_release, (any_function)release);
    else if (strstr(name, "Append"))
        exchange(address, NULL, (any_function)refuse_extension);
    return ZE_RESULT_SUCCESS;
}
