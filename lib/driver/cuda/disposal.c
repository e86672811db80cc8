#include "driver/cuda/disposal.h"

#include "base/vector.h"

enum { MAX_WASTED_HOST_BYTES = 1 << 30 };

typedef OFZ_VECTOR(ofz_cuda_waste) waste_list;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over these three */
static OFZ_VECTOR(CUstream) streams;
static waste_list put_off;
static size_t wasted_host_bytes;

/* A busy one moves to the front, where the next search ends at once. */
static bool are_all_idle(void)
{
    OFZ_EACH (stream, &streams) {
        CUstream asked = *stream;
        if (ofz_cuda.cuStreamQuery(asked) != CUDA_ERROR_NOT_READY)
            continue;
        *stream = streams.items[0];
        streams.items[0] = asked;
        return false;
    }
    return true;
}

static void carry_out(const ofz_cuda_waste *waste)
{
    (void)OFZ_CUDA_ON(waste->device, waste->dispose(waste->device, waste->object));
}

static bool collect(bool needs_room, size_t tolerated_host_bytes)
{
    waste_list taken = {0};
    pthread_mutex_lock(&lock);
    if (put_off.count &&
        (needs_room || wasted_host_bytes > tolerated_host_bytes || are_all_idle())) {
        taken = put_off;
        put_off = (waste_list){0};
        wasted_host_bytes = 0;
    }
    pthread_mutex_unlock(&lock);
    OFZ_EACH (waste, &taken)
        carry_out(waste);
    bool found = taken.count;
    ofz_vector_free(&taken);
    return found;
}

bool ofz_cuda_collect(bool needs_room)
{
    return collect(needs_room, MAX_WASTED_HOST_BYTES);
}

void ofz_cuda_dispose(ofz_cuda_waste waste)
{
    pthread_mutex_lock(&lock);
    bool is_kept = ofz_vector_push(&put_off, waste) == OFFZE_OK;
    wasted_host_bytes += is_kept ? waste.host_bytes : 0;
    pthread_mutex_unlock(&lock);
    if (is_kept)
        collect(false, SIZE_MAX);
    else
        carry_out(&waste);
}

bool ofz_cuda_watch_stream(CUstream stream)
{
    pthread_mutex_lock(&lock);
    bool is_watched = ofz_vector_push(&streams, stream) == OFFZE_OK;
    pthread_mutex_unlock(&lock);
    return is_watched;
}

void ofz_cuda_unwatch_stream(CUstream stream)
{
    pthread_mutex_lock(&lock);
    OFZ_EACH (known, &streams)
        if (*known == stream)
            *known = streams.items[--streams.count];
    pthread_mutex_unlock(&lock);
    collect(false, SIZE_MAX);
}
