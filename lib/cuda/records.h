/* The memory that the program has allocated or registered through this library. */
#ifndef OFZ_CUDA_RECORDS_H
#define OFZ_CUDA_RECORDS_H

#include "cuda/stream.h"

typedef struct ofz_cuda_record {
    char *start;
    size_t bytes;
    ofz_cuda_device *device;
    enum cudaMemoryType type;
    bool is_registered;    /* it is the program's own host memory */
    unsigned flags;        /* of host memory */
    ofz_cuda_stream *pool; /* which it holds, if it came from that queue's pool */
} ofz_cuda_record;

/* False without memory. */
bool ofz_cuda_add_record(const ofz_cuda_record *record);

/* One that overlaps these bytes. */
bool ofz_cuda_find_record(const void *start, size_t bytes, ofz_cuda_record *record);

/* False if another thread was first. */
bool ofz_cuda_remove_record(const void *start);

/* Removes any one of the device's. */
bool ofz_cuda_take_record(const ofz_cuda_device *device, ofz_cuda_record *record);

/* What an address points into, whoever has allocated that. */
typedef struct ofz_cuda_place {
    enum cudaMemoryType type;
    offze_device *device; /* NULL for unregistered memory */
    bool is_registered;
} ofz_cuda_place;

offze_status ofz_cuda_locate(const ofz_cuda_device *device, const void *memory,
                             ofz_cuda_place *place);

#endif
