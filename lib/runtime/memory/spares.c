#include "runtime/memory/spares.h"

#include "runtime/memory/memory.h"

enum { MOST_BYTES = 16 << 20 }; /* of each */

static ofz_lock lock = OFZ_LOCK(SPARES); /* guards those of every device */

void *ofz_spares_take(offze_device *device, size_t bytes)
{
    void *memory = NULL;
    ofz_lock_take(&lock);
    for (size_t i = 0; i < OFZ_COUNT(device->spares) && !memory; i++)
        if (device->spares[i].bytes == bytes) {
            memory = device->spares[i].memory;
            device->spares[i] = (struct ofz_spare){0};
        }
    ofz_lock_release(&lock);
    return memory;
}

static void drop(offze_device *device, struct ofz_spare spare)
{
    if (spare.memory)
        ofz_memory_deallocate(device, OFFZE_MEMORY_DEVICE, spare.bytes, spare.memory);
}

/* The newest comes first, and pushes the others on as far as the first gap. */
void ofz_spares_give(offze_device *device, size_t bytes, void *memory)
{
    struct ofz_spare moved = {memory, bytes};
    ofz_lock_take(&lock);
    const size_t count = bytes <= MOST_BYTES && device->queue_count ? OFZ_COUNT(device->spares) : 0;
    for (size_t i = 0; i < count && moved.memory; i++) {
        const struct ofz_spare next = device->spares[i];
        device->spares[i] = moved;
        moved = next;
    }
    ofz_lock_release(&lock);
    drop(device, moved);
    ofz_memory_note_change(device);
}

void ofz_spares_free(offze_device *device)
{
    for (size_t i = 0; i < OFZ_COUNT(device->spares); i++) {
        ofz_lock_take(&lock);
        const struct ofz_spare spare = device->spares[i];
        device->spares[i] = (struct ofz_spare){0};
        ofz_lock_release(&lock);
        drop(device, spare);
    }
}
