#include "cuda/staging.h"

#include <string.h>

enum { HALF_BYTES = 4 * OFZ_CUDA_MAX_STAGED_BYTES, ALIGNMENT = 64 };

static offze_status change_halves(ofz_cuda_staging *staging, offze_queue *queue)
{
    offze_event *read;
    const offze_status status = offze_queue_mark(queue, &read);
    if (status != OFFZE_OK)
        return status;
    offze_keep_until_exit(read);
    /* If that work has failed, the queue itself reports it. */
    if (staging->other_half_read &&
        offze_event_wait(staging->other_half_read) == OFFZE_ERROR_DEADLOCK) {
        offze_event_destroy(read);
        return OFFZE_ERROR_DEADLOCK;
    }
    offze_event_destroy(staging->other_half_read);
    staging->other_half_read = read;
    staging->half ^= 1;
    staging->used = 0;
    return OFFZE_OK;
}

static offze_status make_room(ofz_cuda_staging *staging, offze_queue *queue, size_t bytes)
{
    if (staging->memory)
        return staging->used + bytes > HALF_BYTES ? change_halves(staging, queue) : OFFZE_OK;
    void *memory = NULL;
    const offze_status status = (offze_memory_alloc)(offze_queue_get_device(queue),
                                                     OFFZE_MEMORY_PINNED, 2 * HALF_BYTES, &memory);
    offze_keep_until_exit(staging->memory = memory);
    return status;
}

offze_status ofz_cuda_stage(ofz_cuda_staging *staging, offze_queue *queue, void *to,
                            const void *from, size_t bytes, offze_site site)
{
    pthread_mutex_lock(&staging->lock);
    offze_status status = make_room(staging, queue, bytes);
    if (status == OFFZE_OK) {
        char *place = staging->memory + staging->half * HALF_BYTES + staging->used;
        staging->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        status = offze_queue_copy_at(queue, to, memcpy(place, from, bytes), bytes, site);
    }
    pthread_mutex_unlock(&staging->lock);
    return status;
}

void ofz_cuda_staging_destroy(ofz_cuda_staging *staging)
{
    offze_event_destroy(staging->other_half_read);
    offze_memory_free(staging->memory);
    pthread_mutex_destroy(&staging->lock);
}
