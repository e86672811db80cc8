#include "runtime/buffer/residents.h"

#include "runtime/memory/memory.h"

static ofz_lock lock = OFZ_LOCK(RESIDENTS); /* guards the ring */
static ofz_resident ring = {.older = &ring, .newer = &ring};
static atomic_size_t count;

static void take_out(ofz_resident *resident)
{
    if (!resident->older)
        return;
    resident->older->newer = resident->newer;
    resident->newer->older = resident->older;
    resident->older = NULL;
    count--;
}

static void put_last(ofz_resident *resident)
{
    take_out(resident);
    resident->older = ring.older;
    resident->newer = &ring;
    ring.older->newer = resident;
    ring.older = resident;
    count++;
    ofz_memory_note_change(resident->device);
}

void ofz_residents_renew(ofz_resident *resident)
{
    ofz_lock_take(&lock);
    put_last(resident);
    ofz_lock_release(&lock);
}

void ofz_residents_remove(ofz_resident *resident)
{
    ofz_lock_take(&lock);
    take_out(resident);
    ofz_lock_release(&lock);
}

size_t ofz_residents_count(void)
{
    return count;
}

ofz_resident ofz_residents_take_turn(const offze_device *device, void (*retain)(offze_buffer *))
{
    ofz_lock_take(&lock);
    ofz_resident *first = ring.newer;
    while (first != &ring && !ofz_devices_share_memory(first->device, device))
        first = first->newer;
    const ofz_resident taken = {first->device, .root = first->root};
    if (taken.root) {
        retain(taken.root);
        put_last(first);
    }
    ofz_lock_release(&lock);
    return taken;
}
