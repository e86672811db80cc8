/* Large copies between pageable and device memory. CUDA moves those through a pinned buffer at the
 * speed of one core's memcpy; several threads, each with a buffer, keep the bus full. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/guest.h"
#include "driver/cuda/issue.h"

enum { MAX_LANES = 8, PIECE_BYTES = 2 << 20, SMALLEST_STAGED_COPY = 16 << 20 };

typedef struct transfer {
    ofz_backend_device *device;
    char *target;
    const char *source;
    size_t size;
    bool is_upload;
    atomic_size_t taken;
} transfer;

typedef struct lane {
    void *buffer;
    CUstream stream;
    /* During a copy: */
    transfer *job;
    pthread_t thread;
    CUresult result;
} lane;

struct ofz_cuda_staging {
    lane lanes[MAX_LANES];
};

static CUresult move_piece(const lane *self, size_t offset, size_t size)
{
    const transfer *job = self->job;
    void *target = job->is_upload ? job->target + offset : self->buffer;
    const void *source = job->is_upload ? self->buffer : job->source + offset;
    if (job->is_upload)
        memcpy(self->buffer, job->source + offset, size);
    OFZ_CUDA_TRY(ofz_cuda.cuMemcpyAsync(ofz_cuda_address(target), ofz_cuda_address(source), size,
                                        self->stream));
    OFZ_CUDA_TRY(ofz_cuda.cuStreamSynchronize(self->stream));
    if (!job->is_upload)
        memcpy(job->target + offset, self->buffer, size);
    return CUDA_SUCCESS;
}

static CUresult move_pieces(const lane *self)
{
    transfer *job = self->job;
    for (size_t offset; (offset = atomic_fetch_add(&job->taken, PIECE_BYTES)) < job->size;)
        OFZ_CUDA_TRY(move_piece(self, offset, OFZ_MIN((size_t)PIECE_BYTES, job->size - offset)));
    return CUDA_SUCCESS;
}

static void *run_lane(void *argument)
{
    lane *self = argument;
    self->result = OFZ_CUDA_ON(self->job->device, move_pieces(self));
    return NULL;
}

static bool equip(lane *self, transfer *job)
{
    self->job = job;
    if (!self->stream &&
        ofz_cuda.cuStreamCreate(&self->stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return false;
    return self->buffer || ofz_cuda.cuMemHostAlloc(&self->buffer, PIECE_BYTES, 0) == CUDA_SUCCESS;
}

/* The calling thread takes the first lane, and makes do with as many more as can be started. */
static CUresult run_lanes(transfer *job, size_t wanted)
{
    ofz_backend_device *device = job->device;
    if (!device->staging)
        device->staging = calloc(1, sizeof *device->staging);
    if (!device->staging || !equip(&device->staging->lanes[0], job))
        return CUDA_ERROR_NOT_SUPPORTED;
    lane *lanes = device->staging->lanes;
    size_t count = 1;
    while (count < wanted && equip(&lanes[count], job) &&
           ofz_guest_start_thread(&lanes[count].thread, run_lane, &lanes[count]) == 0)
        count++;
    CUresult result = move_pieces(&lanes[0]);
    for (size_t i = 1; i < count; i++) {
        pthread_join(lanes[i].thread, NULL);
        if (result == CUDA_SUCCESS)
            result = lanes[i].result;
    }
    return result;
}

static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

CUresult ofz_cuda_copy_staged(ofz_cuda_sink *sink, void *target, const void *source, size_t size,
                              bool is_upload)
{
    size_t cores = size < SMALLEST_STAGED_COPY ? 1 : usable_cores();
    if (cores == 1)
        return CUDA_ERROR_NOT_SUPPORTED;
    OFZ_CUDA_TRY(ofz_cuda.cuStreamSynchronize(sink->stream));
    if (pthread_mutex_trylock(&sink->device->staging_lock) != 0)
        return CUDA_ERROR_NOT_SUPPORTED;
    transfer job = {sink->device, target, source, size, is_upload, 0};
    CUresult result = run_lanes(&job, OFZ_MIN(cores, (size_t)MAX_LANES));
    pthread_mutex_unlock(&sink->device->staging_lock);
    return result;
}
