/* Pinning the program's own memory. */
#include <offze/memory.h>

#include "base/intervals.h"
#include "runtime/api_checks.h"
#include "runtime/stream/open_streams.h"
#include "runtime/stream/wait.h"

typedef struct pin {
    ofz_interval bytes;
    const ofz_context *importer; /* NULL if the driver has no use for it */
} pin;

static ofz_lock lock = OFZ_LOCK(REGISTRY); /* guards the pins */
static ofz_intervals pins;

static bool add_pin(pin *added)
{
    ofz_lock_take(&lock);
    bool is_new = !ofz_intervals_find(&pins, added->bytes.begin, added->bytes.end, NULL);
    if (is_new)
        ofz_intervals_add(&pins, &added->bytes);
    ofz_lock_release(&lock);
    return is_new;
}

/* The caller's to free(); or NULL. */
static pin *take_pin(uintptr_t start)
{
    ofz_lock_take(&lock);
    pin *found = ofz_intervals_find(&pins, start, start + 1, NULL);
    if (found && found->bytes.begin == start)
        ofz_intervals_remove(&pins, &found->bytes);
    else
        found = NULL;
    ofz_lock_release(&lock);
    return found;
}

offze_status offze_memory_pin(offze_device *device, void *memory, size_t bytes)
{
    OFZ_ENTER(device);
    OFZ_REQUIRE(memory);
    const uintptr_t start = (uintptr_t)memory;
    if (bytes == 0 || bytes > UINTPTR_MAX - start)
        return ofz_fail(OFFZE_ERROR_INVALID_ARGUMENT, "%zu bytes at %p cannot be pinned", bytes,
                        memory);
    pin *added = malloc(sizeof *added);
    if (!added)
        return ofz_out_of_memory();
    const ofz_context *importer = device->info.has_host_import ? device->context : NULL;
    *added = (pin){{.begin = start, .end = start + bytes}, importer};
    if (!add_pin(added)) {
        free(added);
        return ofz_fail(OFFZE_ERROR_IN_USE, "some of the %zu bytes at %p are pinned already", bytes,
                        memory);
    }

    offze_status status = OFFZE_OK;
    if (importer)
        status = OFZ_ZE(&importer->host_import, import, importer->unwrapped_driver, memory, bytes);
    if (status != OFFZE_OK) {
        free(take_pin(start));
        ofz_error_prefix("cannot pin %zu bytes at %p", bytes, memory);
    }
    return status;
}

static offze_status wait_for_all_work(void)
{
    ofz_points ends = {0};
    offze_status status = ofz_streams_get_pending(&ends);
    OFZ_EACH (end, &ends) {
        if (status == OFFZE_OK)
            status = ofz_point_wait_issued(*end, OFZ_FOREVER);
        if (status == OFFZE_OK)
            ofz_point_reach(*end, OFZ_FOREVER);
        ofz_stream_release(end->stream);
    }
    ofz_vector_free(&ends);
    return status;
}

offze_status offze_memory_unpin(void *memory)
{
    if (!memory)
        return OFFZE_OK;
    OFZ_TRY(ofz_check_handle(NULL));
    OFZ_TRY(wait_for_all_work());
    pin *found = take_pin((uintptr_t)memory);
    if (!found)
        return ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                        "%p is not the start of what offze_memory_pin was given", memory);
    if (found->importer)
        found->importer->host_import.release(found->importer->unwrapped_driver, memory);
    free(found);
    return OFFZE_OK;
}
