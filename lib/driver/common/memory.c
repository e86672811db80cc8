#include "driver/common/memory.h"

#include <pthread.h>
#include <search.h>
#include <unistd.h>

#include "driver/common/entry_points.h"
#include "driver/common/result.h"

typedef struct allocation {
    void *base;
    size_t size;
    ze_memory_type_t type;
    ofz_core_device *device; /* NULL for host memory, and optional for shared memory */
    uint64_t id;
    bool is_imported; /* host memory of the program's own, which only copies know to be pinned */
    bool is_borrowed; /* the back end frees it with its module */
} allocation;

static pthread_rwlock_t tree_lock = PTHREAD_RWLOCK_INITIALIZER;
static void *tree; /* of every allocation */

/* Ranges that overlap are equal, so that any pointer into an allocation finds it. */
static int compare(const void *left, const void *right)
{
    const allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->base, b_start = (uintptr_t)b->base;
    if (a_start < b_start)
        return b_start - a_start < a->size ? 0 : -1;
    return a_start - b_start < b->size ? 0 : 1;
}

static allocation *find_locked(const void *pointer, size_t size)
{
    allocation **node = tfind(&(allocation){.base = (void *)pointer, .size = size}, &tree, compare);
    return node ? *node : NULL;
}

/* A copy of one that has some of the bytes, or all zeros. */
static allocation find(const void *pointer, size_t size)
{
    pthread_rwlock_rdlock(&tree_lock);
    const allocation *found = find_locked(pointer, size);
    allocation copy = found ? *found : (allocation){0};
    pthread_rwlock_unlock(&tree_lock);
    return copy;
}

static allocation find_allocated(const void *pointer)
{
    allocation memory = find(pointer, 1);
    return memory.is_imported ? (allocation){0} : memory;
}

static bool insert(allocation *memory)
{
    static uint64_t last_id;
    pthread_rwlock_wrlock(&tree_lock);
    memory->id = ++last_id;
    allocation **node = tsearch(memory, &tree, compare);
    bool inserted = node && *node == memory;
    pthread_rwlock_unlock(&tree_lock);
    return inserted;
}

/* Takes the allocation that starts at `base` out of the tree, if there is one. */
static allocation *extract(const void *base, bool is_imported)
{
    pthread_rwlock_wrlock(&tree_lock);
    allocation *found = find_locked(base, 1);
    if (found && found->base == base && found->is_imported == is_imported)
        tdelete(found, &tree, compare);
    else
        found = NULL;
    pthread_rwlock_unlock(&tree_lock);
    return found;
}

static const ofz_device_description *provider(const allocation *memory)
{
    return memory->device ? &memory->device->is : &ofz_the_driver.devices[0].is;
}

static ofz_place place_of(const allocation *memory)
{
    return (ofz_place){.type = memory->type, .device = provider(memory)->device};
}

ze_result_t ofz_core_memory_locate(const void *pointer, size_t size, ofz_place *place)
{
    allocation memory = find(pointer, 1);
    bool fits = size <= memory.size - ((uintptr_t)pointer - (uintptr_t)memory.base);
    if (!memory.base || (memory.is_imported && !fits)) {
        *place = (ofz_place){ZE_MEMORY_TYPE_UNKNOWN, .is_partly_pinned = find(pointer, size).base};
        return ZE_RESULT_SUCCESS;
    }
    *place = place_of(&memory);
    OFZ_ZE_CHECK(fits, INVALID_SIZE);
    return ZE_RESULT_SUCCESS;
}

/* Device memory is counted, since a host that overcommits would grant any amount and kill the
 * process later. Returns whether the device has that much; either way it must be uncounted. */
static bool count(const allocation *memory)
{
    if (memory->type != ZE_MEMORY_TYPE_DEVICE)
        return true;
    uint64_t before = atomic_fetch_add(&memory->device->allocated_bytes, memory->size);
    return before + memory->size <= memory->device->is.memory_bytes;
}

static void discard(allocation *memory)
{
    if (memory->base && !memory->is_borrowed)
        ofz_driver_backend.free(place_of(memory), memory->base);
    if (memory->type == ZE_MEMORY_TYPE_DEVICE && !memory->is_borrowed)
        memory->device->allocated_bytes -= memory->size;
    free(memory);
}

static ze_result_t provide(allocation *memory, size_t alignment)
{
    void *base;
    OFZ_ZE_CHECK(count(memory), OUT_OF_DEVICE_MEMORY);
    OFZ_ZE_TRY(ofz_driver_backend.allocate(place_of(memory), memory->size, alignment, &base));
    memory->base = base;
    OFZ_ZE_CHECK(insert(memory), OUT_OF_HOST_MEMORY);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_size(const allocation *wanted, const void *extensions)
{
    const ze_relaxed_allocation_limits_exp_desc_t *relaxed =
        ofz_find_extension(extensions, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
    OFZ_ZE_CHECK(wanted->size > 0, UNSUPPORTED_SIZE);
    if (wanted->type == ZE_MEMORY_TYPE_HOST)
        return ZE_RESULT_SUCCESS;
    OFZ_ZE_CHECK(wanted->size <= provider(wanted)->memory_bytes, OUT_OF_DEVICE_MEMORY);
    OFZ_ZE_CHECK(wanted->size <= provider(wanted)->max_allocation_bytes ||
                     (relaxed && (relaxed->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE)),
                 UNSUPPORTED_SIZE);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t allocate(allocation wanted, size_t alignment, const void *extensions,
                            void **pointer)
{
    OFZ_ZE_TRY(check_size(&wanted, extensions));
    OFZ_ZE_CHECK((alignment & (alignment - 1)) == 0, UNSUPPORTED_ALIGNMENT);
    allocation *memory = malloc(sizeof *memory);
    OFZ_ZE_CHECK(memory, OUT_OF_HOST_MEMORY);
    *memory = wanted;
    ze_result_t result = provide(memory, OFZ_MAX(alignment, 1));
    if (result == ZE_RESULT_SUCCESS)
        *pointer = memory->base;
    else
        discard(memory);
    return result;
}

static ze_result_t allocate_device(ze_context_handle_t context,
                                   const ze_device_mem_alloc_desc_t *desc, size_t size,
                                   size_t alignment, ofz_core_device *device, void **pointer)
{
    OFZ_ZE_REQUIRE(context && device, desc && pointer);
    return allocate((allocation){.size = size, .type = ZE_MEMORY_TYPE_DEVICE, .device = device},
                    alignment, desc->pNext, pointer);
}

static ze_result_t allocate_shared(ze_context_handle_t context,
                                   const ze_device_mem_alloc_desc_t *desc,
                                   const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                                   size_t alignment, ofz_core_device *device, void **pointer)
{
    OFZ_ZE_REQUIRE(context, desc && host_desc && pointer);
    return allocate((allocation){.size = size, .type = ZE_MEMORY_TYPE_SHARED, .device = device},
                    alignment, desc->pNext, pointer);
}

static ze_result_t allocate_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
                                 size_t size, size_t alignment, void **pointer)
{
    OFZ_ZE_REQUIRE(context, desc && pointer);
    return allocate((allocation){.size = size, .type = ZE_MEMORY_TYPE_HOST}, alignment, desc->pNext,
                    pointer);
}

static ze_result_t free_memory(ze_context_handle_t context, void *pointer)
{
    OFZ_ZE_REQUIRE(context, pointer);
    allocation *memory = extract(pointer, false);
    OFZ_ZE_CHECK(memory, INVALID_ARGUMENT);
    discard(memory);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_core_memory_allocate_data(ofz_core_device *device, size_t size, void **pointer)
{
    ze_memory_type_t type =
        ofz_driver_backend.upload ? ZE_MEMORY_TYPE_DEVICE : ZE_MEMORY_TYPE_SHARED;
    return allocate((allocation){.size = size, .type = type, .device = device},
                    OFZ_MODULE_DATA_ALIGNMENT, NULL, pointer);
}

ze_result_t ofz_core_memory_borrow_data(ofz_core_device *device, void *start, size_t size)
{
    allocation *memory = malloc(sizeof *memory);
    OFZ_ZE_CHECK(memory, OUT_OF_HOST_MEMORY);
    *memory = (allocation){start, size, ZE_MEMORY_TYPE_DEVICE, device, .is_borrowed = true};
    if (insert(memory))
        return ZE_RESULT_SUCCESS;
    free(memory);
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

void ofz_core_memory_free_data(void *pointer)
{
    allocation *memory = extract(pointer, false);
    if (memory)
        discard(memory);
}

ze_result_t ofz_core_memory_import(ofz_driver *driver, void *start, size_t size)
{
    OFZ_ZE_REQUIRE(driver, start);
    OFZ_ZE_CHECK(size > 0, INVALID_SIZE);
    allocation *memory = malloc(sizeof *memory);
    OFZ_ZE_CHECK(memory, OUT_OF_HOST_MEMORY);
    *memory = (allocation){start, size, ZE_MEMORY_TYPE_HOST, .is_imported = true};
    if (!insert(memory)) {
        free(memory);
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    }
    ze_result_t result = ofz_driver_backend.pin
                             ? ofz_driver_backend.pin(provider(memory)->device, start, size)
                             : ZE_RESULT_SUCCESS;
    if (result != ZE_RESULT_SUCCESS)
        free(extract(start, true));
    return result;
}

ze_result_t ofz_core_memory_release_import(ofz_driver *driver, void *start)
{
    OFZ_ZE_REQUIRE(driver, start);
    allocation *memory = extract(start, true);
    OFZ_ZE_CHECK(memory, INVALID_ARGUMENT);
    if (ofz_driver_backend.unpin)
        ofz_driver_backend.unpin(provider(memory)->device, start);
    free(memory);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_context_handle_t context, const void *pointer,
                                  ze_memory_allocation_properties_t *properties,
                                  ofz_core_device **device)
{
    OFZ_ZE_REQUIRE(context, pointer && properties);
    allocation memory = find_allocated(pointer);
    OFZ_ZE_ANSWER(properties, .type = memory.type, .id = memory.id,
                  .pageSize = (uint64_t)sysconf(_SC_PAGESIZE));
    if (device)
        *device = memory.device;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_address_range(ze_context_handle_t context, const void *pointer, void **base,
                                     size_t *size)
{
    OFZ_ZE_REQUIRE(context, pointer);
    allocation memory = find_allocated(pointer);
    OFZ_ZE_CHECK(memory.base, INVALID_ARGUMENT);
    if (base)
        *base = memory.base;
    if (size)
        *size = memory.size;
    return ZE_RESULT_SUCCESS;
}

void ofz_add_memory_entries(ofz_entry_points *table)
{
    ze_mem_dditable_t *entries = &table->ze.Mem;
    entries->pfnAllocDevice = allocate_device;
    entries->pfnAllocShared = allocate_shared;
    entries->pfnAllocHost = allocate_host;
    entries->pfnFree = free_memory;
    entries->pfnGetAllocProperties = get_properties;
    entries->pfnGetAddressRange = get_address_range;
}
