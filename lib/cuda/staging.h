/* An asynchronous copy lets its caller reuse ordinary host memory at once, which offze's copies do
 * not. So a small one goes through a stream's pinned memory, of which one half fills while the
 * device may still be reading the other. */
#ifndef OFZ_CUDA_STAGING_H
#define OFZ_CUDA_STAGING_H

#include <pthread.h>

#include <offze/offze.h>

enum { OFZ_CUDA_MAX_STAGED_BYTES = 64 << 10 };

typedef struct ofz_cuda_staging {
    pthread_mutex_t lock;
    char *memory; /* from its first use on */
    size_t half, used;
    offze_event *other_half_read; /* or NULL */
} ofz_cuda_staging;

/* Blocks only if the queue is a whole half behind. */
offze_status ofz_cuda_stage(ofz_cuda_staging *staging, offze_queue *queue, void *to,
                            const void *from, size_t bytes, offze_site site);

void ofz_cuda_staging_destroy(ofz_cuda_staging *staging);

#endif
