/* Finding and describing devices. The library owns them, and they live as long as the process.
 * Each function that looks for a device loads the drivers it needs, which can take a second. */
#ifndef OFFZE_DEVICE_H
#define OFFZE_DEVICE_H

#include <offze/error.h>

OFFZE_BEGIN_DECLARATIONS

typedef struct offze_device_info {
    const char *name;
    const char *selector; /* picks this device, as in "cuda:0" or "intel:1.0"; "" if adopted */
    offze_backend backend;
    bool is_gpu;
    bool has_copy_engine;
    bool has_in_order_lists;
    bool has_shared_memory;
    uint32_t vendor_id, device_id;
    uint32_t api_major, api_minor; /* the Level Zero version that the driver reports */
    offze_features features;
    uint32_t compute_units;
    offze_device *parent; /* NULL unless this is a sub-device */
    size_t sub_device_count;
    size_t memory_bytes, max_allocation_bytes, local_memory_bytes, max_argument_bytes;
    size_t max_group_size; /* work-items in all; a kernel's own limit may be lower */
    size_t max_group_extent[3], max_group_count[3];
    double timer_resolution; /* seconds a tick */

    uint32_t driver_version; /* as the driver reports it; each vendor has its own numbering */
    /* The faster paths that the driver offers, and that the library therefore takes. */
    bool has_counter_events;    /* a wait needs no event to be reset */
    bool has_list_append;       /* a graph replays on the queue's own list */
    bool has_mutable_lists;     /* offze_graph_set_value changes a list in place */
    bool has_copy_offload;      /* a queue's copies may run on a copy engine */
    bool has_host_import;       /* the host memory of a large buffer that moves often is pinned */
    bool has_large_allocations; /* OFFZE_LARGE_ALLOCATIONS has raised max_allocation_bytes */
    uint32_t sub_group_size_count, sub_group_sizes[8]; /* the sizes that a kernel may require */

    /* A core runs whole groups: an Xe core, an NVIDIA multiprocessor, or a thread of the CPU. */
    uint32_t core_count, max_items_per_core;
    uint32_t clock_mhz, memory_clock_mhz, memory_bus_bits; /* 0 if the driver does not say */
    size_t cache_bytes;                                    /* of the largest cache, likewise */
    uint8_t uuid[16];
    bool is_integrated; /* its memory is the host's */
    bool has_ecc;
    bool shares_concurrently; /* the host may touch shared memory while kernels run */
} offze_device_info;

/* Picks a device by "gpu", "cpu", "intel" or "cuda", with an optional ":index" or
 * ":index.sub_device". NULL means OFFZE_DEVICE if that is set, and otherwise an Intel GPU, else an
 * NVIDIA GPU, else the CPU. Fails with NO_DEVICE, and the reason, rather than pick another. */
OFFZE_API offze_status offze_device_select(const char *selector, offze_device **device);

#define OFFZE_RANK_FROM_LAUNCHER (-1)

/* Picks an MPI rank's device from its rank on the node. It lists the tiles of all the devices that
 * offze_device_select(NULL) chooses among, where a device without sub-devices is one tile. Rank 0
 * gets the first, rank 1 the second, and so on, starting again after the last.
 * OFFZE_RANK_FROM_LAUNCHER takes the rank from the launcher's variables, which
 * docs/mpi-and-fortran.md lists, and means 0 if there are none. Fails with NO_DEVICE. */
OFFZE_API offze_status offze_device_select_for_rank(int local_rank, offze_device **device);

/* The root devices of every driver. An index past the count fails with NO_DEVICE. */
OFFZE_API offze_status offze_device_count(size_t *count);
OFFZE_API offze_status offze_device_get(size_t index, offze_device **device);
OFFZE_API offze_status offze_device_get_sub_device(offze_device *device, size_t index,
                                                   offze_device **sub_device);

/* Lives as long as the device. NULL for a null device. */
OFFZE_API const offze_device_info *offze_device_get_info(const offze_device *device);

/* A place where the library looks for devices. */
typedef struct offze_driver_info {
    const char *name; /* "loader", "cuda" or "cpu" */
    const char *path; /* the library that was opened, or "" */
    size_t device_count;
    const char *problem; /* why it has no devices, or NULL */
} offze_driver_info;

/* Loads the driver if need be. The result lives as long as the process; NULL past the last. */
OFFZE_API const offze_driver_info *offze_driver_get_info(size_t index);

OFFZE_END_DECLARATIONS
#endif
