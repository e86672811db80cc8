#include "runtime/buffer/storage.h"

#include "runtime/memory/memory.h"
#include "runtime/memory/pin.h"
#include "runtime/memory/spares.h"

/* Enough for OpenCL's widest type, long16. */
enum { HOST_ALIGNMENT = 128 };

static offze_status set_up(ofz_storage *storage, ofz_replica given)
{
    if (given.device)
        OFZ_TRY(ofz_vector_push(&storage->replicas, (ofz_replica){0}));
    uint64_t current = given.memory ? UINT64_C(1) << storage->replicas.count : 0;
    OFZ_TRY(ofz_vector_push(&storage->replicas, given));
    return ofz_segments_create(&storage->segments, storage->bytes, current);
}

offze_status ofz_storage_create(size_t bytes, ofz_replica given, ofz_storage **storage)
{
    ofz_storage *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (ofz_storage){.bytes = bytes,
                             .given_device_memory = given.device ? given.memory : NULL,
                             .lock = OFZ_LOCK(STORAGE)};
    offze_status status = set_up(created, given);
    if (status == OFFZE_OK)
        *storage = created;
    else
        ofz_storage_destroy(created);
    return status;
}

void ofz_storage_destroy(ofz_storage *storage)
{
    ofz_vector_free(&storage->replicas);
    ofz_segments_destroy(&storage->segments);
    free(storage);
}

size_t ofz_storage_find_replica(const ofz_storage *storage, const offze_device *device)
{
    size_t number = 0;
    while (number < storage->replicas.count && storage->replicas.items[number].device != device)
        number++;
    return number;
}

static void trace(offze_trace_kind kind, const ofz_storage *storage, const ofz_replica *replica)
{
    offze_trace_record record = ofz_trace_record(kind, NULL, storage->traced_root);
    record.device = replica->device;
    record.memory = replica->memory;
    record.bytes = storage->bytes;
    ofz_trace_emit(&record);
}

static offze_status allocate_on_host(const ofz_storage *storage, ofz_replica *replica)
{
    replica->memory =
        aligned_alloc(HOST_ALIGNMENT, (storage->bytes / HOST_ALIGNMENT + 1) * HOST_ALIGNMENT);
    if (!replica->memory)
        return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes",
                        storage->bytes);
    return OFFZE_OK;
}

static offze_status allocate_on_device(const ofz_storage *storage, ofz_replica *replica)
{
    ofz_resident *resident = malloc(sizeof *resident);
    if (!resident)
        return ofz_out_of_memory();
    *resident = (ofz_resident){.device = replica->device, .root = storage->root};
    ofz_residents_renew(resident); /* first, so that no search for room overlooks the memory */
    void *memory = ofz_spares_take(replica->device, storage->bytes);
    offze_status status =
        memory ? OFFZE_OK
               : ofz_memory_allocate(replica->device, OFFZE_MEMORY_DEVICE, storage->bytes, &memory);
    if (status != OFFZE_OK) {
        ofz_residents_remove(resident);
        free(resident);
        return status;
    }
    static _Atomic uint64_t last_serial;
    replica->serial = ++last_serial;
    replica->resident = resident;
    replica->memory = memory;
    return OFFZE_OK;
}

offze_status ofz_storage_get_replica(ofz_storage *storage, offze_device *device, size_t *number)
{
    OFZ_ASSERT_HELD(&storage->lock);
    *number = ofz_storage_find_replica(storage, device);
    if (*number == OFZ_MAX_COPIES)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "a buffer can be used on at most %d devices",
                        OFZ_MAX_COPIES - 1);
    if (*number == storage->replicas.count)
        OFZ_TRY(ofz_vector_push(&storage->replicas, (ofz_replica){.device = device}));
    ofz_replica *replica = &storage->replicas.items[*number];
    if (!device)
        return replica->memory ? OFFZE_OK : allocate_on_host(storage, replica);
    if (!replica->memory && storage->bytes)
        OFZ_TRY(allocate_on_device(storage, replica));
    if (replica->resident)
        ofz_residents_renew(replica->resident);
    if (!replica->associated && ofz_tracing()) {
        replica->associated = true;
        trace(OFFZE_TRACE_BUFFER_ASSOCIATE, storage, replica);
    }
    return OFFZE_OK;
}

/* A driver pins ordinary memory anew for each large copy. Pinning it for good costs about as much
 * as that does once, so it waits until the buffer has moved more than there and back. If that
 * fails, the copies only stay slower. */
void ofz_storage_note_transfer(ofz_storage *storage, const offze_device *device, size_t bytes)
{
    enum { TRANSFERS_BEFORE_PINNING = 3 };
    char *memory = storage->replicas.items[OFZ_HOST_COPY].memory;
    ofz_allocation allocation;
    if (!device->info.has_host_import || bytes <= OFZ_MAX_STAGED_BYTES ||
        ++storage->large_transfers != TRANSFERS_BEFORE_PINNING ||
        ofz_registry_find(memory, &allocation))
        return;
    ofz_error before;
    ofz_error_save(&before);
    ofz_pin_add(device, memory, storage->bytes, &storage->root, NULL);
    ofz_error_raise(&before);
}

void ofz_storage_unpin(ofz_storage *storage)
{
    OFZ_ASSERT_HELD(&storage->lock);
    if (storage->large_transfers)
        ofz_pin_remove(storage->replicas.items[OFZ_HOST_COPY].memory, storage->root);
    storage->large_transfers = 0;
}

void ofz_storage_free_replica(ofz_storage *storage, ofz_replica *replica)
{
    OFZ_ASSERT_HELD(&storage->lock);
    if (!replica->device)
        ofz_storage_unpin(storage);
    if (replica->associated)
        trace(OFFZE_TRACE_BUFFER_RELEASE, storage, replica);
    if (replica->resident) {
        ofz_spares_give(replica->device, storage->bytes, replica->memory);
        ofz_residents_remove(replica->resident);
        free(replica->resident);
    } else if (!replica->device && !replica->borrowed) {
        free(replica->memory);
    }
    *replica = (ofz_replica){.device = replica->device};
}
