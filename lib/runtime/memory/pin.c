#include "runtime/memory/pin.h"

#include "base/intervals.h"

typedef struct pin {
    ofz_interval bytes;
    offze_buffer *owner;
    const ofz_context *importer; /* NULL if the driver has no use for it */
} pin;

static ofz_lock lock = OFZ_LOCK(PINS); /* guards the pins, and their imports */
static ofz_intervals pins;

static bool wants_import(const offze_device *device, void *memory)
{
    const ofz_context *context = device->context;
    void *start;
    return device->info.has_host_import &&
           !(context->host_import.find &&
             context->host_import.find(context->unwrapped_driver, memory, &start) ==
                 ZE_RESULT_SUCCESS);
}

static offze_status add(const offze_device *device, void *memory, pin *added)
{
    const ofz_context *context = device->context;
    if (wants_import(device, memory)) {
        OFZ_TRY(OFZ_ZE(&context->host_import, import, context->unwrapped_driver, memory,
                       added->bytes.end - added->bytes.begin));
        added->importer = context;
    }
    ofz_intervals_add(&pins, &added->bytes);
    return OFFZE_OK;
}

offze_status ofz_pin_add(const offze_device *device, void *memory, size_t bytes,
                         offze_buffer **owner, void (*retain)(offze_buffer *))
{
    pin *added = malloc(sizeof *added);
    if (!added)
        return ofz_out_of_memory();
    *added = (pin){{.begin = (uintptr_t)memory, .end = (uintptr_t)memory + bytes}, .owner = *owner};
    ofz_lock_take(&lock);
    const pin *other = ofz_intervals_find(&pins, added->bytes.begin, added->bytes.end, NULL);
    offze_status status = other ? ofz_fail(OFFZE_ERROR_IN_USE, "some of them are pinned already")
                                : add(device, memory, added);
    if (other && other->owner && retain)
        retain(*owner = other->owner);
    ofz_lock_release(&lock);
    if (status != OFFZE_OK)
        free(added);
    return status;
}

bool ofz_pin_remove(void *memory, const offze_buffer *owner)
{
    const uintptr_t start = (uintptr_t)memory;
    ofz_lock_take(&lock);
    pin *found = ofz_intervals_find(&pins, start, start + 1, NULL);
    const bool matches = found && found->bytes.begin == start && found->owner == owner;
    if (matches) {
        ofz_intervals_remove(&pins, &found->bytes);
        if (found->importer)
            found->importer->host_import.release(found->importer->unwrapped_driver, memory);
        free(found);
    }
    ofz_lock_release(&lock);
    return matches;
}
