#include "runtime/buffer/storage.h"

#include <string.h>

#include "runtime/buffer/buffer.h"
#include "runtime/memory/memory.h"
#include "runtime/stream/trace_hooks.h"

/* Enough for OpenCL's widest type, long16. */
enum { HOST_ALIGNMENT = 128 };

static offze_status set_up(ofz_storage *storage, ofz_replica given)
{
    if (given.device)
        OFZ_TRY(ofz_vector_push(&storage->replicas, (ofz_replica){0}));
    uint64_t current = given.memory ? UINT64_C(1) << storage->replicas.count : 0;
    OFZ_TRY(ofz_vector_push(&storage->replicas, given));
    return ofz_vector_push(&storage->segments, (ofz_segment){storage->bytes, current, 1});
}

offze_status ofz_storage_create(size_t bytes, ofz_replica given, ofz_storage **storage)
{
    ofz_storage *created = malloc(sizeof *created);
    if (!created)
        return ofz_out_of_memory();
    *created = (ofz_storage){.lock = PTHREAD_MUTEX_INITIALIZER, .holders = 1, .bytes = bytes};
    offze_status status = set_up(created, given);
    if (status == OFFZE_OK)
        *storage = created;
    else
        ofz_storage_release(created);
    return status;
}

void ofz_storage_release(ofz_storage *storage)
{
    if (!storage || --storage->holders != 0)
        return;
    ofz_vector_free(&storage->replicas);
    ofz_vector_free(&storage->segments);
    ofz_vector_free(&storage->views);
    pthread_mutex_destroy(&storage->lock);
    free(storage);
}

/* The first segment that ends at or after a byte offset. */
static ofz_segment *segment_to(const ofz_storage *storage, size_t offset)
{
    size_t low = 0, high = storage->segments.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (storage->segments.items[middle].end < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &storage->segments.items[low];
}

static void add_border(ofz_storage *storage, size_t offset)
{
    ofz_segment *segment = segment_to(storage, offset);
    if (segment->end != offset) {
        size_t after = storage->segments.count++ - (size_t)(segment - storage->segments.items);
        memmove(segment + 1, segment, after * sizeof *segment);
        segment->end = offset;
        segment->views = 0;
    }
    segment->views++;
}

offze_status ofz_storage_add_view(ofz_storage *storage, offze_buffer *view)
{
    OFZ_TRY(ofz_vector_reserve(&storage->segments, 2));
    OFZ_TRY(ofz_vector_push(&storage->views, view));
    if (view->begin)
        add_border(storage, view->begin);
    if (view->end)
        add_border(storage, view->end);
    return OFFZE_OK;
}

static void merge_segments(ofz_storage *storage)
{
    ofz_segment *items = storage->segments.items;
    size_t kept = 0;
    for (size_t i = 0; i < storage->segments.count; i++)
        if (items[i].views || items[i].current != items[i + 1].current) /* the last has views */
            items[kept++] = items[i];
    storage->segments.count = kept;
}

void ofz_storage_remove_view(ofz_storage *storage, const offze_buffer *view)
{
    size_t index = storage->views.count - 1;
    while (storage->views.items[index] != view)
        index--;
    storage->views.items[index] = storage->views.items[--storage->views.count];
    if (view->begin)
        segment_to(storage, view->begin)->views--;
    if (view->end)
        segment_to(storage, view->end)->views--;
    merge_segments(storage);
}

ofz_run ofz_storage_run(const ofz_storage *storage, size_t begin, size_t limit)
{
    const ofz_segment *segment = segment_to(storage, begin + 1);
    while (segment->end < limit && segment[1].current == segment->current)
        segment++;
    return (ofz_run){begin, segment->end, segment->current};
}

void ofz_storage_set_current(ofz_storage *storage, ofz_run run)
{
    if (run.begin == run.end)
        return;
    ofz_segment *last = segment_to(storage, run.end);
    for (ofz_segment *segment = segment_to(storage, run.begin + 1); segment <= last; segment++)
        segment->current = run.current;
}

size_t ofz_storage_find_replica(const ofz_storage *storage, const offze_device *device)
{
    size_t number = 0;
    while (number < storage->replicas.count && storage->replicas.items[number].device != device)
        number++;
    return number;
}

static void notify(offze_trace_kind kind, const ofz_storage *storage, const ofz_replica *replica)
{
    offze_trace_record record = ofz_record(kind, NULL, storage->views.items[0]);
    record.device = replica->device;
    record.memory = replica->memory;
    record.bytes = storage->bytes;
    ofz_trace_emit(&record);
}

static offze_status add_replica(ofz_storage *storage, offze_device *device)
{
    if (storage->replicas.count == OFZ_MAX_COPIES)
        return ofz_fail(OFFZE_ERROR_TOO_LARGE, "a buffer can be used on at most %d devices",
                        OFZ_MAX_COPIES - 1);
    void *memory = NULL;
    OFZ_TRY(ofz_vector_reserve(&storage->replicas, 1));
    if (storage->bytes)
        OFZ_TRY(ofz_memory_allocate(device, OFFZE_MEMORY_DEVICE, storage->bytes, &memory));
    storage->replicas.items[storage->replicas.count++] =
        (ofz_replica){.device = device, .memory = memory};
    return OFFZE_OK;
}

offze_status ofz_storage_get_replica(ofz_storage *storage, offze_device *device, size_t *number)
{
    *number = ofz_storage_find_replica(storage, device);
    if (*number == storage->replicas.count)
        OFZ_TRY(add_replica(storage, device));
    ofz_replica *replica = &storage->replicas.items[*number];
    if (!device && !replica->memory) {
        replica->memory =
            aligned_alloc(HOST_ALIGNMENT, (storage->bytes / HOST_ALIGNMENT + 1) * HOST_ALIGNMENT);
        if (!replica->memory)
            return ofz_fail(OFFZE_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes",
                            storage->bytes);
    }
    if (device && !replica->associated && ofz_tracing()) {
        replica->associated = true;
        notify(OFFZE_TRACE_BUFFER_ASSOCIATE, storage, replica);
    }
    return OFFZE_OK;
}

void ofz_storage_free_replicas(ofz_storage *storage)
{
    OFZ_EACH (replica, &storage->replicas) {
        if (replica->associated)
            notify(OFFZE_TRACE_BUFFER_RELEASE, storage, replica);
        if (replica->borrowed || !replica->memory)
            continue;
        if (replica->device)
            ofz_memory_deallocate(replica->device, replica->memory);
        else
            free(replica->memory);
    }
    storage->replicas.count = 0;
}
